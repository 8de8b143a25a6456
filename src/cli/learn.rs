//! `mutility operators learn`: an operator file from bug fixes.

use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use super::console;
use crate::error::IoContext;
use crate::learn::{self, FIX_MESSAGE, Lesson, Options, Rows};
use crate::mutate::Pattern;
use crate::report::style::{counted, grouped, printable};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mutility operators learn --git . --output operators.toml")]
pub(super) struct Args {
    /// JSON Lines with `buggy` and `fixed`, or two parallel files of tokens, buggy then fixed; gzipped or not
    #[arg(value_name = "FILE", required_unless_present = "git")]
    files: Vec<PathBuf>,
    /// Learn from the fix commits of this repository
    #[arg(long, value_name = "DIR")]
    git: Vec<PathBuf>,
    /// Take the commits whose message matches this, ignoring case [default: words such as fix, bug and defect]
    #[arg(long, value_name = "REGEX", requires = "git")]
    fix_message: Option<String>,
    /// Keep only the patterns that at least N fixes show
    #[arg(long, value_name = "N", default_value = "1")]
    min_support: NonZeroU32,
    /// Keep only the N best patterns
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Replace all names but the JDK's with variables, so that the patterns fit any project
    #[arg(long)]
    portable: bool,
    /// A line for the top of the file, such as a credit to the authors of the data
    #[arg(long, value_name = "TEXT")]
    note: Vec<String>,
    /// Write the operator file here [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let Rows { mut pairs, malformed } = Rows::read(&args.files)?;
    if let Some(first) = malformed.first() {
        console::warn(format_args!(
            "skipped {} of JSON, the first at {}",
            counted(malformed.len(), "row"),
            printable(first)
        ));
    }
    for dir in &args.git {
        pairs.extend(learn::history(dir, args.fix_message.as_deref().unwrap_or(FIX_MESSAGE))?);
    }
    if pairs.is_empty() {
        let remedy = match args.git.is_empty() {
            true => "Give a file that has a pair on each line.",
            false => "No fix commit changes a Java method or field. Pick other commits with --fix-message.",
        };
        return Err(Error::input("there are no fixes to learn from", remedy));
    }
    let top = args.top.map(NonZeroUsize::get);
    let lesson = learn::learn(&pairs, &Options { min_support: args.min_support.get(), top, portable: args.portable });
    let summary = summary(&lesson, pairs.len());
    summary.iter().for_each(console::status);
    if lesson.patterns.is_empty() {
        return Err(Error::input("no pattern is left", "Give more fixes, or a lower --min-support."));
    }
    let text = Pattern::file(&lesson.patterns, &[&args.note[..], &summary].concat());
    match &args.output {
        Some(path) => fs::write(path, text).at("write", path),
        None => console::print(|out| out.write_all(text.as_bytes())),
    }
}

fn summary(lesson: &Lesson, pairs: usize) -> Vec<String> {
    let Lesson { patterns, repeated, unparsable, edits, eliminated } = lesson;
    let (repeated, unparsable) = (grouped(*repeated), grouped(*unparsable));
    let rules: Vec<String> =
        eliminated.iter().map(|(rule, count)| format!("{} {}", grouped(*count), rule.name())).collect();
    let rules = if rules.is_empty() { "none".to_owned() } else { rules.join(", ") };
    vec![
        format!("Read {}; skipped {repeated} repeated and {unparsable} unparsable", counted(pairs, "pair")),
        format!("Cut {}; eliminated {rules}", counted(*edits, "different edit")),
        format!("Learned {}", counted(patterns.len(), "pattern")),
    ]
}
