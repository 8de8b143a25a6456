//! Stands for `seccomp` and `landlock` on systems that have neither.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

use super::access::{Access, OnLookup};

pub(crate) fn is_available() -> bool {
    false
}

pub(crate) fn spawn(_: &mut Command, _: impl Fn(Access) -> bool, _: Option<OnLookup>) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn confine(_: &mut Command, _: Vec<PathBuf>, _: bool) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}
