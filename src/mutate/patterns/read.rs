//! Reads the two sides of a pattern from Java with `$` variables in it.

use super::edit::{Edit, Target, number, variables};
use super::print::MAGIC;
use super::term::Term;
use crate::java::{Kind, SourceFile, Span, Tree};

/// The keywords that a pattern can add or remove, in their usual order.
pub(super) const MODIFIERS: [&str; 11] = [
    "public",
    "protected",
    "private",
    "abstract",
    "default",
    "static",
    "final",
    "transient",
    "volatile",
    "synchronized",
    "native",
];

/// A side of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Fixed,
    Buggy,
}

/// The edit, or else the side that is wrong and why.
pub(super) fn edit(target: Target, fixed: &str, buggy: &str) -> Result<Edit, (Side, String)> {
    let mut names = Vec::new();
    let mut read = |side, text| {
        let term = code(target, text).map(|term| with_variables(&term, &mut names));
        term.and_then(|term| checked(term, side)).map_err(|cause| (side, cause))
    };
    let edit = Edit { target, fixed: read(Side::Fixed, fixed)?, buggy: read(Side::Buggy, buggy)? };
    let (bound, used) = (variables(&edit.fixed), variables(&edit.buggy));
    let cause = if let Some(Term::Hole(number) | Term::Rest(number)) = used.difference(&bound).next() {
        format!("`{}` is not on the fixed side, so nothing gives it a value", names[*number as usize])
    } else if edit.fixed == edit.buggy {
        "the two sides are the same code".to_owned()
    } else if !buggy.is_ascii() {
        "new code must be ASCII, so that any source file can hold it: write \\uXXXX".to_owned()
    } else if target == Target::Type && !bound.is_empty() {
        return Err((Side::Fixed, "a type must be a name, not a variable".to_owned()));
    } else {
        return Ok(edit);
    };
    Err((Side::Buggy, cause))
}

fn code(target: Target, text: &str) -> Result<Term, String> {
    let text = text.trim();
    let (before, after) = match target {
        Target::Expression => ("class A { A a = ", "; }"),
        Target::Statement => ("class A { A() { ", " } }"),
        Target::Type => ("class A { ", " a; }"),
        Target::Modifiers => return modifiers(text),
    };
    let source = SourceFile::from_text("A.java", format!("{before}{text}{after}"));
    let wrong = |why: &str| match target {
        Target::Expression => format!("`{text}` is not one Java expression{why}"),
        Target::Statement => format!("`{text}` is not a list of Java statements{why}"),
        _ => format!("`{text}` is not the name of a type"),
    };
    let tree = Tree::parse(&source).map_err(|error| wrong(&format!(" ({})", error.cause)))?;
    let margin = if target == Target::Statement { 2 } else { 0 };
    let span = Span { start: (before.len() - margin) as u32, end: (before.len() + text.len() + margin) as u32 };
    let node = Some(tree.root(&source).covering(span)).filter(|node| node.span() == span).ok_or_else(|| wrong(""))?;
    // The smallest node of `int` is its keyword.
    let node = node.parent().filter(|_| node.kind() == Kind::Token).unwrap_or(node);
    let term = Term::of(node).ok_or("the code is nested too deeply")?;
    match target {
        Target::Statement => Ok(Term::Node(Kind::Program, term.parts().into())),
        Target::Type if !term.is_type() || !term.parts().is_empty() => Err(wrong("")),
        _ => Ok(term),
    }
}

fn modifiers(text: &str) -> Result<Term, String> {
    match text.split_whitespace().find(|word| !MODIFIERS.contains(word)) {
        Some(unknown) => Err(format!("`{unknown}` is not a modifier of methods or fields")),
        None => Ok(modifier_list(|keyword| text.split_whitespace().any(|word| word == keyword))),
    }
}

/// The term of the modifiers that `has` accepts.
pub(crate) fn modifier_list(has: impl Fn(&str) -> bool) -> Term {
    Term::node(Kind::Modifiers, MODIFIERS.into_iter().filter(|it| has(it)).map(|it| Term::leaf(Kind::Modifier, it)))
}

fn with_variables(term: &Term, names: &mut Vec<String>) -> Term {
    term.replaced(&mut |part| match (part.text(), part.bare().text()) {
        (MAGIC, _) => Some(Term::Magic),
        (_, name) if name.starts_with("$$") => Some(Term::Rest(number(names, name.to_owned()))),
        (name, _) if name.starts_with('$') => Some(Term::Hole(number(names, name.to_owned()))),
        _ => None,
    })
}

/// The matcher tries every way to share one list between two `$$` variables, and no more than that.
fn checked(term: Term, side: Side) -> Result<Term, String> {
    let rests = |term: &Term| term.parts().iter().filter(|part| matches!(part, Term::Rest(_))).count();
    let mut choices = 0;
    term.each(&mut |part| choices += rests(part).saturating_sub(1));
    let cause = if matches!(term, Term::Rest(_)) || term.any(&mut |part| !part.is_list() && rests(part) > 0) {
        "a `$$` variable can only stand among arguments or statements"
    } else if side == Side::Buggy {
        return Ok(term);
    } else if term.is(Kind::Program) && (term.parts().is_empty() || rests(&term) > 0) {
        "the fixed side needs a statement to match, and can have `$$` variables only inside it"
    } else if choices > 1 {
        "only one list can have two `$$` variables, and none can have more"
    } else {
        return Ok(term);
    };
    Err(cause.to_owned())
}
