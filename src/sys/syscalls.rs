//! The system calls that change something or look a path up, and what their arguments say.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::c_long;

use super::access::{Access, Action, Lookup, OnLookup, resolve_visiting};

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
pub(crate) const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
/// A file that is opened with none of these is only read.
pub(crate) const WRITE_FLAGS: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;
/// The calls that matter only with [`WRITE_FLAGS`], and which argument holds their flags.
pub(crate) const OPENS: &[(c_long, usize)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];
/// Memory is read in pieces of this size, which never reach into a page that may be missing.
const PIECE: usize = 512;

/// Which arguments name a file.
#[derive(Clone, Copy)]
enum Place {
    /// A path.
    Named(usize),
    /// A folder's descriptor, with a path in the next argument. Without a path, the descriptor itself is meant.
    At(usize),
    /// A descriptor in the first argument.
    Open,
}

/// Whether a link at the end of a path is followed.
#[derive(Clone, Copy)]
enum Links {
    Follow,
    Keep,
    /// Unless this argument has `AT_SYMLINK_NOFOLLOW`.
    ByFlags(usize),
}

#[derive(Clone, Copy)]
enum Call {
    Change(Action, Place, Links),
    /// With the flags in this argument.
    Open(Place, usize),
    /// With the flags in a structure.
    Open2,
    Rename(Place, Place),
    Link(Place, Place),
    Bind,
    Connect,
    Signal,
    SignalByDescriptor,
    /// Changes nothing.
    Look(Place),
    Start(Place),
}

use Action::{Create, Delete, SetAttributes};
use Call::Change;
use Links::{ByFlags, Follow, Keep};
use Place::{At, Named};

const CALLS: &[(c_long, Call)] = &[
    (libc::SYS_openat, Call::Open(At(0), 2)),
    (libc::SYS_openat2, Call::Open2),
    (libc::SYS_truncate, Change(Action::Write { create: false, append: false }, Named(0), Follow)),
    (libc::SYS_mkdirat, Change(Create, At(0), Keep)),
    (libc::SYS_mknodat, Change(Create, At(0), Keep)),
    (libc::SYS_symlinkat, Change(Create, At(1), Keep)),
    (libc::SYS_unlinkat, Change(Delete, At(0), Keep)),
    (libc::SYS_linkat, Call::Link(At(0), At(2))),
    (RENAMEAT, Call::Rename(At(0), At(2))),
    (libc::SYS_renameat2, Call::Rename(At(0), At(2))),
    (libc::SYS_fchmod, Change(SetAttributes, Place::Open, Follow)),
    (libc::SYS_fchmodat, Change(SetAttributes, At(0), Follow)),
    (FCHMODAT2, Change(SetAttributes, At(0), ByFlags(3))),
    (libc::SYS_fchown, Change(SetAttributes, Place::Open, Follow)),
    (libc::SYS_fchownat, Change(SetAttributes, At(0), ByFlags(4))),
    (libc::SYS_utimensat, Change(SetAttributes, At(0), ByFlags(3))),
    (libc::SYS_setxattr, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_lsetxattr, Change(SetAttributes, Named(0), Keep)),
    (libc::SYS_fsetxattr, Change(SetAttributes, Place::Open, Follow)),
    (SETXATTRAT, Change(SetAttributes, At(0), ByFlags(2))),
    (libc::SYS_removexattr, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_lremovexattr, Change(SetAttributes, Named(0), Keep)),
    (libc::SYS_fremovexattr, Change(SetAttributes, Place::Open, Follow)),
    (REMOVEXATTRAT, Change(SetAttributes, At(0), ByFlags(2))),
    (libc::SYS_execve, Call::Start(Named(0))),
    (libc::SYS_execveat, Call::Start(At(0))),
    (libc::SYS_bind, Call::Bind),
    (libc::SYS_connect, Call::Connect),
    (libc::SYS_kill, Call::Signal),
    (libc::SYS_tkill, Call::Signal),
    (libc::SYS_tgkill, Call::Signal),
    (libc::SYS_rt_sigqueueinfo, Call::Signal),
    (libc::SYS_rt_tgsigqueueinfo, Call::Signal),
    (libc::SYS_pidfd_send_signal, Call::SignalByDescriptor),
];

/// Calls that the `libc` crate does not name on both architectures.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;

/// The older forms, which newer architectures lack.
#[cfg(target_arch = "x86_64")]
const OLDER_CALLS: &[(c_long, Call)] = &[
    (libc::SYS_open, Call::Open(Named(0), 1)),
    (libc::SYS_creat, Change(Action::OVERWRITE, Named(0), Follow)),
    (libc::SYS_mkdir, Change(Create, Named(0), Keep)),
    (libc::SYS_mknod, Change(Create, Named(0), Keep)),
    (libc::SYS_symlink, Change(Create, Named(1), Keep)),
    (libc::SYS_unlink, Change(Delete, Named(0), Keep)),
    (libc::SYS_rmdir, Change(Delete, Named(0), Keep)),
    (libc::SYS_link, Call::Link(Named(0), Named(1))),
    (libc::SYS_rename, Call::Rename(Named(0), Named(1))),
    (libc::SYS_chmod, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_chown, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_lchown, Change(SetAttributes, Named(0), Keep)),
    (libc::SYS_utime, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_utimes, Change(SetAttributes, Named(0), Follow)),
    (libc::SYS_futimesat, Change(SetAttributes, At(0), Follow)),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_CALLS: &[(c_long, Call)] = &[];

/// The calls that take an open file in place of a path if this argument has `AT_EMPTY_PATH`, as `fstat` does.
pub(crate) const STATS: &[(c_long, usize)] = &[(libc::SYS_newfstatat, 3), (libc::SYS_statx, 2)];

/// The calls other than `open` that only look a path up.
const LOOKUPS: &[(c_long, Call)] = &[
    (libc::SYS_newfstatat, Call::Look(At(0))),
    (libc::SYS_statx, Call::Look(At(0))),
    (libc::SYS_faccessat, Call::Look(At(0))),
    (libc::SYS_faccessat2, Call::Look(At(0))),
    (libc::SYS_readlinkat, Call::Look(At(0))),
    (libc::SYS_chdir, Call::Look(Named(0))),
    (libc::SYS_statfs, Call::Look(Named(0))),
    (libc::SYS_inotify_add_watch, Call::Look(Named(1))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, Call::Look(Named(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_lstat, Call::Look(Named(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, Call::Look(Named(0))),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_readlink, Call::Look(Named(0))),
];

/// The numbers of the calls that change something, and with `lookups` also of those that look a path up.
pub(crate) fn watched(lookups: bool) -> impl Iterator<Item = c_long> {
    CALLS.iter().chain(OLDER_CALLS).chain(LOOKUPS.iter().filter(move |_| lookups)).map(|(number, _)| *number)
}

/// What a call of this thread would do. A call of another architecture has no `number`.
pub(crate) fn accesses(thread: u32, number: Option<c_long>, arguments: [u64; 6], on_lookup: &OnLookup) -> Vec<Access> {
    let known = CALLS.iter().chain(OLDER_CALLS).chain(LOOKUPS).find(|(own, _)| Some(*own) == number);
    match known.map(|&(number, call)| Stopped { thread, number, arguments, on_lookup }.accesses(call)) {
        Some(Ok(accesses)) => accesses,
        // The thread has been killed, or gave a bad pointer or descriptor, which the kernel will refuse too.
        Some(Err(error)) if matches!(error.raw_os_error(), Some(libc::ESRCH | libc::EFAULT | libc::ENOENT)) => Vec::new(),
        _ => {
            let program = fs::read_to_string(format!("/proc/{thread}/comm")).unwrap_or_default();
            vec![Access::Unreadable(program.trim().to_owned())]
        }
    }
}

/// A thread that is stopped in a call.
struct Stopped<'a> {
    thread: u32,
    number: c_long,
    arguments: [u64; 6],
    on_lookup: &'a OnLookup,
}

impl Stopped<'_> {
    fn accesses(&self, call: Call) -> io::Result<Vec<Access>> {
        let has = |argument: usize, flag: i32| self.arguments[argument] as i32 & flag != 0;
        Ok(match call {
            Change(action, place, links) => {
                let follow = match links {
                    Follow => true,
                    Keep => false,
                    ByFlags(argument) => !has(argument, libc::AT_SYMLINK_NOFOLLOW),
                };
                vec![Access::File(action, self.path(place, follow)?)]
            }
            Call::Open(place, flags) => self.open(place, self.arguments[flags] as i32)?,
            Call::Open2 => self.open(At(0), u64::from_ne_bytes(self.array(self.arguments[2])?) as i32)?,
            Call::Rename(from, to) => {
                let (from, to) = (self.path(from, false)?, self.path(to, false)?);
                [&from, &to].into_iter().for_each(|path| (self.on_lookup)(Lookup::Moving(path)));
                (self.on_lookup)(Lookup::Replaced(&to));
                let swaps = self.number == libc::SYS_renameat2 && has(4, libc::RENAME_EXCHANGE as i32);
                let back = swaps.then(|| Access::Move { from: to.clone(), to: from.clone() });
                [Access::Move { from, to }].into_iter().chain(back).collect()
            }
            Call::Link(old, new) => {
                let follow = self.number == libc::SYS_linkat && has(4, libc::AT_SYMLINK_FOLLOW);
                let (old, new) = (self.path(old, follow)?, self.path(new, false)?);
                vec![Access::File(Action::HardLink, old), Access::File(Create, new)]
            }
            Call::Bind | Call::Connect => self.socket(matches!(call, Call::Bind))?.into_iter().collect(),
            Call::Look(place) => self.look(place, false),
            Call::Start(place) => [self.look(place, true), vec![Access::Start]].concat(),
            Call::Signal => self.signal(self.arguments[0] as i32),
            Call::SignalByDescriptor => {
                let about = fs::read_to_string(self.in_proc(&format!("fdinfo/{}", self.arguments[0] as i32)))?;
                let target = about.lines().find_map(|line| line.strip_prefix("Pid:")?.trim().parse().ok());
                target.filter(|&target| target > 0).map(Access::Signal).into_iter().collect()
            }
        })
    }

    /// Tells of a place that is read. There is nothing to refuse, even if its path cannot be read.
    fn look(&self, place: Place, opened: bool) -> Vec<Access> {
        self.path(place, true).iter().for_each(|path| (self.on_lookup)(Lookup::Read { path, opened }));
        Vec::new()
    }

    fn open(&self, place: Place, flags: i32) -> io::Result<Vec<Access>> {
        if flags & WRITE_FLAGS == 0 {
            return Ok(self.look(place, true));
        }
        if flags & (libc::O_RDWR | libc::O_TRUNC | libc::O_EXCL) == libc::O_RDWR {
            self.look(place, true);
        }
        let (create, append) = (flags & libc::O_CREAT != 0, flags & (libc::O_APPEND | libc::O_TRUNC) == libc::O_APPEND);
        let action = if create && flags & libc::O_EXCL != 0 { Create } else { Action::Write { create, append } };
        let path = self.path(place, action != Create && flags & libc::O_NOFOLLOW == 0)?;
        if flags & (libc::O_TRUNC | libc::O_EXCL) != 0 {
            (self.on_lookup)(Lookup::Replaced(&path));
        }
        Ok(vec![Access::File(action, path)])
    }

    fn socket(&self, binds: bool) -> io::Result<Option<Access>> {
        let address = self.arguments[1];
        let port = || self.array(address + 2).map(u16::from_be_bytes);
        let peer: SocketAddr = match i32::from(u16::from_ne_bytes(self.array(address)?)) {
            libc::AF_INET => (Ipv4Addr::from(self.array::<4>(address + 4)?), port()?).into(),
            libc::AF_INET6 => (Ipv6Addr::from(self.array::<16>(address + 8)?), port()?).into(),
            libc::AF_UNIX if binds => {
                let mut name = self.text(address + 2)?;
                name.truncate((self.arguments[2] as u32 as usize).saturating_sub(2));
                // A socket without a name, or with an abstract one, is no file.
                let path = (!name.is_empty()).then(|| self.absolute(libc::AT_FDCWD, &name)).transpose()?;
                return Ok(path.map(|path| Access::File(Create, self.resolve(&path, false))));
            }
            _ => return Ok(None),
        };
        Ok(Some(if binds { Access::Bind(peer.port()) } else { Access::Connect(peer) }))
    }

    fn signal(&self, target: i32) -> Vec<Access> {
        let to_thread = [libc::SYS_tgkill, libc::SYS_rt_tgsigqueueinfo].contains(&self.number);
        // Signal 0 only asks whether a process is there. A process in a namespace of its own sees no other.
        let only_asks = self.arguments[if to_thread { 2 } else { 1 }] as i32 == 0;
        let is_apart = || {
            let [own, ours] = [self.in_proc("ns/pid"), "/proc/self/ns/pid".into()].map(fs::read_link);
            own.is_ok_and(|own| ours.is_ok_and(|ours| own != ours))
        };
        if only_asks || is_apart() { Vec::new() } else { vec![Access::Signal(target)] }
    }

    fn path(&self, place: Place, follow: bool) -> io::Result<PathBuf> {
        let (folder, pointer) = match place {
            Named(path) => (libc::AT_FDCWD, self.arguments[path]),
            At(folder) => (self.arguments[folder] as i32, self.arguments[folder + 1]),
            Place::Open => (self.arguments[0] as i32, 0),
        };
        let name = if pointer == 0 { Vec::new() } else { self.text(pointer)? };
        let path = self.absolute(folder, &name)?;
        Ok(if name.is_empty() { path } else { self.resolve(&path, follow) })
    }

    fn resolve(&self, path: &Path, follow: bool) -> PathBuf {
        resolve_visiting(path, follow, self.thread, self.on_lookup)
    }

    fn absolute(&self, folder: i32, name: &[u8]) -> io::Result<PathBuf> {
        let name = Path::new(OsStr::from_bytes(name));
        if name.is_absolute() {
            return Ok(name.to_owned());
        }
        let link = self.in_proc(&if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") });
        // A pipe or a socket has a name such as `pipe:[7]`, which this leaves beneath /proc.
        let start = link.with_file_name("").join(fs::read_link(&link)?);
        Ok(if name.as_os_str().is_empty() { start } else { start.join(name) })
    }

    fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }

    /// The C string at `address`, or so much of it that the kernel will refuse it as too long.
    fn text(&self, address: u64) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        while text.len() <= libc::PATH_MAX as usize {
            let (next, mut piece) = (address + text.len() as u64, [0; PIECE]);
            let piece = &mut piece[next as usize % PIECE..];
            self.read(next, piece)?;
            text.extend(piece.iter().take_while(|&&byte| byte != 0));
            if piece.contains(&0) {
                break;
            }
        }
        Ok(text)
    }

    fn array<const N: usize>(&self, address: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read(address, &mut bytes).map(|()| bytes)
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
        // SAFETY: `local` describes `bytes`, and the kernel checks the other process's address.
        match unsafe { libc::process_vm_readv(self.thread as i32, &local, 1, &remote, 1, 0) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}
