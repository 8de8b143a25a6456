//! Seeks a test for one mutant: first in the nearest tests as they are, then with other inputs and calls.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::attempts::{Attempts, Found};
use super::calls::add_calls;
use super::cause::{Cause, Explained};
use super::examine::Examination;
use super::experiment::Experiment;
use super::fuzz::Fuzzer;
use super::inputs::{Constants, Enums, together, variations};
use super::rig::Rig;
use super::scenario::Scenario;
use super::target::{Target, package};
use crate::Result;
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::{Compared, Variation};
use crate::mutate::members;
use crate::numbers::counted;

/// How long the inputs of all scenarios of one mutant are varied.
const SEARCH_TIME: Duration = Duration::from_secs(3);
/// How many tests are copied, and how many of those are varied.
const MOST_COPIES: usize = 6;
const MOST_VARIED: usize = 4;
/// After so many planned variations, every other one is random.
const PLANNED_FIRST: usize = 60;
/// Of how many calls in the mutated statement the constants are tried.
const MOST_CALLEES: usize = 3;
/// How often the search goes on from a variation that has come nearer, and with how many more.
const MOST_STEPS: usize = 4;
const FOLLOWERS: usize = 40;

pub(super) struct Search<'p, 's> {
    /// The project's main sources and its test sources.
    pub sources: &'p [SourceFile],
    pub tests: &'s [SourceFile],
    pub enums: Enums,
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
        let mut attempts =
            Attempts::new(rig, found, target.wants_test.then_some((job, spliced)), target.method_name())?;
        if attempts.are_over() && target.covered_by.is_empty() {
            return Ok((Explained::not_reached(), tried(&[], 0, target)));
        }
        let mut examination = Examination::start(rig, target, job, self.tests)?;
        let scenarios = self.scenarios(target, &examination);
        let is_home = |scenario: &Scenario<'_>| target.is_home(&scenario.host.run_class);
        let has_home = scenarios.iter().any(is_home);
        // Each scenario first runs as it is, since an assertion is the smallest step from an existing test.
        let mut experiments = Vec::new();
        for scenario in scenarios {
            if attempts.are_over() && (examination.is_settled() || !scenario.is_copy() || !scenario.host.covers) {
                break;
            }
            let Some((experiment, differences)) = examination.run(rig, scenario)? else { continue };
            attempts.note(experiments.len(), differences);
            experiments.push(experiment);
            attempts.write(rig, &mut experiments, |scenario, it| it.is_telling() && is_home(scenario) == has_home)?;
        }
        attempts.write(rig, &mut experiments, |_, it| it.is_telling())?;
        let (mut constants, end) = (self.constants(target), Instant::now() + SEARCH_TIME);
        for Experiment { scenario, .. } in &experiments {
            constants.borrow(&scenario.inputs, scenario.rows.iter().map(|(row, _)| row));
        }
        let mut order = Vec::from_iter(0..experiments.len());
        order.retain(|&at| at + 1 < MOST_VARIED || !experiments[at].scenario.is_copy());
        order.sort_by_key(|&at| !is_home(&experiments[at].scenario));
        for (left, at) in (1..=order.len() as u32).rev().zip(order) {
            if !attempts.are_over() {
                let time = end.saturating_duration_since(Instant::now()).max(SEARCH_TIME / 4) / left;
                vary(rig, (&mut experiments, at), &constants, time, &mut attempts)?;
            }
        }
        attempts.write(rig, &mut experiments, |_, _| true)?;
        Ok((examination.cause(), tried(&experiments, attempts.count, target)))
    }

    /// Copies of the nearest tests with more calls at their ends, and those calls alone.
    fn scenarios(&self, target: &Target<'_>, examination: &Examination<'_, 's>) -> Vec<Scenario<'s>> {
        let hosts = examination.hosts.iter().filter(|host| *host.class == *host.run_class);
        let home = hosts.min_by_key(|host| {
            (host.is_heavy, !target.is_home(&host.class), package(&host.class) != package(target.class()))
        });
        let (near, far): (Vec<_>, Vec<_>) =
            examination.copies(MOST_COPIES).into_iter().partition(|copy| copy.host.covers);
        let direct = home.map(Scenario::empty).filter(|it| !it.host.is_heavy || near.is_empty());
        let mut all = Vec::from_iter(near.into_iter().chain(direct).chain(far.into_iter().take(1)));
        all.iter_mut().for_each(|scenario| _ = add_calls(scenario, target, self.sources, self.tests));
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
}

/// Tries variations of one of the `experiments` for some `time`. One that brings the mutant's value nearer to differing,
/// or makes it differ, is varied further.
fn vary<'s>(
    rig: &mut Rig<'_, '_>,
    (experiments, number): (&mut [Experiment<'s>], usize),
    constants: &Constants,
    time: Duration,
    attempts: &mut Attempts<'_, 's>,
) -> Result<()> {
    rig.unload();
    let experiment = &mut experiments[number];
    let (inputs, mut best) = (experiment.scenario.inputs.clone(), experiment.run(rig, &Variation::default())?.compared);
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
    let mut fuzzer = Fuzzer::new(&inputs, constants);
    for (row, _) in experiment.scenario.rows.clone() {
        fuzzer.learn(&row, &experiment.run(rig, &row)?);
    }
    while !attempts.are_over() && Instant::now() < end && !experiments[number].is_astray() {
        let planned = (seen.len() < PLANNED_FIRST || seen.len() % 2 == 0).then(|| queue.pop_front()).flatten();
        let Some(variation) = planned.or_else(|| fuzzer.next()).or_else(|| queue.pop_front()) else { break };
        if !seen.insert(variation.clone()) {
            continue;
        }
        let finding = experiments[number].run(rig, &variation)?;
        fuzzer.learn(&variation, &finding);
        let nearness = |it: &Compared| {
            (it.was_reached, it.differs, std::cmp::Reverse(it.distance.map_or(u64::MAX, i64::unsigned_abs)))
        };
        if !best.differs && nearness(&finding.compared) > nearness(&best) && steps.next().is_some() {
            let followers = variations(&inputs, constants, &variation, finding.compared.distance);
            followers.into_iter().take(FOLLOWERS).rev().for_each(|follower| queue.push_front(follower));
            best = finding.compared;
        }
        attempts.note(number, finding.differences);
        attempts.write(rig, experiments, |_, it| it.is_telling())?;
    }
    Ok(())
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
