//! The change that a patch describes, found by undoing it in memory. That also shows that it fits the files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::patch::{self, Hunk, Section, Sign};
use super::{Base, Change, decoded, is_java, text_of};
use crate::error::IoContext;
use crate::java::SourceFile;
use crate::{Error, Result, text};

const REMEDY: &str = "Give a unified diff that ends at the files as they are now, such as that of `git diff main`.";

/// A file at some point of a series of patches.
#[derive(Clone, Default)]
struct Version {
    /// Where it is now, unless it is deleted.
    present: Option<PathBuf>,
    /// Each line, with its number in the present file if it is still there.
    lines: Vec<(String, Option<usize>)>,
}

pub(super) fn change_of(file: &Path, root: &Path) -> Result<Change> {
    let text = read(file)?;
    let refusal = |line, problem: &str| Error::input(format_args!("{}:{line}: {problem}", file.display()), REMEDY);
    let sections = patch::parse(&text).map_err(|(line, problem)| refusal(line, problem))?;
    if sections.is_empty() && !text.trim().is_empty() {
        return Err(Error::input(format_args!("{} is not a unified diff", file.display()), REMEDY));
    }

    let mut change = Change::default();
    let mut versions: BTreeMap<PathBuf, Version> = BTreeMap::new();
    let (mut missing, mut fitted, mut seen) = (Vec::new(), None, BTreeSet::new());
    for section in sections.iter().rev() {
        let Some(name) = section.new.as_ref().or(section.old.as_ref()) else { continue };
        let places = places(name, root);
        if !is_java(name) {
            undo_other(&mut change, section, &places[0], root);
            continue;
        }
        let version_at = |place: &PathBuf| versions.get(place).cloned().or_else(|| Version::read(place));
        let mut undone = places.iter().filter_map(|place| Some((place, version_at(place)?.undo(section))));
        let first = undone.next();
        // Another project of the repository may have a file of the same name.
        let fitting = first.clone().into_iter().chain(undone).find(|(_, undone)| undone.is_ok());
        let (place, (version, lines)) = match fitting.or(first.clone()) {
            _ if section.new.is_none() || first.is_none() && section.empties() => {
                // A later patch of a series may have made the file again.
                if let Some(header) = section.still_at(&places[0]).filter(|_| !seen.contains(&places[0])) {
                    return Err(refusal(header, &format!("{} is deleted here, but is there", places[0].display())));
                }
                (&places[0], (Version::deleted(section), Vec::new()))
            }
            Some((place, Ok(undone))) => (place, undone),
            Some((place, Err(header))) => {
                return Err(refusal(header, &format!("{} does not have the lines of this hunk", place.display())));
            }
            None => {
                missing.push(name);
                continue;
            }
        };
        seen.insert(place.clone());
        change.former.insert(place.clone(), None);
        if let Some(present) = &version.present {
            fitted = Some((name, place.clone()));
            change.file(present).lines.extend(lines);
        }
        versions.remove(place);
        if let Some(old) = section.old.as_ref().filter(|_| !version.lines.is_empty()) {
            let renamed = is_java(old) && old.iter().skip(1).ne(name.iter().skip(1));
            versions.insert(if renamed { self::places(old, root).remove(0) } else { place.clone() }, version);
        }
    }
    // A patch for another tree would leave too few mutants, and pass every gate. But a checkout may lack the
    // repository's other projects, and a file that fits shows which paths lead to those.
    for name in missing.into_iter().rev() {
        let cause = format!("{} changes {}, which is not there", file.display(), name.display());
        if fitted.as_ref().is_none_or(|(known, place)| placed_like(name, known, place).starts_with(root)) {
            return Err(Error::input(cause, REMEDY));
        }
        change.warnings.push(cause);
    }
    for (path, version) in versions {
        let (text, Version { present, lines }) = (version.text(), version);
        let like = present.as_ref().and_then(|present| fs::read(present).ok()).unwrap_or_default();
        change.former.insert(path.clone(), Some(stored_like(&text, &like)));
        if let Some(present) = present {
            change.file(&present).base = Some(Base { text: text.clone(), kept: lines.iter().map(|it| it.1).collect() });
        }
        change.file(&path).old = Some(text);
    }
    change.files.values_mut().for_each(|file| file.lines.sort_by_key(|lines| (lines.start, lines.end)));
    if sections.is_empty() {
        change.warnings.push(format!("the diff {} is empty", file.display()));
    }
    Ok(change)
}

/// Takes back a section about the file at `place`, which is not Java. A patch that does not fit such a file is no error.
fn undo_other(change: &mut Change, section: &Section, place: &Path, root: &Path) {
    let present = change.former.get(place).cloned().unwrap_or_else(|| fs::read(place).ok()).unwrap_or_default();
    let is_renamed = |old: &&PathBuf| section.new.as_ref().is_some_and(|new| old.iter().skip(1).ne(new.iter().skip(1)));
    let renamed = section.old.as_ref().filter(is_renamed).map(|old| places(old, root).remove(0));
    let old = match (&section.old, &section.hunks[..]) {
        (None, _) => Ok(None),
        (_, []) => renamed.as_ref().map(|_| Some(present)).ok_or(0),
        _ if section.new.is_none() || section.empties() => {
            Ok(Some(stored_like(&Version::deleted(section).text(), &[])))
        }
        _ => Version::of(place, &decoded(&present))
            .undo(section)
            .map(|(old, _)| Some(stored_like(&old.text(), &present))),
    };
    let old_place = renamed.as_deref().unwrap_or(place);
    change.file(place);
    change.file(old_place).old = old.clone().ok().flatten().map(|bytes| decoded(&bytes));
    match old {
        Ok(old) => change.former.extend([(place.to_owned(), None), (old_place.to_owned(), old)]),
        Err(_) => change.lost.push(place.to_owned()),
    }
}

/// The bytes of `text`, which has a line feed after each line, in the encoding and with the line ends of another file.
fn stored_like(text: &str, like: &[u8]) -> Vec<u8> {
    let like = SourceFile::decode("", like, None).unwrap_or_else(|_| SourceFile::from_text("", ""));
    let is_ended = like.text().is_empty() || like.text().ends_with('\n');
    let text = text.strip_suffix('\n').filter(|_| !is_ended).unwrap_or(text);
    like.encode(&text.replace('\n', if like.text().contains("\r\n") { "\r\n" } else { "\n" }))
}

/// The text of a patch, without what terminals, browsers and editors do to one.
fn read(file: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    if file == Path::new("-") {
        io::stdin().read_to_end(&mut bytes).at("read", Path::new("standard input"))?;
    } else {
        bytes = fs::read(file).at("read", file)?;
    }
    // Each file has its own encoding here, so a guess for the whole would spoil the names, which are UTF-8.
    let mut text = encoding_rs::UTF_8.decode(&bytes).0.replace('\u{a0}', " ");
    text::check_width(&file.display(), &text)?;
    if !text.contains('\n') {
        text = text.replace('\r', "\n");
    }
    let coloured = text.lines().any(|line| line.starts_with('\x1b'));
    Ok(if coloured { anstream::adapter::strip_str(&text).to_string() } else { text })
}

/// Where a path of a patch may lead, the likeliest first. It counts from the repository, the project or a folder in
/// between, and may have a prefix such as `b/`.
fn places(name: &Path, root: &Path) -> Vec<PathBuf> {
    let mut bases: Vec<&Path> = root.ancestors().collect();
    if let Some(top) = bases.iter().position(|dir| dir.join(".git").exists()) {
        bases.truncate(top + 1);
        bases.reverse();
    }
    let unprefixed = || Some(name.iter().skip(1).collect::<PathBuf>()).filter(|rest| rest.file_name().is_some());
    let names = || unprefixed().into_iter().chain([name.to_owned()]);
    let mut places: Vec<PathBuf> = bases.iter().flat_map(|base| names().map(|name| base.join(name))).collect();
    places.sort_by_cached_key(|place| place.ancestors().take_while(|part| !part.exists()).count());
    places
}

/// Where `name` leads in a patch in which the name `known` leads to `place`.
fn placed_like(name: &Path, known: &Path, place: &Path) -> PathBuf {
    let prefix = usize::from(!place.ends_with(known));
    let base = place.ancestors().nth(known.iter().skip(prefix).count()).unwrap_or(place);
    base.join(name.iter().skip(prefix).collect::<PathBuf>())
}

impl Section<'_> {
    /// The header of its hunk, if the file that it deletes is at `place` with just those lines, as when a patch is
    /// reversed or not applied.
    fn still_at(&self, place: &Path) -> Option<usize> {
        let (hunk, text) = (self.hunks.first()?, text_of(place)?);
        hunk.lines.iter().map(|line| line.1).eq(text.lines()).then_some(hunk.header)
    }

    /// Whether it leaves nothing of the file, which is how `diff -N` writes a deletion.
    fn empties(&self) -> bool {
        let is_all = |hunk: &Hunk| hunk.start == 0 && hunk.lines.iter().all(|&(sign, _)| sign == Sign::Removed);
        matches!(&self.hunks[..], [hunk] if is_all(hunk))
    }
}

impl Version {
    fn read(path: &Path) -> Option<Self> {
        text_of(path).map(|text| Self::of(path, &text))
    }

    fn of(path: &Path, text: &str) -> Self {
        let lines = text.lines().enumerate().map(|(number, line)| (line.to_owned(), Some(number))).collect();
        Self { present: Some(path.to_owned()), lines }
    }

    fn text(&self) -> String {
        self.lines.iter().flat_map(|(line, _)| [line, "\n"]).collect()
    }

    fn deleted(section: &Section) -> Self {
        let lines = section.hunks.iter().flat_map(|hunk| &hunk.lines).map(|&(_, line)| (line.to_owned(), None));
        Self { present: None, lines: lines.collect() }
    }

    /// The version before `section`, and the present lines that it changed; or the header of a hunk that does not fit.
    fn undo(mut self, section: &Section) -> Result<(Self, Vec<Range<usize>>), usize> {
        let mut changed = Vec::new();
        for hunk in section.hunks.iter().rev() {
            let start = self.find(hunk).ok_or(hunk.header)?;
            let (mut at, mut before) = (start, Vec::new());
            for &(sign, text) in &hunk.lines {
                let number = self.lines.get(at).and_then(|(_, number)| *number);
                changed
                    .extend(number.filter(|_| sign != Sign::Kept).map(|it| it..it + usize::from(sign == Sign::Added)));
                match sign {
                    Sign::Kept => before.push(self.lines[at].clone()),
                    Sign::Removed => before.push((text.to_owned(), None)),
                    Sign::Added => {}
                }
                at += usize::from(sign != Sign::Removed);
            }
            self.lines.splice(start..at, before);
        }
        Ok((self, changed))
    }

    /// The place nearest to where the hunk says it is, that has its lines.
    ///
    /// White space and what is not ASCII are left out of the comparison: editors and encodings change them.
    fn find(&self, hunk: &Hunk) -> Option<usize> {
        let same = |a: &str, b: &str| a.bytes().filter(u8::is_ascii_graphic).eq(b.bytes().filter(u8::is_ascii_graphic));
        let wanted: Vec<&str> = hunk.lines.iter().filter(|it| it.0 != Sign::Removed).map(|it| it.1).collect();
        let fits = |&start: &usize| wanted.iter().zip(&self.lines[start..]).all(|(a, (b, _))| same(a, b));
        let last = self.lines.len().checked_sub(wanted.len())?;
        let elsewhere = || (0..=last).filter(fits).min_by_key(|start| start.abs_diff(hunk.start));
        Some(hunk.start.min(last)).filter(fits).or_else(elsewhere)
    }
}
