use super::*;
use crate::features::RISK_FEATURES;
use crate::history::tests::Repository;

const MAIN: &str = "app/src/main/java/Shop.java";
const TEST: &str = "app/src/test/java/ShopTest.java";

/// Sixty methods, of which number `n` returns `a + n00`.
fn shop() -> Repository {
    let repository = Repository::new();
    let methods = (1..=60).map(|number| format!("  int f{number}(int a) {{\n    return a + {number}00;\n  }}\n"));
    repository.write(MAIN, &format!("class Shop {{\n{}}}\n", String::from_iter(methods)));
    repository.write(TEST, "class ShopTest {\n}\n");
    repository.commit(0, "Add a shop");
    repository
}

fn change(repository: &Repository, day: u32, methods: &[u32], tested: bool, message: &str) {
    for number in methods {
        repository.edit(MAIN, &format!("+ {number}00;"), &format!("+ {day} + {number}00;"));
    }
    if tested {
        repository.edit(TEST, "class ShopTest {\n", &format!("class ShopTest {{\n  int day{day};\n"));
    }
    repository.commit(day, message);
}

fn mine(repository: &Repository, wanted: Wanted) -> Fixes {
    FixMiner::open(&repository.path().join("app"), None).unwrap().mine(wanted).unwrap()
}

fn column(name: &str) -> usize {
    RISK_FEATURES.iter().position(|feature| feature.0 == name).unwrap()
}

#[test]
fn a_fix_names_a_bug_changes_a_test_and_changes_few_methods() {
    let repository = shop();
    change(&repository, 1, &[1, 2], true, "Fix two sums");
    change(&repository, 2, &[3], false, "Fix a sum without a test");
    change(&repository, 3, &[4], true, "Add to a sum");
    change(&repository, 4, &[5, 6, 7, 8], true, "Fix many sums");
    let sizes = |wanted| {
        Vec::from_iter(mine(&repository, wanted).fixes.iter().map(|fix| (fix.faulty, fix.others, fix.mutants.len())))
    };
    assert_eq!(sizes(Wanted::FOR_CORPUS), [(2, 58, 42)]);
    assert_eq!(sizes(Wanted { fixes: false, ..Wanted::FOR_SCORING }), [(1, 59, 60)]);
}

#[test]
fn features_are_those_before_the_fix_and_later_commits_change_nothing() {
    let repository = shop();
    change(&repository, 1, &[9], true, "Fix a sum");
    change(&repository, 2, &[9], true, "Fix it again");
    let found = mine(&repository, Wanted::FOR_CORPUS).fixes;
    let earlier_fixes = found.iter().map(|fix| fix.features[(0, column("RecentFixes"))]);
    assert_eq!(Vec::from_iter(earlier_fixes), [2.4, 0.0]);

    change(&repository, 900, &[9, 10], true, "Fix more");
    repository.git(901, &["mv", MAIN, "app/src/main/java/Store.java"]);
    repository.commit(901, "Rename");
    assert_eq!(mine(&repository, Wanted::FOR_CORPUS).fixes[1..], found);
}

#[test]
fn stored_fixes_read_back_and_damaged_ones_are_refused() {
    let (repository, corpus) = (shop(), tempfile::tempdir().unwrap());
    assert!(mine(&repository, Wanted::FOR_CORPUS).unless_empty().unwrap_err().cause().contains("no fix was found"));
    change(&repository, 1, &[9], true, "Fix a sum");
    let mut found = mine(&repository, Wanted::FOR_CORPUS);
    found.write(corpus.path()).unwrap();
    assert_eq!(Fixes::load(corpus.path()).unwrap(), [found.clone()]);
    found.fixes[0].faulty = 99;
    found.write(corpus.path()).unwrap();
    assert!(Fixes::load(corpus.path()).unwrap_err().cause().contains("app.json.zst is damaged"));
}

#[test]
fn the_sample_of_version_2_is_read() {
    let Fixes { project, fixes } = Fixes::read(&crate::samples::path("fixes-2.json.zst")).unwrap();
    assert_eq!((&*project, fixes.len(), fixes[0].faulty, fixes[0].others), ("shop", 2, 1, 59));
    assert_eq!(fixes[0].features[(0, column("RecentFixes"))], 3.0);
}
