//! What a session can record besides coverage and infection.

use std::time::Duration;

use crate::jvm::Limit;
use crate::weave::Draft;

#[derive(Default)]
pub(crate) struct Recorders<'r, 's> {
    /// The methods that tests enter, and the files and variables that they read.
    pub dependencies: bool,
    /// The statements that tests execute, and the stack traces of their failures.
    pub statements: Option<StatementProbes<'r, 's>>,
}

/// A session that records statements expects failing tests, also ones that loop or end the JVM.
pub(crate) struct StatementProbes<'r, 's> {
    /// The main sources with their probes. Those that javac rejects are taken out.
    pub drafts: &'r mut [Draft<'s>],
    pub count: usize,
    pub rules: FailureRules,
}

#[derive(Clone, Copy)]
pub(crate) struct FailureRules {
    /// When a test counts as endless.
    pub limit: Limit,
    /// When it counts as blocked.
    pub patience: Duration,
    pub check: FailureCheck,
}

/// How far a failure is checked against a JVM that is set up as the build would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureCheck {
    None,
    /// Its class runs there alone, without the tests that looped.
    Quick,
    /// Its class runs there alone, and again after so much of the classes before it.
    Full(Duration),
}
