use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::revision::changed_lines;
use super::*;
use crate::project::{BuildOptions, locate};

const A: &str = "class A {\n    int one() {\n\n        return 1;\n    }\n}\n";
const HUNK: &str = "@@ -2,4 +2,4 @@ class A {\n     int one() {\n \n-        return 0;\n+        return 1;\n     }\n";

/// A folder that counts as the top of a repository.
fn tree(files: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let top = dir.path().canonicalize().unwrap();
    for (path, text) in files.iter().chain(&[(".git/HEAD", "")]) {
        fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
        fs::write(top.join(path), text).unwrap();
    }
    (dir, top)
}

fn undo(root: &Path, patch: impl AsRef<[u8]>) -> Result<Change> {
    fs::write(root.join("the.patch"), patch).unwrap();
    undo::change_of(&root.join("the.patch"), root)
}

fn added(change: &Change, file: &Path) -> Vec<usize> {
    change.files.get(file).iter().flat_map(|file| file.lines.iter().cloned().flatten()).collect()
}

#[test]
fn a_patch_is_read_however_it_was_made_and_saved() {
    let (_dir, top) = tree(&[("app/src/Größe x.java", A), ("src/Größe x.java", "class Other {}\n")]);
    let quoted = |side| format!("\"{side}/app/src/Gr\\303\\266\\303\\237e x.java\"");
    let git = format!("diff --git {0} {1}\nindex 1..2 100644\n--- {0}\n+++ {1}\n{HUNK}", quoted('a'), quoted('b'));
    let binary = "diff --git a/logo.png b/logo.png\nGIT binary patch\nliteral 3\nKcmZQz\n\n";
    let plain = |old: &str, new: &str| format!("--- {old}/Größe x.java\t2026-01-01\n+++ {new}/Größe x.java\t\n{HUNK}");
    let utf16 = format!("\u{feff}{git}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("{binary}{git}Binary files a/x and b/x differ\n"),
        format!("From 1f Mon\nSubject: fix\n\n--- not a file\n---\n A.java | 2 +-\n\n{git}-- \n2.39\n"),
        format!("\u{feff}{}", git.replace('\n', "\r\n")),
        git.replace("\n \n", "\n\n").replace("    ", "\t").trim_end().to_owned(),
        git.replace("+2,4", "+40,4"),
        git.replace(' ', "\u{a0}").replace('\n', "\r"),
        git.lines().map(|line| format!("\x1b[1m{line}\x1b[m\n")).collect(),
        plain("a/src", "b/src"),
        plain("app/src", "app/src"),
        plain("old\\app\\src", "new\\app\\src"),
    ];
    for patch in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let (change, file) = (undo(&top.join("app"), &patch).unwrap(), top.join("app/src/Größe x.java"));
        assert_eq!(added(&change, &file), [3], "{}", String::from_utf8_lossy(&patch));
        assert!(change.files[&file].old.as_ref().unwrap().contains("return 0;\n    }\n}"));
    }
}

#[test]
fn a_patch_that_does_not_fit_is_refused_and_an_empty_one_changes_nothing() {
    let (_dir, top) = tree(&[("A.java", A)]);
    let patch = format!("--- a/A.java\n+++ b/A.java\n{HUNK}");
    let removed: String = A.lines().flat_map(|line| ["-", line, "\n"]).collect();
    let deletion = format!("--- a/A.java\n+++ /dev/null\n@@ -1,6 +0,0 @@\n{removed}");
    let cases = [
        (patch.replace("return 1", "return 2"), "A.java does not have the lines of this hunk"),
        (patch.replace("A.java", "B.java"), "changes b/B.java, which is not there"),
        (patch.replace("A.java", "B.java") + &patch, "changes b/B.java, which is not there"),
        (patch.replace("/A.java", "/old/A.java") + &deletion.replace("A.java", "old/C.java"), "which is not there"),
        (deletion.clone(), "A.java is deleted here, but is there"),
        (patch.replace("+2,4", "+2,9"), ":3: this hunk does not have the lines that its header counts"),
        (patch.replace("-2,4", "-x"), ":3: this is no hunk header"),
        (patch.replace("@@ -", " @@ -"), ":3: a hunk must follow"),
        (format!("{patch}+}}\n"), ":3: this hunk does not have the lines"),
        (patch.replace("@@ -", "@@@ -"), "combined diff"),
        (format!("{patch}Only in b/src: New.java\n"), "the flag -N"),
        (format!("Binary files a/B.java and b/B.java differ\n{patch}"), "the flag --text"),
        ("diff --git a/A.java b/A.java\nGIT binary patch\n".to_owned(), "the flag --text"),
        ("diff --git a/A.java b/B.java\ncopy from A.java\ncopy to B.java\n".to_owned(), "the flag --no-renames"),
        ("Binary files a/B.JAVA and b/B.JAVA differ\n".to_owned(), "the flag --text"),
        (patch.chars().flat_map(|it| [it, '\0']).collect(), "UTF-16 without a byte-order mark"),
        (HUNK.to_owned(), ":1: no file is named"),
        ("<html>Not Found</html>".to_owned(), "is not a unified diff"),
    ];
    for (patch, cause) in cases {
        let error = undo(&top, patch).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
    let empty = undo(&top, "\n").unwrap();
    assert!(empty.files.is_empty() && empty.warnings[0].ends_with("is empty"));
}

#[test]
fn a_checkout_may_lack_the_other_projects_of_a_patch() {
    let (_dir, top) = tree(&[("app/A.java", A)]);
    let of = |path: &str| format!("--- a/{path}\n+++ b/{path}\n{HUNK}");
    let change = undo(&top.join("app"), of("app/A.java") + &of("other/B.java")).unwrap();
    assert!(change.warnings[0].ends_with("b/other/B.java, which is not there"));
    assert!(undo(&top.join("app"), of("app/A.java") + &of("app/B.java")).is_err());
}

#[test]
fn a_series_of_patches_follows_a_file_through_a_rename() {
    let (_dir, top) = tree(&[("B.java", &format!("// new\n{A}"))]);
    let patch = format!(
        "--- a/A.java\n+++ b/A.java\n{HUNK}\
         diff --git a/A.java b/B.java\nsimilarity index 100%\nrename from A.java\nrename to B.java\n\
         diff --git a/B.java b/B.java\n--- a/B.java\n+++ b/B.java\n@@ -0,0 +1 @@\n+// new\n\
         --- a/C.java\n+++ /dev/null\n@@ -1 +0,0 @@\n-class C {{}}\n\\ No newline at end of file\n"
    );
    let change = undo(&top, patch).unwrap();
    assert_eq!(added(&change, &top.join("B.java")), [0, 4]);
    let old = |name| change.files[&top.join(name)].old.clone();
    assert_eq!(["A.java", "B.java", "C.java"].map(old), [Some(A.replace('1', "0")), None, Some("class C {}\n".into())]);
}

#[test]
fn converted_line_ends_are_no_change() {
    assert!(changed_lines(A, &A.replace('\n', "\r\n")).is_empty());
}

const TESTS: [(&str, &str); 4] = [
    (
        "test/p/CartTest.java",
        "package p;\nimport org.junit.*;\nclass CartTest extends Base {\n int size = 1;\n\
         @Before void prepare() { reset(); }\n @Test void adds() { fill(1); }\n\
         @Test void loads() { read(\"cart.json\"); }\n @Test void pays() { Bank.open(); }\n void fill(int n) { n++; }\n}",
    ),
    ("test/p/Base.java", "package p;\nabstract class Base {\n @Test void inherited() { check(2); }\n}"),
    ("test/p/Bank.java", "package p;\nclass Bank {\n static int limit = 3;\n static void open() { log(4); }\n}"),
    ("test/p/TaxTest.java", "package p;\nclass TaxTest {\n @Test void rounds() { list(\"/golden\"); }\n}"),
];

/// The tests that count as changed when `from` becomes `to` in one file.
fn changed_tests(path: &str, from: &str, to: &str) -> String {
    let (_dir, top) = tree(&[&TESTS[..], &[("src/A.java", A)]].concat());
    let old = TESTS.iter().find(|file| file.0 == path).map(|file| file.1.to_owned());
    fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
    fs::write(top.join(path), old.as_deref().unwrap_or_default().replace(from, to)).unwrap();
    let mut change = Change::default();
    change.file(&top.join(path)).old = old;
    let options = BuildOptions { sources: vec![top.join("src")], tests: vec![top.join("test")], ..Default::default() };
    let Some(changed) = ChangedTests::of(&change, &locate(&top, &options).unwrap()) else { return Default::default() };
    let mut methods = vec!["adds", "loads", "pays", "inherited", "rounds"];
    methods.extend(to.contains("added").then_some("added"));
    let class = |method| if method == "rounds" { "p.TaxTest" } else { "p.CartTest" };
    let names: Vec<String> = methods.iter().map(|&method| format!("{}#{method}", class(method))).collect();
    let flags = changed.among(methods.iter().zip(&names).map(|(&method, name)| (class(method), name.as_str())));
    let methods: Vec<&str> = methods.into_iter().zip(flags).filter(|it| it.1).map(|it| it.0).collect();
    methods.join(" ")
}

#[test]
fn a_test_is_changed_if_its_code_or_what_it_names_is() {
    let [cart, base, bank, _] = TESTS.map(|file| file.0);
    let all = "adds loads pays inherited";
    let cases = [
        (cart, "import org.junit.*;", "import org.junit.*;\nimport a.B; // why\n", ""),
        (cart, "fill(1)", "fill(2)", "adds"),
        (cart, "n++", "n--", "adds"),
        (cart, " void fill", " @Test void added() { help(); } void help() {} void fill", "added"),
        (cart, "@Test void pays() { Bank.open(); }", "", "pays"),
        (cart, "reset()", "clear()", all),
        (cart, "size = 1", "size = 2", all),
        (base, "check(2)", "check(3)", "inherited"),
        (bank, "log(4)", "log(5)", "pays"),
        (bank, "limit = 3", "limit = 4", "pays"),
        ("test/cart.json", "", "{}", "loads"),
        ("test/junit-platform.properties", "", "a = b", "adds loads pays inherited rounds"),
        ("test/golden/7.txt", "", "7", "rounds"),
        ("test/README.md", "", "cart", ""),
        ("notes.txt", "", "cart", ""),
        (cart, "import org.junit.*;", "import org.junit.Test;\nimport org.junit.Before;", ""),
        (cart, "import org.junit.*;", "import org.junit.*;\nimport fake.Bank;", "pays"),
        (cart, "import org.junit.*;", "import org.testng.annotations.*;", all),
    ];
    for (path, from, to, expected) in cases {
        assert_eq!(changed_tests(path, from, to), expected, "{from} → {to}");
    }
}

#[test]
fn the_base_of_a_patch_has_each_file_as_it_was_stored() {
    let now = [
        ("src/A.java", &*A.replace('\n', "\r\n")),
        ("src/New.java", "class New {}\n"),
        ("test/rates.csv", "1\n3"),
        ("test/b.txt", "x"),
    ];
    let (_dir, top) = tree(&now);
    let patch = format!(
        "--- a/src/A.java\n+++ b/src/A.java\n{HUNK}--- /dev/null\n+++ b/src/New.java\n@@ -0,0 +1 @@\n+class New {{}}\n\
         --- a/test/rates.csv\n+++ b/test/rates.csv\n@@ -1,2 +1,2 @@\n 1\n-2\n+3\n\
         --- a/test/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n\
         diff --git a/test/a.txt b/test/b.txt\nrename from test/a.txt\nrename to test/b.txt\n"
    );
    let options = BuildOptions { sources: vec![top.join("src")], tests: vec![top.join("test")], ..Default::default() };
    let layout = locate(&top, &options).unwrap();
    let base = undo(&top, &patch).unwrap().restore(&layout, &options).unwrap();
    let files = ["src/A.java", "src/New.java", "test/rates.csv", "test/gone.txt", "test/a.txt", "test/b.txt"];
    let expected = [Some(&*now[0].1.replace('1', "0")), None, Some("1\n2"), Some("old\n"), Some("x"), None]
        .map(|it| it.map(str::to_owned));
    assert_eq!(files.map(|file| fs::read_to_string(base.root.join(file)).ok()), expected);
    assert_eq!(base.options.sources, [base.root.join("src")]);

    let binary = "diff --git a/test/b.txt b/test/b.txt\nGIT binary patch\nliteral 3\nKcmZQz\n\n";
    assert!(undo(&top, patch).unwrap().can_restore(&layout) && !undo(&top, binary).unwrap().can_restore(&layout));
}

#[test]
fn restoring_a_base_writes_through_no_link() {
    let ((_dir, top), (_other, outside)) = (tree(&[("src/A.java", A)]), tree(&[("app.properties", "new\n")]));
    crate::sys::files::symlink(&outside, top.join("config")).unwrap();
    let change =
        undo(&top, "--- a/config/app.properties\n+++ b/config/app.properties\n@@ -1 +1 @@\n-old\n+new\n").unwrap();
    let options = BuildOptions { sources: vec![top.join("src")], ..Default::default() };
    change.restore(&locate(&top, &options).unwrap(), &options).unwrap();
    assert_eq!(fs::read_to_string(outside.join("app.properties")).unwrap(), "new\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn undoing_a_patch_gives_the_old_text_and_the_added_lines(
        old in "((-- a|\\+\\+ b|@@ c|d|e)\n){1,12}", new in "((-- a|\\+\\+ b|@@ c|d|e)\n){1,12}", context in 0..4usize,
    ) {
        prop_assume!(old != new);
        let (_dir, top) = tree(&[("A.java", &new)]);
        let diff = similar::TextDiff::from_lines(&old, &new);
        let patch = diff.unified_diff().context_radius(context).header("a/A.java", "b/A.java").to_string();
        let change = undo(&top, patch).unwrap();
        let inserted = diff.iter_all_changes().filter(|it| it.old_index().is_none()).filter_map(|it| it.new_index());
        prop_assert_eq!(added(&change, &top.join("A.java")), inserted.collect::<Vec<_>>());
        prop_assert_eq!(change.files[&top.join("A.java")].old.as_ref(), Some(&old));
    }
}
