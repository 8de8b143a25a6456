//! Java source: text, syntax, types, control flow and dependence.

pub(crate) mod flow;
mod source;
mod syntax;
mod types;

pub use crate::text::Encoding;
pub use source::{SourceFile, Span};
pub use syntax::{Field, Kind, Node, NodeId, SyntaxError, Tree};
pub(crate) use types::{Callee, is_jdk_name, jdk_class, written};
pub use types::{ClassId, Declarations, FileTypes, Primitive, Symbol, Type, TypeClass, TypeIndex};
