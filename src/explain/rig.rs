//! What one worker compiles and runs generated tests with.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::host::Host;
use crate::execute::{Isolation, Lane, Session, Setting, TestCompiler};
use crate::jvm::compiler::CompileError;
use crate::jvm::{ClassReport, ClassRun, Limit, Slot, Switch, Variation};
use crate::{Result, Stop};

/// For generated inputs, which have no baseline to be measured against.
const LIMIT: Limit =
    Limit { suspect: 2_000_000, grace: Duration::from_millis(200), certain: 20_000_000, ..Limit::NONE };
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Rig<'r, 'a> {
    pub session: &'r Session<'a>,
    pub lane: &'r mut Lane<'a>,
    pub stop: &'r Stop,
    /// By the path of a test source.
    compilers: BTreeMap<String, TestCompiler<'a>>,
}

/// The classes that a run loads, and the mutant that is switched on in them.
#[derive(Clone, Default)]
pub(super) struct Code {
    pub overlays: Vec<PathBuf>,
    pub switch: Option<Switch>,
}

impl<'r, 'a> Rig<'r, 'a> {
    pub(super) fn new(session: &'r Session<'a>, lane: &'r mut Lane<'a>, stop: &'r Stop) -> Self {
        Self { session, lane, stop, compilers: BTreeMap::new() }
    }

    /// Compiles another text of the host's file.
    pub(super) fn compile(&mut self, host: &Host<'_>, text: &str) -> Result<Result<TempDir, Vec<CompileError>>> {
        let compiler = match self.compilers.entry(host.source.path().to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.session.test_compiler(host.suite, host.source, self.stop)?),
        };
        compiler.compile(host.source, text, self.stop)
    }

    /// Has the next runs load their classes anew.
    pub(super) fn unload(&mut self) {
        [Slot::Warm, Slot::Fresh].into_iter().for_each(|slot| self.lane.unload(slot));
    }

    /// Runs the `tests` of a class, or all its tests if none is named. Warm and fresh classes keep the `code` that they were
    /// loaded with.
    pub(super) fn run(
        &mut self,
        (suite, class): (usize, &str),
        tests: &[&str],
        isolation: Isolation,
        code: &Code,
        variation: Option<&Variation>,
    ) -> Result<ClassReport> {
        let own = self.session.tests().filter(|test| *test.class == *class);
        let slowest = own.map(|test| test.duration).max().unwrap_or_default();
        let run = ClassRun {
            switch: code.switch,
            named: tests.iter().map(|&name| (name, Limit { grace: LIMIT.grace + 5 * slowest, ..LIMIT })).collect(),
            only_named: !tests.is_empty(),
            variation,
            ..ClassRun::whole(class, [], PATIENCE + self.session.cold_time(class).saturating_mul(3))
        };
        Setting { suite, isolation, overlays: &code.overlays, deadline: None, stop: self.stop }.run(self.lane, &run)
    }
}
