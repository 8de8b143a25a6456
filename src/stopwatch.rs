//! Time as work done, so that a limit means the same on a busy machine as on an idle one.

use std::time::{Duration, Instant};

use crate::sys::process::cpu_time;

/// Code that sleeps or is blocked uses no CPU, and still has to end. So one part in this many of the wall time counts
/// in any case, and load changes nothing until it makes the machine that many times slower.
const STRETCH: u32 = 3;

/// Counts the CPU time of this process and of the programs that it has started.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    wall: Instant,
    cpu: Duration,
    sharers: u32,
}

impl Stopwatch {
    /// For one of `sharers` pieces of work that go on at once, and are taken to use equal parts.
    pub(crate) fn start(sharers: usize) -> Self {
        Self { wall: Instant::now(), cpu: cpu_time(), sharers: sharers.try_into().unwrap_or(u32::MAX).max(1) }
    }

    /// The CPU time since the start.
    pub(crate) fn cpu(&self) -> Duration {
        cpu_time().saturating_sub(self.cpu) / self.sharers
    }

    /// The CPU time, or a part of the wall time if that is more.
    pub(crate) fn spent(&self) -> Duration {
        self.cpu().max(self.wall.elapsed() / STRETCH)
    }

    /// What turns a wall time that was measured since the start into that of an idle machine: at most 1.
    pub(crate) fn pace(&self) -> f64 {
        self.spent().div_duration_f64(self.wall.elapsed()).min(1.0)
    }
}
