//! Compiles our Maven extension, which ships as source, against the user's Maven.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::IoContext;
use crate::project::{Jdk, paths, process};
use crate::{Error, Result, Stop};

const SOURCES: [(&str, &str); 10] = [
    ("BuiltModule.java", include_str!("java/BuiltModule.java")),
    ("Compiler.java", include_str!("java/Compiler.java")),
    ("Inputs.java", include_str!("java/Inputs.java")),
    ("Jars.java", include_str!("java/Jars.java")),
    ("Json.java", include_str!("java/Json.java")),
    ("Lifecycle.java", include_str!("java/Lifecycle.java")),
    ("Parameters.java", include_str!("java/Parameters.java")),
    ("Recorder.java", include_str!("java/Recorder.java")),
    ("Surefire.java", include_str!("java/Surefire.java")),
    ("TestPatterns.java", include_str!("java/TestPatterns.java")),
];

/// The folder of the extension's classes, in the user's cache or else in `cache`, for the Maven that `program` starts in `dir`.
pub(super) fn compiled(program: &Path, dir: &Path, cache: &Path, jdk: &Jdk, stop: &Stop) -> Result<PathBuf> {
    let wrapped_version = fs::read(dir.join(".mvn/wrapper/maven-wrapper.properties")).ok();
    let key = format!("{SOURCES:?}{:?}{wrapped_version:?}{}", paths::real(program), jdk.release);
    paths::shared_folder(cache, blake3::hash(key.as_bytes()), "mutility/maven/Recorder.class", |classes| {
        compile(&home(program, dir, stop)?, classes, &["-nowarn"], jdk, stop)
    })
}

/// Where Maven is installed. A wrapper downloads it in this call.
pub(super) fn home(program: &Path, dir: &Path, stop: &Stop) -> Result<PathBuf> {
    let installed = paths::real(program).ancestors().nth(2).map(Path::to_owned);
    if let Some(home) = installed.filter(|home| !program.ends_with("mvnw") && home.join("bin/m2.conf").is_file()) {
        return Ok(home);
    }
    let version = process::run(super::launcher(program, dir).arg("--version"), stop)?;
    let home = version.output.lines().find_map(|line| line.strip_prefix("Maven home: "));
    home.map(|home| PathBuf::from(home.trim())).ok_or_else(|| {
        Error::project(
            format_args!("{} does not start Maven:\n{}", program.display(), process::quote_end(&version.output)),
            format_args!("Make `{} --version` work.", program.display()),
        )
    })
}

pub(super) fn compile(home: &Path, classes: &Path, lint: &[&str], jdk: &Jdk, stop: &Stop) -> Result<()> {
    let mut files = Vec::new();
    for (name, text) in SOURCES {
        let file = classes.join(name);
        fs::write(&file, text).at("write", &file)?;
        files.push(file);
    }
    let index = classes.join("META-INF/sisu");
    fs::create_dir_all(&index)
        .and_then(|()| fs::write(index.join("javax.inject.Named"), "mutility.maven.Recorder\n"))
        .at("write to", &index)?;

    let mut libraries = paths::walk(&home.join("lib"), Path::is_dir).files;
    libraries.retain(|file| paths::has_extension(file, "jar"));
    let (classpath, classes) = (paths::join_classpath(&libraries), classes.to_string_lossy());
    let mut options = [&["-proc:none", "-classpath", &classpath, "-d", &classes], lint].concat();
    // A `.mavenrc` may run Maven on an older JDK than this one.
    if (9..=25).contains(&jdk.release) {
        options.extend(["--release", "8"]);
    }
    let javac = jdk.compile(&options.into_iter().map(str::to_owned).collect::<Vec<_>>(), &files, stop)?;
    if javac.success {
        return Ok(());
    }
    Err(Error::input(
        format_args!("cannot work with the Maven in {}:\n{}", home.display(), process::quote(javac.output.lines())),
        "Use Maven 3.6 or later, or do without it: --sources DIR --tests DIR --classpath CP.",
    ))
}
