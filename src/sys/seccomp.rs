//! The kernel layer: a seccomp filter stops each system call that changes something, and mutility answers it.
//!
//! The filter passes to all threads and child processes, needs no privileges, and as a rule leaves reading alone. A process
//! could change a call's arguments after they were checked, so this guards against accidents and not against attacks.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock};
use std::thread;

use parking_lot::{Mutex};
use libc::sock_filter;

use super::access::{Access, Action, OnLookup};
use super::syscalls::{self, ARCHITECTURE, OPENS, STATS, WRITE_FLAGS};

/// Offsets in `seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;
/// The numbers of the x32 calling convention start here.
const FOREIGN_NUMBERS: u32 = 0x4000_0000;
/// Has the kernel hand the core straight from the caller to us and back, from Linux 6.6 on.
const SYNC_WAKE_UP: libc::c_ulong = 1;

/// Whether a process can be supervised here. That takes Linux 5.5, leave to read a child's memory, and that no
/// container manager is supervising us in the same way.
pub(crate) fn is_available() -> bool {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let noted = Arc::clone(&seen);
        let mut probe = Command::new("/bin/sh");
        probe.args(["-c", ": > /dev/zero"]).stdin(Stdio::null()).stderr(Stdio::null());
        let note = move |access| {
            noted.lock().push(access);
            true
        };
        let passes = spawn(&mut probe, note, None).and_then(|mut child| child.wait()).is_ok_and(|status| status.success());
        passes && seen.lock().contains(&Access::File(Action::OVERWRITE, "/dev/zero".into()))
    });
    *WORKS
}

/// Starts `command` so that each of its accesses happens only if `permit` agrees. The child that is returned is the
/// command's parent, and ends when the command does, with its exit code or with 128 plus its signal.
pub(crate) fn spawn(command: &mut Command, permit: impl Fn(Access) -> bool + Send + 'static, on_lookup: Option<OnLookup>) -> io::Result<Child> {
    let (lookups, on_lookup) = (on_lookup.is_some(), on_lookup.unwrap_or_else(|| Box::new(|_| {})));
    // SAFETY: `adopt_orphans` makes only calls that are safe between `fork` and `exec`.
    unsafe { command.pre_exec(adopt_orphans) };
    let (sender, receiver) = std::sync::mpsc::channel();
    thread::Builder::new().spawn(move || receiver.recv().map(|listener| supervise(&listener, permit, &on_lookup)))?;
    // A filter holds for the thread that installs it and for what that starts, so one is used up for it.
    let start = move || {
        _ = sender.send(install(filter(lookups))?);
        command.spawn()
    };
    thread::scope(|scope| scope.spawn(start).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// Puts a process between mutility and the command, which becomes the parent of any daemon that the tests start.
/// Most systems let a process read the memory of its descendants only, and a daemon would cease to be one.
fn adopt_orphans() -> io::Result<()> {
    // SAFETY: These are plain system calls, and the only pointer is to a live local.
    unsafe {
        let mutility = libc::getppid();
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
        let command = match libc::fork() {
            -1 => return Err(io::Error::last_os_error()),
            0 => return Ok(()),
            command => command,
        };
        // These are copies of mutility's own, among them locks and the pipe on which `spawn` waits.
        if libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0) != 0 {
            (0..i32::from(u16::MAX)).for_each(|descriptor| _ = libc::close(descriptor));
        }
        let mut status = 0;
        loop {
            match libc::wait(&mut status) {
                -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => libc::_exit(1),
                ended if ended != command => {}
                // mutility has been killed, so nobody else will end what the tests started.
                _ if libc::getppid() != mutility && libc::getpgrp() == libc::getpid() => _ = libc::kill(0, libc::SIGKILL),
                _ if libc::WIFEXITED(status) => libc::_exit(libc::WEXITSTATUS(status)),
                _ => libc::_exit(128 + libc::WTERMSIG(status)),
            }
        }
    }
}

/// With `lookups`, it also stops the calls that only look a path up.
fn filter(lookups: bool) -> Vec<sock_filter> {
    let instruction = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset| instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0);
    let give = |answer| instruction(libc::BPF_RET | libc::BPF_K, answer, 0, 0);
    // Skips `yes` instructions if the test holds, and `no` otherwise.
    let test = |how, value, yes, no| instruction(libc::BPF_JMP | how | libc::BPF_K, value, yes, no);
    let (ask, allow) = (give(libc::SECCOMP_RET_USER_NOTIF), give(libc::SECCOMP_RET_ALLOW));

    let mut program = vec![load(ARCH), test(libc::BPF_JEQ, ARCHITECTURE, 1, 0), ask];
    program.extend([load(NUMBER), test(libc::BPF_JGE, FOREIGN_NUMBERS, 0, 1), ask]);
    // A signal to the caller's own group, which must work without a supervisor too.
    program.extend([test(libc::BPF_JEQ, libc::SYS_kill as u32, 0, 4), load(ARGUMENTS)]);
    program.extend([test(libc::BPF_JEQ, 0, 0, 1), allow, ask]);
    for &(number, flags) in OPENS.iter().filter(|_| !lookups) {
        program.extend([test(libc::BPF_JEQ, number as u32, 0, 4), load(ARGUMENTS + 8 * flags as u32)]);
        program.extend([test(libc::BPF_JSET, WRITE_FLAGS as u32, 0, 1), ask, allow]);
    }
    for &(number, flags) in STATS.iter().filter(|_| lookups) {
        program.extend([test(libc::BPF_JEQ, number as u32, 0, 4), load(ARGUMENTS + 8 * flags as u32)]);
        program.extend([test(libc::BPF_JSET, libc::AT_EMPTY_PATH as u32, 0, 1), allow, ask]);
    }
    for number in syscalls::watched(lookups) {
        program.extend([test(libc::BPF_JEQ, number as u32, 0, 1), ask]);
    }
    // What goes through io_uring is not seen. Programs do without it, as they must in most containers.
    let missing = give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    program.extend([test(libc::BPF_JEQ, libc::SYS_io_uring_setup as u32, 0, 1), missing, allow]);
    program
}

/// Filters the calling thread, and gives the descriptor on which its calls arrive.
fn install(mut instructions: Vec<sock_filter>) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    // Without the second flag, older kernels slow a filtered process down to guard it against speculation.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` and its instructions outlive the calls, and a descriptor that is returned is new.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        // From Linux 5.19 on, a signal need not interrupt a call that is being checked.
        for flags in [flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, flags] {
            if let listener @ 0.. = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) {
                libc::ioctl(listener as i32, libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP);
                return Ok(OwnedFd::from_raw_fd(listener as i32));
            }
        }
    }
    Err(io::Error::last_os_error())
}

/// Answers calls until no process has the filter. Without a supervisor, each watched call fails.
fn supervise(listener: &OwnedFd, permit: impl Fn(Access) -> bool, on_lookup: &OnLookup) {
    let descriptor = listener.as_raw_fd();
    loop {
        let mut wanted = libc::pollfd { fd: descriptor, events: libc::POLLIN, revents: 0 };
        // SAFETY: `seccomp_notif` holds only integers, and both pointers are to live values of the right types.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if libc::poll(&mut wanted, 1, -1) > 0 && wanted.revents & libc::POLLIN == 0 {
                return;
            }
            // The caller may have been killed since.
            if wanted.revents == 0 || libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) != 0 {
                continue;
            }
            call
        };
        let is_foreign = call.data.arch != ARCHITECTURE || call.data.nr as u32 >= FOREIGN_NUMBERS;
        let number = (!is_foreign).then_some(call.data.nr.into());
        let accesses = syscalls::accesses(call.pid, number, call.data.args, on_lookup);
        let denial = if let [Access::Signal(_)] = accesses[..] { libc::EPERM } else { libc::EACCES };
        let (error, flags) = match accesses.into_iter().all(&permit) {
            true => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            false => (-denial, 0),
        };
        let mut answer = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: The pointer is to a live value of the right type.
        let sent = unsafe { libc::ioctl(descriptor, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) } == 0;
        // A kernel before 5.5 cannot let a call go on.
        if !sent && io::Error::last_os_error().raw_os_error() == Some(libc::EINVAL) {
            return;
        }
    }
}
