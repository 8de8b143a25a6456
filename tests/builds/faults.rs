//! Runs that are killed, that cannot write, or that meet each other.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::common::{Ended, Project, SOURCE, TEST, gauge_test, mutant};

/// Writes down its JVM's id, and stays until the file is removed.
const STALL: &str = "@Test public void stalls() throws Exception {
    java.io.File marker = new java.io.File(System.getenv().getOrDefault(\"MARKER\", \"none\"));
    if (marker.length() > 0 || !marker.exists()) return;
    java.nio.file.Files.writeString(marker.toPath(), \"\" + ProcessHandle.current().pid());
    while (marker.exists()) Thread.sleep(10);
}";

fn wait_until(what: &str, done: impl Fn() -> bool) {
    let is_done = |_| {
        thread::sleep(Duration::from_millis(20));
        done()
    };
    assert!((0..15_000).any(is_done), "waited in vain until {what}");
}

pub fn assert_ends(pid: &str) {
    wait_until("the process ended", || {
        let state = Command::new("ps").args(["-o", "state=", "-p", pid.trim()]).output().unwrap().stdout;
        state.is_empty() || state.starts_with(b"Z")
    });
}

/// A run that is inside [`STALL`], and the id of its JVM.
fn stalled(project: &Project, elsewhere: &Project) -> (Child, String) {
    elsewhere.write("marker", "");
    let mut command = project.command("run --jobs 1 --operators pit --format json");
    command.env("MARKER", elsewhere.path("marker")).env("LC_ALL", "C.UTF-8");
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("a test ran", || !elsewhere.read("marker").is_empty());
    (run, String::from_utf8(elsewhere.read("marker")).unwrap())
}

fn work_folders(project: &Project) -> usize {
    let entries = project.path(".mutility").read_dir().unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with("work-")).count()
}

#[test]
fn a_run_outlives_an_earlier_one_that_was_killed_and_a_later_one_on_other_sources() {
    let (project, elsewhere) = (Project::tested(), Project::empty());
    project.write(TEST, gauge_test(STALL));
    let (mut killed, jvm) = stalled(&project, &elsewhere);
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_ends(&jvm);
    wait_until("the copies of the project were gone", || work_folders(&project) == 0);
    // This is what stays if the whole machine stops.
    project.write(".mutility/work-abandoned/lock", "");

    let (first, _) = stalled(&project, &elsewhere);
    project.write(TEST, gauge_test("@Test public void isOfAge() { assertTrue(Gauge.isAdult(18)); }"));
    assert_eq!(mutant(&project.json("run --jobs 1 --operators pit"), "age > 18")["status"], "killed");
    fs::remove_file(elsewhere.path("marker")).unwrap();
    let first = Ended::from(first.wait_with_output().unwrap()).exits(0).json();
    assert_eq!([&mutant(&first, "age > 18")["status"], &mutant(&first, "a - b")["status"]], ["survived", "killed"]);
    assert_eq!(work_folders(&project), 0);

    // As on a full disk, writing fails: here for the workers' copy of a large file.
    let last = project.json("report");
    project.write("large", vec![0; 4 << 20]);
    project.write(SOURCE, String::from_utf8(project.read(SOURCE)).unwrap().replace("a + b", "b + a"));
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 2048; exec \"$0\" run --jobs 1", env!("CARGO_BIN_EXE_mutility")]);
    Ended::from(limited.current_dir(project.path("")).output().unwrap()).refuses(2, "cannot write", "");
    assert_eq!((project.json("report"), work_folders(&project)), (last, 0));
    let resumed = project.mutility("run --jobs 1 --operators pit --format json").exits(0).warns("reusing");
    assert_eq!(mutant(&resumed.json(), "b - a")["status"], "killed");
}

#[test]
fn a_build_waits_for_the_run_that_is_using_its_classes() {
    let (project, elsewhere) = (Project::tested(), Project::empty());
    project.write(TEST, gauge_test(STALL));
    let (mut first, _) = stalled(&project, &elsewhere);

    // The same folder is now a Gradle project, whose wrapper tells when it runs.
    fs::remove_file(project.path("mutility.toml")).unwrap();
    project.write("build.gradle", "");
    project.write("src/main/java/A.java", "class A { int a() { return 1; } }");
    project.write("gradlew", "touch built; exit 1");
    let mut command = project.command("doctor");
    let mut second =
        command.stdout(Stdio::null()).stderr(File::create(elsewhere.path("log")).unwrap()).spawn().unwrap();
    wait_until("it said so", || String::from_utf8_lossy(&elsewhere.read("log")).contains("Gradle waits for it"));
    assert!(!project.path("built").exists());
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!((second.wait().unwrap().code(), project.path("built").exists()), (Some(3), true));
}
