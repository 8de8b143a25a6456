//! `mutility corpus mine --git`, and what `train` and `eval` make of the result.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use common::{JUNIT, Project};
use mutility::corpus::{self, Fault, Release};
use serde_json::{Value, json};

const PRICE: &str = "package shop;
public class Price {
    public static int discounted(int cents) { return cents > 100 ? cents - 10 : cents; }
    public static int rounded(int cents) { return cents / 10 * 10; }
    public static int doubled(int cents) { return cents + cents; }
    public static int taxed(int cents) { return cents + cents / 5; }
}";
const PRICE_TEST: &str = "package shop;
import static org.junit.Assert.*;
public class PriceTest {
    @org.junit.Test public void discounts() { assertEquals(190, Price.discounted(200)); }
    @org.junit.Test public void rounds() { assertEquals(10, Price.rounded(12)); }
    @org.junit.Test public void doubles() { assertEquals(6, Price.doubled(3)); }
    @org.junit.Test public void taxes() { assertEquals(120, Price.taxed(100)); }
    // more
}";
const STOCK: &str = "package shop; public class Stock { public static boolean has(int n) { return n >= 0; } }";

fn git(project: &Project, words: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]);
    let output = git.args(words.split(' ')).current_dir(project.path("repo")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Commits replacements in the project's files, and tags the commit.
fn commit(project: &Project, tag: &str, edits: &[(&str, &str, &str)]) {
    for (file, old, new) in edits {
        let file = format!("repo/shop/{file}.java");
        let text = String::from_utf8(project.read(&file)).unwrap();
        assert!(text.contains(old));
        project.write(&file, text.replace(old, new));
    }
    for words in ["add --all".to_owned(), format!("commit -m {tag}"), format!("tag {tag}")] {
        git(project, &words);
    }
}

/// A project in a folder of its repository, with work that is not committed.
fn history() -> Project {
    let project = Project::empty();
    let [price, stock, test] = ["src/shop/Price", "src/shop/Stock", "test/shop/PriceTest"];
    for (file, text) in [(price, PRICE), (stock, STOCK), (test, PRICE_TEST)] {
        project.write(format!("repo/shop/{file}.java"), text);
    }
    project.write("repo/shop/mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT));
    git(&project, "init");
    commit(&project, "first", &[]);
    commit(&project, "tidy", &[(price, "cents / 10 * 10", "cents - cents % 10")]);
    let tests = "@org.junit.Test public void discountsFrom100() { assertEquals(90, Price.discounted(100)); }
        @org.junit.Test public void roundsUp() { assertEquals(20, Price.rounded(17)); }
        @org.junit.Test public void runsOut() { assertFalse(Stock.has(0)); assertTrue(Stock.has(1)); }";
    let fixes = [
        (price, "cents > 100", "cents >= 100"),
        (price, "cents - cents % 10", "(cents + 5) / 10 * 10"),
        (price, "cents + cents;", "2 * cents;"),
        (test, "// more", tests),
    ];
    commit(&project, "fixes", &fixes);
    commit(&project, "late-fix", &[(stock, ">=", ">")]);
    commit(&project, "broken", &[(price, "2 * cents", "twice(cents)"), (test, "doubled(3)", "doubled(1 + 2)")]);
    project.write("repo/shop/src/shop/Stock.java", "work in progress");
    project
}

fn killers<'a>(fault: &'a Fault, ids: &BTreeSet<u64>) -> BTreeSet<(u64, &'a str)> {
    let rows = fault.mutants.iter().filter(|row| ids.contains(&row.id));
    rows.flat_map(|row| row.killed_by.iter().map(|&test| (row.id, &*fault.tests[test as usize].name))).collect()
}

#[test]
fn a_teams_history_is_mined_in_a_clone_and_serves_without_the_repository() {
    let project = history();
    let before = project.snapshot("repo");
    let mine = "corpus mine --git repo/shop --jobs 1";
    let ended = project.mutility(mine).exits(0).warns("do not compile");
    ended.warns("Looked at 4 commits; 1 could hold a fix and are stored, with 2 faults.");
    let load = || corpus::load(&project.path("corpus")).unwrap();
    let [Release { faults, controls, version, .. }] = &load()[..] else { panic!("one commit is stored") };
    assert!(git(&project, "rev-parse fixes").starts_with(version));
    let triggers = |fault: &Fault| Vec::from_iter(fault.tests.iter().filter(|it| it.trigger).map(|it| it.name.clone()));
    assert_eq!([&*faults[0].method, &faults[1].method], ["shop.Price#discounted(int)", "shop.Price#rounded(int)"]);
    assert_eq!(
        [0, 1].map(|at| triggers(&faults[at])),
        [["shop.PriceTest#discountsFrom100"], ["shop.PriceTest#roundsUp"]]
    );
    assert_eq!(Vec::from_iter(controls.iter().map(|control| &control.method)), ["shop.Price#doubled(int)"]);
    // The fix itself is no part of the history.
    let recency = faults[0].recency.as_ref().unwrap();
    assert_eq!([recency["shop.Price#rounded(int)"], recency["shop.Price#discounted(int)"]], [0, 1]);
    assert!(faults.iter().flat_map(|fault| &fault.mutants).all(|row| row.micros.is_some()));
    // The second fault has the outcomes of the tests that reach neither method from the first.
    let all = |at: usize| BTreeSet::from_iter(faults[at].mutants.iter().map(|row| row.id));
    let shared =
        |at: usize| Vec::from_iter(killers(&faults[at], &all(at)).into_iter().filter(|it| it.1.ends_with("taxes")));
    assert!(shared(0).len() > 3 && shared(0) == shared(1));

    // Its test came earlier, so only the user can know that it is a fix.
    project.mutility(&format!("{mine} --fix late-fix --fix fixes")).exits(0).warns("with 3 faults");
    project.mutility("corpus matrix --git repo/shop --jobs 1").exits(0).warns("Stored the matrix of shop");
    let stored = project.snapshot("corpus");
    project.mutility(&format!("{mine} --fix late-fix")).exits(0);
    project.mutility("corpus matrix --git repo/shop").exits(0);
    project.mutility("corpus extend --git repo/shop").exits(0);
    assert_eq!(project.snapshot("corpus"), stored);

    // As if an earlier version had lacked every second mutant of a fault.
    let file = format!("corpus/shop-{version}.json.zst");
    let text = String::from_utf8(zstd::decode_all(&project.read(&file)[..]).unwrap()).unwrap();
    assert!(!text.contains("cents"), "no source is stored");
    let mut json: Value = serde_json::from_str(&text).unwrap();
    let rows = json["release"]["faults"][1]["mutants"].as_array_mut().unwrap();
    *rows = rows.iter().step_by(2).cloned().collect();
    project.write(&file, zstd::encode_all(json.to_string().as_bytes(), 0).unwrap());
    project.mutility("corpus extend --git repo/shop --jobs 1").exits(0).warns("new mutants");
    let extended = load().into_iter().find(|release| release.version == *version).unwrap().faults.remove(1);
    assert_eq!(extended.mutants.len(), faults[1].mutants.len());
    assert_eq!(killers(&extended, &all(1)), killers(&faults[1], &all(1)));

    let budgets = &project.json("eval --git repo/shop")["built_in"];
    assert_eq!(budgets["projects"], json!([{"project": "shop", "fixes": 3}]));
    for row in budgets["rows"].as_array().unwrap() {
        let revealed = Vec::from_iter(row["revealed"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap()));
        assert!(revealed.is_sorted() && revealed[0] < revealed[3] && revealed[3] < 1.0, "{row}");
    }
    project.mutility("eval --git repo").refuses(2, "has no fault of repo", "keep the name");
    assert_eq!(project.snapshot("repo"), before);

    fs::remove_dir_all(project.path("repo")).unwrap();
    project
        .mutility("corpus show shop")
        .exits(0)
        .prints("Revealed by shop.PriceTest#roundsUp (new)")
        .prints("git show");
    let refined = project.json("train --output my.model");
    assert_eq!(
        (&refined["refined_on"][0]["library"], &refined["refined_on"][0]["faults"]),
        (&"shop".into(), &3.into())
    );
    let side = &project.json("eval --plots plots")["built_in"];
    assert_eq!((&side["adaptive"]["timed"], &side["age_control"]["controls"]), (&3.into(), &1.into()));
    assert!(side["tables"][0]["rows"].as_array().unwrap().iter().all(|row| row["strategy"] != "farm"));
    assert!(project.read("plots/built-in-faults-revealed.svg").starts_with(b"<svg"));
}

#[test]
fn a_whole_fix_is_taken_back_and_localized_with_only_the_history_before_it() {
    let project = history();
    git(&project, "checkout --force fixes");
    // A test that needs a library which is not given is left out.
    project.write("repo/shop/test/shop/OtherTest.java", "package shop; class OtherTest extends org.lacking.Base {}");
    let (price, stock, test) = ("src/shop/Price", "src/shop/Stock", "test/shop/PriceTest");
    let tests = "@org.junit.Test public void taxesNoDebt() { assertEquals(-100, Price.taxed(-100)); }
        @org.junit.Test public void isWrongAnyway() { assertEquals(0, Price.doubled(1)); }
        @org.junit.Test public void taxes()";
    let guard = "if (cents < 0) return cents; return cents + cents / 5;";
    let edits = [
        (price, "return cents + cents / 5;", guard),
        (stock, ">=", ">"),
        (test, "@org.junit.Test public void taxes()", tests),
    ];
    commit(&project, "two-methods", &edits);
    let before = project.snapshot("repo");

    let replay = "corpus localize --git repo/shop --jobs 1 --fix two-methods --fix tidy";
    project.mutility(replay).exits(0).warns("of 1 fault.").warns("gives no fault: it must change a test");
    let file = format!("corpus/localization/shop-{}.json.zst", &git(&project, "rev-parse two-methods")[..12]);
    let stored: Value = serde_json::from_slice(&zstd::decode_all(&project.read(&file)[..]).unwrap()).unwrap();
    let (solved, evidence) = (&stored["release"], &stored["release"]["evidence"]);
    assert_eq!(evidence["failing"], json!(["shop.PriceTest#runsOut", "shop.PriceTest#taxesNoDebt"]));
    let faulty =
        solved["methods"].as_array().unwrap().iter().map(|at| &evidence["methods"][at.as_u64().unwrap() as usize]);
    let facts = Vec::from_iter(faulty.map(|it| json!([it["name"], it["uncommitted"], it["named_at_failure"]])));
    assert_eq!(facts, [json!(["shop.Price#taxed(int)", false, 0.5]), json!(["shop.Stock#has(int)", false, 0.5])]);
    assert_eq!(Vec::from_iter(solved["defects"].as_array().unwrap().iter().map(|it| &it["omission"])), [true, false]);
    assert_eq!(solved["replay"]["fix_in_faulty_method"], true);
    assert!(!project.mutility(replay).exits(0).err.contains("Building"));
    assert_eq!(project.snapshot("repo"), before);
}

#[test]
fn a_broken_test_behind_a_link_is_not_removed() {
    let project = history();
    git(&project, "checkout --force tidy");
    project.write("shared/SharedTest.java", "class SharedTest extends org.lacking.Base {}");
    std::os::unix::fs::symlink(project.path("shared"), project.path("repo/shop/test/shared")).unwrap();
    commit(
        &project,
        "linked",
        &[("src/shop/Price", "> 100", ">= 100"), ("test/shop/PriceTest", "(200)", "(100 + 100)")],
    );
    for command in ["mine", "localize"] {
        project.mutility(&format!("corpus {command} --git repo/shop --fix linked")).exits(3).warns("do not compile");
        assert!(project.path("shared/SharedTest.java").exists());
    }
}

#[test]
fn bad_repositories_and_commits_are_refused() {
    let project = history();
    project.mutility("corpus mine --git .").refuses(2, "cannot read the history", "a git repository");
    project.mutility("corpus mine --git repo/shop --fix nothing").refuses(2, "has no commit `nothing`", "one hash");
    project.mutility("corpus mine --git repo/shop --fix first").refuses(2, "has no parent", "shallow");
    project.mutility("corpus mine --fix first").exits(2).warns("--git");
    let elsewhere = "corpus mine --git repo/shop --fix fixes --sources nowhere";
    project.mutility(elsewhere).warns("nowhere").refuses(3, "1 commit could not be stored", "warnings above");
    assert!(!project.path("corpus").exists());
}
