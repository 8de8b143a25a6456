//! What only Unix can do with files, or say of them.

use std::ffi::{CString, OsStr};
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
pub(crate) use std::os::unix::fs::symlink;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tempfile::TempDir;

/// Writing to these changes no file.
pub(crate) const DEVICES: [&str; 8] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"];

/// The numbers of a file's device and inode, which stay the same under any name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileId(u64, u64);

impl FileId {
    pub(crate) fn of(file: &Metadata) -> Self {
        Self(file.dev(), file.ino())
    }

    /// Of a link itself, and not of what it leads to.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().map(|file| Self::of(&file))
    }

    /// Of where our standard output and standard error go.
    pub(crate) fn of_own_streams() -> Vec<Self> {
        let of = |stream: BorrowedFd<'_>| File::from(stream.try_clone_to_owned().ok()?).metadata().ok();
        [of(io::stdout().as_fd()), of(io::stderr().as_fd())].iter().flatten().map(Self::of).collect()
    }
}

/// When a file's content and when its status last changed, in seconds and nanoseconds.
pub(crate) fn change_times(file: &Metadata) -> [(i64, i64); 2] {
    [(file.mtime(), file.mtime_nsec()), (file.ctime(), file.ctime_nsec())]
}

/// Whether a file has been changed or put in another's place after `time`.
pub(crate) fn changed_since(file: &Metadata, time: SystemTime) -> bool {
    UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32) > time
}

pub(crate) fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Whether it has the mode bit of folders such as `/tmp`, in which no program expects to be alone.
pub(crate) fn is_sticky(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|it| it.permissions().mode() & 0o1000 != 0)
}

/// Makes a temporary folder that no other user may enter.
pub(crate) fn private_folder(prefix: &str) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir()
}

/// Makes a named pipe that only this user can open.
pub(crate) fn make_pipe(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: The pointer is to a C string that outlives the call.
    if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Does not move the file's position, so several threads may read at once.
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

/// Whether another process holds a lock of the kind that Java takes.
pub(crate) fn is_locked(file: &File) -> bool {
    // SAFETY: `flock` holds only integers, so zeros are a valid value, and the pointer is to a live one.
    unsafe {
        let mut lock: libc::flock = std::mem::zeroed();
        lock.l_type = libc::F_WRLCK as _;
        libc::fcntl(file.as_raw_fd(), libc::F_GETLK, &mut lock) == 0 && lock.l_type != libc::F_UNLCK as libc::c_short
    }
}
