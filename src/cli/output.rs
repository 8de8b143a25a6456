//! Which formats are written, and where to.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};

use super::config::{Config, Configure};
use super::console;
use crate::error::IoContext;
use crate::report::style::Palette;
use crate::report::text::View;
use crate::report::{FeatureCells, Report, replace_file};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Html,
    Markdown,
    Stryker,
    PitXml,
    Sarif,
    Github,
    Gitlab,
    Gaps,
    /// Several files, so its destination is a folder.
    Gzoltar,
}

impl Format {
    /// The formats of a run.
    pub(super) const OF_RUNS: [Self; 11] = {
        use Format::*;
        [Text, Json, Csv, Html, Markdown, Stryker, PitXml, Sarif, Github, Gitlab, Gaps]
    };
    /// The formats that have something to say without verdicts.
    pub(super) const OF_RANKINGS: [Self; 5] = [Self::Text, Self::Json, Self::Csv, Self::Html, Self::Stryker];

    /// The help of `--format`, for a command that writes these.
    pub(super) fn help(formats: &[Self]) -> String {
        format!("{}; repeat it with =FILE to write several [default: text]", Self::names(formats))
    }

    fn names(formats: &[Self]) -> String {
        let values = formats.iter().filter_map(Self::to_possible_value);
        values.map(|value| value.get_name().to_owned()).collect::<Vec<_>>().join(", ")
    }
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
            let known = Format::names(Format::value_variants());
            Error::input(format_args!("unknown format `{name}`"), format_args!("Use one of: {known}."))
        })?;
        if file == Some("") {
            let remedy = format!("Name a file after the `=`, or write `{name}` alone for standard output.");
            return Err(Error::input(format_args!("the format `{text}` names no file"), remedy));
        }
        Ok(Self { format, file: file.map(PathBuf::from) })
    }
}

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    #[arg(long, value_name = "NAME[=FILE]", help = Format::help(&Format::OF_RUNS))]
    format: Vec<Target>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many entries to list in the formats text, gaps, markdown and github
    #[arg(long, value_name = "N|all", value_parser = top)]
    pub(super) top: Option<usize>,
}

fn top(text: &str) -> Result<usize> {
    let number = if text.eq_ignore_ascii_case("all") { Some(usize::MAX) } else { text.parse().ok() };
    number.ok_or_else(|| Error::input(format_args!("`{text}` is not a number of entries"), "Give a number, or `all`."))
}

impl Configure for OutputFlags {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        self.configure_for(Format::value_variants(), config)
    }
}

impl OutputFlags {
    /// The configured formats name a run's reports, which a result of another kind must not overwrite. So they count
    /// only for a command that writes all of them as a run does.
    pub(super) fn configure_for(&mut self, alike: &[Format], config: &mut Config<'_>) -> Result<()> {
        let (path, mut output, mut formats) = (config.path(), None::<PathBuf>, Vec::new());
        config.list("format", &mut formats, |text| {
            let Target { format, file } = text.parse()?;
            Ok(Target { format, file: file.map(|file| path(&file.to_string_lossy())).transpose()? })
        })?;
        config.value("output", &mut output, path)?;
        if !alike.is_empty() && formats.iter().all(|target| alike.contains(&target.format)) {
            self.format.append(&mut formats);
            self.output = self.output.take().or(output);
        }
        config.value("top", &mut self.top, top)
    }

    /// [`Self::check_among`] the formats of a run.
    pub(super) fn check(&self) -> Result<Outputs> {
        self.check_among("run", &Format::OF_RUNS)
    }

    /// Refuses now what could only fail after the long work of a `command` that writes `formats`.
    pub(super) fn check_among(&self, command: &str, formats: &[Format]) -> Result<Outputs> {
        let mut targets = self.format.clone();
        if let Some(other) = targets.iter().find(|target| !formats.contains(&target.format)) {
            let cause = format!("the result of `{command}` has no `{}` format", Format::names(&[other.format]));
            return Err(Error::input(cause, format_args!("Use one of: {}.", Format::names(formats))));
        }
        let unnamed: Vec<_> = targets.iter().filter(|target| target.file.is_none()).map(|it| it.format).collect();
        // A job's log takes workflow commands among its text.
        let is_log = matches!(unnamed[..], [Format::Text, Format::Github] | [Format::Github, Format::Text]);
        if unnamed.len() > 1 && !is_log {
            let remedy = "Give each its own file, as in --format text --format json=result.json.";
            return Err(Error::input("several formats would be written to the same place", remedy));
        }
        if unnamed.is_empty() && !targets.is_empty() && self.output.is_some() {
            return Err(Error::input("--output has nothing to write: every --format names its file", "Leave it out."));
        }
        if unnamed.is_empty() {
            targets.push(Target { format: Format::Text, file: None });
        }
        let mut seen = Vec::new();
        for target in &mut targets {
            target.file = target.file.take().or_else(|| self.output.clone());
            let resolved = match (&target.file, target.format) {
                (folder, Format::Gzoltar) => writable_folder(folder.as_deref())?,
                (Some(file), _) => writable(file)?,
                (None, _) => continue,
            };
            if seen.contains(&resolved) {
                let cause = format!("several formats would be written to {}", resolved.display());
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

/// Checks that `folder` is one, or can be made.
fn writable_folder(folder: Option<&Path>) -> Result<PathBuf> {
    match folder {
        Some(folder) if folder.is_dir() => writable(&folder.join("matrix.txt")),
        Some(folder) if !folder.exists() => writable(&folder.components().collect::<PathBuf>()),
        _ => Err(Error::input("the gzoltar format is a folder of files", "Name a folder, as in --format gzoltar=fl.")),
    }
}

/// Formats with their destinations, which could be written a moment ago.
pub(super) struct Outputs(Vec<Target>);

impl Outputs {
    pub(super) fn has(&self, format: Format) -> bool {
        self.0.iter().any(|target| target.format == format)
    }

    /// Whether any of the formats gives the causes of survivors.
    pub(super) fn show_causes(&self) -> bool {
        use Format::*;
        [Text, Gaps, Html, Markdown, Sarif, Github, Gitlab].into_iter().any(|format| self.has(format))
    }

    /// The destinations of the format that [`Self::write_with`] leaves to the caller.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|target| target.format == Format::Gzoltar).filter_map(|target| target.file.as_deref())
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.0.iter().filter_map(|target| target.file.clone()).collect()
    }

    /// Writes a run or a ranking in every format.
    pub(super) fn write(&self, report: &Report, view: &View, features: Option<&FeatureCells>) -> Result<()> {
        self.write_with(|format, palette, out| render(format, report, &View { palette, ..view.clone() }, features, out))
    }

    /// The same for a run, of which the text gives only how it differs from the `last`.
    pub(super) fn write_changes(&self, report: &Report, last: &Report, view: &View) -> Result<()> {
        self.write_with(|format, palette, out| match (format, View { palette, ..view.clone() }) {
            (Format::Text, view) => view.write_changes(report, last, out),
            (_, view) => render(format, report, &view, None, out),
        })
    }

    /// Has `render` write every format, also after one has failed.
    pub(super) fn write_with(&self, render: impl Fn(Format, Palette, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = |Target { format, file }: &Target| match file {
            None => console::print(|out| render(*format, console::palette(), out)),
            Some(file) => write_file(file, |out| render(*format, Palette::default(), out)).at("write", file),
        };
        self.0.iter().filter(|target| target.format != Format::Gzoltar).map(write).fold(Ok(()), Result::and)
    }
}

fn render(
    format: Format,
    report: &Report,
    view: &View,
    features: Option<&FeatureCells>,
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Text => view.write(report, out),
        Format::Json => report.write_json(out),
        Format::Gaps => report.write_gaps(view, out),
        Format::Csv => report.write_csv(features, out),
        Format::Html => report.write_html(view, out),
        Format::Markdown => report.write_markdown(view, out),
        Format::Stryker => report.write_stryker(out),
        Format::PitXml => report.write_pit_xml(out),
        Format::Sarif => report.write_sarif(out),
        Format::Github => report.write_github(view, out),
        Format::Gitlab => report.write_gitlab(out),
        Format::Gzoltar => Err(io::ErrorKind::Unsupported.into()),
    }
}

/// Writes the HTML report of the stored run into its state folder, and says where it is.
pub(super) fn publish(report: &Report, view: &View, state_dir: &Path) -> Result<()> {
    let path = write_html(report, view, state_dir)?;
    let here = std::env::current_dir().unwrap_or_default();
    console::gap();
    console::status(format_args!("The HTML report is {}", path.strip_prefix(here).unwrap_or(&path).display()));
    Ok(())
}

/// The same without a word. Gives the report's path.
pub(super) fn write_html(report: &Report, view: &View, state_dir: &Path) -> Result<PathBuf> {
    let path = state_dir.join("report.html");
    replace_file(&path, |out| report.write_html(view, out)).map(|()| path)
}

fn write_file(file: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(file)?);
    write(&mut out)?;
    out.flush()
}
