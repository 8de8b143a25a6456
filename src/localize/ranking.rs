//! Scores every place, and puts them in order.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::evidence::Element;
use super::inquiry::Inquiry;
use super::score::{Scorer, settled};
use super::{FailingTest, Level, Localization, Localizer, Place, Progress, Technique, TestRun, explain, features};
use crate::java::{Field, SourceFile, Tree};
use crate::{Result, mutate};

/// How many of a method's statements are pointed out.
const LINES_SHOWN: usize = 3;

/// The first and the last line of each member of a file.
type Extents = HashMap<Arc<str>, (u32, u32)>;

/// An element with its score.
type Scored = (Element, f64);

impl Inquiry<'_> {
    /// The ranking that the evidence so far gives.
    pub(crate) fn conclude(&self, technique: Technique, localizer: &Localizer, level: Level) -> Result<Localization> {
        let scorer = Scorer::new(&self.evidence, self.evidence.profiles());
        let statements = self.ordered(&scorer, technique, localizer, Level::Statement)?;
        let mut lines: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for (element, _) in statements.iter().filter(|(element, _)| element.reach.failing > 0) {
            let (own, line) = (lines.entry(element.method).or_default(), self.evidence.statements[element.index].line);
            if own.len() < LINES_SHOWN && !own.contains(&line) {
                own.push(line);
            }
        }
        let extents: Vec<Extents> = self.scene.sources.par_iter().map(|source| extents(source)).collect();
        let place = |(element, score): &Scored, level| {
            let first = self.statement(element.statements.start);
            let line = self.evidence.statements[element.statements.start].line;
            let own = (line, first.lines.last().copied().unwrap_or(line));
            let ((line, end_line), lines) = match level {
                Level::Statement => (own, vec![line]),
                Level::Method => (
                    extents[first.file].get(&first.method).copied().unwrap_or(own),
                    lines.get(&element.method).cloned().unwrap_or_default(),
                ),
            };
            Place {
                score: *score,
                file: self.scene.sources[first.file].path().to_owned(),
                line,
                end_line,
                method: first.method.to_string(),
                failing: element.reach.failing,
                passing: element.reach.passing,
                lines,
                evidence: explain::reasons(self, &scorer, element, level),
                ..Place::default()
            }
        };
        let places = |scored: &[Scored], level| ranked(scored.iter().map(|it| place(it, level)).collect());
        let mut sources: Vec<SourceFile> = self.scene.sources.iter().map(|&source| source.clone()).collect();
        sources.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(Localization {
            technique: technique.to_string(),
            level,
            failing_tests: self.failing_tests(),
            passing_tests: self.evidence.tests.passing,
            progress: Progress { executed: self.evidence.mutants.len(), ..Progress::default() },
            methods: places(&self.ordered(&scorer, technique, localizer, Level::Method)?, Level::Method),
            statements: places(&statements, Level::Statement),
            sources,
            tests: self.test_runs(&statements),
            evidence: self.evidence.clone(),
            ..Localization::default()
        })
    }

    /// The position of the first place in that ranking, which is quicker to find.
    pub(super) fn leader(&self, technique: Technique, localizer: &Localizer, level: Level) -> Result<Option<usize>> {
        let scorer = Scorer::new(&self.evidence, self.evidence.profiles());
        Ok(self.ordered(&scorer, technique, localizer, level)?.first().map(|(element, _)| element.index))
    }

    /// The places that a failing test reaches, best first by `learned`.
    pub(super) fn suspects(&self, localizer: &Localizer, level: Level) -> Result<Vec<Element>> {
        let scorer = Scorer::new(&self.evidence, self.evidence.profiles());
        let ordered = self.ordered(&scorer, Technique::LEARNED, localizer, level)?.into_iter();
        Ok(ordered.map(|(element, _)| element).filter(|element| element.reach.failing > 0).collect())
    }

    /// All elements, best first. Those that no failing test reaches come last, with a score below or at all others.
    fn ordered(&self, scorer: &Scorer, technique: Technique, model: &Localizer, level: Level) -> Result<Vec<Scored>> {
        let (candidates, rest): (Vec<_>, Vec<_>) =
            self.evidence.elements(level).into_iter().partition(|element| element.reach.failing > 0);
        let scores: Vec<f64> = match technique {
            Technique::Designed(design) => candidates.iter().map(|element| scorer.score(design, element)).collect(),
            Technique::Learned(set) => {
                from_zero_to_one(model.ranker(set, level)?.scores(&features::table(scorer, level))?)
            }
        };
        let mut scored: Vec<Scored> = candidates.into_iter().zip(scores.into_iter().map(settled)).collect();
        let least = scored.iter().map(|&(_, score)| score).fold(0.0, f64::min);
        scored.extend(rest.into_iter().map(|element| (element, least)));
        let place = |element: &Element| {
            let first = self.statement(element.statements.start);
            (element.reach.failing == 0, self.scene.sources[first.file].path(), first.span.start)
        };
        scored.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| place(&a.0).cmp(&place(&b.0))));
        Ok(scored)
    }

    fn failing_tests(&self) -> Vec<FailingTest> {
        let failing = self.spectrum.failing().filter_map(|(_, test)| Some((test, test.failure.as_ref()?)));
        failing.map(|(test, it)| FailingTest { name: test.name.clone(), message: explain::failure(it) }).collect()
    }

    fn test_runs(&self, statements: &[Scored]) -> Vec<TestRun> {
        let mut places = vec![0; statements.len()];
        statements.iter().enumerate().for_each(|(place, (element, _))| places[element.index] = place);
        let counted = self.spectrum.tests.iter().filter(|test| test.set_aside.is_none());
        let runs = counted.map(|test| TestRun {
            name: test.name.clone(),
            duration: test.duration,
            stack_trace: test.failure.as_ref().map(explain::stack_trace),
            covered: test.covered.iter().map(|&origin| places[self.positions[origin as usize]]).collect(),
        });
        runs.collect()
    }
}

fn from_zero_to_one(scores: Vec<f64>) -> Vec<f64> {
    let (least, most) = scores.iter().fold((f64::MAX, f64::MIN), |(least, most), &it| (least.min(it), most.max(it)));
    scores.into_iter().map(|score| if most > least { (score - least) / (most - least) } else { 1.0 }).collect()
}

/// Fills in the ranks of places that are in order.
fn ranked(mut places: Vec<Place>) -> Vec<Place> {
    let mut above = 0;
    for tie in places.chunk_by_mut(|a, b| a.score == b.score && (a.failing > 0) == (b.failing > 0)) {
        let tied = tie.len();
        tie.iter_mut().for_each(|place| (place.rank, place.tied) = (above + 1, tied));
        above += tied;
    }
    places
}

fn extents(source: &SourceFile) -> Extents {
    let Ok(tree) = Tree::parse(source) else { return Extents::new() };
    let extent = |member: mutate::Method| {
        let name = member.declaration.field(Field::Name).unwrap_or(member.declaration);
        (member.name, (source.line(name.span().start), source.line(member.declaration.span().end)))
    };
    // Initializer blocks share a name, and the first stands for all.
    mutate::members(tree.root(source)).into_iter().rev().map(extent).collect()
}
