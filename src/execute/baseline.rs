//! The tests as they run without mutants: what each reaches, costs and needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::build::{Build, Placed};
use super::exchange::{ClassReport, Coupling, Outcome, Segment};
use super::lane::Lane;
use super::lanes::distribute;
use super::observe::{Needs, Observation, Observer};
use super::settle::settle;
use super::store::Footprint;
use super::weave::{Placement, Site};
use super::worker::Slot;
use super::{Event, Options, Recording, Test, TestIndex};
use crate::{Error, Result};

const NAMES_SHOWN: usize = 20;
/// How libraries fail on a JDK that is too new or too old for them.
const WRONG_JDK: [&str; 3] =
    ["InaccessibleObjectException", "UnsupportedClassVersionError", "Unsupported class file major version"];

/// The changed files that declare a class. Two modules may each have one of the same name.
type FilesByClass<'a> = HashMap<&'a str, Vec<usize>>;

/// What running something cost without mutants.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// With classes still to load.
    pub cold: Duration,
    pub ticks: u64,
}

impl Cost {
    pub(super) fn most(self, other: Self) -> Self {
        Self { cold: self.cold.max(other.cold), ticks: self.ticks.max(other.ticks) }
    }
}

impl From<&Segment> for Cost {
    fn from(segment: &Segment) -> Self {
        Self { cold: segment.duration, ticks: segment.ticks }
    }
}

pub(super) struct TestClass {
    pub suite: usize,
    pub name: String,
    /// Its positions in [`Baseline::tests`].
    pub tests: Range<usize>,
    /// Whether it counts as one test, because it declares an order or fails as a whole.
    pub indivisible: bool,
    /// Whether a test may check what another one computed.
    pub shares_fixture: bool,
    /// The slot, if any, in which it finds classes as good as new without loading them.
    pub renewable: Option<Slot>,
    /// Whether it changes static state even without a mutant.
    pub disturbs: bool,
    pub set_up: Cost,
    /// The tests that must not run, because they take the JVM down or are too slow.
    pub left_out: Vec<String>,
    /// The tests that must not run without [`Needs::OwnLibraries`].
    pub apart: Vec<String>,
    pub footprint: Footprint,
}

pub(super) struct KnownTest {
    pub public: Test,
    /// Its position in [`Baseline::classes`].
    pub class: usize,
    pub cost: Cost,
    pub needs: Needs,
    /// Whether it fails with the same message every time, if it fails.
    pub steady_message: bool,
}

/// The tests that visit one site.
#[derive(Clone, Default)]
pub(super) struct Visitors {
    /// Each with its number of visits, in order.
    pub tests: Vec<(TestIndex, u64)>,
    /// Whether some visits happen only once in the life of the classes.
    pub run_once: bool,
}

#[derive(Default)]
pub(super) struct Baseline {
    pub classes: Vec<TestClass>,
    pub tests: Vec<KnownTest>,
    /// By site.
    pub visitors: Vec<Visitors>,
    /// By job, the sorted tests that reach it, but in which it would never change a value.
    pub blind: Vec<Vec<TestIndex>>,
    /// Tests whose visits are unknown, so that they must be taken to reach everything.
    pub unobserved: Vec<TestIndex>,
}

impl Baseline {
    pub(super) fn measure(
        build: &Build<'_>,
        lanes: &mut [Lane<'_>],
        options: &Options,
        tell: &(dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        let suites = build.suites.iter().enumerate();
        let observers: Vec<Observer<'_>> = suites
            .flat_map(|(suite, own)| {
                own.settings.classes.iter().map(move |class| Observer { build, options, suite, class })
            })
            .collect();
        let (done, total) = (AtomicUsize::new(0), observers.len());
        tell(Event::Baseline { done: 0, total });
        let (observations, outcome) = distribute(lanes, &observers, |lane, observer| {
            let seen = observer.observe(lane)?;
            tell(Event::Baseline { done: done.fetch_add(1, Ordering::Relaxed) + 1, total });
            Ok(seen)
        });
        outcome?;

        let (visitors, blind) = (vec![Visitors::default(); build.placed.len()], vec![Vec::new(); build.placed.len()]);
        let mut baseline = Self { visitors, blind, ..Self::default() };
        let mut files = FilesByClass::new();
        for (file, changed) in build.files.iter().enumerate() {
            changed.classes.iter().for_each(|class| files.entry(class).or_default().push(file));
        }
        let observed: Vec<_> = observers.iter().zip(observations.into_iter().flatten()).collect();
        for (observer, seen) in &observed {
            baseline.add(observer, seen, &files, tell);
        }
        if let (false, Some(lane)) = (options.allow_failing_tests, lanes.first_mut()) {
            baseline.refuse_failures(&observers, lane, tell)?;
        }
        settle(&mut baseline, &observed, lanes, options)?;
        Ok(baseline)
    }

    fn add(&mut self, observer: &Observer<'_>, seen: &Observation, files: &FilesByClass<'_>, tell: &dyn Fn(Event)) {
        let (options, first, start) = (observer.options, &seen.first, self.tests.len());
        let indivisible =
            first.outside.outcome != Outcome::Passed || first.coupling == Coupling::Ordered && !first.tests.is_empty();
        let parts = |report: &ClassReport| match indivisible {
            true => [(observer.class.to_owned(), report.as_one())].into(),
            false => report.tests.clone(),
        };
        let class: Arc<str> = observer.class.into();
        let second = seen.second.as_ref().map(parts);
        let loads: Arc<[usize]> = match seen.own_jvm || !seen.apart.is_empty() {
            true => (0..observer.build.files.len()).collect(),
            false => loaded_files(first, files).into_iter().collect(),
        };
        // Whichever test comes first pays for set-up and initialization, so all of them are credited.
        let run_once = seen.run_once();
        let shared: BTreeSet<Site> = first.outside.visits.keys().chain(&run_once).copied().collect();
        let all_visits = first.as_one().visits;
        run_once.iter().for_each(|site| self.visitors[site.0 as usize].run_once = true);

        for (name, cold) in parts(first).into_iter().chain(seen.apart.clone()) {
            let warm = second.as_ref().map(|second| second.get(&name));
            let needs = match warm {
                _ if seen.own_jvm => Needs::OwnJvm,
                _ if seen.apart.contains_key(&name) => Needs::OwnLibraries,
                Some(warm) if warm.is_none_or(|warm| warm.outcome != cold.outcome) => Needs::FreshClasses,
                _ => Needs::Nothing,
            };
            let flaky = seen.flaky.contains(&name) || seen.flaky.contains("") || indivisible && !seen.flaky.is_empty();
            if flaky {
                tell(Event::Warning(format!(
                    "{name} passes and fails by turns without any mutant, so it is set aside."
                )));
            }
            let index = TestIndex(self.tests.len() as u32);
            for &job in cold.harmless.keys() {
                if let Some(Placed { placement: Placement::Switched(site), .. }) = &observer.build.placed[job]
                    && !shared.contains(site)
                    && let Some(warm) = warm.flatten()
                    && [&cold, warm].iter().all(|run| run.harmless.get(&job) == run.visits.get(site))
                {
                    self.blind[job].push(index);
                }
            }
            let (warm, fails) = (warm.flatten().unwrap_or(&cold), cold.outcome != Outcome::Passed);
            let set_aside = flaky
                || cold.outcome > Outcome::Failed
                || fails && !(options.allow_failing_tests && options.recording == Recording::Matrix)
                || options.thrift.is_some_and(|thrift| needs != Needs::Nothing || warm.duration > thrift.slowest_test);
            if seen.upset_by_weaving && !set_aside {
                self.unobserved.push(index);
            }
            for site in cold.visits.keys().chain(&shared).collect::<BTreeSet<_>>().into_iter().filter(|_| !set_aside) {
                let count = if shared.contains(site) { all_visits.get(site) } else { cold.visits.get(site) };
                self.visitors[site.0 as usize].tests.push((index, count.copied().unwrap_or(0)));
            }
            let failure = (fails && !flaky).then(|| cold.failure.clone());
            let public = Test {
                name,
                class: Arc::clone(&class),
                duration: warm.duration,
                failure,
                set_aside,
                loads: Arc::clone(&loads),
            };
            let steady_message = warm.failure == cold.failure;
            self.tests.push(KnownTest {
                public,
                class: self.classes.len(),
                cost: Cost::from(&cold),
                needs,
                steady_message,
            });
        }
        for (name, failure) in &seen.left_out {
            let (name, failure, loads) = (name.clone(), failure.clone(), Arc::clone(&loads));
            let public =
                Test { name, class: Arc::clone(&class), duration: Duration::ZERO, failure, set_aside: true, loads };
            let (class, cost) = (self.classes.len(), Cost::default());
            self.tests.push(KnownTest { public, class, cost, needs: Needs::OwnJvm, steady_message: false });
        }
        if seen.own_jvm {
            let why =
                if seen.upset_by_weaving { "fails on woven code with no mutant on" } else { "fails in a shared JVM" };
            tell(Event::Warning(format!(
                "{} {why}, so it gets a new JVM for each mutant, which is slow. {}",
                observer.class,
                opening(&seen.shared_failure)
            )));
        }
        self.classes.push(TestClass {
            suite: observer.suite,
            name: observer.class.to_owned(),
            tests: start..self.tests.len(),
            indivisible,
            shares_fixture: first.coupling == Coupling::SharedFixture,
            renewable: seen.stateless.then_some(Slot::Pristine),
            disturbs: first.disturbed,
            set_up: Cost::from(&first.outside),
            left_out: seen.left_out.keys().cloned().collect(),
            apart: seen.apart.keys().cloned().collect(),
            footprint: Footprint::of(seen),
        });
    }

    /// Fails if tests do. Those that pass when the classes before them have run are only set aside.
    fn refuse_failures(&mut self, observers: &[Observer<'_>], lane: &mut Lane<'_>, tell: &dyn Fn(Event)) -> Result<()> {
        let failing = self.tests.iter().filter(|known| known.public.failure.is_some());
        let last_by_suite: BTreeMap<usize, usize> =
            failing.map(|known| (observers[known.class].suite, known.class)).collect();
        for (suite, last) in last_by_suite {
            let (first, options) =
                (observers.partition_point(|observer| observer.suite < suite), observers[last].options);
            if first == last {
                continue;
            }
            let runs: Vec<_> = observers[first..=last].iter().map(|observer| observer.request([].iter())).collect();
            for (class, report) in (first..).zip(lane.run_in_own_jvm(suite, &[], &runs, &options.stop)?) {
                for known in &mut self.tests[self.classes[class].tests.clone()] {
                    if report.worst() == Outcome::Passed && known.public.failure.take().is_some() {
                        let name = &known.public.name;
                        tell(Event::Warning(format!(
                            "{name} passes only after other test classes, so it is set aside."
                        )));
                    }
                }
            }
        }
        let failures: Vec<String> = self
            .tests
            .iter()
            .filter_map(|known| {
                let Test { name, failure, .. } = &known.public;
                failure.as_ref().map(|failure| format!("\n  {name}: {}", failure.trim().replace('\n', "\n    ")))
            })
            .collect();
        if failures.is_empty() {
            return Ok(());
        }
        let (count, shown) = (failures.len(), failures[..failures.len().min(NAMES_SHOWN)].concat());
        let is_denied = |failure: &String| WRONG_JDK.iter().any(|sign| failure.contains(sign));
        let suspect = match failures.iter().any(is_denied) {
            true => "A library does not work on this JDK: set JAVA_HOME to the one that the project is tested on.",
            false => {
                "They run in a copy of the project, with only those folders around it that `mutility doctor` lists, \
                 and cannot use `sudo` or the like unless you give --unconfined."
            }
        };
        Err(Error::project(
            format_args!("{count} {} without any mutant:{shown}", if count == 1 { "test fails" } else { "tests fail" }),
            format_args!("Make the tests pass, or set the failing ones aside with --allow-failing-tests. {suspect}"),
        ))
    }

    pub(super) fn test(&self, index: TestIndex) -> &KnownTest {
        &self.tests[index.0 as usize]
    }
}

/// The first line of a failure that says more than its type.
fn opening(failure: &str) -> String {
    let mut lines = failure.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    lines.next().filter(|_| first.ends_with(':')).map_or(first.to_owned(), |next| format!("{first} {next}"))
}

/// The changed files that hold a class which was loaded.
fn loaded_files(report: &ClassReport, files: &FilesByClass<'_>) -> BTreeSet<usize> {
    let file = |class: &String| {
        let mut outer_names = class.match_indices('$').map(|(at, _)| &class[..at]).chain([class.as_str()]);
        outer_names.find_map(|name| files.get(name))
    };
    report.loaded.iter().filter_map(file).flatten().copied().collect()
}
