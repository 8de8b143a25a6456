//! Corrects the two constructs that the grammar misreads.
//!
//! It takes `(a.b) - c` for a cast of `-c`, which changes the shape of the whole expression around it. So the name is
//! disguised as something that cannot be a type, the file is parsed again, and the disguise is taken off the tree.
//! It also takes the `default` of `case null, default` for a name.

use std::borrow::Cow;

use super::{Field, Kind, Node, SyntaxError, Tree};
use crate::java::{SourceFile, Span};

/// Changes `text` so that no cast that is really a sum or difference parses as one again, and adds the tokens that
/// it changed to `disguised`. Says whether there were any.
pub(super) fn disguise_false_casts(
    root: Node,
    text: &mut Cow<[u8]>,
    disguised: &mut Vec<Span>,
) -> Result<bool, SyntaxError> {
    let before = disguised.len();
    for cast in root.descendants().filter(|node| node.kind() == Kind::CastExpression) {
        let (Some(target), Some(value)) = (cast.field(Field::Type), cast.field(Field::Value)) else { continue };
        if !value.text().starts_with(['+', '-']) {
            continue;
        }
        // Only a cast to a primitive can be followed by a sign (JLS 15.16).
        let (token, filler) = match target.kind() {
            Kind::IntegralType | Kind::FloatingPointType | Kind::BooleanType | Kind::AnnotatedType => continue,
            Kind::TypeIdentifier => (Some(target), b'1'),
            Kind::ScopedTypeIdentifier => (target.child(Kind::Token), b'*'),
            _ => (None, 0),
        };
        let line = root.source().line(cast.span().start);
        let span = token
            .ok_or_else(|| SyntaxError { line, cause: "syntax error: a sign after a cast to a class".into() })?
            .span();
        text.to_mut()[span.range()].fill(filler);
        disguised.push(span);
    }
    Ok(disguised.len() > before)
}

/// Gives the disguised tokens and the misread `default`s their true kinds.
pub(super) fn relabel(tree: &mut Tree, source: &SourceFile, disguised: &[Span]) {
    let root = tree.root(source);
    let mut labels = Vec::new();
    for token in disguised.iter().map(|&span| root.covering(span)) {
        match token.parent().filter(|_| token.kind() == Kind::Token) {
            None => labels.push((token.id(), Kind::Identifier, token.role())),
            Some(access) => {
                labels.push((access.id(), Kind::FieldAccess, access.role()));
                let roles = [Some(Field::Object), None, Some(Field::Field)];
                labels.extend(access.children().zip(roles).map(|(part, role)| (part.id(), part.kind(), role)));
            }
        }
    }
    let in_labels = root.descendants().filter(|node| node.kind() == Kind::SwitchLabel).flat_map(Node::children);
    labels.extend(in_labels.filter(|part| part.text() == "default").map(|part| (part.id(), Kind::Token, None)));
    for (id, kind, role) in labels {
        let slot = &mut tree.slots[id.index()];
        (slot.kind, slot.role) = (kind, role);
    }
}
