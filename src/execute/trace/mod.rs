//! Execution for fault localization: what failing and passing tests execute, and what mutants change in them.

mod data;

pub use data::{
    Assertion, Change, Ending, Failure, Frame, Impacts, Level, Options, Row, RowStatus, SetAside, Spectrum, Statement,
    Test,
};

use super::wire::Request;

/// What a worker needs to know to trace a test class.
#[derive(Clone, Debug)]
pub(super) struct Tracing {
    /// The folder that holds the scratch copies, whose names must not get into messages.
    work_dir: String,
    /// How many statement probes there are.
    probes: usize,
    /// The tests that must end at their first failed assertion.
    strict: Vec<String>,
}

impl Tracing {
    pub(super) fn write(tracing: Option<&Self>, request: &mut Request) {
        request.int(tracing.is_some().into());
        if let Some(tracing) = tracing {
            request.text(&tracing.work_dir).count(tracing.probes).texts(&tracing.strict);
        }
    }
}
