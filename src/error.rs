//! The one error type: what happened, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an [`Error`] is. The command line turns this into its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Bad usage or input, or a missing tool.
    Input,
    /// The project does not build, or its tests cannot serve as a baseline.
    Project,
    /// A fault in mutility itself.
    Internal,
    /// The user asked to stop before there was any result.
    Interrupted,
}

/// A failure with its cause and a remedy.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    remedy: String,
}

impl Error {
    fn new(kind: ErrorKind, cause: impl Display, remedy: impl Display) -> Self {
        Self { kind, cause: cause.to_string(), remedy: remedy.to_string() }
    }

    /// Bad usage or input.
    pub fn input(cause: impl Display, remedy: impl Display) -> Self {
        Self::new(ErrorKind::Input, cause, remedy)
    }

    /// A project that does not build, or whose tests cannot serve as a baseline.
    pub fn project(cause: impl Display, remedy: impl Display) -> Self {
        Self::new(ErrorKind::Project, cause, remedy)
    }

    /// A fault in mutility itself.
    pub fn internal(cause: impl Display) -> Self {
        Self::new(ErrorKind::Internal, cause, "This is a bug in mutility. Please report it with the command you ran.")
    }

    /// The user asked to stop before there was any result.
    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted", "Run the command again to start over.")
    }

    /// The same error in other words.
    pub(crate) fn with_cause(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    /// Whose problem this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What happened, and where.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do next.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}

/// Names the action and the path in a failed file operation.
pub(crate) trait IoContext<T> {
    /// `action` is a verb that fits "cannot … PATH", such as "read".
    fn at(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn at(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let remedy = match error.kind() {
                io::ErrorKind::NotFound => "Check the path.",
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "Free some disk space and try again.",
                _ => "Check the path and its permissions.",
            };
            Error::input(format_args!("cannot {action} {}: {error}", path.display()), remedy)
        })
    }
}
