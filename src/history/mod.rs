//! What git says about each file and method: its age, its changes and its fixes.
//!
//! No old version is parsed, which would take minutes. A method is a range of lines, which is followed back through the
//! patches as `git log -L` does, so it keeps its history when it or its file is renamed.

mod activity;
mod cache;
mod git;
mod log;
mod message;
mod patch;
#[cfg(test)]
pub(crate) mod tests;

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use activity::{Activity, Ago, Tally};
use cache::Cache;
pub(crate) use git::{Git, GitFolder};
pub(crate) use log::Commit;
use patch::FileChange;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// Why there is no history to go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lack {
    NoRepository,
    NoCommits,
    Shallow,
    Partial,
    Untracked,
}

impl Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRepository => "there is no git, or no repository that it may read",
            Self::NoCommits => "the git repository has no commit",
            Self::Shallow => "the clone is shallow (`git fetch --unshallow` completes it)",
            Self::Partial => "the clone lacks old versions of files (clone without --filter)",
            Self::Untracked => "none of the sources is in a recent commit",
        })
    }
}

/// The commits of a repository, as seen from one of its folders.
#[derive(Debug)]
pub(crate) struct History {
    /// The commit that is checked out.
    head: String,
    /// The folder's path from the top of the repository. Unless it is empty, it ends in `/`.
    prefix: String,
    /// The newest first.
    commits: Vec<Commit>,
    /// For each path, the positions of the commits that change it, in order, and its position in their patches.
    by_path: FxHashMap<String, Vec<(usize, usize)>>,
}

impl History {
    /// The history of the checkout that `folder` is in, for the `sources` at these paths from there. Patches are kept
    /// in `cache`.
    ///
    /// Uncommitted work on the sources is the newest change. Other work does not count, so that neither a new test nor
    /// what a build leaves behind moves a ranking.
    pub(crate) fn of_checkout(folder: &Path, sources: &[&str], cache: Option<&Path>) -> Result<Self, Lack> {
        let (top, prefix) = locate(folder)?;
        let git = Git { dir: &top, remedy: "" };
        let mut commits = log::commits(&git, cache.map(|cache| Cache::new(cache, &top)).as_ref())?;
        let sources: FxHashSet<String> = sources.iter().map(|path| joined(&prefix, path)).collect();
        let head = commits.first().ok_or(Lack::NoCommits)?;
        if !commits.iter().flat_map(|commit| &commit.patch.files).any(|file| sources.contains(&file.path)) {
            return Err(Lack::Untracked);
        }
        let (id, mut work) = (head.id.clone(), log::uncommitted(&git, head).ok_or(Lack::Partial)?);
        work.patch.files.retain(|file| sources.contains(&file.path));
        if !work.patch.files.is_empty() {
            commits.insert(0, work);
        }
        Ok(Self::new(id, prefix, commits))
    }

    /// The commits alone. The repository may be bare.
    pub(crate) fn of_commits(folder: &Path) -> Result<Self, Lack> {
        let (top, prefix) = locate(folder)?;
        let commits = log::commits(&Git { dir: &top, remedy: "" }, None)?;
        Ok(Self::new(commits.first().ok_or(Lack::NoCommits)?.id.clone(), prefix, commits))
    }

    fn new(head: String, prefix: String, commits: Vec<Commit>) -> Self {
        let mut by_path: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (at, commit) in commits.iter().enumerate() {
            for (position, file) in commit.patch.files.iter().enumerate() {
                by_path.entry(file.path.clone()).or_default().push((at, position));
            }
        }
        Self { head, prefix, commits, by_path }
    }

    pub(crate) fn head(&self) -> &str {
        &self.head
    }

    /// The newest first.
    pub(crate) fn commits(&self) -> &[Commit] {
        &self.commits
    }

    /// The path from the top of the repository of what the folder calls `path`.
    pub(crate) fn path_of(&self, path: &str) -> String {
        joined(&self.prefix, path)
    }

    /// The history as it was when the commit at `position` was the newest.
    pub(crate) fn as_of(&self, position: usize) -> Past<'_> {
        let now = self.commits[position].time;
        let (mut agos, mut commits) = (Vec::new(), 0);
        for commit in &self.commits[position..] {
            agos.push(Ago { days: now.saturating_sub(commit.time).max(0) as f64 / SECONDS_PER_DAY, commits });
            commits += u32::from(!commit.patch.files.is_empty());
        }
        Past { history: self, position, agos, commits }
    }
}

fn joined(prefix: &str, path: &str) -> String {
    let mut parts: Vec<&str> = prefix.split_terminator('/').collect();
    for part in Path::new(path).components() {
        match part {
            Component::ParentDir if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.extend(part.as_os_str().to_str()),
        }
    }
    parts.join("/")
}

/// The top folder of the repository that `folder` is in, and the path from there down to `folder`.
fn locate(folder: &Path) -> Result<(PathBuf, String), Lack> {
    let answers = Git { dir: folder, remedy: "" }.offline(&["rev-parse", "--is-shallow-repository", "--show-prefix"]);
    let answers = answers.ok_or(Lack::NoRepository)?;
    let answers = String::from_utf8_lossy(&answers);
    let mut lines = answers.lines();
    if lines.next() == Some("true") {
        return Err(Lack::Shallow);
    }
    let prefix = lines.next().unwrap_or_default();
    let real = folder.canonicalize().map_err(|_| Lack::NoRepository)?;
    let top = real.ancestors().nth(prefix.matches('/').count()).ok_or(Lack::NoRepository)?;
    Ok((top.to_owned(), prefix.to_owned()))
}

/// A history up to one of its commits. Nothing later has any effect on it.
pub(crate) struct Past<'a> {
    history: &'a History,
    position: usize,
    /// For that commit and each older one.
    agos: Vec<Ago>,
    /// How many of them change Java files.
    commits: u32,
}

impl Past<'_> {
    /// The past of the file at `path`, which starts at the top of the repository.
    pub(crate) fn file(&self, path: &str) -> FilePast<'_> {
        let History { commits, by_path, .. } = self.history;
        let mut activity = Activity { age: self.agos[self.agos.len() - 1], ..Activity::default() };
        let (mut changes, mut path, mut from) = (Vec::new(), path, self.position);
        while let Some(all) = by_path.get(path)
            && let Some(&(at, position)) = all.get(all.partition_point(|&(at, _)| at < from))
        {
            let (change, ago) = (&commits[at].patch.files[position], self.agos[at - self.position]);
            changes.push((&commits[at], ago, change));
            if change.has_code() || change.old_path.is_none() {
                activity.add(&commits[at], ago);
            }
            let Some(old_path) = &change.old_path else {
                activity.age = ago;
                break;
            };
            (path, from) = (old_path, at + 1);
        }
        FilePast { changes, activity, commits: self.commits }
    }
}

/// The changes to one file, under all its names.
pub(crate) struct FilePast<'a> {
    /// The newest first.
    changes: Vec<(&'a Commit, Ago, &'a FileChange)>,
    pub activity: Activity,
    /// How many commits change any Java file.
    pub commits: u32,
}

impl FilePast<'_> {
    /// What has happened to the code that is now on these `lines`.
    pub(crate) fn lines(&self, mut lines: Range<u32>) -> Activity {
        let mut activity = Activity { age: self.activity.age, ..Activity::default() };
        for &(commit, ago, change) in &self.changes {
            if change.old_path.is_none() || change.wrote(&lines) {
                activity.add(commit, ago);
            }
            lines = change.before(&lines);
            if lines.is_empty() {
                return Activity { age: ago, ..activity };
            }
        }
        activity
    }
}
