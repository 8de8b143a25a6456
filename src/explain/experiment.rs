//! Runs a scenario with and without a mutant, and finds what differs that a test could assert on.
//!
//! It is compiled once and varied as it runs, so another input costs no compilation. State can pass between runs, so
//! only the verified final text is trusted.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::addition::Addition;
use super::imports;
use super::inputs::InputKind;
use super::rig::{Code, Rig};
use super::scenario::Scenario;
use super::target::package;
use crate::Result;
use crate::execute::{Isolation, TestClasses};
use crate::jvm::{Compared, Outcome, Place, Switch, Value, ValueKind, Variation};

const NAME: &str = "testOfMutility";
/// How often javac may reject a scenario.
const MOST_RETREATS: usize = 5;
const MOST_MISSES: usize = 80;
/// How many attempts are made to shorten texts, and how long a text may stay without any.
const MOST_CUTS: usize = 40;
const SHORT_TEXT: usize = 6;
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
    /// How little an assertion on it would say, from 0 to 4.
    weakness: u8,
}

impl Difference {
    /// Whether it is more than a message, the lack of an exception or of a call, or that some object is there.
    pub(super) fn is_telling(&self) -> bool {
        self.weakness < 2
    }
}

/// How the mutant is put into effect.
#[derive(Clone, Copy)]
pub(super) enum Mutation<'a> {
    Switch(Switch),
    Classes(&'a Path),
    /// Classes that also report whether its value differs from the original's.
    Watched(&'a Path),
}

/// What one variation showed.
#[derive(Default)]
pub(super) struct Finding {
    /// The best to assert on comes first.
    pub differences: Vec<Difference>,
    /// Only a watched mutant shows anything here.
    pub compared: Compared,
    /// A hash of how the mutant behaved, which leaves out most values.
    pub behaviour: u64,
}

/// A compiled scenario. The original runs in the worker's warm classes, and the mutant in its fresh ones.
pub(super) struct Experiment<'s> {
    pub scenario: Scenario<'s>,
    original: Code,
    mutated: Code,
    is_watched: bool,
    has_reached: bool,
    /// Whether a run has acted outside its JVM as no test does. A made-up text could then be a path or a command, and
    /// the user's build would run it unconfined. So only the texts and the steps of existing tests count.
    has_effects: bool,
    /// For the places that have differed, whether they had the same values in another run.
    is_steady: BTreeMap<Place, bool>,
    /// How many variations it has run.
    pub tried: usize,
    _classes: Arc<TestClasses>,
}

impl<'s> Experiment<'s> {
    /// Gives nothing if too little of the scenario compiles. The worker's classes must be [unloaded](Rig::unload) before it runs.
    pub(super) fn new(
        rig: &mut Rig<'_, '_>,
        mut scenario: Scenario<'s>,
        mutation: Mutation<'_>,
    ) -> Result<Option<Self>> {
        let host = scenario.host.clone();
        for _ in 0..MOST_RETREATS {
            let (body, spans) = scenario.observing();
            let header = format!(" {} public void {NAME}() {{ ", host.annotation.as_deref().unwrap_or_default());
            let method = format!("{header}{body} }}");
            let imports = imports::needed(&scenario.imports, &method, host.source, package(&host.class));
            let errors = match rig
                .compile_alone(&host, &Addition { name: NAME.to_owned(), at: host.span.end, method, imports })?
            {
                _ if spans.is_empty() => break,
                Ok(classes) => return Ok(Some(Self::of(rig, scenario, classes, mutation))),
                Err(errors) => errors,
            };
            let offsets = errors.iter().filter_map(|at| at.checked_sub(header.len()));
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

    fn of(rig: &Rig<'_, '_>, scenario: Scenario<'s>, classes: Arc<TestClasses>, mutation: Mutation<'_>) -> Self {
        // Woven code counts its loops, which keeps generated inputs from running for ever.
        let woven = rig.session.build().woven(scenario.host.suite);
        let original = Code { overlays: [&[classes.path().to_owned()], woven].concat(), switch: None };
        let mut mutated = original.clone();
        match mutation {
            Mutation::Switch(switch) => mutated.switch = Some(switch),
            Mutation::Classes(folder) | Mutation::Watched(folder) => mutated.overlays.insert(0, folder.to_owned()),
        }
        Self {
            scenario,
            original,
            mutated,
            is_watched: matches!(mutation, Mutation::Watched(_)),
            has_reached: false,
            has_effects: false,
            is_steady: BTreeMap::new(),
            tried: 0,
            _classes: classes,
        }
    }

    /// Whether many variations have been watched, and none has reached the mutant.
    pub(super) fn is_astray(&self) -> bool {
        self.is_watched && !self.has_reached && self.tried > MOST_MISSES
    }

    /// What the mutant changes with this variation.
    pub(super) fn run(&mut self, rig: &mut Rig<'_, '_>, variation: &Variation) -> Result<Finding> {
        if self.has_effects && self.scenario.makes_up_text(variation) {
            return Ok(Finding::default());
        }
        self.tried += 1;
        let Some((mut mutated, compared)) = self.observe(rig, true, variation)? else { return Ok(Finding::default()) };
        let mut finding = Finding { differences: Vec::new(), behaviour: behaviour(&mutated, &compared), compared };
        let throws = |(place, value): &(&Place, &Value)| {
            place.subject.is_empty()
                && place.path.is_empty()
                && matches!(value.kind, ValueKind::Throws | ValueKind::Breaks)
        };
        self.has_reached |= finding.compared.was_reached || finding.compared.was_cut;
        // An initializer runs once, and what it computes serves all later variations.
        self.is_watched &= !(finding.compared.differs && self.tried == 1);
        if self.is_watched && !finding.compared.differs && !finding.compared.was_cut {
            return Ok(finding);
        }
        let Some((mut original, _)) = self.observe(rig, false, variation)?.filter(|(seen, _)| *seen != mutated) else {
            return Ok(finding);
        };
        let calls = Vec::from_iter(
            original.iter().chain(&mutated).filter(|it| it.1.kind == ValueKind::Calls).map(|it| it.0.clone()),
        );
        let with_calls = |seen: &mut Seen| {
            calls.iter().for_each(|place| {
                _ = seen.entry(place.clone()).or_insert(Value { kind: ValueKind::Calls, text: "0".to_owned() })
            })
        };
        [&mut original, &mut mutated].into_iter().for_each(with_calls);
        // A step that throws is left out of the new test, so nothing after it can be relied on.
        let throwing = Vec::from_iter(original.iter().filter(throws).map(|(place, _)| place.step));
        for (place, value) in &original {
            let (other, may_be_steady) = (mutated.get(place), self.is_steady.get(place) != Some(&false));
            let follows_throw = throwing.contains(&place.step) && !place.subject.is_empty();
            if may_be_steady && !follows_throw && is_told_apart(value, other) && is_fit(rig, place, value) {
                let skipped =
                    variation.skipped.iter().copied().chain(throwing.iter().copied().filter(|&step| step < place.step));
                let variation = Variation { skipped: skipped.collect(), ..variation.clone() };
                finding.differences.push(Difference {
                    variation,
                    place: place.clone(),
                    original: value.clone(),
                    mutated: other.cloned(),
                    weakness: self.weakness(place, value, other),
                });
            }
        }
        if finding.differences.is_empty() {
            return Ok(finding);
        }
        // A clock shows in a second run of each side. A hash of a static object shows only in newly loaded classes.
        if finding.differences.iter().any(|it| !self.is_steady.contains_key(&it.place)) {
            rig.unload();
        }
        let mut again = [self.observe(rig, true, variation)?, self.observe(rig, false, variation)?]
            .map(|it| it.unwrap_or_default().0);
        again.iter_mut().for_each(with_calls);
        finding.differences.retain(|Difference { place, original, mutated, .. }| {
            let is_steady = again[0].get(place) == mutated.as_ref() && again[1].get(place) == Some(original);
            self.is_steady.insert(place.clone(), is_steady);
            is_steady
        });
        let is_made_up = |it: &Difference| {
            self.scenario.makes_up_text(variation) || self.scenario.steps[it.place.step].line.is_none()
        };
        finding.differences.retain(|it| !self.has_effects || !is_made_up(it));
        let shown = finding.differences.iter_mut().filter_map(|it| it.mutated.as_mut());
        shown.for_each(|value| value.text = rig.session.redact(&value.text));
        finding.differences.sort_by_key(|Difference { place, mutated, weakness, .. }| {
            let depth = place.path.matches(['.', '[']).count();
            (*weakness, mutated.is_none(), place.step, place.path.contains("toString"), depth)
        });
        Ok(finding)
    }

    fn weakness(&self, place: &Place, original: &Value, mutated: Option<&Value>) -> u8 {
        // If the mutant throws before, a variable that has nothing to do with that is still missing.
        let is_unrelated = mutated.is_none()
            && !place.subject.is_empty()
            && !place.path.contains(".contains(")
            && self.scenario.steps[place.step].declares.iter().all(|(name, _)| *name != place.subject);
        match original.kind {
            _ if is_unrelated || place.path.ends_with(".length()") => 4,
            ValueKind::Completes | ValueKind::Object => 3,
            _ if place.is_message() => 2,
            ValueKind::Calls => 1 + u8::from(original.text == "0"),
            _ => u8::from(place.path.contains("toString") && place.path != ".toString()"),
        }
    }

    /// Leaves out each step, and takes back each other input, without which the difference is still there.
    pub(super) fn shorten(&mut self, rig: &mut Rig<'_, '_>, mut difference: Difference) -> Result<Difference> {
        let (last, own_step) = (difference.place.step, usize::from(!difference.place.subject.is_empty()));
        difference.variation.skipped.extend(last + 1..self.scenario.steps.len());
        let steps =
            Vec::from_iter((0..last + own_step).rev().filter(|&step| !self.scenario.steps[step].is_declaration()));
        let inputs = Vec::from_iter(difference.variation.inputs.keys().cloned());
        // Often none of the steps is needed, which one run shows.
        let all =
            [steps.clone()].into_iter().filter(|all| all.len() > 2).chain(steps.into_iter().map(|step| vec![step]));
        for (skipped, input) in
            all.map(|steps| (steps, None)).chain(inputs.iter().map(|input| (Vec::new(), Some(input))))
        {
            let mut shorter = difference.variation.clone();
            shorter.skipped.extend(skipped);
            shorter.inputs.retain(|own, _| Some(own) != input);
            self.adopt(rig, &mut difference, &shorter)?;
        }
        // A changed text loses the parts that it can do without, the longest first.
        let mut cuts = 0..MOST_CUTS;
        for (number, input) in self.scenario.inputs.clone().iter().enumerate() {
            let own = |it: &Difference| it.variation.inputs.get(&number.to_string()).cloned().flatten();
            let is_new = input.kind == InputKind::Text && self.scenario.makes_up_text(&difference.variation);
            let Some(mut text) = own(&difference).filter(|_| is_new) else { continue };
            let (mut size, mut start) = (text.len() / 2, 0);
            while size > 0 && text.len() > SHORT_TEXT && cuts.next().is_some() {
                let (mut shorter, end) = (difference.variation.clone(), text.len().min(start + size));
                shorter.inputs.insert(number.to_string(), Some([&text[..start], &text[end..]].concat()));
                self.adopt(rig, &mut difference, &shorter)?;
                let kept = own(&difference).unwrap_or_default();
                (start, text) = (if kept == text { end } else { start }, kept);
                (size, start) = if start >= text.len() { (size / 2, 0) } else { (size, start) };
            }
        }
        Ok(difference)
    }

    /// Gives a `difference` another `variation`, if that shows it too.
    fn adopt(&mut self, rig: &mut Rig<'_, '_>, difference: &mut Difference, variation: &Variation) -> Result<()> {
        let kinds = |it: &Difference| (it.place.clone(), it.mutated.is_some(), it.original.kind);
        if *variation != difference.variation
            && let Some(same) =
                self.run(rig, variation)?.differences.into_iter().find(|it| kinds(it) == kinds(difference))
        {
            *difference = same;
        }
        Ok(())
    }

    fn observe(
        &mut self,
        rig: &mut Rig<'_, '_>,
        with_mutant: bool,
        variation: &Variation,
    ) -> Result<Option<(Seen, Compared)>> {
        let host = &self.scenario.host;
        let (isolation, code) =
            if with_mutant { (Isolation::Fresh, &self.mutated) } else { (Isolation::Warm, &self.original) };
        let name = format!("{}#{NAME}", host.class);
        let mut report = rig.run((host.suite, &host.run_class), &[&name], isolation, code, Some(variation))?;
        self.has_effects |= rig.session.has_own_effects(&report);
        // It may fail as a whole only because its set-up expects other calls, as Mockito's does.
        let Some(mut segment) = report.tests.remove(&name).filter(|segment| segment.outcome <= Outcome::Failed) else {
            return Ok(None);
        };
        segment.compared.add(report.outside.compared);
        Ok(Some((segment.observed.into_iter().map(|it| (it.place, it.value)).collect(), segment.compared)))
    }
}

fn behaviour(seen: &Seen, compared: &Compared) -> u64 {
    let mut hasher = DefaultHasher::new();
    let distance = compared.distance.map(|it| (it.signum(), it.unsigned_abs().checked_ilog2()));
    (compared.was_reached, compared.differs, distance).hash(&mut hasher);
    for (place, Value { kind, text }) in seen.iter().filter(|(place, _)| !place.path.contains(['"', '['])) {
        let choice = match kind {
            ValueKind::Boolean | ValueKind::Constant | ValueKind::Throws | ValueKind::Breaks | ValueKind::Calls => text,
            _ if place.is_message() => {
                text.split(|c: char| !c.is_alphabetic() && !" .".contains(c)).next().unwrap_or(text)
            }
            _ => "",
        };
        (place.step, &place.path, *kind as u8, choice).hash(&mut hasher);
    }
    hasher.finish()
}

/// Whether an assertion of the `original` value would fail on the `mutated` one, which is missing if the mutant does not get there.
fn is_told_apart(original: &Value, mutated: Option<&Value>) -> bool {
    use ValueKind::*;
    match (original.kind, mutated) {
        (Breaks, _) | (Completes, None) => false,
        (_, None) => true,
        (Object, Some(other)) => matches!(other.kind, Null | Throws | Breaks),
        (Throws, Some(other)) => other.text != original.text,
        (Double | Float, Some(other))
            if let (Ok(a), Ok(b)) = (original.text.parse::<f64>(), other.text.parse::<f64>()) =>
        {
            (a - b).abs() > 1e-5
        }
        (_, Some(other)) => other != original,
    }
}

/// Whether a test may assert this value: it is the same on another day and machine, and is no secret.
fn is_fit(rig: &Rig<'_, '_>, place: &Place, value: &Value) -> bool {
    [&value.text, &place.path].into_iter().all(|text| is_portable(text) && rig.session.redact(text) == *text)
}

fn is_portable(text: &str) -> bool {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let is_now = numbers.any(|millis| Duration::from_millis(millis).abs_diff(now) < NEAR_NOW);
    let has_identity =
        text.split('@').skip(1).any(|rest| rest.chars().take_while(char::is_ascii_hexdigit).count() >= 5);
    let is_path =
        text.split([' ', ':', '=', '[', '"']).any(|word| word.starts_with('/') && word.split('/').count() > 3);
    !is_now && !has_identity && !is_path
}
