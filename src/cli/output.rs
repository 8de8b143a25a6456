//! Which formats are written, and where to.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};

use super::console;
use crate::error::IoContext;
use crate::report::style::Palette;
use crate::report::text::View;
use crate::report::{FeatureCells, Report};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
}

/// A value of `--format`.
#[derive(Clone, Debug)]
struct Target {
    format: Format,
    file: Option<PathBuf>,
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, file) = text.split_once('=').map_or((text, None), |(name, file)| (name, Some(file)));
        let format = ValueEnum::from_str(name.trim(), true).map_err(|_| {
            let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
            let known: Vec<_> = known.map(|value| value.get_name().to_owned()).collect();
            Error::input(format_args!("unknown format `{name}`"), format_args!("Use one of: {}.", known.join(", ")))
        })?;
        if file == Some("") {
            let remedy = format!("Name a file after the `=`, or write `{name}` alone for standard output.");
            return Err(Error::input(format_args!("the format `{text}` names no file"), remedy));
        }
        Ok(Self { format, file: file.map(PathBuf::from) })
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "What comes out")]
pub(super) struct OutputFlags {
    /// text, json or csv; repeat it with =FILE to write several [default: text]
    #[arg(long, value_name = "NAME[=FILE]")]
    format: Vec<Target>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many entries each list of the text format shows
    #[arg(long, value_name = "N|all", value_parser = top)]
    pub(super) top: Option<usize>,
}

fn top(text: &str) -> Result<usize> {
    let number = if text.eq_ignore_ascii_case("all") { Some(usize::MAX) } else { text.parse().ok() };
    number.ok_or_else(|| Error::input(format_args!("`{text}` is not a number of entries"), "Give a number, or `all`."))
}

impl OutputFlags {
    /// Refuses now what could only fail after the long work.
    pub(super) fn check(&self) -> Result<Outputs> {
        let mut targets = self.format.clone();
        let unnamed = targets.iter().filter(|target| target.file.is_none()).count();
        if unnamed > 1 {
            let remedy = "Give each its own file, as in --format text --format json=result.json.";
            return Err(Error::input("several formats would be written to the same place", remedy));
        }
        if unnamed == 0 && !targets.is_empty() && self.output.is_some() {
            return Err(Error::input("--output has nothing to write: every --format names its file", "Leave it out."));
        }
        if unnamed == 0 {
            targets.push(Target { format: Format::Text, file: None });
        }
        let mut seen = Vec::new();
        for target in &mut targets {
            target.file = target.file.take().or_else(|| self.output.clone());
            let Some(file) = &target.file else { continue };
            let resolved = writable(file)?;
            if seen.contains(&resolved) {
                let cause = format!("several formats would be written to {}", file.display());
                return Err(Error::input(cause, "Give each its own file."));
            }
            seen.push(resolved);
        }
        // Files first: they must not wait for a pager.
        targets.sort_by_key(|target| target.file.is_none());
        Ok(Outputs(targets))
    }
}

/// Checks that `file` can be written without changing it, and resolves its path.
fn writable(file: &Path) -> Result<PathBuf> {
    if file.extension().is_some_and(|extension| extension == "java") {
        let cause = format!("{} would be overwritten with a report", file.display());
        return Err(Error::input(cause, "Name a file that is not Java source."));
    }
    match fs::metadata(file) {
        // Opening a pipe or a device has effects of its own.
        Ok(found) if !found.is_file() && !found.is_dir() => path::absolute(file),
        Ok(_) => OpenOptions::new().append(true).open(file).and_then(|_| file.canonicalize()),
        Err(_) => OpenOptions::new().append(true).create(true).open(file).and_then(|_| {
            let resolved = file.canonicalize()?;
            fs::remove_file(&resolved).map(|()| resolved)
        }),
    }
    .map_err(|error| {
        let remedy = "Name a file, in a folder that exists and that you may write to.";
        Error::input(format_args!("cannot write {}: {error}", file.display()), remedy)
    })
}

/// Formats with their destinations, which could be written a moment ago.
pub(super) struct Outputs(Vec<Target>);

impl Outputs {
    pub(super) fn has(&self, format: Format) -> bool {
        self.0.iter().any(|target| target.format == format)
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.0.iter().filter_map(|target| target.file.clone()).collect()
    }

    /// Writes every format, also after one has failed.
    pub(super) fn write(&self, report: &Report, view: &View, features: Option<&FeatureCells>) -> Result<()> {
        let render = |format, palette, out: &mut dyn Write| match format {
            Format::Text => View { palette, ..view.clone() }.write(report, out),
            Format::Json => report.write_json(out),
            Format::Csv => report.write_csv(features, out),
        };
        let write = |Target { format, file }: &Target| match file {
            None => console::print(|out| render(*format, console::palette(), out)),
            Some(file) => write_file(file, |out| render(*format, Palette::default(), out)).at("write", file),
        };
        self.0.iter().map(write).fold(Ok(()), Result::and)
    }
}

fn write_file(file: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(file)?);
    write(&mut out)?;
    out.flush()
}
