//! The whole job, as the library's entry: find a project, rank its mutants, run the best.

mod adaptive;
mod base;
mod causes;
mod change;
mod comparing;
mod counterparts;
mod coverage;
mod displaced;
mod jars;
mod judging;
mod missing_tests;
mod nearby;
mod queue;
mod ranking;
mod reach;
mod shown;
#[cfg(test)]
mod tests;
mod top_survivors;
mod waivers;
mod warm_build;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::execute::{self, Event, Execution, Job, NotRun, Session, Status, Verdict};
use crate::history::{History, Lack};
use crate::java::Libraries;
use crate::jvm::compiler::IdleCompilers;
use crate::localize::{self, Localization, Step};
use crate::model::Model;
use crate::mutate::MutantId;
use crate::project::{self, BuildOptions, Change, Diff, Inputs, Layout, Project};
use crate::rank::{self, Ranked, Ranking, Scope, Suppressions, Undetected};
use crate::report::{Accepted, Extent, Joint, Origin, Report, Scored, SkippedFile, Waiver, Why};
use crate::select::Selection;
use crate::store::Store;
use crate::{Error, ErrorKind, Result, Stop, StopReason, mutate};
use causes::Causes;
use change::PlannedChange;
use comparing::Changes;
pub(crate) use comparing::Observers;
use jars::Jars;
pub use judging::Judging;
use judging::Shown;
use queue::AdaptiveBudget;
use ranking::Mutating;
pub(crate) use warm_build::WarmBuild;

type OnSurvivor = dyn Fn(MutantId, &Job<'_>) + Send + Sync;

/// Which mutants a [`Plan`] has, and which of them it selects. The default selects all.
#[derive(Clone, Debug, Default)]
pub struct PlanOptions {
    /// What the user says about the build.
    pub build: BuildOptions,
    /// The operators and filters.
    pub config: mutate::Config,
    /// A model file to use in place of the embedded model.
    pub model: Option<PathBuf>,
    /// Breaks ties.
    pub seed: u64,
    /// If there are any, only files that match one are mutated.
    pub include: Vec<String>,
    /// Files that match one of these are not mutated.
    pub exclude: Vec<String>,
    /// The mutants that never run, besides those that comments and annotations name.
    pub suppressions: Suppressions,
    /// If there is one, only the mutants in its reach are taken, and a run compares them with its base.
    pub diff: Option<Diff>,
    /// The threshold and the budget. A time counts from the making of the plan.
    pub selection: Selection,
}

/// A project's ranked mutants, ready to run. Making one starts no JVM.
///
/// ```no_run
/// use mutility::{Plan, PlanOptions, execute, select::Selection};
///
/// let selection = Selection { budget: Some("10%".parse()?), ..Default::default() };
/// let plan = Plan::new("examples/checkout".as_ref(), PlanOptions { selection, ..Default::default() })?;
/// for mutant in plan.run(&execute::Options::default(), &|_event| {})?.undetected() {
///     println!("{}:{}: {} → {}", mutant.file, mutant.line, mutant.original, mutant.replacement);
/// }
/// # Ok::<(), mutility::Error>(())
/// ```
pub struct Plan {
    layout: Layout,
    build: BuildOptions,
    model: Model,
    ranking: Ranking,
    lack_of_history: Option<Lack>,
    skipped: Vec<SkippedFile>,
    selection: Selection,
    deadline: Option<Instant>,
    mutating: Mutating,
    jars: Jars,
    /// The survivors that nobody means to kill.
    accepted: FxHashSet<MutantId>,
    /// The entries that the diff has added to that list.
    newly_accepted: Vec<Waiver>,
    extent: Extent,
    change: Option<PlannedChange>,
    /// `None` until the plan is run, since ranking has no need of them.
    inputs: Option<Inputs>,
    store: Option<Store>,
    causes: Option<Causes>,
    on_survivor: Option<Box<OnSurvivor>>,
    warm: Option<WarmBuild>,
    built: OnceLock<(Project, IdleCompilers)>,
}

impl Plan {
    /// Ranks the mutants of the project, folder of sources or Java file at `path`.
    pub fn new(path: &Path, options: PlanOptions) -> Result<Self> {
        let PlanOptions { build, config, model, seed, include, exclude, suppressions, diff, selection } = options;
        let deadline = selection.budget.and_then(|budget| Instant::now().checked_add(budget.time()?));
        let model = model.as_deref().map_or_else(Model::embedded, Model::load)?;
        let mutating = Mutating { config, seed, include, exclude, suppressions };
        let layout = project::locate(path, &build)?;
        let (sources, unreadable) = layout.read_sources();
        let context = layout.read_context();
        let paths = Vec::from_iter(sources.iter().map(|(_, source)| source).chain(&context).map(|it| it.path()));
        let cache = project::user_cache().map(|cache| cache.join("history"));
        let history = History::of_checkout(&layout.root, &paths, cache.as_deref());
        let (lack_of_history, history) = (history.as_ref().err().copied(), history.ok().map(Arc::new));
        let change = diff.as_ref().map(|diff| Change::read(diff, &layout).map(Arc::new)).transpose()?;
        let options = mutating.options(&model, &context, selection);
        let (ranking, change) = mutating.rank(&layout, sources, &options, change, history, &Libraries::default())?;
        let Mutating { config, include, exclude, .. } = &mutating;
        let usual = mutate::Config::default().operators.is_subset(&config.operators);
        let whole = usual && diff.is_none() && context.is_empty() && include.is_empty() && exclude.is_empty();
        let scope = Scope::new(include, exclude)?;
        let extent = Extent {
            whole,
            diff: change.as_ref().map(PlannedChange::kind),
            sampled: selection.sample.is_some(),
            shard: selection.shard,
            all_excluded: !ranking.sources.iter().any(|source| scope.contains(source.path())),
            ..Extent::default()
        };

        let unreadable = unreadable.into_iter().map(|file| SkippedFile { file: file.path, reason: file.reason });
        let unparsable = ranking.skipped.iter().map(|(file, error)| SkippedFile {
            file: ranking.sources[*file].path().to_owned(),
            reason: error.to_string(),
        });
        let mut skipped: Vec<_> = unreadable.chain(unparsable).collect();
        skipped.sort_by(|a, b| a.file.cmp(&b.file));
        // An empty result would pass every gate, though nothing was looked at.
        if ranking.skipped.len() == ranking.sources.len() {
            let files: String = skipped.iter().map(|it| format!("\n  {}: {}", it.file, it.reason)).collect();
            let remedy = "Fix the syntax errors, split what is too large, or name the encoding with --encoding.";
            return Err(Error::input(format_args!("every source file was skipped:{files}"), remedy));
        }
        skipped.retain(|SkippedFile { file, .. }| {
            // A folder that cannot be listed may hold any file that `--include` names.
            let is_in_scope = scope.contains(file) || !file.ends_with(".java") && !scope.excludes(file);
            is_in_scope && change.as_ref().is_none_or(|change| change.concerns(&layout.root, file))
        });
        Ok(Self {
            layout,
            build,
            model,
            ranking,
            lack_of_history,
            skipped,
            selection,
            deadline,
            mutating,
            jars: Jars::Unread,
            accepted: FxHashSet::default(),
            newly_accepted: Vec::new(),
            extent,
            change,
            inputs: None,
            store: None,
            causes: None,
            on_survivor: None,
            warm: None,
            built: OnceLock::new(),
        })
    }

    /// Where the project is.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The model that ranked the mutants.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The mutants, best first. A run adds those that need types from the project's jars.
    pub fn ranking(&self) -> &Ranking {
        &self.ranking
    }

    /// Why the methods were ranked by their size and structure alone, if they were.
    pub(crate) fn lack_of_history(&self) -> Option<Lack> {
        self.lack_of_history
    }

    /// The files that could not be read or parsed. With a diff, only those that the change concerns.
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// When the time budget is spent, if there is one.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// The position in the ranking of the one mutant whose id starts with `prefix`.
    pub fn find(&self, prefix: &str) -> Result<usize> {
        const LISTED: usize = 5;
        let (digits, mutants) = (prefix.trim(), &self.ranking.mutants);
        match self.matching(prefix)?[..] {
            [position] => Ok(position),
            [] => Err(Error::input(
                format_args!("no mutant has the id `{digits}`"),
                "An id changes with its code. List the present ones with `mutility rank`, and give both commands \
                 the same path and flags. One that needs types from a jar is known once `mutility run` has had it.",
            )),
            ref several => {
                let ids: Vec<_> = several.iter().take(LISTED).map(|&at| mutants[at].mutant.id.to_string()).collect();
                let more = if several.len() > LISTED { ", …" } else { "" };
                let cause = format!("{} ids start with `{digits}`: {}{more}", several.len(), ids.join(", "));
                Err(Error::input(cause, "Give more digits."))
            }
        }
    }

    /// The positions of all mutants whose ids start with `prefix`.
    pub(crate) fn matching(&self, prefix: &str) -> Result<Vec<usize>> {
        let digits = prefix.trim();
        let well_formed = (1..=16).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let Some(wanted) = u64::from_str_radix(digits, 16).ok().filter(|_| well_formed) else {
            let remedy = "An id is up to 16 hex digits. Copy one from the output of `mutility rank` or `mutility run`.";
            return Err(Error::input(format_args!("`{prefix}` is not a mutant id"), remedy));
        };
        let mutants = &self.ranking.mutants;
        let matches = |&at: &usize| mutants[at].mutant.id.0 >> (64 - 4 * digits.len()) == wanted;
        Ok((0..mutants.len()).filter(matches).collect())
    }

    /// Selects the mutants at `positions` in the ranking, and no others.
    pub(crate) fn select_only(&mut self, positions: &[usize]) {
        self.extent.recheck = true;
        for (at, ranked) in self.ranking.mutants.iter_mut().enumerate() {
            ranked.selected = positions.contains(&at);
        }
    }

    /// Names the files that results will be written to, so that they do not count as changes to the project.
    pub(crate) fn will_write(&mut self, reports: Vec<PathBuf>) {
        self.build.reports = reports;
    }

    /// Has a run `tell` of each new survivor at once, unless it is accepted or only in reach of a diff.
    pub(crate) fn tell_survivors(&mut self, tell: Box<OnSurvivor>) {
        self.on_survivor = Some(tell);
    }

    /// Names the accepted survivors, so that a run explains the others first. If a diff copies accepted code, this adds
    /// the mutants of the original to the ranking.
    pub(crate) fn will_accept(&mut self, list: &Accepted) {
        self.accepted = list.ids();
        self.take_displaced();
    }

    /// Has a run or a localization reuse the results in `store` and add its own, unless mutants are named for rechecking.
    pub fn use_store(&mut self, store: Store) {
        self.store = Some(store);
    }

    /// The ranking as a result, with nothing run.
    pub fn into_report(self) -> Report {
        let mut report = Report::new(self.ranking, self.skipped, Origin::of(&self.layout.root));
        report.set_extent(self.extent);
        report.set_inputs(self.inputs);
        self.change.iter().for_each(|change| report.set_displaced(&change.displacing));
        report
    }

    /// The ranking as a result, with the reasons for the rank of the first mutants at `positions`.
    pub(crate) fn into_explained_report(self, positions: impl IntoIterator<Item = usize>) -> Result<Report> {
        let explanations = Why::of_first(positions, &self.ranking, &self.model)?;
        let mut report = self.into_report();
        report.explain(explanations);
        Ok(report)
    }

    /// Ranks the places in the sources as the cause of the failing tests. With none, the ranking is empty.
    ///
    /// Once the tests have run, stopping early is no error: the ranking rests on the mutants that ran.
    pub fn localize(&self, options: &localize::Options, tell: &(dyn Fn(Step<'_>) + Sync)) -> Result<Localization> {
        let Self { layout, ranking, model, deadline, store, .. } = self;
        localize::Search { layout, ranking, model, deadline: *deadline, store: store.as_ref() }.run(options, tell)
    }

    /// Builds the project and runs the selected mutants, best first.
    ///
    /// Stopping early is no error: the mutants that were left are `not_run`.
    pub fn run(self, options: &execute::Options, observe: &(dyn Fn(Event) + Sync)) -> Result<Report> {
        self.run_in_phases(options, Observers { event: observe, phase: &|_| {} })
    }

    /// Like [`Self::run`], for a caller that shows each phase.
    pub(crate) fn run_in_phases(mut self, options: &execute::Options, observers: Observers<'_>) -> Result<Report> {
        self.read_jars(options, observers)?;
        let options = self.within_deadline(options);
        self.follow_change(&options, observers)?;
        self.check_unknown(&options, observers.event)?;
        let own = self.leaving_time_for_base(&options);
        let (positions, execution) = match self.is_adaptive() {
            true => self.execute_adaptively(&own, observers.event)?,
            false => {
                let positions = self.to_execute();
                let execution = self.execute(&positions, &own, None, observers.event)?;
                (positions, execution)
            }
        };
        let changes = self.compare(&positions, &execution.verdicts, &options, observers);
        self.conclude(&positions, execution, changes, &options)
    }

    /// The positions of the selected mutants that need a verdict.
    fn to_execute(&self) -> Vec<usize> {
        (0..self.ranking.mutants.len())
            .filter(|&at| self.ranking.mutants[at].selected && !self.has_nothing_to_lose(at))
            .collect()
    }

    /// The project's files as they were when this was first called.
    fn inputs(&mut self) -> &Inputs {
        self.inputs.get_or_insert_with(|| Inputs::of(&self.layout))
    }

    fn within_deadline(&self, options: &execute::Options) -> execute::Options {
        let stop = self.deadline.map_or_else(|| options.stop.clone(), |deadline| options.stop.with_deadline(deadline));
        execute::Options { stop, ..options.clone() }
    }

    /// The result, given the execution of the mutants at `positions`.
    fn conclude(
        mut self,
        positions: &[usize],
        execution: Execution,
        changes: Changes,
        options: &execute::Options,
    ) -> Result<Report> {
        self.extent.whole &= self.jars == Jars::Read;
        let tests = self.inputs().digest();
        let (verdicts, held) = (positions.iter().zip(&execution.verdicts), FxHashSet::from_iter(&changes.held));
        let undetected = verdicts
            .filter(|(at, verdict)| verdict.status.is_undetected() && !held.contains(at))
            .map(|(&position, verdict)| Undetected { position, covered: verdict.status == Status::Survived });
        let survivors = rank::by_priority(&self.ranking, &self.model, undetected)?;
        let by_priority: Vec<usize> = survivors.iter().map(|&(position, _)| position).collect();
        let BuildOptions { build_args, javac_args, jvm_args, include_tests, exclude_tests, .. } = &self.build;
        // Hashed, since they may hold secrets.
        let arguments = format!("{build_args:?}{javac_args:?}{jvm_args:?}{include_tests:?}{exclude_tests:?}");
        let hashed = |salt: &str| project::slow_hash(arguments.as_bytes(), salt.as_bytes());
        let joint = self.extent.shard.map(|_| Joint {
            options: format!("{:?} {} {}", options.recording, options.allow_failing_tests, hashed(&tests)),
            tests,
            history: self.ranking.history.as_ref().map(|history| history.head().to_owned()),
            lacks_jars: self.change.is_none() && self.jars == Jars::Unread,
            seed: self.ranking.seed,
            spreading: self.model.policy().survivor_spreading,
            survivors: survivors.into_iter().map(|(position, candidate)| Scored::new(position, candidate)).collect(),
        });
        let minor = rank::minor_among(&self.ranking, &by_priority);
        let mut to_explain = by_priority.clone();
        to_explain.sort_by_key(|&at| self.accepted.contains(&self.ranking.mutants[at].mutant.id));
        let (comparison, causes) = (self.comparison(), self.causes.take());
        let mut report = self.into_explained_report(to_explain)?;
        report.set_joint(joint);
        report.record(positions, execution, options.recording);
        report.mark_minor(minor);
        comparison.into_iter().for_each(|comparison| report.compare(comparison, &changes.since, &changes.held));
        report.prioritize(&by_priority);
        report.drop_held();
        causes.into_iter().for_each(|causes| causes.add_to(&mut report));
        Ok(report)
    }

    /// Executes the mutants at the sorted `positions`.
    fn execute(
        &self,
        positions: &[usize],
        options: &execute::Options,
        adaptive: Option<&AdaptiveBudget>,
        observe: &(dyn Fn(Event) + Sync),
    ) -> Result<Execution> {
        if positions.is_empty() {
            return Ok(Execution::default());
        }
        let mutants = positions.iter().map(|&at| &self.ranking.mutants[at]);
        let jobs = &Vec::from_iter(mutants.map(|ranked| Job::new(&self.ranking.sources[ranked.file], &ranked.mutant)));
        let shown_first = self.shown_first(positions)?;
        if !self.mutating.config.filters.contains(&mutate::Filter::ConstantField) {
            observe(Event::Warning(
                "javac copies a constant into the files that use it, and only a mutant's own file is compiled again. \
                 So with the constant-field filter off, a constant's mutant may survive although a test would kill it."
                    .to_owned(),
            ));
        }
        let warn = |text| observe(Event::Warning(text));
        let build = || self.build_project(&options.stop, &warn);
        let examine = |session: &Session<'_>, shown: &[Shown]| self.examine(session, shown, positions, options);
        let observe = &|event: Event| {
            if let Event::Judged { job, status, executed } = event {
                let Ranked { mutant, indirect, .. } = &self.ranking.mutants[positions[job]];
                if let Some(causes) = self.causes.as_ref().filter(|_| !executed) {
                    causes.reused.lock().insert(mutant.id);
                }
                if executed && status == Status::Survived && !indirect && !self.accepted.contains(&mutant.id) {
                    self.on_survivor.iter().for_each(|tell| tell(mutant.id, &jobs[job]));
                }
            }
            observe(event)
        };
        let built = options.stop.reason().map_or_else(build, |_| Err(Error::interrupted()));
        let result = built.and_then(|(project, compilers)| {
            project.warnings.iter().cloned().for_each(warn);
            let options = self.leaving_time_for_causes(options);
            let mut judging = Judging::new(&project, jobs, &options);
            judging.examine = self.causes.as_ref().map(|_| &examine as _);
            judging.store = self.store.as_ref().filter(|_| !self.extent.recheck);
            (judging.nearby_first, judging.adaptive) = (self.extent.recheck, adaptive);
            judging.shown_first = Some(&shown_first);
            judging.compilers = compilers;
            let mut execution = judging.run(observe)?;
            missing_tests::withhold_uncovered(&mut execution, &project, jobs, &self.build, warn)?;
            missing_tests::warn_of_extra(&execution, &project, &self.build, warn);
            missing_tests::mark_unmet(&mut execution, &project, jobs, warn);
            Ok(execution)
        });
        let Some(reason) = result.as_ref().err().and_then(|error| why_stopped(error, &options.stop)) else {
            return result;
        };
        Ok(Execution { verdicts: vec![Verdict::bare(Status::NotRun(reason)); jobs.len()], ..Execution::default() })
    }
}

/// Why no mutant runs, if the `error` only comes of stopping.
fn why_stopped(error: &Error, stop: &Stop) -> Option<NotRun> {
    match stop.reason()? {
        // Ctrl-C reaches Maven and javac too, and their dying is no fault of the project.
        StopReason::Interrupted => Some(NotRun::Interrupted),
        StopReason::OutOfTime => (error.kind() == ErrorKind::Interrupted).then_some(NotRun::OutOfTime),
    }
}
