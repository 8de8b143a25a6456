//! The operator file: patterns as TOML that a person can review and edit.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::read::{self, Side};
use super::{Pattern, Target};
use crate::java::SourceFile;
use crate::mutate::Operator;
use crate::{Error, Result};

const FORMAT: i64 = 1;

const LEGEND: &str = "\
# Mutation operators for mutility. Code that matches `fixed` is replaced with `buggy`.
# $a is any expression, name or type; $a; any statement; $$a any number of arguments or statements;
# $NUMBER any number but 0 and 1. `support` counts the fixes that show a pattern, and `score` ranks it.
";

const REMEDY: &str = "A [[pattern]] has `fixed` and `buggy`, and may have `name`, `support`, `score` and `target` \
    (expression, statement, type or modifiers). Correct it or delete it.";

#[derive(Deserialize)]
struct Head {
    format: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    pattern: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<Spanned<String>>,
    #[serde(default)]
    target: Target,
    fixed: Spanned<String>,
    buggy: Spanned<String>,
    support: Option<u32>,
    score: Option<Spanned<f64>>,
}

impl Pattern {
    /// Reads an operator file. The patterns come best first.
    pub fn load(path: &Path) -> Result<Vec<Self>> {
        Self::parse(&SourceFile::read(path)?)
    }

    /// The text of an operator file. Each of the `notes` becomes a comment at its top.
    pub fn file(patterns: &[Self], notes: &[String]) -> String {
        let mut text = LEGEND.to_owned() + "#\n";
        for line in notes.iter().flat_map(|note| note.lines()) {
            _ = writeln!(text, "# {}", line.replace(char::is_control, " "));
        }
        _ = writeln!(text, "\nformat = {FORMAT}");
        for pattern in patterns {
            let [name, fixed, buggy] =
                [pattern.name().to_owned(), pattern.fixed(), pattern.buggy()].map(toml::Value::from);
            let (target, support, score) = (pattern.target(), pattern.support, pattern.score);
            _ = writeln!(text, "\n[[pattern]]\nname = {name}\ntarget = \"{target}\"\nfixed = {fixed}\nbuggy = {buggy}");
            _ = writeln!(text, "support = {support}\nscore = {score:.2}");
        }
        text
    }

    /// Like [`Self::load`], for a file that has been read.
    pub fn parse(file: &SourceFile) -> Result<Vec<Self>> {
        let refuse = |at: Range<usize>, cause: &str, remedy: &str| {
            Error::input(format_args!("{}:{}: {cause}", file.path(), file.line(at.start as u32)), remedy)
        };
        let unreadable = |error: toml::de::Error| refuse(error.span().unwrap_or_default(), error.message(), REMEDY);
        match toml::from_str::<Head>(file.text()).map_err(unreadable)?.format {
            None => {
                return Err(refuse(0..0, "the file does not say its format", "Start it with the line `format = 1`."));
            }
            Some(format) if *format.get_ref() != FORMAT => {
                let cause = format!("the file has format {format}, and this mutility reads format {FORMAT}");
                return Err(refuse(format.span(), &cause, "Upgrade mutility, or learn the file again."));
            }
            Some(_) => {}
        }
        let (mut patterns, mut names) = (Vec::new(), FxHashSet::default());
        for entry in toml::from_str::<Body>(file.text()).map_err(unreadable)?.pattern {
            // Were the guess at its encoding wrong, the pattern would match nothing and say nothing.
            if file.encoding().is_legacy() && !entry.fixed.get_ref().is_ascii() {
                return Err(refuse(entry.fixed.span(), "this code is not valid UTF-8", "Save the file as UTF-8."));
            }
            let named_at = entry.name.as_ref().unwrap_or(&entry.fixed).span();
            let pattern = entry.pattern().map_err(|(at, cause)| refuse(at, &cause, REMEDY))?;
            if !names.insert(pattern.name.clone()) {
                let cause = format!("an earlier pattern is called `{}` too", pattern.name);
                return Err(refuse(named_at, &cause, "Rename or delete one of them."));
            }
            patterns.push(pattern);
        }
        patterns.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(patterns)
    }
}

impl Entry {
    fn pattern(self) -> Result<Pattern, (Range<usize>, String)> {
        let edit = read::edit(self.target, self.fixed.get_ref(), self.buggy.get_ref())
            .map_err(|(side, cause)| (if side == Side::Fixed { &self.fixed } else { &self.buggy }.span(), cause))?;
        let mut pattern = Pattern::of(edit, self.support.unwrap_or(1));
        if let Some(score) = self.score {
            pattern.score = *score.get_ref();
            if !pattern.score.is_finite() || pattern.score < 0.0 {
                return Err((score.span(), "a score is a number from 0 up".to_owned()));
            }
        }
        if let Some(name) = self.name {
            let text = name.get_ref().as_str();
            if text.is_empty() || !text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
                return Err((name.span(), "a name has only lower-case letters, digits and hyphens".to_owned()));
            } else if matches!(text, "all" | "file")
                || Operator::ALL.iter().any(|it| it.name() == text || it.sets().contains(&text))
            {
                return Err((name.span(), format!("`{text}` is the name of a built-in operator or set")));
            }
            pattern.name = text.into();
        }
        Ok(pattern)
    }
}
