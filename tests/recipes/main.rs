//! The scripts of the pipelines in `examples/ci`, run as their services would run them, against local mocks of those.

#[path = "../common/mod.rs"]
mod common;
mod github;
mod gitlab;
mod mock;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use common::{Ended, JUNIT, Project, TEST, commit, gauge_test};

const MARKER: &str = "<!-- mutility -->";
/// What a shell, JSON, a URL or a format string could take for its own.
const ODD: &str = "$(touch hit) `touch hit` ${TOKEN} \"a\" 'b' \\n \\(1) %s &page=2 @file Größe 🙂\n\ttabbed";

/// The first literal block after the line that holds `start`, in a file of `examples/ci`.
fn script(file: &str, start: &str) -> String {
    let yaml = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/ci").join(file)).unwrap();
    let mut lines =
        yaml.split_once(start).expect(start).1.lines().skip_while(|line| !line.ends_with(" |")).skip(1).peekable();
    let first = lines.peek().expect(start);
    let indent = " ".repeat(first.len() - first.trim_start().len());
    let lines = lines.map_while(|line| if line.is_empty() { Some("") } else { line.strip_prefix(&indent) });
    let script = Vec::from_iter(lines).join("\n") + "\n";
    // GitHub would paste the value of an expression into the script, where it could be code.
    assert!(!script.contains("${{"), "{script}");
    script
}

/// Runs a script in the `folder`, with the options that both services give to bash.
fn bash(script: &str, folder: &Project, variables: &[(&str, &str)]) -> Ended {
    let mut bash = Command::new("bash");
    bash.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]).current_dir(folder.path(""));
    bash.env("no_proxy", "127.0.0.1").envs(variables.iter().copied());
    let ended = bash.output().unwrap().into();
    assert!(!folder.path("hit").exists());
    ended
}

/// An archive like that of a release, whose program starts the one under test, and its checksum.
fn archive() -> (Vec<u8>, String) {
    let folder = Project::empty();
    folder.write("mutility/bin/mutility", "#!/bin/sh\nexec \"$PROGRAM\" \"$@\"\n");
    fs::set_permissions(folder.path("mutility/bin/mutility"), fs::Permissions::from_mode(0o755)).unwrap();
    let sum = bash("tar -czf archive mutility && sha256sum archive", &folder, &[]).exits(0).out;
    (folder.read("archive"), sum[..64].to_owned())
}

/// A repository whose tests check the boundary of `isAdult`.
fn repository() -> Project {
    let project = Project::tested();
    let keys = format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT);
    project.write("mutility.toml", keys + "operators = 'conditionals-boundary'\njobs = 1\n");
    project.write(TEST, gauge_test("@Test public void eighteen() { assertTrue(Gauge.isAdult(18)); }"));
    project.write(".gitignore", ".mutility\n");
    commit(&project);
    project
}

/// Commits a change that loses the kill at that boundary.
fn weaken(project: &Project) {
    project.write(TEST, gauge_test(""));
    commit(project);
}

#[track_caller]
fn assert_tells_of_the_lost_kill(comment: &str) {
    let parts = ["1 gap opened", "Cause: never differs", "assertTrue(Gauge.isAdult(18));"];
    assert!(parts.iter().all(|part| comment.contains(part)) && comment.matches(MARKER).count() == 1, "{comment}");
}
