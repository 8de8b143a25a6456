//! Makes the machine look like one whose kernel or container offers less.

use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::c_long;

#[derive(Clone, Copy)]
pub enum System {
    /// As it is.
    Whole,
    /// With neither Landlock nor new namespaces, as in many containers.
    OnlySeccomp,
    OnlyLandlock,
    /// With no help from the kernel.
    Bare,
}

impl System {
    /// Has the missing system calls fail for `command` and for all that it starts.
    pub fn apply(self, command: &mut Command) {
        let missing: &[c_long] = match self {
            Self::Whole => return,
            Self::OnlySeccomp => &[libc::SYS_landlock_create_ruleset, libc::SYS_unshare],
            Self::OnlyLandlock => &[libc::SYS_seccomp, libc::SYS_unshare],
            Self::Bare => &[libc::SYS_landlock_create_ruleset, libc::SYS_seccomp, libc::SYS_unshare],
        };
        let step = |code: u32, k: u32, jf| libc::sock_filter { code: code as u16, jt: 0, jf, k };
        let fail = step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0);
        let mut filter = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
        filter.extend(missing.iter().flat_map(|&call| [step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1), fail]));
        filter.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
        // SAFETY: The closure makes two system calls, with a pointer to data that it owns.
        unsafe {
            command.pre_exec(move || {
                let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                match libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) {
                    0 => Ok(()),
                    _ => Err(std::io::Error::last_os_error()),
                }
            });
        }
    }
}
