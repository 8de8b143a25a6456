//! Runs scenarios with and without a mutant, until something that a test could assert on differs.

use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;

use super::rig::{Code, Rig};
use super::scenario::{Role, Scenario};
use crate::Result;
use crate::execute::Isolation;
use crate::jvm::{Outcome, Place, Switch, Value, ValueKind, Variation};
use crate::weave::Placement;

const NAME: &str = "testOfMutility";
/// How often javac may reject a scenario.
const MOST_RETREATS: usize = 5;
/// A number this near to the present time, in milliseconds, is taken to be that.
const NEAR_NOW: Duration = Duration::from_secs(400 * 86_400);

type Seen = BTreeMap<Place, Value>;

/// Something that the mutant changes.
#[derive(Clone)]
pub(super) struct Difference {
    pub variation: Variation,
    pub place: Place,
    pub original: Value,
    /// `None` if the mutant does not get there.
    pub mutated: Option<Value>,
}

/// A compiled scenario. The original runs in the worker's warm classes, and the mutant in its fresh ones.
pub(super) struct Experiment<'s> {
    pub scenario: Scenario<'s>,
    original: Code,
    mutated: Code,
    /// When the runs of this scenario end.
    deadline: Instant,
    /// How many variations it has run.
    pub tried: usize,
    _classes: TempDir,
}

impl<'s> Experiment<'s> {
    /// Gives nothing if too little of the scenario compiles. `spliced` has the classes of the session's `job`.
    pub(super) fn new(
        rig: &mut Rig<'_, '_>,
        mut scenario: Scenario<'s>,
        job: usize,
        spliced: &TempDir,
    ) -> Result<Option<Self>> {
        let host = scenario.host.clone();
        for _ in 0..MOST_RETREATS {
            let (body, spans) = scenario.observing();
            let header = format!(" {} public void {NAME}() {{ ", host.annotation.as_deref().unwrap_or_default());
            let (before, after) = host.source.text().split_at(host.span.end as usize);
            let errors = match rig.compile(&host, &format!("{before}{header}{body} }}{after}"))? {
                _ if spans.is_empty() => break,
                Ok(classes) => return Ok(Some(Self::of(rig, scenario, classes, job, spliced))),
                Err(errors) => errors,
            };
            let offsets = errors.iter().filter_map(|error| error.place?.1.checked_sub(before.len() + header.len()));
            let mut rejected =
                Vec::from_iter(offsets.filter_map(|at| spans.iter().position(|span| span.contains(&at))));
            rejected.sort_unstable();
            rejected.dedup();
            if rejected.is_empty() {
                break;
            }
            rejected.into_iter().rev().for_each(|step| scenario.retreat(step));
        }
        Ok(None)
    }

    fn of(rig: &Rig<'_, '_>, scenario: Scenario<'s>, classes: TempDir, job: usize, spliced: &TempDir) -> Self {
        // Woven code counts its loops, which keeps generated inputs from running for ever.
        let build = rig.session.build();
        let original =
            Code { overlays: [&[classes.path().to_owned()], build.woven(scenario.host.suite)].concat(), switch: None };
        let mut mutated = original.clone();
        match build.placement(job) {
            Some(Placement::Switched(site)) => mutated.switch = Some(Switch { job, site }),
            _ => mutated.overlays.insert(0, spliced.path().to_owned()),
        }
        Self { scenario, original, mutated, deadline: Instant::now(), tried: 0, _classes: classes }
    }

    /// Must come before its runs, and again after any others in the same worker.
    pub(super) fn start(&mut self, rig: &mut Rig<'_, '_>, time: Duration) {
        rig.unload();
        self.deadline = Instant::now() + time;
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// What the mutant changes with this variation, the best to assert on first.
    pub(super) fn differences(&mut self, rig: &mut Rig<'_, '_>, variation: &Variation) -> Result<Vec<Difference>> {
        self.tried += 1;
        let Some(original) = self.observe(rig, false, variation)? else { return Ok(Vec::new()) };
        let Some(mutated) = self.observe(rig, true, variation)?.filter(|seen| *seen != original) else {
            return Ok(Vec::new());
        };
        let again = self.observe(rig, false, variation)?.unwrap_or_default();
        // A step that throws is left out of the new test, so nothing after it can be relied on.
        let throws = |(place, value): &(&Place, &Value)| {
            place.subject.is_empty()
                && place.path.is_empty()
                && matches!(value.kind, ValueKind::Throws | ValueKind::Breaks)
        };
        let throwing = Vec::from_iter(original.iter().filter(throws).map(|(place, _)| place.step));
        let mut found = Vec::new();
        for (place, value) in &original {
            let (other, is_steady) = (mutated.get(place), again.get(place) == Some(value));
            let is_same_object = |other: &Value| other.kind == ValueKind::Object && value.kind == ValueKind::Object;
            let follows_throw = throwing.contains(&place.step) && !place.subject.is_empty();
            if other != Some(value)
                && is_steady
                && !other.is_some_and(is_same_object)
                && !follows_throw
                && is_fit(rig, value)
            {
                let skipped =
                    variation.skipped.iter().copied().chain(throwing.iter().copied().filter(|&step| step < place.step));
                let variation = Variation { skipped: skipped.collect(), ..variation.clone() };
                found.push(Difference {
                    variation,
                    place: place.clone(),
                    original: value.clone(),
                    mutated: other.cloned(),
                });
            }
        }
        found.sort_by_key(|Difference { place, original, mutated, .. }| {
            let is_weak = original.kind == ValueKind::Object || place.path.contains("toString");
            (is_weak, mutated.is_none(), place.step, place.path.matches(['.', '[']).count())
        });
        Ok(found)
    }

    /// Leaves out each step before the difference without which it is still there.
    pub(super) fn shorten(&mut self, rig: &mut Rig<'_, '_>, mut difference: Difference) -> Result<Difference> {
        let last = difference.place.step;
        let own_step = usize::from(!difference.place.subject.is_empty());
        difference.variation.skipped.extend(last + 1..self.scenario.steps.len());
        for step in (0..last + own_step)
            .rev()
            .filter(|&step| self.scenario.steps[step].role != Role::Declaration)
            .collect::<Vec<_>>()
        {
            let mut shorter = difference.variation.clone();
            if shorter.skipped.insert(step) {
                let same = self.differences(rig, &shorter)?.into_iter().find(|it| it.place == difference.place);
                difference =
                    same.filter(|it| it.mutated.is_some() == difference.mutated.is_some()).unwrap_or(difference);
            }
        }
        Ok(difference)
    }

    fn observe(&self, rig: &mut Rig<'_, '_>, with_mutant: bool, variation: &Variation) -> Result<Option<Seen>> {
        let host = &self.scenario.host;
        let (isolation, code) =
            if with_mutant { (Isolation::Fresh, &self.mutated) } else { (Isolation::Warm, &self.original) };
        let name = format!("{}#{NAME}", host.class);
        let mut report = rig.run((host.suite, &host.run_class), &[&name], isolation, code, Some(variation))?;
        // It may fail as a whole only because its set-up expects other calls, as Mockito's does.
        let segment = report.tests.remove(&name).filter(|segment| segment.outcome <= Outcome::Failed);
        Ok(segment.map(|segment| segment.observed.into_iter().map(|it| (it.place, it.value)).collect()))
    }
}

/// Whether a test may assert this value: it is the same on another day and machine, and is no secret.
fn is_fit(rig: &Rig<'_, '_>, Value { kind, text }: &Value) -> bool {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let is_now = text.parse().is_ok_and(|millis| Duration::from_millis(millis).abs_diff(now) < NEAR_NOW);
    let has_identity =
        text.split('@').skip(1).any(|rest| rest.chars().take_while(char::is_ascii_hexdigit).count() >= 5);
    let is_path = text.split([' ', ':', '=', '[']).any(|word| word.starts_with('/') && word.split('/').count() > 3);
    !matches!(kind, ValueKind::Completes | ValueKind::Breaks)
        && !is_now
        && !has_identity
        && !is_path
        && rig.session.redact(text) == *text
}
