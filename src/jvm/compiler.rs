//! A warm javac for one module.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::connection::Connection;
use super::sandbox::Launch;
use super::stand_in::StandIn;
use super::{runner, stand_in};
use crate::error::IoContext;
use crate::java::{Encoding, SourceFile};
use crate::project::{Compilation, Project};
use crate::{Error, Result, Stop};

const LONGEST_COMPILATION: Duration = Duration::from_secs(3600);

/// Options for all our compilations. Without the two policies, javac reports type errors and flow
/// errors in separate rounds.
const OPTIONS: [&str; 10] = [
    "-g",
    "-implicit:none",
    "-sourcepath",
    "",
    "-Xmaxerrs",
    "1000000",
    "-Xmaxwarns",
    "1000000",
    "-XDshould-stop.ifError=FLOW",
    "-XDshouldStopPolicyIfError=FLOW",
];

/// What javac writes, by path.
pub(crate) type ClassFiles = BTreeMap<PathBuf, Vec<u8>>;

/// One error from javac.
#[derive(Clone, Debug)]
pub(crate) struct CompileError {
    /// The position of the file among those compiled, and the byte offset in its text.
    pub place: Option<(usize, usize)>,
    pub message: String,
}

type Diagnostics = (Vec<CompileError>, BTreeSet<String>);

/// `Compiler.java` reads and writes the fields of these by name.
#[derive(Serialize)]
struct Request<'a> {
    options: Vec<String>,
    files: Vec<RequestedFile<'a>>,
}

#[derive(Serialize)]
struct RequestedFile<'a> {
    path: PathBuf,
    text: &'a str,
}

#[derive(Deserialize)]
struct Reply {
    compiled: bool,
    output: String,
    errors: Vec<Diagnostic>,
    warnings: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Diagnostic {
    file: Option<usize>,
    position: Option<usize>,
    /// javac's key for the kind of error.
    code: String,
    message: String,
}

/// The warm JVMs of compilers that are done, each with what it has compiled. They end with the last clone.
///
/// A JVM keeps its jars open, so these must not outlast a build that may have changed one.
#[derive(Clone, Default)]
pub(crate) struct IdleCompilers(Arc<Mutex<Vec<(Compilation, Connection)>>>);

pub(crate) struct Compiler {
    root: PathBuf,
    compilation: Compilation,
    /// The runner's classes, which woven code refers to.
    runner: PathBuf,
    dir: PathBuf,
    jvm: Option<Connection>,
    idle: IdleCompilers,
    /// Whether javac has refused a file because it is compiled outside its module.
    needs_module: bool,
}

impl Drop for Compiler {
    fn drop(&mut self) {
        self.idle.0.lock().extend(self.jvm.take().map(|jvm| (self.compilation.clone(), jvm)));
    }
}

impl Compiler {
    /// `dir` is a folder of its own. It takes an `idle` JVM of the same module, or starts one when that is first needed.
    pub(crate) fn new(
        project: &Project,
        compilation: &Compilation,
        runner: PathBuf,
        dir: PathBuf,
        idle: &IdleCompilers,
    ) -> Self {
        let jvm = idle.0.lock().extract_if(.., |(other, _)| are_alike(compilation, other)).next().map(|it| it.1);
        Self {
            root: project.root.clone(),
            compilation: compilation.clone(),
            runner,
            dir,
            jvm,
            idle: idle.clone(),
            needs_module: false,
        }
    }

    /// Whether `other` is for the same module.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        are_alike(&self.compilation, &other.compilation)
    }

    pub(crate) fn swap_jvms(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.jvm, &mut other.jvm);
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.jvm.is_some()
    }

    /// Compiles texts that stand in for these files. No errors means success.
    pub(crate) fn compile(
        &mut self,
        files: &[(&SourceFile, &str)],
        output: &Path,
        stop: &Stop,
    ) -> Result<Vec<CompileError>> {
        Ok(self.compile_with("-nowarn", files, output, stop)?.0)
    }

    /// The same with every lint on. It also gives javac's keys for the kinds of warning in the texts.
    pub(crate) fn lint(&mut self, files: &[(&SourceFile, &str)], output: &Path, stop: &Stop) -> Result<Diagnostics> {
        self.compile_with("-Xlint:all", files, output, stop)
    }

    fn compile_with(
        &mut self,
        option: &str,
        files: &[(&SourceFile, &str)],
        output: &Path,
        stop: &Stop,
    ) -> Result<Diagnostics> {
        let encoding = self.compilation.encoding.as_deref().and_then(|name| Encoding::named(name).ok());
        let texts: Vec<Text<'_>> = files.iter().map(|&(source, text)| Text::new(source, text, encoding)).collect();
        let generated = self.dir.join("generated");
        for dir in [output, &generated] {
            fs::create_dir_all(dir).at("create", dir)?;
        }
        let classpath = [&self.runner, &self.compilation.classes].into_iter().chain(&self.compilation.classpath);
        let mut options = self.compilation.options.clone();
        options.extend(OPTIONS.into_iter().chain([option]).map(String::from));
        for (flag, value) in
            [("-cp", &*runner::classpath(classpath)?), ("-d", output.as_ref()), ("-s", generated.as_ref())]
        {
            options.extend([flag.to_owned(), value.to_string_lossy().into_owned()]);
        }
        let requested =
            texts.iter().map(|it| RequestedFile { path: self.root.join(it.source.path()), text: it.for_javac() });
        let mut request = Request { options, files: requested.collect() };
        let module = self.needs_module.then(|| StandIn::for_classes(&self.compilation.classes));
        if let Some(StandIn { descriptor, options }) = &module {
            // In a module, javac wants every source to be a file on this path.
            request.options.retain(|option| !["-sourcepath", ""].contains(&&**option));
            request.options.extend_from_slice(options);
            request.files.push(RequestedFile { path: self.dir.join("module-info.java"), text: descriptor });
        }

        // A JVM that was stopped in mid-answer is not used again.
        let mut jvm = self.jvm.take().map_or_else(|| self.start(stop), Ok)?;
        jvm.send(&request)?;
        let Reply { compiled, output: printed, errors, warnings } =
            jvm.receive(LONGEST_COMPILATION, stop)?.map_err(|_| {
                Error::project(
                    format_args!("javac ended unexpectedly:\n{}", jvm.log()),
                    "Check that the machine has enough memory.",
                )
            })?;
        self.jvm = Some(jvm);

        if module.is_some() {
            // It is missing after an error.
            let _ = fs::remove_file(output.join("module-info.class"));
        } else if errors.iter().any(|error| error.code == stand_in::SEALED_OUTSIDE_MODULE) {
            self.needs_module = true;
            return self.compile_with(option, files, output, stop);
        }
        // A full disk is no fault of a mutant.
        if let Some(error) = errors.iter().find(|error| error.code == "compiler.err.class.cant.write") {
            return Err(Error::input(format_args!("javac: {}", error.message), "Free some disk space."));
        }
        let placed = |Diagnostic { file, position, message, .. }| {
            let place = file.zip(position).and_then(|(file, at)| Some((file, texts.get(file)?.offset(at))));
            CompileError { place, message }
        };
        let mut errors: Vec<CompileError> = errors.into_iter().map(placed).collect();
        if !compiled && errors.is_empty() {
            errors.push(CompileError { place: None, message: printed });
        }
        Ok((errors, warnings))
    }

    fn start(&self, stop: &Stop) -> Result<Connection> {
        let mut java = Command::new(self.compilation.jdk.tool("java"));
        // javac recurses over the tree, and weaving deepens it.
        java.args(["-Xss64m", "-XX:+UseSerialGC"]).args(self.compilation.jdk.javac_jvm_options());
        // Before Java 9, the compiler is not part of the runtime.
        let tools = self.compilation.jdk.home.join("lib/tools.jar");
        java.arg("-cp").arg(runner::classpath([&self.runner, &tools])?).arg("mutility.runner.Compiler");
        java.current_dir(&self.root);
        Connection::start(Launch::unconfined(java), &self.dir.join("javac.log"), stop)
    }
}

fn are_alike(one: &Compilation, other: &Compilation) -> bool {
    one.jdk == other.jdk && one.classes == other.classes
}

/// A text to compile. Sources are decoded before the build has told its encoding. If that turns out to be another,
/// javac must get the characters that it got in the build, or literals would differ from those in the tests.
struct Text<'a> {
    source: &'a SourceFile,
    text: &'a str,
    /// The text as the build would read it, if that may be different.
    as_built: Option<SourceFile>,
}

impl<'a> Text<'a> {
    fn new(source: &'a SourceFile, text: &'a str, build: Option<Encoding>) -> Self {
        let other = build.filter(|&encoding| encoding != source.encoding() && !text.is_ascii());
        Self { source, text, as_built: other.map(|encoding| source.read_as(text, encoding)) }
    }

    fn for_javac(&self) -> &str {
        self.as_built.as_ref().map_or(self.text, SourceFile::text)
    }

    /// The offset in `text` of a position that javac reports.
    fn offset(&self, position: usize) -> usize {
        let offset = byte_offset(self.for_javac(), position);
        let Some(as_built) = &self.as_built else { return offset };
        let own = self.source.read_as(self.text, self.source.encoding());
        self.text.floor_char_boundary(own.text_offset(as_built.stored_offset(offset as u32)) as usize)
    }
}

/// javac counts UTF-16 units.
fn byte_offset(text: &str, units: usize) -> usize {
    if text.is_ascii() {
        return units.min(text.len());
    }
    let mut seen = 0;
    let past = |&(_, character): &(usize, char)| {
        seen += character.len_utf16();
        seen > units
    };
    text.char_indices().find(past).map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_in_the_text_as_the_build_reads_it_leads_back_to_the_same_place() {
        let source = SourceFile::from_text("A.java", "\"é日\" + 1");
        let input = Text::new(&source, "\"é日\" - 1", Some(Encoding::LATIN_1));
        assert_eq!(input.for_javac(), "\"Ã©æ\u{97}¥\" - 1");
        assert_eq!(&input.text[input.offset(8)..], "- 1");
    }
}
