//! `mutility run --watch`, on the example and with its real Maven build.

mod common;

use std::io::{BufRead, BufReader, PipeReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::{env, fs};

use common::{Project, mutants};
use serde_json::Value;

const POM: &str = "examples/checkout/pom.xml";
const SOURCE: &str = "examples/checkout/src/main/java/shop/Shipping.java";
const TEST: &str = "examples/checkout/src/test/java/shop/ShippingTest.java";
const CLASS: &str = "examples/checkout/target/classes/shop/Shipping.class";
const ANONYMOUS: &str = "examples/checkout/target/test-classes/shop/ShippingTest$1.class";

struct Watcher {
    project: Project,
    child: Child,
    /// Its results and its messages.
    output: BufReader<PipeReader>,
}

impl Watcher {
    fn start() -> Self {
        let (project, path) = (Project::example(), env::var("PATH").unwrap());
        // Its tests are in a later Java than its main code.
        let pom = String::from_utf8(project.read(POM)).unwrap().replace("release>17<", "release>16<");
        let later = "<maven.compiler.testRelease>17</maven.compiler.testRelease></properties>";
        project.write(POM, pom.replace("</properties>", later));
        project.write("bin/mvn", "#!/bin/sh\nprintf . >>\"$0.calls\"\nPATH=${PATH#*:} exec mvn \"$@\"\n");
        fs::set_permissions(project.path("bin/mvn"), fs::Permissions::from_mode(0o755)).unwrap();
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = project.command("run examples/checkout --watch --include Shipping --format json=result.json");
        command.args(["--operators", "pit"]).env("PATH", format!("{}:{path}", project.path("bin").display()));
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Self { project, child, output: BufReader::new(reader) }
    }

    /// What it prints until it waits again.
    fn next(&mut self) -> String {
        let mut text = String::new();
        while !text.contains("Watching for changes") {
            assert_ne!(self.output.read_line(&mut text).unwrap(), 0, "it has ended:\n{text}");
        }
        text
    }

    fn edit(&mut self, file: &str, old: &str, new: &str) -> String {
        let text = String::from_utf8(self.project.read(file)).unwrap();
        assert!(text.contains(old));
        self.project.write(file, text.replacen(old, new, 1));
        self.next()
    }

    fn add_test(&mut self, test: &str) -> String {
        self.edit(TEST, "class ShippingTest {", &format!("class ShippingTest {{ @Test void {test}"))
    }

    fn builds(&self) -> usize {
        self.project.read("bin/mvn.calls").len()
    }

    #[track_caller]
    fn status(&self, replacement: &str) -> Value {
        let result = serde_json::from_slice(&self.project.read("result.json")).unwrap();
        mutants(&result).iter().find(|it| it["replacement"] == replacement).unwrap()["status"].clone()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn each_save_gives_what_changed_and_starts_the_build_only_if_other_files_may_be_affected() {
    let mut watcher = Watcher::start();
    has(&watcher.next(), &["Survivors", "grams >= HEAVY_GRAMS"]);
    let builds = watcher.builds();

    let weak = watcher.add_test("weak() { new Object() {}; Shipping.cost(Zone.DOMESTIC, 20_000, 7500); }");
    has(&weak, &["Still surviving", "grams >= HEAVY_GRAMS", "reusing 28 stored verdicts"]);
    assert!(!weak.contains("Now detected"), "{weak}");

    let typo = watcher.add_test("limit() { assertEquals(0, Shipping.cots(Zone.DOMESTIC, 20_000, 7500)); }");
    has(&typo, &["does not compile", "ShippingTest.java:13: cannot find symbol"]);
    has(&watcher.edit(TEST, "cots", "cost"), &["Now detected", "by ShippingTest#limit"]);
    assert_eq!((watcher.status("grams >= HEAVY_GRAMS"), watcher.builds()), ("killed".into(), builds));

    assert!(watcher.project.path(ANONYMOUS).exists());
    watcher.edit(TEST, "new Object() {};", "");
    assert!(!watcher.project.path(ANONYMOUS).exists() && watcher.builds() == builds);

    has(&watcher.edit(SOURCE, "private static final long", "public static final long"), &["no gap has opened"]);
    assert!(watcher.builds() > builds, "a test may have a copy of the constant");

    let (builds, built, file) = (watcher.builds(), watcher.project.read(CLASS), watcher.project.path(SOURCE));
    let (text, time) = (fs::read(&file).unwrap(), file.metadata().unwrap().modified().unwrap());
    let edited = watcher.edit(SOURCE, "return cost;", "return cost > 99_999 ? 0 : cost;");
    has(&edited, &["New survivors", "cost >= 99_999"]);
    assert!(watcher.builds() == builds && watcher.project.read(CLASS) != built);

    assert!(Command::new("kill").args(["-INT", &watcher.child.id().to_string()]).status().unwrap().success());
    assert_eq!(watcher.child.wait().unwrap().code(), Some(130));
    let left = fs::read_dir(watcher.project.path("examples/checkout/target/mutility")).unwrap().flatten();
    assert!(!left.into_iter().any(|entry| entry.file_name().to_string_lossy().starts_with("work-")));

    // Not even an edit that is taken back, time and all, leaves the build with mutility's class.
    fs::write(&file, text).and_then(|()| fs::File::open(&file)?.set_modified(time)).unwrap();
    let maven =
        Command::new("mvn").args(["-q", "compile"]).current_dir(watcher.project.path("examples/checkout")).output();
    assert!(maven.unwrap().status.success() && watcher.project.read(CLASS) == built);
}

#[test]
fn a_mistake_in_the_flags_ends_it_at_once() {
    Project::tested().mutility("run --watch --mutant xyz").refuses(2, "is not a mutant id", "hex digits");
}
