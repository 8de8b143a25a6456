//! Measures the CPU time and memory of processes.

use std::time::Duration;
use std::{io, mem};

/// What a process, or all of its finished children, have used.
pub struct Usage {
    pub cpu: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    pub fn of(who: libc::c_int) -> io::Result<Self> {
        // SAFETY: `rusage` holds only integers, so zeros are a valid value.
        let mut usage: libc::rusage = unsafe { mem::zeroed() };
        // SAFETY: the pointer is to a live `rusage`.
        if unsafe { libc::getrusage(who, &mut usage) } != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(usage.into())
    }
}

impl From<libc::rusage> for Usage {
    fn from(usage: libc::rusage) -> Self {
        let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1_000);
        let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
        Self { cpu: duration(usage.ru_utime) + duration(usage.ru_stime), peak_bytes: usage.ru_maxrss as u64 * unit }
    }
}
