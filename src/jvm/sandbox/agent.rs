//! The layer that works on every system: an agent has the JDK's own file operations ask mutility first.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use serde::Deserialize;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::error::IoContext;
use crate::jvm::wire;
use crate::project::{self, Jdk};
use crate::sys::access::{Access, Action, Lookup, OnLookup, resolve_visiting};
use crate::sys::files::{make_pipe, path_from_bytes};
use crate::{Error, Result};

const JAR: &str = "agent.jar";
const PACKAGE: &str = "mutility/agent";
const MANIFEST: &str = "Manifest-Version: 1.0\nPremain-Class: mutility.agent.Hooks\nCan-Retransform-Classes: true\n";
const SOURCES: [(&str, &str); 5] = [
    ("Message.java", include_str!("../runner/Message.java")),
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
        let mut javac = jdk.javac();
        javac.args(["-proc:none", "-XDstringConcat=inline", "-cp", ".", "-d", "."]);
        for (name, text) in SOURCES {
            // The agent is on the boot class path, and would otherwise hide the runner's own copies of these classes.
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
        on_lookup: Arc<Mutex<Option<OnLookup>>>,
    ) -> io::Result<Self> {
        let dir = tempfile::tempdir_in(scratch)?;
        // Opened for reading and writing, a pipe does not wait for its other end.
        let pipe = |name: &str| {
            let path = dir.path().join(name);
            make_pipe(&path).and_then(|()| File::options().read(true).write(true).open(path))
        };
        let (held, mut answers) = (pipe(QUESTIONS)?, pipe(ANSWERS)?);
        let mut questions = File::open(dir.path().join(QUESTIONS))?;
        thread::Builder::new().spawn(move || -> io::Result<()> {
            let (mut received, mut chunk) = (Vec::new(), [0; 4096]);
            while let count @ 1.. = questions.read(&mut chunk)? {
                received.extend(&chunk[..count]);
                while let Some(question) = wire::take::<Question>(&mut received) {
                    let tell = |lookup: Lookup<'_>| on_lookup.lock().iter().for_each(|tell| tell(lookup));
                    let is_permitted = question.is_ok_and(|it| it.access(&working_dir, tell).is_none_or(&permit));
                    answers.write_all(&[is_permitted.into()])?;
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

/// `Supervisor.java` writes these fields by name. Paths are bytes.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    File { action: FileAction, path: Vec<u8>, follow: bool, create: bool, append: bool },
    Move { from: Vec<u8>, to: Vec<u8> },
    Bind { port: u16 },
    Connect { host: Vec<u8>, port: u16 },
    Signal { process: i32 },
    Start {},
}

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum FileAction {
    Create,
    Write,
    Delete,
    SetAttributes,
    HardLink,
    Read,
    Inspect,
}

impl Question {
    /// What needs permission, unless this is only a lookup to `tell` of.
    fn access(self, working_dir: &Path, tell: impl Fn(Lookup<'_>)) -> Option<Access> {
        // Without the JVM's own number, /proc/self leads to no file, as it must for its standard streams.
        let real = |name: &[u8], follow| resolve_visiting(&working_dir.join(path_from_bytes(name)), follow, 0, &tell);
        Some(match self {
            Self::File { action, path, follow, create, append } => {
                let path = real(&path, follow);
                let action = match action {
                    FileAction::Create => Action::Create,
                    FileAction::Write => Action::Write { create, append },
                    FileAction::Delete => Action::Delete,
                    FileAction::SetAttributes => Action::SetAttributes,
                    FileAction::HardLink => Action::HardLink,
                    FileAction::Read | FileAction::Inspect => {
                        tell(Lookup::Read { path: &path, opened: action == FileAction::Read });
                        return None;
                    }
                };
                if matches!(action, Action::Create | Action::OVERWRITE) {
                    tell(Lookup::Replaced(&path));
                }
                Access::File(action, path)
            }
            Self::Move { from, to } => Access::Move { from: real(&from, false), to: real(&to, false) },
            Self::Bind { port } => Access::Bind(port),
            Self::Connect { host, port } => match (<[u8; 4]>::try_from(&*host), <[u8; 16]>::try_from(&*host)) {
                (Ok(host), _) => Access::Connect((host, port).into()),
                (_, host) => Access::Connect((host.unwrap_or_default(), port).into()),
            },
            Self::Signal { process } => Access::Signal(process),
            Self::Start {} => Access::Start,
        })
    }
}
