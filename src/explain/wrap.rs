//! Breaks the long lines of a new test, since a build's style check may refuse them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::Regex;

use crate::java::SourceFile;

/// Style guides allow at least the first of these widths, and few allow more than the second.
const NARROWEST: usize = 80;
const WIDEST: usize = 120;
/// A tab counts as narrow in existing lines and as wide in new ones, so that new ones fit under either setting.
const NARROW_TAB: usize = 4;
const WIDE_TAB: usize = 8;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|/[/*].*|^\s*\*.*| (=|->|\+|&&|\|\||throws) |\w+|."#)
        .expect("the pattern is valid")
});
/// One character of a string literal, however it is written.
static CHARACTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\u+\w{4}|\\[0-7]{1,3}|\\.|.").expect("the pattern is valid"));

/// How wide a line may be beside those of these `files`. Style checks pass over imports and links.
pub(super) fn usual_width(files: &[&SourceFile]) -> usize {
    let lines = files.iter().flat_map(|file| file.text().lines());
    let checked = lines.filter(|line| !line.starts_with("import ") && !line.contains("://"));
    checked.map(|line| columns(line, NARROW_TAB)).max().unwrap_or(0).clamp(NARROWEST, WIDEST)
}

/// The `line` in parts of at most that `width`, as far as Java allows. Later parts are indented by two more `level`s.
pub(super) fn wrap(line: &str, level: &str, width: usize) -> Vec<String> {
    let indent = format!("{}{level}{level}", &line[..line.len() - line.trim_start().len()]);
    let (mut parts, mut rest) = (Vec::new(), line.to_owned());
    let fits = |text: &str| columns(text, WIDE_TAB) <= width;
    while !fits(&rest) {
        let Some((head, tail)) = between_tokens(&rest, fits).or_else(|| within_string(&rest, fits)) else { break };
        parts.push(head);
        rest = format!("{indent}{tail}");
    }
    parts.push(rest);
    parts
}

fn columns(line: &str, tab: usize) -> usize {
    line.chars().map(|c| if c == '\t' { tab } else { 1 }).sum()
}

/// Breaks at the last of the places that lie within the fewest brackets.
fn between_tokens(line: &str, fits: impl Fn(&str) -> bool) -> Option<(String, String)> {
    let (mut depth, mut places) = (0, Vec::new());
    for token in TOKEN.find_iter(line) {
        let (before, after) = (&line[..token.start()], &line[token.end()..]);
        depth += i32::from(matches!(token.as_str(), "(" | "{")) - i32::from(matches!(token.as_str(), ")" | "}"));
        let place = match token.as_str() {
            "," | " = " | " -> " => token.end(),
            "(" if !after.starts_with(')') => token.end(),
            "." if before.ends_with(')') => token.start(),
            " + " | " && " | " || " | " throws " => token.start(),
            _ => continue,
        };
        let (head, tail) = (line[..place].trim_end(), line[place..].trim_start());
        places.extend((!head.is_empty() && !tail.is_empty() && fits(head)).then_some((Reverse(depth), head, tail)));
    }
    let (_, head, tail) = places.into_iter().max_by_key(|&(depth, head, _)| (depth, head.len()))?;
    Some((head.to_owned(), tail.to_owned()))
}

/// Makes a sum of the line's first string literal on which no method is called.
fn within_string(line: &str, fits: impl Fn(&str) -> bool) -> Option<(String, String)> {
    let token = TOKEN.find_iter(line).find(|it| it.as_str().starts_with('"') && !line[it.end()..].starts_with('.'))?;
    let (start, end) = (token.start() + 1, token.end() - 1);
    let places = CHARACTER.find_iter(line.get(start..end)?).skip(1).map(|it| start + it.start());
    let place = places
        .take_while(|&at| fits(&format!("{}\"", &line[..at])))
        .max_by_key(|&at| (line[..at].ends_with(' '), at))?;
    Some((format!("{}\"", &line[..place]), format!("+ \"{}", &line[place..])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(line: &str) -> String {
        wrap(line, " ", 30).join("|")
    }

    #[test]
    fn a_long_line_breaks_outside_as_many_brackets_as_it_can() {
        assert_eq!(wrapped("check(1, f(2, 3));"), "check(1, f(2, 3));");
        assert_eq!(wrapped("assertEquals(1.5, cart.total(2, 3));"), "assertEquals(1.5,|  cart.total(2, 3));");
        assert_eq!(wrapped("Oops thrown = throwsIt(() -> f(1));"), "Oops thrown =|  throwsIt(() -> f(1));");
        assert_eq!(wrapped("assertThat(cart.total()).isEqualTo(3);"), "assertThat(cart.total())|  .isEqualTo(3);");
        assert_eq!(wrapped("void addsTheItem() throws Exception {"), "void addsTheItem()|  throws Exception {");
    }

    #[test]
    fn a_string_keeps_its_value_and_a_comment_its_line() {
        assert_eq!(
            wrapped(r#"f("one, two (three) and four = five", ',');"#),
            r#"f(|  "one, two (three) and four "|  + "= five", ',');"#
        );
        assert_eq!(
            wrapped(r#""aaaaaaaaaaaaaaaaaaaaaaaaaa\u00e9\\b");"#),
            r#""aaaaaaaaaaaaaaaaaaaaaaaaaa"|  + "\u00e9\\b");"#
        );
        for whole in [r#""one two three four five six seven".length();"#, "f(); // One, two, three, four and five."] {
            assert_eq!(wrapped(whole), whole);
        }
    }

    #[test]
    fn the_width_is_that_of_the_longest_line_that_a_check_would_see() {
        let width = |text: String| usual_width(&[&SourceFile::from_text("T.java", text)]);
        let long = "x".repeat(96);
        assert_eq!(width(format!("import {long}{long};\n// https://{long}\n\t{long}\r\n")), 100);
        assert_eq!((width("x".to_owned()), width(long.repeat(2))), (80, 120));
    }
}
