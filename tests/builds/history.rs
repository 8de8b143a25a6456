//! Faults mined from the history of a project that Maven or Gradle builds.

use std::process::Command;

use mutility::corpus;

use crate::scratch::Scratch;

fn git(scratch: &Scratch, words: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]);
    let output = git.args(words.split(' ')).current_dir(&scratch.root).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Commits a fix in the module `core`, with a test in the module that depends on it, and checks what is mined.
fn assert_mined(fixture: &str, core: &str) {
    let scratch = Scratch::of(fixture);
    let price = format!("{core}/src/main/java/shop/core/Price.java");
    for words in ["init", "add --all", "commit -m first"] {
        git(&scratch, words);
    }
    scratch.edit(&price, "* count", "* Math.max(count, 0)");
    let test = "@Test void neverPaysOut() { assertEquals(0, Order.total(new Price(5), -1)); }\n@Nested";
    scratch.edit("app/src/test/java/shop/app/OrderTest.java", "@Nested", test);
    git(&scratch, "commit --all -m second");

    let dir = scratch.root.with_file_name("corpus");
    let mut mine = Command::new(env!("CARGO_BIN_EXE_mutility"));
    mine.args(["corpus", "mine", "--jobs=1", "--git"]).arg(&scratch.root).arg("--corpus").arg(&dir);
    let output = mine.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let releases = corpus::load(&dir).unwrap();
    let [fault] = &releases[0].faults[..] else { panic!("{:?}", releases[0].rejected) };
    assert_eq!((&fault.file, &*fault.method), (&price, "shop.core.Price#times(int)"));
    let triggers = Vec::from_iter((0..).zip(&fault.tests).filter(|(_, test)| test.trigger));
    let [(trigger, test)] = triggers[..] else { panic!("{triggers:?}") };
    assert_eq!(test.name, "shop.app.OrderTest#neverPaysOut");
    assert!(fault.mutants.iter().any(|row| row.killed_by.contains(&trigger) && row.killed_by.len() > 1));
    assert_eq!(git(&scratch, "status --porcelain --ignored"), "");
}

#[test]
fn a_fault_in_one_maven_module_is_revealed_by_the_test_of_another() {
    assert_mined("maven-reactor", "core");
}

#[test]
fn a_fault_in_one_gradle_project_is_revealed_by_the_test_of_another() {
    assert_mined("gradle-projects", "libs/core");
}
