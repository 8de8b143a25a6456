//! What a test's process is about to do to the world around it.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// The kernel gives up on a path after as many links.
const MOST_LINKS: usize = 40;

/// A way to change one file, folder or link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// Makes it, and fails if it is there.
    Create,
    /// Opens it for writing. With `create`, it is made if it is missing.
    Write {
        create: bool,
        append: bool,
    },
    Delete,
    /// Changes its permissions, owner, times or extended attributes.
    SetAttributes,
    /// Gives it a second name, through which it could be written.
    HardLink,
}

impl Action {
    /// Opens it for writing from its start, and makes it if it is missing.
    pub(crate) const OVERWRITE: Self = Self::Write { create: true, append: false };
}

/// One attempt of a process. Paths are [resolved](resolve).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    File(Action, PathBuf),
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Listens on a port.
    Bind(u16),
    Connect(SocketAddr),
    /// Sends a signal to a process, or to a group of them if the number is not positive, as for `kill`.
    Signal(i32),
    /// Starts a program.
    Start,
    /// A change by the program of this name, whose arguments cannot be read.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only seccomp reads arguments"))]
    Unreadable(String),
}

/// Completes "tried to …".
impl Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(Action::Create, path) => write!(f, "create {}", path.display()),
            Self::File(Action::Write { .. }, path) => write!(f, "write {}", path.display()),
            Self::File(Action::Delete, path) => write!(f, "delete {}", path.display()),
            Self::File(Action::SetAttributes, path) => write!(f, "change the attributes of {}", path.display()),
            Self::File(Action::HardLink, path) => write!(f, "make a hard link to {}", path.display()),
            Self::Move { from, .. } => write!(f, "move {}", from.display()),
            Self::Bind(port) => write!(f, "listen on port {port}"),
            Self::Connect(address) => write!(f, "connect to {address}"),
            Self::Signal(_) => write!(f, "signal a process that the tests did not start"),
            Self::Start => write!(f, "start a process"),
            Self::Unreadable(program) => write!(f, "change something through the program {program}"),
        }
    }
}

/// A real path that a process is about to use.
#[derive(Clone, Copy)]
pub(crate) enum Lookup<'a> {
    /// It is on the way to another, or is the end of that way.
    Entry(&'a Path),
    /// It is about to be moved, with all that is in it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only seccomp reports it"))]
    Moving(&'a Path),
    /// It is a link that is being followed.
    Link(&'a Path),
    /// It is about to get new content in place of any that it had.
    Replaced(&'a Path),
    /// It is about to be `opened` for reading, or else asked about.
    Read { path: &'a Path, opened: bool },
}

/// Is told of each lookup before it happens.
pub(crate) type OnLookup = Box<dyn Fn(Lookup<'_>) + Send>;

/// What the absolute `path` leads to for the process `caller`, with no links and no `..` left in it. Its end need
/// not exist. A link at the very end is followed only if `follow` is set.
pub(crate) fn resolve(path: &Path, follow: bool, caller: u32) -> PathBuf {
    resolve_visiting(path, follow, caller, |_| {})
}

/// Like [`resolve`], but tells of each entry on the way before it looks at that, and of each link.
pub(crate) fn resolve_visiting(path: &Path, follow: bool, caller: u32, tell: impl Fn(Lookup<'_>)) -> PathBuf {
    let names = |path: &Path| path.iter().rev().map(OsString::from).collect::<Vec<_>>();
    let bytes = path.as_os_str().as_encoded_bytes();
    let follow = follow || bytes.ends_with(b"/") || bytes.ends_with(b"/.");
    let (mut resolved, mut pending, mut links) = (PathBuf::new(), names(path), 0..MOST_LINKS);
    while let Some(name) = pending.pop() {
        if name == ".." {
            resolved.pop();
        } else if resolved == Path::new("/proc") && (name == "self" || name == "thread-self") {
            resolved.push(caller.to_string());
        } else if name != "." {
            // The first name of an absolute path is `/`, which starts over.
            resolved.push(name);
            tell(Lookup::Entry(&resolved));
            if (follow || !pending.is_empty())
                && let Ok(target) = fs::read_link(&resolved)
                && links.next().is_some()
            {
                tell(Lookup::Link(&resolved));
                resolved.pop();
                pending.extend(names(&target));
            }
        }
    }
    resolved
}

#[test]
fn a_path_is_resolved_as_the_kernel_would() {
    use std::os::unix::fs::symlink;
    let dir = tempfile::tempdir().unwrap();
    let top = dir.path().canonicalize().unwrap();
    fs::create_dir_all(top.join("real/inner")).unwrap();
    symlink("./real/inner", top.join("near")).unwrap();
    symlink(top.join("real/missing"), top.join("dangling")).unwrap();
    symlink("loop", top.join("loop")).unwrap();
    let check =
        |path: &str, follow, expected: &str| assert_eq!(resolve(&top.join(path), follow, 7), top.join(expected));

    check("near/../new", false, "real/new");
    check("near", false, "near");
    check("near/", false, "real/inner");
    check("near/.", false, "real/inner");
    check("dangling", true, "real/missing");
    check("loop", true, "loop");
    assert_eq!(resolve(Path::new("/proc/self/comm"), true, 7), Path::new("/proc/7/comm"));
}
