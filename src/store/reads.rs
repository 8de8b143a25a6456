//! The prints of the files and variables that tests have been seen to read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::SystemTime;
use std::{env, fs};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::folders;
use super::print::Print;
use crate::jvm::{Input, Part};
use crate::project::{self, may_hold_password};
use crate::sys::clock::days;
use crate::sys::files::changed_since;

/// The shell changes these from one command to the next.
const OF_THE_SHELL: [&str; 4] = ["_", "SHLVL", "PWD", "OLDPWD"];
/// A longer file holds too much to be guessed from its hash.
const GUESSABLE: u64 = 4096;

pub(super) struct Reads<'a> {
    root: &'a Path,
    /// For the prints of what may be a password.
    salt: Print,
    started: SystemTime,
    /// Each print is taken once in a run, when its input is first named.
    known: Mutex<FxHashMap<Part, (Input, Print)>>,
}

impl<'a> Reads<'a> {
    pub(super) fn new(root: &'a Path, salt: Print) -> Self {
        Self { root, salt, started: SystemTime::now(), known: Mutex::default() }
    }

    pub(super) fn add(&self, mut inputs: Vec<Input>) {
        use rayon::prelude::*;
        inputs.retain(|input| !self.known.lock().contains_key(&input.part()));
        let printed: Vec<_> = inputs.into_par_iter().map(|input| (self.present_print(&input), input)).collect();
        printed
            .into_iter()
            .for_each(|(print, input)| _ = self.known.lock().entry(input.part()).or_insert((input, print)));
    }

    pub(super) fn get(&self, part: Part) -> Option<(Input, Print)> {
        self.known.lock().get(&part).cloned()
    }

    /// Whether none of the project's own files among these has been edited. Tests may write those outside it.
    pub(super) fn are_unchanged(&self) -> bool {
        let is_edited = |input: &Input| match input {
            Input::Content(path) if !path.starts_with('/') => {
                self.root.join(path).metadata().is_ok_and(|it| it.is_file() && changed_since(&it, self.started))
            }
            _ => false,
        };
        !self.known.lock().values().any(|(input, _)| is_edited(input))
    }

    fn present_print(&self, input: &Input) -> Print {
        let variables = || env::vars_os().filter(|(name, _)| !OF_THE_SHELL.iter().any(|it| name == it));
        match input {
            Input::Content(path) => self.content(path),
            Input::Entry(path) => {
                Print::of(self.root.join(path).metadata().ok().map(|it| it.is_file().then_some(it.len())))
            }
            Input::Link(path) => {
                let target = self.root.join(path).canonicalize().ok();
                Print::of(target.map(|target| {
                    project::relative(if path.starts_with('/') { "/".as_ref() } else { self.root }, &target)
                }))
            }
            Input::Variable(name) => {
                let value = variables().find(|(own, _)| own == &**name).map(|(_, value)| value);
                value.map_or_else(Print::default, |value| Print::of(value).hardened(self.salt))
            }
            Input::VariableNames => Print::of(variables().map(|(name, _)| name).collect::<BTreeSet<_>>()),
            Input::Environment => Print::of(variables().collect::<BTreeMap<_, _>>()).hardened(self.salt),
            Input::Date => Print::of(days(self.started)),
            Input::Untracked => Print::of(rand::random::<u64>()),
        }
    }

    fn content(&self, name: &str) -> Print {
        let path = self.root.join(name);
        match path.metadata() {
            // Tests may have read what it held before.
            Ok(about) if changed_since(&about, self.started) => self.present_print(&Input::Untracked),
            Ok(about) if about.is_file() => {
                let print = Print::of(folders::content(&path).ok());
                if about.len() <= GUESSABLE && is_private(name) { print.hardened(self.salt) } else { print }
            }
            Ok(about) if about.is_dir() => Print::of(
                fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.file_name()).collect::<BTreeSet<_>>(),
            ),
            // A pipe or a device gives something else each time.
            Ok(_) => self.present_print(&Input::Untracked),
            Err(_) => Print::default(),
        }
    }
}

/// Whether a file may hold a password: one outside the project, or a hidden one such as `.env`.
fn is_private(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    path.starts_with('/') || name.starts_with('.') || name.ends_with(".properties") || may_hold_password(name)
}

#[test]
fn the_date_has_another_print_on_the_next_day() {
    let print = |seconds| {
        let started = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        Reads { started, ..Reads::new(".".as_ref(), Print::default()) }.present_print(&Input::Date)
    };
    assert!(print(1_800_000_000) == print(1_800_000_001) && print(1_800_000_000) != print(1_800_086_400));
}
