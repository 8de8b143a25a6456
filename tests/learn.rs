//! `mutility operators learn`, and running the operators that it writes.

mod common;

use std::io::Write;
use std::process::Command;

use common::{Project, SOURCE, TEST, mutants};

/// Two fixes of each of the six shapes in Table 4 of ASTRAMUT, and two of a modifier: buggy, then fixed.
const FIXES: [[&str; 2]; 14] = [
    ["StringBuffer out = new StringBuffer();", "StringBuilder out = new StringBuilder();"],
    ["private final StringBuffer text;", "private final StringBuilder text;"],
    ["throw new IllegalStateException(\"size\");", "throw new IllegalArgumentException(\"size\");"],
    ["} catch (IllegalStateException e) {", "} catch (IllegalArgumentException e) {"],
    ["Integer id = Integer.valueOf(text);", "Long id = Long.valueOf(text);"],
    ["public void delete(Integer key) {", "public void delete(Long key) {"],
    ["if (!file.exists()) {", "if (file.exists()) {"],
    ["return !ready;", "return ready;"],
    ["if (name == null) {", "if (name == null || name.isEmpty()) {"],
    ["while (busy) {", "while (busy || pending > 0) {"],
    ["void close() {}", "void close() { stream.close(); }"],
    ["void reset() {}", "void reset() { count = 0; }"],
    ["private static int next;", "private int next;"],
    ["private static Parser parser = null;", "private Parser parser = null;"],
];

const LEDGER: &str = r#"package demo;

public class Gauge {
    private int count;

    public void tick() { count++; }

    public int count() { return count; }

    public static String label(int n) {
        StringBuilder out = new StringBuilder();
        return out.append(n).toString();
    }

    public static long parse(String text, boolean strict) {
        if (strict || text.isEmpty()) throw new IllegalArgumentException();
        Long value = Long.valueOf(text);
        return value;
    }
}
"#;

const LEDGER_TEST: &str = r#"package demo;
import static org.junit.Assert.*;
import org.junit.Test;

public class GaugeTest {
    @Test public void ticks() {
        Gauge gauge = new Gauge();
        gauge.tick();
        assertEquals(1, gauge.count());
        assertEquals(0, new Gauge().count());
    }
    @Test public void labels() { assertEquals("7", Gauge.label(7)); }
    @Test public void parses() { assertEquals(5000000000L, Gauge.parse("5000000000", false)); }
    @Test(expected = IllegalArgumentException.class) public void refuses() { Gauge.parse("1", true); }
}
"#;

fn json_lines(rows: &[[&str; 2]]) -> String {
    rows.iter().map(|[buggy, fixed]| format!("{}\n", serde_json::json!({"buggy": buggy, "fixed": fixed}))).collect()
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(text.as_bytes()).unwrap();
    packed.finish().unwrap()
}

/// The changes that `operators list` shows for `ops.toml`, sorted.
fn listed(project: &Project) -> Vec<String> {
    let listing = project.mutility("operators list --operator-file ops.toml").exits(0).out;
    let change = |line: &str| line.split_whitespace().skip(4).collect::<Vec<_>>().join(" ");
    let mut changes: Vec<String> = listing.lines().skip(1).map(change).collect();
    changes.sort();
    changes
}

#[test]
fn the_papers_six_shapes_are_learned_applied_and_executed() {
    let project = Project::tested();
    project.write(SOURCE, LEDGER);
    project.write(TEST, LEDGER_TEST);
    project.write("fixes.jsonl", json_lines(&FIXES));
    project
        .mutility("operators learn fixes.jsonl --min-support 2 --output ops.toml")
        .exits(0)
        .warns("Learned 7 patterns");
    let expected = [
        "$a || $b → $a",
        "$a → !$a",
        "(nothing) → static",
        "IllegalArgumentException → IllegalStateException",
        "Long → Integer",
        "StringBuilder → StringBuffer",
        "{ $a; } → {}",
    ];
    assert_eq!(listed(&project), expected);

    let result = project.json("run --operator-file ops.toml --operators file");
    for (original, replacement, status) in [
        ("StringBuilder out = new StringBuilder();", "StringBuffer out = new StringBuffer();", "survived"),
        ("new IllegalArgumentException()", "new IllegalStateException()", "killed"),
        ("Long value = Long.valueOf(text);", "Integer value = Integer.valueOf(text);", "killed"),
        ("strict || text.isEmpty()", "!(strict || text.isEmpty())", "killed"),
        ("strict || text.isEmpty()", "strict", "survived"),
        ("count++;", "", "killed"),
        ("private", "private static", "killed"),
    ] {
        let found = mutants(&result).iter().find(|it| it["original"] == original && it["replacement"] == replacement);
        assert_eq!(
            found.map(|mutant| &mutant["status"]),
            Some(&status.into()),
            "{original} → {replacement}\n{result:#}"
        );
    }
    assert!(mutants(&result).iter().all(|it| it["status"] != "invalid"));
}

#[test]
fn parallel_token_files_are_read_gzipped_and_in_either_order() {
    let project = Project::empty();
    let methods = |ty: &str, number: &str| {
        format!(
            "void METHOD_1 ( ) {{ {ty} VAR_1 = VAR_2 ; }}\nint METHOD_1 ( {ty} VAR_1 ) {{ return VAR_2 > > {number} ; }}\n"
        )
    };
    project.write("a.buggy.gz", gzipped(&methods("java.lang.StringBuffer", "1")));
    project.write("a.fixed", methods("java.lang.StringBuilder", "INT_1"));
    for files in ["a.buggy.gz a.fixed", "a.fixed a.buggy.gz"] {
        project.mutility(&format!("operators learn {files} --output ops.toml")).exits(0).warns("0 unparsable");
        assert_eq!(listed(&project), ["$NUMBER → 1", "StringBuilder → StringBuffer"]);
    }
}

#[test]
fn pairs_are_read_as_editors_save_them() {
    let project = Project::empty();
    let learned = |files: &str| project.mutility(&format!("operators learn {files}")).exits(0).out;
    let rows = [["f(größe > 0);", "f(größe >= 0);"], ["g(false);", "g(true);"]];
    let [first, second] = rows.map(|row| json_lines(&[row]));
    let text = format!("{first}{second}");
    project.write("pairs", &text);
    let clean = learned("pairs");
    assert!(clean.contains("Read 2 pairs; skipped 0 repeated and 0 unparsable"));
    for saved in [
        format!("\u{feff}{first}\n\u{feff}{second}").replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.chars().map(|c| c as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        project.write("pairs", saved);
        assert_eq!(learned("pairs"), clean);
    }
    project.write("Buggy.txt", format!("{}\r\r{}", rows[0][0], rows[1][0]));
    project.write("FIXED.txt", format!("{}\n\n{}\n\n\n", rows[0][1], rows[1][1]));
    assert_eq!(learned("FIXED.txt Buggy.txt"), clean);
}

#[test]
fn a_git_history_is_learned_from_the_commits_whose_message_matches() {
    let project = Project::empty();
    let git = |arguments: &[&str]| {
        let identity = ["-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"];
        assert!(
            Command::new("git")
                .current_dir(project.path(""))
                .args(identity)
                .args(arguments)
                .status()
                .unwrap()
                .success()
        );
    };
    git(&["init", "-q"]);
    for (message, test, result) in [
        ("Start", "a > b", "true"),
        ("Fix the boundary", "a >= b", "true"),
        ("SHOP-7: add a prefix", "a >= b", "false"),
    ] {
        project.write(
            "src/A b.java",
            format!("class A {{ boolean f(int a, int b) {{ return {test}; }} boolean c = {result}; }}"),
        );
        git(&["add", "src"]);
        git(&["commit", "-q", "-m", message]);
    }
    project.mutility("operators learn --git . --output ops.toml").exits(0);
    assert_eq!(listed(&project), ["$a >= $b → $a > $b"]);
    project.mutility("operators learn --git . --fix-message ^shop-[0-9]+ --output ops.toml").exits(0);
    assert_eq!(listed(&project), ["false → true"]);
    project.mutility("operators learn --git . --fix-message nothing").refuses(2, "no fixes", "--fix-message");
    project.mutility("operators learn --git . --fix-message (").refuses(
        2,
        "cannot read the history",
        "regular expression",
    );
    project.mutility("operators learn --git missing").refuses(2, "cannot read the history", "--git");
}

#[test]
fn bad_pairs_are_skipped_or_refused_with_a_remedy() {
    let project = Project::empty();
    project.write("some.jsonl", json_lines(&FIXES[..2]) + "{\"buggy\": 1}\n");
    project.mutility("operators learn some.jsonl").exits(0).warns("some.jsonl:3").prints("format = 1");
    project.write("other.jsonl", "{\"before\": \"a\", \"after\": \"b\"}\n");
    project.write("one", "a\n");
    project.write("two", "a\nb\n");
    project.write("cut.gz", &gzipped(&json_lines(&FIXES))[..40]);
    for (words, cause, remedy) in [
        ("other.jsonl", "missing field `buggy`", "JSON Lines"),
        ("one", "has no partner", "two files"),
        ("one two", "one has 1 lines, but two has 2", "same line"),
        ("cut.gz", "is damaged", "again"),
        ("missing", "cannot read", "Check the path"),
        ("some.jsonl --min-support 3", "no pattern is left", "--min-support"),
    ] {
        project.mutility(&format!("operators learn {words}")).refuses(2, cause, remedy);
    }
}

#[test]
fn a_written_pattern_joins_the_other_operators_under_its_name() {
    let project = Project::sources();
    let file = "format = 1\n\n[[pattern]]\nname = 'same-text'\nfixed = '$a.equals($b)'\nbuggy = '$a == $b'\n";
    project.write("ops.toml", file);
    let (plain, more) = (project.json("rank"), project.json("rank --operator-file ops.toml"));
    assert_eq!(mutants(&more).len(), mutants(&plain).len() + 1);
    let own = common::mutant(&more, "unit == \"m²\"");
    assert_eq!(own["operator"], "same-text");
    project.mutility(&format!("show {} --operator-file ops.toml", common::id(own))).exits(0).prints("same-text");
    project.write("ops.toml", file.replace("== $b", "== $c"));
    project.mutility("rank --operator-file ops.toml").refuses(
        2,
        "ops.toml:6: `$c` is not on the fixed side",
        "Correct it",
    );
}
