//! Which files `--include` and `--exclude` leave to be mutated.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{Error, Result};

const FORMS: &str =
    "Give a file, folder, class or package, such as Parser.java, util/, 'io/*Reader.java' or com.shop.Cart.";

/// The files that are mutated.
pub(crate) struct Scope<'a> {
    include: &'a [String],
    wanted: GlobSet,
    unwanted: GlobSet,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(include: &'a [String], exclude: &[String]) -> Result<Self> {
        Ok(Self { include, wanted: compile(include)?, unwanted: compile(exclude)? })
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        (self.include.is_empty() || self.wanted.is_match(path)) && !self.excludes(path)
    }

    pub(crate) fn excludes(&self, path: &str) -> bool {
        self.unwanted.is_match(path)
    }

    /// Refuses to include nothing: a misspelt pattern would pass every gate with no mutant at all.
    pub(crate) fn check_against<'p>(&self, mut paths: impl Iterator<Item = &'p str>) -> Result<()> {
        if self.include.is_empty() || paths.any(|path| self.wanted.is_match(path)) {
            return Ok(());
        }
        Err(Error::input(format_args!("no source file matches --include `{}`", self.include.join("`, `")), FORMS))
    }
}

pub(super) fn compile(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        for glob in readings(pattern) {
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| {
                Error::input(format_args!("the pattern `{pattern}` is not valid: {}", error.kind()), FORMS)
            })?);
        }
    }
    set.build().map_err(|error| Error::input(format_args!("the patterns cannot be used: {error}"), FORMS))
}

/// A pattern names a file or a folder at any depth, or from the root if it starts with `/` or `./`.
/// Without any slash it may also be a class or a package.
fn readings(pattern: &str) -> Vec<String> {
    let (prefix, path) = match pattern.strip_prefix("./").or_else(|| pattern.strip_prefix('/')) {
        Some(anchored) => ("", anchored),
        None => ("**/", pattern),
    };
    let mut paths = vec![path.trim_end_matches('/').to_owned()];
    if !pattern.contains('/') && pattern.contains('.') && !pattern.ends_with(".java") {
        paths.push(pattern.replace('.', "/"));
    }
    paths.iter().flat_map(|path| ["", ".java", "/**"].map(|suffix| format!("{prefix}{path}{suffix}"))).collect()
}
