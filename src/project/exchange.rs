//! How mutility talks to its code inside Maven or Gradle.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, thread};

use tempfile::TempDir;

use super::process::{self, Finished};
use crate::error::IoContext;
use crate::sys::files::{make_pipe, private_folder};
use crate::{Result, Stop};

/// The named pipe that the build writes its answers to, one on each line. They hold the passwords that the tests get,
/// and a file would stay behind if mutility were killed.
const ANSWERS: &str = "answers";

/// A private folder, which the build finds in the variable `MUTILITY_EXCHANGE`. It is removed when dropped.
pub(super) struct Exchange(TempDir);

impl Exchange {
    pub(super) fn new() -> Result<Self> {
        let exchange = private_folder("mutility-").map(Self).at("write to", &env::temp_dir())?;
        make_pipe(&exchange.file(ANSWERS)).at("create", &exchange.file(ANSWERS))?;
        Ok(exchange)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a build tool, and gives its answers too.
    pub(super) fn run(&self, command: &mut Command, stop: &Stop) -> Result<(Finished, Vec<String>)> {
        let path = self.file(ANSWERS);
        // Open for writing too, the pipe neither waits for a writer nor ends when one closes it.
        let pipe = File::options().read(true).write(true).open(&path).at("open", &path)?;
        thread::scope(|scope| {
            let reader = scope.spawn(|| {
                let lines = BufReader::new(&pipe).split(b'\n').map_while(io::Result::ok);
                lines.take_while(|line| !line.is_empty()).map(|line| String::from_utf8_lossy(&line).into()).collect()
            });
            let finished = process::run(command.env("MUTILITY_EXCHANGE", self.0.path()), stop);
            // An empty line ends the reader, also after half a line from a build that was killed.
            (&pipe).write_all(b"\n\n").at("write", &path)?;
            Ok((finished?, reader.join().unwrap_or_default()))
        })
    }
}
