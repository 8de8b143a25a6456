//! What the baseline saw of one test class.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::ladder::Isolation;
use crate::jvm::{ClassReport, Coupling, Input, Leftovers, Outcome, Part, Segment};
use crate::weave::Site;

/// A test is long past either of these. One that takes less may only be the first to load a library.
const LONG: Duration = Duration::from_secs(5);
const MANY_VISITS: u64 = 10_000_000;

#[derive(Default)]
pub(crate) struct Observation {
    /// Its run with fresh classes, which is the truth about its outcomes.
    pub first: ClassReport,
    /// Its run in a shared JVM, if [`Self::first`] is from a JVM of its own.
    pub shared: Option<ClassReport>,
    /// A second run with the same classes, unless the class reaches no site and reads nothing.
    pub second: Option<ClassReport>,
    /// Tests that took the JVM down or were too slow, and how; the runs above leave them out.
    pub left_out: BTreeMap<String, Option<String>>,
    /// Tests that pass only with their libraries loaded anew, as they ran then; the runs above leave them out too.
    pub apart: BTreeMap<String, Segment>,
    /// If it needs a JVM of its own: why, and how it failed in the shared one.
    pub own_jvm: Option<(&'static str, String)>,
    /// Whether it behaves differently on woven code, so that its visits are unknown.
    pub upset_by_weaving: bool,
    /// If that is since ArchUnit reads the woven class files: its run on the original ones, in a shared JVM.
    pub inspection: Option<ClassReport>,
    /// Tests whose outcome differs between runs with fresh classes.
    pub flaky: BTreeSet<String>,
    /// Failing tests that pass after other test classes. The empty name stands for the class itself.
    pub dependent: BTreeSet<String>,
    /// Whether it leaves nothing behind that a later run could see: no static state, files or threads.
    pub stateless: bool,
    /// Whether all that it leaves behind is static state that can be watched.
    pub restorable: bool,
    /// Whether its Spring contexts hold on to files or a fixed port, and so cannot be kept while those are put back.
    pub pins_contexts: bool,
}

impl Observation {
    /// The sites that were not visited equally often in the two runs.
    pub(super) fn run_once(&self) -> BTreeSet<Site> {
        self.visited_otherwise_in(self.second.as_ref())
    }

    /// The sites that another run does not visit as often as the first.
    pub(super) fn visited_otherwise_in(&self, other: Option<&ClassReport>) -> BTreeSet<Site> {
        let first = self.first.as_one().visits;
        let second = other.map(|other| other.as_one().visits).unwrap_or_default();
        first.keys().chain(second.keys()).filter(|site| first.get(site) != second.get(site)).copied().collect()
    }

    /// The long tests that a second run would tell nothing about, since they have filled no static state.
    pub(super) fn needless_repeats(&self) -> Vec<&String> {
        let ClassReport { tests, state, .. } = &self.first;
        let is_needless = |test: &Segment| {
            let is_long = test.duration > LONG || test.visits.values().sum::<u64>() > MANY_VISITS;
            is_long && test.outcome == Outcome::Passed && !test.ran_initializer
        };
        let names = Vec::from_iter(tests.iter().filter(|(_, test)| is_needless(test)).map(|(name, _)| name));
        let leaves_nothing = !state.disturbed && !state.left_threads && !state.has_contexts;
        // A class with no test left to run may fail.
        if leaves_nothing && state.coupling == Coupling::None && names.len() < tests.len() { names } else { Vec::new() }
    }

    /// What it read in its first run only. A library may keep that for the life of the JVM, and so serve later test
    /// classes with it unseen.
    pub(super) fn read_once(&self) -> impl Iterator<Item = Part> {
        let inputs = self.second.iter().flat_map(|second| self.first.inputs.difference(&second.inputs));
        // A connection that is kept open counts in each run, and a process reads its variables anew.
        inputs.filter(|input| !matches!(input, Input::Untracked | Input::Environment)).map(Input::part)
    }

    pub(super) fn enters(&self, methods: &FxHashSet<Part>) -> bool {
        self.first.segments().flat_map(|segment| &segment.touched).any(|part| methods.contains(part))
    }

    /// Takes a run in a JVM of its own as the truth, for the reason `why`.
    pub(super) fn move_to_own_jvm(&mut self, truth: ClassReport, why: &'static str, failure: String) {
        self.shared = Some(std::mem::replace(&mut self.first, truth));
        (self.own_jvm, self.apart) = (Some((why, failure)), BTreeMap::new());
    }

    /// The same for a run on the original classes, whose visits are unknown.
    pub(super) fn blame_weaving(&mut self, truth: ClassReport, failure: String) {
        self.move_to_own_jvm(truth, "fails on woven code with no mutant on", failure);
        self.upset_by_weaving = true;
    }

    pub(super) fn has_failures(&self) -> bool {
        self.first.worst() != Outcome::Passed || self.left_out.values().any(Option::is_some)
    }

    /// The lowest level at which a test behaves as in the build, unless the class needs a JVM of its own.
    pub(crate) fn shared_isolation(&self, test: &str) -> Isolation {
        match self.shared.as_ref().unwrap_or(&self.first).state.leftovers {
            _ if self.apart.contains_key(test) => Isolation::Libraries,
            Leftovers::UntilExit => Isolation::NewJvm,
            Leftovers::UntilReload => Isolation::Fresh,
            Leftovers::None => Isolation::Warm,
        }
    }
}
