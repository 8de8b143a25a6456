//! One commit, checked out beside its parent's versions of the files that it changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Repository;
use crate::corpus::edition::Edition;
use crate::corpus::history::{LOOK_BACK, TestHistory};
use crate::corpus::workbench::{Workbench, without_broken_tests};
use crate::corpus::{Materials, Release, reversion};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::localize::changed_members;
use crate::project::{self, BuildOptions, Layout, Project};
use crate::{ErrorKind, Result, Stop};

/// Paths count from the project's root, unless they are git's.
pub(in crate::corpus) struct Commit<'a> {
    repository: &'a Repository,
    parent: String,
    layout: Layout,
    options: BuildOptions,
    materials: Materials,
    /// The test sources that the commit left alone.
    other_tests: Vec<SourceFile>,
    /// Those that it changed: as they are, and as they were.
    changed_tests: [Vec<SourceFile>; 2],
    /// What git called each changed file before the commit.
    old_paths: BTreeMap<String, String>,
    dir: TempDir,
}

impl<'a> Commit<'a> {
    /// Checks the commit of `release` out in the repository's clone.
    pub(in crate::corpus) fn check_out(repository: &'a Repository, release: &Release) -> Result<Self> {
        let (layout, options) = repository.check_out_files(release)?;
        let current: Vec<SourceFile> = layout.read_sources().0.into_iter().map(|(_, source)| source).collect();
        let mut other_tests = layout.read_tests();
        let (mut previous, mut changed_tests, mut old_paths) = (Vec::new(), [Vec::new(), Vec::new()], BTreeMap::new());
        let files = repository.changed_files(release)?;
        let names: Vec<&str> = files.iter().filter_map(|file| file.blobs[0].as_deref()).collect();
        let mut contents = repository.git().blobs(&names)?.into_iter();
        for file in &files {
            let before = file.blobs[0].as_ref().and_then(|_| contents.next());
            let place = repository.clone_dir().join(&file.path);
            let Some(path) = place.strip_prefix(&layout.root).ok().and_then(|path| path.to_str()) else { continue };
            if let Some(source) = current.iter().find(|source| source.path() == path) {
                previous.extend(before.and_then(|bytes| like(source, &bytes)));
                old_paths.insert(path.to_owned(), file.old_path.clone());
            } else if let Some(position) = other_tests.iter().position(|test| test.path() == path) {
                let test = other_tests.swap_remove(position);
                changed_tests[1].extend(before.and_then(|bytes| like(&test, &bytes)));
                changed_tests[0].push(test);
            }
        }
        previous.sort_by(|a, b| a.path().cmp(b.path()));
        let (parent, materials) = (release.previous.clone(), Materials { current, previous });
        let dir = tempfile::tempdir_in(repository.work_dir()).at("write in", &repository.work_dir())?;
        Ok(Self { repository, parent, layout, options, materials, other_tests, changed_tests, old_paths, dir })
    }

    /// Without a new or changed test, nothing tells a fix from any other change.
    pub(super) fn changes_code_and_tests(&self) -> bool {
        self.materials.pairs().flat_map(reversion::between).any(|it| !it.exceptions_only) && self.changes_tests()
    }

    pub(in crate::corpus) fn changes_tests(&self) -> bool {
        let [now, before] = &self.changed_tests;
        TestHistory::new(now, before).has_news()
    }

    /// Whether it adds or changes the source of the class with this binary name.
    pub(in crate::corpus) fn changes_test_class(&self, class: &str) -> bool {
        let file = class.split('$').next().unwrap_or(class).replace('.', "/") + ".java";
        self.changed_tests[0].iter().any(|test| Path::new(test.path()).ends_with(&file))
    }

    /// The members that it changes or removes, each after its file as that was and as it is.
    pub(in crate::corpus) fn changed_members(&self) -> Vec<(&SourceFile, &SourceFile, String)> {
        let of_file = |(now, before)| changed_members(Some(now), before).into_iter().map(move |it| (before, now, it));
        self.materials.pairs().flat_map(of_file).collect()
    }

    /// The project's folder in the clone.
    pub(in crate::corpus) fn dir(&self) -> PathBuf {
        self.repository.project_in_clone()
    }

    pub(in crate::corpus) fn compile(&self, stop: &Stop) -> Result<Project> {
        let build = || project::build(&project::locate(&self.dir(), &self.options)?, &self.options, stop);
        // A link in the repository may lead to the user's own files.
        let is_in_clone = |file: &Path| file.canonicalize().is_ok_and(|it| it.starts_with(self.repository.clone_dir()));
        without_broken_tests(|file| self.is_test(file) && is_in_clone(file), build)
    }

    fn is_test(&self, file: &Path) -> bool {
        self.changed_tests[0].iter().chain(&self.other_tests).any(|test| self.layout.root.join(test.path()) == file)
    }

    /// Goes back to the parent, with the commit's tests and resources as uncommitted work. Builds that, and gives the
    /// options that find the build again. Nothing if it does not build, as when the tests need what the fix adds.
    pub(in crate::corpus) fn take_fix_back(
        &self,
        release: &Release,
        stop: &Stop,
    ) -> Result<Option<(Project, BuildOptions)>> {
        self.repository.undo(release, |file| !self.is_test(file))?;
        match project::build(&project::locate(&self.dir(), &self.options)?, &self.options, stop) {
            Err(error) if error.kind() == ErrorKind::Project && stop.reason().is_none() => Ok(None),
            built => Ok(Some((built?, BuildOptions { rebuild: false, ..self.options.clone() }))),
        }
    }
}

impl Edition for Commit<'_> {
    fn materials(&self) -> &Materials {
        &self.materials
    }

    fn tests(&self) -> Result<TestHistory> {
        let [now, before] = self.changed_tests.each_ref().map(|changed| [&changed[..], &self.other_tests].concat());
        Ok(TestHistory::new(&now, &before))
    }

    fn build(&self, stop: &Stop) -> Result<Workbench> {
        Ok(Workbench::of(self.compile(stop)?, self.dir.path()))
    }

    fn past(&self, file: &str) -> Result<Vec<Option<SourceFile>>> {
        let source = self.materials.current.iter().find(|source| source.path() == file);
        let Some((source, path)) = source.zip(self.old_paths.get(file)) else { return Ok(Vec::new()) };
        let (git, most) = (self.repository.git(), format!("--max-count={}", LOOK_BACK + 1));
        let commits = git.output(&["rev-list", &most, &self.parent, "--", &format!(":(literal){path}")])?;
        let names: Vec<String> = String::from_utf8_lossy(&commits).lines().map(|it| format!("{it}:{path}")).collect();
        let contents = git.blobs(&Vec::from_iter(names.iter().map(String::as_str)))?;
        let version = |bytes: &Vec<u8>| like(source, bytes).filter(|_| !bytes.is_empty());
        // A history that ends this soon goes back to the making of the file.
        Ok(contents.iter().map(version).chain([None]).take(LOOK_BACK + 1).collect())
    }
}

/// Another version of `source`.
fn like(source: &SourceFile, bytes: &[u8]) -> Option<SourceFile> {
    SourceFile::decode(source.path(), bytes, Some(source.encoding())).ok()
}
