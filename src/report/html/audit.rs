//! The data of the page of an audit. `js/audit.js` reads it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Edit, File, write_page};
use crate::audit::{self, Audit, ClassAudit};
use crate::mutate::MutantId;
use crate::report::audit::words::{Figures, Omission, auc_text, share_text};
use crate::report::words::status_words;
use crate::report::{MutantRow, Report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    project: &'a str,
    caveats: Vec<String>,
    typical_auc: Option<f64>,
    typical_auc_text: String,
    classes: Vec<Class<'a>>,
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct Class<'a> {
    name: &'a str,
    file: &'a str,
    mutants: usize,
    detected: usize,
    expected: f64,
    auc: Option<f64>,
    figures: Figures,
    omission: Option<OmissionWords>,
    flags: Vec<&'static str>,
    suspects: Vec<Suspect<'a>>,
}

#[derive(Serialize)]
struct OmissionWords {
    name: &'static str,
    reason: String,
}

#[derive(Serialize)]
struct Suspect<'a> {
    id: MutantId,
    gap: MutantId,
    method: &'a str,
    status: &'static str,
    chance: String,
    edit: Edit<'a>,
}

impl Audit {
    /// Writes the `html` format. `report` is the run that was audited.
    pub fn write_html(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let paths: BTreeSet<&str> = self.flagged().map(|class| class.file.as_str()).collect();
        let rows = report.mutants().filter(|row| paths.contains(row.file));
        let rows: FxHashMap<_, _> = rows.map(|row| ((row.file, row.id), row)).collect();
        let data = Data {
            project: &report.origin.name,
            caveats: self.caveats(report),
            typical_auc: self.typical_auc,
            typical_auc_text: auc_text(self.typical_auc),
            classes: self.classes.iter().map(|class| Class::of(class, report, &rows)).collect(),
            files: report.sources.iter().filter(|source| paths.contains(source.path())).map(File::of).collect(),
        };
        write_page(&[include_str!("js/audit.js")], &data, out)
    }
}

impl<'a> Class<'a> {
    fn of(class: &'a ClassAudit, report: &Report, rows: &FxHashMap<(&'a str, MutantId), MutantRow<'a>>) -> Self {
        let suspect = |&audit::Suspect { id, status, chance, .. }: &audit::Suspect| {
            let row = rows.get(&(class.file.as_str(), id))?;
            let (status, chance) = (status_words(status).0, share_text(chance));
            Some(Suspect { id, gap: row.gap(), method: row.method, status, chance, edit: Edit::of(row) })
        };
        Self {
            name: &class.class,
            file: &class.file,
            mutants: class.mutants,
            detected: class.detected,
            expected: class.expected,
            auc: class.auc,
            figures: Figures::of(class),
            omission: Omission::of(class, report).map(|it| OmissionWords { name: it.name(), reason: it.reason(class) }),
            flags: class.flags.iter().map(|flag| flag.description()).collect(),
            suspects: class.suspects.iter().filter_map(suspect).collect(),
        }
    }
}
