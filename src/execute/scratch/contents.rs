//! Decides what the workers' copies of the project hold.
//!
//! Large things that git ignores, such as `.venv`, are only linked. Reading through a link works, and the sandbox
//! refuses writing. So when the unmutated tests are refused a write, the copies are made again with more in them.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::project::{self, Project};

/// Folders of tools, which are linked whatever their size.
const TOOLS: [&str; 6] = [".git", ".hg", ".svn", ".gradle", ".idea", "node_modules"];
const LARGE_FOLDER: u64 = 4 << 20;
const LARGE_FILE: u64 = 1 << 20;

/// What the unmutated tests have shown that they need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::execute) struct Needs {
    /// The paths in the real checkout that they tried to change.
    pub written: BTreeSet<PathBuf>,
    /// Whether they might write through a link without being stopped.
    pub unwatched: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Folder,
    File,
    /// A resource that the build has filled in with paths of the real checkout, at these offsets.
    Resource(Vec<usize>),
    /// One of the project's own links, and where it really leads.
    Link(PathBuf),
    /// A link to the original.
    Original,
}

#[derive(Debug, PartialEq, Eq)]
pub(in crate::execute) struct Contents {
    /// The files and folders that are copied, with what is in them.
    pub(super) parts: Vec<PathBuf>,
    /// The classpath's folders within the state folder, which is otherwise left out.
    pub(super) classes: Vec<PathBuf>,
    /// Each folder comes before what is in it.
    pub(super) entries: Vec<(PathBuf, Entry)>,
    /// The inherited variables that lead tests to write in the real checkout.
    pub(super) variables: Vec<(OsString, String)>,
}

/// How what is in a folder is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// The repository around the project: everything is linked.
    Around,
    /// What is both ignored and large is linked.
    Project,
    /// A linked folder that tests need as a real one: large files are linked.
    Opened,
    /// Everything is copied.
    Classpath,
}

struct Survey<'a> {
    project: &'a Project,
    needs: &'a Needs,
    classpath: Vec<&'a Path>,
    /// What git does not ignore.
    tracked: FxHashSet<PathBuf>,
}

impl Contents {
    pub(in crate::execute) fn new(project: &Project, needs: &Needs) -> Self {
        let suites = || project.modules.iter().filter_map(|module| module.tests.as_ref());
        let classpath: Vec<&Path> = suites().flat_map(|suite| &suite.classpath).map(PathBuf::as_path).collect();
        let in_state = classpath.iter().filter(|entry| entry.starts_with(&project.state_dir) && entry.is_dir());
        let classes = Vec::from_iter(in_state.map(|entry| entry.to_path_buf()).collect::<BTreeSet<_>>());
        let mut parts: Vec<PathBuf> = [&project.root].into_iter().chain(&project.surroundings).cloned().collect();
        let survey = Survey { project, needs, classpath, tracked: tracked(&parts) };

        // A test that looks for the repository's top leaves the copy and finds the real one. That does for reading.
        let is_beyond = |path: &&PathBuf| !parts.iter().chain([&project.state_dir]).any(|it| path.starts_with(it));
        let is_written = |top: &&Path| needs.written.iter().filter(is_beyond).any(|path| path.starts_with(top));
        let repository = project.repository().filter(is_written);
        if let Some(repository) = repository {
            parts.retain(|part| !part.starts_with(repository));
            parts.push(repository.to_owned());
        }

        let zone = |part: &PathBuf| if Some(&**part) == repository { Zone::Around } else { Zone::Project };
        let mut pending: Vec<(PathBuf, Zone)> = classes.iter().map(|dir| (dir.clone(), Zone::Classpath)).collect();
        let (folders, files): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_dir());
        pending.extend(folders.into_iter().map(|part| (part.clone(), zone(part))));
        let files = files.into_iter().filter(|file| file.is_file() && File::open(file).is_ok());
        let mut entries: Vec<(PathBuf, Entry)> = files.map(|file| (file.clone(), Entry::File)).collect();
        while let Some((folder, zone)) = pending.pop() {
            // What we cannot read, the tests cannot read either.
            let inside: BTreeSet<PathBuf> =
                fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
            entries.push((folder, Entry::Folder));
            for path in inside {
                match survey.entry(&path, zone) {
                    Some((Entry::Folder, inner)) => pending.push((path, inner)),
                    Some((entry, _)) => entries.push((path, entry)),
                    None => {}
                }
            }
        }
        let is_followed = |value: &String| !survey.written_paths(value.as_bytes()).is_empty();
        let variables = env::vars_os().filter_map(|(name, value)| Some((name, value.into_string().ok()?)));
        Self { variables: variables.filter(|(_, value)| is_followed(value)).collect(), parts, classes, entries }
    }

    /// Whether a write in the copy could reach the real checkout.
    pub(in crate::execute) fn has_links(&self) -> bool {
        self.entries.iter().any(|(path, entry)| *entry == Entry::Original && !is_git_data(path))
    }
}

impl Survey<'_> {
    /// What stands for `path` in a copy, if anything, and the zone within it.
    fn entry(&self, path: &Path, zone: Zone) -> Option<(Entry, Zone)> {
        let about = path.symlink_metadata().ok().filter(|_| path != self.project.state_dir)?;
        if about.is_symlink() {
            return Some((Entry::Link(path.canonicalize().ok()?), zone));
        }
        let zone = match zone {
            _ if self.classpath.contains(&path) => Zone::Classpath,
            Zone::Around if self.project.root == path || self.project.surroundings.iter().any(|it| it == path) => {
                Zone::Project
            }
            _ => zone,
        };
        let is_written = self.needs.written.iter().any(|written| written.starts_with(path));
        if about.is_dir() {
            return self.folder(path, zone, is_written);
        }
        let is_spare = match zone {
            Zone::Around => true,
            Zone::Project => about.len() >= LARGE_FILE && !self.tracked.contains(path),
            Zone::Opened => about.len() >= LARGE_FILE,
            Zone::Classpath => false,
        };
        let may_link = !self.needs.unwatched || is_git_data(path);
        let entry = match () {
            () if !about.is_file() || File::open(path).is_err() => return None,
            () if is_spare && may_link && !is_written => Entry::Original,
            () if zone == Zone::Classpath && about.len() < LARGE_FILE => self.resource(path),
            () => Entry::File,
        };
        Some((entry, zone))
    }

    fn folder(&self, path: &Path, zone: Zone, is_written: bool) -> Option<(Entry, Zone)> {
        let suites = self.project.modules.iter().filter_map(|module| module.tests.as_ref());
        let tops = [&self.project.root].into_iter().chain(&self.project.surroundings);
        let mut used = suites
            .map(|suite| &suite.working_dir)
            .chain(tops)
            .map(PathBuf::as_path)
            .chain(self.classpath.iter().copied());
        let name = path.file_name()?.to_string_lossy();
        let is_tool = TOOLS.contains(&&*name);
        let is_spare = || match zone {
            Zone::Project => !self.tracked.contains(path) && !project::is_within_size(path, LARGE_FOLDER),
            _ => zone == Zone::Around,
        };
        match () {
            () if used.any(|used| used.starts_with(path)) || !is_tool && !is_spare() => Some((Entry::Folder, zone)),
            () if is_written || self.needs.unwatched && name == ".git" => Some((Entry::Folder, Zone::Opened)),
            () if self.needs.unwatched && (is_tool || zone == Zone::Around) => None,
            // A walk over a folder, unlike a read from it, does not follow a link.
            () if self.needs.unwatched || !is_tool && zone != Zone::Around && self.project.names_folder(&name) => {
                Some((Entry::Folder, Zone::Opened))
            }
            () => Some((Entry::Original, zone)),
        }
    }

    fn resource(&self, path: &Path) -> Entry {
        let may_lead_out = !self.needs.written.is_empty() && path.extension().is_none_or(|kind| kind != "class");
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
            self.needs.written.iter().any(|written| written.as_os_str().as_encoded_bytes().starts_with(path))
        };
        (0..text.len()).filter(leads_to_a_write).collect()
    }
}

/// git adds and deletes these files, and never changes one.
fn is_git_data(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with(".git/objects") || folder.ends_with(".git/lfs"))
}

fn tracked(parts: &[PathBuf]) -> FxHashSet<PathBuf> {
    let walk = |part: &PathBuf| {
        let mut walk = ignore::WalkBuilder::new(part);
        walk.hidden(false).ignore(false).require_git(false);
        walk.filter_entry(|entry| !TOOLS.iter().any(|name| entry.file_name() == *name)).build()
    };
    parts.iter().flat_map(walk).flatten().map(ignore::DirEntry::into_path).collect()
}
