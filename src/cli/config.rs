//! Reads the values of `mutility.toml` into a command's options.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Arg, ArgMatches, Command};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::config_file::{ConfigFile, Entry};
use super::typed;
use crate::{Error, Result};

/// Options that `mutility.toml` can set. Each key has the name of its flag, and a test keeps the two in step.
pub(super) trait Configure {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()>;
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scalar {
    Text(String),
    Number(serde_json::Number),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum List {
    One(Scalar),
    Many(Vec<Scalar>),
}

pub(super) struct Config<'f> {
    file: &'f ConfigFile,
    /// The keys that yield to the command line.
    overridden: Vec<&'f str>,
    /// The keys that options have asked for.
    pub known: Vec<&'static str>,
}

impl<'f> Config<'f> {
    /// The whole file, as if nothing had been typed.
    pub(super) fn whole(file: &'f ConfigFile) -> Self {
        Self { file, overridden: Vec::new(), known: Vec::new() }
    }

    /// Without the keys whose flags are `given`, or cannot be combined with one that is.
    pub(super) fn beside(file: &'f ConfigFile, command: &Command, given: &ArgMatches) -> Result<Self> {
        let conflict = |one: &Arg, other: &Arg| {
            command.get_arg_conflicts_with(one).contains(&other) || command.get_arg_conflicts_with(other).contains(&one)
        };
        let (mut config, mut kept) = (Self::whole(file), Vec::new());
        for entry in &file.entries {
            let Some(arg) = command.get_arguments().find(|arg| arg.get_long() == Some(&entry.key)) else { continue };
            let yields_to = |typed: &Arg| {
                typed == arg || conflict(typed, arg) || entry.key == "output" && typed.get_long() == Some("format")
            };
            if typed::arguments(command, given).any(yields_to) {
                config.overridden.push(&entry.key);
            } else if entry.value.as_bool() != Some(false) {
                if let Some((key, _)) = kept.iter().find(|&&(_, other)| conflict(other, arg)) {
                    let cause = format!("`{}` cannot be used with `{key}`", entry.key);
                    return Err(file.error(entry, cause, "Keep one of the two."));
                }
                kept.push((&entry.key, arg));
            }
        }
        Ok(config)
    }

    pub(super) fn switch(&mut self, key: &'static str, field: &mut bool) -> Result<()> {
        self.read(key, "true or false", field, Ok)
    }

    /// The field may be an `Option`.
    pub(super) fn value<T, F: From<T>>(
        &mut self,
        key: &'static str,
        field: &mut F,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<()> {
        self.read(key, "one text or number", field, |value: Scalar| parse(&value.text()).map(F::from))
    }

    pub(super) fn list<T>(
        &mut self,
        key: &'static str,
        field: &mut Vec<T>,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<()> {
        self.read(key, "text, or a list of texts", field, |list| match list {
            List::One(value) => Ok(vec![parse(&value.text())?]),
            List::Many(values) => values.into_iter().map(|value| parse(&value.text())).collect(),
        })
    }

    /// A list whose texts may each hold several names, with commas between them.
    pub(super) fn names(&mut self, key: &'static str, field: &mut Vec<String>) -> Result<()> {
        self.list(key, field, text)?;
        *field = field.iter().flat_map(|names| names.split(',')).map(str::to_owned).collect();
        Ok(())
    }

    /// Reads paths, which count from the file's folder.
    pub(super) fn path(&self) -> impl Fn(&str) -> Result<PathBuf> + Copy + use<'f> {
        let file: &'f Path = &self.file.path;
        move |text| match text {
            "" => Err(Error::input("the path is empty", "Name a file or a folder.")),
            _ => Ok(file.with_file_name("").join(text)),
        }
    }

    /// Reads lists of paths as `java -cp` takes them.
    pub(super) fn classpath(&self) -> impl Fn(&str) -> Result<PathBuf> + use<'f> {
        let folder = self.file.path.with_file_name("");
        move |text| {
            let joined = std::env::join_paths(std::env::split_paths(text).map(|entry| folder.join(entry)));
            Ok(joined.map_or_else(|_| text.into(), PathBuf::from))
        }
    }

    fn read<V: DeserializeOwned, F>(
        &mut self,
        key: &'static str,
        wanted: &str,
        field: &mut F,
        convert: impl Fn(V) -> Result<F>,
    ) -> Result<()> {
        self.known.push(key);
        let entry = self.file.entries.iter().find(|entry| entry.key == key && !self.overridden.contains(&key));
        let Some(entry @ Entry { spelling, value, .. }) = entry else { return Ok(()) };
        let value = value.clone().try_into().map_err(|_| {
            let remedy = format!("It means the same as --{key}; see `mutility run --help`.");
            self.file.error(entry, format_args!("`{spelling}` takes {wanted}, not {value}"), remedy)
        })?;
        *field = convert(value).map_err(|error| self.file.error(entry, error.cause(), error.remedy()))?;
        Ok(())
    }

    /// Refuses the keys that no option has asked for. `program` has all flags.
    pub(super) fn refuse_unknown(&self, program: &Command) -> Result<()> {
        let Some(entry) = self.file.entries.iter().find(|entry| !self.known.contains(&&*entry.key)) else {
            return Ok(());
        };
        let key = entry.key.to_lowercase();
        let mut flags = program.get_subcommands().flat_map(Command::get_arguments).filter_map(Arg::get_long);
        let likeness = self.known.iter().map(|known| (strsim::jaro(known, key.trim_start_matches('-')), known));
        let remedy = match likeness.max_by(|a, b| a.0.total_cmp(&b.0)) {
            _ if entry.value.is_table() => "Put every key at the top, under no heading.".to_owned(),
            _ if !self.known.contains(&&*key) && flags.any(|flag| flag == key) => {
                format!("Give --{key} on the command line.")
            }
            Some((0.75.., nearest)) => format!("Did you mean `{nearest}`?"),
            _ => "The keys are the flags of `mutility run --help`, without the leading dashes.".to_owned(),
        };
        Err(self.file.error(entry, format_args!("unknown key `{}`", entry.spelling), remedy))
    }
}

impl Scalar {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }
}

pub(super) fn text(text: &str) -> Result<String> {
    Ok(text.to_owned())
}

/// For a type whose own error would mean nothing to the user.
pub(super) fn plain<T: FromStr>(key: &str) -> impl Fn(&str) -> Result<T> {
    move |text| {
        let remedy = format!("See --{key} in `mutility run --help`.");
        text.parse().map_err(|_| Error::input(format_args!("`{text}` is not a value for `{key}`"), remedy))
    }
}
