//! Static types of expressions, from the project's sources and a table of common JDK classes.

mod calls;
mod class;
mod declare;
mod expression;
mod file;
mod index;
mod jdk;
mod name;
mod probe;
mod resolve;
mod scopes;
#[cfg(test)]
mod tests;
mod ty;
pub(crate) mod written;

pub use declare::Declarations;
pub use file::FileTypes;
pub use index::TypeIndex;
pub(crate) use jdk::{is_jdk_name, qualified as jdk_class};
pub(crate) use name::{ClassId, Symbol};
pub(crate) use probe::Callee;
pub(crate) use ty::{Primitive, Type, TypeClass};
