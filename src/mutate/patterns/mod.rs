//! Operators given as patterns, learned or written: their file, and how they are applied.

mod apply;
mod classify;
mod declarations;
pub(crate) mod edit;
mod file;
mod instance;
mod matcher;
mod places;
mod print;
mod read;
mod statements;
mod suspects;
mod term;
#[cfg(test)]
mod tests;
mod typing;

use std::sync::{Arc, LazyLock};

pub(super) use apply::Applier;
use edit::Edit;
pub use edit::Target;
pub(crate) use read::modifier_list;
pub(crate) use suspects::Suspects;
pub(crate) use term::{Term, is_magic};

use crate::java::SourceFile;

/// An operator that replaces code of one shape with another: a bug fix in reverse.
#[derive(Clone, Debug)]
pub struct Pattern {
    name: Arc<str>,
    edit: Edit,
    support: u32,
    score: f64,
}

impl Pattern {
    /// The pattern of an edit that `support` fixes show, unless an operator file could not hold it.
    pub(crate) fn learned(edit: &Edit, support: u32) -> Option<Self> {
        let read_back = read::edit(edit.target, &print::text(&edit.fixed), &print::text(&edit.buggy)).ok()?;
        (read_back == *edit).then(|| Self::of(read_back, support))
    }

    /// The fix that it undoes, unless that needs code which the buggy side lacks.
    pub(crate) fn reversed(&self) -> Option<Self> {
        let Edit { target, fixed, buggy } = self.edit.clone();
        let has_place = !self.buggy().is_empty();
        has_place.then(|| Self::learned(&Edit { target, fixed: buggy, buggy: fixed }.renumbered(), self.support))?
    }

    /// Its name comes from its text, so that learning again does not rename it.
    fn of(edit: Edit, support: u32) -> Self {
        let text = format!("{} {} → {}", edit.target, print::text(&edit.fixed), print::text(&edit.buggy));
        let name = format!("learned-{}", &blake3::hash(text.as_bytes()).to_hex()[..10]).into();
        Self { name, support, score: f64::from(support) * edit.specificity(), edit }
    }

    /// The set that comes with mutility, best first.
    pub fn shipped() -> &'static [Self] {
        static SHIPPED: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
            let text = SourceFile::from_text("operators.toml", include_str!("../../../models/operators.toml"));
            Pattern::parse(&text).expect("a test reads the shipped file")
        });
        &SHIPPED
    }

    /// Its name in flags and reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The kind of code that it replaces.
    pub fn target(&self) -> Target {
        self.edit.target
    }

    /// The code that it looks for.
    pub fn fixed(&self) -> String {
        print::text(&self.edit.fixed)
    }

    /// The code that it puts in its place.
    pub fn buggy(&self) -> String {
        print::text(&self.edit.buggy)
    }

    /// How many different fixes show it.
    pub fn support(&self) -> u32 {
        self.support
    }

    /// Its support times its specificity, unless its file says otherwise.
    pub fn score(&self) -> f64 {
        self.score
    }
}

/// Patterns are equal if they make the same mutants under the same name.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.edit) == (&other.name, &other.edit)
    }
}

impl Eq for Pattern {}
