//! Exit codes, and the turning of errors and panics into them.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use super::console;
use crate::{Error, ErrorKind, Result};

/// How the process ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
    BadProject = 3,
    Internal = 70,
    Interrupted = 130,
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Input => Self::BadInput,
            ErrorKind::Project => Self::BadProject,
            ErrorKind::Internal => Self::Internal,
            ErrorKind::Interrupted => Self::Interrupted,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Makes a panic in any thread read like any other internal error.
pub(super) fn report_panics() {
    let with_backtrace = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0") {
            with_backtrace(info);
        }
        let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
        let message = info.payload_as_str().unwrap_or("no message");
        console::error(&Error::internal(format_args!("internal error{place}: {message}")));
    }));
}

/// Runs a command to its exit code, and prints its error if it has one.
pub(super) fn guarded(command: impl FnOnce() -> Result<Exit>) -> Exit {
    match panic::catch_unwind(AssertUnwindSafe(command)) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => {
            console::error(&error);
            error.kind().into()
        }
        Err(_) => Exit::Internal,
    }
}
