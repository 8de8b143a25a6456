//! The view of an audit: the flagged classes with the mutants behind that, then the figures of every class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::{Commands, Page, View};
use crate::audit::{Audit, ClassAudit, Suspect};
use crate::execute::Status;
use crate::mutate::MutantId;
use crate::report::audit::words::{Figures, Omission, auc_text, comparison_needs, share_text};
use crate::report::diff::Diff;
use crate::report::style::{Tone, counted, grouped, printable};
use crate::report::{MutantRow, Report};

/// How many classes each list shows.
const TOP: usize = 10;
/// How many methods of a flagged class are shown, each by its likeliest mutant.
const METHODS: usize = 3;
/// How many lines of each side of a diff are shown.
const LINES: usize = 4;

impl View {
    /// Writes the `text` format of an audit of `report`.
    pub(crate) fn write_audit(&self, audit: &Audit, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let mut page = Page { view: self, out };
        let (top, flagged) = (self.top.unwrap_or(TOP), audit.flagged().count());
        if flagged > 0 {
            page.heading("Flagged", "tested less well than similar code in this project")?;
            let rows: FxHashMap<MutantId, MutantRow> =
                report.undetected().into_iter().map(|row| (row.id, row)).collect();
            for (number, class) in (1..).zip(audit.flagged().take(top)) {
                page.flagged_class(number, class, &rows)?;
            }
            writeln!(page.out)?;
        }
        if !audit.classes.is_empty() {
            page.class_table(audit, report, top)?;
        }
        page.audit_summary(audit, report)?;

        let Some(first) = audit.flagged().find_map(|class| class.suspects.first()) else { return Ok(()) };
        let Commands { run, show, .. } = &self.commands;
        page.next(&[
            ("Look closer", format!("show {}{show}", first.id)),
            ("Add a test, then", format!("run{run} --mutant {}", first.id)),
        ])
    }
}

impl Page<'_> {
    fn flagged_class(
        &mut self,
        number: usize,
        class: &ClassAudit,
        rows: &FxHashMap<MutantId, MutantRow>,
    ) -> io::Result<()> {
        let name = self.paint(Tone::Strong, printable(&class.class));
        writeln!(self.out, "\n{number:>3}. {name}  {}", Figures::of(class).counts)?;
        for flag in &class.flags {
            writeln!(self.out, "     {}", self.paint(Tone::Warning, flag.description()))?;
        }
        let (methods, most) = (by_method(&class.suspects), self.view.top.unwrap_or(METHODS));
        for suspects in methods.iter().take(most) {
            let Some(row) = rows.get(&suspects[0].id) else { continue };
            let diff = Diff::of(row, 0);
            writeln!(self.out, "\n     {}", self.title(row))?;
            self.diff(&diff, LINES)?;
            let fate = if suspects[0].status == Status::Survived { "survived" } else { "not covered" };
            let mut note = format!("{fate}, though {} likely to be detected elsewhere", share_text(suspects[0].chance));
            if suspects.len() > 1 {
                note += &format!("; {} more in this method", grouped(suspects.len() - 1));
            }
            writeln!(self.out, "     {}", self.paint(Tone::Faint, note))?;
        }
        if methods.len() > most {
            let more = format!("… and {}", counted(methods.len() - most, "more method"));
            writeln!(self.out, "\n     {}", self.paint(Tone::Faint, more))?;
        }
        Ok(())
    }

    fn class_table(&mut self, audit: &Audit, report: &Report, top: usize) -> io::Result<()> {
        self.heading("Classes", "each predicted from the others; the furthest below expectation first")?;
        writeln!(self.out, "{}", self.paint(Tone::Faint, "  mutants  detected  expected        AUC  class"))?;
        for class in audit.classes.iter().take(top) {
            let Figures { detected, expected, auc, .. } = Figures::of(class);
            let note = match Omission::of(class, report) {
                Some(why) => format!("  {}", self.paint(Tone::Faint, format!("not compared: {}", why.name()))),
                None if class.flags.is_empty() => String::new(),
                None => format!("  {}", self.paint(Tone::Warning, "flagged")),
            };
            let (mutants, name) = (grouped(class.mutants), printable(&class.class));
            writeln!(self.out, "  {mutants:>7}  {detected:>8}  {expected:>8}  {auc:>9}  {name}{note}")?;
        }
        if audit.classes.len() > top {
            let more = format!("… and {} more; --top all lists them", grouped(audit.classes.len() - top));
            writeln!(self.out, "  {}", self.paint(Tone::Faint, more))?;
        }
        writeln!(self.out)
    }

    fn audit_summary(&mut self, audit: &Audit, report: &Report) -> io::Result<()> {
        self.heading("Summary", "")?;
        let compared = audit.classes.iter().filter(|class| class.compared).count();
        if compared == 0 {
            return self.fact("Flagged", format_args!("none, as {}", comparison_needs()));
        }
        let flagged = audit.flagged().count();
        let flagged = self.paint(if flagged == 0 { Tone::Good } else { Tone::Bad }, grouped(flagged));
        self.fact("Flagged", format_args!("{flagged} of {} classes", grouped(compared)))?;
        let mut omitted: BTreeMap<Omission, usize> = BTreeMap::new();
        let omissions = audit.classes.iter().filter_map(|class| Omission::of(class, report));
        omissions.for_each(|why| *omitted.entry(why).or_default() += 1);
        for (why, count) in omitted {
            self.fact("Left out", format_args!("{} more: {}", grouped(count), why.name()))?;
        }
        let meaning = self.paint(Tone::Faint, "0.5 is chance; undefined where all mutants are detected, or none");
        self.fact("Median AUC", format_args!("{}  {meaning}", auc_text(audit.typical_auc)))
    }
}

/// The suspects of each method, with the method that lacks most detections first.
fn by_method(suspects: &[Suspect]) -> Vec<Vec<&Suspect>> {
    let mut sorted: Vec<&Suspect> = suspects.iter().collect();
    sorted.sort_by_key(|suspect| &suspect.method);
    let mut methods: Vec<Vec<&Suspect>> = sorted.chunk_by(|a, b| a.method == b.method).map(<[_]>::to_vec).collect();
    let lack = |method: &[&Suspect]| method.iter().map(|suspect| suspect.chance).sum::<f64>();
    methods.sort_by(|a, b| lack(b).total_cmp(&lack(a)));
    methods
}
