//! Reads the commits that led to `HEAD`, and the work that is not committed yet.
//!
//! Only first parents are followed, and a merge is one change. So each commit starts from the text that the next
//! older one left, and a line can be followed through them all.

use std::collections::HashMap;

use rayon::prelude::*;

use super::cache::Cache;
use super::message::names_a_fix;
use super::patch::{self, FileChange, Patch};
use super::{Git, Lack};

/// Reading stops after so many commits, or after the one that takes their patches past so many lines.
const MOST_COMMITS: usize = 10_000;
const MOST_LINES: usize = 5_000_000;
/// How many commits one process reads, and how many of those are asked for before the lines are counted again.
const BATCH: usize = 250;
const BATCHES: usize = 4;
/// Git reads fewer commits than this about as fast as a cache.
const WORTH_CACHING: usize = 100;
/// A commit that changes the code of more files says nothing about any one of them.
const SWEEPING: usize = 30;

/// One change to the repository.
#[derive(Clone, Debug, Default)]
pub(crate) struct Commit {
    /// Empty for the work that is not committed.
    pub id: String,
    /// Its first parent, if it has any.
    pub parent: Option<String>,
    /// When it was committed, in seconds.
    pub time: i64,
    pub is_fix: bool,
    pub is_sweeping: bool,
    pub patch: Patch,
}

/// The commits, the newest first.
pub(super) fn commits(git: &Git, cache: Option<&Cache>) -> Result<Vec<Commit>, Lack> {
    let most = format!("--max-count={MOST_COMMITS}");
    let format = "--format=%x00%H%n%P%n%ct%n%B";
    let log = git.offline(&["rev-list", "--first-parent", &most, "--encoding=UTF-8", format, "HEAD", "--"]);
    let mut commits =
        Vec::from_iter(String::from_utf8_lossy(&log.ok_or(Lack::NoCommits)?).split('\0').filter_map(head));
    let mut known = cache.map(Cache::read).unwrap_or_default();
    let (mut lines, mut kept, mut asked) = (0, 0, 0);
    for round in commits.chunks_mut(BATCH * BATCHES) {
        if lines > MOST_LINES {
            break;
        }
        let missing: Vec<&Commit> = round.iter().filter(|commit| !known.contains_key(&commit.id)).collect();
        asked += missing.len();
        let read: Option<Vec<_>> = missing.par_chunks(BATCH).map(|batch| patches(git, batch)).collect();
        known.extend(read.ok_or(Lack::Partial)?.into_iter().flatten());
        for commit in round {
            if lines <= MOST_LINES {
                commit.patch = known.remove(&commit.id).unwrap_or_default();
                commit.is_sweeping = commit.patch.files.iter().filter(|file| file.has_code()).count() > SWEEPING;
                (lines, kept) = (lines + commit.patch.size, kept + 1);
            }
        }
    }
    commits.truncate(kept);
    if let Some(cache) = cache.filter(|_| asked > 0 && kept >= WORTH_CACHING) {
        _ = cache.write(&Vec::from_iter(commits.iter().map(|commit| (&*commit.id, &commit.patch))));
    }
    Ok(commits)
}

/// A commit without its patch.
fn head(record: &str) -> Option<Commit> {
    let [id, parents, time, message] = Vec::from_iter(record.splitn(4, '\n')).try_into().ok()?;
    Some(Commit {
        id: id.to_owned(),
        parent: parents.split_whitespace().next().map(str::to_owned),
        time: time.parse().unwrap_or_default(),
        is_fix: names_a_fix(message),
        ..Commit::default()
    })
}

/// Git leaves out the commits that change no Java file.
fn patches(git: &Git, commits: &[&Commit]) -> Option<HashMap<String, Patch>> {
    let line = |it: &&Commit| it.parent.as_ref().map_or(it.id.clone(), |parent| format!("{} {parent}", it.id));
    let lines: Vec<String> = commits.iter().map(line).collect();
    let arguments = [&["diff-tree", "--stdin", "--root", "-r"][..], &patch::OPTIONS].concat();
    let output = git.differences(&arguments, &Vec::from_iter(lines.iter().map(String::as_str)))?;
    Some(patch::parse(&output).into_iter().collect())
}

/// How the work tree differs from `head`, as one more commit of the same time.
pub(super) fn uncommitted(git: &Git, head: &Commit) -> Option<Commit> {
    let output = git.differences(&[&["diff-index", "HEAD"][..], &patch::OPTIONS].concat(), &[])?;
    let (_, mut patch) = patch::parse(&output).pop()?;
    let untracked = git.differences(&["ls-files", "-z", "--others", "--exclude-standard", "--", "*.java"], &[])?;
    let new = |path: &str| FileChange { path: path.to_owned(), ..FileChange::default() };
    patch.files.extend(String::from_utf8_lossy(&untracked).split_terminator('\0').map(new));
    Some(Commit { time: head.time, patch, ..Commit::default() })
}
