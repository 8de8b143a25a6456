//! The data of the page of a run or a ranking. `js/run/result.js` reads it.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::methods::{Method, Methods};
use super::state::{GROUPS, State};
use super::table::Table;
use super::{Edit, File, write_page};
use crate::execute::TestIndex;
use crate::explain::{Explained, TestLine};
use crate::mutate::MutantId;
use crate::report::text::{Commands, View};
use crate::report::{Report, SkippedFile, SuggestedTest, Why};
use crate::select::{Outlook, Prospect};

const MODULES: [&str; 17] = [
    include_str!("js/treemap.js"),
    include_str!("js/run/tree.js"),
    include_str!("js/run/result.js"),
    include_str!("js/run/columns.js"),
    include_str!("js/run/summary.js"),
    include_str!("js/run/links.js"),
    include_str!("js/run/advice.js"),
    include_str!("js/run/detail.js"),
    include_str!("js/run/explorer.js"),
    include_str!("js/run/files.js"),
    include_str!("js/run/folder.js"),
    include_str!("js/run/lines.js"),
    include_str!("js/run/source.js"),
    include_str!("js/run/colours.js"),
    include_str!("js/run/map.js"),
    include_str!("js/run/plots.js"),
    include_str!("js/run/main.js"),
];

/// Below this place in the ranking, only the mutants that a run selected are listed.
const LISTED: usize = 100_000;
/// The columns of the histogram of utility.
const STEPS: usize = 20;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    project: &'a str,
    is_run: bool,
    total: usize,
    score: Option<String>,
    balance: Option<Balance>,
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
    test_sets: Vec<Vec<TestIndex>>,
    suggestions: Vec<&'a SuggestedTest>,
    open_gaps: usize,
    methods: Vec<Method>,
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

#[derive(Serialize)]
struct Balance {
    new: usize,
    lost: usize,
    gained: usize,
}

#[derive(Serialize)]
struct Cause<'a> {
    words: &'static str,
    evidence: &'a str,
    test: Option<&'a TestLine>,
}

impl<'a> Cause<'a> {
    fn of(explained: &'a Explained) -> Self {
        Self { words: explained.cause.words(), evidence: &explained.evidence, test: explained.test.as_ref() }
    }
}

/// Its id, place in the ranking, method, edit, operator, utility, state and covering tests.
#[derive(Serialize)]
struct Mutant<'a>(MutantId, usize, usize, Edit<'a>, u32, f64, usize, usize, Extra<'a>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Extra<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    killed_by: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'a Why>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<usize>,
}

/// The position of an undetected mutant's gap, and its own among the mutants of all gaps.
type Place = (usize, usize);

impl Report {
    /// Writes the `html` format.
    pub(crate) fn write_html(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let (mut methods, mut states, mut test_sets) = (Methods::default(), Table::default(), Table::default());
        let (mut mutants, mut suggestions, mut test_orders) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut groups = GROUPS.map(|(key, name)| Group { key, name, count: 0, histogram: [0; STEPS] });
        let (places, open_gaps) = self.places_in_gaps();
        for (number, (row, entry)) in (1..).zip(self.mutants().zip(&self.entries)) {
            let (state, place) = (State::of(&row), places.get(&row.id).copied());
            let (method, group) = (methods.count(entry, &row, state), &mut groups[state.group()]);
            group.count += 1;
            group.histogram[((row.utility * STEPS as f64) as usize).min(STEPS - 1)] += 1;
            if number > LISTED && place.is_none() && !(self.is_run() && row.selected) {
                continue;
            }
            let killers = entry.outcome.as_deref().map(|outcome| outcome.certain_killers()).unwrap_or_default();
            let (cause, test) = (place.and_then(|_| self.cause(row.id)), place.and_then(|_| self.suggestion(row.id)));
            let extra = Extra {
                place,
                killed_by: (!killers.is_empty()).then(|| test_sets.position(killers.to_vec())),
                why: entry.why.as_deref(),
                detail: row.suppressed.or(row.outcome.and_then(|outcome| outcome.detail.as_deref())),
                cause: cause.map(Cause::of),
                suggestion: test.map(|test| position_of(test, &mut suggestions)),
            };
            // The mutants of a method mostly share their tests, which are then put in order once.
            let covering = (method, row.outcome.map(|it| &it.covered_by), cause.map(|_| row.id));
            let tests = *test_orders.entry(covering).or_insert_with(|| test_sets.position(self.nearest_tests(&row)));
            let (edit, state) = (Edit::of(&row), states.position(state));
            mutants.push(Mutant(row.id, number, method, edit, entry.operator, row.utility, state, tests, extra));
        }

        let present = Vec::from_iter((0..groups.len()).filter(|&group| groups[group].count > 0));
        let summary = self.summary();
        let cut = summary.expected.as_ref().and_then(|outlook| outlook.cut);
        let data = Data {
            project: &self.origin.name,
            is_run: self.is_run(),
            total: summary.mutants,
            score: summary.run.and_then(|counts| counts.score_text()),
            balance: summary.base.map(|it| Balance { new: it.new, lost: it.lost, gained: it.gained }),
            notes: self.notes(),
            skipped: summary.skipped,
            commands: &view.commands,
            groups: groups.into_iter().filter(|group| group.count > 0).collect(),
            threshold: cut.filter(|cut| cut.mutants > 0 && cut.share < 1.0).map(|cut| cut.min_utility),
            outlook: (summary.expected).map(|Outlook { curve, cut, measured_on }| Curve {
                curve,
                cut,
                basis: measured_on.to_string(),
            }),
            states: states.items,
            files: methods.files.items.iter().map(|&file| File::of(&self.sources[file as usize])).collect(),
            names: &self.names,
            tests: self.tests().iter().map(|test| test.name.as_str()).collect(),
            test_sets: test_sets.items,
            suggestions,
            open_gaps,
            methods: methods.with_groups(&present),
            mutants,
        };
        write_page(&MODULES, &data, out)
    }

    /// The place of each undetected mutant, and how many gaps call for a test. Those gaps come first.
    fn places_in_gaps(&self) -> (FxHashMap<MutantId, Place>, usize) {
        let undetected = self.undetected_positions().into_iter().zip(self.undetected());
        let set_aside = undetected.filter(|&(at, _)| !self.entries[at].is_to_kill()).map(|(_, row)| row);
        let (open, others) = (self.gaps(), self.gaps_among(set_aside));
        let gaps = open.iter().chain(&others).enumerate();
        let rows = gaps.flat_map(|(number, gap)| gap.rows.iter().map(move |row| (row.id, number)));
        (rows.enumerate().map(|(position, (id, gap))| (id, (gap, position))).collect(), open.len())
    }
}

/// The position of `test` among `tests`, to which it is added if it is new.
fn position_of<'a>(test: &'a SuggestedTest, tests: &mut Vec<&'a SuggestedTest>) -> usize {
    tests.iter().position(|&other| std::ptr::eq(other, test)).unwrap_or_else(|| {
        tests.push(test);
        tests.len() - 1
    })
}
