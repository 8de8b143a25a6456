//! The change since a git revision, uncommitted and untracked work included.
//!
//! Git only names the files and hands over their old content. Its own diff would depend on the user's settings and
//! attributes, and would leave out untracked files.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use similar::{Algorithm, DiffOp, DiffTag};

use super::folders::TestFolders;
use super::{Base, Change, EVERY_LINE, decoded, is_java, text_of};
use crate::history::Git;
use crate::project::{Layout, paths};
use crate::sys::files::path_from_bytes;
use crate::{Error, Result};

const REMEDY: &str = "--diff needs a git checkout that git may read. Without one, give a patch with --diff-file.";
/// As for git, a file that keeps half of another's lines is that file under a new name.
const RENAMED: f32 = 0.5;

/// A file that differs.
struct Entry {
    /// Its path and its blob at the base.
    old: Option<(PathBuf, String)>,
    new: Option<PathBuf>,
    /// Whether it was there before, and is or was a link or a submodule.
    is_special: bool,
}

pub(super) fn since(revision: &str, layout: &Layout) -> Result<Change> {
    let top = Git { dir: &layout.root, remedy: REMEDY }.output(&["rev-parse", "--show-toplevel"])?;
    let top = path_from_bytes(top.strip_suffix(b"\n").unwrap_or(&top));
    let git = Git { dir: top, remedy: REMEDY };
    let mut change = Change::default();
    let (mut java, mut of_tests) = (Vec::new(), Vec::new());
    let (base, test_folders) = (merge_base(&git, revision)?, TestFolders::of(layout));
    check_seen(&git, layout)?;
    let entries = entries(&git, &base)?;
    let (special, plain): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(|entry| entry.is_special);
    change.lost.extend(special.iter().flat_map(|entry| entry.old.iter().map(|old| &old.0).chain(&entry.new)).cloned());
    change.former.extend(plain.iter().filter_map(|entry| Some((entry.new.clone()?, None))));
    let olds = Vec::from_iter(plain.iter().filter_map(|entry| entry.old.as_ref()));
    let contents = git.blobs(&Vec::from_iter(olds.iter().map(|(_, blob)| &**blob)))?;
    change.former.extend(olds.iter().map(|(path, _)| path.clone()).zip(contents.into_iter().map(Some)));
    for entry in entries {
        let paths = || entry.old.iter().map(|(path, _)| path).chain(&entry.new);
        paths().for_each(|path| _ = change.file(path));
        if paths().any(|path| is_java(path)) {
            java.push(entry);
        } else {
            of_tests.extend(entry.old.filter(|(path, _)| test_folders.hold(path)));
        }
    }
    for (path, _) in &of_tests {
        change.file(path).old = change.former(path).map(decoded);
    }

    let olds = Vec::from_iter(java.iter().map(|entry| change.former(&entry.old.as_ref()?.0).map(decoded)));
    let deleted: Vec<&str> =
        java.iter().zip(&olds).filter(|(entry, _)| entry.new.is_none()).filter_map(|(_, old)| old.as_deref()).collect();
    for (entry, old) in java.iter().zip(&olds) {
        if let Some((path, _)) = &entry.old {
            change.file(path).old.clone_from(old);
        }
        let Some((path, new)) = entry.new.as_ref().and_then(|path| Some((path, text_of(path)?))) else { continue };
        // Git cannot see a rename whose new name is not yet added.
        let old = old.as_deref().or_else(|| most_alike(&deleted, &new));
        let file = change.file(path);
        // A file that only `--encoding` can decode is empty here, and would seem unchanged.
        file.lines = if new.is_empty() { vec![EVERY_LINE] } else { changed_lines(old.unwrap_or_default(), &new) };
        file.base = old.map(|old| Base { text: old.to_owned(), kept: kept_lines(old, &new) });
    }
    Ok(Change { commit: Some((top.to_owned(), base)), ..change })
}

/// Refuses a project of whose sources git knows none: no change to it would ever show.
fn check_seen(git: &Git, layout: &Layout) -> Result<()> {
    let names = git.output(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    let seen: BTreeSet<PathBuf> = names.map(|name| git.dir.join(path_from_bytes(name))).collect();
    // A submodule is listed in place of its files.
    if layout.files().any(|file| paths::real(file).ancestors().any(|path| seen.contains(path))) {
        return Ok(());
    }
    let cause = format!("the repository {} ignores every source of {}", git.dir.display(), layout.root.display());
    Err(Error::input(cause, "Run in the project's own checkout, or give a patch with --diff-file."))
}

fn merge_base(git: &Git, revision: &str) -> Result<String> {
    let commit = |name: &str| {
        git.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    };
    let known = commit(revision)?;
    if let Some(known) = &known
        && let Some(base) = git.answer(&["merge-base", known, "HEAD"])?
    {
        return Ok(base);
    }
    let cause = match known {
        Some(_) => format!("`{revision}` and HEAD have no commit in common here"),
        None => format!("git knows no commit `{revision}` here"),
    };
    let remote = format!("origin/{revision}");
    let remedy = if revision.trim().is_empty() || revision.contains("..") {
        "Name one branch, tag or commit, such as origin/main. The change is taken from where HEAD parted from it."
            .to_owned()
    } else if known.is_none() && commit(&remote)?.is_some() {
        format!("Did you mean `{remote}`?")
    } else if git.answer(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true") {
        "This is a shallow clone. Check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab, or run \
         `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`."
            .to_owned()
    } else {
        "Name the branch that this one started from, such as origin/main, and fetch it if it is missing.".to_owned()
    };
    Err(Error::input(cause, remedy))
}

fn entries(git: &Git, base: &str) -> Result<Vec<Entry>> {
    let path = |bytes: &[u8]| git.dir.join(path_from_bytes(bytes));
    let tracked = git.output(&["diff", "--raw", "-z", "--no-abbrev", "--no-color", "--find-renames", base, "--"])?;
    let (mut fields, mut entries) = (tracked.split(|&byte| byte == 0), Vec::new());
    // A record is `:mode mode blob blob status` and a path, or two paths for a rename.
    while let (Some(record), Some(first)) = (fields.next(), fields.next()) {
        let record = String::from_utf8_lossy(record);
        let [before, after, blob, _, status] = record.split(' ').collect::<Vec<_>>()[..] else {
            return Err(Error::internal(format_args!("git diff wrote `{record}`")));
        };
        let old = Some((path(first), blob.to_owned()));
        let (old, new) = match status.chars().next() {
            Some('A') => (None, Some(path(first))),
            Some('D') => (old, None),
            Some('R') => (old, fields.next().map(path)),
            _ => (old, Some(path(first))),
        };
        let is_special = [&before[1..], after].iter().any(|mode| ["120000", "160000"].contains(mode));
        entries.push(Entry { is_special: is_special && old.is_some(), old, new });
    }
    let untracked = git.output(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    let untracked = untracked.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    entries.extend(untracked.map(|name| Entry { old: None, new: Some(path(name)), is_special: false }));
    Ok(entries)
}

/// Lines without their ends, which a checkout may have converted.
fn lines(text: &str) -> Vec<&str> {
    text.lines().collect()
}

fn compare(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Patience, old, new)
}

pub(super) fn changed_lines(old: &str, new: &str) -> Vec<Range<usize>> {
    let steps = compare(&lines(old), &lines(new));
    steps.iter().filter(|step| step.tag() != DiffTag::Equal).map(DiffOp::new_range).collect()
}

/// For each line of `old`, its number in `new` if it is unchanged.
fn kept_lines(old: &str, new: &str) -> Vec<Option<usize>> {
    let old = lines(old);
    let mut kept = vec![None; old.len()];
    for step in compare(&old, &lines(new)).iter().filter(|step| step.tag() == DiffTag::Equal) {
        step.old_range().zip(step.new_range()).for_each(|(before, after)| kept[before] = Some(after));
    }
    kept
}

/// The one of `candidates` that `new` was renamed from. Braces, imports and comments, such as a licence, prove nothing.
fn most_alike<'a>(candidates: &[&'a str], new: &str) -> Option<&'a str> {
    fn telling(text: &str) -> Vec<&str> {
        let is_telling =
            |line: &&str| !(line.is_empty() || line.starts_with(['/', '*', '}']) || line.starts_with("import "));
        text.lines().map(str::trim).filter(is_telling).collect()
    }
    let new = telling(new);
    let present: rustc_hash::FxHashSet<&str> = new.iter().copied().collect();
    let likeness = |old: &str| {
        let old = telling(old);
        old.iter().filter(|line| present.contains(**line)).count() as f32 / old.len().max(new.len()).max(1) as f32
    };
    let scored = candidates.iter().map(|&old| (likeness(old), old)).filter(|&(likeness, _)| likeness >= RENAMED);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, old)| old)
}
