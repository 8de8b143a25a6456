//! Which tests a change touched: those whose code differs, and those that name what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::former::Former;
use super::outline::{Outline, Part};
use super::{Change, is_java, text_of};
use crate::project::{BuildTool, Layout, paths};

/// A build may have test folders that its files do not reveal. There, these tell a test from other code.
const FRAMEWORKS: [&str; 2] = ["junit.", "testng."];

/// The tests that a change added, altered or deleted.
#[derive(Debug, Default)]
pub(crate) struct ChangedTests {
    /// By the binary name of a top-level class.
    pub(super) classes: BTreeMap<String, Touched>,
    /// The old versions of the files that lost something.
    pub(super) former: Vec<Former>,
}

/// What is changed in one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Touched {
    /// Something outside its methods, which any test may depend on.
    pub whole: bool,
    pub methods: BTreeSet<String>,
    /// Those of the methods that only a framework calls. One that turns out to be no test is a fixture of all.
    pub entries: BTreeSet<String>,
}

impl Touched {
    fn is_some(&self) -> bool {
        self.whole || !self.methods.is_empty()
    }
}

impl ChangedTests {
    /// `None` if the change leaves the tests as they were.
    pub(crate) fn of(change: &Change, layout: &Layout) -> Option<Self> {
        let folders: Vec<PathBuf> = layout.test_folders().iter().map(|folder| paths::real(folder)).collect();
        let main: BTreeSet<PathBuf> = layout.files().map(|file| paths::real(file)).collect();
        let is_in_folder = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
        let is_resource = |path: &Path| {
            is_in_folder(path) || folders.iter().any(|folder| path.starts_with(folder.with_file_name("resources")))
        };
        let (mut files, mut resources, mut former) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (path, file) in &change.files {
            if main.contains(path) || path.starts_with(&layout.state_dir) {
                continue;
            } else if !is_java(path) {
                resources.extend(path.file_name().filter(|_| is_resource(path)).map(|name| name.to_string_lossy()));
                continue;
            }
            let new = text_of(path);
            let uses_framework = |text: &String| FRAMEWORKS.iter().any(|name| text.contains(name));
            let may_be_test = layout.tool != BuildTool::Javac && path.starts_with(&layout.root);
            if is_in_folder(path) || may_be_test && new.iter().chain(&file.old).any(uses_framework) {
                let (outline, touched, lost) = compare(path, file.old.as_deref(), new.as_deref());
                if let Some(text) = file.old.clone().filter(|_| lost) {
                    former.push(Former {
                        path: path.clone(),
                        class: outline.class.clone(),
                        text,
                        deleted: new.is_none(),
                    });
                }
                files.insert(path.clone(), (outline, touched));
            }
        }
        if resources.is_empty() && !files.values().any(|(_, touched)| touched.is_some()) {
            return None;
        }

        let others =
            test_sources(layout).into_par_iter().filter(|path| !files.contains_key(path) && !main.contains(path));
        let read = |path: PathBuf| Some((Outline::of(&path, &text_of(&path)?), Touched::default()));
        let mut all: Vec<(Outline, Touched)> = others.filter_map(read).collect();
        all.extend(files.into_values());
        for (outline, touched) in &mut all {
            mark(outline, touched, |part| resources.iter().any(|name| part.code.contains(&**name)));
        }
        spread(&mut all);
        let mut classes: BTreeMap<String, Touched> = BTreeMap::new();
        for (outline, touched) in all.into_iter().filter(|(_, touched)| touched.is_some()) {
            // Two modules may have a class of one name.
            classes.entry(outline.class).and_modify(|known| known.whole = true).or_insert(touched);
        }
        (!classes.is_empty()).then_some(Self { classes, former })
    }

    /// Whether each of the `tests` is a changed one, given its class as the suite names it and its own name.
    pub(crate) fn among<'a>(&self, tests: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Vec<bool> {
        let method = |name: &'a str| name.split_once('#')?.1.split(['(', '[']).next();
        let known: BTreeSet<&str> = tests.clone().filter_map(|(_, name)| method(name)).collect();
        let is_changed = |(class, name)| {
            self.touched(class).is_some_and(|touched| {
                touched.whole
                    || touched.entries.iter().any(|entry| !known.contains(&**entry))
                    || method(name).is_none_or(|method| touched.methods.contains(method))
            })
        };
        tests.map(is_changed).collect()
    }

    pub(super) fn touched(&self, class: &str) -> Option<&Touched> {
        self.classes.get(class.split('$').next().unwrap_or(class))
    }
}

fn test_sources(layout: &Layout) -> BTreeSet<PathBuf> {
    let walk = |folder: &PathBuf| {
        let state_dir = layout.state_dir.clone();
        paths::walk(folder, move |path| paths::is_hidden(path) || path == state_dir).files
    };
    layout.test_folders().iter().flat_map(walk).filter(|file| is_java(file)).map(|file| paths::real(&file)).collect()
}

impl Layout {
    /// A hash of the tests' sources, which is the same wherever the project is checked out.
    pub(crate) fn tests_digest(&self) -> String {
        let hash = |file: &PathBuf| blake3::hash(text_of(file).unwrap_or_default().as_bytes()).into();
        let hashes: BTreeSet<[u8; 32]> = test_sources(self).iter().map(hash).collect();
        blake3::hash(Vec::from_iter(hashes).as_flattened()).to_string()
    }
}

/// Both versions of a file as one outline, what differs, and whether the old one had anything that the new one lacks.
fn compare(path: &Path, old: Option<&str>, new: Option<&str>) -> (Outline, Touched, bool) {
    let [before, after] = [old, new].map(|text| Outline::of(path, text.unwrap_or_default()));
    let differs = |name: &&String| {
        before.methods.get(*name).map(|part| &part.code) != after.methods.get(*name).map(|part| &part.code)
    };
    let methods: BTreeSet<String> =
        before.methods.keys().chain(after.methods.keys()).filter(differs).cloned().collect();
    let whole = before.rest.code != after.rest.code;
    let lost = whole || methods.iter().any(|name| before.methods.contains_key(name));
    let (mut both, other) = if new.is_some() { (after, before) } else { (before, after) };
    both.absorb(other);
    (both, Touched { whole, methods, entries: BTreeSet::new() }, lost)
}

fn mark(outline: &Outline, touched: &mut Touched, is_affected: impl Fn(&Part) -> bool) {
    touched.whole |= is_affected(&outline.rest);
    touched.methods.extend(outline.methods.iter().filter(|(_, part)| is_affected(part)).map(|(name, _)| name.clone()));
}

/// Marks the code that names changed code, until there is no more.
fn spread(files: &mut [(Outline, Touched)]) {
    let mut pending: BTreeSet<usize> = (0..files.len()).filter(|&at| files[at].1.is_some()).collect();
    while let Some(source) = pending.pop_first() {
        let (changed, touched) = &files[source];
        let class = changed.simple_name().to_owned();
        let is_entry = |name: &&String| {
            let names_it = |(other, part): (&String, &Part)| other != *name && part.words.contains(*name);
            let mut users = files.iter().filter(|(outline, _)| outline.words.contains(&class));
            let own = changed.methods.get(*name);
            own.is_some_and(|part| part.annotated || !users.any(|(outline, _)| outline.methods.iter().any(names_it)))
        };
        let entries: Vec<String> = touched.methods.iter().filter(is_entry).cloned().collect();
        files[source].1.entries.extend(entries);
        let from = files[source].1.clone();
        let mut names = from.methods.clone();
        if from.whole {
            names.extend(files[source].0.methods.keys().cloned().chain([class.clone()]));
        }
        for (at, (outline, touched)) in files.iter_mut().enumerate().filter(|(_, it)| it.0.words.contains(&class)) {
            let before = touched.clone();
            mark(outline, touched, |part| !part.words.is_disjoint(&names));
            // It may be a subclass, which inherits tests and fixtures.
            if outline.rest.words.contains(&class) {
                touched.methods.extend(from.methods.iter().cloned());
                touched.entries.extend(from.entries.iter().cloned());
            }
            if *touched != before {
                pending.insert(at);
            }
        }
    }
}
