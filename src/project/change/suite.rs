//! Which tests a change touched: those whose code differs, and those that name what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::folders::TestFolders;
use super::outline::{Outline, Part};
use super::{Change, is_java, text_of};
use crate::project::{Layout, Project};

/// The tests that a change added, altered or deleted.
#[derive(Debug, Default)]
pub(crate) struct ChangedTests {
    /// By the binary name of a top-level class.
    classes: BTreeMap<String, Touched>,
    /// Every word in the files of the changed tests.
    words: BTreeSet<String>,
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
        let (folders, main) = (TestFolders::of(layout), layout.real_files());
        let (mut files, mut resources) = (BTreeMap::new(), Vec::new());
        for (path, file) in &change.files {
            if main.contains(path) || path.starts_with(&layout.state_dir) || !is_java(path) && !folders.hold(path) {
                continue;
            }
            let (old, new) = (file.old.as_deref(), text_of(path));
            if folders.hold_source(path, new.iter().chain(&file.old)) {
                files.insert(path.clone(), compare(path, old, new.as_deref()));
            } else if !is_java(path) {
                resources.push(path);
            }
        }
        if resources.is_empty() && !files.values().any(|(_, touched)| touched.is_some()) {
            return None;
        }

        let others = folders.sources().into_par_iter().filter(|path| !files.contains_key(path) && !main.contains(path));
        let read = |path: PathBuf| Some((path.clone(), (Outline::of(&path, &text_of(&path)?), Touched::default())));
        let others: Vec<_> = others.filter_map(read).collect();
        files.extend(others);
        resources.into_iter().for_each(|resource| mark_readers(&mut files, resource, folders.owner(resource)));
        let mut all: Vec<(Outline, Touched)> = files.into_values().collect();
        spread(&mut all);
        let (mut classes, mut words) = (BTreeMap::<String, Touched>::new(), BTreeSet::new());
        for (outline, touched) in all.into_iter().filter(|(_, touched)| touched.is_some()) {
            words.extend(outline.words);
            // Two modules may have a class of one name.
            classes.entry(outline.class).and_modify(|known| known.whole = true).or_insert(touched);
        }
        (!classes.is_empty()).then_some(Self { classes, words })
    }

    /// Whether the file of a changed test names the class of the source at `path`.
    pub(crate) fn mention(&self, path: &str) -> bool {
        Path::new(path).file_stem().is_some_and(|class| self.words.contains(&*class.to_string_lossy()))
    }

    /// Whether each of the `tests` is a changed one, given its class as the suite names it and its own name. They must include
    /// those of both versions, since a changed method that is no test counts as a fixture.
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

    /// The `project` with no test classes but the changed ones.
    pub(crate) fn narrow(&self, project: &Project) -> Project {
        let mut project = project.clone();
        for suite in project.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
            suite.classes.retain(|class| self.touched(class).is_some());
        }
        project
    }

    fn touched(&self, class: &str) -> Option<&Touched> {
        self.classes.get(class.split('$').next().unwrap_or(class))
    }
}

/// Both versions of a file as one outline, and what differs.
fn compare(path: &Path, old: Option<&str>, new: Option<&str>) -> (Outline, Touched) {
    let [before, after] = [old, new].map(|text| Outline::of(path, text.unwrap_or_default()));
    let differs = |name: &&String| {
        before.methods.get(*name).map(|part| &part.code) != after.methods.get(*name).map(|part| &part.code)
    };
    let methods: BTreeSet<String> =
        before.methods.keys().chain(after.methods.keys()).filter(differs).cloned().collect();
    let whole = before.rest.code != after.rest.code;
    let (mut touched, rebound) = (Touched { whole, methods, entries: BTreeSet::new() }, before.rebound_in(&after));
    mark(&before, &mut touched, |part| !part.words.is_disjoint(&rebound));
    let (mut both, other) = if new.is_some() { (after, before) } else { (before, after) };
    both.absorb(other);
    (both, touched)
}

/// Marks the code that reads `resource`.
///
/// That is the code which spells out the name of the resource, or else of its folder. If there is none, any test in
/// the folder `owner` may read it, or have it read by its framework.
fn mark_readers(files: &mut BTreeMap<PathBuf, (Outline, Touched)>, resource: &Path, owner: Option<PathBuf>) {
    let [file, folder] = [0, 1].map(|up| resource.iter().rev().nth(up).unwrap_or_default().to_string_lossy());
    let ends_of_strings = owner.iter().flat_map(|_| [format!("{folder}\""), format!("{folder}/\"")]);
    let mut is_read = false;
    for spellings in [vec![file.into_owned()], ends_of_strings.collect()] {
        let reads = |part: &Part| spellings.iter().any(|name| part.code.contains(name));
        for (outline, touched) in files.values_mut() {
            if outline.methods.values().chain([&outline.rest]).any(reads) {
                mark(outline, touched, reads);
                is_read = true;
            }
        }
        if is_read {
            return;
        }
    }
    let is_owned = |path: &Path| owner.as_ref().is_some_and(|folder| path.starts_with(folder));
    files.iter_mut().filter(|(path, _)| is_owned(path)).for_each(|(_, (_, touched))| touched.whole = true);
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
