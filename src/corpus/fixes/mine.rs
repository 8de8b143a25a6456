//! Finds the fixes in a history, and describes the project's methods as they were before each.

use std::path::{Path, PathBuf};

use ndarray::Array2;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fix, Fixes};
use crate::corpus::labels::hash;
use crate::features::{Member, RISK_FEATURES};
use crate::history::{Commit, Git, History};
use crate::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};
use crate::mutate::{self, Config};
use crate::{Error, Result};

const REMEDY: &str = "Name a folder in a git repository that has its whole history.";
/// A fix changes at most so many main files, lines in them, and methods. Of a larger one, most was not at fault.
const MOST_FILES: usize = 3;
const MOST_LINES: usize = 60;
const MOST_METHODS: usize = 3;
/// Among fewer methods there is little to choose.
const FEWEST_METHODS: usize = 50;

/// Which commits to describe, and how fully.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// If not, the commits that are like fixes in all but their message.
    pub fixes: bool,
    /// Only so many of the newest.
    pub most: usize,
    /// How many of the methods that a commit left alone are drawn.
    pub sample: usize,
}

impl Wanted {
    /// For a corpus, in which no project should outweigh the rest.
    pub(crate) const FOR_CORPUS: Self = Self { fixes: true, most: 120, sample: 40 };
    /// For a team's own model.
    pub(crate) const FOR_REFITTING: Self = Self { most: 1000, ..Self::FOR_CORPUS };
    /// For exact figures.
    pub(crate) const FOR_SCORING: Self = Self { sample: usize::MAX, ..Self::FOR_CORPUS };
}

/// Reads one project's history.
pub(crate) struct FixMiner {
    dir: PathBuf,
    name: String,
    history: History,
    /// The members of each version of a file that has been read, by the name of its blob.
    members: FxHashMap<String, Vec<Member>>,
}

impl FixMiner {
    /// For the project in `dir`, which is a folder in a repository, or a bare one. Its name is the folder's by default.
    pub(crate) fn open(dir: &Path, name: Option<&str>) -> Result<Self> {
        let history = History::of_commits(dir).map_err(|lack| {
            Error::input(format_args!("cannot read the history of {}: {lack}", dir.display()), REMEDY)
        })?;
        let real = dir.canonicalize().unwrap_or_default();
        let folder = dir.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
        let name = name.unwrap_or(folder.trim_end_matches(".git")).to_owned();
        if name.is_empty() || name.contains(['/', '\\']) {
            return Err(Error::input(format_args!("`{name}` cannot name a project"), "Give --name a plain file name."));
        }
        Ok(Self { dir: dir.to_owned(), name, history, members: FxHashMap::default() })
    }

    pub(crate) fn mine(&mut self, wanted: Wanted) -> Result<Fixes> {
        let (mut fixes, folder) = (Vec::new(), self.history.path_of(""));
        // The oldest commit has none before it.
        for position in 0..self.history.commits().len() - 1 {
            let commit = &self.history.commits()[position];
            if fixes.len() < wanted.most && commit.is_fix == wanted.fixes && is_small_and_tested(commit, &folder) {
                fixes.extend(self.describe(position, wanted.sample)?);
            }
        }
        Ok(Fixes { project: self.name.clone(), fixes })
    }

    /// `None` unless the commit at `position` changed a few methods that have mutants.
    fn describe(&mut self, position: usize, sample: usize) -> Result<Option<Fix>> {
        let files = self.main_files(position + 1)?;
        let commit = &self.history.commits()[position];
        let change = |path: &str| commit.patch.files.iter().find(|it| it.old_path.as_deref() == Some(path));
        let git = Git { dir: &self.dir, remedy: REMEDY };
        // Reading all the other files is what takes time.
        read(&git, files.iter().filter(|(path, _)| change(path).is_some()), &mut self.members)?;
        let is_faulty = |path: &str, member: &Member| change(path).is_some_and(|it| it.rewrites(&member.lines));
        let faulty = methods(&files, &self.members).filter(|&(path, member)| is_faulty(path, member)).count();
        if !(1..=MOST_METHODS).contains(&faulty) {
            return Ok(None);
        }
        read(&git, files.iter(), &mut self.members)?;
        let (mut rows, others): (Vec<_>, Vec<_>) =
            methods(&files, &self.members).partition(|&(path, member)| is_faulty(path, member));
        if faulty + others.len() < FEWEST_METHODS {
            return Ok(None);
        }
        let mut random = ChaCha8Rng::seed_from_u64(hash(&commit.id));
        let mut drawn = rand::seq::index::sample(&mut random, others.len(), sample.min(others.len())).into_vec();
        drawn.sort_unstable();
        rows.extend(drawn.into_iter().map(|at| others[at]));

        let (past, mut values) = (self.history.as_of(position + 1), Vec::new());
        for of_file in rows.chunk_by(|a, b| a.0 == b.0) {
            let file = past.file(of_file[0].0);
            of_file.iter().for_each(|(_, member)| values.extend(member.profile(Some(&file)).row()));
        }
        Ok(Some(Fix {
            commit: commit.id[..12].to_owned(),
            faulty,
            others: others.len(),
            mutants: rows.iter().map(|(_, member)| member.mutants).collect(),
            features: Array2::from_shape_vec((rows.len(), RISK_FEATURES.len()), values).map_err(Error::internal)?,
        }))
    }

    /// The path and the blob of each main source that the project has in the commit at `position`.
    fn main_files(&self, position: usize) -> Result<Vec<(String, String)>> {
        let git = Git { dir: &self.dir, remedy: REMEDY };
        let tree = git.output(&["ls-tree", "-r", "-z", "--full-name", &self.history.commits()[position].id])?;
        let file = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            let blob = about.rsplit(' ').next().filter(|_| path.ends_with(".java") && !is_test(path))?;
            Some((path.to_owned(), blob.to_owned()))
        };
        let mut files: Vec<_> = String::from_utf8_lossy(&tree).split('\0').filter_map(file).collect();
        // Where most code is laid out as Maven has it, the rest is samples, tools and benchmarks.
        let is_usual = |(path, _): &(String, String)| path.contains("src/main/");
        if 2 * files.iter().filter(|file| is_usual(file)).count() > files.len() {
            files.retain(is_usual);
        }
        Ok(files)
    }
}

/// Whether `commit` changes a test, and a little of the main code in `folder`.
fn is_small_and_tested(commit: &Commit, folder: &str) -> bool {
    let edited = commit.patch.files.iter().filter(|file| file.has_code());
    let (tests, main): (Vec<_>, Vec<_>) = edited.partition(|file| is_test(&file.path));
    let hunks = main.iter().flat_map(|file| &file.hunks).filter(|hunk| hunk.has_code);
    !tests.is_empty()
        && !commit.is_sweeping
        && main.len() <= MOST_FILES
        && main.iter().any(|file| Path::new(&file.path).starts_with(folder))
        && hunks.map(|hunk| hunk.old.len().max(hunk.new.len())).sum::<usize>() <= MOST_LINES
}

/// Going by the usual names of folders and classes. Below `src/main`, a name with "test" in it is that of a package.
fn is_test(path: &str) -> bool {
    let (above, is_main) = path.split_once("src/main/").map_or((path, false), |(above, _)| (above, true));
    let is_for_tests = |folder: &str| matches!(folder, "test" | "tests" | "it") || folder.ends_with("Test");
    above.split('/').any(is_for_tests) || !is_main && ["Test.java", "Tests.java"].iter().any(|end| path.ends_with(end))
}

/// The members of those `files` that have been read, each with its file's path.
fn methods<'a>(
    files: &'a [(String, String)],
    members: &'a FxHashMap<String, Vec<Member>>,
) -> impl Iterator<Item = (&'a str, &'a Member)> {
    files.iter().flat_map(|(path, blob)| members.get(blob).into_iter().flatten().map(move |member| (&**path, member)))
}

/// Adds to `members` those of the `files` that it lacks.
fn read<'a>(
    git: &Git,
    files: impl Iterator<Item = &'a (String, String)>,
    members: &mut FxHashMap<String, Vec<Member>>,
) -> Result<()> {
    let mut seen = FxHashSet::default();
    let new: Vec<_> = files.filter(|(_, blob)| !members.contains_key(blob) && seen.insert(blob)).collect();
    if !new.is_empty() {
        let contents = git.blobs(&Vec::from_iter(new.iter().map(|(_, blob)| &**blob)))?;
        let analyzed = new.into_par_iter().zip(contents);
        members.par_extend(
            analyzed.map(|((path, blob), bytes)| (blob.clone(), analyze(path, &bytes).unwrap_or_default())),
        );
    }
    Ok(())
}

/// Mutants are counted with the types of this file and of the JDK alone, so that a version is analysed only once.
fn analyze(path: &str, bytes: &[u8]) -> Option<Vec<Member>> {
    let source = SourceFile::decode(path, bytes, None).ok()?;
    let tree = Tree::parse(&source).ok()?;
    let root = tree.root(&source);
    let index = TypeIndex::new(vec![Declarations::of(root)]);
    let generated = mutate::generate(root, &FileTypes::new(&index, root), "", &Config::default());
    Some(Member::of_each(root, &generated.mutants).0)
}
