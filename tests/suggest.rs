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
    public static int half(int level) { int half = level / 2; return Math.min(half, 0) == 0 ? 1 : level * 1; }
    public static int convert(Unit unit, int level) { return unit == Unit.BAR ? level : level * 14; }
    public static int check(int level) { if (level < 0) throw new IllegalArgumentException(); return 1; }
    public static String token(int n) { return System.getenv(\"TOKEN\") + (n + 3); }
    public static String mask(String text) { return text.length() >= 15 ? \"****\" : text; }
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
\t\tGauge.mask(System.getenv(\"TOKEN\"));\r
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
    assert!(found["evidence"][id("text.length() > 15")].as_str().unwrap().contains("${TOKEN}"));
    assert_eq!(project.read(TEST), TESTS.as_bytes());

    let causes =
        ["level -= step", "level > 70", "level * 2", "level / 14", "level <= 0"].map(|it| &found["causes"][id(it)]);
    assert_eq!(causes, ["not_checked", "never_differs", "lost", "not_reached", "not_reached"]);
    let ended = ended.prints("`GaugeTest#raises` can get `gauge.getLevel()` = -5 in place of 5, and does not check it");
    let ended = ended.prints("extend GaugeTest#raises at test/demo/GaugeTest.java:13");
    ended
        .prints("reached by `GaugeTest#rates`; `level` was 10 and 90, never 70")
        .prints("pins what the code does today");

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
    assert!(patch("level / 14").unwrap().contains("assertEquals(70, Gauge.convert(Gauge.Unit.PSI, 5));"));
    assert!(patch("level <= 0").unwrap().contains("assertEquals(1, Gauge.check(0));"));
    // One would assert a secret, and the other today's date.
    for text in ["n - 3", "System.currentTimeMillis() / 86_400_000 - n"] {
        assert!(patch(text).is_none() && found["tried"][id(text)].as_str().unwrap().contains("variations"), "{text}");
    }

    let comment = project.mutility("report --format markdown").exits(0);
    comment
        .prints("Cause: never differs; reached by `GaugeTest#rates`")
        .prints("    assertTrue(Gauge.isHigh(70));\n}\n```");
    project
        .mutility(&format!("show {} {OPERATORS}", id("level > 70")))
        .exits(0)
        .prints("never 70")
        .prints("isHigh(70)");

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
    let code = CODE.replace(">= 15", "== 15");
    project.write(SOURCE, &code);
    project.mutility("suggest --budget 10%").refuses(2, "is a time", "--top");
    let written = with_secret(&project, "suggest --operators conditionals-boundary --top 1 --write");
    written.warns("Added 1 test to 1 file.");
    let text = String::from_utf8(project.read(TEST)).unwrap();
    assert!(text.contains("assertEquals;\r\nimport static org.junit.Assert.assertTrue;\r\n\r\nimport org"), "{text}");
    assert!(
        text.contains(
            "\t}\r\n\r\n\t@Test\r\n\tpublic void isHighReturnsTrueFor70() {\r\n\t\tassertTrue(Gauge.isHigh(70));\r\n\t}\r\n}"
        ),
        "{text}"
    );
    assert_eq!(project.read(SOURCE), code.as_bytes());
    project.mutility("suggest --operators conditionals-boundary --mutant 0123456789abcdef").refuses(
        2,
        "0123456789abcdef",
        "mutility rank",
    );
}

#[test]
fn a_recheck_that_fails_says_what_the_new_test_did() {
    let project = Project::tested();
    let before = project.json(&format!("run {OPERATORS}"));
    let recheck = format!("run {OPERATORS} --mutant {}", common::id(mutant(&before, "age > 18")));
    let cases = [
        (
            "elsewhere",
            "Gauge.sum(1, 1);",
            "not reached: of what you have just written, `GaugeTest#elsewhere` does not run",
        ),
        (
            "near",
            "assertTrue(Gauge.isAdult(19));",
            "never differs: reached by `GaugeTest#near`; `age` was 19, never 18",
        ),
        (
            "idle",
            "Gauge.isAdult(18);",
            "not checked: `GaugeTest#idle` can get `Gauge.isAdult(18)` = false in place of true",
        ),
    ];
    for (name, body, cause) in cases {
        project.write(TEST, common::gauge_test(&format!("@Test public void {name}() {{ {body} }}")));
        project.mutility(&recheck).exits(0).prints(cause);
    }
    // Only the mutant that is asked for is judged again, and the last run keeps its other verdicts.
    project
        .mutility(&recheck.replace("run", "suggest"))
        .exits(0)
        .warns("Selected 1 of")
        .prints("assertTrue(Gauge.isAdult(18));");
    assert_eq!(project.json("report")["summary"]["killed"], before["summary"]["killed"]);
}

#[test]
fn tests_are_made_from_mocks_and_from_inherited_parameterized_and_helped_tests() {
    let project = Project::empty();
    let jars = ["org.junit.jupiter:junit-jupiter:5.14.5", "org.mockito:mockito-core:5.24.0"];
    let jars = mutility::project::resolve(&jars, mutility::project::Dependencies::Runtime).unwrap();
    let classpath = std::env::join_paths(jars).unwrap().into_string().unwrap();
    project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{classpath}'\n"));
    project.write(
        "src/demo/Till.java",
        "package demo; public class Till {
            public interface Bank { void charge(String account, int cents); }
            public void pay(Bank bank, int cents) { bank.charge(\"shop\", cents + 5); }
            public int rounded(int cents) { return cents > 50 ? 1 : 0; }
            public int fee(String code) { return code.length() > 6 ? 1 : 0; }
            public int tip(int cents) { return cents > 900 ? 1 : 0; }
        }",
    );
    let head = "package demo;\n\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n";
    project.write(
        "test/demo/Common.java",
        format!("{head}import org.junit.jupiter.api.Test;\nabstract class Common {{\n    @Test void tips() {{ assertEquals(0, new Till().tip(3)); }}\n}}"),
    );
    project.write(
        "test/demo/MoneyTest.java",
        format!(
            "{head}import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;

class MoneyTest extends Common {{
    final Till.Bank bank = Mockito.mock(Till.Bank.class);
    @ParameterizedTest @CsvSource(\"20\") void pays(int cents) {{ new Till().pay(bank, cents); }}
    @ParameterizedTest @CsvSource({{\"20, 0\", \"70, 1\"}}) void rounds(int cents, int euros) {{ assertEquals(euros, new Till().rounded(cents)); }}
    @org.junit.jupiter.api.Test void charges() {{ check(0, \"ab\"); }}
    void check(int fee, String code) {{ assertEquals(fee, new Till().fee(code)); }}
}}"
        ),
    );
    project.mutility(&format!("suggest {OPERATORS} --write")).exits(0).prints("4 verified tests for 4 of 4");
    let text = String::from_utf8(project.read("test/demo/MoneyTest.java")).unwrap();
    for line in [
        "Mockito.verify(bank).charge(\"shop\", 25);",
        "int cents = 50;",
        "assertEquals(0, new Till().fee(\"",
        ".tip(900));",
    ] {
        assert!(text.contains(line), "{line}: {text}");
    }
    assert_eq!(project.json(&format!("run {OPERATORS}"))["summary"]["survived"], 0);
}

#[test]
fn a_test_is_named_as_its_neighbours_are_and_keeps_no_unused_variable() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public class Gauge {
            public int level;
            public int getLevel() { return level; }
            public static class Pump { public String fill(Gauge gauge) { gauge.level += 4; return \"full\"; } }
        }",
    );
    let body = "Gauge gauge = new Gauge(); Gauge.Pump pump = new Gauge.Pump(); String state = pump.fill(gauge);";
    project.write(
        TEST,
        format!("package demo; public class GaugeTest {{\n@org.junit.Test public void shouldFill() {{ {body} }}\n}}"),
    );
    let ended = project.mutility("suggest --operators math").exits(0);
    ended.prints("void shouldHaveLevel4AfterFill()").prints("  pump.fill(gauge);");
}

#[test]
fn identity_is_asserted_of_a_builder_but_not_of_a_value() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public record Gauge(int level) {
            public Gauge plus(int step) { return step == 0 ? this : new Gauge(level + step); }
            public static class Builder { public Builder with(int step) { return step == 0 ? this : new Builder(); } }
        }",
    );
    let body =
        "Gauge gauge = new Gauge(3); gauge.plus(0); Gauge.Builder builder = new Gauge.Builder(); builder.with(0);";
    project.write(
        TEST,
        format!("package demo; public class GaugeTest {{\n@org.junit.Test public void adds() {{ {body} }}\n}}"),
    );
    let ended = project.mutility("suggest --operators negate-conditionals --top all").exits(0);
    assert!(!ended.out.contains("assertSame(gauge"), "{}", ended.out);
    ended.prints("assertSame(builder, builder.with(0));").prints("assertEquals(15, gauge.plus(12).level());");
}

#[test]
fn a_test_goes_into_its_own_class_shares_its_set_up_and_asserts_more_than_a_message() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public class Gauge {
            private int low, high;
            public int getLow() { return low; }
            public int getHigh() { return high; }
            public void set(int level) { low = level - 3; high = level + 3; }
            public static int twice(int level) { return level * 2; }
            public static int next(int level) {
                int next = level + 1;
                if (level > 10) throw new IllegalStateException(\"\" + next);
                return next;
            }
        }",
    );
    let class = |name, tests| format!("package demo; public class {name} {{\n{tests}\n}}");
    project.write("test/demo/PumpTest.java", class("PumpTest", "@org.junit.Test public void p() { Gauge.twice(4); }"));
    let tests = "@org.junit.Test public void sets() { Gauge gauge = new Gauge(); gauge.set(20); }
        @org.junit.Test public void ends() { try { Gauge.next(11); } catch (IllegalStateException e) {} }";
    project.write(TEST, class("GaugeTest", tests));
    let ended = project.mutility("suggest --operators math --top all").exits(0);
    assert!(!ended.out.contains("getMessage());") && !ended.out.contains("twice(4));"), "{}", ended.out);
    ended.prints("3 verified tests for 4 of 4").prints("gaugeStateAfterSet()").prints("(24, Gauge.twice(12));");
}

#[test]
fn a_test_brings_no_warning_that_could_fail_the_build() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public class Gauge {
            @Deprecated public static int old(int level) { return more(level); }
            private static int more(int level) { return level + 3; }
            public static int count(String... names) { return names == null ? names().length() * 2 : 0; }
            private static String names() { return \"none\"; }
        }",
    );
    let tests = "@org.junit.Test @SuppressWarnings(\"deprecation\") public void adds() { Gauge.old(1); }
        @org.junit.Test public void counts() { Gauge.count(\"a\"); }";
    project.write(TEST, format!("package demo; public class GaugeTest {{\n{tests}\n}}"));
    let ended = project.mutility("suggest --operators math --top all").exits(0);
    assert!(!ended.out.contains("count(null)"), "{}", ended.out);
    ended.prints("+ @SuppressWarnings(\"deprecation\")").prints("assertEquals(4, Gauge.old(1));");
}

#[test]
fn a_test_is_no_wider_than_those_around_it() {
    let project = Project::tested();
    let name = "levelInTheUnitsOfItsMakerAsReadAtNoonOnTheDayBeforeToday";
    let method = format!("public static int {name}(int level) {{ return level * 3; }}");
    project.write(SOURCE, format!("package demo; public class Gauge {{ {method} }}"));
    let test = format!("  @org.junit.Test\n  public void reads() {{\n    Gauge.{name}(2000);\n  }}");
    project.write(TEST, format!("package demo;\n\npublic class GaugeTest {{\n{test}\n}}\n"));
    let ended = project.mutility("suggest --operators math --top all --patch").exits(0);
    let patch = ended.prints(&format!("+    assertEquals(6000,\n+        Gauge.{name}(2000));\n")).out;
    assert!(patch.lines().all(|line| line.len() <= 81), "{patch}");
}

#[test]
fn an_exception_is_expected_as_the_file_does_it() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public class Gauge { public static void set(int level) {
            if (level > 10) throw new IllegalArgumentException();
            if (level == 10) throw new IllegalStateException();
        } }",
    );
    let tests = "@Test(expected = IllegalArgumentException.class) public void refuses() { Gauge.set(20); }
        @Test public void sets() { Gauge.set(1); }";
    project.write(TEST, format!("package demo; import org.junit.Test; public class GaugeTest {{\n{tests}\n}}"));
    project
        .mutility("suggest --operators conditionals-boundary --top all")
        .exits(0)
        .prints("@Test(expected = IllegalStateException.class)")
        .prints("Gauge.set(10);");
}

/// A test class of JUnit 4 with these members.
fn gauge_test(head: &str, members: &str) -> String {
    format!("package demo;\nimport static org.junit.Assert.*;\nimport org.junit.Test;\n{head} {{\n{members}\n}}")
}

#[test]
fn an_ordered_class_with_an_inherited_helper_is_searched_in_each_of_its_tests() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public record Gauge(String text) {
            public String label() { return text.substring(0, 1); }
            public int getWeight() { return text.startsWith(\"zq\") ? text.length() * 3 : 0; }
            public Gauge read() { getWeight(); return this; }
        }",
    );
    let helpers = "protected void check(String text, String label) { assertEquals(label, read(text).label()); }
        private Gauge read(String text) { Gauge gauge = new Gauge(text); return gauge.read(); }";
    project.write("test/demo/Base.java", gauge_test("public abstract class Base", helpers));
    let tests = "@Test public void a() { check(\"ab\", \"a\"); }\n@Test public void b() { check(\"zqzq\", \"z\"); }";
    let head = "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
        public class GaugeTest extends Base";
    project.write(TEST, gauge_test(head, tests));
    let ended = project.mutility("suggest --operators math").exits(0);
    let ended = ended.prints("`GaugeTest#b` can get `gauge.getWeight()` = 1 in place of 12");
    ended.prints("new Gauge(\"zqzq\");").prints("assertEquals(12, gauge.getWeight());");
}

#[test]
fn calls_are_made_for_constants_prepared_objects_twins_and_what_an_exception_tells() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; public class Gauge {
            public enum Unit { BAR(3 + 4); final int scale; Unit(int s) { scale = s; } public int scaled() { return scale; } }
            public static class Oops extends RuntimeException { int at; public int getAt() { return at; } }
            private int limit;
            public Gauge(int limit) { this.limit = limit; }
            private String name;
            public void setName(String name) { this.name = name; }
            public int width(int margin) { return name == null ? 0 : name.length() + margin; }
            public boolean equals(Object other) { return other instanceof Gauge that && limit - that.limit == 0; }
            public static void refuse(int at) { Oops oops = new Oops(); oops.at = at * 2; throw oops; }
        }",
    );
    let tests = "@Test public void refuses() { assertThrows(Gauge.Oops.class, () -> Gauge.refuse(4)); }";
    project.write(TEST, gauge_test("public class GaugeTest", tests));
    let ended = project.mutility("suggest --operators math --top all --write").exits(0);
    let ended = ended.prints("assertEquals(7, Gauge.Unit.BAR.scaled());").prints("gauge.setName(\"abc\");");
    ended.prints("assertTrue(gauge.equals(other));").prints("assertEquals(8, thrown.getAt());");
}

#[test]
fn a_test_may_read_the_clock_if_it_passes_on_any_day_and_may_not_make_up_a_path() {
    let project = Project::tested();
    project.write(
        SOURCE,
        "package demo; import java.nio.file.*; import java.time.*; public class Gauge {
            private final LocalDate made = LocalDate.now();
            public int twice(int level) { return level * 2; }
            public int age(int year) { return made.getYear() - year; }
            public static int save(String name) throws Exception {
                Files.writeString(Path.of(name), \"\");
                return name.length() > 8 ? 1 : 0;
            }
        }",
    );
    let tests = "@Test public void reads() { Gauge gauge = new Gauge(); gauge.twice(4); gauge.age(2000); }
        @Test public void saves() throws Exception { assertEquals(0, Gauge.save(\"level\")); }";
    project.write(TEST, gauge_test("public class GaugeTest", tests));
    let ended = project.mutility(&format!("suggest {OPERATORS} --top all")).exits(0);
    ended.prints("1 verified test for 1 of 3").prints("assertEquals(8, gauge.twice(4));");
}
