//! A change as a patch on a file's stored bytes, whatever its encoding and line ends.

use std::io::{self, Write};

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, capture_diff_slices, group_diff_ops};

use super::MutantRow;
use crate::java::SourceFile;

const CONTEXT: usize = 3;

impl MutantRow<'_> {
    /// Writes a unified diff for `git apply` or `patch -p1` in the project root.
    ///
    /// A stored run does not know the file's encoding, so the row must come from a fresh ranking.
    pub(crate) fn write_patch(&self, out: &mut dyn Write) -> io::Result<()> {
        write_patch(self.source, &self.source.spliced(self.span, self.replacement), out)
    }
}

/// Writes the change from `source` to another `text` of it.
pub(super) fn write_patch(source: &SourceFile, text: &str, out: &mut dyn Write) -> io::Result<()> {
    let (old, new) = (source.encode(source.text()), source.encode(text));
    // To git, only a line feed ends a line; a carriage return is part of its text.
    let [old, new] = [&old, &new].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    // With a `diff --git` line the paths would count from the repository's root, not the project's.
    writeln!(out, "--- {}\n+++ {}", quoted("a/", source.path()), quoted("b/", source.path()))?;
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT) {
        writeln!(out, "{}", UnifiedHunkHeader::new(&hunk))?;
        for change in hunk.iter().flat_map(|part| part.iter_changes(&old, &new)) {
            write!(out, "{}", change.tag())?;
            out.write_all(change.value())?;
            if !change.value().ends_with(b"\n") {
                out.write_all(b"\n\\ No newline at end of file\n")?;
            }
        }
    }
    Ok(())
}

/// A path as git writes it: in quotes with octal escapes if need be, or ended by a tab if it has spaces.
fn quoted(prefix: &str, path: &str) -> String {
    let special = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\');
    if path.contains(special) {
        let spell = |c: char| if special(c) { format!("\\{:03o}", u32::from(c)) } else { c.to_string() };
        format!("\"{prefix}{}\"", path.chars().map(spell).collect::<String>())
    } else {
        format!("{prefix}{path}{}", if path.contains(' ') { "\t" } else { "" })
    }
}
