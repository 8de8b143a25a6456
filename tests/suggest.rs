//! `mutility suggest`.

mod common;

use std::process::Command;

use common::{Project, SOURCE, TEST, mutant};
use serde_json::Value;

const CODE: &str = "package demo; public class Gauge {
    public enum Unit { BAR, PSI }
    private int level;
    public void raise(int step) { level += step; }
    public int getLevel() { return level; }
    public static boolean isHigh(int level) { return level >= 70; }
    public static int half(int level) { return Math.min(level / 2, 0) == 0 ? 1 : level * 1; }
    public static int convert(Unit unit, int level) { return unit == Unit.BAR ? level : level * 14; }
    public static int check(int level) { if (level < 0) throw new IllegalArgumentException(); return 1; }
    public static String token(int n) { return System.getenv(\"TOKEN\") + (n + 3); }
    public static long stamp(long n) { return System.currentTimeMillis() / 86_400_000 + n; }
}";
const TESTS: &str = "package demo;\r
\r
import static org.junit.Assert.assertEquals;\r
\r
import org.junit.Test;\r
\r
public class GaugeTest {\r
\t@Test\r
\tpublic void raises() {\r
\t\tString unused = \"Größe\";\r
\t\tGauge gauge = new Gauge();\r
\t\tGauge.half(8);\r
\t\tgauge.raise(5);\r
\t}\r
\r
\t@Test\r
\tpublic void rates() {\r
\t\tassertEquals(true, Gauge.isHigh(90));\r
\t\tassertEquals(false, Gauge.isHigh(10));\r
\t\tassertEquals(3, Gauge.convert(Gauge.Unit.BAR, 3));\r
\t\tGauge.token(1);\r
\t\tGauge.stamp(1);\r
\t}\r
}\r
";
const SECRET: &str = "hunter2-hunter2";
const OPERATORS: &str = "--operators math,conditionals-boundary";

fn project() -> Project {
    let project = Project::tested();
    project.write(SOURCE, CODE);
    project.write(TEST, TESTS);
    project
}

fn with_secret(project: &Project, words: &str) -> common::Ended {
    common::Ended::from(project.command(words).env("TOKEN", SECRET).output().unwrap()).exits(0)
}

#[test]
fn each_mutant_gets_its_cause_and_the_patch_adds_tests_that_kill_what_they_claim() {
    let project = project();
    let before = with_secret(&project, &format!("run {OPERATORS} --format json")).json();
    let id = |text| mutant(&before, text)["id"].as_str().unwrap();
    let ended = with_secret(&project, "suggest --top all --format text --format json=found.json");
    let found: Value = serde_json::from_slice(&project.read("found.json")).unwrap();
    assert!(!ended.out.contains(SECRET) && !found.to_string().contains(SECRET));
    assert_eq!(project.read(TEST), TESTS.as_bytes());

    let causes =
        ["level -= step", "level > 70", "level * 2", "level / 14", "level <= 0"].map(|it| &found["causes"][id(it)]);
    assert_eq!(causes, ["not_checked", "never_differs", "lost", "not_reached", "not_reached"]);
    let ended = ended.prints("after line 13 of `GaugeTest#raises`, `gauge.getLevel()` gives -5 in place of 5");
    ended.prints("reached by 1 test; `level` was 10 and 90").prints("pins what the code does today");

    let tests = found["suggestions"].as_array().unwrap();
    let patch = |text| {
        tests
            .iter()
            .find(|it| it["kills"].as_array().unwrap().contains(&id(text).into()))
            .map(|it| it["patch"].as_str().unwrap())
    };
    let lines =
        "+\t\tGauge gauge = new Gauge();\r\n+\t\tgauge.raise(5);\r\n+\t\tassertEquals(5, gauge.getLevel());\r\n";
    assert!(
        patch("level -= step").unwrap().contains(lines) && !patch("level -= step").unwrap().contains("+\t\tString")
    );
    assert!(patch("level > 70").unwrap().contains("assertTrue(Gauge.isHigh(70));"));
    assert!(patch("level / 14").unwrap().contains("assertEquals(42, Gauge.convert(Gauge.Unit.PSI, 3));"));
    assert!(patch("level <= 0").unwrap().contains("assertEquals(1, Gauge.check(0));"));
    // One would assert a secret, and the other today's date.
    for text in ["n - 3", "System.currentTimeMillis() / 86_400_000 - n"] {
        assert!(patch(text).is_none() && found["tried"][id(text)].as_str().unwrap().contains("variations"), "{text}");
    }

    project.write("tests.patch", with_secret(&project, "suggest --top all --patch").out);
    assert!(
        Command::new("git").args(["apply", "tests.patch"]).current_dir(project.path("")).status().unwrap().success()
    );
    let after = with_secret(&project, &format!("run {OPERATORS} --format json")).json();
    let status = |id: &Value| &common::mutants(&after).iter().find(|it| it["id"] == *id).unwrap()["status"];
    assert!(tests.iter().flat_map(|it| it["kills"].as_array().unwrap()).all(|id| status(id) == "killed"));
}

#[test]
fn it_makes_a_run_if_there_is_none_and_edits_a_test_file_only_when_told_to() {
    let project = project();
    project.mutility("suggest --budget 10%").refuses(2, "is a time", "--top");
    let written = with_secret(&project, "suggest --operators conditionals-boundary --top 1 --write");
    written.warns("Added 1 test to 1 file.");
    let text = String::from_utf8(project.read(TEST)).unwrap();
    assert!(text.contains("assertEquals;\r\nimport static org.junit.Assert.assertTrue;\r\n\r\nimport org"), "{text}");
    assert!(
        text.contains(
            "\t}\r\n\r\n\t@Test\r\n\tpublic void isHighIsTrueFor70() {\r\n\t\tassertTrue(Gauge.isHigh(70));\r\n\t}\r\n}"
        ),
        "{text}"
    );
    assert_eq!(project.read(SOURCE), CODE.as_bytes());
    project.mutility("suggest --operators conditionals-boundary --mutant 0123456789abcdef").refuses(
        2,
        "0123456789abcdef",
        "mutility report",
    );
}
