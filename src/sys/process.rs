//! Processes, their groups and what they use.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

/// The children of a process, their children and so on, parents first. Only Linux tells; elsewhere there are none.
pub(crate) fn descendants(ancestor: u32) -> Vec<u32> {
    let (mut found, mut next) = (children(ancestor), 0);
    while let Some(&process) = found.get(next) {
        found.extend(children(process));
        next += 1;
    }
    found
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Has the command lead a process group of its own, which a signal to ours does not reach.
pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// On Linux, has the command die with the calling thread, even after `kill -9`.
pub(crate) fn ending_with_us(command: &mut Command) -> &mut Command {
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    command
}

pub(crate) fn kill(process: u32) {
    // SAFETY: `kill` takes no pointers.
    real_id(process).into_iter().for_each(|process| _ = unsafe { libc::kill(process, libc::SIGKILL) });
}

/// Kills the process group that `leader` leads, if it leads one. A group's id is not reused while any process is in it.
pub(crate) fn kill_group(leader: u32) {
    // SAFETY: `killpg` takes no pointers.
    real_id(leader).into_iter().for_each(|group| _ = unsafe { libc::killpg(group, libc::SIGKILL) });
}

/// 0 would mean our own group, and 1 every process.
fn real_id(id: u32) -> Option<libc::pid_t> {
    id.try_into().ok().filter(|&id| id > 1)
}

/// Whether a signal to `target`, numbered as for `kill`, reaches nothing but what `leader` has started.
pub(crate) fn is_within(target: i32, leader: u32) -> bool {
    // SAFETY: `getpgid` takes no pointers.
    let group_of = |process: i32| unsafe { libc::getpgid(process) };
    let group = match target {
        0 => return true,
        -1 => return false,
        ..0 => target.wrapping_neg(),
        _ => group_of(target),
    };
    // SAFETY: `killpg` takes no pointers, and signal 0 only asks whether the group is there.
    let is_gone = || group < 0 || unsafe { libc::killpg(group, 0) } != 0;
    group == leader as i32 || descendants(leader).into_iter().any(|own| group_of(own as i32) == group) || is_gone()
}

/// The machine's memory, in bytes.
pub(crate) fn physical_memory() -> u64 {
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    let (pages, size) = unsafe { (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE)) };
    pages.max(0) as u64 * size.max(0) as u64
}

/// The CPU time of this process and of the programs that it has started.
pub(crate) fn cpu_time() -> Duration {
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
    descendants(std::process::id()).into_iter().filter_map(of).sum()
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
