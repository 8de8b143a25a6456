//! A change to a source file.

use crate::java::{SourceFile, Span};
use crate::mutate::Mutant;
use crate::{Error, Result};

/// One change to judge.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The file it changes.
    pub source: &'a SourceFile,
    /// The text it replaces.
    pub span: Span,
    /// The text that goes there.
    pub replacement: &'a str,
    /// See [`Mutant::keeps_type`].
    pub keeps_type: bool,
}

impl<'a> Job<'a> {
    /// The job for a mutant of `source`.
    pub fn new(source: &'a SourceFile, mutant: &'a Mutant) -> Self {
        Self { source, span: mutant.span, replacement: &mutant.replacement, keeps_type: mutant.keeps_type }
    }

    /// Fails unless its span is one of its file.
    pub(crate) fn check(&self) -> Result<()> {
        let (path, range) = (self.source.path(), self.span.range());
        self.source.text().get(range.clone()).map(drop).ok_or_else(|| {
            Error::input(format_args!("{range:?} is not a span of {path}"), "Give offsets in the file's decoded text.")
        })
    }
}
