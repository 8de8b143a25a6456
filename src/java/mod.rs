//! Java source: text and encodings, syntax, types, control flow and dependence.

mod source;

pub use source::{Encoding, SourceFile, Span};
