//! The program's side of the Maven and Gradle plug-ins. Theirs is `plugins/launcher/Launcher.java`.
//!
//! A plug-in starts the program with the one argument [`PROTOCOL`], and writes a [`Request`] to standard input, as one
//! line of JSON. So no password reaches a file. Each later line answers a request for jars, and the end of the input
//! means that the build has ended, for whatever reason. Messages go back as [marked lines](console::mark_lines).

mod options;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, OnceLock};
use std::{mem, thread};

use clap::Command;
use parking_lot::Mutex;
use serde::Deserialize;

use super::config_file::ConfigFile;
use super::{console, signals};
use crate::error::IoContext;
use crate::project::{self, BuildOptions, BuildTool, RunningBuild};
use crate::{Error, Result};
use options::Options;

const PROTOCOL: &str = "--plugin-protocol=1";

static PLUGIN: OnceLock<Plugin> = OnceLock::new();

struct Plugin {
    build: Arc<RunningBuild>,
    arguments: Vec<String>,
    answers: Mutex<Receiver<String>>,
}

#[derive(Deserialize)]
pub(super) struct Request {
    command: String,
    tool: Tool,
    /// What the build tool needs to build another revision of the project in the same way.
    arguments: Vec<String>,
    /// The options in the build's files, which count as keys of `mutility.toml`.
    configured: Options,
    /// The options on the build's command line, which count as flags.
    given: Options,
    modules: Vec<String>,
}

#[derive(Deserialize)]
enum Tool {
    Maven,
    Gradle,
}

/// The plug-in's request, if the program's `words` say that a plug-in has started it.
pub(super) fn receive(words: &[OsString]) -> Result<Option<Request>> {
    let Some(word) = words.get(1).and_then(|word| word.to_str()).filter(|word| word.starts_with("--plugin-")) else {
        return Ok(None);
    };
    console::mark_lines();
    let mismatch = || {
        let cause = format!("the plug-in does not fit version {} of the program", env!("CARGO_PKG_VERSION"));
        Error::input(cause, "Use a plug-in and a program of the same version.")
    };
    if word != PROTOCOL {
        return Err(mismatch());
    }
    let mut line = String::new();
    io::stdin().read_line(&mut line).at("read", Path::new("standard input"))?;
    // The parser's own message could quote a password.
    let mut request: Request = serde_json::from_str(&line).map_err(|_| mismatch())?;

    let (sender, answers) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lock().lines().map_while(io::Result::ok).for_each(|answer| _ = sender.send(answer));
        signals::interrupt();
    });
    let tool = match request.tool {
        Tool::Maven => BuildTool::Maven,
        Tool::Gradle => BuildTool::Gradle,
    };
    let dir = Path::new(".").canonicalize().at("find", Path::new("."))?;
    let build = Arc::new(RunningBuild { tool, dir, modules: mem::take(&mut request.modules), fetch });
    PLUGIN.get_or_init(|| Plugin { build, arguments: mem::take(&mut request.arguments), answers: answers.into() });
    Ok(Some(request))
}

/// What the plug-in says about the build. Without one, that is nothing.
pub(super) fn build_options() -> BuildOptions {
    let running = PLUGIN.get().map(|plugin| Arc::clone(&plugin.build));
    let build_args = PLUGIN.get().map(|plugin| plugin.arguments.clone()).unwrap_or_default();
    BuildOptions { running, build_args, ..BuildOptions::default() }
}

fn fetch(jars: &[String]) -> Result<Vec<PathBuf>> {
    let answers = PLUGIN.get().ok_or_else(|| Error::internal("no plug-in is there to fetch jars"))?.answers.lock();
    console::ask_for_jars(jars);
    let answer = answers.recv().map_err(|_| Error::interrupted())?;
    let answer: Result<_, String> = serde_json::from_str(&answer).map_err(Error::internal)?;
    answer.map_err(|cause| Error::input(cause, "Check the network and the repositories in Maven's settings."))
}

impl Request {
    /// The command line that the request stands for.
    pub(super) fn words(&self, program: &Command) -> Result<Vec<OsString>> {
        let words = ["mutility".to_owned(), self.command.clone()].into_iter();
        Ok(words.chain(self.given.flags(program, &self.command)?).map(OsString::from).collect())
    }

    /// The module's `mutility.toml`, or else that of the whole build, with the build's options in place of its keys.
    pub(super) fn config(&self, program: &Command) -> Result<ConfigFile> {
        let here = Path::new(".");
        let file = match ConfigFile::near(here)? {
            None => project::locate(here, &build_options()).map_or(Ok(None), |it| ConfigFile::near(&it.root))?,
            own => own,
        };
        let mut file = file.unwrap_or_else(ConfigFile::empty);
        self.configured.set_all(program, &mut file);
        self.given.set_rest(program, &mut file);
        let value = |key: &str| file.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value.clone());
        if value("build-arg").is_some() || self.given.value("build-arg").is_some() {
            console::warn(
                "`build-arg` does not reach a build that is already running; give its arguments to the build",
            );
        }
        if self.given.value("diff-file").or_else(|| value("diff-file")).is_some_and(|file| file.as_str() == Some("-")) {
            return Err(Error::input("a plug-in cannot pass on standard input", "Give `diff-file` a file's name."));
        }
        Ok(file)
    }
}
