//! Runs a build program to its end, or until told to stop, and leaves none of its processes behind.

use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use crate::error::IoContext;
use crate::sys::files::is_executable;
use crate::sys::process::{ending_with_us, in_own_group, kill_group};
use crate::{Error, Result, Stop};

/// Causes are at the end of a build's output, so only this much of it is kept.
const KEPT_BYTES: u64 = 4 << 20;
/// How many lines of a program's output an error quotes.
const QUOTED_LINES: usize = 30;

/// How a program ended.
pub(super) struct Finished {
    pub success: bool,
    /// Standard output and standard error as they were interleaved, without colours.
    pub output: String,
}

/// Runs `command` with no input. A stop for any reason is [`Error::interrupted`].
pub(super) fn run(command: &mut Command, stop: &Stop) -> Result<Finished> {
    let program = Path::new(command.get_program()).to_owned();
    // A nameless file, unlike a pipe, needs no reader and cannot be held open against us.
    let mut log = tempfile::tempfile().at("write to", &env::temp_dir())?;
    command.stdin(Stdio::null());
    command.stdout(log.try_clone().at("run", &program)?).stderr(log.try_clone().at("run", &program)?);
    let mut group = Group::spawn(command).at("run", &program)?;
    let status = loop {
        if stop.reason().is_some() {
            return Err(Error::interrupted());
        }
        match group.0.try_wait().at("wait for", &program)? {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(10)),
        }
    };
    drop(group);
    let mut bytes = Vec::new();
    log.seek(SeekFrom::End(0))
        .and_then(|length| log.seek(SeekFrom::Start(length.saturating_sub(KEPT_BYTES))))
        .and_then(|_| log.read_to_end(&mut bytes))
        .at("read the output of", &program)?;
    let output = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
    Ok(Finished { success: status.success(), output })
}

/// The command for a launcher script. A wrapper that was checked in without its mode bits still runs.
pub(super) fn script(program: &Path) -> Command {
    if is_executable(program) {
        return Command::new(program);
    }
    let mut shell = Command::new("/bin/sh");
    shell.arg(program);
    shell
}

/// Tunes the JVMs that read their options from `variable` for a short build, most of which is warm-up.
/// The user's own options come later, and win.
pub(super) fn start_quickly(command: &mut Command, variable: &str) {
    let mut options = OsString::from("-XX:TieredStopAtLevel=1 ");
    options.push(env::var_os(variable).unwrap_or_default());
    command.env(variable, options);
}

/// The first of `lines`, indented for use in an error's cause.
pub(super) fn quote<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.into_iter().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut quoted: Vec<_> = lines.iter().take(QUOTED_LINES).map(|line| format!("  {line}")).collect();
    if lines.len() > QUOTED_LINES {
        quoted.push(format!("  … and {} more lines", lines.len() - QUOTED_LINES));
    }
    quoted.join("\n")
}

/// The last lines of `output`, for a failure in no known form.
pub(super) fn quote_end(output: &str) -> String {
    quote(output.lines().skip(output.lines().count().saturating_sub(QUOTED_LINES)))
}

/// A child and all that it starts; they end when this is dropped.
struct Group(Child);

impl Group {
    fn spawn(command: &mut Command) -> io::Result<Self> {
        in_own_group(ending_with_us(command)).spawn().map(Self)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        kill_group(self.0.id());
        let _ = self.0.wait();
    }
}
