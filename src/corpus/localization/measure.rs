//! Runs localization on the faults of the corpus, and stores what it sees.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{Cost, Solved, defects};
use crate::corpus::materials::Archive;
use crate::corpus::workbench::Workbench;
use crate::corpus::{Fault, Materials, Miner, Mining, Release, Series};
use crate::error::IoContext;
use crate::execute::Event;
use crate::features::Member;
use crate::java::SourceFile;
use crate::localize::trace::{self, Pace, Tracer};
use crate::localize::{self, Evidence, Inquiry, Offer, Scene, Since, Trial};
use crate::model::Model;
use crate::rank::{self, RankOptions};
use crate::select::Selection;
use crate::stopwatch::Stopwatch;
use crate::{Error, ErrorKind, Result};

/// How many executions of tests the mutants of one fault may cost.
pub(crate) const USUAL_EFFORT: usize = 12_000;
/// What a mutant costs before any test runs, in executions of tests.
const MUTANT_EFFORT: usize = 30;
const MOST_TEST_CLASSES: usize = 40;
const MOST_PASSING_TESTS: usize = 100;

/// A release, built.
struct Site {
    version: String,
    bench: Workbench,
    materials: Materials,
    /// The main sources of the release before the previous one, if the manifest has it.
    earlier: Option<Vec<SourceFile>>,
    tests: Vec<SourceFile>,
    _dir: TempDir,
}

/// One library's faults that are left, each with the name of its file.
struct Queue<'a> {
    series: &'a Series,
    faults: VecDeque<(&'a Release, &'a Fault, String)>,
    site: Option<Site>,
}

impl Miner<'_> {
    /// Measures the faults that are not stored yet, with mutants for about `effort` executions of tests each.
    ///
    /// It goes round the libraries, so that whatever is stored when it is stopped is balanced. A fault that cannot be
    /// measured gives a warning. Returns how many those are.
    pub(crate) fn localize(&self, all: &[Series], releases: &[Release], effort: usize) -> Result<usize> {
        let queue = |series| Queue { series, faults: self.unmeasured(series, releases), site: None };
        let mut queues: VecDeque<Queue<'_>> = all.iter().map(queue).collect();
        let (model, mut failures) = (Model::embedded()?, 0);
        while let Some(mut queue) = queues.pop_front() {
            let Some((release, fault, name)) = queue.faults.pop_front() else { continue };
            let site = match queue.site.take() {
                Some(site) if site.version == release.version => site,
                _ => self.site(queue.series, release)?,
            };
            (self.tell)(Mining::Fault(&fault.method));
            match self.measure(&site, release, fault, &model, effort) {
                _ if self.stop.reason().is_some() => return Err(Error::interrupted()),
                Ok(solved) => _ = solved.store(self.dir, &name)?,
                Err(error) if error.kind() == ErrorKind::Project => {
                    failures += 1;
                    (self.tell)(Mining::Execution(Event::Warning(format!("{name} is left out: {}", error.cause()))));
                }
                Err(error) => return Err(error),
            }
            queues.push_back(Queue { site: Some(site), ..queue });
        }
        Ok(failures)
    }

    fn unmeasured<'a>(&self, series: &Series, releases: &'a [Release]) -> VecDeque<(&'a Release, &'a Fault, String)> {
        let stored =
            |version: &String| releases.iter().find(|it| it.library == series.library() && it.version == *version);
        let faults = series.versions.iter().filter_map(stored).flat_map(|release: &Release| {
            let name = move |number| format!("{}-{}-{number}", release.library.artifact, release.version);
            release.faults.iter().zip(1..).map(move |(fault, number)| (release, fault, name(number)))
        });
        faults.filter(|(.., name)| !Solved::path(self.dir, name).exists()).collect()
    }

    fn site(&self, series: &Series, release: &Release) -> Result<Site> {
        let Release { library, version, previous, .. } = release;
        (self.tell)(Mining::Release(&format!("{} {version}", library.artifact)));
        let dir = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        let archive = Archive::fetch(library, version, "test-sources")?;
        let bench = Workbench::new(series, version, &archive, dir.path(), &self.stop)?;
        let earlier = series.versions.array_windows().find(|[_, next]| next == previous);
        Ok(Site {
            version: version.clone(),
            tests: bench.test_sources(&archive)?,
            bench,
            materials: Materials::fetch(release)?,
            earlier: earlier.map(|[earlier, _]| Archive::fetch(library, earlier, "sources")?.sources()).transpose()?,
            _dir: dir,
        })
    }

    /// Nothing in here but the labels at the end depends on where the fault is.
    fn measure(&self, site: &Site, release: &Release, fault: &Fault, model: &Model, effort: usize) -> Result<Solved> {
        let faulty = site.materials.faulty_source(fault)?;
        let triggers: Vec<String> = fault.tests.iter().filter(|it| it.trigger).map(|it| it.name.clone()).collect();
        let suites = site.bench.project.suites();
        let classes = nearest(suites.flat_map(|suite| &suite.classes).map(String::as_str), &triggers);
        let project = site.bench.with_fault(&faulty, |class| classes.contains(class), &self.stop)?;

        let (started, stopwatch) = (Instant::now(), Stopwatch::start(1));
        let fixed = site.materials.sources();
        let sources: Vec<&SourceFile> =
            fixed.iter().map(|it| if it.path() == fault.file { &faulty } else { it }).collect();
        let tests: Vec<&SourceFile> = site.tests.iter().collect();
        let options = trace::Options {
            workers: self.workers,
            chosen_tests: triggers,
            compare_with_build: false,
            pace: Pace::Counted,
            turn: Duration::MAX,
            most_passing_tests: MOST_PASSING_TESTS,
            stop: self.stop.clone(),
            ..trace::Options::default()
        };
        let tell = |event| (self.tell)(Mining::Execution(event));
        let tracer = Tracer::new(&project, &sources, &tests, &options, &tell)?;
        let history = |path: &str, since| match since {
            Since::RecentCommits => history(&site.materials.previous, site.earlier.as_deref(), path),
            // The one such change is the reversion, which would give the answer away.
            Since::LastCommit => BTreeSet::new(),
        };
        let risks = |_: &SourceFile, members: &[Member]| {
            members.iter().map(|member| model.predictor().log_risk(&member.profile(None))).collect()
        };
        let scene = Scene { sources: &sources, tests: &tests, history: &history, risks: &risks };
        let mut inquiry = Inquiry::new(scene, tracer.spectrum().clone());
        let files = inquiry.reached_files();
        if files.is_empty() {
            return Err(Error::project("no trigger test fails in the library's code", "Mine its release again."));
        }

        let (mut reached, mut context) = (Vec::new(), Vec::new());
        for (file, &source) in sources.iter().enumerate() {
            if files.contains(&file) {
                reached.push((String::new(), source.clone()))
            } else {
                context.push(source.clone())
            }
        }
        let (config, selection) = (&Default::default(), Selection::default());
        let how = RankOptions { config, model, context: &context, seed: 0, include: &[], exclude: &[], selection };
        let ranking = rank::rank(reached, &how)?;
        let all = inquiry.trials(&ranking);
        let trials = affordable(&inquiry.evidence, &all, effort);
        let jobs: Vec<_> = trials.iter().map(|trial| trial.job).collect();
        inquiry.record(&trials, &tracer.impacts(&jobs, &options)?);
        let (cpu_seconds, wall_seconds) = (stopwatch.cpu().as_secs_f32(), started.elapsed().as_secs_f32());

        let file = fixed.iter().position(|source| source.path() == fault.file).unwrap_or_default();
        let position = |span| Some(inquiry.positions[inquiry.spectrum.statement_at(file, span)? as usize]);
        let methods = inquiry.evidence.methods.iter().enumerate().filter(|(_, method)| method.name == fault.method);
        Ok(Solved {
            library: release.library.artifact.clone(),
            split: release.library.split(),
            methods: methods.map(|(at, _)| at).collect(),
            defects: defects::between(&faulty, &fixed[file], &fault.method, position),
            evidence: inquiry.evidence,
            reached_mutants: all.len(),
            cost: Some(Cost { cpu_seconds, wall_seconds }),
            replay: None,
        })
    }
}

/// The members that the previous release changed. The release with the fix, and so the reversion, has no part in it.
pub(super) fn history(previous: &[SourceFile], earlier: Option<&[SourceFile]>, path: &str) -> BTreeSet<String> {
    let is_wanted = |source: &&SourceFile| source.path() == path;
    match (earlier, previous.iter().find(is_wanted)) {
        (Some(earlier), Some(previous)) => localize::changed_members(earlier.iter().find(is_wanted), previous),
        _ => BTreeSet::new(),
    }
}

/// The classes of the failing tests, and then those whose names start most like theirs.
pub(super) fn nearest<'a>(classes: impl Iterator<Item = &'a str>, failing: &[String]) -> BTreeSet<&'a str> {
    let own: BTreeSet<&str> = failing.iter().filter_map(|test| test.split(['#', '$']).next()).collect();
    let shared = |class: &str, other: &str| class.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let mut classes: Vec<&str> = classes.collect();
    classes.sort_by_cached_key(|&class| Reverse((own.contains(class), own.iter().map(|it| shared(class, it)).max())));
    classes.into_iter().take(MOST_TEST_CLASSES.max(own.len())).collect()
}

/// One mutant of every reached method, and then more by the spectrum alone while `effort` lasts.
///
/// Utility and the other clues have no say, so that budgets by them can be compared with random ones on what is stored.
pub(super) fn affordable<'a>(evidence: &Evidence, trials: &[Trial<'a>], effort: usize) -> Vec<Trial<'a>> {
    let offers: Vec<Offer> = trials.iter().map(|trial| trial.offer).collect();
    let statement = |at: usize| &evidence.statements[offers[at].statement];
    let order = localize::share_out(evidence, &offers, 0, |_| 1.0);
    let mut firsts = HashMap::new();
    let (mut chosen, rest): (Vec<usize>, Vec<usize>) =
        order.into_iter().partition(|&at| *firsts.entry(statement(at).method).or_insert(at) == at);
    let cost =
        |&at: &usize| MUTANT_EFFORT + statement(at).reach.failing + statement(at).reach.passing.min(MOST_PASSING_TESTS);
    let mut spent: usize = chosen.iter().map(cost).sum();
    chosen.extend(rest.into_iter().take_while(|at| {
        spent += cost(at);
        spent <= effort
    }));
    chosen.into_iter().map(|at| trials[at]).collect()
}
