//! The one result type, which holds all that any format needs.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::advice::Advice;
use super::{Comparison, Extent, Joint, Origin, Since, Why};
use crate::execute::{Execution, NotRun, Recording, Status, TestIndex};
use crate::java::{SourceFile, Span};
use crate::model::Expectations;
use crate::mutate::{Minor, MutantId};
use crate::project::Inputs;
use crate::rank::Ranking;

/// The version of the JSON format and of the stored result.
pub(super) const SCHEMA: u32 = 1;

/// All that a result of another schema is sure to have.
#[derive(Deserialize)]
pub(super) struct Version {
    pub schema: u32,
}

/// A project's mutants, best first, and what became of those that ran.
///
/// It carries the sources as they were, so it renders the same after they change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub(super) schema: u32,
    /// The flags that a later command needs in order to see the same project.
    pub(super) flags: Vec<String>,
    /// `None` if the mutants were only ranked.
    pub(super) tests: Option<Vec<TestName>>,
    /// For each test, how many mutants it reaches.
    #[serde(skip)]
    pub(super) breadths: Vec<u32>,
    #[serde(default)]
    pub(super) extent: Extent,
    /// Only a shard's run has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) joint: Option<Joint>,
    #[serde(default)]
    pub(super) origin: Origin,
    /// The files that the verdicts depend on, as they were when the run began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) inputs: Option<Inputs>,
    /// For each mutant of a diff that took over an id, the present ids of the unchanged mutants that it displaced: the
    /// one that had its id, then the one that had that one's id, and so on.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) displaced: BTreeMap<MutantId, Vec<MutantId>>,
    /// Only a run with a diff has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) comparison: Option<Comparison>,
    #[serde(default, skip_serializing_if = "Advice::is_empty")]
    pub(super) advice: Advice,
    /// What the model expects of each threshold.
    #[serde(default)]
    pub(super) expectations: Option<Expectations>,
    pub(super) filtered: BTreeMap<String, usize>,
    pub(super) skipped: Vec<SkippedFile>,
    #[serde(with = "super::store::sources")]
    pub(super) sources: Vec<SourceFile>,
    /// Methods and operators, once each: there may be millions of mutants.
    pub(super) names: Vec<String>,
    pub(super) entries: Vec<Entry>,
}

/// A mutant as it is kept. `file`, `operator` and `method` are positions in the report's lists.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) id: MutantId,
    pub(super) file: u32,
    /// Offsets in the decoded text.
    pub(super) span: [u32; 2],
    /// Offsets in the file as stored.
    pub(super) stored: [u32; 2],
    /// The line of `span`, if ranking found it. Looking it up in the order of rank misses the cache at every step.
    #[serde(skip)]
    pub(super) line: Option<NonZeroU32>,
    /// The statement around an undetected mutant.
    #[serde(skip)]
    pub(super) statement: Option<Span>,
    pub(super) replacement: Box<str>,
    pub(super) operator: u32,
    pub(super) method: u32,
    pub(super) utility: f64,
    /// How likely its method is to need the next fix, where an average method has about 1. Older results lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) risk: Option<f32>,
    pub(super) selected: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) other_shard: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) suppressed: Option<Box<str>>,
    /// Whether a diff took it only because the change might lose its kill.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) indirect: bool,
    /// Whether it is `indirect`, and no kill is lost.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) held: bool,
    /// Whether it is on the accepted list, whatever its status.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) listed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) outcome: Option<Box<Outcome>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) killer: Option<TestIndex>,
    /// Only the first mutants are explained.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) why: Option<Box<Why>>,
}

/// What a run found out about one mutant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// What became of it.
    #[serde(flatten)]
    pub status: Status,
    /// For an undetected mutant, 1 is the one to write a test for first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<u32>,
    /// The tests that reach it, as positions in [`Report::tests`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered_by: Vec<TestIndex>,
    /// All the tests that detect it, if the whole kill matrix was recorded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub killed_by: Vec<TestIndex>,
    /// The compiler's message for an invalid mutant. For any other, what the sandbox refused, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Why few would write a test for it, if it is undetected and that is so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) minor: Option<Minor>,
    /// If it is undetected, the id of the first mutant of its gap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) gap: Option<MutantId>,
    /// What a diff did to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) since: Option<Since>,
}

impl Outcome {
    /// The tests that detect it in every run. Which of several was found first depends on timing.
    pub(super) fn certain_killers(&self) -> &[TestIndex] {
        let is_alone = self.status.is_detected() && self.covered_by.len() == 1;
        if is_alone { &self.covered_by } else { &self.killed_by }
    }

    /// With nothing but a status.
    pub(super) const fn bare(status: Status) -> Self {
        Self {
            status,
            priority: None,
            covered_by: Vec::new(),
            killed_by: Vec::new(),
            detail: None,
            minor: None,
            gap: None,
            since: None,
        }
    }
}

static UNSELECTED: Outcome = Outcome::bare(Status::NotRun(NotRun::Unselected));
static OTHER_SHARD: Outcome = Outcome::bare(Status::NotRun(NotRun::OtherShard));
static SUPPRESSED: Outcome = Outcome::bare(Status::NotRun(NotRun::Suppressed));

impl Entry {
    /// Whether it is undetected, and only changes a wording or a hash value.
    pub(super) fn is_cosmetic(&self) -> bool {
        self.outcome.as_ref().and_then(|outcome| outcome.minor).is_some_and(|minor| !minor.is_gated())
    }

    /// Whether it would be one to kill, were it not cosmetic.
    pub(super) fn is_left_out(&self) -> bool {
        self.is_cosmetic() && self.is_to_kill()
    }

    pub(super) fn is_accepted(&self) -> bool {
        self.listed && self.is_undetected()
    }

    pub(super) fn is_undetected(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.status.is_undetected())
    }

    /// Whether it is undetected, and neither accepted nor undetected before a diff.
    pub(super) fn is_to_kill(&self) -> bool {
        self.is_undetected() && !self.listed && !self.is_old_survivor()
    }
}

/// One of the project's tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestName {
    /// `a.BTest#method`, or the class alone if its methods only work when run together.
    pub name: String,
    /// Whether it fails without any mutant.
    pub failing: bool,
}

/// A source file that yielded no mutants because it could not be read or parsed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedFile {
    /// Its path relative to the project root.
    pub file: String,
    /// What is wrong with it.
    pub reason: String,
}

/// One mutant of a [`Report`]. It serializes as an element of `mutants` in the JSON format.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MutantRow<'a> {
    /// Its stable name.
    pub id: MutantId,
    /// The file it changes, relative to the project root.
    pub file: &'a str,
    /// The line, from 1, where `original` starts.
    pub line: u32,
    /// The offset of `original` in the file as stored.
    pub start: u32,
    /// One past the last byte of `original` in the file as stored.
    pub end: u32,
    /// The text it replaces.
    pub original: &'a str,
    /// The text that goes there.
    pub replacement: &'a str,
    /// The operator that made it.
    pub operator: &'a str,
    /// The method it is in, as `a.B#max(int,int)`.
    pub method: &'a str,
    /// Its worth as a percentile: 0.9 is the top tenth.
    pub utility: f64,
    /// Whether it is within the budget, the threshold and the shard.
    pub selected: bool,
    /// Why the user wants it left alone, if they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suppressed: Option<&'a str>,
    /// Whether it is undetected and on the team's accepted list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
    /// `None` if the mutants were only ranked.
    #[serde(flatten)]
    pub outcome: Option<&'a Outcome>,
    /// A test that detects it. Which one was found first depends on timing, so JSON leaves it out.
    #[serde(skip)]
    pub(crate) killer: Option<TestIndex>,
    /// The mutants whose ids it has shifted, as in [`Report::displaced`].
    #[serde(skip)]
    pub(crate) displaced: &'a [MutantId],
    #[serde(skip)]
    pub(crate) source: &'a SourceFile,
    #[serde(skip)]
    pub(crate) span: Span,
    /// The statement around it if it is undetected, and else `span`.
    #[serde(skip)]
    pub(crate) statement: Span,
}

impl MutantRow<'_> {
    /// What became of it, unless the mutants were only ranked.
    pub fn status(&self) -> Option<Status> {
        self.outcome.map(|outcome| outcome.status)
    }

    pub(crate) fn minor(&self) -> Option<Minor> {
        self.outcome?.minor
    }

    pub(super) fn since(&self) -> Option<Since> {
        self.outcome?.since
    }

    /// The name of its method, without the class and the parameters.
    pub(super) fn method_name(&self) -> &str {
        self.method.split(['#', '(']).nth(1).unwrap_or_default()
    }

    /// The tests that are known to detect it.
    pub fn killers(&self) -> &[TestIndex] {
        self.outcome
            .map(|outcome| &outcome.killed_by[..])
            .filter(|all| !all.is_empty())
            .unwrap_or(self.killer.as_slice())
    }
}

impl Report {
    /// A result with nothing run.
    pub(crate) fn new(ranking: Ranking, skipped: Vec<SkippedFile>, origin: Origin) -> Self {
        let Ranking { sources, mutants, dropped, expectations, .. } = ranking;
        let mut names = Names::default();
        // A method's mutants share its name, so the address saves reading and comparing the text for each.
        let mut methods = FxHashMap::default();
        let entries = mutants
            .into_iter()
            .map(|ranked| {
                let (source, Span { start, end }) = (&sources[ranked.file], ranked.mutant.span);
                let method = &ranked.mutant.method;
                Entry {
                    id: ranked.mutant.id,
                    file: ranked.file as u32,
                    span: [start, end],
                    stored: [source.stored_offset(start), source.stored_offset(end)],
                    line: NonZeroU32::new(ranked.line),
                    operator: names.position(ranked.mutant.operator_name()),
                    replacement: ranked.mutant.replacement,
                    method: *methods.entry(method.as_ptr()).or_insert_with(|| names.position(method)),
                    statement: None,
                    utility: ranked.utility.get(),
                    risk: Some((ranked.risk * 1000.0).round() / 1000.0),
                    indirect: ranked.indirect,
                    held: false,
                    selected: ranked.selected,
                    other_shard: ranked.other_shard,
                    suppressed: ranked.suppressed.as_deref().map(Box::from),
                    listed: false,
                    outcome: None,
                    killer: None,
                    why: None,
                }
            })
            .collect();
        Self {
            schema: SCHEMA,
            flags: Vec::new(),
            tests: None,
            breadths: Vec::new(),
            extent: Extent::default(),
            joint: None,
            origin,
            inputs: None,
            displaced: BTreeMap::new(),
            comparison: None,
            advice: Advice::default(),
            expectations,
            filtered: dropped.iter().map(|(filter, count)| (filter.name().to_owned(), count)).collect(),
            skipped,
            sources,
            names: names.list,
            entries,
        }
    }

    /// Every candidate, best first.
    pub fn mutants(&self) -> impl ExactSizeIterator<Item = MutantRow<'_>> + Clone {
        self.entries.iter().map(|entry| self.row(entry))
    }

    /// The undetected mutants, in the order worth killing them.
    pub fn undetected(&self) -> Vec<MutantRow<'_>> {
        self.undetected_positions().into_iter().map(|at| self.row(&self.entries[at])).collect()
    }

    /// The undetected mutants that are not accepted, in the order worth killing them. With a diff, only the new and the lost.
    pub fn to_kill(&self) -> Vec<MutantRow<'_>> {
        let entries = self.undetected_positions().into_iter().map(|at| &self.entries[at]);
        entries.filter(|entry| entry.is_to_kill()).map(|entry| self.row(entry)).collect()
    }

    /// The tests that ran.
    pub fn tests(&self) -> &[TestName] {
        self.tests.as_deref().unwrap_or_default()
    }

    /// Whether this is the result of a run, and not of ranking alone.
    pub fn is_run(&self) -> bool {
        self.tests.is_some()
    }

    /// The files that could not be read or parsed.
    pub fn skipped(&self) -> &[SkippedFile] {
        &self.skipped
    }

    /// The flags that a later command needs in order to see the same project.
    pub(crate) fn flags(&self) -> &[String] {
        &self.flags
    }

    pub(crate) fn set_flags(&mut self, flags: Vec<String>) {
        self.flags = flags;
    }

    /// Takes in the verdicts of the mutants at `positions`.
    pub(crate) fn record(&mut self, positions: &[usize], execution: Execution, recording: Recording) {
        let tests =
            execution.tests.into_iter().map(|test| TestName { name: test.name, failing: test.failure.is_some() });
        self.tests = Some(tests.collect());
        for (&at, verdict) in positions.iter().zip(execution.verdicts) {
            self.entries[at].killer = verdict.killed_by.first().copied();
            self.entries[at].outcome = Some(Box::new(Outcome {
                covered_by: verdict.covered_by,
                killed_by: if recording == Recording::Matrix { verdict.killed_by } else { Vec::new() },
                detail: verdict.detail,
                ..Outcome::bare(verdict.status)
            }));
        }
    }

    /// Marks the undetected mutants at these positions.
    pub(crate) fn mark_minor(&mut self, reasons: impl IntoIterator<Item = (usize, Minor)>) {
        for (at, reason) in reasons {
            self.entries[at].outcome.iter_mut().for_each(|outcome| outcome.minor = Some(reason));
        }
    }

    /// Numbers the undetected mutants at `positions` from 1, and finds their gaps.
    pub(crate) fn prioritize(&mut self, positions: &[usize]) {
        for (priority, &at) in (1..).zip(positions) {
            if let Some(outcome) = &mut self.entries[at].outcome {
                outcome.priority = Some(priority);
            }
        }
        self.find_gaps();
    }

    /// Those without a priority come last.
    pub(super) fn undetected_positions(&self) -> Vec<usize> {
        let outcomes = self.entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.outcome.as_ref()?)));
        let mut undetected: Vec<_> = outcomes.filter(|(_, outcome)| outcome.status.is_undetected()).collect();
        undetected.sort_by_key(|(_, outcome)| outcome.priority.unwrap_or(u32::MAX));
        undetected.into_iter().map(|(at, _)| at).collect()
    }

    pub(super) fn test_name(&self, test: TestIndex) -> &str {
        &self.tests()[test.0 as usize].name
    }

    pub(super) fn outcome<'a>(&self, entry: &'a Entry) -> Option<&'a Outcome> {
        let not_run = match entry {
            Entry { suppressed: Some(_), .. } => &SUPPRESSED,
            Entry { other_shard: true, .. } => &OTHER_SHARD,
            _ => &UNSELECTED,
        };
        self.is_run().then(|| entry.outcome.as_deref().unwrap_or(not_run))
    }

    fn row<'a>(&'a self, entry: &'a Entry) -> MutantRow<'a> {
        let source = &self.sources[entry.file as usize];
        let span = Span { start: entry.span[0], end: entry.span[1] };
        MutantRow {
            id: entry.id,
            file: source.path(),
            line: entry.line.map_or_else(|| source.line(span.start), NonZeroU32::get),
            start: entry.stored[0],
            end: entry.stored[1],
            original: &source.text()[span.range()],
            replacement: &entry.replacement,
            operator: &self.names[entry.operator as usize],
            method: &self.names[entry.method as usize],
            utility: entry.utility,
            selected: entry.selected,
            suppressed: entry.suppressed.as_deref(),
            accepted: entry.is_accepted(),
            outcome: self.outcome(entry),
            killer: entry.killer,
            displaced: self.displaced.get(&entry.id).map_or(&[], Vec::as_slice),
            source,
            span,
            statement: entry.statement.unwrap_or(span),
        }
    }
}

#[derive(Default)]
struct Names {
    list: Vec<String>,
    positions: FxHashMap<String, u32>,
}

impl Names {
    fn position(&mut self, name: &str) -> u32 {
        if let Some(&position) = self.positions.get(name) {
            return position;
        }
        let position = self.list.len() as u32;
        self.list.push(name.to_owned());
        self.positions.insert(name.into(), position);
        position
    }
}
