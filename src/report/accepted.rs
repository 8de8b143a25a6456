//! The checked-in list of survivors that a team has accepted, so that only new ones fail a gate.

use std::io::Write;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::shortened;
use super::style::printable;
use super::{MutantRow, Report, replace_file};
use crate::execute::{NotRun, Status};
use crate::java::SourceFile;
use crate::mutate::MutantId;
use crate::{Error, Result};

const VERSION: u32 = 1;
const HEADING: &str = "# Survivors that `mutility` does not count against --max-survivors. Only a line's id is read.";
/// Characters kept of a mutant's old text and of its new.
const SHOWN: usize = 60;

/// A list of accepted survivors. It keeps its lines as they were written and encoded, comments included.
#[derive(Clone, Debug)]
pub struct Accepted {
    lines: Vec<(Option<MutantId>, String)>,
    line_end: &'static str,
    /// An empty file in the list's encoding.
    blank: SourceFile,
}

impl Default for Accepted {
    fn default() -> Self {
        let lines = vec![(None, HEADING.to_owned()), (None, format!("version {VERSION}"))];
        Self { lines, line_end: "\n", blank: SourceFile::from_text(Self::FILE, "") }
    }
}

impl Accepted {
    /// The list's name in a project's root, where it needs no flag.
    pub const FILE: &str = "mutility-accepted.txt";

    /// Reads a list.
    pub fn load(path: &Path) -> Result<Self> {
        let source = SourceFile::read(path)?;
        let text = source.text().replace("\r\n", "\n");
        let line = |(number, text): (usize, &str)| {
            let refusal = |cause: String, remedy| Error::input(format!("{}:{number}: {cause}", path.display()), remedy);
            let is_gap = |c: char| c.is_whitespace() || ",;:=\"\u{feff}".contains(c);
            let mut words = text.split('#').next().unwrap_or_default().split(is_gap).filter(|word| !word.is_empty());
            let id = match words.next() {
                None => None,
                Some(word) if word.eq_ignore_ascii_case("version") => match words.next().unwrap_or_default() {
                    version if version.parse() == Ok(VERSION) => None,
                    version => {
                        let cause = format!("the list has version `{version}`, and this mutility reads {VERSION}");
                        return Err(refusal(cause, "Use the mutility that wrote it, or a newer one."));
                    }
                },
                Some(word) => Some(word.parse().map_err(|_| {
                    let remedy = "Start each line with all 16 digits of an id, or with `#` for a comment.";
                    refusal(format!("`{}` is not a mutant id", shortened(word, SHOWN)), remedy)
                })?),
            };
            Ok((id, text.to_owned()))
        };
        Ok(Self {
            lines: (1..).zip(text.split_terminator(['\n', '\r'])).map(line).collect::<Result<_>>()?,
            line_end: if text.len() < source.text().len() { "\r\n" } else { "\n" },
            blank: source.with_text(""),
        })
    }

    /// Writes the list, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        // A link stays a link.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let text: String = self.lines.iter().flat_map(|(_, line)| [line, self.line_end]).collect();
        replace_file(path, |out| out.write_all(&self.blank.encode(&text)))
    }

    /// The ids on the list.
    pub fn ids(&self) -> FxHashSet<MutantId> {
        self.lines.iter().filter_map(|(id, _)| *id).collect()
    }

    /// Each line that has an id: its number, the id, and its text.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (u32, MutantId, &str)> {
        (1..).zip(&self.lines).filter_map(|(number, (id, text))| Some((number, (*id)?, &**text)))
    }

    /// Adds those of `rows` that are new, and says how many. A line has no line number, which would go stale.
    pub fn add(&mut self, mut rows: Vec<MutantRow>, reason: Option<&str>) -> usize {
        let mut known = self.ids();
        // A copy has the id that is on the list already. The id that the list lacks is the original's new one.
        for row in rows.iter_mut().filter(|row| !row.accepted) {
            row.id = heir(row.id, row.displaced, &known).unwrap_or(row.id);
        }
        rows.retain(|row| known.insert(row.id));
        rows.sort_by_key(|row| (row.file, row.start, row.id));
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let reason = reason.map(|reason| format!("  # {}", one_line(reason))).unwrap_or_default();
        for row in &rows {
            let [old, new] = [row.original, row.replacement].map(|text| shortened(&one_line(text), SHOWN).to_string());
            let method = row.method_name();
            let line = format!("{}  {}  {method}: `{old}` -> `{new}`{reason}", row.id, row.file);
            self.lines.push((Some(row.id), printable(&line).into_owned()));
        }
        rows.len()
    }

    /// Removes what `run` shows to be no survivor any more, and says how many. What it says nothing about stays.
    pub fn prune(&mut self, run: &Report) -> usize {
        let statuses: FxHashMap<MutantId, Option<Status>> = run.mutants().map(|row| (row.id, row.status())).collect();
        let is_needed = |id: &MutantId| match statuses.get(id).copied().flatten() {
            Some(Status::NotRun(reason)) => reason != NotRun::Suppressed,
            Some(status) => status.is_undetected(),
            None => !run.is_whole(),
        };
        let before = self.lines.len();
        self.lines.retain(|(id, _)| id.as_ref().is_none_or(is_needed));
        before - self.lines.len()
    }
}

/// If `id` is `listed`, the first of the mutants that it `displaced` which is thereby left without an entry.
fn heir(id: MutantId, displaced: &[MutantId], listed: &FxHashSet<MutantId>) -> Option<MutantId> {
    displaced.iter().copied().find(|other| !listed.contains(other)).filter(|_| listed.contains(&id))
}

impl Report {
    /// Marks the survivors that are on `list` as accepted, and no others.
    ///
    /// Where a diff gave an accepted id to a copy, the entry stays with the original unless that is known not to need it.
    pub fn accept(&mut self, list: &Accepted) {
        let listed = list.ids();
        let is_settled = |status: Status| status.is_detected() || status == Status::Invalid;
        let settled =
            self.entries.iter().filter(|entry| entry.outcome.as_ref().is_some_and(|it| is_settled(it.status)));
        let settled: FxHashSet<MutantId> = settled.map(|entry| entry.id).collect();
        let mut ids = listed.clone();
        for (&copy, displaced) in &self.displaced {
            if let Some(original) = heir(copy, displaced, &listed).filter(|id| !settled.contains(id)) {
                ids.remove(&copy);
                ids.insert(original);
            }
        }
        // An entry covers one mutant, even if two should have one id.
        self.entries.iter_mut().for_each(|entry| entry.listed = ids.remove(&entry.id));
    }

    pub(crate) fn set_displaced(&mut self, displaced: &FxHashMap<MutantId, Vec<MutantId>>) {
        self.displaced = displaced.clone().into_iter().collect();
    }

    /// Whether all of the project was looked at, so that a mutant which is missing here does not exist.
    pub(crate) fn is_whole(&self) -> bool {
        self.extent.whole && self.skipped.is_empty()
    }
}
