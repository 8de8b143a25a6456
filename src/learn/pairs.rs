//! Reads fix pairs from JSON Lines and from parallel files of tokens, gzipped or not.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::IoContext;
use crate::{Error, Result, text};

const FORMS: &str = "Give JSON Lines with `buggy` and `fixed`, or two files of tokens with one method on each line: \
    the buggy one, then the fixed one.";

/// A piece of Java before and after a fix: a class, a member, statements or a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Pair {
    /// The code before the fix.
    pub buggy: String,
    /// The code after it.
    pub fixed: String,
}

/// The rows of some files.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// Those that are pairs.
    pub pairs: Vec<Pair>,
    /// Where the others are, and what is wrong with each.
    pub malformed: Vec<String>,
}

impl Rows {
    /// Reads files of either form. Parallel files follow each other, the buggy one first unless their names say not.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut rows = Self::default();
        let mut paths = paths.iter();
        while let Some(path) = paths.next() {
            let text = text_of(path)?;
            if is_json(&text) {
                rows.add_json(path, &text)?;
                continue;
            }
            let alone =
                || Error::input(format_args!("{} is not JSON Lines, and has no partner", path.display()), FORMS);
            let partner = paths.next().ok_or_else(alone)?;
            let mut files = [(path, text), (partner, text_of(partner)?)];
            if is_json(&files[1].1) {
                return Err(alone());
            } else if is_called(path, "fixed") && is_called(partner, "buggy") {
                files.reverse();
            }
            rows.add_tokens(files)?;
        }
        Ok(rows)
    }

    fn add_json(&mut self, path: &Path, text: &str) -> Result<()> {
        let (pairs, malformed) = (self.pairs.len(), self.malformed.len());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            // Files that were joined keep their byte-order marks.
            match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
                Ok(pair) => self.pairs.push(pair),
                Err(error) => {
                    let cause = error.to_string().replace(" at line 1 column", " at column");
                    self.malformed.push(format!("{}:{number}: {cause}", path.display()));
                }
            }
        }
        match self.malformed.get(malformed) {
            Some(first) if self.pairs.len() == pairs => Err(Error::input(first, FORMS)),
            _ => Ok(()),
        }
    }

    fn add_tokens(&mut self, [(buggy_path, buggy), (fixed_path, fixed)]: [(&PathBuf, String); 2]) -> Result<()> {
        let [before, after] = [&buggy, &fixed].map(|text| text.trim_end().lines().count());
        let rows = before.max(after);
        // A blank line at the end is a method that one version lacks, or else no row at all.
        if [&buggy, &fixed].iter().any(|text| text.lines().count() < rows) {
            return Err(Error::input(
                format_args!("{} has {before} lines, but {} has {after}", buggy_path.display(), fixed_path.display()),
                "Parallel files hold the two versions of a method on the same line.",
            ));
        }
        let pair = |(buggy, fixed)| Pair { buggy: java(buggy), fixed: java(fixed) };
        let is_blank = |pair: &Pair| pair.buggy.is_empty() && pair.fixed.is_empty();
        self.pairs.extend(buggy.lines().zip(fixed.lines()).map(pair).filter(|pair| !is_blank(pair)));
        Ok(())
    }
}

fn text_of(path: &Path) -> Result<String> {
    let mut bytes = fs::read(path).at("read", path)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes).map_err(|error| {
            Error::input(format_args!("{} is damaged: {error}", path.display()), "Copy or compress it again.")
        })?;
    }
    let text = text::decode(path, &bytes)?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

fn is_called(path: &Path, word: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains(word))
}

/// Java for a line of tokens as Tufano et al. write them. A placeholder for a name becomes one that starts with
/// `$`, which is always taken for a variable.
fn java(tokens: &str) -> String {
    let words: Vec<Cow<str>> = tokens.split_whitespace().map(word).collect();
    let split_operators =
        [("- >", "->"), (": :", "::"), ("> > > =", ">>>="), ("> > =", ">>="), ("> >", ">>"), ("> >", ">>")];
    split_operators.into_iter().fold(words.join(" "), |line, (split, whole)| line.replace(split, whole))
}

fn word(token: &str) -> Cow<'_, str> {
    let placeholder = token.split_once('_').and_then(|(class, number)| Some((class, number.parse::<u16>().ok()?)));
    match placeholder {
        Some(("VAR" | "METHOD" | "TYPE", _)) => format!("${token}").into(),
        Some(("INT", number)) => format!("100{number}").into(),
        Some(("FLOAT", number)) => format!("100.{number}").into(),
        Some(("STRING", _)) => format!("\"{token}\"").into(),
        Some(("CHAR", number)) => format!("'\\u{:04x}'", number | 0x100).into(),
        _ => without_package(token).into(),
    }
}

/// These files qualify every class that their tool could resolve, which people do not.
fn without_package(token: &str) -> &str {
    let is_dotted_name = token.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_'));
    let class =
        token.match_indices('.').map(|(dot, _)| dot + 1).find(|&at| token[at..].starts_with(char::is_uppercase));
    class.filter(|_| is_dotted_name && token.starts_with(char::is_lowercase)).map_or(token, |at| &token[at..])
}
