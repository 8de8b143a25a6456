//! A team's repository, which is only read, and a clone of it in which commits are checked out.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use crate::corpus::{Library, Release, reversion};
use crate::error::IoContext;
use crate::history::Git;
use crate::java::SourceFile;
use crate::project::{self, BuildOptions, Layout};
use crate::{Error, Result};

/// The digits of a commit's hash that name it in the corpus.
const DIGITS: usize = 12;

/// Which commits of a history are mined.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Commits<'a> {
    /// Of so many that last changed Java files, those that change a method's body and a test.
    Last(usize),
    /// These revisions, which the user knows to be fixes.
    Fixes(&'a [String]),
}

/// A git history with a Java project in it.
pub(crate) struct Repository {
    library: Library,
    /// The project's folder, as the user has it.
    dir: PathBuf,
    /// The top of the user's work tree, or a bare repository itself.
    top: PathBuf,
    options: BuildOptions,
    /// Holds the clone, and what building it writes.
    work: TempDir,
}

/// A Java file that a commit added, changed or removed. Paths count from the top of the repository.
pub(super) struct ChangedFile {
    pub path: PathBuf,
    pub old_path: String,
    /// The names of its blobs before and after the commit.
    pub blobs: [Option<String>; 2],
}

impl Repository {
    /// For the project in `dir`, which `options` say how to build. Without a `name`, it has that of its folder.
    pub(crate) fn open(dir: &Path, name: Option<&str>, options: BuildOptions) -> Result<Self> {
        let git = Git { dir, remedy: "Give --git a folder in a git repository that has commits." };
        let text = |arguments: &[&str]| {
            git.output(arguments).map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\n').to_owned())
        };
        let dir = dir.canonicalize().at("find", dir)?;
        let objects = dir.join(text(&["rev-parse", "--git-common-dir"])?);
        text(&["rev-parse", "--verify", "HEAD^{commit}"])?;
        let depth = Path::new(&text(&["rev-parse", "--show-prefix"])?).components().count();
        let top = dir.ancestors().nth(depth).unwrap_or(&dir).to_owned();

        let folder = dir.ancestors().filter_map(Path::file_name).find(|name| *name != ".git").unwrap_or_default();
        let name = name.map_or_else(|| folder.to_string_lossy().trim_end_matches(".git").to_owned(), str::to_owned);
        let artifact = name.replace(|c: char| !c.is_alphanumeric() && !"._-".contains(c), "-");
        if artifact.is_empty() {
            return Err(Error::input("the history has no name", "Give it one with --name."));
        }
        let work = tempfile::tempdir().at("write in", &env::temp_dir())?;
        let repository = Self { library: Library { group: String::new(), artifact }, dir, top, options, work };
        // A shared clone borrows the objects, and unlike a worktree leaves no trace in the original.
        let clone = ["clone", "--quiet", "--shared", "--no-checkout", "--template="].map(OsStr::new);
        fs::create_dir(repository.clone_dir()).at("create", &repository.clone_dir())?;
        repository.change_clone(&[&clone[..], &[objects.as_os_str(), ".".as_ref()]].concat())?;
        Ok(repository)
    }

    /// The name that its faults are stored under.
    pub(crate) fn library(&self) -> &Library {
        &self.library
    }

    pub(super) fn git(&self) -> Git<'_> {
        Git { dir: &self.top, remedy: "Fetch the whole history, and check that it is the one that was mined." }
    }

    pub(crate) fn work_dir(&self) -> PathBuf {
        self.work.path().canonicalize().unwrap_or_else(|_| self.work.path().to_owned())
    }

    pub(super) fn clone_dir(&self) -> PathBuf {
        self.work_dir().join("clone")
    }

    /// The commits with their first parents, as releases that are still empty.
    pub(in crate::corpus) fn releases(&self, commits: Commits) -> Result<Vec<Release>> {
        let git = Git { dir: &self.dir, ..self.git() };
        let release = |line: &str| {
            let mut hashes = line.split(' ').map(|hash| hash.get(..DIGITS));
            Some(Release::new(&self.library, hashes.next()??, hashes.next()??))
        };
        let fix = |name: &String| {
            let commit = format!("{name}^{{commit}}");
            let hash = git.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])?;
            let hash = hash.ok_or_else(|| {
                let cause = format_args!("{} has no commit `{name}`", self.dir.display());
                Error::input(cause, "Give --fix one hash, tag or branch, and repeat it for more.")
            })?;
            git.answer(&["rev-list", "--parents", "--max-count=1", &hash, "--"])?
                .as_deref()
                .and_then(release)
                .ok_or_else(|| {
                    let remedy = "A fix is compared with the commit before it. If the clone is shallow, deepen it.";
                    Error::input(format_args!("the commit `{name}` has no parent"), remedy)
                })
        };
        let most = match commits {
            Commits::Fixes(names) => return names.iter().map(fix).collect(),
            Commits::Last(most) => format!("--max-count={}", most.min(i32::MAX as usize)),
        };
        // Together with paths, `--parents` would name the last ancestor that changed them, not the true parent.
        let filters = ["--no-merges", "--min-parents=1", "--full-history", &most, "HEAD", "--", "*.java"];
        let list = git.output(&[&["rev-list", "--format=%H %P"][..], &filters].concat())?;
        Ok(String::from_utf8_lossy(&list).lines().filter(|it| !it.starts_with("commit ")).filter_map(release).collect())
    }

    pub(super) fn changed_files(&self, release: &Release) -> Result<Vec<ChangedFile>> {
        let Release { previous, version, .. } = release;
        let raw =
            self.git().output(&["diff-tree", "-r", "-M", "-z", "--no-abbrev", previous, version, "--", "*.java"])?;
        let raw = String::from_utf8_lossy(&raw);
        // An entry is `:mode mode before after status`, and a path; for a rename, two.
        let (mut fields, mut files) = (raw.split('\0'), Vec::new());
        while let (Some(head), Some(old_path)) = (fields.next(), fields.next()) {
            let [_, _, before, after, status] = head.split(' ').collect::<Vec<_>>()[..] else { break };
            let path = if status.starts_with('R') { fields.next().unwrap_or(old_path) } else { old_path };
            let blobs = [before, after].map(|blob| blob.contains(|digit| digit != '0').then(|| blob.to_owned()));
            files.push(ChangedFile { path: path.into(), old_path: old_path.to_owned(), blobs });
        }
        Ok(files)
    }

    /// Whether a commit changes a method's body and another Java file, which is told without checking it out.
    pub(in crate::corpus) fn may_hold_a_fix(&self, release: &Release) -> Result<bool> {
        let files = self.changed_files(release)?;
        if files.len() < 2 {
            return Ok(false);
        }
        let modified = files.iter().filter(|file| file.blobs.iter().all(Option::is_some));
        let names: Vec<&str> = modified.flat_map(|file| file.blobs.iter().flatten().map(String::as_str)).collect();
        Ok(self.git().blobs(&names)?.as_chunks().0.iter().any(|versions: &[Vec<u8>; 2]| {
            match versions.each_ref().map(|bytes| SourceFile::decode("A.java", bytes, None)) {
                [Ok(before), Ok(after)] => !reversion::between((&after, &before)).is_empty(),
                _ => true,
            }
        }))
    }

    /// Puts a commit into the clone, in place of the one before.
    pub(super) fn check_out_files(&self, release: &Release) -> Result<(Layout, BuildOptions)> {
        self.check_out(release, &release.version)?;
        let in_clone = |path: &PathBuf| self.counterpart(&self.find(path)).unwrap_or_else(|| self.find(path));
        // Libraries that are not under version control are taken from where they are.
        let library = |entry: PathBuf| {
            let exists = |path: &PathBuf| if path.ends_with("*") { has_a_jar_beside(path) } else { path.exists() };
            Some(in_clone(&entry)).filter(exists).unwrap_or_else(|| self.find(&entry))
        };
        let entries = self.options.classpath.iter().flat_map(env::split_paths);
        let options = BuildOptions {
            sources: self.options.sources.iter().map(in_clone).collect(),
            tests: self.options.tests.iter().map(in_clone).collect(),
            classpath: entries.filter(|entry| !entry.as_os_str().is_empty()).map(library).collect(),
            state_dir: Some(self.work_dir().join("state")),
            rebuild: true,
            ..self.options.clone()
        };
        Ok((project::locate(&self.project_in_clone(), &options)?, options))
    }

    /// Puts the code before a fix into the clone, and gives the project's folder there.
    pub(crate) fn check_out_parent(&self, release: &Release) -> Result<PathBuf> {
        self.check_out(release, &release.previous).map(|()| self.project_in_clone())
    }

    fn check_out(&self, release: &Release, commit: &str) -> Result<()> {
        // The names come from a file.
        if ![&release.version, &release.previous].iter().all(|name| name.bytes().all(|it| it.is_ascii_hexdigit())) {
            return Err(Error::input(format_args!("{} is no commit", release.name()), "Delete it from the corpus."));
        }
        self.change_clone(&["checkout", "--quiet", "--force", "--detach", commit].map(OsStr::new))?;
        self.change_clone(&["clean", "--quiet", "-ffdx"].map(OsStr::new))
    }

    /// Moves the clone from the commit of `release` to its parent, in the `wanted` Java files and in `HEAD`.
    pub(super) fn undo(&self, release: &Release, wanted: impl Fn(&Path) -> bool) -> Result<()> {
        self.change_clone(&["reset", "--quiet", &release.previous, "--"].map(OsStr::new))?;
        for ChangedFile { path, old_path, blobs: [before, after] } in self.changed_files(release)? {
            let place = self.clone_dir().join(path);
            if wanted(&place) {
                after.map_or(Ok(()), |_| fs::remove_file(&place)).at("remove", &place)?;
                let restore = ["checkout-index", "--force", "--", &old_path].map(OsStr::new);
                before.map_or(Ok(()), |_| self.change_clone(&restore))?;
            }
        }
        Ok(())
    }

    pub(super) fn project_in_clone(&self) -> PathBuf {
        self.counterpart(&self.dir).unwrap_or_else(|| self.clone_dir())
    }

    /// The absolute form of a path that the user named, in the project or else in the working directory.
    fn find(&self, path: &Path) -> PathBuf {
        let (folder, last) = if path.ends_with("*") { (path.with_file_name("."), "*") } else { (path.to_owned(), "") };
        let real = self.dir.join(&folder).canonicalize().or_else(|_| folder.canonicalize());
        real.map_or_else(|_| self.dir.join(path), |real| real.join(last).components().collect())
    }

    /// What stands in the clone for a path in the user's work tree.
    fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        Some(self.clone_dir().join(path.strip_prefix(&self.top).ok()?))
    }

    fn change_clone(&self, arguments: &[&OsStr]) -> Result<()> {
        Git { dir: &self.clone_dir(), ..self.git() }.change_clone(arguments)
    }
}

fn has_a_jar_beside(path: &Path) -> bool {
    let mut entries = fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == "jar"))
}
