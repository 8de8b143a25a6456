//! Stands for `clock`, `files` and `process` on Windows, so that the crate type-checks there. mutility does not work
//! without named pipes and process groups, so [`check`](super::check) stops the program before it calls any of this.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

pub(crate) const DEVICES: [&str; 0] = [];

fn refuse<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "mutility does not run on Windows"))
}

/// All files are alike, since Rust cannot tell their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileId;

impl FileId {
    pub(crate) fn of(_: &Metadata) -> Self {
        Self
    }

    pub(crate) fn at(_: &Path) -> Option<Self> {
        None
    }

    pub(crate) fn of_own_streams() -> Vec<Self> {
        Vec::new()
    }
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

pub(crate) fn days(time: SystemTime) -> [i64; 2] {
    [since_1970(time).as_secs() as i64 / 86_400; 2]
}

pub(crate) fn change_times(file: &Metadata) -> [(i64, i64); 2] {
    let time = file.modified().map(since_1970).unwrap_or_default();
    [(time.as_secs() as i64, time.subsec_nanos().into()); 2]
}

pub(crate) fn changed_since(file: &Metadata, time: SystemTime) -> bool {
    file.modified().map_or(true, |modified| modified > time)
}

pub(crate) fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(str::from_utf8(bytes).unwrap_or_default())
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_sticky(_: &Path) -> bool {
    false
}

pub(crate) fn is_locked(_: &File) -> bool {
    false
}

pub(crate) fn private_folder(_: &str) -> io::Result<TempDir> {
    refuse()
}

pub(crate) fn make_pipe(_: &Path) -> io::Result<()> {
    refuse()
}

pub(crate) fn symlink(_: impl AsRef<Path>, _: impl AsRef<Path>) -> io::Result<()> {
    refuse()
}

pub(crate) fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    refuse()
}

pub(crate) fn descendants(_: u32) -> Vec<u32> {
    Vec::new()
}

pub(crate) fn in_own_group(command: &mut Command) -> &mut Command {
    command
}

pub(crate) fn ending_with_us(command: &mut Command) -> &mut Command {
    command
}

pub(crate) fn kill(_: u32) {}

pub(crate) fn kill_group(_: u32) {}

pub(crate) fn is_within(_: i32, _: u32) -> bool {
    false
}

pub(crate) fn physical_memory() -> u64 {
    0
}

pub(crate) fn cpu_time() -> Duration {
    Duration::ZERO
}
