//! The `pitest { }` blocks of a build's Groovy and Kotlin scripts. Scripts are programs, so only literals are read.

use std::path::Path;

use super::PitSetting;
use crate::project::layout::folder;
use crate::project::paths;

const PLUGIN: &str = "info.solidsoft.pitest";
/// The words that only make a list or set a property, and so leave the literals around them as they are.
const PLUMBING: &str = "set add addAll value listOf setOf arrayListOf hashSetOf mutableListOf mutableSetOf emptyList \
                        emptySet toList toSet as List Set String BigDecimal toBigDecimal";

#[derive(Debug, PartialEq, Eq)]
enum Token {
    Word(String),
    /// A string; `None` if it holds an expression.
    Text(Option<String>),
    Symbol(char),
}

use Token::{Symbol, Text, Word};

pub(super) fn settings(root: &Path) -> Option<Vec<PitSetting>> {
    let skip = |path: &Path| paths::is_hidden(path) || ["build", "node_modules"].iter().any(|it| path.ends_with(it));
    let mut scripts = paths::walk(root, skip).files;
    scripts.retain(|file| [".gradle", ".gradle.kts"].iter().any(|end| file.to_string_lossy().ends_with(end)));
    scripts.sort_by_key(|file| file.components().count());
    let (mut found, mut is_used) = (Vec::new(), false);
    for script in scripts {
        let (tokens, file) = (tokens(&folder::read(&script)), paths::relative(root, &script));
        is_used |= tokens.contains(&Text(Some(PLUGIN.to_owned())));
        let own = assignments(&tokens).into_iter();
        found.extend(own.map(|(name, values)| PitSetting { name, values, file: file.clone() }));
    }
    (is_used || !found.is_empty()).then_some(found)
}

/// Each property that the script sets, with its values if they are literals.
fn assignments(tokens: &[Token]) -> Vec<(String, Option<Vec<String>>)> {
    let mut found = Vec::new();
    for start in 0..tokens.len() {
        let is_task = matches!(&tokens[..start], [.., Word(owner), Symbol('.')] if owner == "tasks");
        match &tokens[start..] {
            [Word(name), Symbol('{'), body @ ..] if name == "pitest" && !is_task => read_block(body, true, &mut found),
            [Word(name), Symbol('.'), rest @ ..] if name == "pitest" && !is_task && is_assignment(rest) => {
                read_statement(&rest[..statement_end(rest)], true, &mut found)
            }
            [Word(name), rest @ ..] if name == "PitestPluginExtension" => {
                let mut line = rest.iter().take_while(|token| **token != Symbol('\n'));
                if let Some(brace) = line.position(|token| *token == Symbol('{')) {
                    read_block(&rest[brace + 1..], true, &mut found);
                }
            }
            _ => {}
        }
    }
    found
}

fn is_assignment(statement: &[Token]) -> bool {
    match statement {
        [Word(_), Symbol('=' | '+'), ..] => true,
        [Word(_), Symbol('.'), Word(method), ..] => is_plumbing(method),
        _ => false,
    }
}

/// Reads statements up to the closing brace. Those that are not `certain` to run count as computed.
fn read_block(mut body: &[Token], certain: bool, found: &mut Vec<(String, Option<Vec<String>>)>) {
    loop {
        let (statement, rest) = body.split_at(statement_end(body));
        read_statement(statement, certain, found);
        match rest {
            [Symbol('\n' | ';'), rest @ ..] => body = rest,
            _ => return,
        }
    }
}

fn read_statement(statement: &[Token], certain: bool, found: &mut Vec<(String, Option<Vec<String>>)>) {
    match statement {
        [Word(name), ..] if ["def", "val", "var"].contains(&name.as_str()) => {}
        [Word(name), ..] if ["if", "else", "when", "for"].contains(&name.as_str()) => {
            let opens =
                |token: &Token| matches!(token, Symbol('{' | ')' | '\n' | ';')) || *token == Word("else".into());
            let starts = (1..statement.len()).filter(|&at| opens(&statement[at - 1]));
            for inner in starts.map(|at| &statement[at..]).filter(|inner| is_assignment(inner)) {
                read_statement(&inner[..1], false, found);
            }
        }
        [Word(name), Symbol('.'), rest @ ..] if name == "it" => read_statement(rest, certain, found),
        [Word(name), rest @ ..] => found.push((name.clone(), literals(rest).filter(|_| certain))),
        _ => {}
    }
}

/// The position of the line end or the bracket that ends the first statement.
fn statement_end(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let ends = |(at, token): (usize, &Token)| {
        let goes_on = matches!(&tokens[..at], [.., Symbol('=' | ',' | '+')]);
        match token {
            Symbol('(' | '[' | '{') => depth += 1,
            Symbol(')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        depth < 0 || depth == 0 && !goes_on && matches!(token, Symbol('\n' | ';'))
    };
    tokens.iter().enumerate().position(ends).unwrap_or(tokens.len())
}

fn literals(expression: &[Token]) -> Option<Vec<String>> {
    let mut values = Vec::new();
    for (at, token) in expression.iter().enumerate() {
        match token {
            Text(text) => values.push(text.clone()?),
            Word(word) if word == "true" || word == "false" || word.parse::<f64>().is_ok() => values.push(word.clone()),
            Word(word) if is_plumbing(word) => {}
            // After a literal, it joins strings or adds numbers.
            Symbol('+') if !matches!(&expression[..at], [.., Text(_) | Word(_)]) => {}
            Symbol(symbol) if "=<>[](),.\n".contains(*symbol) => {}
            _ => return None,
        }
    }
    Some(values)
}

fn is_plumbing(word: &str) -> bool {
    PLUMBING.split_whitespace().any(|known| known == word)
}

/// The script without its comments and blanks.
fn tokens(script: &str) -> Vec<Token> {
    let script = script.replace("\r\n", "\n").replace('\r', "\n");
    let (mut tokens, mut rest) = (Vec::new(), script.as_str());
    while let Some(first) = rest.chars().next() {
        let after = |end: &str| rest[end.len()..].find(end).map_or(rest.len(), |at| at + 2 * end.len());
        let is_number = rest.strip_prefix('-').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        let (token, length) = if rest.starts_with("//") {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if rest.starts_with("/*") {
            (None, after("*/"))
        } else if rest.starts_with("'''") || rest.starts_with("\"\"\"") {
            (Some(Text(None)), after(&rest[..3]))
        } else if first == '\'' || first == '"' {
            let (text, length) = string(rest, first);
            (Some(Text(text)), length)
        } else if is_number || first.is_alphabetic() || first == '_' {
            let goes_on = |c: char| {
                if is_number { c.is_ascii_digit() || "-.".contains(c) } else { c.is_alphanumeric() || c == '_' }
            };
            let word = rest[..rest.find(|c| !goes_on(c)).unwrap_or(rest.len())].trim_end_matches('.');
            (Some(Word(word.to_owned())), word.len())
        } else {
            ((first == '\n' || !first.is_whitespace()).then_some(Symbol(first)), first.len_utf8())
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// The value and the length of the string that `text` starts with. One that is left open ends with its line.
fn string(text: &str, quote: char) -> (Option<String>, usize) {
    let (mut value, mut is_literal, mut characters) = (String::new(), true, text.char_indices().skip(1));
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' => return (None, at),
            '\\' => value.extend(characters.next().map(|(_, escaped)| escaped)),
            _ if character == quote => return (is_literal.then_some(value), at + 1),
            '$' if quote == '"' && text[at + 1..].starts_with(|c: char| c == '{' || c.is_alphabetic()) => {
                is_literal = false
            }
            _ => value.push(character),
        }
    }
    (None, text.len())
}

#[test]
fn literals_are_read_in_both_languages_and_all_else_counts_as_computed() {
    let script = r#"
        // pitest { old = 1 }
        exclude '**/*.txt'; tasks.pitest { dependsOn 'a' }; pitest.dependsOn other
        pitest { /* note */ a = ['x.*',
                "y.\$Z"] as Set; b.set(mutableListOf<String>("x")) // note
            c -1
            d =
                72.5
            e = ["${project.group}.*"]
            f = ['a' + 'b']
            g += ['x'] + ['y']
            if (ci) { h = 1 } else i.set(2)
            val local = 3
            j = Runtime.runtime.availableProcessors() }
        configure<PitestPluginExtension> { k.set(true) }
        pitest.l.addAll('x', 'é')
        pitest { m = ['open"#;
    let shown = |(name, values): (String, Option<Vec<String>>)| {
        format!("{name}={}", values.map_or("?".into(), |it| it.join("|")))
    };
    let found = Vec::from_iter(assignments(&tokens(script)).into_iter().map(shown)).join(" ");
    assert_eq!(found, "a=x.*|y.$Z b=x c=-1 d=72.5 e=? f=? g=x|y h=? i=? j=? k=true l=x|é m=?");
}
