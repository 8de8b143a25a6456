//! Comments and annotations that tell mutility to leave code alone.

use crate::java::written::name_parts;
use crate::java::{Field, Kind, Node, Span};

const NAME: &str = "mutility";
const NO_REASON: &str = "no reason given";

/// A stretch of a file whose mutants are suppressed.
pub(super) struct Region {
    /// The line of the comment or the annotation.
    pub line: u32,
    pub span: Span,
    /// If there are any, only their mutants are meant.
    pub operators: Vec<String>,
    pub reason: String,
}

/// A file's regions, and the lines where a directive is amiss.
#[derive(Default)]
pub(super) struct Directives {
    pub regions: Vec<Region>,
    pub problems: Vec<(u32, String)>,
}

/// A comment, between two tokens.
struct Comment<'t> {
    start: u32,
    /// Without its marks.
    text: &'t str,
    before: Option<Node<'t>>,
    after: Option<Node<'t>>,
}

impl Directives {
    /// Whether a file is worth parsing for directives.
    pub(super) fn may_be_in(text: &str) -> bool {
        text.contains(&NAME[1..])
    }

    pub(super) fn of(root: Node) -> Self {
        let mut directives = Self::default();
        let mut off = Vec::new();
        for comment in comments(root) {
            directives.read(root, &comment, &mut off);
        }
        for annotation in root.descendants().filter(|node| node.kind() == Kind::Annotation) {
            directives.regions.extend(annotated(annotation).into_iter().flatten());
        }
        directives
    }

    /// `off` holds the positions of the regions that an `on` would end.
    fn read(&mut self, root: Node, comment: &Comment, off: &mut Vec<usize>) {
        let Some((name, rest)) = comment.text.split_once(':') else { return };
        if !name.trim_matches(|c: char| c == '*' || c == '/' || c.is_whitespace()).eq_ignore_ascii_case(NAME) {
            return;
        }
        let line = root.source().line(comment.start);
        let rest = rest.trim_start();
        let (verb, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
        let (operators, rest) = rest.strip_prefix('(').map_or(("", rest), |it| it.split_once(')').unwrap_or((it, "")));
        let span = match &*verb.to_lowercase() {
            // A word such as `ignore-next-line` may mean something else.
            _ if rest.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic)) => None,
            "ignore" => Some(ignored(root, comment)),
            "off" => {
                off.push(self.regions.len());
                let around = root.covering(Span { start: comment.start, end: comment.start + 1 });
                let braces = [around].into_iter().chain(around.ancestors()).find(|node| node.text().starts_with('{'));
                Some(Span { start: comment.start, end: braces.map_or(u32::MAX, |node| node.span().end) })
            }
            "on" => {
                match off.pop() {
                    Some(at) => self.regions[at].span.end = comment.start,
                    None => self.problems.push((line, "`mutility: on` follows no `mutility: off`".into())),
                }
                return;
            }
            _ => None,
        };
        let Some(span) = span else {
            let problem = "this comment suppresses nothing; after `mutility:` write `ignore`, `off` or `on`";
            return self.problems.push((line, problem.into()));
        };
        let words: Vec<&str> = rest.split_whitespace().filter(|word| *word != "*").collect();
        let mut reason = words.join(" ").trim_start_matches([':', '-', '–', '—', ',', ' ']).to_owned();
        if reason.is_empty() {
            self.problems.push((line, format!("give a reason, as in `mutility: {verb} only a cache hint`")));
            reason = NO_REASON.into();
        }
        self.regions.push(Region { line, span, operators: listed(operators), reason });
    }
}

fn listed(operators: &str) -> Vec<String> {
    operators.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The comment's line if it follows code. Else the next line, with all of a simple statement or a declaration there.
fn ignored(root: Node, comment: &Comment) -> Span {
    use Kind::*;
    let source = root.source();
    let own = source.line(comment.start);
    let follows_code = comment.before.is_some_and(|token| source.line(token.span().end) == own);
    let Some(next) = comment.after.filter(|_| !follows_code) else { return source.line_span(own) };
    let line = source.line_span(source.line(next.span().start));
    let starting = next.ancestors().take_while(|node| node.span().start == next.span().start);
    let is_whole = |node: &Node| {
        matches!(node.kind(), ExpressionStatement | LocalVariableDeclaration | ReturnStatement | ThrowStatement)
            || matches!(node.kind(), YieldStatement | ExplicitConstructorInvocation | FieldDeclaration)
            || node.field(Field::Name).is_some() && node.field(Field::Body).is_some()
    };
    Span { end: starting.filter(is_whole).map(|node| node.span().end).fold(line.end, u32::max), ..line }
}

/// The regions of `@SuppressWarnings("mutility")` and `@SuppressWarnings("mutility:math")`.
fn annotated(annotation: Node<'_>) -> Option<impl Iterator<Item = Region>> {
    name_parts(annotation.field(Field::Name)?).last().filter(|name| *name == "SuppressWarnings")?;
    let span = annotation.parent().filter(|parent| parent.kind() == Kind::Modifiers)?.parent()?.span();
    let line = annotation.source().line(annotation.span().start);
    Some(annotation.descendants().filter(|node| node.kind() == Kind::StringLiteral).filter_map(move |literal| {
        let value = literal.text().trim_matches('"');
        let (name, operators) = value.split_once(':').unwrap_or((value, ""));
        let region = || Region { line, span, operators: listed(operators), reason: "@SuppressWarnings".into() };
        name.trim().eq_ignore_ascii_case(NAME).then(region)
    }))
}

/// The tree has no comments, but they are all that lies between its tokens besides white space.
fn comments(root: Node<'_>) -> Vec<Comment<'_>> {
    let text = root.source().text();
    let (mut comments, mut before) = (Vec::new(), None::<Node>);
    for after in root.tokens().map(Some).chain([None]) {
        let mut at = before.map_or(0, |token| token.span().end as usize);
        let end = after.map_or(text.len(), |token| token.span().start as usize);
        while let Some(start) = text.get(at..end).and_then(|gap| gap.find('/')).map(|offset| at + offset) {
            let Some(rest) = text.get(start + 2..end) else { break };
            let (length, mark) =
                if text[start..].starts_with("/*") { (rest.find("*/"), 2) } else { (rest.find(['\r', '\n']), 0) };
            let length = length.unwrap_or(rest.len());
            comments.push(Comment { start: start as u32, text: &rest[..length], before, after });
            at = start + 2 + length + mark;
        }
        before = after;
    }
    comments
}
