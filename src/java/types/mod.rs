//! Static types of expressions, from the project's sources and a table of common JDK classes.

mod name;
mod ty;

pub use name::{ClassId, Symbol};
pub use ty::{Primitive, Type, TypeClass};
