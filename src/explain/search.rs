//! Seeks a test for one mutant: first in the nearest tests as they are, then with other inputs and calls.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tempfile::TempDir;

use super::calls::add_calls;
use super::cause::{Cause, Explained};
use super::examine::Examination;
use super::experiment::{Difference, Experiment};
use super::inputs::{Constants, Enums, together, variations};
use super::new_test::{self, Manner};
use super::rig::Rig;
use super::scenario::Scenario;
use super::target::{Target, package};
use super::verify::Candidate;
use crate::Result;
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::{Compared, Place, Variation};
use crate::mutate::members;
use crate::numbers::counted;

/// How long the inputs of all scenarios of one mutant are varied.
const SEARCH_TIME: Duration = Duration::from_secs(2);
/// How many differences are written as tests before a mutant is given up.
const MOST_ATTEMPTS: usize = 6;
/// Of how many calls in the mutated statement the constants are tried.
const MOST_CALLEES: usize = 3;
/// How often the search goes on from a variation that has come nearer, and with how many more.
const MOST_STEPS: usize = 4;
const FOLLOWERS: usize = 40;

/// A candidate, and the jobs that it kills.
pub(super) type Found<'s> = (Candidate<'s>, Vec<usize>);

pub(super) struct Search<'p, 's> {
    /// The project's main sources and its test sources.
    pub sources: &'p [SourceFile],
    pub tests: &'s [SourceFile],
    pub enums: Enums,
    /// The names that new tests have taken, by file.
    pub names: Mutex<BTreeMap<String, BTreeSet<String>>>,
}

/// The tests that have been written for one mutant.
struct Attempts<'s> {
    /// The mutant, compiled alone.
    spliced: TempDir,
    /// The bare name of its method.
    method: String,
    count: usize,
    /// Where they asserted, so that a place which has failed is not tried with every input.
    places: Vec<(String, Place)>,
    success: Option<Candidate<'s>>,
}

impl Attempts<'_> {
    fn are_over(&self) -> bool {
        self.success.is_some() || self.count >= MOST_ATTEMPTS
    }
}

impl<'s> Search<'_, 's> {
    /// Gives the cause of a `target`, and what was tried. Unless one of the tests `found` for its method kills it, it adds one if it can.
    pub(super) fn run(
        &self,
        rig: &mut Rig<'_, '_>,
        target: &Target<'_>,
        job: usize,
        found: &mut Vec<Found<'s>>,
    ) -> Result<(Explained, String)> {
        let Ok(spliced) = rig.session.build().compile_alone(job, &target.job, rig.stop)? else {
            return Ok((Cause::Unknown.because("it does not compile"), String::new()));
        };
        let mut wants_test = target.wants_test;
        for (candidate, kills) in found.iter_mut() {
            if wants_test && candidate.kills(rig, &spliced)? {
                wants_test = false;
                kills.push(job);
            }
        }
        if !wants_test && target.covered_by.is_empty() {
            return Ok((Explained::not_reached(), tried(&[], 0, target)));
        }
        let mut examination = Examination::start(rig, target, job, self.tests)?;
        let (method, count) = (target.method_name().to_owned(), if wants_test { 0 } else { MOST_ATTEMPTS });
        let mut attempts = Attempts { spliced, method, count, places: Vec::new(), success: None };
        // Each scenario first runs as it is, since an assertion is the smallest step from an existing test.
        let mut experiments = Vec::new();
        for scenario in self.scenarios(target, &examination) {
            if attempts.are_over() && (examination.is_settled() || !scenario.is_copy() || !scenario.host.covers) {
                break;
            }
            let Some((mut experiment, differences)) = examination.run(rig, scenario)? else { continue };
            self.write(rig, &mut experiment, differences, &mut attempts)?;
            experiments.push(experiment);
        }
        let (mut constants, end) = (self.constants(target), Instant::now() + SEARCH_TIME);
        experiments.iter().for_each(|it| constants.borrow(&it.scenario.inputs));
        for (left, experiment) in (1..=experiments.len() as u32).rev().zip(&mut experiments) {
            if !attempts.are_over() {
                self.vary(
                    rig,
                    experiment,
                    &constants,
                    end.saturating_duration_since(Instant::now()).max(SEARCH_TIME / 4) / left,
                    &mut attempts,
                )?;
            }
        }
        found.extend(attempts.success.map(|candidate| (candidate, vec![job])));
        Ok((examination.cause(), tried(&experiments, attempts.count, target)))
    }

    /// Copies of the nearest tests with more calls at their ends, and those calls alone.
    fn scenarios(&self, target: &Target<'_>, examination: &Examination<'_, 's>) -> Vec<Scenario<'s>> {
        let hosts = examination.hosts.iter().filter(|host| *host.class == *host.run_class);
        let home = hosts.max_by_key(|host| {
            (!host.is_heavy, target.is_home(&host.class), package(&host.class) == package(target.class()), host.covers)
        });
        let (near, far): (Vec<_>, Vec<_>) = examination.copies().into_iter().partition(|copy| copy.host.covers);
        let direct = home.map(Scenario::empty).filter(|it| !it.host.is_heavy || near.is_empty());
        let mut all = Vec::from_iter(near.into_iter().chain(direct).chain(far.into_iter().take(1)));
        all.iter_mut().for_each(|scenario| _ = add_calls(scenario, target, self.sources));
        all.retain(|scenario| !scenario.steps.is_empty());
        all
    }

    fn constants(&self, target: &Target<'_>) -> Constants {
        let (source, Ok(tree)) = (target.job.source, Tree::parse(target.job.source)) else {
            return Constants::default();
        };
        let mutated = tree.root(source).covering(target.job.span);
        let method = members(tree.root(source)).into_iter().map(|it| it.declaration).rfind(|it| it.contains(mutated));
        let mut constants = Constants::around(mutated, method.unwrap_or(mutated), &self.enums);
        // What a method that the mutant calls, or no longer calls, looks for.
        let statement =
            std::iter::once(mutated).chain(mutated.ancestors()).find(|it| it.is_statement()).unwrap_or(mutated);
        for call in statement.descendants().filter(|it| it.kind() == Kind::MethodInvocation).take(MOST_CALLEES) {
            let file = call
                .field(Field::Object)
                .and_then(|it| self.sources.iter().find(|own| own.path().ends_with(&format!("/{}.java", it.text()))));
            let (source, name) = (file.unwrap_or(source), call.field(Field::Name).map(Node::text));
            let Ok(tree) = Tree::parse(source) else { continue };
            let callees = members(tree.root(source)).into_iter().map(|it| it.declaration);
            callees.filter(|it| it.field(Field::Name).map(Node::text) == name).for_each(|it| constants.add(it, it));
        }
        constants
    }

    /// Tries variations for some `time`. One that brings the mutant's value nearer to differing, or makes it differ, is varied further.
    fn vary(
        &self,
        rig: &mut Rig<'_, '_>,
        experiment: &mut Experiment<'s>,
        constants: &Constants,
        time: Duration,
        attempts: &mut Attempts<'s>,
    ) -> Result<()> {
        rig.unload();
        let (inputs, mut best) =
            (experiment.scenario.inputs.clone(), experiment.run(rig, &Variation::default())?.compared);
        let mut queue = VecDeque::from(variations(&inputs, constants, &Variation::default(), best.distance));
        // The checks of a test are often independent, so that one run can try another value in each.
        let together = together(&inputs, &experiment.scenario.checked_inputs(), constants);
        together.into_iter().enumerate().for_each(|(at, variation)| queue.insert((2 * at).min(queue.len()), variation));
        let place = queue.len().min(2 * inputs.len());
        experiment
            .scenario
            .other_calls()
            .take(FOLLOWERS)
            .enumerate()
            .for_each(|(at, other)| queue.insert((place + 2 * at).min(queue.len()), other));
        let (end, mut seen, mut steps) = (Instant::now() + time, BTreeSet::new(), 0..MOST_STEPS);
        while let Some(variation) = queue.pop_front().filter(|_| !attempts.are_over() && Instant::now() < end) {
            if !seen.insert(variation.clone()) {
                continue;
            }
            let finding = experiment.run(rig, &variation)?;
            let nearness = |it: &Compared| {
                (it.was_reached, it.differs, std::cmp::Reverse(it.distance.map_or(u64::MAX, i64::unsigned_abs)))
            };
            if !best.differs && nearness(&finding.compared) > nearness(&best) && steps.next().is_some() {
                let followers = variations(&inputs, constants, &variation, finding.compared.distance);
                followers.into_iter().take(FOLLOWERS).rev().for_each(|follower| queue.push_front(follower));
                best = finding.compared;
            }
            self.write(rig, experiment, finding.differences, attempts)?;
        }
        Ok(())
    }

    /// Writes tests for the first of the `differences`, until one passes without the mutant and fails with it.
    fn write(
        &self,
        rig: &mut Rig<'_, '_>,
        experiment: &mut Experiment<'s>,
        differences: Vec<Difference>,
        attempts: &mut Attempts<'s>,
    ) -> Result<()> {
        let host = experiment.scenario.host.clone();
        for difference in differences.into_iter().take(2) {
            let place = (host.full_name(), difference.place.clone());
            if attempts.are_over() || attempts.places.contains(&place) {
                continue;
            }
            (attempts.count, _) = (attempts.count + 1, attempts.places.push(place));
            let (difference, names) = (experiment.shorten(rig, difference)?, RefCell::new(BTreeMap::new()));
            let unique = |wanted| {
                names.borrow_mut().entry(wanted).or_insert_with_key(|it: &String| self.unique(host.source, it)).clone()
            };
            let mut additions = Vec::from_iter(
                Manner::all()
                    .filter_map(|it| new_test::write(&experiment.scenario, &difference, &attempts.method, it, unique)),
            );
            let mut texts = BTreeSet::new();
            additions.retain(|it| texts.insert(it.lines()));
            for addition in additions {
                if let Some(candidate) = Candidate::new(rig, &host, addition)?
                    && candidate.kills(rig, &attempts.spliced)?
                {
                    names.borrow_mut().retain(|_, name| !candidate.addition.name.ends_with(&format!("#{name}")));
                    attempts.success = Some(candidate);
                    break;
                }
            }
            for unused in names.into_inner().values() {
                self.names.lock().entry(host.source.path().to_owned()).or_default().remove(unused);
            }
            if attempts.success.is_none() {
                rig.unload();
            }
        }
        Ok(())
    }

    fn unique(&self, source: &SourceFile, wanted: &str) -> String {
        let mut names = self.names.lock();
        let taken = names.entry(source.path().to_owned()).or_default();
        let mut all = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}Case{number}")));
        all.find(|name| !source.text().contains(&format!(" {name}(")) && taken.insert(name.clone())).unwrap_or_default()
    }
}

fn tried(experiments: &[Experiment<'_>], written: usize, target: &Target<'_>) -> String {
    let origin = |it: &Experiment<'_>| match it.scenario.is_copy() {
        true => format!("`{}`", it.scenario.host.short_name()),
        false => "a direct call".to_owned(),
    };
    let runs = counted(experiments.iter().map(|it| it.tried).sum(), "variation");
    match (Vec::from_iter(experiments.iter().map(origin)).join(", "), written) {
        _ if !target.wants_test => "nothing, since few would write a test for it".to_owned(),
        (origins, _) if origins.is_empty() => {
            "no test could be copied, and the method cannot be called with simple arguments".to_owned()
        }
        (origins, 0) => format!("{runs} of {origins}"),
        (origins, _) => format!("{runs} of {origins}; some showed a difference, but no test for one held"),
    }
}
