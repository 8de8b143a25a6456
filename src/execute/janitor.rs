//! Removes a folder if mutility is killed before it can do so itself.

use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::sys::process::in_own_group;

/// `read` returns when our end of the pipe closes. A JVM that has not halted yet may make the first removal fail.
const SCRIPT: &str = r#"read _; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }"#;

/// A shell that waits for mutility to end. Dropping this dismisses it.
///
/// The copies of a project hold its passwords, as in a filtered resource, and CI jobs upload the state folder even
/// after a run that was killed.
pub(super) struct Janitor(Option<Child>);

impl Janitor {
    /// If the shell cannot start, the folder stays until the next execution removes it.
    pub(super) fn of(folder: &Path) -> Self {
        let mut shell = Command::new("/bin/sh");
        // In a process group of its own, it outlives a signal to ours.
        in_own_group(&mut shell).args(["-c", SCRIPT]).arg(folder);
        Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok())
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = shell.kill().and_then(|()| shell.wait());
        }
    }
}
