//! A local Maven repository of the tests' own with the plug-ins in it, and builds that use it.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, thread};

use serde_json::Value;

use crate::common::{Ended, Project, files, mutants};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A test that writes down its JVM's id and stays, if the variable names a file.
pub const STALL: &str = "@Test public void stalls() throws Exception {
    if (System.getenv(\"MARKER\") == null) return;
    var marker = java.nio.file.Path.of(System.getenv(\"MARKER\"));
    java.nio.file.Files.writeString(marker, \"\" + ProcessHandle.current().pid());
    Thread.sleep(600_000);
}";

pub static REPOSITORY: LazyLock<PathBuf> = LazyLock::new(|| {
    let repository = Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins/repository");
    let mut install = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("plugins/install"));
    install.args(["--program", env!("CARGO_BIN_EXE_mutility"), "--repository"]).arg(&repository);
    Ended::from(warming_up(&mut install).output().unwrap()).exits(0).prints("Installed the Gradle plug-in");
    repository
});

/// A `PATH` without Rust, on which Maven and Gradle fail. So a build passes only if it starts no second one.
static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
    let traps = REPOSITORY.with_file_name("traps");
    fs::create_dir_all(&traps).unwrap();
    for name in ["mvn", "gradle"] {
        fs::write(traps.join(name), "#!/bin/sh\necho a second build has started; exit 1\n").unwrap();
        fs::set_permissions(traps.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let usual = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    let kept = usual.into_iter().filter(|dir| !dir.join("cargo").exists() || dir.join("sh").exists());
    env::join_paths([traps].into_iter().chain(kept)).unwrap().into_string().unwrap()
});

/// These JVMs end before the optimizing compiler would pay off.
fn warming_up(command: &mut Command) -> &mut Command {
    command.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1").env("GRADLE_OPTS", "-XX:TieredStopAtLevel=1")
}

pub fn on_path(name: &str) -> PathBuf {
    env::split_paths(&env::var_os("PATH").unwrap()).map(|dir| dir.join(name)).find(|it| it.is_file()).expect(name)
}

/// A build tool in `project`, with these words, which are split at spaces.
pub fn build(program: &Path, project: &Project, words: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(format!("-Dmaven.repo.local={}", REPOSITORY.display())).args(words.split_whitespace());
    command.current_dir(project.path("")).env("PATH", &*SEARCH_PATH).env("LC_ALL", "C.UTF-8").stdin(Stdio::null());
    warming_up(&mut command);
    command
}

/// What it printed to either stream is in `out`.
pub fn ended(mut command: Command) -> Ended {
    let ended = Ended::from(command.output().unwrap());
    Ended { out: ended.out + &ended.err, err: String::new(), ..ended }
}

pub fn copy_of(fixture: &str) -> Project {
    let (project, source) =
        (Project::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture));
    for file in files(&source) {
        project.write(file.strip_prefix(&source).unwrap(), fs::read(&file).unwrap());
    }
    project
}

#[track_caller]
pub fn edit(project: &Project, file: &str, old: &str, new: &str) {
    let text = String::from_utf8(project.read(file)).unwrap();
    assert!(text.contains(old), "no `{old}` in {file}");
    project.write(file, text.replacen(old, new, 1));
}

pub fn result(project: &Project, file: &str) -> Value {
    serde_json::from_slice(&project.read(file)).unwrap()
}

/// Each mutant as its replacement and its status, sorted.
pub fn verdicts(result: &Value) -> Vec<String> {
    let verdict = |mutant: &Value| ["replacement", "status"].map(|key| mutant[key].as_str().unwrap()).join(": ");
    let mut all = Vec::from_iter(mutants(result).iter().map(verdict));
    all.sort();
    all
}

/// Sends `signal` to a build once it is inside [`STALL`], and checks that the tests' JVM and the copies go.
pub fn assert_stops_on(signal: &str, mut command: Command, state_dir: &Path) {
    let elsewhere = Project::empty();
    elsewhere.write("marker", "");
    let log = File::create(elsewhere.path("log")).unwrap();
    command.env("MARKER", elsewhere.path("marker")).stdout(log.try_clone().unwrap()).stderr(log);
    // A shell's background jobs ignore Ctrl-C, and a JVM leaves it at that.
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut build = command.process_group(0).spawn().unwrap();
    let wait_until = |what: &str, done: &mut dyn FnMut() -> bool| {
        let is_done = |_| {
            thread::sleep(Duration::from_millis(50));
            done()
        };
        assert!(
            (0..4_000).any(is_done),
            "waited in vain until {what}:\n{}",
            String::from_utf8_lossy(&elsewhere.read("log"))
        );
    };
    wait_until("a test ran", &mut || !elsewhere.read("marker").is_empty() || build.try_wait().unwrap().is_some());
    let jvm = String::from_utf8(elsewhere.read("marker")).unwrap();
    assert_ne!(jvm, "", "{}", String::from_utf8_lossy(&elsewhere.read("log")));

    // Ctrl-C goes to the whole group, and any other signal here to the build tool alone.
    let target = format!("{}{}", if signal == "INT" { "-" } else { "" }, build.id());
    assert!(Command::new("kill").args(["-s", signal, "--", &target]).status().unwrap().success());
    wait_until("the build ended", &mut || build.try_wait().unwrap().is_some());
    assert!(!build.wait().unwrap().success());
    wait_until("the tests' JVM ended", &mut || {
        let state = Command::new("ps").args(["-o", "state=", "-p", &jvm]).output().unwrap().stdout;
        state.is_empty() || state.starts_with(b"Z")
    });
    wait_until("the copies of the project were gone", &mut || {
        state_dir.read_dir().unwrap().all(|entry| !entry.unwrap().file_name().to_string_lossy().starts_with("work-"))
    });
}
