//! The language level of tests. A build does not record it, and it may be later than the main code's.

use std::fs;
use std::path::Path;

use super::TestSuite;

/// Options that fix the language level, each followed by its value.
const LEVELS: [&str; 5] = ["--release", "-source", "--source", "-target", "--target"];
/// The major version of a class file exceeds its Java release by this.
const MAJOR_OFFSET: u16 = 44;

/// The main code's `options` for javac, at the level of the suite's classes if that is later.
pub(super) fn for_tests(options: &[String], suite: &TestSuite) -> Vec<String> {
    let files = || suite.classes.iter().map(|class| class.replace('.', "/") + ".class");
    let folders = suite.classpath.iter().filter(|entry| entry.is_dir());
    let releases = folders.filter_map(|folder| files().find_map(|file| release(&folder.join(file))));
    raised(options, releases.max().unwrap_or(0))
}

/// For tests that use more than their level offers, as those compiled with `-target` in place of `--release` can.
pub(crate) fn without_level(options: &[String]) -> Vec<String> {
    let is_level = |at: usize| LEVELS.contains(&options[at].split('=').next().unwrap_or_default());
    let is_value = |at: usize| at > 0 && LEVELS.contains(&&*options[at - 1]);
    (0..options.len()).filter(|&at| !is_level(at) && !is_value(at)).map(|at| options[at].clone()).collect()
}

fn release(class: &Path) -> Option<u16> {
    u16::from_be_bytes(*fs::read(class).ok()?.get(6..)?.first_chunk()?).checked_sub(MAJOR_OFFSET)
}

fn raised(options: &[String], release: u16) -> Vec<String> {
    // What stands before the level in the word at a position, and that level.
    let level = |at: usize| {
        let (flag, value) = match options[at].split_once('=') {
            Some((flag, value)) => (flag, value),
            None => (&*options[at.checked_sub(1)?], &*options[at]),
        };
        let number: u16 = value.trim_start_matches("1.").parse().ok().filter(|_| LEVELS.contains(&flag))?;
        Some((options[at].strip_suffix(value)?, number))
    };
    let is_later = (0..options.len()).filter_map(level).all(|(_, number)| number < release);
    let word = |at| level(at).filter(|_| is_later).map_or(options[at].clone(), |(flag, _)| format!("{flag}{release}"));
    (0..options.len()).map(word).collect()
}

#[test]
fn only_a_later_level_replaces_that_of_the_main_code() {
    let at = |options: &str, release| raised(&Vec::from_iter(options.split(' ').map(String::from)), release).join(" ");
    assert_eq!(at("-g --release 11 -Xmaxerrs 5", 17), "-g --release 17 -Xmaxerrs 5");
    assert_eq!(at("-source 1.8 --target=8 -Akey=8", 11), "-source 11 --target=11 -Akey=8");
    assert_eq!(at("-source 1.8 -target 11", 11), "-source 1.8 -target 11");
    assert_eq!(at("--release 11", 8), "--release 11");
}
