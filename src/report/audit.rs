//! The audit of a run's verdicts.

pub(super) mod words;

use rustc_hash::FxHashSet;

use super::style::{counted, grouped};
use super::{JudgedFile, MutantRow, Report};
use crate::Result;
use crate::audit::{Audit, ClassAudit, Comparison, Evidence, Suspect, chances, compare};
use crate::execute::{NotRun, Status};
use crate::model::{Model, median};

const SCHEMA: u32 = 1;

impl Audit {
    /// Audits the verdicts of a run, starting from what `model` knows of killable mutants.
    ///
    /// Accepted survivors are left out: the team has decided against a test for them.
    pub fn of(report: &Report, model: &Model) -> Result<Self> {
        let files = report.judged_files(|row| !row.accepted);
        let evidence: Vec<Evidence> = (files.iter())
            .map(|file| Evidence { features: &file.features, detected: file.rows.iter().map(is_detected).collect() })
            .collect();
        let chances = chances(model.predictor(), &evidence)?;
        let predicted = chances.iter().zip(&evidence).map(|(chances, class)| (&chances[..], &class.detected[..]));
        let comparisons = compare(&predicted.collect::<Vec<_>>());
        let typical_auc = median(comparisons.iter().filter(|class| class.compared).filter_map(|class| class.auc));

        let mut classes: Vec<_> = files.iter().zip(comparisons).collect();
        classes.sort_by(|(_, a), (_, b)| {
            let part = |class: &Comparison| (class.flags.is_empty(), !class.compared);
            part(a).cmp(&part(b)).then(b.shortfall().total_cmp(&a.shortfall()))
        });
        let classes = classes.into_iter().map(|(file, comparison)| ClassAudit::new(file, comparison)).collect();
        Ok(Self { schema: SCHEMA, typical_auc: typical_auc.map(rounded), classes })
    }

    /// What this audit of `report` does not see. Each is a sentence without its capital and its full stop.
    pub(crate) fn caveats(&self, report: &Report) -> Vec<String> {
        let summary = report.summary();
        let counts = summary.run.unwrap_or_default();
        let is_left_out =
            |row: &MutantRow| matches!(row.status(), Some(Status::NotRun(it)) if it != NotRun::Suppressed);
        let left_out = report.mutants().filter(is_left_out);
        let mut unseen: FxHashSet<&str> = left_out.clone().map(|row| row.file).collect();
        self.classes.iter().for_each(|class| _ = unseen.remove(&*class.file));
        let audited: usize = self.classes.iter().map(|class| class.mutants).sum();
        let foreign = (counts.detected + counts.undetected).saturating_sub(counts.accepted + audited);

        let diff = "the last run had only the mutants of a diff, so this audit sees a part";
        let caveats = [
            summary.diff.map(|_| diff.to_owned()),
            (!counts.score_covers_all).then(|| {
                let part = grouped(left_out.count());
                format!("the last run left out {part} of {}, so this audit sees a part", report.all())
            }),
            (!unseen.is_empty())
                .then(|| format!("it leaves out {} in which no mutant was judged", counted(unseen.len(), "file"))),
            (foreign > 0).then(|| {
                format!(
                    "it leaves out {} that the built-in operators do not make without types from jars",
                    counted(foreign, "mutant")
                )
            }),
        ];
        caveats.into_iter().flatten().collect()
    }
}

impl ClassAudit {
    fn new(file: &JudgedFile, comparison: Comparison) -> Self {
        let (mutants, expected) = (file.rows.len(), comparison.expected());
        // Where the whole project detects little, the likelier half must do.
        let likely = (expected / mutants as f64).min(0.5);
        let suspect = |(row, &chance): (&MutantRow, &f64)| {
            let status = row.status().filter(|status| status.is_undetected() && chance >= likely)?;
            let [method, original, replacement] = [row.method, row.original, row.replacement].map(str::to_owned);
            Some(Suspect { id: row.id, line: row.line, method, original, replacement, status, chance: rounded(chance) })
        };
        let mut suspects: Vec<Suspect> = Vec::new();
        if !comparison.flags.is_empty() {
            suspects.extend(file.rows.iter().zip(&comparison.chances).filter_map(suspect));
            suspects.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        }
        Self {
            class: file.class().to_owned(),
            file: file.path().to_owned(),
            mutants,
            not_run: file.not_run,
            detected: comparison.detected,
            expected: rounded(expected),
            auc: comparison.auc.map(rounded),
            compared: comparison.compared,
            flags: comparison.flags,
            suspects,
        }
    }
}

fn is_detected(row: &MutantRow) -> bool {
    row.status().is_some_and(|status| status.is_detected())
}

/// Three decimals hide the last-bit differences between maths libraries.
fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
