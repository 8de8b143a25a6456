//! Runs a test class until each of its tests has a result, even if some end their JVM.

use std::path::PathBuf;
use std::time::Instant;

use super::ladder::Isolation;
use super::lane::Lane;
use crate::jvm::{ClassReport, ClassRun, Limit, Outcome};
use crate::{Result, Stop};

/// Where a test class runs, and on what code.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub suite: usize,
    pub isolation: Isolation,
    /// The folders of classes that replace the project's own.
    pub overlays: &'a [PathBuf],
    /// After this, no JVM is started for the tests that are left.
    pub deadline: Option<Instant>,
    pub stop: &'a Stop,
}

impl Setting<'_> {
    /// When a test takes the JVM down, the tests after it get the next one.
    pub(crate) fn run(&self, lane: &mut Lane<'_>, run: &ClassRun<'_>) -> Result<ClassReport> {
        let mut all = ClassReport::default();
        loop {
            let done = &all.tests;
            let named: Vec<(&str, Limit)> = match run.only_named {
                true => run.named.iter().filter(|(name, _)| !done.contains_key(*name)).copied().collect(),
                false => run.named.iter().copied().chain(done.keys().map(|name| (&**name, Limit::NONE))).collect(),
            };
            if run.only_named && named.is_empty() {
                return Ok(all);
            }
            let rest = ClassRun { named, ..*run };
            let mut report = lane.run_at(self.isolation, self.suite, self.overlays, &rest, self.stop)?;
            let goes_on = report.lost_jvm()
                && report.outside.outcome < Outcome::OutOfMemory
                && report.tests.keys().any(|name| !done.contains_key(name))
                && self.deadline.is_none_or(|deadline| Instant::now() < deadline);
            report.state.loaded.append(&mut all.state.loaded);
            all.state = report.state;
            all.started_process |= report.started_process;
            all.used_server |= report.used_server;
            all.changes.append(&mut report.changes);
            all.inputs.append(&mut report.inputs);
            all.outside.add(report.outside);
            report.tests.into_iter().for_each(|(name, segment)| all.tests.entry(name).or_default().add(segment));
            if !goes_on {
                return Ok(all);
            }
        }
    }
}
