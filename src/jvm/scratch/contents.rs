//! Decides what the workers' copies of the project hold.
//!
//! Large things that git ignores, such as `.venv`, are deferred: an empty file or folder stands for each until a test
//! looks at it. When the unmutated tests are refused a write in the real checkout, the copies are planned again.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::history::GitFolder;
use crate::project::{self, Project};

/// Folders of tools. Where nothing can be deferred, large ones are left out.
const TOOLS: [&str; 6] = [".git/lfs", ".hg", ".svn", ".gradle", ".idea", "node_modules"];
const LARGE_FOLDER: u64 = 4 << 20;
const LARGE_FILE: u64 = 1 << 20;
/// Deferring has the sandbox stop a JVM at each file that it looks for, which costs more than copying this much.
const WORTH_DEFERRING: u64 = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Folder,
    File,
    /// A resource that the build has filled in with paths of the real checkout, at these offsets.
    Resource(Vec<usize>),
    /// One of the project's own links, and where it really leads.
    Link(PathBuf),
    /// The `.git` file of a worktree or a submodule, and the folder that it names.
    GitFile(PathBuf),
    /// A repository's objects, which the copy borrows as `git clone --shared` does.
    GitObjects,
    DeferredFolder,
    DeferredFile,
}

impl Entry {
    /// What stands for a path that is copied as it is, if a test could read it.
    fn plain(path: &Path) -> Option<Self> {
        let kind = path.symlink_metadata().ok()?.file_type();
        match () {
            () if kind.is_symlink() => path.canonicalize().ok().map(Self::Link),
            () if kind.is_dir() => Some(Self::Folder),
            () => (kind.is_file() && File::open(path).is_ok()).then_some(Self::File),
        }
    }

    fn deferred(self) -> Self {
        match self {
            Self::Folder => Self::DeferredFolder,
            Self::File => Self::DeferredFile,
            other => other,
        }
    }

    fn is_deferred(&self) -> bool {
        matches!(self, Self::DeferredFolder | Self::DeferredFile)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Contents {
    pub root: PathBuf,
    pub(super) state_dir: PathBuf,
    /// A folder around all the parts.
    pub(super) top: PathBuf,
    /// The files and folders that are copied, with what is in them.
    pub(super) parts: Vec<PathBuf>,
    /// The classpath's folders within the state folder, which is otherwise left out.
    pub(super) classes: Vec<PathBuf>,
    /// Each folder comes before what is in it.
    pub(super) entries: Vec<(PathBuf, Entry)>,
    /// The inherited variables that lead tests to write in the real checkout.
    pub(super) variables: Vec<(OsString, String)>,
}

/// Which entries of a folder are spare, which is to say unlikely to be used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// The repository around the project: all.
    Around,
    /// Those that are both ignored and large.
    Project,
    /// None.
    Classpath,
}

/// What becomes of spare entries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spare {
    Deferred,
    Copied,
    CopiedButForTools,
}

struct Survey<'a> {
    project: &'a Project,
    written: &'a BTreeSet<PathBuf>,
    classpath: Vec<&'a Path>,
    /// What git does not ignore.
    tracked: FxHashSet<PathBuf>,
}

impl Contents {
    /// `written` has the paths in the real checkout that the unmutated tests tried to change. Entries are deferred
    /// only if the sandbox `reports_lookups`.
    pub(crate) fn new(project: &Project, written: &BTreeSet<PathBuf>, reports_lookups: bool) -> Self {
        let (root, state_dir) = (project.root.clone(), project.state_dir.clone());
        let suites = project.suites();
        let classpath: Vec<&Path> = suites.flat_map(|suite| &suite.classpath).map(PathBuf::as_path).collect();
        let in_state = classpath.iter().filter(|entry| entry.starts_with(&state_dir) && entry.is_dir());
        let classes = Vec::from_iter(in_state.map(|entry| entry.to_path_buf()).collect::<BTreeSet<_>>());
        let mut parts: Vec<PathBuf> = [&root].into_iter().chain(&project.surroundings).cloned().collect();
        let survey = Survey { project, written, classpath, tracked: tracked(&parts) };

        // A test that looks for the repository's top leaves the copy and finds the real one. That does for reading.
        let is_beyond = |path: &PathBuf| !parts.iter().chain([&state_dir]).any(|it| path.starts_with(it));
        let repository = project.repository().filter(|_| written.iter().any(is_beyond));
        if let Some(repository) = repository {
            parts.retain(|part| !part.starts_with(repository));
            parts.push(repository.to_owned());
        }
        for GitFolder { common, .. } in parts.iter().filter_map(|part| GitFolder::of(part)).collect::<Vec<_>>() {
            parts.extend((!parts.iter().any(|part| common.starts_with(part))).then_some(common));
        }

        let is_around = |part: &PathBuf| Some(&**part) == repository && *part != root;
        let zoned = parts.iter().map(|part| (part.clone(), if is_around(part) { Zone::Around } else { Zone::Project }));
        let starts: Vec<_> = classes.iter().map(|dir| (dir.clone(), Zone::Classpath)).chain(zoned).collect();
        let mut entries =
            survey.walk(&starts, if reports_lookups { Spare::Deferred } else { Spare::CopiedButForTools });
        let mut deferred = entries.iter().filter(|(_, entry)| entry.is_deferred()).map(|(path, _)| &**path).peekable();
        if deferred.peek().is_some() && project::are_within_size(deferred, WORTH_DEFERRING) {
            entries = survey.walk(&starts, Spare::Copied);
        }

        let holds_all = |top: &&Path| parts.iter().all(|part| part.starts_with(top) && part != top);
        let top = root.ancestors().find(holds_all).unwrap_or(&root).to_owned();
        let variables = env::vars_os().filter_map(|(name, value)| Some((name, value.into_string().ok()?)));
        let variables = variables.filter(|(_, value)| !survey.written_paths(value.as_bytes()).is_empty()).collect();
        Self { root, state_dir, top, parts, classes, entries, variables }
    }

    pub(crate) fn defers(&self) -> bool {
        self.entries.iter().any(|(_, entry)| entry.is_deferred())
    }

    /// Whether a real path is in what is copied.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.parts.iter().any(|part| path.starts_with(part))
    }

    /// What a deferred folder holds once a test has looked at it.
    pub(super) fn within(&self, folder: &Path) -> Vec<(PathBuf, Entry)> {
        let inside = listed(folder).into_iter().filter(|path| *path != self.state_dir);
        inside.filter_map(|path| Entry::plain(&path).map(|entry| (path, entry.deferred()))).collect()
    }
}

impl Survey<'_> {
    fn walk(&self, starts: &[(PathBuf, Zone)], spare: Spare) -> Vec<(PathBuf, Entry)> {
        let (mut pending, files): (Vec<_>, Vec<_>) = starts.iter().cloned().partition(|(path, _)| path.is_dir());
        let files = files.into_iter().filter(|(file, _)| file.is_file() && File::open(file).is_ok());
        let mut entries: Vec<(PathBuf, Entry)> = files.map(|(file, _)| (file, Entry::File)).collect();
        while let Some((folder, zone)) = pending.pop() {
            let inside = listed(&folder);
            entries.push((folder, Entry::Folder));
            for path in inside.into_iter().filter(|path| *path != self.project.state_dir) {
                let zone = self.zone(&path, zone);
                match self.entry(&path, zone, spare) {
                    Some(Entry::Folder) => pending.push((path, zone)),
                    Some(entry) => entries.push((path, entry)),
                    None => {}
                }
            }
        }
        entries
    }

    fn zone(&self, path: &Path, outer: Zone) -> Zone {
        let is_part = || self.project.root == path || self.project.surroundings.iter().any(|it| it == path);
        match outer {
            _ if self.classpath.contains(&path) => Zone::Classpath,
            Zone::Around if is_part() || path.ends_with(".git") => Zone::Project,
            _ => outer,
        }
    }

    /// What stands for `path` in a copy, if anything.
    fn entry(&self, path: &Path, zone: Zone, spare: Spare) -> Option<Entry> {
        let entry = Entry::plain(path)?;
        let is_within = |size| project::are_within_size([path], size);
        if zone == Zone::Classpath {
            return Some(if entry == Entry::File && is_within(LARGE_FILE) { self.resource(path) } else { entry });
        }
        let is_ignored = !self.tracked.contains(path);
        let is_spare = |large| zone == Zone::Around || is_ignored && !is_within(large);
        let is_tool = || TOOLS.iter().any(|tool| path.ends_with(tool));
        match (&entry, spare) {
            (Entry::File, _) if path.ends_with(".git") => {
                Some(GitFolder::of(path.parent()?).map_or(entry, |git| Entry::GitFile(git.own)))
            }
            (Entry::Folder, _) if is_ignored && GitFolder::holds_objects(path) => Some(Entry::GitObjects),
            (Entry::Folder, _) if path.ends_with(".git") || self.is_used(path) => Some(entry),
            (Entry::Folder, Spare::CopiedButForTools) if is_tool() && is_spare(LARGE_FOLDER) => None,
            (Entry::Folder, Spare::Deferred) if is_spare(LARGE_FOLDER) => Some(entry.deferred()),
            (Entry::File, Spare::Deferred) if is_spare(LARGE_FILE) => Some(entry.deferred()),
            _ => Some(entry),
        }
    }

    /// Whether a JVM cannot start without the folder.
    fn is_used(&self, folder: &Path) -> bool {
        let suites = self.project.suites();
        let tops = [&self.project.root].into_iter().chain(&self.project.surroundings);
        let used = suites.map(|suite| &suite.working_dir).chain(tops).map(PathBuf::as_path);
        used.chain(self.classpath.iter().copied()).any(|used| used.starts_with(folder))
    }

    fn resource(&self, path: &Path) -> Entry {
        let may_lead_out = !self.written.is_empty() && path.extension().is_none_or(|kind| kind != "class");
        let text = may_lead_out.then(|| fs::read(path).ok()).flatten().filter(|bytes| !bytes.contains(&0));
        match self.written_paths(&text.unwrap_or_default()) {
            offsets if offsets.is_empty() => Entry::File,
            offsets => Entry::Resource(offsets),
        }
    }

    /// Where `text` has a path in the project that leads towards one that tests wrote. Other text that starts like
    /// the root, such as the address `/app/login`, may be no path at all.
    fn written_paths(&self, text: &[u8]) -> Vec<usize> {
        let root = self.project.root.as_os_str().as_encoded_bytes();
        let leads_to_a_write = |&at: &usize| {
            let Some(rest) = text[at..].strip_prefix(root) else { return false };
            let more = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(byte)).count();
            let path = &text[at..at + root.len() + more];
            self.written.iter().any(|written| written.as_os_str().as_encoded_bytes().starts_with(path))
        };
        (0..text.len()).filter(leads_to_a_write).collect()
    }
}

/// What we cannot read, the tests cannot read either.
fn listed(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn tracked(parts: &[PathBuf]) -> FxHashSet<PathBuf> {
    let walk = |part: &PathBuf| {
        let mut walk = ignore::WalkBuilder::new(part);
        walk.hidden(false).ignore(false).require_git(false);
        walk.filter_entry(|entry| !TOOLS.iter().chain(&[".git"]).any(|name| entry.file_name() == *name)).build()
    };
    parts.iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path).collect()
}
