use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::*;

/// A real repository, whose commits are made on given days.
pub(crate) struct Repository(TempDir);

impl Repository {
    pub(crate) fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git(0, &["init", "--quiet", "--initial-branch=main"]);
        repository
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn git(&self, day: u32, arguments: &[&str]) {
        let date = format!("{} +0000", 1_600_000_000 + day * 86_400);
        let mut git = Command::new("git");
        git.current_dir(self.path()).env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]);
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path().join(path)).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, &text.replace(old, new));
    }

    pub(crate) fn commit(&self, day: u32, message: &str) {
        self.git(day, &["add", "--all"]);
        self.git(day, &["commit", "--quiet", "--allow-empty", "--message", message]);
    }

    /// The activity of the method whose header has `name`, in the file as it is now.
    fn method(&self, path: &str, name: &str) -> Activity {
        let text = fs::read_to_string(self.path().join(path)).unwrap();
        let start = text.lines().position(|line| line.contains(&format!(" {name}("))).unwrap();
        let length = text.lines().skip(start).position(|line| line.trim() == "}").unwrap();
        let history = History::of_checkout(self.path(), &["shop/Cart.java", path], None).unwrap();
        history.as_of(0).file(path).lines(start as u32 + 1..(start + length) as u32 + 2)
    }
}

const CART: &str = "class Cart {
  int total(int a) {
    int sum = a + 1;
    return sum;
  }
  int count(int b) {
    int size = b * 2;
    return size;
  }
}
";

fn with_cart() -> Repository {
    let repository = Repository::new();
    repository.write("shop/Cart.java", CART);
    repository.commit(0, "Add a cart");
    repository
}

/// Its changes, its fixes, its age and the days since its last change.
fn counts(activity: &Activity) -> (u32, u32, f64, f64) {
    (activity.changes.all, activity.fixes.all, activity.age.days, activity.last_change.unwrap().days)
}

#[test]
fn each_method_has_its_own_changes_and_fixes_and_ages_count_from_the_newest_commit() {
    let repository = with_cart();
    repository.edit("shop/Cart.java", "a + 1", "a + 2");
    repository.commit(10, "Fix the total");
    repository.edit("shop/Cart.java", "class Cart {\n", "class Cart {\n  int first() {\n    return 7;\n  }\n");
    repository.commit(370, "Add a method");
    repository.commit(400, "Release");
    let of = |name| repository.method("shop/Cart.java", name);
    assert_eq!(counts(&of("total")), (2, 1, 400.0, 390.0));
    assert_eq!(counts(&of("count")), (1, 0, 400.0, 400.0));
    assert_eq!(counts(&of("first")), (1, 0, 30.0, 30.0));
    let Tally { by_days, last_year, .. } = of("total").fixes;
    assert!((by_days - 0.477).abs() < 0.001 && last_year == 0, "{by_days}");
}

#[test]
fn a_method_keeps_its_history_when_it_and_its_file_are_renamed() {
    let repository = with_cart();
    repository.edit("shop/Cart.java", "a + 1", "a + 2");
    repository.commit(1, "Fix the total");
    repository.git(2, &["mv", "shop", "the störe"]);
    repository.commit(2, "Move");
    repository.edit("the störe/Cart.java", "total", "price");
    repository.commit(3, "Rename");
    assert_eq!(counts(&repository.method("the störe/Cart.java", "price")), (3, 1, 3.0, 0.0));
}

#[test]
fn sweeping_commits_comments_and_indentation_are_no_changes() {
    let repository = with_cart();
    (0..30).for_each(|number| repository.write(&format!("C{number}.java"), &format!("class C{number} {{}}")));
    repository.edit("shop/Cart.java", "    int sum", "    final\n    int sum");
    repository.commit(1, "Fix everything");
    repository.edit("shop/Cart.java", "    return sum;", "    // All of it.\n\treturn   sum;");
    repository.commit(2, "Explain");
    assert_eq!(counts(&repository.method("shop/Cart.java", "total")), (1, 0, 2.0, 2.0));
}

#[test]
fn a_merged_branch_is_one_change_that_its_title_describes() {
    let repository = with_cart();
    repository.git(1, &["checkout", "--quiet", "-b", "topic"]);
    for (day, old, new) in [(1, "b * 2", "b * 3"), (2, "b * 3", "b * 4")] {
        repository.edit("shop/Cart.java", old, new);
        repository.commit(day, "Try");
    }
    repository.git(3, &["checkout", "--quiet", "main"]);
    repository.git(3, &["merge", "--no-ff", "topic", "--message", "Merge pull request #1\n\nFix the count"]);
    assert_eq!(counts(&repository.method("shop/Cart.java", "count")), (2, 1, 3.0, 0.0));
}

#[test]
fn uncommitted_work_is_the_newest_change() {
    let repository = with_cart();
    repository.commit(50, "Release");
    repository.edit("shop/Cart.java", "    return sum;", "    sum++;\n    sum++;\n    sum++;\n    return sum;");
    repository.write("shop/New.java", &CART.replace("Cart", "New"));
    assert_eq!(counts(&repository.method("shop/Cart.java", "total")), (2, 0, 50.0, 0.0));
    assert_eq!(counts(&repository.method("shop/Cart.java", "count")), (1, 0, 50.0, 50.0));
    assert_eq!(counts(&repository.method("shop/New.java", "count")), (1, 0, 0.0, 0.0));
}

#[test]
fn a_folder_inside_the_repository_sees_the_same_history() {
    let repository = with_cart();
    repository.write("other/New.java", "class New {}");
    let read = |sources| History::of_checkout(&repository.path().join("shop"), sources, None);
    let history = read(&["Cart.java", "../other/New.java"]).unwrap();
    let changes = |path| history.as_of(0).file(&history.path_of(path)).activity.last_change.map(|ago| ago.commits);
    assert_eq!(["Cart.java", "../other/New.java"].map(changes), [Some(1), Some(0)]);
    assert_eq!(read(&["../other/New.java"]).unwrap_err(), Lack::Untracked);
    // Work on a file that is no source is no change.
    assert_eq!(read(&["Cart.java"]).unwrap().commits.len(), 1);
}

#[test]
fn settings_for_diffs_change_nothing() {
    let repository = with_cart();
    repository.edit("shop/Cart.java", "a + 1", "a + 2");
    repository.commit(1, "Fix the total");
    let before = repository.method("shop/Cart.java", "total");
    for (name, value) in [("diff.context", "9"), ("diff.interHunkContext", "9"), ("color.ui", "always")] {
        repository.git(1, &["config", name, value]);
    }
    repository.write(".gitattributes", "*.java -diff");
    assert_eq!(repository.method("shop/Cart.java", "total"), before);
}

#[test]
fn what_is_lacking_is_told() {
    let lack = |folder: &Path| History::of_checkout(folder, &["shop/Cart.java"], None).unwrap_err();
    let (repository, elsewhere) = (with_cart(), tempfile::tempdir().unwrap());
    assert_eq!(lack(elsewhere.path()), Lack::NoRepository);
    assert_eq!(lack(Repository::new().path()), Lack::NoCommits);
    repository.edit("shop/Cart.java", "a + 1", "a + 2");
    repository.commit(1, "Fix the total");
    let (url, clone) = (format!("file://{}", repository.path().display()), elsewhere.path().join("clone"));
    repository.git(1, &["clone", "--quiet", "--depth=1", &url, clone.to_str().unwrap()]);
    assert_eq!(lack(&clone), Lack::Shallow);
}

#[test]
fn a_cache_gives_the_same_history_whether_it_is_behind_or_damaged() {
    let (repository, cache) = (with_cart(), tempfile::tempdir().unwrap());
    (1..100).for_each(|day| repository.git(day, &["commit", "--quiet", "--allow-empty", "--message", "Wait"]));
    let read =
        |cache| format!("{:?}", History::of_checkout(repository.path(), &["shop/Cart.java"], cache).unwrap().commits);
    assert_eq!(read(Some(cache.path())), read(None));
    repository.edit("shop/Cart.java", "a + 1", "a + 2");
    repository.commit(100, "Fix the total");
    let expected = read(None);
    assert_eq!(read(Some(cache.path())), expected);

    let file = fs::read_dir(cache.path()).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, "damaged").unwrap();
    assert_eq!(read(Some(cache.path())), expected);

    // Without the first version of the file, only the cache knows what the commits changed.
    let blob = Git { dir: repository.path(), remedy: "" }.answer(&["rev-parse", "HEAD~:shop/Cart.java"]);
    let blob = blob.unwrap().unwrap();
    fs::remove_file(repository.path().join(".git/objects").join(&blob[..2]).join(&blob[2..])).unwrap();
    assert_eq!(read(Some(cache.path())), expected);
    assert_eq!(History::of_checkout(repository.path(), &["shop/Cart.java"], None).unwrap_err(), Lack::Partial);
}

#[test]
fn only_a_subject_that_names_a_bug_makes_a_fix() {
    let fixes = ["Fix the total", "fix(core): empty carts", "NPE on checkout", "Merge branch 'bugfix/total'"];
    let others = ["Fix a typo", "Add a prefix", "Add carts\n\nFixes #12", "Debug output", "feat: fixed prices", ""];
    assert_eq!((fixes.map(message::names_a_fix), others.map(message::names_a_fix)), ([true; 4], [false; 6]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_line_is_followed_to_the_commit_that_wrote_it(
        edits in prop::collection::vec(prop::collection::vec((0..40_usize, 1..4_usize), 1..4), 2..6),
    ) {
        // Each line is unique, and has the day on which it was written. A day only adds lines, or only removes some.
        let repository = Repository::new();
        let mut lines: Vec<(usize, usize)> = (0..40).map(|number| (0, number)).collect();
        let mut numbers = 40..;
        for (day, edits) in [Vec::new()].iter().chain(&edits).enumerate() {
            for &(at, count) in edits {
                let at = at % (lines.len() - 3);
                match day % 2 {
                    0 => _ = lines.drain(at..at + count),
                    _ => _ = lines.splice(at..at, numbers.by_ref().take(count).map(|number| (day, number))),
                }
            }
            repository.write("A.java", &String::from_iter(lines.iter().map(|(_, number)| format!("f{number}();\n"))));
            repository.commit(day as u32, "Edit");
        }
        let history = History::of_commits(repository.path()).unwrap();
        let past = history.as_of(0);
        for (line, (day, _)) in (1..).zip(lines) {
            let activity = past.file("A.java").lines(line..line + 1);
            prop_assert_eq!((activity.age.days, activity.changes.all), ((edits.len() - day) as f64, 1));
        }
    }
}
