//! Finds the cause of an undetected mutant, from the tests that reach it as they are.

use std::collections::BTreeSet;

use tempfile::TempDir;

use super::cause::{Cause, Explained, quoted};
use super::copy::copies;
use super::experiment::{Difference, Experiment, Mutation};
use super::host::Host;
use super::infection::{Effect, Infection, Watched, effect};
use super::literal::literal;
use super::rig::Rig;
use super::scenario::Scenario;
use super::target::{Target, simple_name};
use crate::execute::Session;
use crate::java::{Field, Kind, SourceFile, Tree};
use crate::jvm::{Switch, Value, ValueKind, Variation};
use crate::numbers::counted;
use crate::{Result, Stop};

/// How many tests are copied to find a cause.
const MOST_COPIES: usize = 3;

/// The causes of the `targets`, each given with its job in the `session`, as far as they are found before `stop` fires.
///
/// If tests have just been `written`, a cause is about those. `tests` are the project's test sources.
pub(crate) fn causes(
    session: &Session<'_>,
    targets: &[(usize, Target<'_>)],
    tests: &[SourceFile],
    written: &[&str],
    stop: &Stop,
) -> Vec<Option<Explained>> {
    let (found, _) = session.observe(targets, |lane, (job, target)| {
        let new = Vec::from_iter(target.covered_by.iter().copied().filter(|test| written.contains(test)));
        if new.is_empty() && !written.is_empty() {
            let verb = if written.len() == 1 { "does" } else { "do" };
            return Ok(Cause::NotReached
                .because(format!("of what you have just written, {} {verb} not run this code", named(written))));
        }
        let (mut rig, covered_by) =
            (Rig::new(session, lane, stop), if new.is_empty() { target.covered_by.clone() } else { new });
        let target = Target { covered_by, ..*target };
        let mut examination = Examination::start(&mut rig, &target, *job, tests)?;
        for scenario in examination.copies(MOST_COPIES).into_iter().filter(|it| it.host.covers) {
            if examination.is_settled() {
                break;
            }
            examination.run(&mut rig, scenario)?;
        }
        Ok(examination.cause())
    });
    found
}

/// What is known of one mutant so far.
pub(super) struct Examination<'t, 's> {
    target: &'t Target<'t>,
    /// The nearest come first.
    pub hosts: Vec<Host<'s>>,
    watched: Option<Watched>,
    infection: Infection,
    /// Whether the baseline has shown that no test can see it.
    is_uninfected: bool,
    switch: Option<Switch>,
    /// The mutant compiled alone, if it has no switch.
    spliced: Option<TempDir>,
    /// The first difference that an existing test can see.
    unchecked: Option<Explained>,
    /// The tests that were run with and without it, and showed no difference.
    blind: BTreeSet<String>,
}

impl<'t, 's> Examination<'t, 's> {
    /// Watches the mutated expression. `job` is the target's number in the session.
    pub(super) fn start(
        rig: &mut Rig<'_, '_>,
        target: &'t Target<'t>,
        job: usize,
        tests: &'s [SourceFile],
    ) -> Result<Self> {
        let (build, reach) = (rig.session.build(), rig.session.reach(job));
        let watched = Watched::compile(rig, target, job)?;
        let is_watched = watched.as_ref().filter(|_| !target.covered_by.is_empty());
        let infection = is_watched.map(|it| it.watch(rig, target)).transpose()?.unwrap_or_default();
        let switch = build.switch(job);
        let spliced = if switch.is_some() { None } else { build.compile_counted(job, &target.job, rig.stop)?.ok() };
        let hosts = Host::near(target, rig.session, |class| rig.members(class, job), tests, &infection.promising())?;
        let is_uninfected = !reach.tests.is_empty() && reach.uninfected.len() == reach.tests.len();
        Ok(Self {
            target,
            hosts,
            watched,
            infection,
            is_uninfected,
            switch,
            spliced,
            unchecked: None,
            blind: BTreeSet::new(),
        })
    }

    /// The nearest tests. Only one is from a class that is slow to set up.
    pub(super) fn copies(&self, most: usize) -> Vec<Scenario<'s>> {
        let light = self.hosts.iter().enumerate().filter(|(at, host)| *at == 0 || !host.is_heavy);
        copies(light.map(|(_, host)| host), most)
    }

    /// Whether more tests would not change the cause.
    pub(super) fn is_settled(&self) -> bool {
        self.unchecked.is_some() || self.never_differs() || self.target.covered_by.is_empty()
    }

    fn never_differs(&self) -> bool {
        let is_faithful = self.watched.as_ref().is_some_and(|it| it.is_faithful) || !self.drops_effect();
        self.is_uninfected || self.infection.is_complete && self.infection.infected().next().is_none() && is_faithful
    }

    /// Whether the mutant leaves out a call or an assignment, and puts nothing of the kind in its place.
    fn drops_effect(&self) -> bool {
        let (job, Ok(tree)) = (&self.target.job, Tree::parse(self.target.job.source)) else { return false };
        let mutated = tree.root(job.source).covering(job.span);
        let assigned = mutated.field(Field::Left).filter(|_| mutated.kind() == Kind::AssignmentExpression);
        effect(mutated) == Effect::Any
            && !assigned.is_some_and(|it| job.replacement.starts_with(it.text()) && job.replacement.contains('='))
            && job.replacement.matches('(').count() < job.source.text()[job.span.range()].matches('(').count().max(1)
    }

    /// Compiles a `scenario` and runs it as it is, with each of its rows. Gives it, ready for more runs, with the differences that it showed.
    pub(super) fn run(
        &mut self,
        rig: &mut Rig<'_, '_>,
        scenario: Scenario<'s>,
    ) -> Result<Option<(Experiment<'s>, Vec<Difference>)>> {
        let watched = self.watched.as_ref().filter(|it| it.is_faithful).map(|it| Mutation::Watched(it.classes.path()));
        let mutation = watched
            .or(self.switch.map(Mutation::Switch))
            .or(self.spliced.as_ref().map(|it| Mutation::Classes(it.path())));
        let Some(mut experiment) = mutation.map(|it| Experiment::new(rig, scenario, it)).transpose()?.flatten() else {
            return Ok(None);
        };
        rig.unload();
        let (mut differences, scenario) = (Vec::new(), experiment.scenario.clone());
        for (row, host) in [&(Variation::default(), scenario.host.clone())].into_iter().chain(&scenario.rows) {
            if differences.iter().any(Difference::is_telling) {
                break;
            }
            let found = experiment.run(rig, row)?.differences;
            if scenario.is_copy() && host.covers && !self.is_settled() {
                self.unchecked = found.iter().find_map(|it| not_checked(&scenario, host, it));
                self.blind.insert(host.full_name());
            }
            if differences.is_empty() || found.iter().any(Difference::is_telling) {
                differences = found;
            }
        }
        Ok(Some((experiment, differences)))
    }

    pub(super) fn cause(&self) -> Explained {
        let (reached, values) = (format!("reached by {}", named(&self.target.covered_by)), &self.infection.values);
        let unseen =
            format!("nothing differs that {} can see", named(&Vec::from_iter(self.blind.iter().map(|it| &**it))));
        let differs = self.infection.infected().next().is_some();
        let explained = match (&self.unchecked, self.blind.is_empty()) {
            (Some(found), _) => return found.clone(),
            _ if self.target.covered_by.is_empty() => return Explained::not_reached(),
            _ if self.never_differs() && values.is_empty() => {
                Cause::NeverDiffers.because(format!("{reached}, always with the original's value"))
            }
            _ if self.never_differs() => Cause::NeverDiffers.because(format!("{reached}; {values}")),
            (_, false) if differs => Cause::Lost.because(format!("its value differs, but {unseen}")),
            (_, false) if self.drops_effect() => {
                Cause::Lost.because(format!("it leaves out a call or an assignment, but {unseen}"))
            }
            (_, false) => Cause::Unknown.because(format!("its value cannot be watched, and {unseen}")),
            (_, true) if differs => {
                Cause::Unknown.because(format!("{reached} with another value, but no such test can be copied"))
            }
            (_, true) => Cause::Unknown.because(format!("{reached}, but no such test can be copied")),
        };
        Explained { test: self.hosts.first().filter(|host| host.covers).map(|host| host.line(None)), ..explained }
    }
}

/// One or two `tests` by name, and more by their number.
fn named(tests: &[&str]) -> String {
    let short = |test: &&str| {
        test.split_once('#')
            .map_or(quoted(simple_name(test)), |(class, name)| quoted(&format!("{}#{name}", simple_name(class))))
    };
    match tests {
        [_] | [_, _] => Vec::from_iter(tests.iter().map(short)).join(" and "),
        _ => counted(tests.len(), "test"),
    }
}

/// The cause, if the difference is in a step of the test of this `host`.
fn not_checked(
    scenario: &Scenario<'_>,
    host: &Host<'_>,
    Difference { variation, place, original, mutated, .. }: &Difference,
) -> Option<Explained> {
    let line = Some(scenario.steps[place.step].line?).filter(|_| host.name == scenario.host.name);
    let subject =
        if place.subject.is_empty() { scenario.expression(place.step, variation)? } else { place.subject.clone() };
    let words = |value: &Value| match value.kind {
        ValueKind::Throws | ValueKind::Breaks => quoted(simple_name(&value.text)),
        ValueKind::Constant => quoted(simple_name(&value.text)),
        ValueKind::Same => format!("the object in {}", quoted(&value.text)),
        ValueKind::Completes => "no exception".to_owned(),
        ValueKind::Integer | ValueKind::Boolean | ValueKind::Null => value.text.clone(),
        _ => literal(value).map_or("another object".to_owned(), |text| quoted(&text)),
    };
    let (test, code) = (quoted(&host.short_name()), quoted(&(subject + &place.path)));
    let is_thrown = !place.getter.is_empty();
    let code = if is_thrown { format!("an exception from {code} with `{}()`", place.getter) } else { code };
    let evidence = match (original.kind, mutated) {
        (ValueKind::Calls, Some(other)) => format!(
            "in {test}, {code} is called {} times in place of {}, and that is not verified",
            other.text, original.text
        ),
        (_, Some(other)) => {
            format!("{test} can get {code} = {} in place of {}, and does not check it", words(other), words(original))
        }
        (_, None) => {
            format!("{test} can get {code} = {} only without the mutant, and does not check it", words(original))
        }
    };
    Some(Explained { test: Some(host.line(line)), ..Cause::NotChecked.because(evidence) })
}
