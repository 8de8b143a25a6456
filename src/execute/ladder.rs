//! Decides at which level of isolation a mutant meets each of its tests next. It runs nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Recording, TestIndex};
use crate::jvm::Outcome;

/// How far tests are kept from what ran before them. A test only ever moves to a later level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Isolation {
    /// The classes that other mutants ran in.
    Warm,
    /// Classes in a warm JVM that are newly loaded, or as good as that.
    Fresh,
    /// A new JVM and copy of the project, and newly loaded classes for each test class.
    NewJvm,
    /// A warm JVM, with the libraries loaded anew along with the project, so that they find its classes by name.
    Libraries,
    /// A new JVM for each test class, set up as the build would.
    OwnJvm,
}

impl Isolation {
    pub(super) fn starts_jvm(self) -> bool {
        matches!(self, Self::NewJvm | Self::OwnJvm)
    }
}

/// What a test that passes with a mutant must have run in, for that to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Proof {
    /// Anything, since the worker can put its classes back as they were.
    Any,
    FreshClasses,
    /// A JVM in which the original code has never set state in the JDK or in a library.
    NewJvm,
}

/// A test that the mutant has yet to meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpenTest {
    pub test: TestIndex,
    pub level: Isolation,
    pub proof: Proof,
}

/// The tests that behave differently than in the baseline, and how they end.
pub(super) type Kills = BTreeMap<TestIndex, Outcome>;

/// What came of one step.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// The kills have held against their controls.
    Sure(Kills),
    /// A test could not find a class, which may be the fault of our class loader.
    MissingClass,
    /// The mutant skipped code that sets state in the JDK or in a library, and so may have tripped over old state.
    MayBePolluted,
    /// The tests have passed, but in a Spring context that earlier runs had changed.
    Stale,
    /// These tests misbehave without the mutant too, or not always with it.
    Doubtful(BTreeSet<TestIndex>),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    Run(Isolation, Vec<TestIndex>),
    Done,
}

pub(super) struct Ladder {
    /// In the order in which they are to run.
    open: Vec<OpenTest>,
    recording: Recording,
    pub kills: Kills,
}

impl Ladder {
    pub(super) fn new(open: Vec<OpenTest>, recording: Recording) -> Self {
        Self { open, recording, kills: Kills::new() }
    }

    /// The open tests of the lowest level, unless the verdict is known.
    pub(super) fn next_step(&self) -> Step {
        let is_decided = self.recording == Recording::FirstKill && !self.kills.is_empty();
        match self.open.iter().map(|open| open.level).min().filter(|_| !is_decided) {
            Some(level) => {
                Step::Run(level, self.open.iter().filter(|it| it.level == level).map(|it| it.test).collect())
            }
            None => Step::Done,
        }
    }

    /// Takes in what the step at `level` found. `must_repeat` says of a test that passed whether the mutant has been
    /// seen to leave state behind in its class, so that the class has to run again with fresh classes.
    pub(super) fn record(&mut self, level: Isolation, finding: &Finding, must_repeat: impl Fn(TestIndex) -> bool) {
        if let Finding::Sure(kills) = finding {
            self.kills.extend(kills);
        }
        self.open.retain_mut(|open| {
            let next =
                if open.level == level { next_level(*open, finding, must_repeat(open.test)) } else { Some(open.level) };
            next.map(|next| open.level = next).is_some()
        });
    }
}

/// Where a test runs after a step that it was in, if anywhere.
fn next_level(OpenTest { test, level, proof }: OpenTest, finding: &Finding, must_repeat: bool) -> Option<Isolation> {
    use Isolation::*;
    match (finding, level) {
        (Finding::Sure(kills), _) if kills.contains_key(&test) => None,
        (Finding::Sure(_), Warm | Fresh) if proof == Proof::NewJvm => Some(NewJvm),
        (Finding::Sure(_), Libraries) if proof == Proof::NewJvm => Some(OwnJvm),
        (Finding::Sure(_), Warm) if proof == Proof::FreshClasses => Some(Fresh),
        (Finding::Sure(_), _) => must_repeat.then_some(level.max(Fresh)),
        (Finding::Stale, _) => Some(level.max(Fresh)),
        (Finding::MissingClass, Warm | Fresh | NewJvm) => Some(Libraries),
        (Finding::MissingClass, Libraries | OwnJvm) | (Finding::Doubtful(_), Libraries) => Some(OwnJvm),
        (Finding::MayBePolluted, Warm | Fresh | NewJvm) => Some(NewJvm),
        (Finding::MayBePolluted, Libraries | OwnJvm) => Some(OwnJvm),
        (Finding::Doubtful(_), Warm) => Some(Fresh),
        (Finding::Doubtful(_), Fresh) => Some(NewJvm),
        // Under the baseline's own conditions, a test that misbehaves without the mutant is flaky.
        (Finding::Doubtful(flaky), NewJvm | OwnJvm) => (!flaky.contains(&test)).then_some(level),
    }
}
