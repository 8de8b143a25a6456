//! The `git` program, and its folders.

use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::IoContext;
use crate::{Error, Result};

/// Inside a hook these name the user's repository, whatever folder git is run in.
const REDIRECTIONS: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

/// Runs git in a folder.
pub(crate) struct Git<'a> {
    pub dir: &'a Path,
    /// What to tell the user when a command fails.
    pub remedy: &'a str,
}

impl Git<'_> {
    /// The output of a command that must succeed.
    pub(crate) fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        finish(&mut self.command(arguments))?.map_err(|complaint| self.failure(&complaint))
    }

    /// The line that a command prints, or `None` if it fails.
    pub(crate) fn answer(&self, arguments: &[&str]) -> Result<Option<String>> {
        Ok(finish(&mut self.command(arguments))?.ok().map(|line| String::from_utf8_lossy(&line).trim().to_owned()))
    }

    /// The content of each blob; nothing for one that a partial clone lacks.
    pub(crate) fn blobs(&self, names: &[&str]) -> Result<Vec<Vec<u8>>> {
        let input = as_input(names)?;
        let output = finish(self.command(&["cat-file", "--batch=%(objectsize)"]).stdin(input))?
            .map_err(|it| self.failure(&it))?;
        let (mut rest, mut contents) = (&output[..], Vec::new());
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let size: Option<usize> = String::from_utf8_lossy(&rest[..end]).parse().ok();
            rest = &rest[end + 1..];
            contents.push(size.and_then(|size| rest.get(..size)).unwrap_or_default().to_vec());
            rest = rest.get(size.map_or(0, |size| size + 1)..).unwrap_or_default();
        }
        Ok(contents)
    }

    /// The output of a command, if that succeeds without fetching what a partial clone lacks.
    pub(crate) fn offline(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        finish(self.command(arguments).env("GIT_NO_LAZY_FETCH", "1")).ok()?.ok()
    }

    /// Like [`Self::offline`], for a command that reads these `lines` and prints differences.
    pub(super) fn differences(&self, arguments: &[&str], lines: &[&str]) -> Option<Vec<u8>> {
        let mut git = self.command(&["-c", "core.quotePath=false"]);
        // The first would override the number of context lines, and the second what `*.java` means.
        git.env_remove("GIT_DIFF_OPTS").env_remove("GIT_LITERAL_PATHSPECS").env("GIT_NO_LAZY_FETCH", "1");
        finish(git.args(arguments).stdin(as_input(lines).ok()?)).ok()?.ok()
    }

    /// Changes a clone of our own. No hook runs, and the user's repository is left alone.
    pub(crate) fn change_clone(&self, arguments: &[&OsStr]) -> Result<()> {
        let mut git = self.command(&["-c", "core.hooksPath=/dev/null"]);
        REDIRECTIONS.iter().for_each(|name| _ = git.env_remove(name));
        let failure = |complaint| Error::input(format_args!("cannot check out a copy: {complaint}"), self.remedy);
        finish(git.args(arguments))?.map(drop).map_err(failure)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(self.dir).args(arguments).stdin(Stdio::null());
        git
    }

    fn failure(&self, complaint: &str) -> Error {
        Error::input(format_args!("cannot read the history of {}: {complaint}", self.dir.display()), self.remedy)
    }
}

/// Through a pipe, git and we could each wait for the other to read.
fn as_input(lines: &[&str]) -> Result<fs::File> {
    let input = tempfile::tempfile().and_then(|mut file| {
        file.write_all(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())?;
        file.rewind().map(|()| file)
    });
    input.at("write in", &std::env::temp_dir())
}

/// Gives the output, or else git's complaint.
fn finish(git: &mut Command) -> Result<Result<Vec<u8>, String>> {
    let output =
        git.output().map_err(|error| Error::input(format_args!("cannot run git: {error}"), "Put git on the PATH."))?;
    let complaint = || String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(complaint()) })
}

/// Where git keeps the state of a checkout. For a worktree or a submodule, that is outside it.
pub(crate) struct GitFolder {
    /// Has the checkout's own `HEAD` and index.
    pub own: PathBuf,
    /// Has the objects and the branches, and holds `own`.
    pub common: PathBuf,
}

impl GitFolder {
    /// Both paths are real ones. `None` unless `top` is the top folder of a checkout.
    pub(crate) fn of(top: &Path) -> Option<Self> {
        let named_in = |file: PathBuf, prefix: &str| {
            Some(file.with_file_name("").join(fs::read_to_string(&file).ok()?.strip_prefix(prefix)?.trim()))
        };
        let own = named_in(top.join(".git"), "gitdir:").unwrap_or_else(|| top.join(".git"));
        let common = named_in(own.join("commondir"), "").unwrap_or_else(|| own.clone());
        Some(Self { own: own.canonicalize().ok()?, common: common.canonicalize().ok()? })
    }

    /// Whether this is the folder in which a repository keeps its objects.
    pub(crate) fn holds_objects(folder: &Path) -> bool {
        folder.ends_with("objects") && folder.with_file_name("HEAD").is_file()
    }
}
