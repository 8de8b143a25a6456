//! Joins the results of shards into that of one run.
//!
//! A shard's JSON has its whole [`Report`] under the key `merge`, so joining needs no checkout, model or JDK.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::result::{Entry, Outcome, SCHEMA, Version};
use super::{Extent, Report};
use crate::execute::{NotRun, Status, TestIndex};
use crate::features::Locus;
use crate::model::Spreading;
use crate::mutate::MutantId;
use crate::select::{self, Candidate, Shard, Survivor};
use crate::{Error, Result, text};

const WRITE: &str = "Give the files that `mutility run --shard K/N --format json=FILE` wrote, as they were written.";
/// How many missing shards are named.
const NAMED: usize = 8;

/// What only a shard's result needs: proof that it fits the others, and the means to order all survivors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    /// A hash of the tests and of the other files that verdicts depend on.
    pub tests: String,
    /// The newest commit of the history that ranked the mutants, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<String>,
    /// The options that change verdicts or what is recorded of them.
    pub options: String,
    /// Whether it was stopped before its build had named the jars, and so may lack mutants that the others have.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_jars: bool,
    pub seed: u64,
    pub spreading: Spreading,
    pub survivors: Vec<Scored>,
}

/// An undetected mutant as the survivor model saw it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Scored {
    position: usize,
    locus: [u32; 3],
    #[serde(default)]
    branch: u32,
    /// The bits of an `f32`: a decimal might not read back as the same number.
    score: u32,
}

impl Scored {
    pub(crate) fn new(position: usize, Candidate { locus, score, .. }: Candidate) -> Self {
        let Locus { method, branch, statement, expression } = locus;
        Self { position, locus: [method, statement, expression], branch, score: score.to_bits() }
    }

    fn survivor(self, entry: &Entry) -> Survivor {
        let [method, statement, expression] = self.locus;
        let (locus, score) = (Locus { method, branch: self.branch, statement, expression }, f32::from_bits(self.score));
        let covered = entry.outcome.as_ref().is_some_and(|outcome| outcome.status == Status::Survived);
        Survivor { file: entry.file as usize, covered, candidate: Candidate { id: entry.id, locus, score } }
    }
}

/// One shard's result, as read from its file.
struct Part<'a> {
    file: &'a Path,
    shard: Shard,
    joint: Joint,
    report: Report,
}

impl Report {
    /// The result of one run, from the JSON results of all its shards in any order.
    pub fn merge(files: &[PathBuf]) -> Result<Self> {
        let mut parts = files.iter().map(|file| Part::read(file)).collect::<Result<Vec<_>>>()?;
        parts.sort_by_key(|part| part.shard.index());
        if let Some(built) = parts.iter().find(|part| !part.joint.lacks_jars).map(|part| part.report.clone()) {
            parts.iter_mut().filter(|part| part.joint.lacks_jars).for_each(|part| part.take_ranking(&built));
        }
        check(&parts)?;
        // A shard with no mutants to run has seen no tests.
        let tests = parts.iter().map(|part| part.report.tests()).min_by_key(|tests| std::cmp::Reverse(tests.len()));
        let mut whole = Self { tests: tests.map(<[_]>::to_vec), ..parts[0].report.clone() };
        whole.extent.shard = None;
        whole.extent.adaptive = parts.iter().any(|part| part.report.extent.adaptive);
        whole.extent.interrupted = parts.iter().any(|part| part.report.extent.interrupted);
        let (seed, spreading) = (parts[0].joint.seed, parts[0].joint.spreading);
        let mut scored = Vec::new();
        for Part { report, joint, .. } in parts {
            let renumbered = (report.tests() != whole.tests()).then(|| whole.adopt_tests(report.tests()));
            for (place, mut entry) in whole.entries.iter_mut().zip(report.entries).filter(|(_, entry)| entry.selected) {
                if let (Some(numbers), Some(outcome)) = (&renumbered, &mut entry.outcome) {
                    for tests in [&mut outcome.covered_by, &mut outcome.killed_by] {
                        tests.iter_mut().for_each(|test: &mut TestIndex| *test = numbers[test.0 as usize]);
                        tests.sort();
                    }
                }
                *place = entry;
            }
            if let (Some(all), Some(own)) = (&mut whole.comparison, report.comparison) {
                all.problem = all.problem.take().or(own.problem);
            }
            scored.extend(joint.survivors);
        }
        scored.sort_by_key(|one| one.position);
        let survivors: Vec<Survivor> = scored.iter().map(|one| one.survivor(&whole.entries[one.position])).collect();
        let order = select::priority_order(&survivors, spreading, seed);
        whole.prioritize(&order.into_iter().map(|at| scored[at].position).collect::<Vec<_>>());
        whole.drop_held();
        Ok(whole)
    }

    /// Says how the mutants were chosen.
    pub(crate) fn set_extent(&mut self, extent: Extent) {
        self.extent = extent;
    }

    pub(crate) fn set_joint(&mut self, joint: Option<Joint>) {
        self.joint = joint;
    }

    /// What a shard's JSON has under `merge`. It leaves out what differs from one machine or run to the next.
    pub(super) fn for_merging(&self) -> Option<Self> {
        let mut report = self.joint.is_some().then(|| self.clone())?;
        report.entries.iter_mut().for_each(|entry| entry.killer = None);
        report.advice = Default::default();
        report.flags.retain(|flag| !flag.starts_with("--state-dir "));
        Some(report)
    }
}

impl<'a> Part<'a> {
    fn read(file: &'a Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Written {
            mutants: Vec<Listed>,
            merge: Option<Report>,
        }
        #[derive(Deserialize)]
        struct Listed {
            id: MutantId,
            status: Option<String>,
        }

        let text = text::read(file)?;
        let refusal = |problem: &str| Error::input(format_args!("{} {problem}", file.display()), WRITE);
        let damaged = |error: serde_json::Error| refusal(&format!("is damaged, or is no result in JSON: {error}"));
        let Version { schema } = serde_json::from_str(&text).map_err(damaged)?;
        if schema != SCHEMA {
            let cause = format!("{} has schema {schema}, and this version of mutility reads {SCHEMA}", file.display());
            return Err(Error::input(cause, "Merge with the version of mutility that ran the shards."));
        }
        let Written { mutants, merge } = serde_json::from_str(&text).map_err(damaged)?;
        let of_shard = merge.and_then(|mut report| Some((report.extent.shard?, report.joint.take()?, report)));
        let (shard, joint, report) = of_shard.ok_or_else(|| refusal("is not the result of running a shard"))?;
        let is_own = |one: &Scored| report.entries.get(one.position).is_some_and(|entry| entry.selected);
        let chosen = report.entries.iter().filter(|entry| entry.selected || entry.other_shard);
        let sound = report.entries.iter().all(|entry| report.holds_all_of(entry))
            && report.has_possible_counts()
            && joint.survivors.iter().all(is_own)
            && shard.index() <= shard.count()
            && chosen.enumerate().all(|(above, entry)| entry.selected == shard.holds(above))
            && (mutants.iter().map(|listed| (listed.id, listed.status.as_deref())))
                .eq(report.mutants().map(|row| (row.id, row.status().map(super::summary::status_name))));
        if !sound {
            return Err(refusal("is damaged: its parts contradict each other"));
        }
        Ok(Self { file, shard, joint, report })
    }

    /// Has a shard that judged nothing take its part of the mutants that a `built` one knows.
    fn take_ranking(&mut self, built: &Report) {
        let outcome = self.report.entries.iter().find(|entry| entry.selected).and_then(|entry| entry.outcome.clone());
        let outcome = outcome.unwrap_or_else(|| Box::new(Outcome::bare(Status::NotRun(NotRun::OutOfTime))));
        let own = &mut self.report;
        (own.entries, own.names, own.extent.whole) = (built.entries.clone(), built.names.clone(), built.extent.whole);
        let chosen = own.entries.iter_mut().filter(|entry| entry.selected || entry.other_shard);
        for (above, entry) in chosen.enumerate() {
            let is_own = self.shard.holds(above);
            (entry.selected, entry.other_shard, entry.why) = (is_own, !is_own, None);
            entry.outcome = is_own.then(|| outcome.clone());
        }
    }

    /// In what this shard's run differs from another's.
    fn difference(&self, other: &Self) -> Option<String> {
        let (a, b) = (&self.report, &other.report);
        let sources = || a.sources.iter().zip(&b.sources);
        let same = |alike: fn(&Entry, &Entry) -> bool| {
            a.entries.len() == b.entries.len() && a.entries.iter().zip(&b.entries).all(|(a, b)| alike(a, b))
        };
        let what = if self.shard.count() != other.shard.count() {
            &format!("the number of shards, {} and {}", self.shard.count(), other.shard.count())
        } else if a.sources.len() != b.sources.len() || sources().any(|(a, b)| a.path() != b.path()) {
            "the source files"
        } else if let Some((source, _)) = sources().find(|(a, b)| a.text() != b.text()) {
            source.path()
        } else if self.joint.tests != other.joint.tests {
            "the tests, resources or build files"
        } else if self.joint.history != other.joint.history {
            let seen =
                |part: &Self| part.joint.history.as_ref().map_or("none".to_owned(), |it| format!("up to {it:.12}"));
            &format!("the git history that they saw, {} and {}", seen(self), seen(other))
        } else if (self.joint.seed, self.joint.spreading) != (other.joint.seed, other.joint.spreading)
            || a.names != b.names
            || !same(|a, b| (a.id, a.utility, &a.suppressed) == (b.id, b.utility, &b.suppressed))
        {
            "the mutants or their order"
        } else if (Extent { shard: None, adaptive: false, interrupted: false, ..a.extent })
            != (Extent { shard: None, adaptive: false, interrupted: false, ..b.extent })
            || !same(|a, b| (a.selected || a.other_shard) == (b.selected || b.other_shard))
        {
            "which mutants are selected"
        } else if self.joint.options != other.joint.options {
            "the options that the tests ran with"
        } else {
            return None;
        };
        Some(what.to_owned())
    }
}

/// Checks that `parts`, which are sorted, are all the shards of one run.
fn check(parts: &[Part]) -> Result<()> {
    let first = parts.first().ok_or_else(|| Error::input("there are no shards to merge", WRITE))?;
    let both = |a: &Part, b: &Part| format!("{} and {}", a.file.display(), b.file.display());
    if let Some((other, what)) = parts[1..].iter().find_map(|other| Some((other, first.difference(other)?))) {
        let cause = format!("{} are not shards of one run: they differ in {what}", both(first, other));
        let remedy = "Run every shard on the same commit, with its whole history and the same flags and version. \
                      After a change to tests alone, each also needs the time to find what those cover.";
        return Err(Error::input(cause, remedy));
    }
    if let Some([a, b]) = parts.array_windows().find(|[a, b]| a.shard == b.shard) {
        return Err(Error::input(format_args!("{} are both shard {}", both(a, b), a.shard), "Give each shard once."));
    }
    let count = first.shard.count();
    let is_missing = |index: &usize| parts.binary_search_by_key(index, |part| part.shard.index()).is_err();
    let named: Vec<String> = (1..=count).filter(is_missing).take(NAMED).map(|it| format!("{it}/{count}")).collect();
    let more = if count - parts.len() > NAMED { ", …" } else { "" };
    match named.len() {
        0 => Ok(()),
        missing => Err(Error::input(
            format_args!(
                "{} missing: {}{more}",
                if missing == 1 { "a shard is" } else { "shards are" },
                named.join(", ")
            ),
            "Run what is missing, and give the results of all shards.",
        )),
    }
}
