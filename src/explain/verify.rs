//! Checks new tests on the project's own classes, and on mutants that are spliced in.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::addition::Addition;
use super::host::Host;
use super::rig::{Code, Rig};
use crate::Result;
use crate::execute::{Isolation, TestClasses};
use crate::jvm::{ClassReport, Input, Outcome};

/// How often the class of a new test must pass in newly loaded classes, before it runs in a new JVM.
const REPEATS: usize = 2;

/// A test that has passed alone without a mutant.
pub(super) struct Candidate<'s> {
    pub host: Host<'s>,
    pub addition: Addition,
    classes: Arc<TestClasses>,
}

impl<'s> Candidate<'s> {
    /// Gives nothing unless the test compiles with no new kind of warning, passes, and does not read the clock.
    pub(super) fn new(rig: &mut Rig<'_, '_>, host: &Host<'s>, addition: Addition) -> Result<Option<Self>> {
        let Ok(classes) = rig.compile_alone(host, &addition)? else { return Ok(None) };
        // A build may treat any warning as an error, unless the file has one of that kind already.
        if !classes.warnings.is_empty()
            && !rig.compile(host, &[])?.is_ok_and(|present| classes.warnings.is_subset(&present.warnings))
        {
            return Ok(None);
        }
        let candidate = Self { host: host.clone(), addition, classes };
        let report = candidate.run(rig, None)?;
        Ok((candidate.has_passed(&report) && !report.inputs.contains(&Input::Date)).then_some(candidate))
    }

    pub(super) fn kills(&self, rig: &mut Rig<'_, '_>, spliced: &TempDir) -> Result<bool> {
        Ok(self.run(rig, Some(spliced))?.tests.get(&self.addition.name).is_some_and(|it| it.outcome == Outcome::Failed))
    }

    fn has_passed(&self, report: &ClassReport) -> bool {
        let own = report.tests.get(&self.addition.name);
        own.is_some_and(|own| own.outcome == Outcome::Passed && !own.was_aborted)
            && report.outside.outcome == Outcome::Passed
    }

    fn run(&self, rig: &mut Rig<'_, '_>, spliced: Option<&TempDir>) -> Result<ClassReport> {
        let overlays =
            [self.classes.path()].into_iter().chain(spliced.map(TempDir::path)).map(Path::to_owned).collect();
        rig.unload();
        let class = (self.host.suite, &*self.host.run_class);
        rig.run(class, &[&self.addition.name], Isolation::Fresh, &Code { overlays, switch: None }, None)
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
