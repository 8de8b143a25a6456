//! The words and figures that the formats of an audit share.

use serde::Serialize;

use crate::audit::{ClassAudit, FEWEST_CLASSES, FEWEST_MUTANTS};
use crate::report::Report;
use crate::report::style::{counted, grouped};

/// Why a class is not compared with the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::report) enum Omission {
    /// It has enough mutants, but the run judged too few of them.
    PartlyRun,
    /// The run was of a diff, which reached too few of its mutants.
    OutsideDiff,
    TooSmall,
    /// It is large enough, but too few others are.
    FewClasses,
}

impl Omission {
    pub(in crate::report) fn of(class: &ClassAudit, report: &Report) -> Option<Self> {
        (!class.compared).then_some(match class.mutants {
            FEWEST_MUTANTS.. => Self::FewClasses,
            judged if judged + class.not_run >= FEWEST_MUTANTS => Self::PartlyRun,
            _ if report.extent.diff.is_some() => Self::OutsideDiff,
            _ => Self::TooSmall,
        })
    }

    pub(in crate::report) fn name(self) -> &'static str {
        match self {
            Self::PartlyRun => "too few mutants were run",
            Self::OutsideDiff => "too few mutants in the diff",
            Self::TooSmall => "too small",
            Self::FewClasses => "too few other classes",
        }
    }

    /// Ends the sentence "It is not compared, because …".
    pub(in crate::report) fn reason(self, class: &ClassAudit) -> String {
        let all = counted(class.mutants + class.not_run, "mutant");
        let lack = match self {
            Self::PartlyRun => format!("the run judged only {} of its {all}", class.mutants),
            Self::OutsideDiff => format!("the diff reaches only {all} in it"),
            Self::TooSmall => format!("it has only {all} to judge"),
            Self::FewClasses => return comparison_needs(),
        };
        format!("{lack}, and a comparison takes {FEWEST_MUTANTS}")
    }
}

pub(in crate::report) fn comparison_needs() -> String {
    format!("a comparison takes {FEWEST_CLASSES} classes with {FEWEST_MUTANTS} judged mutants each")
}

/// The figures of a class as people read them, which are rounded here for all formats.
#[derive(Serialize)]
pub(in crate::report) struct Figures {
    pub detected: String,
    pub expected: String,
    pub counts: String,
    pub auc: String,
}

impl Figures {
    pub(in crate::report) fn of(class: &ClassAudit) -> Self {
        let ClassAudit { mutants, detected, expected, auc, .. } = *class;
        let (all, about) = (counted(mutants, "mutant"), grouped(expected.round() as usize));
        Self {
            detected: share_text(detected as f64 / mutants as f64),
            expected: share_text(expected / mutants as f64),
            counts: format!("{} of {all} detected, about {about} expected", grouped(detected)),
            auc: auc_text(auc),
        }
    }
}

/// Rounded down as the mutation score is, so that 100% never hides a survivor.
pub(in crate::report) fn share_text(share: f64) -> String {
    format!("{}%", (100.0 * share + 1e-9).floor())
}

pub(in crate::report) fn auc_text(auc: Option<f64>) -> String {
    auc.map_or("undefined".to_owned(), |auc| format!("{auc:.2}"))
}
