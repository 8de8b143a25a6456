//! Whether a commit's message says that it fixes a bug.

const FAULTS: &str = "fix fixes fixed fixing bugfix hotfix bug bugs defect regression npe nullpointerexception crash \
                      crashes incorrect incorrectly wrong broken";
/// What gets fixed without being a bug in the program.
const CHORES: &str = "typo typos spelling javadoc javadocs doc docs documentation comment comments readme checkstyle \
                      findbugs spotbugs pmd sonar lint style formatting indentation whitespace warning warnings \
                      build compilation compile conflict conflicts flaky feat feature refactor refactoring cleanup";

/// Only the subject counts, since a body often says "Fixes #12" of any change. A merge has its title below that.
pub(super) fn names_a_fix(message: &str) -> bool {
    let title_lines = if message.starts_with("Merge ") { 2 } else { 1 };
    let title = message.lines().filter(|line| !line.trim().is_empty()).take(title_lines);
    let words: Vec<&str> = title.flat_map(|line| line.split(|c: char| !c.is_ascii_alphabetic())).collect();
    let has = |list: &str| list.split_whitespace().any(|it| words.iter().any(|word| word.eq_ignore_ascii_case(it)));
    has(FAULTS) && !has(CHORES)
}
