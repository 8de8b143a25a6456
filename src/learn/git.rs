//! Takes fix pairs from a git history: the members that each fix commit changed.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::Pair;
use crate::Result;
use crate::history::Git;
use crate::java::{Kind, SourceFile, Tree};
use crate::mutate;

/// The messages that count as those of fixes, as an extended regular expression that ignores case.
pub(crate) const FIX_MESSAGE: &str =
    "(^|[^a-z])((bug|hot)?fix(e[sd]|ing)?|bugs?|defects?|faults?|repair(s|ed)?)([^a-z]|$)";

/// So many changed files are read at once.
const BATCH: usize = 256;

/// The methods and fields that were changed in `dir` by the commits whose message matches `fix_message`.
pub(crate) fn history(dir: &Path, fix_message: &str) -> Result<Vec<Pair>> {
    let grep = format!("--grep={fix_message}");
    let filters = ["--no-merges", "--regexp-ignore-case", "--extended-regexp", &grep, "--diff-filter=MR", "-M"];
    let format = ["--format=", "--raw", "--no-abbrev", "--no-color", "--no-show-signature", "--", "*.java"];
    let remedy = "Give --git a repository that has commits, and --fix-message an extended regular expression.";
    let git = Git { dir, remedy };
    let log = git.output(&[&["log"][..], &filters, &format].concat())?;
    let log = String::from_utf8_lossy(&log);
    // A line reads `:mode mode before after status\tpath`.
    let lines = log.lines().filter(|line| line.starts_with(':'));
    let blobs: Vec<&str> = lines.flat_map(|line| line.split(' ').skip(2).take(2)).collect();
    let mut pairs = Vec::new();
    for batch in blobs.chunks(2 * BATCH) {
        let files = git.blobs(batch)?;
        pairs.par_extend(files.par_chunks_exact(2).flat_map_iter(|versions| changes(&versions[0], &versions[1])));
    }
    Ok(pairs)
}

fn changes(buggy: &[u8], fixed: &[u8]) -> Vec<Pair> {
    let (Some(mut before), Some(after)) = (members(buggy), members(fixed)) else { return Vec::new() };
    let pairs = after.into_iter().filter_map(|(name, fixed)| Some(Pair { buggy: before.remove(&name)?, fixed }));
    pairs.filter(|pair| pair.buggy != pair.fixed).collect()
}

/// The text of each member of a file, by name.
fn members(bytes: &[u8]) -> Option<BTreeMap<String, String>> {
    let source = SourceFile::decode("A.java", bytes, None).ok()?;
    let tree = Tree::parse(&source).ok()?;
    let entry = |member: mutate::Method| {
        let own = member.declaration;
        let whole = own.parent().filter(|_| own.kind() == Kind::VariableDeclarator).unwrap_or(own);
        (member.name.to_string(), whole.text().to_owned())
    };
    Some(mutate::members(tree.root(&source)).into_iter().map(entry).collect())
}
