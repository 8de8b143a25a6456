//! A process that mutility has started, with all that it starts in turn.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::sys::process::{descendants, kill, kill_group};

/// A running JVM. Dropping it ends the JVM and everything that it started.
pub struct Process {
    /// It leads a process group.
    child: Child,
    /// Whether the child only waits for the JVM, and ends after it.
    is_parent: bool,
    is_starting: Arc<AtomicBool>,
    /// Whether it has more rights than a mutant may have.
    pub(crate) only_for_learning: bool,
    afterwards: Option<Box<dyn FnOnce() + Send + Sync>>,
}

impl Process {
    pub(super) fn new(
        child: Child,
        is_parent: bool,
        is_starting: Arc<AtomicBool>,
        afterwards: impl FnOnce() + Send + Sync + 'static,
    ) -> Self {
        Self { child, is_parent, is_starting, only_for_learning: false, afterwards: Some(Box::new(afterwards)) }
    }

    /// Ends what [`Launch::starts_up`](super::Launch::starts_up) began.
    pub(crate) fn note_started(&self) {
        self.is_starting.store(false, Relaxed);
    }

    /// How it has ended, if it has. A signal that ended it may show as an exit code, 128 higher.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let leader = self.child.id();
        // Some may have left the group.
        let started = if matches!(self.child.try_wait(), Ok(None)) { descendants(leader) } else { Vec::new() };
        started.iter().copied().for_each(kill);
        // Only when the JVM has gone are its ports and files free.
        if self.is_parent && !started.is_empty() {
            _ = self.child.wait();
        }
        kill_group(leader);
        _ = self.child.wait();
        self.afterwards.take().into_iter().for_each(|afterwards| afterwards());
    }
}
