//! The rule: outside its own copy, a mutant may change only what the unmutated tests changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use super::displaced::Displaced;
use crate::sys::access::{Access, Action};
use crate::sys::files::{DEVICES, FileId};

/// The JVM that asks, with all that it has started.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    /// Differs from that of any other JVM.
    pub id: usize,
    pub worker: usize,
    /// The folder of its copy, in which it may do anything.
    pub scratch: &'a Path,
}

#[derive(Default)]
pub(super) struct Policy {
    /// The real checkout and mutility's own files, which not even the unmutated tests may change.
    protected: Vec<PathBuf>,
    /// What the user lets any test change.
    allowed: Vec<PathBuf>,
    /// Whether only unmutated tests are running, so that what they do is permitted and remembered.
    pub learning: bool,
    /// What the unmutated tests made. All that is in such a folder is theirs too.
    created: BTreeSet<PathBuf>,
    /// What was there before, and was changed by them.
    changed: BTreeSet<PathBuf>,
    /// The folders that they moved, which takes along files that they never touched.
    moved_folders: BTreeSet<PathBuf>,
    /// The folders that they added to. Names are often random, so a mutant may add any there.
    extended: BTreeSet<PathBuf>,
    /// The files that they gave a second name, each with its first. That permits nothing else.
    linked: BTreeMap<FileId, PathBuf>,
    /// Their signals and unreadable changes.
    others: Vec<Access>,
    /// What has been made under names that they did not use, and by which JVM.
    litter: BTreeMap<PathBuf, usize>,
    pub displaced: Displaced,
}

/// What an action comes to, given what is there now.
enum Effect {
    /// It fails or changes nothing, and the caller must see the system's own answer, such as "already exists".
    Nothing,
    Adds,
    Changes,
}

fn effect(action: Action, path: &Path) -> Effect {
    match (action, path.symlink_metadata()) {
        (Action::Create, Ok(_)) => Effect::Nothing,
        (Action::Write { .. }, Ok(entry)) if entry.is_dir() => Effect::Nothing,
        (_, Ok(_)) => Effect::Changes,
        // The caller may reach it through a folder that it has open, though the whole path is too long or barred.
        (_, Err(error)) if !matches!(error.kind(), NotFound | NotADirectory) => Effect::Changes,
        (Action::Create | Action::Write { create: true, .. }, Err(_)) if path.parent().is_some_and(Path::is_dir) => {
            Effect::Adds
        }
        (_, Err(_)) => Effect::Nothing,
    }
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|entry| entry.is_dir())
}

/// Such a folder cannot be deleted.
fn is_filled_folder(path: &Path) -> bool {
    is_folder(path) && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether a path is of no concern to anyone but the process that uses it.
pub(super) fn is_private(path: &Path, scratch: &Path) -> bool {
    let in_proc = path.strip_prefix("/proc").ok().and_then(|inner| inner.iter().next()?.to_str());
    path.starts_with(scratch)
        || DEVICES.iter().any(|device| path.starts_with(device))
        || in_proc.is_some_and(|name| name.parse::<u32>().is_ok())
}

/// The process that a file in `/tmp` is about, if it is one that JVMs keep there whatever their temporary folder is.
pub(super) fn jvm_of(path: &Path) -> Option<i32> {
    let name = path.to_str()?.strip_prefix("/tmp/")?;
    let counters = name.strip_prefix("hsperfdata_").and_then(|rest| Some(rest.split_once('/')?.1));
    let number = counters.or(name.strip_prefix(".java_pid")).or(name.strip_prefix(".attach_pid"))?;
    number.trim_end_matches(".tmp").parse().ok().filter(|&process| process > 0)
}

impl Policy {
    pub(super) fn new(protected: Vec<PathBuf>, allowed: Vec<PathBuf>) -> Self {
        Self { protected, allowed, ..Self::default() }
    }

    /// The part of `access` that must not happen, if any.
    pub(super) fn objection(&self, access: &Access, caller: Caller<'_>) -> Option<Access> {
        let guarded = |action, path: &Path| {
            self.displaced.guarded(path).filter(|_| !self.learning && !matches!(effect(action, path), Effect::Nothing))
        };
        if let Access::File(action, path) = access
            && let Some(origin) = guarded(*action, path)
        {
            return Some(Access::File(*action, origin));
        }
        let permits = |action, path: &Path| guarded(action, path).is_none() && self.permits(action, path, caller);
        let is_fine = match access {
            Access::File(action, path) => permits(*action, path),
            Access::Move { from, .. } if from.symlink_metadata().is_err() => true,
            Access::Move { from, to } => {
                let arrival = if to.symlink_metadata().is_ok() { Action::Delete } else { Action::Create };
                if !permits(arrival, to) {
                    return Some(Access::File(Action::OVERWRITE, to.clone()));
                }
                let may_leave = self.displaced.is_at(from) || permits(Action::Delete, from);
                may_leave && (!is_folder(from) || self.may_move_folder(from, caller))
            }
            Access::Signal(_) | Access::Unreadable(_) => self.learning || self.others.contains(access),
            Access::Bind(_) | Access::Connect(_) | Access::Start => true,
        };
        (!is_fine).then(|| access.clone())
    }

    fn permits(&self, action: Action, path: &Path, caller: Caller<'_>) -> bool {
        let path = self.first_name(action, path).unwrap_or(path);
        if is_private(path, caller.scratch) || action == Action::HardLink && self.linked.values().any(|it| it == path) {
            return true;
        }
        let is_usual = || self.learning || self.is_allowed(path) || self.is_made(path) || self.changed.contains(path);
        match effect(action, path) {
            Effect::Nothing => true,
            _ if self.is_protected(path) => false,
            Effect::Adds => is_usual() || path.parent().is_some_and(|parent| self.extended.contains(parent)),
            Effect::Changes => is_usual(),
        }
    }

    /// The user's file that an action reaches through a hard link.
    fn first_name(&self, action: Action, path: &Path) -> Option<&Path> {
        let id = (!self.linked.is_empty() && action != Action::Delete).then(|| FileId::at(path))??;
        self.linked.get(&id).map(PathBuf::as_path).filter(|first| FileId::at(first) == Some(id))
    }

    fn may_move_folder(&self, path: &Path, caller: Caller<'_>) -> bool {
        let is_usual =
            self.learning || self.is_allowed(path) || self.is_made(path) || self.moved_folders.contains(path);
        is_private(path, caller.scratch) || is_usual && !self.protected.iter().any(|inner| inner.starts_with(path))
    }

    fn is_allowed(&self, path: &Path) -> bool {
        self.allowed.iter().any(|allowed| path.starts_with(allowed))
    }

    /// To allow a folder around the checkout is not to allow the checkout.
    pub(super) fn is_protected(&self, path: &Path) -> bool {
        let depth = |list: &[PathBuf]| list.iter().filter(|it| path.starts_with(it)).map(|it| it.iter().count()).max();
        depth(&self.protected) > depth(&self.allowed)
    }

    /// Whether tests made it or a folder around it, with a mutant or without.
    fn is_made(&self, path: &Path) -> bool {
        path.ancestors().any(|made| self.created.contains(made) || self.litter.contains_key(made))
    }

    /// Takes note of an access that is about to happen.
    pub(super) fn record(&mut self, access: &Access, caller: Caller<'_>) {
        match access {
            Access::File(action, path) => {
                if self.learning {
                    self.displaced.learn(path);
                }
                if *action == Action::Delete && !is_filled_folder(path) {
                    self.displaced.forget(path);
                }
                self.record_file(*action, path, caller);
            }
            Access::Move { from, to } if from.symlink_metadata().is_ok() => {
                let is_users = !is_private(from, caller.scratch) && !self.is_made(from);
                self.displaced.follow(from, to, is_users && !self.is_allowed(from), (caller.id, caller.worker));
                if self.learning && is_users && is_folder(from) {
                    self.moved_folders.extend([from.clone(), to.clone()]);
                }
                // What was the user's does not become the tests' own by a move, away or back.
                if is_users || self.moved_folders.contains(to) {
                    self.changed.extend((!is_private(to, caller.scratch)).then(|| to.clone()));
                } else {
                    let arrival = if to.symlink_metadata().is_ok() { Action::SetAttributes } else { Action::Create };
                    self.record_file(arrival, to, caller);
                    let inside: Vec<_> = self.litter.extract_if(.., |path, _| path.starts_with(from)).collect();
                    let moved = |(path, jvm): (PathBuf, usize)| Some((to.join(path.strip_prefix(from).ok()?), jvm));
                    self.litter.extend(inside.into_iter().filter(|(path, _)| path != from).filter_map(moved));
                }
                self.record_file(Action::Delete, from, caller);
            }
            Access::Signal(_) | Access::Unreadable(_) if !self.others.contains(access) => {
                self.others.push(access.clone());
            }
            _ => {}
        }
    }

    fn record_file(&mut self, action: Action, path: &Path, caller: Caller<'_>) {
        let path = &self.first_name(action, path).unwrap_or(path).to_owned();
        if is_private(path, caller.scratch) || self.is_allowed(path) {
            return;
        }
        let is_known = self.changed.contains(path) || path.ancestors().any(|made| self.created.contains(made));
        match effect(action, path) {
            Effect::Adds if self.learning => {
                self.extended.extend(path.parent().map(Path::to_owned));
                if !is_known {
                    self.created.insert(path.to_owned());
                }
            }
            Effect::Changes if action == Action::HardLink => {
                self.linked.extend(FileId::at(path).map(|id| (id, path.clone())))
            }
            Effect::Changes if self.learning && !is_known => _ = self.changed.insert(path.to_owned()),
            Effect::Adds if !is_known => _ = self.litter.insert(path.to_owned(), caller.id),
            Effect::Changes if action == Action::Delete && !is_folder(path) => _ = self.litter.remove(path),
            _ => {}
        }
    }

    /// Removes what a JVM that has ended made under names that the unmutated tests did not use.
    pub(super) fn sweep(&mut self, jvm: usize) {
        let litter: Vec<_> = self.litter.extract_if(.., |_, maker| *maker == jvm).collect();
        for (path, _) in litter.iter().rev() {
            // One at a time and never through a link, so that nothing goes that the JVM did not make.
            if path.parent().is_some_and(|parent| parent.canonicalize().is_ok_and(|real| real == parent)) {
                _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
        }
    }

    /// Files and folders beneath which lies all that is permitted, for a layer that cannot be more exact.
    pub(super) fn writable(&self) -> impl Iterator<Item = &Path> {
        // What is gone has to be made again, in the folder that held it.
        let places = self.allowed.iter().chain(&self.changed).chain(&self.extended).map(PathBuf::as_path);
        let places = places.chain(self.linked.values().filter_map(|file| file.parent()));
        places.filter_map(|place| place.ancestors().find(|path| path.exists()))
    }
}
