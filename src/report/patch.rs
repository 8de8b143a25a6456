//! A mutant as a patch on the file's stored bytes, whatever its encoding and line ends.

use std::io::{self, Write};

use super::MutantRow;

const CONTEXT: usize = 3;

impl MutantRow<'_> {
    /// Writes a unified diff for `git apply` or `patch -p1` in the project root.
    ///
    /// A stored run does not know the file's encoding, so the row must come from a fresh ranking.
    pub(crate) fn write_patch(&self, out: &mut dyn Write) -> io::Result<()> {
        let old = self.source.encode(self.source.text());
        let new = self.source.encode(&self.source.spliced(self.span, self.replacement));
        // To git, only a line feed ends a line; a carriage return is part of its text.
        let [old, new] = [&old, &new].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let before = &old[head.saturating_sub(CONTEXT)..head];
        let after = &old[old.len() - tail..][..tail.min(CONTEXT)];
        let (removed, added) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);

        // With a `diff --git` line the paths would count from the repository's root, not the project's.
        writeln!(out, "--- {}\n+++ {}", quoted("a/", self.file), quoted("b/", self.file))?;
        let (first, context) = (head - before.len() + 1, before.len() + after.len());
        writeln!(out, "@@ -{first},{} +{first},{} @@", context + removed.len(), context + added.len())?;
        for (sign, lines) in [(b" ", before), (b"-", removed), (b"+", added), (b" ", after)] {
            for line in lines {
                out.write_all(sign)?;
                out.write_all(line)?;
                if !line.ends_with(b"\n") {
                    out.write_all(b"\n\\ No newline at end of file\n")?;
                }
            }
        }
        Ok(())
    }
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
