//! Writes terms as Java, with the spaces, commas and parentheses that they leave out.

use super::Term;
use crate::java::Kind;
use crate::mutate::shape::Precedence;

/// How a magic number is written in an operator file.
pub(super) const MAGIC: &str = "$NUMBER";

/// A piece of the text of a term.
pub(super) enum Word<'a> {
    /// One token, or a space.
    Text(&'a str),
    /// A hole, and how tightly the code that fills it must bind.
    Hole(u32, Precedence),
    /// A hole with the semicolon after it.
    Statement(u32),
    Rest(u32),
    Magic,
}

/// A term as it stands in an operator file.
pub(super) fn text(term: &Term) -> String {
    let name = |number: u32| match (char::from(b'a' + (number % 26) as u8), number / 26) {
        (letter, 0) => format!("${letter}"),
        (letter, round) => format!("${letter}{round}"),
    };
    let spell = |word| match word {
        Word::Text(text) => text.to_owned(),
        Word::Hole(number, _) => name(number),
        Word::Statement(number) => name(number) + ";",
        Word::Rest(number) => format!("${}", name(number)),
        Word::Magic => MAGIC.to_owned(),
    };
    words(term).into_iter().map(spell).collect()
}

pub(super) fn words(term: &Term) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    write(term, Precedence::Assignment, &mut words);
    words
}

pub(super) fn precedence(term: &Term) -> Precedence {
    term.kind()
        .map_or(Precedence::Primary, |kind| Precedence::of_kind(kind, term.parts().get(1).map_or("", Term::text)))
}

fn write<'a>(term: &'a Term, at_least: Precedence, out: &mut Vec<Word<'a>>) {
    match term {
        Term::Hole(number) => out.push(Word::Hole(*number, at_least)),
        Term::Rest(number) => out.push(Word::Rest(*number)),
        Term::Magic => out.push(Word::Magic),
        Term::Leaf(_, text) => out.push(Word::Text(text)),
        _ if let Term::Hole(number) = term.bare() => out.push(Word::Statement(*number)),
        _ if precedence(term) < at_least => parenthesized(term, out),
        Term::Node(Kind::ArgumentList, parts) => {
            out.push(Word::Text("("));
            for (position, part) in parts.iter().enumerate() {
                out.extend([",", " "].map(Word::Text).into_iter().filter(|_| position > 0));
                write(part, Precedence::Assignment, out);
            }
            out.push(Word::Text(")"));
        }
        Term::Node(Kind::Block, parts) if parts.is_empty() => out.extend(["{", "}"].map(Word::Text)),
        Term::Node(Kind::Block, parts) => {
            out.extend(["{", " "].map(Word::Text));
            statements(parts, out);
            out.extend([" ", "}"].map(Word::Text));
        }
        Term::Node(Kind::Program, parts) => statements(parts, out),
        Term::Node(kind, parts) => {
            for (position, part) in parts.iter().enumerate() {
                let before = position.checked_sub(1).map(|before| &parts[before]);
                if before.is_some_and(|before| is_spaced(*kind, before, part)) {
                    out.push(Word::Text(" "));
                }
                if before.is_some_and(|before| matches!(before.text(), "if" | "while" | "switch" | "synchronized"))
                    && *kind != Kind::Modifiers
                {
                    parenthesized(part, out);
                } else {
                    write(part, required(term, position), out);
                }
            }
        }
    }
}

fn parenthesized<'a>(term: &'a Term, out: &mut Vec<Word<'a>>) {
    out.push(Word::Text("("));
    write(term, Precedence::Assignment, out);
    out.push(Word::Text(")"));
}

fn statements<'a>(statements: &'a [Term], out: &mut Vec<Word<'a>>) {
    for (position, statement) in statements.iter().enumerate() {
        out.extend((position > 0).then_some(Word::Text(" ")));
        write(statement, Precedence::Assignment, out);
        out.extend(matches!(statement, Term::Rest(_)).then_some(Word::Text(";")));
    }
}

/// How tightly the part at `position` must bind.
fn required(term: &Term, position: usize) -> Precedence {
    use Kind::*;
    let is_signed = || term.parts()[position].parts().first().is_some_and(|first| first.text().starts_with(['-', '+']));
    match (term.kind(), position) {
        (Some(BinaryExpression | InstanceofExpression), 0) => precedence(term),
        (Some(BinaryExpression), _) => precedence(term).of_right_operand(),
        (Some(UnaryExpression | CastExpression), _) if is_signed() => Precedence::Primary,
        (Some(UnaryExpression | CastExpression), _) => Precedence::Unary,
        (Some(TernaryExpression), 0) => Precedence::Or,
        (Some(TernaryExpression), 4) => Precedence::Conditional,
        (Some(MethodInvocation | FieldAccess | ArrayAccess | MethodReference), 0) => Precedence::Primary,
        _ => Precedence::Assignment,
    }
}

fn is_spaced(kind: Kind, before: &Term, next: &Term) -> bool {
    use Kind::*;
    let is_compact = matches!(kind, UnaryExpression | UpdateExpression | TypeArguments) && before.text() != ",";
    !is_compact
        && !matches!(before.text(), "(" | "[" | "." | "::")
        && !matches!(next.text(), ")" | "[" | "]" | "." | "::" | ";" | ",")
        && !matches!(next.kind(), Some(ArgumentList | TypeArguments | Dimensions | DimensionsExpr))
}
