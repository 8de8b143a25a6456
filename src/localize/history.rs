//! Which members of a file changed recently.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::history::Git;
use crate::java::{SourceFile, Tree};
use crate::mutate;

/// A change is recent if it is in one of so many commits, or in none yet.
const RECENT_COMMITS: usize = 20;

/// How far back a change is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Since {
    LastCommit,
    RecentCommits,
}

/// The members of `after` that `before` lacks or has with other code. Without `before`, that is all of them.
pub(crate) fn changed_members(before: Option<&SourceFile>, after: &SourceFile) -> BTreeSet<String> {
    let before = before.map(code).unwrap_or_default();
    code(after).into_iter().filter(|(name, code)| before.get(name) != Some(code)).map(|(name, _)| name).collect()
}

fn code(source: &SourceFile) -> BTreeMap<String, Vec<&str>> {
    let mut members: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let Ok(tree) = Tree::parse(source) else { return members };
    for member in mutate::members(tree.root(source)) {
        let tokens = member.body.tokens().map(|token| &source.text()[token.span().range()]);
        members.entry(member.name.to_string()).or_default().extend(tokens.filter(|&token| token != "final"));
    }
    members
}

/// A project as git had it before the recent changes.
pub(super) struct Past<'a> {
    root: &'a Path,
    /// For each [`Since`].
    commits: [String; 2],
}

impl<'a> Past<'a> {
    /// `None` if there is no git, or no commit.
    pub(super) fn of(root: &'a Path) -> Option<Self> {
        let count = format!("--max-count={}", RECENT_COMMITS + 1);
        let commits = String::from_utf8(git(root, &["rev-list", "--first-parent", &count, "HEAD", "--"])?).ok()?;
        Some(Self { root, commits: [commits.lines().next()?, commits.lines().last()?].map(str::to_owned) })
    }

    pub(crate) fn changed_members(&self, source: &SourceFile, since: Since) -> BTreeSet<String> {
        let stored =
            git(self.root, &["cat-file", "blob", &format!("{}:./{}", self.commits[since as usize], source.path())]);
        let before = stored.and_then(|bytes| SourceFile::decode(source.path(), bytes, Some(source.encoding())).ok());
        changed_members(before.as_ref(), source)
    }
}

fn git(dir: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    Git { dir, remedy: "" }.offline(arguments)
}
