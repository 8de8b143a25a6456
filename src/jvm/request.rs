//! What a worker is asked to do. `Worker.java` and `ClassRun.java` read these fields by name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::Variation;
use super::wire::nanos;
use crate::weave::Site;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    /// The first request.
    SetUp {
        framework: &'a str,
        /// What tests are to find in `java.class.path`.
        classpath: &'a str,
        /// The folders of the project's classes, unless those are on the JVM's own classpath.
        folders: &'a [PathBuf],
        included_tags: &'a [String],
        excluded_tags: &'a [String],
        /// The test classes whose `java.class.path` has no overlays. ArchUnit would take each class from either by chance.
        inspectors: &'a BTreeSet<String>,
    },
    /// Loads the project's classes anew, preferring those in `overlays`. In them, only the switch at a `sole_site` works.
    Load { slot: Slot, overlays: &'a [PathBuf], sole_site: Option<Site> },
    /// Puts the slot's static state back as the initializers left it, if need be by loading the classes anew.
    Renew { slot: Slot, overlays: &'a [PathBuf], may_stay_stale: bool },
    /// Has these classes initialized whenever the slot is loaded.
    Settle { slot: Slot, classes: &'a [String] },
    /// `watches_state` asks for [`ClassReport::disturbed`](super::ClassReport).
    Run { slot: Slot, watches_state: bool, watches_contexts: bool, run: &'a ClassRun<'a> },
}

/// One of the sets of project classes that a worker keeps side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Slot {
    /// Loaded once and kept from mutant to mutant.
    Warm,
    /// Loaded anew whenever static state must be fresh.
    Fresh,
    /// Kept for as long as their static state can be put back as their initializers left it.
    Pristine,
    /// The same for tests that change that state, with the initializers run in advance.
    Settled,
    /// The same as pristine for tests that Spring runs, along with their contexts.
    Spring,
}

impl Slot {
    pub(crate) const ALL: [Self; 5] = [Self::Warm, Self::Fresh, Self::Pristine, Self::Settled, Self::Spring];
}

/// A woven change to switch on.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Switch {
    /// Its number in woven code.
    pub job: usize,
    pub site: Site,
}

/// When code counts as endless. It is suspect past `suspect` loop passes, and is stopped once `grace` has gone by as
/// well, or past `certain` passes.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Limit {
    pub suspect: u64,
    #[serde(with = "nanos")]
    pub grace: Duration,
    pub certain: u64,
    /// How long suspect code may go on in any case, unless a loop makes far more than its
    /// [usual passes](ClassRun::usual_passes). Such code may be only slow.
    #[serde(with = "nanos")]
    pub extension: Duration,
    /// So many visits to the mutant end that extension too, since they may come from a loop in the test or a library.
    pub suspect_visits: u64,
    /// Once the code has [run away](ClassRun::has_run_away), it gets neither grace nor extension, and a stuck loop is
    /// stopped after so many times fewer passes or visits.
    pub haste: u64,
}

impl Limit {
    pub(crate) const NONE: Self = Self {
        suspect: u64::MAX,
        grace: Duration::MAX,
        certain: u64::MAX,
        extension: Duration::ZERO,
        suspect_visits: u64::MAX,
        haste: 1,
    };
}

/// A request to run tests of one class.
#[derive(Serialize)]
pub(crate) struct ClassRun<'a> {
    pub class: &'a str,
    pub switch: Option<Switch>,
    /// Whether fresh classes serve no other switch than this run's, and so can be rid of all others.
    #[serde(skip)]
    pub keeps_switch: bool,
    /// Whether only a kill is sought, so that Spring's contexts are kept even if they are not as good as new.
    #[serde(skip)]
    pub is_tentative: bool,
    /// Whether it needs no context and no embedded database, so that those of other classes can stay open.
    pub spares_contexts: bool,
    /// How many sites there are, if visits are to be recorded.
    pub record: Option<usize>,
    /// The tests to run if `only_named`, else the tests to skip.
    #[serde(serialize_with = "by_name")]
    pub named: Vec<(&'a str, Limit)>,
    pub only_named: bool,
    /// For unnamed tests, and for the class's set-up.
    pub other_limit: Limit,
    /// As [`Segment::most_passes`](super::Segment) had them without a mutant.
    #[serde(serialize_with = "by_number")]
    pub usual_passes: &'a BTreeMap<u32, u64>,
    /// Whether a test before this run has been stopped in an endless loop. The worker knows that of its own tests.
    pub has_run_away: bool,
    pub stop_at_failure: bool,
    /// Whether to save messages, at the price that a lost JVM may be blamed on an earlier test.
    pub quiet: bool,
    /// How long one test may take by the clock.
    #[serde(skip)]
    pub patience: Duration,
    /// Whether and how to fill in the fields of a [`Segment`](super::Segment) that fault localization needs.
    pub tracing: Option<&'a Tracing>,
    /// For generated tests, and to have [`Segment::observed`](super::Segment) filled in.
    pub variation: Option<&'a Variation>,
}

fn by_name<S: Serializer>(named: &[(&str, Limit)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(named.iter().copied())
}

/// The keys of a message are texts.
fn by_number<S: Serializer>(passes: &BTreeMap<u32, u64>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(passes.iter().map(|(number, passes)| (number.to_string(), passes)))
}

impl<'a> ClassRun<'a> {
    /// The only site whose switch has to work in its fresh classes. Without a mutant it is one that does not exist.
    pub(crate) fn sole_site(&self) -> Option<Site> {
        self.keeps_switch.then(|| self.switch.map_or(Site(u32::MAX), |switch| switch.site))
    }

    /// For a whole class but the `skipped` tests, with nothing switched on, recorded or limited.
    pub(crate) fn whole(class: &'a str, skipped: impl IntoIterator<Item = &'a String>, patience: Duration) -> Self {
        static UNKNOWN: BTreeMap<u32, u64> = BTreeMap::new();
        Self {
            class,
            switch: None,
            keeps_switch: false,
            is_tentative: false,
            spares_contexts: false,
            record: None,
            named: skipped.into_iter().map(|name| (&**name, Limit::NONE)).collect(),
            only_named: false,
            other_limit: Limit::NONE,
            usual_passes: &UNKNOWN,
            has_run_away: false,
            stop_at_failure: false,
            quiet: false,
            patience,
            tracing: None,
            variation: None,
        }
    }
}

/// What a worker needs to know to trace a test class.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tracing {
    /// The folder that holds the scratch copies, whose names must not get into messages.
    pub work_dir: String,
    /// How many statement probes there are.
    pub probes: usize,
    /// The tests that must end at their first failed assertion.
    pub strict: Vec<String>,
}
