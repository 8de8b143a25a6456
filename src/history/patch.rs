//! Which lines a patch changed, and where a range of lines was before it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The options that make `diff-tree` and `diff-index` print what [`parse`] reads, whatever the user's settings are.
pub(super) const OPTIONS: [&str; 11] = [
    "--patch",
    "--unified=0",
    "--ignore-all-space",
    "--text",
    "--find-renames",
    "-l1000",
    "--no-indent-heuristic",
    "--no-ext-diff",
    "--no-prefix",
    "--",
    "*.java",
];

/// What one commit did to the Java files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patch {
    /// The files that exist after it.
    pub files: Vec<FileChange>,
    /// How many lines git printed for it, which is what reading it costs.
    pub size: usize,
}

/// What one commit did to one file. Paths start at the top of the repository.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileChange {
    pub path: String,
    /// Its path before the commit, unless it is new.
    pub old_path: Option<String>,
    pub hunks: Vec<Hunk>,
}

/// Some lines that took the place of others. Lines count from 1, and an empty range lies before the line that it names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
    /// Whether it has more than comments, imports and blank lines.
    pub has_code: bool,
}

impl FileChange {
    /// Whether it changed more than comments, imports and blank lines.
    pub(crate) fn has_code(&self) -> bool {
        self.hunks.iter().any(|hunk| hunk.has_code)
    }

    /// Whether it added or removed code within the `lines` of the new version.
    pub(super) fn wrote(&self, lines: &Range<u32>) -> bool {
        let first = self.hunks.partition_point(|hunk| hunk.new.end <= lines.start);
        self.hunks[first..].iter().take_while(|hunk| hunk.new.start < lines.end).any(|hunk| hunk.has_code)
    }

    /// Whether it changed code within the `lines` of the old version.
    pub(crate) fn rewrites(&self, lines: &Range<u32>) -> bool {
        self.hunks.iter().any(|hunk| hunk.has_code && hunk.old.start < lines.end && hunk.old.end > lines.start)
    }

    /// Where the `lines` of the new version were in the old one. The range is empty if they are all new.
    pub(super) fn before(&self, lines: &Range<u32>) -> Range<u32> {
        let old = |line: u32, hunks_above: usize| match hunks_above.checked_sub(1).map(|last| &self.hunks[last]) {
            None => line,
            Some(hunk) if line >= hunk.new.end => hunk.old.end.saturating_add(line - hunk.new.end),
            Some(hunk) => hunk.old.start.saturating_add(line - hunk.new.start).min(hunk.old.end),
        };
        // Lines that were removed just above the range, or just below it, were no part of it.
        let start = old(lines.start, self.hunks.partition_point(|hunk| hunk.new.start <= lines.start));
        start..old(lines.end, self.hunks.partition_point(|hunk| hunk.new.start < lines.end))
    }
}

/// The patches in git's output, each with the commit that is named before it. A patch before any has an empty name.
pub(super) fn parse(output: &[u8]) -> Vec<(String, Patch)> {
    let mut patches = vec![(String::new(), Patch::default())];
    let (mut old_path, mut in_header) = (None, false);
    for line in output.split(|&byte| byte == b'\n') {
        if line.len() >= 40 && line.iter().all(u8::is_ascii_hexdigit) {
            patches.push((String::from_utf8_lossy(line).into_owned(), Patch::default()));
            continue;
        }
        let Some((_, patch)) = patches.last_mut().filter(|_| !line.is_empty()) else { continue };
        patch.size += 1;
        let after = |prefix: &str| line.strip_prefix(prefix.as_bytes());
        if after("diff --git ").is_some() {
            patch.files.push(FileChange::default());
            (old_path, in_header) = (None, true);
        }
        let Some(file) = patch.files.last_mut() else { continue };
        if let Some(header) = after("@@ -") {
            file.hunks.extend(hunk(&String::from_utf8_lossy(header)));
            in_header = false;
        } else if !in_header {
            if let Some(hunk) = file.hunks.last_mut().filter(|hunk| !hunk.has_code) {
                hunk.has_code = after("+").or(after("-")).is_some_and(is_code);
            }
        } else if let Some(name) = after("--- ").or(after("rename from ")) {
            old_path = path(name);
        } else if let Some(name) = after("+++ ").or(after("rename to ")) {
            (file.path, file.old_path) = (path(name).unwrap_or_default(), old_path.clone());
        }
    }
    patches.iter_mut().for_each(|(_, patch)| patch.files.retain(|file| !file.path.is_empty()));
    patches
}

/// Reads `3,2 +3 @@`.
fn hunk(header: &str) -> Option<Hunk> {
    let range = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
        // Git names the line above an empty range.
        let start = start.checked_add(u32::from(count == 0))?;
        Some(start..start.checked_add(count)?)
    };
    let (old, rest) = header.split_once(" +")?;
    Some(Hunk { old: range(old)?, new: range(rest.split(' ').next()?)?, has_code: false })
}

/// A name with a space ends in a tab. One that git has to quote is left so, and matches no source.
fn path(name: &[u8]) -> Option<String> {
    (name != b"/dev/null").then(|| String::from_utf8_lossy(name).trim_end_matches('\t').to_owned())
}

fn is_code(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let starts = ["//", "/*", "*", "import ", "package "];
    !line.is_empty() && !starts.iter().any(|start| line.starts_with(start.as_bytes()))
}
