//! Names the first survivors of a long run as they are found, so that nobody has to wait for its end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::execute::Job;
use crate::mutate::MutantId;
use crate::report::in_brief;

/// A run that is over sooner shows only its report.
const WAIT: Duration = Duration::from_secs(10);
const MOST: usize = 5;
/// The most characters of a piece of code.
const CODE: usize = 40;

pub(super) struct EarlySurvivors {
    started: Instant,
    shown: AtomicUsize,
}

impl EarlySurvivors {
    pub(super) fn new(started: Instant) -> Self {
        Self { started, shown: AtomicUsize::new(0) }
    }

    /// The line for a survivor, if it is to be shown.
    pub(super) fn line(&self, id: MutantId, Job { source, span, replacement, .. }: &Job<'_>) -> Option<String> {
        if self.started.elapsed() < WAIT || self.shown.fetch_add(1, Relaxed) >= MOST {
            return None;
        }
        let [old, new] = [&source.text()[span.range()], replacement].map(|code| in_brief(code, CODE));
        Some(format!("Survived so far: {id}  {}:{}  «{old} → {new}»", source.path(), source.line(span.start)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::java::{SourceFile, Span};

    #[test]
    fn only_a_long_run_names_its_first_survivors() {
        let source = SourceFile::from_text("A.java", "{\nlog(a,\n  b);");
        let job = Job { source: &source, span: Span { start: 2, end: 14 }, replacement: "", keeps_type: false };
        let lines = |started| {
            let early = EarlySurvivors::new(started);
            Vec::from_iter((0..9).filter_map(|_| early.line(MutantId(255), &job)))
        };
        assert_eq!(lines(Instant::now()), [""; 0]);
        assert_eq!(lines(Instant::now() - WAIT), ["Survived so far: 00000000000000ff  A.java:2  «log(a, b); → ∅»"; 5]);
    }
}
