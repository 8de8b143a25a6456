//! Reads unified diffs, as `git diff`, `git format-patch`, `diff -ru` and `svn diff` write them.

use std::path::{Path, PathBuf};

use super::is_java;
use crate::sys::files::path_from_bytes;

const MISCOUNTED: &str = "this hunk does not have the lines that its header counts";

/// The change to one file. Its paths may have a prefix such as `a/` and `b/`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Section<'a> {
    /// `None` for a new file.
    pub old: Option<PathBuf>,
    /// `None` for a deleted file.
    pub new: Option<PathBuf>,
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Hunk<'a> {
    /// Its header's line in the patch, from 1.
    pub header: usize,
    /// How many lines of the new file come before it.
    pub start: usize,
    pub lines: Vec<(Sign, &'a str)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Kept,
    Removed,
    Added,
}

/// A line of the patch, from 1, and what is wrong there.
pub(super) type Flaw = (usize, &'static str);

/// The sections of `text`. Anything around them, such as a commit message, is passed over.
pub(super) fn parse(text: &str) -> Result<Vec<Section<'_>>, Flaw> {
    let mut lines = (1..).zip(text.lines().map(|line| line.trim_end_matches('\r'))).peekable();
    let mut sections: Vec<Section> = Vec::new();
    // Whether the last section has only git's header so far, which a `---` line continues.
    let mut open = false;
    while let Some((number, line)) = lines.next() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            let path = same_twice(names);
            sections.push(Section { old: path.clone(), new: path, hunks: Vec::new() });
            open = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some((_, new)) = lines.next_if(|(_, next)| next.starts_with("+++ "))
        {
            if std::mem::take(&mut open) {
                sections.pop();
            }
            sections.push(Section { old: path(old), new: path(&new[4..]), hunks: Vec::new() });
            // A change that is passed over would pass every gate.
            if lines.peek().is_none_or(|(_, next)| !next.starts_with("@@")) {
                return Err((number + 2, "a hunk must follow the names of the files"));
            }
        } else if line.starts_with("@@@ ") {
            return Err((number, "this is the combined diff of a merge"));
        } else if line.starts_with("@@ ") {
            let section = sections.last_mut().filter(|_| !open).ok_or((number, "no file is named for this hunk"))?;
            section.hunks.push(hunk(number, line, &mut lines.by_ref().map(|(_, line)| line))?);
            if lines.peek().is_some_and(|(_, next)| next.starts_with('+')) {
                return Err((number, MISCOUNTED));
            }
        } else if line.starts_with("Only in ") && may_hold_java(line) && !text.contains("diff --git ") {
            return Err((number, "a new or deleted file is left out here; give `diff` the flag -N"));
        } else if line.starts_with("Binary files ") && line.replace('"', "").to_lowercase().contains(".java ")
            || line == "GIT binary patch" && sections.last().is_some_and(Section::is_of_java)
        {
            return Err((number, "a Java file is taken for a binary one here; give `diff` the flag --text"));
        } else if let Some(section) = sections.last_mut().filter(|_| open) {
            if line.starts_with("copy to ") && may_hold_java(line) {
                return Err((number, "a new file is written as a copy here; give `git diff` the flag --no-renames"));
            } else if let Some(old) = line.strip_prefix("rename from ") {
                section.old = path(old).map(|path| Path::new("a").join(path));
            } else if let Some(new) = line.strip_prefix("rename to ").or_else(|| line.strip_prefix("copy to ")) {
                section.new = path(new).map(|path| Path::new("b").join(path));
            } else if line.starts_with("new file mode") {
                section.old = None;
            } else if line.starts_with("deleted file mode") {
                section.new = None;
            }
        }
    }
    Ok(sections)
}

impl Section<'_> {
    fn is_of_java(&self) -> bool {
        self.new.as_deref().is_some_and(is_java)
    }
}

/// Whether the name at the end of `line` is of a Java file, or may be of a folder.
fn may_hold_java(line: &str) -> bool {
    let name = line.trim_end_matches('"').rsplit([' ', '/']).next().unwrap_or_default();
    is_java(name.as_ref()) || !name.contains('.') && line.starts_with("Only in ")
}

fn hunk<'a>(number: usize, header: &str, rest: &mut impl Iterator<Item = &'a str>) -> Result<Hunk<'a>, Flaw> {
    let mut words = header.split_whitespace().skip(1);
    let mut range = |sign: char| -> Option<(usize, usize)> {
        let range = words.next()?.strip_prefix(sign)?;
        let (first, length) = range.split_once(',').unwrap_or((range, "1"));
        Some((first.parse().ok()?, length.parse().ok()?))
    };
    let ((_, mut old), (first, mut new)) = range('-').zip(range('+')).ok_or((number, "this is no hunk header"))?;
    // A hunk with no new lines names the line before it.
    let mut hunk = Hunk { header: number, start: first.saturating_sub(usize::from(new > 0)), lines: Vec::new() };
    let miscounted = (number, MISCOUNTED);
    while old > 0 || new > 0 {
        // Editors strip the space from an empty line of context, and such lines from the end of a file.
        let Some(line) = rest.next() else { return if old == new && old <= 3 { Ok(hunk) } else { Err(miscounted) } };
        let mut text = line.chars();
        let sign = match text.next() {
            None | Some(' ' | '\t') => Sign::Kept,
            Some('-') => Sign::Removed,
            Some('+') => Sign::Added,
            Some('\\') => continue,
            Some(_) => return Err(miscounted),
        };
        old = old.checked_sub(usize::from(sign != Sign::Added)).ok_or(miscounted)?;
        new = new.checked_sub(usize::from(sign != Sign::Removed)).ok_or(miscounted)?;
        hunk.lines.push((sign, text.as_str()));
    }
    Ok(hunk)
}

/// The path in `a/PATH b/PATH`. It may hold spaces, but unless the file is renamed, both halves are equally long.
fn same_twice(names: &str) -> Option<PathBuf> {
    path(names.get(names.len() / 2..)?.strip_prefix(' ')?)
}

/// A file's name in a header, without the time that may follow it.
fn path(field: &str) -> Option<PathBuf> {
    let name = field.split('\t').next().unwrap_or(field).trim_end();
    let bytes = match name.strip_prefix('"') {
        Some(quoted) => unquoted(quoted),
        None => name.replace('\\', "/").into_bytes(),
    };
    (bytes != b"/dev/null" && !bytes.is_empty()).then(|| path_from_bytes(&bytes).to_owned())
}

/// The bytes of a C string, up to its closing quote.
fn unquoted(quoted: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (quoted.as_bytes(), Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] | [b'"', ..] => return bytes,
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            [b'\\', letter, ..] => (b"abtnvfr".iter().zip(7..).find(|it| *it.0 == letter).map_or(letter, |it| it.1), 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
