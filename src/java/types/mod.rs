//! Static types of expressions, from the project's sources, a table of common JDK classes, and the project's jars.

mod calls;
mod class;
mod class_file;
mod declare;
mod expression;
mod file;
mod index;
mod jdk;
mod libraries;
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
pub(crate) use libraries::Libraries;
pub(crate) use name::{ClassId, Symbol};
pub(crate) use probe::Callee;
pub(crate) use ty::{Primitive, Type, TypeClass};
