//! The whole job: a cause for each mutant, and verified tests for as many as possible.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::cause::{Cause, Explained};
use super::host::{Host, class_of};
use super::infection::{self, Infection};
use super::inputs::{Constants, Enums, enums, variations};
use super::literal::literal;
use super::new_test::{self, Addition};
use super::rig::Rig;
use super::scenario::Scenario;
use super::search::{Difference, Experiment};
use super::target::{Target, simple_name};
use super::verify::{Candidate, green};
use crate::execute::{Event, Job, Options, Recorders, Scope, Session, Status, Tell};
use crate::java::{SourceFile, Tree};
use crate::jvm::{Value, ValueKind, Variation};
use crate::mutate::{MutantId, members};
use crate::numbers::counted;
use crate::project::Project;
use crate::{ErrorKind, Result, Stop};

/// How many tests are copied for one mutant, and how long the inputs of each are varied.
const MOST_COPIES: usize = 3;
const SEARCH_TIME: Duration = Duration::from_secs(2);
/// How many differences are written as tests before a mutant is given up.
const MOST_ATTEMPTS: usize = 4;
/// In this last share of a time budget, the tests found so far are verified.
const CLOSING_SHARE: f64 = 0.25;

/// A verified test.
pub(crate) struct Suggestion<'s> {
    pub kills: Vec<MutantId>,
    pub source: &'s SourceFile,
    pub addition: Addition,
}

#[derive(Default)]
pub(crate) struct Suggestions<'s> {
    /// For each target that has been examined, in order.
    pub causes: Vec<Option<Explained>>,
    /// For each target, what was tried in search of a test.
    pub tried: Vec<String>,
    /// In the order of the first target that each kills.
    pub tests: Vec<Suggestion<'s>>,
}

impl Suggestions<'_> {
    pub(crate) fn cause(&self, target: usize) -> Explained {
        self.causes[target].clone().unwrap_or_else(|| Cause::Unknown.because("the time ran out before it was examined"))
    }
}

/// A candidate, and the positions of the targets that it kills.
type Found<'s> = (Candidate<'s>, Vec<usize>);

/// `sources` are the project's main sources and its test sources. When [`Options::stop`] ends the work early, what is verified by then is kept.
pub(crate) fn suggest<'s>(
    project: &Project,
    sources: (&[SourceFile], &'s [SourceFile]),
    targets: &[Target<'_>],
    options: &Options,
    tell: Tell<'_>,
) -> Result<Suggestions<'s>> {
    let result = Mutex::new(Suggestions {
        causes: targets.iter().map(|it| it.covered_by.is_empty().then(Explained::not_reached)).collect(),
        tried: vec![String::new(); targets.len()],
        tests: Vec::new(),
    });
    match fill(&result, project, sources, targets, options, tell) {
        Err(error) if error.kind() != ErrorKind::Interrupted && options.stop.reason().is_none() => Err(error),
        _ => Ok(result.into_inner()),
    }
}

fn fill<'s>(
    result: &Mutex<Suggestions<'s>>,
    project: &Project,
    (sources, tests): (&[SourceFile], &'s [SourceFile]),
    targets: &[Target<'_>],
    options: &Options,
    tell: Tell<'_>,
) -> Result<()> {
    let comparisons = Vec::from_iter(targets.iter().map(|target| infection::comparison(&target.job)));
    let compared = targets
        .iter()
        .zip(&comparisons)
        .map(|(target, code)| Job { replacement: code.as_deref().unwrap_or(target.job.replacement), ..target.job });
    let jobs = Vec::from_iter(targets.iter().map(|target| target.job).chain(compared));
    let is_near = |class: &str| {
        let runs = |test: &&str| {
            class_of(test).strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
        };
        targets.iter().any(|target| target.is_home(class) || target.covered_by.iter().any(runs))
    };
    let classes = (0..).zip(Scope::all_classes(project)).filter(|(_, (_, class))| is_near(class)).map(|(at, _)| at);
    let project = Scope { jobs: Vec::new(), classes: classes.collect() }.narrow(project);
    let session = Session::open(&project, &jobs, options, Recorders { dependencies: true, statements: None }, tell)?;

    let closing = options
        .stop
        .deadline()
        .map(|end| end - end.saturating_duration_since(std::time::Instant::now()).mul_f64(CLOSING_SHARE));
    let stop = &closing.map_or_else(|| options.stop.clone(), |closing| options.stop.with_deadline(closing));
    let (names, found) = (Mutex::default(), Mutex::new(Vec::<Found<'s>>::new()));
    let search =
        Search { targets, comparisons: &comparisons, tests, enums: enums(sources), names: &names, result, tell };
    // One test often kills several mutants of a method, so those go to one worker.
    let mut methods: Vec<Vec<usize>> = Vec::new();
    for (position, target) in targets.iter().enumerate() {
        match methods.iter_mut().find(|own| targets[own[0]].method == target.method) {
            Some(own) => own.push(position),
            None => methods.push(vec![position]),
        }
    }
    tell(Event::Planned { to_execute: targets.len() });
    let (_, searched) = session.observe(&methods, |lane, positions| {
        let (mut rig, mut own) = (Rig::new(&session, lane, stop), Vec::new());
        let outcome = positions.iter().try_for_each(|&position| search.examine(&mut rig, position, &mut own));
        found.lock().append(&mut own);
        outcome
    });
    searched.or_else(|error| if error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) })?;
    keep_green(result, &session, found.into_inner(), targets, &options.stop)
}

fn keep_green<'s>(
    result: &Mutex<Suggestions<'s>>,
    session: &Session<'_>,
    mut found: Vec<Found<'s>>,
    targets: &[Target<'_>],
    stop: &Stop,
) -> Result<()> {
    found.sort_by_key(|(candidate, kills)| (candidate.host.source.path(), candidate.host.run_class.clone(), kills[0]));
    let files = Vec::from_iter(found.chunk_by(|a, b| a.0.host.source.path() == b.0.host.source.path()));
    let (_, outcome) = session.observe(&files, |lane, file| {
        let verdicts = green(&mut Rig::new(session, lane, stop), &Vec::from_iter(file.iter().map(|it| &it.0)))?;
        for ((Candidate { host, addition, .. }, kills), _) in
            file.iter().zip(verdicts).filter(|(_, is_green)| *is_green)
        {
            let kills = kills.iter().map(|&at| targets[at].id).collect();
            result.lock().tests.push(Suggestion { kills, source: host.source, addition: addition.clone() });
        }
        Ok(())
    });
    result.lock().tests.sort_by_key(|test| targets.iter().position(|target| target.id == test.kills[0]));
    outcome
}

struct Search<'p, 's> {
    targets: &'p [Target<'p>],
    comparisons: &'p [Option<String>],
    tests: &'s [SourceFile],
    enums: Enums,
    /// The names that new tests have taken, by file.
    names: &'p Mutex<BTreeMap<String, BTreeSet<String>>>,
    result: &'p Mutex<Suggestions<'s>>,
    tell: Tell<'p>,
}

impl<'s> Search<'_, 's> {
    /// Finds the cause of one target, and a test unless one of those `found` for its method kills it.
    fn examine(&self, rig: &mut Rig<'_, '_>, position: usize, found: &mut Vec<Found<'s>>) -> Result<()> {
        let (target, session) = (&self.targets[position], rig.session);
        let Ok(spliced) = session.build().compile_alone(position, &target.job, rig.stop)? else {
            self.result.lock().causes[position] = Some(Cause::Unknown.because("it does not compile"));
            return Ok(());
        };
        let mut is_killed = false;
        for (candidate, kills) in found.iter_mut() {
            if !is_killed && candidate.kills(rig, &spliced)? {
                (is_killed, _) = (true, kills.push(position));
            }
        }
        let infection = match &self.comparisons[position] {
            Some(_) if !target.covered_by.is_empty() => infection::watch(rig, target, self.targets.len() + position)?,
            _ => None,
        };
        let (scenarios, constants) = self.scenarios(target, session);
        let (mut experiments, mut unchecked, mut attempts) = (Vec::new(), None, 0..MOST_ATTEMPTS);
        // Each scenario first runs as it is, since an assertion is the smallest step from an existing test.
        let may_differ = infection.as_ref().is_none_or(|infection| infection.differs);
        for scenario in scenarios {
            if is_killed && (unchecked.is_some() || !may_differ) {
                break;
            }
            let Some(mut experiment) = Experiment::new(rig, scenario, position, &spliced)? else { continue };
            experiment.start(rig, SEARCH_TIME);
            let differences = experiment.differences(rig, &Variation::default())?;
            let in_test = differences.iter().find_map(|it| not_checked(&experiment.scenario, it));
            unchecked = unchecked.or(in_test.filter(|_| may_differ));
            if !is_killed
                && let Some(candidate) = self.write(rig, &mut experiment, differences, &spliced, &mut attempts)?
            {
                (is_killed, _) = (true, found.push((candidate, vec![position])));
            }
            experiments.push(experiment);
        }
        let copies =
            experiments.iter().filter(|it| it.scenario.steps[0].line.is_some() && it.scenario.host.covers).count();
        self.result.lock().causes[position] = Some(unchecked.unwrap_or_else(|| cause(target, infection, copies)));

        for experiment in experiments.iter_mut() {
            experiment.start(rig, SEARCH_TIME);
            for variation in variations(&experiment.scenario.inputs, &constants) {
                if is_killed || attempts.is_empty() || experiment.is_out_of_time() {
                    break;
                }
                let differences = experiment.differences(rig, &variation)?;
                if let Some(candidate) = self.write(rig, experiment, differences, &spliced, &mut attempts)? {
                    (is_killed, _) = (true, found.push((candidate, vec![position])));
                }
            }
        }
        self.result.lock().tried[position] = tried(&experiments, attempts.start);
        (self.tell)(Event::Judged {
            job: position,
            status: if is_killed { Status::Killed } else { Status::Survived },
            executed: true,
        });
        Ok(())
    }

    fn scenarios(&self, target: &Target<'_>, session: &Session<'_>) -> (Vec<Scenario<'s>>, Constants) {
        let (source, hosts) = (target.job.source, Host::near(target, session, self.tests));
        let Ok(tree) = Tree::parse(source) else { return Default::default() };
        let mutated = tree.root(source).covering(target.job.span);
        let mut around = members(tree.root(source)).into_iter().map(|it| it.declaration);
        let Some(method) = around.rfind(|it| it.contains(mutated)) else { return Default::default() };
        let home = hosts.iter().filter(|host| target.is_home(&host.run_class) && *host.class == *host.run_class);
        let direct = home
            .max_by_key(|host| (host.covers, host.span.start))
            .and_then(|host| Scenario::direct(host, target, method));
        let copies = hosts.iter().take(MOST_COPIES).filter_map(|host| Scenario::copy(host, target, method));
        let (near, far): (Vec<_>, Vec<_>) = copies.partition(|copy| copy.host.covers);
        (near.into_iter().chain(direct).chain(far).collect(), Constants::around(mutated, method, &self.enums))
    }

    /// The test for the first of the `differences` that passes without the mutant and fails with it.
    fn write(
        &self,
        rig: &mut Rig<'_, '_>,
        experiment: &mut Experiment<'s>,
        differences: Vec<Difference>,
        spliced: &TempDir,
        attempts: &mut std::ops::Range<usize>,
    ) -> Result<Option<Candidate<'s>>> {
        let host = experiment.scenario.host.clone();
        for (difference, _) in differences.into_iter().take(2).zip(attempts) {
            let difference = experiment.shorten(rig, difference)?;
            let name = std::cell::OnceCell::new();
            for is_explicit in [false, true] {
                let unique = |wanted| name.get_or_init(|| self.unique(host.source, wanted)).clone();
                let Some(addition) = new_test::write(&experiment.scenario, &difference, is_explicit, unique) else {
                    continue;
                };
                if let Some(candidate) = Candidate::new(rig, &host, addition)?
                    && candidate.kills(rig, spliced)?
                {
                    return Ok(Some(candidate));
                }
            }
            name.get()
                .inspect(|name| _ = self.names.lock().entry(host.source.path().to_owned()).or_default().remove(*name));
            rig.unload();
        }
        Ok(None)
    }

    fn unique(&self, source: &SourceFile, wanted: String) -> String {
        let mut names = self.names.lock();
        let taken = names.entry(source.path().to_owned()).or_default();
        let mut all = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}Case{number}")));
        all.find(|name| !source.text().contains(&format!(" {name}(")) && taken.insert(name.clone())).unwrap_or_default()
    }
}

/// The cause, if the difference is in a step of an existing test.
fn not_checked(
    scenario: &Scenario<'_>,
    Difference { variation, place, original, mutated }: &Difference,
) -> Option<Explained> {
    let line = scenario.steps[place.step].line.filter(|_| scenario.host.covers)?;
    let subject =
        if place.subject.is_empty() { scenario.expression(place.step, variation)? } else { place.subject.clone() };
    let words = |value: &Value| match value.kind {
        ValueKind::Throws => format!("a {}", simple_name(&value.text)),
        ValueKind::Constant => simple_name(&value.text).to_owned(),
        ValueKind::Completes => "no exception".to_owned(),
        _ => literal(value).unwrap_or_else(|| "an object".to_owned()),
    };
    let (test, subject) = (scenario.host.short_name(), Vec::from_iter(subject.split_whitespace()).join(" "));
    let (now, before) = (words(mutated.as_ref()?), words(original));
    Some(
        Cause::NotChecked.because(format!(
            "after line {line} of `{test}`, `{subject}{}` gives {now} in place of {before}",
            place.path
        )),
    )
}

/// For a target whose nearest tests, so many `copies`, can see no difference.
fn cause(target: &Target<'_>, infection: Option<Infection>, copies: usize) -> Explained {
    let reached = format!("reached by {}", counted(target.covered_by.len(), "test"));
    let unseen = format!(
        "nothing differs that the nearest {} can see",
        if copies == 1 { "test".to_owned() } else { format!("{copies} tests") }
    );
    match infection {
        _ if target.covered_by.is_empty() => Cause::NotReached.because("no test runs this code"),
        Some(Infection { differs: false, values }) if values.is_empty() => {
            Cause::NeverDiffers.because(format!("{reached}, always with the original's value"))
        }
        Some(Infection { differs: false, values }) => Cause::NeverDiffers.because(format!("{reached}; {values}")),
        Some(_) if copies > 0 => Cause::Lost.because(format!("its value differs, but {unseen}")),
        Some(_) => Cause::Unknown
            .because(format!("{reached} and its value differs, but none of them is a plain test method to copy")),
        None if copies > 0 => Cause::Unknown.because(format!("{reached}, and {unseen}")),
        None => Cause::Unknown.because(format!("{reached}, but none of them is a plain test method to copy")),
    }
}

fn tried(experiments: &[Experiment<'_>], written: usize) -> String {
    let origin = |it: &Experiment<'_>| match it.scenario.steps[0].line {
        Some(_) => format!("`{}`", it.scenario.host.short_name()),
        None => "a direct call".to_owned(),
    };
    let runs = counted(experiments.iter().map(|it| it.tried).sum(), "variation");
    match (Vec::from_iter(experiments.iter().map(origin)).join(", "), written) {
        (origins, _) if origins.is_empty() => {
            "no test could be copied, and the method cannot be called with simple arguments".to_owned()
        }
        (origins, 0) => format!("{runs} of {origins}"),
        (origins, _) => format!("{runs} of {origins}; some showed a difference, but no test for one held"),
    }
}
