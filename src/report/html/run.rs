//! The data of the page of a run or a ranking. `js/run/result.js` reads it.

use std::hash::Hash;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Edit, File, write_page};
use crate::execute::{Status, TestIndex};
use crate::mutate::MutantId;
use crate::report::text::{Commands, View};
use crate::report::words::status_words;
use crate::report::{MutantRow, Report, SkippedFile, Why};
use crate::select::{Outlook, Prospect};

const MODULES: [&str; 7] = [
    include_str!("js/run/result.js"),
    include_str!("js/run/summary.js"),
    include_str!("js/run/detail.js"),
    include_str!("js/run/explorer.js"),
    include_str!("js/run/source.js"),
    include_str!("js/run/plots.js"),
    include_str!("js/run/main.js"),
];

/// Below this place in the ranking, only the mutants that a run selected are listed.
const LISTED: usize = 100_000;
/// The columns of the histogram of utility.
const STEPS: usize = 20;
/// The mutants that share a colour and a filter: a class in the styles, and a name.
const GROUPS: [(&str, &str); 9] = [
    ("survived", "survived"),
    ("uncovered", "not covered"),
    ("minor", "minor"),
    ("accepted", "accepted"),
    ("detected", "detected"),
    ("invalid", "invalid"),
    ("selected", "selected"),
    ("unselected", "not selected"),
    ("unrun", "not run"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    project: &'a str,
    is_run: bool,
    total: usize,
    score: Option<String>,
    notes: Vec<String>,
    skipped: &'a [SkippedFile],
    commands: &'a Commands,
    groups: Vec<Group>,
    threshold: Option<f64>,
    outlook: Option<Curve>,
    states: Vec<State>,
    files: Vec<File<'a>>,
    names: &'a [String],
    tests: Vec<&'a str>,
    test_sets: Vec<&'a [TestIndex]>,
    mutants: Vec<Mutant<'a>>,
}

#[derive(Serialize)]
struct Group {
    key: &'static str,
    name: &'static str,
    count: usize,
    histogram: [usize; STEPS],
}

#[derive(Serialize)]
struct Curve {
    curve: Vec<Prospect>,
    cut: Option<Prospect>,
    basis: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
struct State {
    group: &'static str,
    name: &'static str,
    meaning: &'static str,
}

/// Its id, place in the ranking, file, edit, operator, method, utility, state and covering tests.
#[derive(Serialize)]
struct Mutant<'a>(MutantId, usize, usize, Edit<'a>, u32, u32, f64, usize, usize, Extra<'a>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extra<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    priority: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    killed_by: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'a Why>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

impl Report {
    /// Writes the `html` format.
    pub(crate) fn write_html(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let (mut files, mut states, mut test_sets) = (Table::default(), Table::default(), Table::default());
        let mut mutants = Vec::new();
        // Counted again, so that accepted survivors leave no gaps.
        let to_kill = self.undetected_positions().into_iter().filter(|&at| !self.entries[at].is_accepted());
        let priorities: FxHashMap<usize, u32> = to_kill.zip(1..).collect();
        for (number, (row, entry)) in (1..).zip(self.mutants().zip(&self.entries)) {
            if number > LISTED && !(self.is_run() && row.selected) {
                continue;
            }
            let killers = entry.outcome.as_deref().map(|outcome| outcome.certain_killers()).unwrap_or_default();
            let extra = Extra {
                priority: priorities.get(&(number - 1)).copied(),
                killed_by: (!killers.is_empty()).then(|| test_sets.position(killers)),
                why: entry.why.as_deref(),
                detail: row.suppressed.or(row.outcome.and_then(|outcome| outcome.detail.as_deref())),
            };
            let covered_by = test_sets.position(row.outcome.map(|it| &it.covered_by[..]).unwrap_or_default());
            let (file, state) = (files.position(entry.file), states.position(State::of(&row)));
            let (edit, operator, method) = (Edit::of(&row), entry.operator, entry.method);
            mutants.push(Mutant(row.id, number, file, edit, operator, method, row.utility, state, covered_by, extra));
        }

        let summary = self.summary();
        let cut = summary.expected.as_ref().and_then(|outlook| outlook.cut);
        let data = Data {
            project: &self.origin.name,
            is_run: self.is_run(),
            total: summary.mutants,
            score: summary.run.and_then(|counts| counts.score_text()),
            notes: self.notes(),
            skipped: summary.skipped,
            commands: &view.commands,
            groups: self.groups(),
            threshold: cut.filter(|cut| cut.mutants > 0 && cut.share < 1.0).map(|cut| cut.min_utility),
            outlook: (summary.expected).map(|Outlook { curve, cut, measured_on }| Curve {
                curve,
                cut,
                basis: measured_on.to_string(),
            }),
            states: states.items,
            files: files.items.iter().map(|&file| File::of(&self.sources[file as usize])).collect(),
            names: &self.names,
            tests: self.tests().iter().map(|test| test.name.as_str()).collect(),
            test_sets: test_sets.items,
            mutants,
        };
        write_page(&MODULES, &data, out)
    }

    /// The groups that have mutants.
    fn groups(&self) -> Vec<Group> {
        let mut groups = GROUPS.map(|(key, name)| Group { key, name, count: 0, histogram: [0; STEPS] });
        for row in self.mutants() {
            let key = State::of(&row).group;
            for group in groups.iter_mut().filter(|group| group.key == key) {
                group.count += 1;
                group.histogram[((row.utility * STEPS as f64) as usize).min(STEPS - 1)] += 1;
            }
        }
        groups.into_iter().filter(|group| group.count > 0).collect()
    }
}

impl State {
    fn of(row: &MutantRow) -> Self {
        let Some(status) = row.status() else {
            let (group, name, meaning) = match row {
                MutantRow { suppressed: Some(_), .. } => ("unselected", "not selected", "it is suppressed"),
                MutantRow { selected: true, .. } => ("selected", "selected", "a run would execute it"),
                _ => ("unselected", "not selected", "a run would leave it out"),
            };
            return Self { group, name, meaning };
        };
        let (name, meaning) = status_words(status);
        let group = match status {
            _ if row.accepted => return Self { group: "accepted", name: "accepted", meaning },
            _ if let Some(minor) = row.minor() => return Self { group: "minor", name, meaning: minor.reason() },
            Status::Survived => "survived",
            Status::NoCoverage => "uncovered",
            Status::Killed | Status::Timeout | Status::Crashed => "detected",
            Status::Invalid => "invalid",
            Status::NotRun(_) => "unrun",
        };
        Self { group, name, meaning }
    }
}

/// Values that many mutants share, each kept once.
struct Table<T> {
    items: Vec<T>,
    positions: FxHashMap<T, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn position(&mut self, item: T) -> usize {
        *self.positions.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}
