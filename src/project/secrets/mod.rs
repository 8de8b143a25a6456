//! Values that may be passwords. Tests get them, but they must reach no file, report or message.

mod settings;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fmt};

use argon2::{Algorithm, Argon2, Params, Version};

use super::{BuildOptions, Layout, Module};
use crate::Error;

/// The starts of options whose values mutility or the JVM supplies.
const PUBLIC_OPTIONS: [&str; 8] = [
    "--add-opens=",
    "--add-exports=",
    "--add-modules=",
    "-Dmutility.",
    "-Dfile.encoding=",
    "-Duser.country=",
    "-Duser.language=",
    "-Duser.variant=",
];
/// Shorter values are in messages by chance, so they are only hidden if their names have one of [`TELLING_NAMES`].
const SHORTEST: usize = 6;
const TELLING_NAMES: [&str; 6] = ["pass", "pw", "secret", "token", "key", "pin"];
/// A value of this length is hidden even inside a longer word.
const UNMISTAKABLE: usize = 12;
/// Argon2 fills this many blocks of 1 KiB twice, which takes about ten milliseconds.
const HASH_BLOCKS: u32 = 8 << 10;

/// The values from the environment, the user's settings and the build that messages must not show.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Each value and the name that stands for it. The longest come first.
    values: Vec<(String, String)>,
}

impl Secrets {
    /// Before the build has run, there are no `modules`.
    pub(super) fn find(layout: &Layout, options: &BuildOptions, modules: &[Module]) -> Self {
        let suites = || modules.iter().filter_map(|module| module.tests.as_ref());
        let arguments = modules.iter().filter_map(|module| module.main.as_ref()).flat_map(|main| &main.options);
        let arguments = options.arguments().chain(arguments).chain(suites().flat_map(|suite| &suite.jvm_args));
        let arguments = arguments.filter_map(|it| private_value(it)).map(|(name, value)| (name.into(), value.into()));
        let inherited =
            env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        // Shells and CI jobs set many variables to a word such as `default`.
        let is_word = |value: &str| value.len() < UNMISTAKABLE && value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let inherited = inherited.filter(|(name, value)| is_telling(name) || !is_word(value));
        let added = suites().flat_map(|suite| suite.environment.iter().cloned());
        let files = layout.files().map(|file| file.to_string_lossy().replace('/', "."));
        let code = Vec::from_iter(files.chain(suites().flat_map(|suite| suite.classes.iter().cloned()))).join("\n");
        Self::new(arguments.chain(settings::values(layout, options)).chain(added).chain(inherited), &code)
    }

    /// A value that is part of `code`, the names of the project's files and classes, is no secret. Nor is a path.
    fn new(named: impl Iterator<Item = (String, String)>, code: &str) -> Self {
        let (mut values, mut seen) = (Vec::new(), BTreeSet::new());
        for (name, value) in named {
            for (name, value) in parts(&name, &value) {
                if (value.len() >= SHORTEST || is_telling(name) && value.len() >= SHORTEST / 2)
                    && !is_boolean(value)
                    && !(value.starts_with('/') && Path::new(value).exists())
                    && seen.insert(value.to_owned())
                    && find_word(code, value).next().is_none()
                {
                    let name = ["-D", "-A", "-P"].iter().find_map(|flag| name.strip_prefix(flag)).unwrap_or(name);
                    values.push((value.replace(is_bracket, ""), name.to_owned()));
                }
            }
        }
        values.retain(|(value, _)| !value.is_empty());
        values.sort_by_key(|(value, _)| Reverse(value.len()));
        Self { values }
    }

    /// `text` with `${name}` in place of each value.
    pub(crate) fn redact(&self, text: &str) -> String {
        // JUnit 4 puts brackets around the part in which two strings differ, which may begin inside a value.
        let origins: Vec<usize> = (0..text.len()).filter(|&at| !is_bracket(text.as_bytes()[at].into())).collect();
        let plain = text.replace(is_bracket, "");
        let mut found = Vec::new();
        for (value, name) in &self.values {
            let starts: Vec<usize> = match value.len() {
                UNMISTAKABLE.. => plain.match_indices(value).map(|(start, _)| start).collect(),
                _ => find_word(&plain, value).collect(),
            };
            found.extend(starts.into_iter().map(|at| (origins[at], Reverse(origins[at + value.len() - 1] + 1), name)));
        }
        found.sort();
        let (mut redacted, mut done) = (String::new(), 0);
        for (start, Reverse(end), name) in found {
            if end > done {
                redacted += &format!("{}${{{name}}}", &text[done..start.max(done)]);
                done = end;
            }
        }
        redacted + &text[done..]
    }

    /// For an error that may quote a test or a build tool.
    pub(crate) fn redact_error(&self, error: Error) -> Error {
        let cause = self.redact(error.cause());
        error.with_cause(cause)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}

/// A value, and what a test may take out of it: the settings in a URL or in a variable such as `MAVEN_ARGS`, the
/// password in `//user:password@host`, and the lines of a key.
fn parts<'a>(name: &'a str, value: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let settings = value.split(|c: char| c.is_whitespace() || "?&;".contains(c)).filter_map(private_value);
    let login = value.split_once("://").and_then(|(_, rest)| Some(rest.rsplit_once('@')?.0.split_once(':')?.1));
    let lines = value.lines().map(str::trim).filter(|line| line.len() >= UNMISTAKABLE);
    let own = [value.trim()].into_iter().chain(login).chain(lines).map(move |part| (name, part));
    own.chain(settings.map(|(name, value)| (name, value.trim_matches(['"', '\'']))))
}

pub(super) fn is_boolean(value: &str) -> bool {
    matches!(value, "true" | "false")
}

fn is_telling(name: &str) -> bool {
    TELLING_NAMES.iter().any(|word| name.to_lowercase().contains(word))
}

fn is_bracket(character: char) -> bool {
    matches!(character, '[' | ']')
}

/// The name and the value of an option such as `-Dname=value`, unless that option never holds a secret.
pub(super) fn private_value(option: &str) -> Option<(&str, &str)> {
    option.split_once('=').filter(|_| !PUBLIC_OPTIONS.iter().any(|start| option.starts_with(start)))
}

/// Whether an option has a value that may be a password, and so calls for a [`slow_hash`].
pub(crate) fn may_hold_password(option: &str) -> bool {
    private_value(option).is_some_and(|(_, value)| !value.starts_with('/') && !is_boolean(value))
}

/// Whether `text` can be cut at `offset` without cutting a word or a character.
pub(super) fn is_word_boundary(text: &str, offset: usize) -> bool {
    let is_inside = |(before, after): (&str, &str)| {
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
    };
    text.split_at_checked(offset).is_some_and(|halves| !is_inside(halves))
}

/// The offsets at which `part` stands in `text`, other than inside a longer word.
pub(super) fn find_word<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts = text.match_indices(part).map(|(start, _)| start);
    starts.filter(move |&start| is_word_boundary(text, start) && is_word_boundary(text, start + part.len()))
}

/// A hash to store of something that may hold a password. Each guess at it costs as much as making it.
///
/// Stores and shards compare hashes from several machines, so the salt cannot be random. It should differ between projects.
pub(crate) fn slow_hash(content: &[u8], salt: &[u8]) -> blake3::Hash {
    let params = Params::new(HASH_BLOCKS, 2, 1, None).expect("the costs are within Argon2's limits");
    let mut hash = [0; blake3::OUT_LEN];
    let [content, salt] = [content, salt].map(blake3::hash);
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into(content.as_bytes(), salt.as_bytes(), &mut hash)
        .expect("the lengths are within Argon2's limits");
    hash.into()
}
