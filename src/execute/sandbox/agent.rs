//! The layer that works on every system: an agent has the JDK's own file operations ask mutility first.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use zip::write::{SimpleFileOptions, ZipWriter};

use super::access::{Access, Action, resolve};
use crate::error::IoContext;
use crate::execute::wire::Reply;
use crate::project::{self, Jdk};
use crate::{Error, Result};

const JAR: &str = "agent.jar";
const PACKAGE: &str = "mutility/agent";
const MANIFEST: &str = "Manifest-Version: 1.0\nPremain-Class: mutility.agent.Hooks\nCan-Retransform-Classes: true\n";
const SOURCES: [(&str, &str); 4] = [
    ("ClassRewriter.java", include_str!("../runner/ClassRewriter.java")),
    ("Guard.java", include_str!("agent/Guard.java")),
    ("Hooks.java", include_str!("agent/Hooks.java")),
    ("Supervisor.java", include_str!("agent/Supervisor.java")),
];
/// The two named pipes, in a folder of the JVM's own. An interrupted thread would close a socket.
const QUESTIONS: &str = "questions";
const ANSWERS: &str = "answers";

/// The agent as this JDK compiles it.
pub(super) fn jar(jdk: &Jdk, state_dir: &Path) -> Result<PathBuf> {
    let key = blake3::hash(format!("{jdk:?} {MANIFEST} {SOURCES:?}").as_bytes());
    let folder = project::shared_folder(state_dir, key, JAR, |dir| {
        let mut javac = Command::new(jdk.tool("javac"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "-cp", ".", "-d", "."]);
        for (name, text) in SOURCES {
            // The agent is on the boot class path, and would otherwise hide the runner's own copy of the rewriter.
            let text = text.replacen("package mutility.runner;", "package mutility.agent;", 1);
            fs::write(dir.join(name), text).at("write in", dir)?;
            javac.arg(name);
        }
        let output = javac.current_dir(dir).output().at("start", &jdk.tool("javac"))?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(Error::internal(format_args!("the agent does not compile:\n{}", errors.trim())));
        }
        pack(dir).at("write in", dir)
    })?;
    Ok(folder.join(JAR))
}

fn pack(dir: &Path) -> io::Result<()> {
    let mut jar = ZipWriter::new(File::create(dir.join(JAR))?);
    jar.start_file("META-INF/MANIFEST.MF", SimpleFileOptions::default())?;
    jar.write_all(MANIFEST.as_bytes())?;
    for class in fs::read_dir(dir.join(PACKAGE))? {
        let class = class?;
        jar.start_file(format!("{PACKAGE}/{}", class.file_name().display()), SimpleFileOptions::default())?;
        jar.write_all(&fs::read(class.path())?)?;
    }
    jar.finish().map(drop).map_err(io::Error::from)
}

/// The pipes to one JVM's agent. Dropping it ends the thread that answers.
pub(super) struct Connection {
    dir: tempfile::TempDir,
    /// Keeps the pipe open until the JVM has it.
    _questions: File,
}

impl Connection {
    /// Makes the pipes beneath `scratch`, and answers with `permit`. Relative paths count from `working_dir`.
    pub(super) fn open(
        scratch: &Path,
        working_dir: PathBuf,
        permit: impl Fn(Access) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let dir = tempfile::tempdir_in(scratch)?;
        // Opened for reading and writing, a pipe does not wait for its other end.
        let pipe = |name: &str| {
            let path = dir.path().join(name);
            let name = CString::new(path.as_os_str().as_bytes())?;
            // SAFETY: The pointer is to a live C string.
            match unsafe { libc::mkfifo(name.as_ptr(), 0o600) } {
                0 => File::options().read(true).write(true).open(path),
                _ => Err(io::Error::last_os_error()),
            }
        };
        let (held, mut answers) = (pipe(QUESTIONS)?, pipe(ANSWERS)?);
        let mut questions = File::open(dir.path().join(QUESTIONS))?;
        thread::Builder::new().spawn(move || -> io::Result<()> {
            let (mut received, mut chunk) = (Vec::new(), [0; 4096]);
            while let count @ 1.. = questions.read(&mut chunk)? {
                received.extend(&chunk[..count]);
                while let Some(mut question) = Reply::take(&mut received) {
                    answers.write_all(&[read(&mut question, &working_dir).is_ok_and(&permit).into()])?;
                }
            }
            Ok(())
        })?;
        Ok(Self { dir, _questions: held })
    }

    /// What the JVM needs before its other arguments.
    pub(super) fn jvm_args(&self, jar: &Path) -> [String; 2] {
        let (jar, pipes) = (jar.display(), self.dir.path().display());
        [format!("-Xbootclasspath/a:{jar}"), format!("-javaagent:{jar}={pipes}")]
    }
}

/// The kinds and flags are those of `Supervisor.java`.
fn read(question: &mut Reply, working_dir: &Path) -> Result<Access> {
    let (kind, number, first, second) = (question.int()?, question.int()?, question.blob()?, question.blob()?);
    let (follow, create, append) = (number & 1 != 0, number & 2 != 0, number & 4 != 0);
    // Without the JVM's own number, /proc/self leads to no file, as it must for its standard streams.
    let path = |name: &[u8]| resolve(&working_dir.join(OsStr::from_bytes(name)), follow, 0);
    let file = |action| Access::File(action, path(&first));
    Ok(match kind {
        0 => file(Action::Create),
        1 => file(Action::Write { create, append }),
        2 => file(Action::Delete),
        3 => file(Action::SetAttributes),
        4 => file(Action::HardLink),
        5 => Access::Move { from: path(&first), to: path(&second) },
        6 => Access::Bind(number as u16),
        7 => match (<[u8; 4]>::try_from(&*first), <[u8; 16]>::try_from(&*first)) {
            (Ok(host), _) => Access::Connect((host, number as u16).into()),
            (_, host) => Access::Connect((host.unwrap_or_default(), number as u16).into()),
        },
        8 => Access::Signal(number),
        9 => Access::StartUnwatched,
        _ => return Err(Error::internal(format_args!("the agent sent the unknown question {kind}"))),
    })
}
