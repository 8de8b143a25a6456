//! The whole job: a cause for each mutant, and verified tests for as many as possible.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::addition::Addition;
use super::attempts::Found;
use super::cause::{Cause, Explained};
use super::host::class_of;
use super::inputs::enums;
use super::rig::Rig;
use super::search::Search;
use super::target::Target;
use super::verify::{Candidate, green};
use crate::execute::{Event, Options, Recorders, Scope, Session, Status, Tell};
use crate::java::SourceFile;
use crate::mutate::MutantId;
use crate::project::Project;
use crate::{ErrorKind, Result, Stop};

/// How many mutants of one method go to one worker.
const MOST_TOGETHER: usize = 20;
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
    let jobs = Vec::from_iter(targets.iter().map(|target| target.job));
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
    let found = Mutex::new(Vec::new());
    let search = Search { sources, tests, enums: enums(sources) };
    // One test often kills several mutants of a method, so those go to one worker.
    let mut methods: Vec<Vec<usize>> = Vec::new();
    for (position, target) in targets.iter().enumerate() {
        match methods.iter_mut().find(|own| targets[own[0]].method == target.method && own.len() < MOST_TOGETHER) {
            Some(own) => own.push(position),
            None => methods.push(vec![position]),
        }
    }
    tell(Event::Planned { to_execute: targets.len() });
    let (_, searched) = session.observe(&methods, |lane, positions| {
        let (mut rig, mut own) = (Rig::new(&session, lane, stop), Vec::<Found<'s>>::new());
        let outcome = positions.iter().try_for_each(|&job| {
            let (cause, tried) = search.run(&mut rig, &targets[job], job, &mut own)?;
            let is_killed = own.iter().flat_map(|test| &test.kills).any(|(killed, _)| *killed == job);
            let result = &mut *result.lock();
            (result.causes[job], result.tried[job]) = (Some(cause), tried);
            tell(Event::Judged {
                job,
                status: if is_killed { Status::Killed } else { Status::Survived },
                executed: true,
            });
            Ok(())
        });
        found.lock().extend(own.into_iter().map(|it| (it.candidate, it.kills.iter().map(|it| it.0).collect())));
        outcome
    });
    searched.or_else(|error| if error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) })?;
    keep_green(result, &session, found.into_inner(), targets, &options.stop)
}

/// Each candidate comes with the jobs that it kills.
fn keep_green<'s>(
    result: &Mutex<Suggestions<'s>>,
    session: &Session<'_>,
    mut found: Vec<(Candidate<'s>, Vec<usize>)>,
    targets: &[Target<'_>],
    stop: &Stop,
) -> Result<()> {
    // Mutants of two methods may have led to one test.
    found.sort_by_key(|(candidate, kills)| (candidate.addition.name.len(), kills[0]));
    for later in (0..found.len()).rev() {
        if let Some(first) = (0..later).find(|&first| found[first].0.addition.is_like(&found[later].0.addition)) {
            let (_, kills) = found.remove(later);
            found[first].1.extend(kills);
            found[first].1.sort_unstable();
        }
    }
    found.sort_by_key(|(candidate, kills)| (candidate.host.source.path(), candidate.host.run_class.clone(), kills[0]));
    let mut taken = BTreeSet::new();
    for (Candidate { host, addition, .. }, _) in &mut found {
        let name = host.free_name(addition.names().1, |name| taken.contains(&format!("{}#{name}", host.class)));
        *addition = addition.renamed(&name);
        taken.insert(addition.name.clone());
    }
    let files = Vec::from_iter(found.chunk_by(|a, b| a.0.host.source.path() == b.0.host.source.path()));
    let (_, outcome) = session.observe(&files, |lane, file| {
        let verdicts = green(&mut Rig::new(session, lane, stop), &Vec::from_iter(file.iter().map(|it| &it.0)))?;
        for ((candidate, kills), _) in file.iter().zip(verdicts).filter(|(_, is_green)| *is_green) {
            let kills = kills.iter().map(|&at| targets[at].id).collect();
            result.lock().tests.push(Suggestion {
                kills,
                source: candidate.host.source,
                addition: candidate.addition.clone(),
            });
        }
        Ok(())
    });
    result.lock().tests.sort_by_key(|test| targets.iter().position(|target| target.id == test.kills[0]));
    outcome
}
