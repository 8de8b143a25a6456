//! Turns a plug-in's options, such as `maxSurvivors`, into flags and keys. So no plug-in needs a list of them.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, Command};
use serde::Deserialize;
use toml::Value;

use crate::cli::config_file::ConfigFile;
use crate::{Error, Result};

#[derive(Deserialize)]
pub(super) struct Options(BTreeMap<String, Text>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    /// A property, which may hold a list.
    One(String),
    Many(Vec<String>),
}

impl Options {
    /// Each option's spelling, key and text. The plug-in's own are left out, as is a property that holds its version.
    fn all(&self) -> impl Iterator<Item = (&str, String, &Text)> {
        let all = self.0.iter().map(|(name, text)| (name.as_str(), key(name), text));
        all.filter(|(_, key, _)| !["skip", "executable"].contains(&key.as_str()) && !key.ends_with("version"))
    }

    pub(super) fn value(&self, wanted: &str) -> Option<Value> {
        self.all().find(|(_, key, _)| key == wanted).and_then(|(_, _, text)| value(None, text))
    }

    /// Those that are flags of `command`, as its arguments.
    pub(super) fn flags(&self, program: &Command, command: &str) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for (name, key, text) in self.all() {
            let Some(arg) = program.find_subcommand(command).and_then(|command| flag(command, &key)) else { continue };
            match value(Some(arg), text) {
                None | Some(Value::Boolean(false)) => {}
                Some(Value::Boolean(true)) => words.push(format!("--{key}")),
                Some(other) if is_switch(arg) => {
                    let cause = format!("`{name}` takes true or false, not {other}");
                    return Err(Error::input(cause, format_args!("It means the same as --{key}.")));
                }
                Some(Value::Array(items)) => {
                    words.extend(items.iter().filter_map(Value::as_str).map(|item| format!("--{key}={item}")))
                }
                Some(one) => words.extend(one.as_str().map(|text| format!("--{key}={text}"))),
            }
        }
        Ok(words)
    }

    /// Makes keys of all of them.
    pub(super) fn set_all(&self, program: &Command, file: &mut ConfigFile) {
        self.set(program, file, |_, _| true);
    }

    /// Makes keys of those that no flag can express: a switch that is turned off, or a name that is then refused.
    pub(super) fn set_rest(&self, program: &Command, file: &mut ConfigFile) {
        let is_on = |key: &str| file.entries.iter().any(|it| it.key == key && it.value.as_bool() == Some(true));
        let on: Vec<String> = self.all().map(|(_, key, _)| key).filter(|key| is_on(key)).collect();
        self.set(program, file, |key, arg| arg.is_none() || on.iter().any(|it| it == key));
    }

    fn set(&self, program: &Command, file: &mut ConfigFile, wanted: impl Fn(&str, Option<&Arg>) -> bool) {
        for (name, key, text) in self.all() {
            let arg = program.get_subcommands().find_map(|command| flag(command, &key));
            if let Some(value) = value(arg, text).filter(|_| wanted(&key, arg)) {
                file.set(name, key, value);
            }
        }
    }
}

/// `max-survivors` for `maxSurvivors`.
fn key(name: &str) -> String {
    let part = |c: char| match c {
        'A'..='Z' => format!("-{}", c.to_ascii_lowercase()),
        '_' => "-".to_owned(),
        _ => c.to_string(),
    };
    name.chars().map(part).collect()
}

fn flag<'c>(command: &'c Command, key: &str) -> Option<&'c Arg> {
    command.get_arguments().find(|arg| arg.get_long() == Some(key))
}

fn is_switch(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::SetTrue)
}

/// An empty text is no value, except that it turns a switch on, as a bare `-Pname` does in Gradle.
fn value(arg: Option<&Arg>, text: &Text) -> Option<Value> {
    let text = match text {
        Text::Many(items) => return Some(items.clone().into()),
        Text::One(text) => text.trim(),
    };
    Some(match arg {
        Some(arg) if is_switch(arg) => match text.to_lowercase().as_str() {
            "" | "true" => true.into(),
            "false" => false.into(),
            _ => text.into(),
        },
        _ if text.is_empty() => return None,
        // The arguments of other programs often hold commas.
        Some(arg) if arg.get_long().is_some_and(|long| long.ends_with("-arg")) => {
            Vec::from_iter(text.split_whitespace()).into()
        }
        Some(arg) if matches!(arg.get_action(), ArgAction::Append) => items(text).into(),
        _ => text.into(),
    })
}

/// The items between commas. Those in the braces of a glob do not count.
fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth <= 0
    };
    text.split(separates).map(str::trim).filter(|item| !item.is_empty()).collect()
}
