//! Checks new tests on the project's own classes, and on mutants that are spliced in.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::addition::Addition;
use super::host::Host;
use super::rig::{Code, Rig};
use crate::Result;
use crate::execute::{Isolation, TestClasses};
use crate::jvm::{ClassReport, Input, Outcome, Variation};

/// How often the class of a new test must pass in newly loaded classes, before it runs in a new JVM.
const REPEATS: usize = 2;
/// Seven steps of so many minutes meet every day of the week, all times of day and year, and ten years.
const LEAP: u32 = (540 * 24 + 3) * 60 + 25;

/// A test that has passed alone without a mutant.
pub(super) struct Candidate<'s> {
    pub host: Host<'s>,
    pub addition: Addition,
    classes: Arc<TestClasses>,
}

impl<'s> Candidate<'s> {
    /// Gives nothing unless the test compiles with no new kind of warning, and passes, also on other days.
    pub(super) fn new(rig: &mut Rig<'_, '_>, host: &Host<'s>, addition: Addition) -> Result<Option<Self>> {
        let Ok(classes) = rig.compile_alone(host, &addition)? else { return Ok(None) };
        // A build may treat any warning as an error, unless the file has one of that kind already.
        if !classes.warnings.is_empty()
            && !rig.compile(host, &[])?.is_ok_and(|present| classes.warnings.is_subset(&present.warnings))
        {
            return Ok(None);
        }
        let candidate = Self { host: host.clone(), addition, classes };
        let report = candidate.run(rig, None, &[0])?;
        let reads_clock = report.inputs.contains(&Input::Date);
        let holds = candidate.has_passed(&report)
            && (!reads_clock
                || candidate.has_passed(&candidate.run(rig, None, &[1, 2, 3, 4, 5, 6, 7].map(|it| it * LEAP))?));
        Ok(holds.then_some(candidate))
    }

    pub(super) fn kills(&self, rig: &mut Rig<'_, '_>, spliced: &TempDir) -> Result<bool> {
        Ok(self
            .run(rig, Some(spliced), &[0])?
            .tests
            .get(&self.addition.name)
            .is_some_and(|it| it.outcome == Outcome::Failed))
    }

    fn has_passed(&self, report: &ClassReport) -> bool {
        let own = report.tests.get(&self.addition.name);
        own.is_some_and(|own| own.outcome == Outcome::Passed && !own.was_aborted)
            && report.outside.outcome == Outcome::Passed
    }

    /// Runs it in new classes with the clock ahead by each of these `minutes`, until it fails. Gives the last report.
    fn run(&self, rig: &mut Rig<'_, '_>, spliced: Option<&TempDir>, minutes: &[u32]) -> Result<ClassReport> {
        let overlays =
            [self.classes.path()].into_iter().chain(spliced.map(TempDir::path)).map(Path::to_owned).collect();
        let (code, class) = (Code { overlays, switch: None }, (self.host.suite, &*self.host.run_class));
        let mut report = ClassReport::default();
        rig.unload();
        for &minutes_ahead in minutes {
            let later = (minutes_ahead > 0).then(|| Variation { minutes_ahead, ..Variation::default() });
            report = rig.run(class, &[&self.addition.name], Isolation::Fresh, &code, later.as_ref())?;
            if !self.has_passed(&report) {
                break;
            }
        }
        Ok(report)
    }
}

/// Which of the `candidates`, which are all for one file, leave their class green together.
pub(super) fn green(rig: &mut Rig<'_, '_>, candidates: &[&Candidate<'_>]) -> Result<Vec<bool>> {
    if are_green(rig, candidates)? {
        return Ok(vec![true; candidates.len()]);
    }
    let (mut kept, mut verdicts) = (Vec::new(), Vec::new());
    for &candidate in candidates {
        let is_green = candidates.len() > 1 && are_green(rig, &[&kept[..], &[candidate]].concat())?;
        kept.extend(is_green.then_some(candidate));
        verdicts.push(is_green);
    }
    Ok(verdicts)
}

fn are_green(rig: &mut Rig<'_, '_>, candidates: &[&Candidate<'_>]) -> Result<bool> {
    let Some(host) = candidates.first().map(|first| &first.host) else { return Ok(true) };
    let Ok(classes) = rig.compile(host, &Vec::from_iter(candidates.iter().map(|it| &it.addition)))? else {
        return Ok(false);
    };
    let code = Code { overlays: vec![classes.path().to_owned()], switch: None };
    for group in candidates.chunk_by(|a, b| a.host.run_class == b.host.run_class) {
        for isolation in [Isolation::Fresh; REPEATS].into_iter().chain([Isolation::OwnJvm]) {
            rig.unload();
            let report = rig.run((host.suite, &group[0].host.run_class), &[], isolation, &code, None)?;
            let failed_before = |name: &str| {
                rig.session
                    .placed_tests()
                    .any(|(test, _, level)| test.name == name && (test.set_aside || level > isolation))
            };
            if !group.iter().all(|it| it.has_passed(&report)) || !report.failing().into_iter().all(failed_before) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
