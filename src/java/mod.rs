//! Java source: text, syntax, types, control flow and dependence.

pub(crate) mod flow;
mod source;
mod syntax;
mod types;

pub use crate::text::Encoding;
#[doc(hidden)]
pub use source::{SourceFile, Span};
#[doc(hidden)]
pub use syntax::{Field, Kind, Node, NodeId, SyntaxError, Tree};
pub(crate) use types::{Callee, ClassId, Libraries, Primitive, Type, TypeClass, is_jdk_name, jdk_class, written};
#[doc(hidden)]
pub use types::{Declarations, FileTypes, TypeIndex};
