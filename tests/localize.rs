//! `mutility localize`, and training on what it records.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use common::{Ended, JUNIT, Project, SOURCE, TEST, gauge_test};
use serde_json::{Value, json};

const ACCOUNT: &str = "src/bank/Account.java";
const ACCOUNT_TEST: &str = "test/bank/AccountTest.java";
const DEPOSIT: &str = "bank.Account#deposit(double)";

/// The bank account whose `deposit` subtracts, so that two of its three tests fail.
fn bank() -> Project {
    let project = Project::empty();
    for file in [ACCOUNT, ACCOUNT_TEST] {
        project.write(
            file,
            fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bank").join(file)).unwrap(),
        );
    }
    project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\njobs = 1\n", *JUNIT));
    project
}

fn text(project: &Project, file: &str) -> String {
    String::from_utf8(project.read(file)).unwrap()
}

fn ranking(result: &Value) -> &[Value] {
    result["ranking"].as_array().unwrap()
}

fn git(project: &Project, words: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"]);
    assert!(git.args(words.split(' ')).current_dir(project.path("")).output().unwrap().status.success());
}

#[test]
fn it_ranks_the_faulty_method_first_says_why_in_every_format_and_can_learn_from_it() {
    let project = bank();
    let faulty = text(&project, ACCOUNT);
    project.write(ACCOUNT, faulty.replace("balance - sum", "balance + sum"));
    ["init", "add src", "commit -m Start"].iter().for_each(|words| git(&project, words));
    project.write(ACCOUNT, &faulty);
    let before = (project.snapshot("src"), project.snapshot("test"));

    let formats = "--format json=out.json --format csv=out.csv --format html=out.html --format gzoltar=fl";
    let ended = project.mutility(&format!("localize {formats} --record own --fault Account.java:29")).exits(0);
    let ended = ended.warns("Before any mutant").warns("1. Account#withdraw");
    let ended = ended.prints("2 failing tests").prints("expected:<180.0> but was:<20.0>");
    let entry = ended.out.split("\n\n").find(|part| part.contains(". Account#deposit")).expect(&ended.out);
    for part in [
        "29 │ balance = balance - sum;",
        "changing `-` to `+` on line 29 makes both failing tests pass, and breaks no other test",
        "changed since the last commit",
        "reached by both failing tests and 1 of 1 passing test",
    ] {
        assert!(entry.contains(part), "no `{part}` in:\n{entry}");
    }
    assert_eq!(ended.out.matches("· changed ").count(), 1);
    assert_eq!((project.snapshot("src"), project.snapshot("test")), before);

    let result: Value = serde_json::from_slice(&project.read("out.json")).unwrap();
    let failing = ["bank.AccountTest#moneyMovesBetweenAccounts", "bank.AccountTest#moneyPutBackRestoresTheBalance"];
    assert_eq!((&result["schema"], &result["failing_tests"]), (&json!(1), &json!(failing)));
    let fault = &ranking(&result)[0];
    assert_eq!(json!([fault["rank"], fault["file"], fault["line"]]), json!([1, ACCOUNT, 28]));
    assert!(ranking(&result).is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert_eq!((ranking(&result).len(), &result["summary"]["complete"]), (4, &json!(true)));
    let csv = project.read("out.csv");
    let rows: Vec<_> = csv::Reader::from_reader(&csv[..]).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][0], &rows[0][6]), (4, "1", DEPOSIT));
    assert!(text(&project, "out.html").contains("makes both failing tests pass"));

    let spectra = text(&project, "fl/spectra.csv");
    assert!(spectra.starts_with("name\nbank$Account#Account(String):10\n"), "{spectra}");
    assert_eq!(text(&project, "fl/matrix.txt"), "1 1 1 1 1 1 1 0 1 -\n1 1 1 1 1 1 1 0 1 -\n1 1 1 1 0 0 0 0 1 +\n");
    let tests = text(&project, "fl/tests.csv");
    assert_eq!(
        tests.lines().map(|row| row.split(',').nth(1).unwrap()).collect::<Vec<_>>(),
        ["outcome", "FAIL", "FAIL", "PASS"]
    );
    let ochiai = text(&project, "fl/ochiai.ranking.csv");
    assert!(ochiai.starts_with("name;suspiciousness_value\nbank$Account#withdraw(double):2"), "{ochiai}");
    assert!(ochiai.ends_with("bank$Account#withdraw(double):24;0.0\n"), "{ochiai}");

    // A second failure, with one test and half the mutants, is enough to train on.
    project.mutility("train --localize --corpus own -o own.model").refuses(2, "at least 2", "--record");
    let narrow = "localize --test AccountTest#moneyMovesBetweenAccounts --level statement";
    let result = project.json(&format!("{narrow} --budget 50% --record own --fault {ACCOUNT}:29"));
    assert_eq!((&result["failing_tests"], ranking(&result).len()), (&json!([failing[0]]), 9));
    let count = |name: &str| result["summary"][name].as_u64().unwrap();
    assert_eq!(count("selected_mutants"), count("reached_mutants").div_ceil(2));
    project.mutility("train --localize --corpus own -o own.model").exits(0).prints("Trained on 2 faults");
    project.mutility("eval --localize --corpus own").exits(0).prints("One project").prints("TraPT, assertions");
    let own = project.json("localize --localize-model own.model --min-utility 0.5");
    assert_eq!((&own["summary"]["technique"], &ranking(&own)[0]["method"]), (&json!("learned"), &json!(DEPOSIT)));
    let [selected, reached] =
        ["selected_mutants", "reached_mutants"].map(|name| own["summary"][name].as_u64().unwrap());
    assert!(0 < selected && selected < reached, "{selected} of {reached}");
}

#[test]
fn two_faults_are_ranked_apart_and_each_gets_a_fix_that_can_be_applied() {
    let (project, source) = (bank(), "src/bank/Pages.java");
    let pages = "package bank;
public class Pages {
    static int last(int rows) {
        return rows / 10 + 1;
    }
    static String footer(int page, int rows, String title) {
        if (page < 0 || rows < 0) {
            throw new IllegalArgumentException(title);
        }
        return page == last(rows) ? \"end\" : page == 0 ? \"start\" : \"more\";
    }
    static int width(String title) {
        int letters = title.length();
        return 2 * letters;
    }
}
";
    let test = "package bank; import org.junit.*; import org.junit.runners.*;
        @org.junit.runner.RunWith(Parameterized.class) public class PagesTest {
            @Parameterized.Parameters public static Object[][] rows() { return new Object[][] {
                {0, 25, \"a\", \"start2\"}, {2, 25, \"ab\", \"end4\"}, {1, 25, null, \"more0\"}, {1, 35, \"\", \"more0\"},
            }; }
            @Parameterized.Parameter(0) public int page;
            @Parameterized.Parameter(1) public int rows;
            @Parameterized.Parameter(2) public String title;
            @Parameterized.Parameter(3) public String footer;
            @Test public void footer() {
                Assert.assertEquals(footer, Pages.footer(page, rows, title) + Pages.width(title));
            }
        }";
    project.write(source, pages);
    project.write("test/bank/PagesTest.java", test);
    fs::remove_file(project.path(ACCOUNT_TEST)).unwrap();

    let ended = project.mutility("localize --format text --format json=out.json").exits(0);
    let ended = ended.prints("The 2 failing tests seem to have 2 causes").prints("+        return rows / 10;");
    ended.prints("the NullPointerException is thrown on line 13").prints("adding `if (title == null) { return 0; }`");
    let result: Value = serde_json::from_slice(&project.read("out.json")).unwrap();
    let each = |list: &str, describe: fn(&Value) -> Value| {
        let mut all = Vec::from_iter(result[list].as_array().unwrap().iter().map(describe));
        all.sort_by_key(Value::to_string);
        all
    };
    let expected = [
        json!([["bank.PagesTest#footer[1]"], "bank.Pages#last(int)"]),
        json!([["bank.PagesTest#footer[2]"], "bank.Pages#width(String)"]),
    ];
    assert_eq!(each("causes", |cause| json!([cause["failing_tests"], ranking(cause)[0]["method"]])), expected);
    assert_eq!(each("fixes", |fix| json!([fix["failing_tests"], fix["method"]])), expected);

    let ended = project.mutility("localize --patch --test PagesTest#footer[2]").exits(0).warns("repairs 1 of 1");
    project.write("fix.patch", ended.out);
    git(&project, "apply fix.patch");
    let guard = "if (title == null) {\n            return 0;\n        }\n        int letters";
    assert_eq!(text(&project, source), pages.replace("int letters", guard));
}

#[test]
fn outcomes_are_reused_until_anything_changes() {
    let (project, reused) = (bank(), "the stored outcomes of the mutants are used");
    let reading = "public class AccountTest { @org.junit.Before public void reads() throws Exception { \
                   java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(\"data/rate.txt\")); }";
    project.write(ACCOUNT_TEST, text(&project, ACCOUNT_TEST).replace("public class AccountTest {", reading));
    project.write("data/rate.txt", "1");
    let localize = |flags: &str| project.mutility(&format!("localize --format json {flags}")).exits(0);
    let (first, again) = (localize(""), localize(""));
    assert!(first.err.contains("Testing") && !again.err.contains("Testing"), "{}", again.err);
    assert_eq!(again.warns(reused).json(), first.json());
    project.mutility("localize --patch").exits(0).warns(reused).prints("+        balance = balance + sum;");
    assert!(!localize("--no-store").err.contains(reused));

    // The same tests still execute the same statements, and fail alike.
    project.write(ACCOUNT_TEST, text(&project, ACCOUNT_TEST).replace("0.01", "0.02"));
    assert!(!localize("").err.contains(reused));
    project.write("data/rate.txt", "2");
    assert!(!localize("").err.contains(reused));
    assert!(project.path(".mutility/verdicts/last.outcomes").exists());
    project.write(".mutility/verdicts/last.outcomes", "damaged");
    assert!(!localize("").err.contains(reused));
}

#[test]
fn a_new_first_place_is_shown_while_mutants_still_run() {
    let project = bank();
    // After the first ranking each test is slow, so that the mutants outlast a look at their outcomes.
    let slow = "public class AccountTest { @org.junit.Before public void waits() throws Exception { \
                if (new java.io.File(System.getProperty(\"gate\")).exists()) Thread.sleep(150); }";
    project.write(ACCOUNT_TEST, text(&project, ACCOUNT_TEST).replace("public class AccountTest {", slow));
    let outside = tempfile::tempdir().unwrap();
    let (mut command, gate) = (project.command("localize --budget 100%"), outside.path().join("gate"));
    command.arg(format!("--jvm-arg=-Dgate={}", gate.display()));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.any(|line| line.contains("Before any mutant")));
    assert!(messages.next().unwrap().contains("1. Account#withdraw"));
    fs::write(&gate, "").unwrap();
    assert!(
        messages.any(|line| line.starts_with("After ")) && messages.any(|line| line.contains("1. Account#deposit"))
    );
    fs::remove_file(gate).unwrap();
    assert!(messages.any(|line| line.starts_with("Ranked with")) && child.wait().unwrap().success());
}

#[test]
fn a_formula_runs_no_mutant_and_shows_its_ties() {
    let ended = bank().mutility("localize --technique ochiai --level statement --top 4").exits(0);
    assert!(
        !ended.err.contains("Testing") && ended.out.matches("  =1. Account#withdraw").count() == 3,
        "{}",
        ended.out
    );
    ended.prints("  =4. Account#<init>").prints("a tie of 5").prints("… and 4 more, 4 of them tied with the last");
}

#[test]
fn an_interrupted_run_gives_the_ranking_so_far() {
    let project = bank();
    // Once the first ranking is out, the tests wait to be stopped.
    let waiting = "public class AccountTest { @org.junit.Before public void waits() throws Exception { \
                   while (new java.io.File(System.getProperty(\"gate\")).exists()) Thread.sleep(20); }";
    project.write(ACCOUNT_TEST, text(&project, ACCOUNT_TEST).replace("public class AccountTest {", waiting));
    let mut command = project.command("localize --technique muse --format json");
    let outside = tempfile::tempdir().unwrap();
    let gate = outside.path().join("gate");
    command.arg(format!("--jvm-arg=-Dgate={}", gate.display()));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    assert!(messages.by_ref().lines().any(|line| line.unwrap().contains("Before any mutant")));
    fs::write(gate, "").unwrap();
    // SAFETY: a plain system call, on the child that was just started.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    let result = Ended::from(child.wait_with_output().unwrap()).exits(130).json();
    assert_eq!((&result["summary"]["complete"], &result["summary"]["technique"]), (&json!(false), &json!("ochiai")));
    assert_eq!(ranking(&result)[0]["method"], "bank.Account#withdraw(double)");
}

#[test]
fn a_failure_that_cannot_be_localized_gets_a_plain_message() {
    let project = Project::tested();
    let passing = project.mutility("localize --jobs 1 --format text --format json=out.json").exits(0);
    passing.prints("No test fails (3 tests ran)");
    assert!(text(&project, "out.json").contains("\"ranking\":[\n]"));

    let flaky = "@Test public void once() throws Exception { \
                     assertFalse(Gauge.isAdult(40) && new java.io.File(System.getProperty(\"mark\")).createNewFile()); }
                 @Test public void alone() { assertEquals(1, 2); }";
    project.write(TEST, gauge_test(flaky));
    let outside = tempfile::tempdir().unwrap();
    let localize = |words: &str| -> Ended {
        let mark = format!("--jvm-arg=-Dmark={}", outside.path().join("mark").display());
        project.command(&format!("localize --jobs 1 {words}")).arg(mark).output().unwrap().into()
    };
    localize("--test GaugeTest#once").refuses(3, "the failure of demo.GaugeTest#once does not repeat", "flaky");
    localize("").refuses(3, "demo.GaugeTest#alone reaches none of the project's main code", "in the test");
    localize("--test GaugeTest#adds").refuses(2, "`GaugeTest#adds` does not fail", "These fail: demo.GaugeTest#alone");
}

#[test]
fn bad_flags_are_refused_before_anything_is_built() {
    let project = Project::sources();
    project.write("model", "text");
    for (words, cause, remedy) in [
        ("--technique ochai", "unknown technique", "ochiai"),
        ("--localize-model model", "is damaged or is not a localization model", "train --localize"),
        ("--format gzoltar", "a folder of files", "gzoltar=fl"),
        (&format!("--format gzoltar={SOURCE}"), "a folder of files", "gzoltar=fl"),
        ("--format sarif", "has no `sarif` format", "gzoltar"),
        ("--patch --technique muse", "looks for no fixes", "--technique learned"),
        ("--record own --fault Gauge.java", "is not a place", "FILE:LINE"),
        ("--record own --fault Other.java:3", "0 main sources are named Other.java", "--fault"),
        ("--record own --fault Gauge.java:3 --technique dstar", "needs mutants", "Leave out"),
    ] {
        project.mutility(&format!("localize {words}")).refuses(2, cause, remedy);
    }
    project.mutility("eval --localize").refuses(2, "no localized faults", "corpus localize");
}
