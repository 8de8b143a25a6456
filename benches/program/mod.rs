//! Runs mutility, git and a project's own build, for the benchmarks that use the program as people do.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// mutility in one project.
pub struct Program {
    program: PathBuf,
    root: PathBuf,
    /// They go to every command.
    pub flags: Vec<String>,
}

impl Program {
    pub fn new(program: &Path, root: &Path, build_args: &[String]) -> Self {
        let flags = build_args.iter().map(|argument| format!("--build-arg={argument}")).collect();
        Self { program: program.to_owned(), root: root.to_owned(), flags }
    }

    /// What a command prints, and its seconds. The `words` are split at spaces. A gate that fails is no error.
    pub fn json(&self, words: &str) -> Result<(Value, f64)> {
        let (ended, seconds) =
            timed(Command::new(&self.program).args(words.split(' ')).args(&self.flags).current_dir(&self.root))?;
        if !matches!(ended.status.code(), Some(0 | 1)) {
            return Err(String::from_utf8_lossy(&ended.stderr).into());
        }
        let mut result: Value = serde_json::from_slice(&ended.stdout)?;
        result["passed"] = ended.status.success().into();
        result["messages"] = String::from_utf8_lossy(&ended.stderr).into();
        Ok((result, seconds))
    }
}

fn timed(command: &mut Command) -> Result<(Output, f64)> {
    let started = Instant::now();
    Ok((command.output()?, started.elapsed().as_secs_f64()))
}

/// Whether `mvn test` or `gradle test` passes, and its seconds. Its output goes into a file beside the project.
pub fn own_tests(root: &Path, build_args: &[String]) -> Result<(bool, f64)> {
    let [program, flag] =
        if root.join("pom.xml").exists() { ["mvn", "--batch-mode"] } else { ["gradle", "--no-daemon"] };
    let (ended, seconds) = timed(Command::new(program).args([flag, "test"]).args(build_args).current_dir(root))?;
    fs::write(root.with_extension("log"), [ended.stdout, ended.stderr].concat())?;
    Ok((ended.status.success(), seconds))
}

pub fn git(dir: &Path, words: &[&str]) -> Result<String> {
    let ended = Command::new("git").arg("-C").arg(dir).args(words).output()?;
    if ended.status.success() {
        Ok(String::from_utf8_lossy(&ended.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&ended.stderr).into())
    }
}

/// Makes `root` a new clone of a `repository`.
pub fn clone(repository: &Path, root: &Path) -> Result<()> {
    _ = fs::remove_dir_all(root);
    fs::create_dir_all(root)?;
    git(root, &["clone", "--quiet", &repository.canonicalize()?.to_string_lossy(), "."]).map(drop)
}

/// The text in `file`, which `make` gives the first time.
pub fn remembered(file: &Path, make: impl FnOnce() -> Result<String>) -> Result<String> {
    if !file.exists() {
        fs::write(file, make()?)?;
    }
    Ok(fs::read_to_string(file)?)
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
