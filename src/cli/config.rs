//! `mutility.toml`. Its keys are turned into flags, so the two cannot drift apart.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, ValueHint};
use toml::{Spanned, Value};

use super::output::Format;
use super::{console, typed};
use crate::java::SourceFile;
use crate::report::style::printable;
use crate::select::Budget;
use crate::{Error, Result};

const FILE: &str = "mutility.toml";
/// The commands that work on a project, and so read its configuration.
const CONFIGURED: [&str; 10] =
    ["run", "rank", "show", "report", "merge", "accept", "audit", "doctor", "train", "localize"];
/// Flags that only make sense for one invocation.
const ONE_OFF: [&str; 13] = [
    "help", "mutant", "patch", "project", "prune", "reason", "last-run", "refine", "corpus", "localize", "test",
    "record", "fault",
];
/// The search for the file goes no higher than a folder that holds one of these.
const PROJECT_MARKS: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", ".git"];

/// The flags that the project's configuration adds to those `given` to one of the program's commands.
pub(super) fn flags(program: &Command, command: &Command, given: &ArgMatches) -> Result<Vec<OsString>> {
    let name = command.get_name();
    let path = given.try_get_one::<PathBuf>("path").ok().flatten();
    // The actions of `corpus` have a project if --git names one.
    if !CONFIGURED.contains(&name) && path.is_none() {
        return Ok(Vec::new());
    }
    let Some(file) = find(path.map_or(Path::new("."), PathBuf::as_path)) else { return Ok(Vec::new()) };
    let file = File::read(file)?;

    let typed: Vec<&Arg> = typed::arguments(command, given).collect();
    let (mut flags, mut seen) = (Vec::new(), Vec::new());
    let entries = file.entries()?;
    let writes_reports = writes_reports(name, &entries);
    for (key, value) in entries {
        // Every key is checked, also those that this command has no use for.
        let (long, words) = file.setting(program, &key, &value)?;
        if seen.contains(&long) {
            return Err(file.error(key.span().start, format_args!("`{long}` is set twice"), "Keep one of the two."));
        }
        seen.push(long);
        file.warn_of_guess(&key, &value);
        let Some(arg) = command.get_arguments().find(|arg| arg.get_long() == Some(long)) else { continue };
        let overridden = typed.iter().any(|&other| {
            other == arg
                || command.get_arg_conflicts_with(other).contains(&arg)
                || command.get_arg_conflicts_with(arg).contains(&other)
                || (long == "output" && other.get_long() == Some("format"))
        });
        let is_time = || value.as_str().and_then(|text| text.parse::<Budget>().ok()?.time()).is_some();
        let is_foreign = matches!(long, "format" | "output") && !writes_reports;
        if !(overridden || is_foreign || (long == "budget" && !matches!(name, "run" | "localize") && is_time())) {
            flags.extend(words);
        }
    }
    Ok(flags)
}

/// Whether the configured formats are meant for `command`. They name a run's reports, which a result of another kind
/// must not overwrite.
fn writes_reports(command: &str, entries: &[(Spanned<String>, Value)]) -> bool {
    let values = entries.iter().filter(|(key, _)| key.get_ref() == "format").map(|(_, value)| value);
    let values = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let mut formats = values.filter_map(|value| Format::from_str(value.as_str()?.split('=').next()?.trim(), true).ok());
    match command {
        "rank" => formats.all(|format| Format::OF_RANKINGS.contains(&format)),
        "localize" | "audit" | "train" => false,
        _ => true,
    }
}

/// The nearest file at or above `path`, within its project.
fn find(path: &Path) -> Option<PathBuf> {
    let (start, here) = (path.canonicalize().ok()?, env::current_dir().ok()?);
    let last =
        |folder: &&Path| PROJECT_MARKS.iter().any(|mark| folder.join(mark).exists()) || held_by(folder).is_some();
    let file = held_by(start.ancestors().find(last)?)?;
    Some(file.strip_prefix(here).map_or(file.clone(), Path::to_path_buf))
}

/// The file in `folder`, in any letter case: a name that works on macOS must not lose its gates on Linux.
fn held_by(folder: &Path) -> Option<PathBuf> {
    let names = || Some(fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()));
    let alike = || Some(folder.join(names()?.filter(|name| name.eq_ignore_ascii_case(FILE)).min()?));
    Some(folder.join(FILE)).filter(|file| file.exists()).or_else(alike)
}

struct File {
    path: PathBuf,
    source: SourceFile,
}

impl File {
    fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { source: SourceFile::read(&path)?, path })
    }

    /// A comment may be in any encoding, but a pattern that is misread would match nothing.
    fn warn_of_guess(&self, key: &Spanned<String>, value: &Value) {
        let value = value.to_string();
        let encoding = self.source.encoding();
        if encoding.is_legacy() && !value.is_ascii() {
            let guess = format!("the file is not UTF-8, so this is read as {encoding}: {}", printable(&value));
            console::warn(self.error(key.span().start, guess, "").cause());
        }
    }

    /// The keys and values, in the file's order.
    fn entries(&self) -> Result<Vec<(Spanned<String>, Value)>> {
        let table: std::collections::BTreeMap<Spanned<String>, Value> =
            toml::from_str(self.source.text()).map_err(|error| {
                let remedy = "Write one `key = value` a line, with text in straight quotes: budget = \"10%\"";
                let at = error.span().map_or(0, |span| span.start);
                let line = &self.source.text()[self.source.line_span(self.source.line(at as u32)).range()];
                let line = line.replace('\u{a0}', "<no-break space>");
                self.error(at, format_args!("this is not valid TOML: {}\n  {line}", error.message()), remedy)
            })?;
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        Ok(entries)
    }

    /// The name of the flag that a key stands for, and the words that set it to `value`.
    fn setting<'c>(
        &self,
        program: &'c Command,
        key: &Spanned<String>,
        value: &Value,
    ) -> Result<(&'c str, Vec<OsString>)> {
        let (at, key) = (key.span().start, key.get_ref());
        let spelling = key.replace('_', "-");
        let Some((long, arg)) = keys(program).find(|(long, _)| *long == spelling) else {
            let remedy = if value.is_table() {
                "Put every key at the top, under no heading.".to_owned()
            } else {
                advice(program, key)
            };
            return Err(self.error(at, format_args!("unknown key `{key}`"), remedy));
        };
        let misfit = |wanted: &str| {
            let cause = format!("`{key}` takes {wanted}, not {value}");
            self.error(at, cause, format_args!("It means the same as --{long}; see `mutility run --help`."))
        };
        let values = match (arg.get_action(), value) {
            (ArgAction::SetTrue, Value::Boolean(on)) => {
                return Ok((long, on.then(|| format!("--{long}").into()).into_iter().collect()));
            }
            (ArgAction::SetTrue, _) => return Err(misfit("true or false")),
            (ArgAction::Append, Value::Array(values)) => values.as_slice(),
            _ => std::slice::from_ref(value),
        };
        let mut words = Vec::new();
        for value in values {
            let text = match value {
                Value::String(text) => text.clone(),
                Value::Integer(_) | Value::Float(_) => value.to_string(),
                _ if matches!(arg.get_action(), ArgAction::Append) => return Err(misfit("text, or a list of texts")),
                _ => return Err(misfit("one text or number")),
            };
            let mut word = OsString::from(format!("--{long}="));
            word.push(self.anchored(arg, long, &text));
            check(arg, &word).map_err(|error| self.error(at, error.cause(), error.remedy()))?;
            words.push(word);
        }
        Ok((long, words))
    }

    /// `text`, with the paths in it counted from the file's folder and not from the working directory.
    fn anchored(&self, arg: &Arg, long: &str, text: &str) -> OsString {
        let anchor = |path: &Path| self.path.with_file_name("").join(path).into_os_string();
        match (long, arg.get_value_hint(), text.split_once('=')) {
            _ if text.is_empty() => OsString::new(),
            ("classpath", ..) => {
                env::join_paths(env::split_paths(text).map(|entry| anchor(&entry))).unwrap_or_else(|_| text.into())
            }
            ("format", _, Some((name, file))) if !file.is_empty() => {
                [OsString::from(name), "=".into(), anchor(file.as_ref())].into_iter().collect()
            }
            (_, ValueHint::AnyPath | ValueHint::FilePath | ValueHint::DirPath, _) => anchor(text.as_ref()),
            _ => text.into(),
        }
    }

    fn error(&self, offset: usize, cause: impl Display, remedy: impl Display) -> Error {
        Error::input(format_args!("{}:{}: {cause}", self.path.display(), self.source.line(offset as u32)), remedy)
    }
}

/// Every key, with the flag that it stands for.
fn keys(program: &Command) -> impl Iterator<Item = (&str, &Arg)> {
    let flags = CONFIGURED.iter().filter_map(|name| program.find_subcommand(name)).flat_map(Command::get_arguments);
    flags.filter_map(|arg| Some((arg.get_long()?, arg))).filter(|(long, _)| !ONE_OFF.contains(long))
}

fn advice(program: &Command, key: &str) -> String {
    let spelling = key.to_lowercase().replace('_', "-");
    if ONE_OFF.contains(&spelling.as_str()) {
        return format!("Give --{spelling} on the command line.");
    }
    let likeness = keys(program).map(|(long, _)| (strsim::jaro(long, spelling.trim_start_matches('-')), long));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((0.75.., nearest)) => format!("Did you mean `{nearest}`?"),
        _ => "The keys are the flags of `mutility run --help`, without the leading dashes.".to_owned(),
    }
}

/// Parses one flag alone, so that a bad value can be blamed on its line.
fn check(arg: &Arg, word: &OsString) -> Result<()> {
    let mut alone = Arg::new("value").long("value").value_parser(arg.get_value_parser().clone());
    alone = alone.action(ArgAction::Append).value_delimiter(arg.get_value_delimiter());
    let text = word.to_string_lossy();
    let (flag, value) = text.split_once('=').unwrap_or_default();
    let parsed = Command::new("").no_binary_name(true).arg(alone).try_get_matches_from([format!("--value={value}")]);
    parsed.map(drop).map_err(|error| {
        super::flags::own_error(&error).unwrap_or_else(|| {
            let cause = format!("`{value}` is not a value for `{}`", flag.trim_start_matches('-'));
            Error::input(cause, format_args!("See {flag} in `mutility run --help`."))
        })
    })
}
