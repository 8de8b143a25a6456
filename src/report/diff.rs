//! A mutant as a person reads it: the lines before and after, with the changed part marked.

use std::ops::Range;

use super::MutantRow;
use super::style::printable;
use crate::java::Span;

/// Characters kept on each side of the change, and of the change itself, in a very long line.
const KEEP: usize = 100;

/// The least text that a mutant changes, and the rest of the lines that it is in.
pub(super) struct Change<'a> {
    first: u32,
    last: u32,
    /// Where `old` is.
    pub(super) span: Span,
    pub(super) lead: &'a str,
    pub(super) old: &'a str,
    pub(super) new: &'a str,
    pub(super) trail: &'a str,
}

impl<'a> Change<'a> {
    pub(super) fn of(row: &MutantRow<'a>) -> Self {
        let (source, text) = (row.source, row.source.text());
        let (old, new) = changed_parts(row.original, row.replacement);
        let (start, end) = (row.span.start as usize + old.start, row.span.start as usize + old.end);
        let (first, last) = (source.line(start as u32), source.line(end as u32));
        let lead = &text[source.line_span(first).start as usize..start];
        let trail = &text[end..end.max(source.line_span(last).end as usize)];
        let span = Span { start: start as u32, end: end as u32 };
        Self { first, last, span, lead, old: &text[start..end], new: &row.replacement[new], trail }
    }
}

/// The lines that a mutant changes, without their common indentation, and safe to print.
#[derive(Debug)]
pub(super) struct Diff {
    /// The number of the first line of each side.
    pub(super) line: u32,
    pub(super) removed: Vec<Line>,
    pub(super) added: Vec<Line>,
    /// The unchanged lines above and below.
    pub(super) above: Vec<Line>,
    pub(super) below: Vec<Line>,
}

/// A line in three parts, of which the second is changed.
pub(super) type Line = [String; 3];

impl Diff {
    /// The diff of `row`, with up to `context` unchanged lines on each side.
    pub(super) fn of(row: &MutantRow, context: u32) -> Self {
        Self::within(row, |first, last| first.saturating_sub(context).max(1)..last + 1 + context)
    }

    /// The diff of `row`, with the other lines of its statement.
    pub(super) fn of_statement(row: &MutantRow) -> Self {
        let text = &row.source.text()[row.statement.range()];
        let start = row.statement.end - text.trim_start().len() as u32;
        let end = row.statement.start + text.trim_end().len() as u32;
        Self::within(row, |_, _| row.source.line(start)..row.source.line(end) + 1)
    }

    /// `shown` gives the lines to show, given the first and the last that change.
    fn within(row: &MutantRow, shown: impl Fn(u32, u32) -> Range<u32>) -> Self {
        let (source, text) = (row.source, row.source.text());
        let Change { first, last, lead, old, new, trail, .. } = Change::of(row);
        let unchanged = |lines: Range<u32>| -> Vec<[&str; 3]> {
            let within = lines.map(|line| source.line_span(line)).filter(|span| (span.start as usize) < text.len());
            within.map(|span| [&text[span.range()], "", ""]).collect()
        };
        let mut added = lines(lead, new, trail);
        if added.iter().flatten().all(|part| part.trim().is_empty()) {
            added.clear();
        }
        let mut blocks = [
            lines(lead, old, trail),
            added,
            unchanged(shown(first, last).start..first),
            unchanged(last + 1..shown(first, last).end),
        ]
        .map(|block| block.into_iter().map(|line| line.map(|part| part.replace('\t', "    "))).collect::<Vec<Line>>());
        let indent = blocks.iter().flatten().filter_map(indentation).min().unwrap_or(0);
        blocks.iter_mut().flatten().for_each(|line| tidy(line, indent));
        let [removed, added, above, below] = blocks;
        Self { line: first, removed, added, above, below }
    }
}

/// Where two texts differ, widened to whole words, operators and pairs of parentheses.
pub(super) fn changed_parts(old: &str, new: &str) -> (Range<usize>, Range<usize>) {
    let length = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let mut head = length(&mut old.chars().zip(new.chars()));
    while inside_token(old, head) || inside_token(new, head) {
        head = old.floor_char_boundary(head - 1);
    }
    let mut tail = length(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
    while inside_token(old, old.len() - tail) || inside_token(new, new.len() - tail) {
        tail = old.len() - old.ceil_char_boundary(old.len() - tail + 1);
    }
    let depths = [old, new].map(|text| depth(&text[head..text.len() - tail]));
    if depths.iter().any(|&depth| depth < 0) {
        head = 0;
    }
    if depths.iter().any(|&depth| depth > 0) {
        tail = 0;
    }
    (head..old.len() - tail, head..new.len() - tail)
}

/// How many more parentheses `text` opens than it closes.
fn depth(text: &str) -> isize {
    text.bytes().map(|byte| isize::from(byte == b'(') - isize::from(byte == b')')).sum()
}

fn inside_token(text: &str, at: usize) -> bool {
    let word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let operator = |c: char| "+-*/%<>=!&|^".contains(c);
    match (text[..at].chars().next_back(), text[at..].chars().next()) {
        (Some(a), Some(b)) => (word(a) && word(b)) || (operator(a) && operator(b)) || (a, b) == ('\r', '\n'),
        _ => false,
    }
}

fn lines<'a>(lead: &'a str, changed: &'a str, trail: &'a str) -> Vec<[&'a str; 3]> {
    let parts = changed.split("\r\n").flat_map(|part| part.split(['\r', '\n']));
    let mut lines: Vec<_> = parts.map(|part| ["", part, ""]).collect();
    let last = lines.len() - 1;
    lines[0][0] = lead;
    lines[last][2] = trail;
    lines
}

/// `None` for a blank line.
fn indentation(line: &Line) -> Option<usize> {
    line.iter().flat_map(|part| part.bytes()).position(|byte| byte != b' ')
}

fn tidy(line: &mut Line, mut indent: usize) {
    // A marked indentation would draw the eye to nothing.
    if line[0].is_empty() {
        let spaces = line[1].len() - line[1].trim_start_matches(' ').len();
        line[0] = line[1].drain(..spaces).collect();
    }
    for part in line.iter_mut() {
        let cut = indent.min(part.len());
        part.drain(..cut);
        indent -= cut;
    }
    let [lead, changed, trail] = &*line;
    let lead = if changed.is_empty() && trail.is_empty() { shortened(lead, KEEP) } else { ending(lead, KEEP) };
    let parts = [lead, shortened(changed, KEEP), shortened(trail.trim_end(), KEEP)];
    *line = parts.map(|part| printable(&part).into_owned());
}

/// The first `keep` characters, and an ellipsis if there are more.
pub(super) fn shortened(text: &str, keep: usize) -> String {
    text.char_indices().nth(keep).map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

/// One side of a change on one line, with `∅` for no code.
pub(crate) fn in_brief(code: &str, keep: usize) -> String {
    let words: Vec<&str> = code.split_whitespace().take(keep).collect();
    if words.is_empty() { "∅".to_owned() } else { shortened(&words.join(" "), keep) }
}

/// The last `keep` characters, after an ellipsis if there are more.
pub(super) fn ending(text: &str, keep: usize) -> String {
    text.char_indices()
        .nth_back(keep)
        .map_or_else(|| text.to_owned(), |(at, c)| format!("…{}", &text[at + c.len_utf8()..]))
}
