//! Finds a JDK, and calls its compiler.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::process::{self, Finished};
use super::{Jdk, paths};
use crate::error::IoContext;
use crate::{Error, Result, Stop};

const REMEDY: &str = "Install a JDK (8 or later), and set JAVA_HOME to its folder or put its `bin` on PATH.";
/// They name no collector, since the user's options may name another.
const QUICK: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];
const ARCHIVE: &str = "javac.jsa";
/// Compiling this loads most of javac.
const SAMPLE: &str = "import java.util.*; class Sample { enum Kind { ONE }
    @Deprecated int f(List<String> all, Kind kind) { try (Scanner in = new Scanner(\"\" + all)) {
        for (String one : all) switch (kind) { case ONE: return Optional.of(one).map(it -> it.length()).get(); }
    } return 0; } }";

impl Jdk {
    /// The JDK that `JAVA_HOME` names, or else the one on `PATH`.
    pub fn find() -> Result<Self> {
        Self::find_in(env::var_os("JAVA_HOME").as_deref(), env::var_os("PATH").as_deref())
    }

    /// What to do when `command` fails in `root`. A plug-in on the wrong JDK seldom says so.
    pub(super) fn remedy_for_build(&self, command: &str, root: &Path) -> String {
        let (root, release) = (root.display(), self.release);
        format!("Make `{command}` pass in {root}. It was started with JDK {release}; JAVA_HOME chooses another.")
    }

    pub(super) fn find_in(java_home: Option<&OsStr>, search_path: Option<&OsStr>) -> Result<Self> {
        if let Some(home) = java_home.filter(|home| !home.is_empty()) {
            return Self::at(Path::new(home))
                .map_err(|error| Error::input(format_args!("JAVA_HOME is wrong: {}", error.cause()), REMEDY));
        }
        let Some(javac) = paths::program("javac", search_path) else {
            let cause = match paths::program("java", search_path) {
                Some(java) => format!("no JDK found: {} is a Java runtime without the compiler javac", java.display()),
                None => "no JDK found: JAVA_HOME is not set, and there is no javac on PATH".to_owned(),
            };
            return Err(Error::input(cause, REMEDY));
        };
        match paths::real(&javac).ancestors().nth(2).filter(|home| home.join("release").is_file()) {
            Some(home) => Self::at(home),
            // A version manager's shim, or the stub of macOS: only the JVM knows where it lives.
            None => Self::at(Path::new(&property(&javac.with_file_name("java"), "java.home")?)),
        }
    }

    /// The JDK installed in `home`.
    pub fn at(home: &Path) -> Result<Self> {
        let mut home = paths::real(home);
        // Java 8 calls the runtime inside the JDK its home.
        if home.ends_with("jre") && home.with_file_name("bin").join("javac").is_file() {
            home.pop();
        }
        let java = home.join("bin/java");
        if !java.is_file() {
            return Err(Error::input(format_args!("there is no JDK in {}", home.display()), REMEDY));
        }
        if !home.join("bin/javac").is_file() {
            let cause = format!("{} is a Java runtime without the compiler javac, not a JDK", home.display());
            return Err(Error::input(cause, REMEDY));
        }
        let described = fs::read_to_string(home.join("release")).unwrap_or_default();
        let version = match described.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=")) {
            Some(version) => version.trim_matches('"').to_owned(),
            None => property(&java, "java.version")?,
        };
        match feature_release(&version) {
            Some(release) if release >= 8 => Ok(Self { home, release }),
            _ => Err(Error::input(format_args!("the JDK in {} has version {version}", home.display()), REMEDY)),
        }
    }

    /// Options for a JVM that runs javac. From Java 13, they name an archive of javac's classes, which saves a third of
    /// a small compilation. A JVM does without one that is missing or does not fit.
    pub(crate) fn javac_jvm_options(&self) -> Vec<String> {
        let installed = fs::metadata(self.home.join("lib/modules")).and_then(|it| it.modified()).ok();
        let name = format!("javac-{}", &blake3::hash(self.home.as_os_str().as_encoded_bytes()).to_hex()[..8]);
        let (cache, key) =
            (paths::user_cache().filter(|_| self.release >= 13), blake3::hash(format!("{installed:?}").as_bytes()));
        let folder = cache
            .and_then(|it| paths::cached_folder(&it, &name, key, |dir| self.archive(dir).at("write in", dir)).ok());
        let archive = folder.map(|dir| dir.join(ARCHIVE)).filter(|file| file.is_file());
        let shared = archive.map(|file| [format!("-XX:SharedArchiveFile={}", file.display()), "-Xlog:cds*=off".into()]);
        QUICK.map(String::from).into_iter().chain(shared.into_iter().flatten()).collect()
    }

    /// Writes that archive into `dir`, if this JDK can. One that is cut short would crash every JVM, so it gets its name last.
    fn archive(&self, dir: &Path) -> io::Result<()> {
        fs::write(dir.join("Sample.java"), SAMPLE)?;
        let (mut javac, draft) = (Command::new(self.tool("javac")), dir.join("draft"));
        javac.args(QUICK.map(|it| format!("-J{it}"))).args([
            "-J-XX:ArchiveClassesAtExit=draft",
            "-cp",
            ".",
            "Sample.java",
        ]);
        if javac.current_dir(dir).output()?.status.success() && draft.is_file() {
            fs::File::open(&draft)?.sync_all()?;
            fs::rename(draft, dir.join(ARCHIVE))?;
        }
        Ok(())
    }

    /// The program `javac`, set to start quickly.
    pub(crate) fn javac(&self) -> Command {
        let mut javac = Command::new(self.tool("javac"));
        javac.args(self.javac_jvm_options().iter().map(|option| format!("-J{option}")));
        javac
    }

    /// Runs javac on `files`.
    pub(super) fn compile(&self, options: &[String], files: &[PathBuf], stop: &Stop) -> Result<Finished> {
        // A file of arguments, since a large project's would not fit on a command line.
        let mut list = tempfile::NamedTempFile::new().at("write to", &env::temp_dir())?;
        // javac takes no `-J` from a file. A processor's `-A` may be a password, and the file outlasts a killed run.
        let (direct, listed): (Vec<_>, Vec<_>) =
            options.iter().partition(|it| it.starts_with("-J") || it.starts_with("-A"));
        let arguments = listed.into_iter().map(Into::into).chain(files.iter().map(|file| file.to_string_lossy()));
        let quoted = arguments.map(|argument| format!("\"{}\"\n", argument.replace('\\', r"\\").replace('"', "\\\"")));
        list.write_all(quoted.collect::<String>().as_bytes()).at("write", list.path())?;
        let mut javac = self.javac();
        javac.args(direct).arg(format!("@{}", list.path().display()));
        process::run(&mut javac, stop)
    }
}

/// 8 for `1.8.0_402`, 17 for `17.0.15` and 26 for `26-ea`.
fn feature_release(version: &str) -> Option<u32> {
    version.strip_prefix("1.").unwrap_or(version).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn property(java: &Path, name: &str) -> Result<String> {
    let shown = process::run(process::script(java).args(["-XshowSettings:properties", "-version"]), &Stop::default())?;
    let value = shown.output.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    value.map(str::to_owned).ok_or_else(|| {
        Error::input(format_args!("{} does not work:\n{}", java.display(), process::quote_end(&shown.output)), REMEDY)
    })
}

impl super::Compilation {
    /// Compiles UTF-8 files into [`Self::classes`].
    pub(crate) fn compile(&self, files: &[PathBuf], stop: &Stop) -> Result<()> {
        std::fs::create_dir_all(&self.classes).at("create", &self.classes)?;
        let (classes, classpath) = (self.classes.to_string_lossy(), super::paths::join_classpath(&self.classpath));
        let fixed = ["-nowarn", "-encoding", "UTF-8", "-sourcepath", "", "-classpath", &classpath, "-d", &classes];
        let javac = self.jdk.compile(&[&fixed.map(str::to_owned), &self.options[..]].concat(), files, stop)?;
        if javac.success {
            return Ok(());
        }
        let cause = format!("the sources do not compile:\n{}", process::quote(javac.output.lines()));
        Err(Error::project(cause, "Fix the errors."))
    }
}

#[test]
fn javac_can_start_from_its_archive_and_does_without_a_damaged_one() {
    let (jdk, dir) = (Jdk::find().unwrap(), tempfile::tempdir().unwrap());
    jdk.archive(dir.path()).unwrap();
    let compiles = |sharing: &str| {
        let options = [&format!("-J-XX:SharedArchiveFile={ARCHIVE}"), sharing, "Sample.java"];
        Command::new(jdk.tool("javac")).args(options).current_dir(&dir).output().unwrap().status.success()
    };
    assert!(compiles("-J-Xshare:on"));
    fs::remove_file(dir.path().join(ARCHIVE)).unwrap();
    fs::write(dir.path().join(ARCHIVE), "no archive").unwrap();
    assert!(compiles("-J-Xshare:auto"));
}
