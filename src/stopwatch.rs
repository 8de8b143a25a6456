//! Time as work done, so that a limit means the same on a busy machine as on an idle one.

use std::time::{Duration, Instant};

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
    pub fn start(sharers: usize) -> Self {
        Self { wall: Instant::now(), cpu: cpu_time(), sharers: sharers.try_into().unwrap_or(u32::MAX).max(1) }
    }

    /// The CPU time since the start.
    pub fn cpu(&self) -> Duration {
        cpu_time().saturating_sub(self.cpu) / self.sharers
    }

    /// The CPU time, or a part of the wall time if that is more.
    pub fn spent(&self) -> Duration {
        self.cpu().max(self.wall.elapsed() / STRETCH)
    }

    /// What turns a wall time that was measured since the start into that of an idle machine: at most 1.
    pub fn pace(&self) -> f64 {
        self.spent().div_duration_f64(self.wall.elapsed()).min(1.0)
    }
}

fn cpu_time() -> Duration {
    let of = |who| {
        // SAFETY: `rusage` holds only integers, so zeros are a valid value, and the pointer is to a live one.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1_000))
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(of).sum::<Duration>() + of_live_children()
}

#[cfg(target_os = "linux")]
fn of_live_children() -> Duration {
    let of = |pid: u32| {
        let (pid, mut clock) = (pid as libc::pid_t, 0);
        // SAFETY: `timespec` holds only integers, and both pointers are to live values.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            (libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0)
                .then_some(time)
        }?;
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    };
    crate::processes::descendants(std::process::id()).into_iter().filter_map(of).sum()
}

/// Here a child counts only once it has ended.
#[cfg(not(target_os = "linux"))]
fn of_live_children() -> Duration {
    Duration::ZERO
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_child_counts_while_it_is_still_running() {
    use std::io::Read;
    use std::process::{Command, Stdio};
    let script = "i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo; read line";
    let mut child =
        Command::new("sh").args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(of_live_children() > Duration::from_millis(1));
    child.wait().unwrap();
}
