//! Parses the two sides of a pair, completing a line such as `if (x) {` until it is Java.

use super::Pair;
use crate::java::{Kind, SourceFile, Tree};
use crate::mutate::patterns::Term;

/// Stands for the code that a line leaves out. It starts with `$`, so it becomes a variable.
const GAP: &str = "$_";

/// Text to put before and after a fragment.
type Frame = (&'static str, &'static str);

const STATEMENTS: Frame = ("class A { A() { ", "\n} }");
const MEMBERS: Frame = ("class A { ", "\n}");
const ARGUMENTS: Frame = ("class A { A() { $_(", "\n); } }");
const PARAMETERS: Frame = ("class A { void $_(", "\n) {} }");
const CASES: Frame = ("class A { A() { switch ($_) { ", "\n} } }");
const FILE: Frame = ("", "");

const MEMBER_WORDS: &[&str] = &[
    "public",
    "protected",
    "private",
    "static",
    "abstract",
    "volatile",
    "transient",
    "native",
    "void",
    "class",
    "interface",
    "enum",
    "throws",
    "extends",
    "implements",
    "default",
];

/// The fixed and the buggy side, in the first frame that suits both.
pub(super) fn parse(pair: &Pair) -> Option<[Term; 2]> {
    let [fixed, buggy] = [&pair.fixed, &pair.buggy].map(|text| Fragment::of(text));
    let frames: &[Frame] = match [fixed.first_word(), buggy.first_word()] {
        ["package" | "import", _] => &[FILE],
        ["case", _] => &[CASES],
        words if words.iter().any(|word| MEMBER_WORDS.contains(word)) || fixed.code.starts_with('@') => {
            &[MEMBERS, PARAMETERS, CASES]
        }
        _ if fixed.code.ends_with(',') => &[ARGUMENTS, STATEMENTS, PARAMETERS, MEMBERS],
        _ => &[STATEMENTS, MEMBERS, ARGUMENTS, PARAMETERS],
    };
    frames.iter().find_map(|frame| Some([fixed.parse(*frame)?, buggy.parse(*frame)?]))
}

/// Code without its comments, and the brackets that it leaves unmatched.
struct Fragment {
    code: String,
    unopened: Vec<char>,
    unclosed: Vec<char>,
}

impl Fragment {
    fn of(text: &str) -> Self {
        let mut fragment = Self { code: String::new(), unopened: Vec::new(), unclosed: Vec::new() };
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let until = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| at + 2 + end.len());
            let (length, is_comment) = match first {
                '/' if rest.starts_with("//") => (until("\n"), true),
                '/' if rest.starts_with("/*") => (until("*/"), true),
                '"' if rest.starts_with("\"\"\"") => (quoted(rest, "\"\"\""), false),
                '"' | '\'' => (quoted(rest, &rest[..1]), false),
                _ => (first.len_utf8(), false),
            };
            match first {
                '(' | '[' | '{' => fragment.unclosed.push(first),
                ')' | ']' | '}' if fragment.unclosed.pop().is_none() => fragment.unopened.push(first),
                _ => {}
            }
            fragment.code.push_str(if is_comment { " " } else { &rest[..length] });
            rest = &rest[length..];
        }
        Self { code: fragment.code.trim().to_owned(), ..fragment }
    }

    fn first_word(&self) -> &str {
        self.code.trim_start_matches(['}', ' ']).split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
    }

    fn parse(&self, frame: Frame) -> Option<Term> {
        let body = format!("{}{}{}", self.opening(frame), self.code, self.closing(frame));
        let endings: &[&str] = match (frame, body.chars().next_back()) {
            (ARGUMENTS | PARAMETERS | FILE, _) | (_, Some(';') | None) => &[""],
            (_, Some('}')) => &["", ";"],
            (MEMBERS, _) if body.starts_with('@') => &[" void $_() {}", " {}", ";"],
            (MEMBERS, _) => &[" {}", ";"],
            _ => &[";", " {}"],
        };
        endings.iter().find_map(|ending| {
            let source = SourceFile::from_text("A.java", format!("{}{body}{ending}{}", frame.0, frame.1));
            let tree = Tree::parse(&source).ok()?;
            let classes = tree.root(&source).children().filter(|node| node.kind() != Kind::ImportDeclaration);
            Some(Term::node(Kind::ClassBody, classes.map(Term::of).collect::<Option<Vec<_>>>()?))
        })
    }

    /// What the code continues.
    fn opening(&self, frame: Frame) -> String {
        let opener = |bracket: &char| match (bracket, self.first_word()) {
            (')', _) if frame == MEMBERS => "void $_(",
            (')', _) if self.code.ends_with('{') && self.unopened.len() == 1 => "if (",
            (')', _) => "$_(",
            (']', _) => "$_[",
            (_, "else") => "if ($_) {",
            (_, "catch" | "finally") => "try {",
            (_, "while") => "do {",
            _ if self.unopened.contains(&')') => "new $_() {",
            _ => "{",
        };
        let lead = match (self.code.chars().next(), self.first_word()) {
            (Some('}'), _) => "",
            (_, "else") => "if ($_) {} ",
            (_, "catch" | "finally") => "try {} ",
            (_, "throws") => "void $_() ",
            (_, "extends" | "implements") => "class $_ ",
            (Some(':'), _) => "$_ ? $_ ",
            _ if self.code.starts_with("++") || self.code.starts_with("--") => "",
            (Some('.' | ',' | '?' | '+' | '*' | '/' | '%' | '&' | '|' | '^' | '='), _) => "$_ ",
            _ => "",
        };
        self.unopened.iter().rev().map(opener).chain([lead]).collect()
    }

    /// What the code goes on to.
    fn closing(&self, frame: Frame) -> String {
        let mut text = match self.code.chars().next_back() {
            _ if self.code.ends_with("++") || self.code.ends_with("--") => String::new(),
            Some(',') if frame == PARAMETERS || frame == MEMBERS && self.unclosed == ['('] && !self.has_value() => {
                format!(" {GAP} {GAP}")
            }
            Some('?') => format!(" {GAP} : {GAP}"),
            Some('.') => format!("{GAP}()"),
            Some(',' | '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '=' | ':') => format!(" {GAP}"),
            _ if self.code.starts_with('?') && !self.code.contains(':') => format!(" : {GAP}"),
            _ => String::new(),
        };
        text.extend(self.unclosed.iter().rev().map(|bracket| match bracket {
            '(' => ')',
            '[' => ']',
            _ => '}',
        }));
        if self.first_word() == "try" && self.unclosed == ['{'] {
            text.push_str(" finally {}");
        }
        text
    }

    /// Whether its open parenthesis holds arguments, and not parameters.
    fn has_value(&self) -> bool {
        self.code.starts_with('@') || self.code.contains('=')
    }
}

/// The length of the literal that `text` starts with.
fn quoted(text: &str, quote: &str) -> usize {
    let mut is_escaped = false;
    let end = text.char_indices().skip(quote.len()).find(|&(at, character)| {
        let ends = !is_escaped && text[at..].starts_with(quote);
        is_escaped = !is_escaped && character == '\\';
        ends
    });
    end.map_or(text.len(), |(at, _)| at + quote.len())
}
