//! The tests as they run without mutants: what each reaches, costs and needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::build::{Build, Placed};
use super::ladder::Isolation;
use super::lane::Lane;
use super::lanes::distribute;
use super::observation::Observation;
use super::observe::{LONGEST_TEST, Observer};
use super::risky_methods::RiskyMethods;
use super::{Event, Footprint, Options, Recording, Tell, Test, TestIndex};
use crate::jvm::{ClassReport, ClassRun, Coupling, Outcome, Segment, Slot, sorted};
use crate::weave::Site;
use crate::{Error, Result};

const NAMES_SHOWN: usize = 20;
/// How libraries fail on a JDK that is too new or too old for them.
const WRONG_JDK: [&str; 3] =
    ["InaccessibleObjectException", "UnsupportedClassVersionError", "Unsupported class file major version"];

/// What running something cost without mutants.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    /// With classes still to load.
    pub cold: Duration,
    pub warm: Duration,
    pub ticks: u64,
}

impl Cost {
    pub(super) fn plus(self, other: Self) -> Self {
        Self { cold: self.cold + other.cold, warm: self.warm + other.warm, ticks: self.ticks + other.ticks }
    }

    pub(super) fn most(self, other: Self) -> Self {
        Self { cold: self.cold.max(other.cold), warm: self.warm.max(other.warm), ticks: self.ticks.max(other.ticks) }
    }
}

impl From<&Segment> for Cost {
    fn from(segment: &Segment) -> Self {
        Self { cold: segment.duration, warm: segment.duration, ticks: segment.ticks }
    }
}

pub(super) struct TestClass {
    pub suite: usize,
    pub name: String,
    /// Its positions in [`Baseline::tests`].
    pub tests: Range<usize>,
    pub is_integration: bool,
    /// If the build starts a JVM for it alone, the level that comes closest to that.
    pub fork: Option<Isolation>,
    /// Whether it counts as one test, because it declares an order or fails as a whole.
    pub indivisible: bool,
    /// Whether a test may check what another one computed.
    pub shares_fixture: bool,
    /// The slot, if any, in which it finds classes as good as new without loading them.
    pub renewable: Option<Slot>,
    /// Where it seeks a quick kill otherwise.
    pub warm_slot: Slot,
    /// See [`ClassRun::spares_contexts`].
    pub spares_contexts: bool,
    /// If it inspects class files with ArchUnit, the changed files whose code it may also run.
    pub inspects_beside: Option<BTreeSet<usize>>,
    /// Whether it changes static state even without a mutant.
    pub disturbs: bool,
    /// Whether it has the main code set state in the JDK or in a library.
    pub writes_globals: bool,
    starts_processes: bool,
    /// What it does to files.
    pub changes: BTreeSet<String>,
    pub set_up: Cost,
    /// See [`Segment::most_passes`].
    pub most_passes: BTreeMap<u32, u64>,
    /// The tests that must not run, because they take the JVM down or are too slow.
    pub left_out: Vec<String>,
    /// The tests that must not run below [`Isolation::Libraries`].
    pub apart: Vec<String>,
    pub footprint: Footprint,
}

pub(super) struct KnownTest {
    pub public: Test,
    /// Its position in [`Baseline::classes`].
    pub class: usize,
    pub cost: Cost,
    /// The lowest level at which it behaves as it does in the build.
    pub isolation: Isolation,
    /// How often it passes a switch.
    pub visits: u64,
    /// The class of the exception that it fails with, if its message differs from run to run.
    pub unsteady_exception: Option<String>,
}

/// The tests that visit one site.
#[derive(Clone, Default)]
pub(super) struct Visitors {
    /// Each with its number of visits, in order.
    pub tests: Vec<(TestIndex, u64)>,
    /// Those that may pass in the build, but cannot judge a mutant here.
    pub set_aside: Vec<TestIndex>,
    /// Whether some visits happen only once in the life of the classes.
    pub run_once: bool,
}

#[derive(Default)]
pub(super) struct Baseline {
    pub classes: Vec<TestClass>,
    pub tests: Vec<KnownTest>,
    /// By site.
    pub visitors: Vec<Visitors>,
    /// By a job's number, the sorted tests that reach it, but in which it would never change a value.
    pub uninfected: Vec<Vec<TestIndex>>,
    /// Tests whose visits are unknown, so that they must be taken to reach everything.
    pub unobserved: Vec<TestIndex>,
    /// The changed files that have a method which sets state in the JDK or in a library.
    pub writing_files: BTreeSet<usize>,
    /// See [`Segment::missed_classes`]. Spring and Mockito try their own loader for many classes, and then the right one.
    pub missed_classes: BTreeSet<String>,
    /// Whether tests that Spring runs have [their own slot](Slot::Spring).
    keeps_contexts: bool,
}

/// What is known before any test runs.
pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub risky: &'a RiskyMethods,
    /// The positions of the suites of integration tests.
    pub integration: Vec<usize>,
    /// By suite, see [`TestClass::fork`].
    pub forks: BTreeMap<usize, Isolation>,
    /// By a job's number, the site of its switch.
    pub switches: Vec<Option<Site>>,
    /// For each changed file, the binary names of its top-level classes.
    pub files: Vec<&'a [String]>,
    pub tell: Tell<'a>,
}

impl Baseline {
    /// From what was seen of the test classes of a build.
    pub(super) fn new(
        build: &Build<'_>,
        risky: &RiskyMethods,
        observed: &[(Observer<'_>, Observation)],
        options: &Options,
        tell: Tell<'_>,
    ) -> Self {
        let mut switches = vec![None; build.sites()];
        build.placed.iter().flatten().filter_map(Placed::switch).for_each(|it| switches[it.job] = Some(it.site));
        let files = build.files.iter().map(|file| &*file.classes).collect();
        let seen = observed.iter().map(|(observer, seen)| (observer.suite, observer.class, seen));
        let integration = (0..build.suites.len()).filter(|&at| build.suites[at].settings.is_integration).collect();
        let forking =
            build.suites.iter().map(|suite| suite.settings).enumerate().filter(|(_, it)| it.forks_for_classes);
        // In a class's own JVM, modules are on the class path.
        let forks =
            forking.map(|(at, it)| (at, if it.is_modular { Isolation::NewJvm } else { Isolation::OwnJvm })).collect();
        Self::of(&Context { options, risky, integration, forks, switches, files, tell }, seen)
    }

    /// From what was seen of each test class, which comes with its suite and its name.
    pub(super) fn of<'s>(
        context: &Context<'_>,
        seen: impl Iterator<Item = (usize, &'s str, &'s Observation)> + Clone,
    ) -> Self {
        // Two modules may each have a class of the same name.
        let mut files: HashMap<&str, Vec<usize>> = HashMap::new();
        for (file, classes) in context.files.iter().enumerate() {
            classes.iter().for_each(|class| files.entry(class).or_default().push(file));
        }
        let writing = context.risky.writing_classes.iter().filter_map(|class| files.get(&**class));
        let mut baseline = Self {
            visitors: vec![Visitors::default(); context.switches.len()],
            uninfected: vec![Vec::new(); context.switches.len()],
            writing_files: writing.flatten().copied().collect(),
            missed_classes: seen.clone().flat_map(|(.., seen)| seen.first.missed_classes()).cloned().collect(),
            keeps_contexts: seen.clone().all(|(.., seen)| !seen.pins_contexts),
            ..Self::default()
        };
        let read_once = sorted(seen.clone().flat_map(|(.., seen)| seen.read_once()));
        for (suite, class, seen) in seen {
            let loads = match seen.own_jvm.is_some() || !seen.apart.is_empty() {
                true => (0..context.files.len()).collect(),
                false => loaded_files(&seen.first, &files).into_iter().collect(),
            };
            baseline.add(context, (suite, class), seen, &loads, Footprint::of(seen, &read_once));
            if let Some((class, plain)) = baseline.classes.last_mut().zip(seen.inspection.as_ref()) {
                class.inspects_beside = Some(loaded_files(plain, &files));
            }
        }
        baseline
    }

    fn add(
        &mut self,
        context: &Context<'_>,
        (suite, class): (usize, &str),
        seen: &Observation,
        loads: &Arc<[usize]>,
        footprint: Footprint,
    ) {
        let (options, first, start) = (context.options, &seen.first, self.tests.len());
        let warn = |warning| (context.tell)(Event::Warning(warning));
        let is_integration = context.integration.contains(&suite);
        if is_integration && seen.has_failures() {
            let failure = opening(&first.as_one().failure);
            warn(format!(
                "{class} has integration tests that fail without any mutant, so those are set aside. {failure}"
            ));
        }
        let is_ordered =
            first.state.coupling == Coupling::Ordered && !(first.tests.is_empty() && first.outside.visits.is_empty());
        let indivisible = first.outside.outcome != Outcome::Passed || is_ordered;
        let parts = |report: &ClassReport| match indivisible {
            true => [(class.to_owned(), report.as_one())].into(),
            false => report.tests.clone(),
        };
        let (second, shared_name) = (seen.second.as_ref().map(parts), Arc::<str>::from(class));
        let test = |name: String, duration, mut failure: Option<String>, set_aside| {
            let is_dependent = match name == class {
                true => first.failing().into_iter().all(|failing| seen.dependent.contains(failing)),
                false => seen.dependent.contains(&name),
            };
            failure.take_if(|_| is_integration);
            if failure.take_if(|_| is_dependent).is_some() {
                warn(format!("{name} passes only after other test classes, so it is set aside."));
            }
            Test { name, class: Arc::clone(&shared_name), duration, failure, set_aside, loads: Arc::clone(loads) }
        };
        // Whichever test comes first pays for set-up and initialization, so all of them are credited.
        let (run_once, Segment { visits: all_visits, most_passes, .. }) = (seen.run_once(), first.as_one());
        let shared: BTreeSet<Site> = first.outside.visits.keys().chain(&run_once).copied().collect();
        run_once.iter().for_each(|site| self.visitors[site.0 as usize].run_once = true);

        for (name, cold) in parts(first).into_iter().chain(seen.apart.clone()) {
            let (index, warm) = (TestIndex(self.tests.len() as u32), second.as_ref().and_then(|all| all.get(&name)));
            let isolation = match seen.shared_isolation(&name) {
                _ if seen.own_jvm.is_some() => Isolation::OwnJvm,
                Isolation::Warm if second.is_some() && warm.is_none_or(|it| it.outcome != cold.outcome) => {
                    Isolation::Fresh
                }
                other => other,
            };
            let flaky = seen.flaky.contains(&name) || seen.flaky.contains("") || indivisible && !seen.flaky.is_empty();
            if flaky {
                warn(format!("{name} passes and fails by turns without any mutant, so it is set aside."));
            }
            for &job in cold.uninfected.keys() {
                if let (Some(site), Some(warm)) = (context.switches[job], warm)
                    && !shared.contains(&site)
                    && [&cold, warm].iter().all(|run| run.uninfected.get(&job) == run.visits.get(&site))
                {
                    self.uninfected[job].push(index);
                }
            }
            let (warm, fails) = (warm.unwrap_or(&cold), cold.outcome != Outcome::Passed);
            let is_too_slow = |longest| warm.duration > longest || isolation > Isolation::Fresh;
            let set_aside = flaky
                || cold.outcome > Outcome::Failed
                || fails
                    && (is_integration || !(options.allow_failing_tests && options.recording == Recording::Matrix))
                || options.longest_test.is_some_and(is_too_slow);
            self.unobserved.extend((seen.upset_by_weaving && !set_aside).then_some(index));
            let public = test(name, warm.duration, (fails && !flaky).then(|| cold.failure.clone()), set_aside);
            for site in cold.visits.keys().chain(&shared).collect::<BTreeSet<_>>() {
                let count = if shared.contains(site) { all_visits.get(site) } else { cold.visits.get(site) };
                let visitors = &mut self.visitors[site.0 as usize];
                if !set_aside {
                    visitors.tests.push((index, count.copied().unwrap_or(0)));
                } else if public.failure.is_none() && options.longest_test.is_none() {
                    visitors.set_aside.push(index);
                }
            }
            self.tests.push(KnownTest {
                public,
                class: self.classes.len(),
                cost: Cost { warm: warm.duration, ..Cost::from(&cold) },
                isolation,
                visits: cold.visits.values().sum(),
                unsteady_exception: (warm.failure != cold.failure).then(|| cold.exception.clone()),
            });
        }
        self.tests.extend(seen.left_out.iter().map(|(name, failure)| KnownTest {
            public: test(name.clone(), Duration::ZERO, failure.clone(), true),
            class: self.classes.len(),
            cost: Cost::default(),
            isolation: Isolation::OwnJvm,
            visits: 0,
            unsteady_exception: None,
        }));
        if let Some((why, failure)) = seen.own_jvm.as_ref().filter(|_| options.longest_test.is_none()) {
            warn(
                format!("{class} {why}, so it gets a new JVM for each mutant, which is slow. {}", opening(failure))
                    .trim_end()
                    .to_owned(),
            );
        }
        let state = &seen.shared.as_ref().unwrap_or(first).state;
        let spring_slot = (state.has_contexts && self.keeps_contexts).then_some(Slot::Spring);
        self.classes.push(TestClass {
            suite,
            name: class.to_owned(),
            tests: start..self.tests.len(),
            is_integration,
            fork: context.forks.get(&suite).copied(),
            indivisible,
            shares_fixture: first.state.coupling == Coupling::SharedFixture,
            renewable: if state.has_contexts { spring_slot } else { Some(Slot::Pristine) }.filter(|_| seen.stateless),
            warm_slot: spring_slot.unwrap_or(Slot::Warm),
            spares_contexts: !state.has_contexts && !state.has_databases && seen.apart.is_empty(),
            inspects_beside: None,
            disturbs: first.state.disturbed,
            writes_globals: footprint.all.iter().any(|part| context.risky.global_writers.contains(part)),
            starts_processes: first.started_process,
            changes: first.changes.clone(),
            set_up: Cost { warm: seen.second.as_ref().unwrap_or(first).outside.duration, ..Cost::from(&first.outside) },
            most_passes,
            left_out: seen.left_out.keys().cloned().collect(),
            apart: seen.apart.keys().cloned().collect(),
            footprint,
        });
    }

    /// Fails if tests do.
    pub(super) fn refuse_failures(&self) -> Result<()> {
        let describe = |KnownTest { public: Test { name, failure, .. }, .. }: &KnownTest| {
            failure.as_ref().map(|failure| format!("\n  {name}: {}", failure.trim().replace('\n', "\n    ")))
        };
        let failures: Vec<String> = self.tests.iter().filter_map(describe).collect();
        if failures.is_empty() {
            return Ok(());
        }
        let (count, shown) = (failures.len(), failures[..failures.len().min(NAMES_SHOWN)].concat());
        let suspect = match failures.iter().any(|failure| WRONG_JDK.iter().any(|sign| failure.contains(sign))) {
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

    /// Landlock holds a test's child processes, but what those change without a mutant could not be seen. If they need
    /// more than it lets them, their tests would fail with every mutant, and then be taken for flaky.
    pub(super) fn check_child_processes(&self, lanes: &mut [Lane<'_>], options: &Options) -> Result<()> {
        let classes: Vec<&TestClass> = self.classes.iter().filter(|class| class.starts_processes).collect();
        let check = |lane: &mut Lane<'_>, class: &&TestClass| {
            let run = ClassRun::whole(&class.name, class.left_out.iter().chain(&options.skipped_tests), LONGEST_TEST);
            let report = lane.run_in_own_jvm(class.suite, &[], &[run], &options.stop)?.pop().unwrap_or_default();
            let tests = self.tests[class.tests.clone()].iter().map(|known| &known.public);
            let usable: Vec<_> = tests.filter(|test| !test.set_aside && test.failure.is_none()).collect();
            let counts =
                |name: &str| usable.iter().any(|test| test.name == name || name.is_empty() || class.indivisible);
            if !report.failing().into_iter().any(counts) {
                return Ok(());
            }
            Err(Error::project(
                format_args!(
                    "{} starts a process, and fails once that is confined: {}",
                    class.name,
                    report.as_one().failure
                ),
                "On this system mutility cannot see what a process writes. Name those paths with --allow-write.",
            ))
        };
        distribute(lanes, &classes, check).1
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

/// The changed files that hold a class which was loaded, given the `files` that declare each top-level class.
fn loaded_files(report: &ClassReport, files: &HashMap<&str, Vec<usize>>) -> BTreeSet<usize> {
    let file = |class: &String| {
        let mut outer_names = class.match_indices('$').map(|(at, _)| &class[..at]).chain([class.as_str()]);
        outer_names.find_map(|name| files.get(name))
    };
    report.state.loaded.iter().filter_map(file).flatten().copied().collect()
}
