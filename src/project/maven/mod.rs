//! Builds a project with Maven, while an extension of ours records what the build resolves.

mod extension;
mod repository;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub(super) use repository::resolve_until;
pub use repository::{Dependencies, resolve};

use super::exchange::Exchange;
use super::recording::{self, Built};
use super::{BuildOptions, Jdk, Layout, paths, process};
use crate::{Error, ErrorKind, Result, Stop};

/// The last phase before the tests run: some builds enhance classes or copy files in it.
const PHASE: &str = "process-test-classes";
/// The build cache extension would store our build, which stops short of the tests, as an entry without classes. The
/// user's next build would then skip compiling and find no tests. It fails if it is off and also told to skip.
const NO_BUILD_CACHE: [&str; 2] = ["-Dmaven.build.cache.enabled=false", "-Dmaven.build.cache.skipCache=false"];
const EXTENSIONS: &str = "maven.ext.class.path=";
/// Maven's closing advice, which says nothing about the failure.
const BOILERPLATE: [&str; 3] = ["-> [Help", "To see the full stack trace", "Re-run Maven using"];
/// What opens the list of a crashed plug-in's jars.
const REALM: &str = "--------------------";

/// Compiles the code and the tests in one run of Maven.
pub(super) fn build(layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Built> {
    let maven = Maven::new(&layout.root, &layout.state_dir, &options.build_args, stop)?;
    let (run, answers) = Exchange::new()?.run(maven.command().arg(PHASE), stop)?;
    if !run.success {
        return Err(Error::project(
            format_args!("the Maven build failed:\n{}", failure(&run.output)),
            Jdk::find()?.remedy_for_build(&format!("{} test-compile", maven.name()), &layout.root),
        ));
    }
    let fetch = |jars: &[String], local: Option<&Path>| match local.and_then(|local| repository::stored(local, jars)) {
        Some(jars) => Ok(jars),
        None => maven.fetch(jars, Dependencies::None, stop),
    };
    let mut built = recording::project(&answers, layout, options, &fetch, stop)?;
    if maven.stands_in {
        built.project.warnings.push("`./mvnw --version` fails, so the Maven on PATH built the project".into());
    }
    Ok(built)
}

/// Maven, ready to run in one folder with our extension.
struct Maven {
    program: PathBuf,
    dir: PathBuf,
    args: Vec<String>,
    extension: PathBuf,
    /// Whether this is the installed Maven in place of a wrapper that cannot get its own.
    stands_in: bool,
}

impl Maven {
    /// Takes the wrapper in `dir`, or else the Maven on `PATH`. The compiled extension is kept in `cache`.
    fn new(dir: &Path, cache: &Path, args: &[String], stop: &Stop) -> Result<Self> {
        let jdk = Jdk::find()?;
        let start = |program: PathBuf| {
            let extension = extension::compiled(&program, dir, cache, &jdk, stop)?;
            Ok(Self { program, dir: dir.to_owned(), args: args.to_vec(), extension, stands_in: false })
        };
        let wrapped: Option<Result<Self>> = Some(dir.join("mvnw")).filter(|wrapper| wrapper.is_file()).map(start);
        match (wrapped, paths::program("mvn", env::var_os("PATH").as_deref())) {
            (Some(Err(error)), Some(installed)) if error.kind() == ErrorKind::Project => {
                start(installed).map(|maven| Self { stands_in: true, ..maven })
            }
            (Some(wrapped), _) => wrapped,
            (None, Some(installed)) => start(installed),
            (None, None) => Err(Error::input(
                "Maven is needed, but there is no mvn on PATH and no mvnw in the project",
                "Install Maven 3.6 or later, or do without it: --sources DIR --tests DIR --classpath CP.",
            )),
        }
    }

    fn name(&self) -> &str {
        if self.program.ends_with("mvnw") { "./mvnw" } else { "mvn" }
    }

    fn command(&self) -> Command {
        let mut command = launcher(&self.program, &self.dir);
        let theirs = self.own_extensions().map(|path| path + ":").unwrap_or_default();
        command.args(self.args.iter().filter(|arg| !arg.starts_with(&format!("-D{EXTENSIONS}")))).args(NO_BUILD_CACHE);
        command.arg(format!("-D{EXTENSIONS}{theirs}{}", self.extension.display()));
        command
    }

    /// The user's own path of extensions, which ours would replace.
    fn own_extensions(&self) -> Option<String> {
        let settings = self.dir.ancestors().map(|dir| dir.join(".mvn")).find(|dir| dir.is_dir());
        let file = |name| fs::read_to_string(settings.as_ref()?.join(name)).ok();
        let variable = |name| env::var(name).ok();
        // Each overrides those before it.
        let sources = [file("jvm.config"), variable("MAVEN_OPTS"), file("maven.config"), variable("MAVEN_ARGS")];
        sources.iter().flatten().chain(&self.args).rev().find_map(|arguments| extensions_in(arguments))
    }
}

/// The last path of extensions in some lines of arguments. Later versions of Maven let a value have spaces.
fn extensions_in(arguments: &str) -> Option<String> {
    let mut lines = arguments.lines().rev().filter(|line| !line.trim_start().starts_with('#'));
    let (_, rest) = lines.find_map(|line| line.rsplit_once(EXTENSIONS))?;
    Some(rest.split(" -").next()?.trim().trim_matches(['"', '\'']).to_owned())
}

fn launcher(program: &Path, dir: &Path) -> Command {
    let mut command = process::script(program);
    process::start_quickly(&mut command, "MAVEN_OPTS");
    command.current_dir(dir).arg("--batch-mode");
    command
}

/// The lines of Maven's output that say why it failed.
fn failure(output: &str) -> String {
    let errors =
        output.lines().filter_map(|line| line.strip_prefix("[ERROR]").or_else(|| line.strip_prefix("[FATAL]")));
    let mut lines = Vec::new();
    let errors = errors.take_while(|line| !BOILERPLATE.iter().any(|advice| line.trim_start().starts_with(advice)));
    for line in errors.take_while(|line| !line.trim_start().starts_with(REALM)) {
        let line = line.strip_prefix(' ').unwrap_or(line).split(" -> [Help").next().unwrap_or_default();
        // Compile errors are printed as they occur, and again in the summary.
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() { process::quote_end(output) } else { process::quote(lines) }
}
