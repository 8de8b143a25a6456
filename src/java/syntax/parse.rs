//! Runs the parser and copies its tree into ours. The only place that names tree-sitter.

use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::{Language, Parser};

use super::{Field, Kind, Slot, SyntaxError};
use crate::java::{SourceFile, Span};

/// The deepest tree in the JDK has under 2,000 levels, and javac itself overflows its stack well before this.
const MAX_DEPTH: u32 = 20_000;
/// A statement is part of each block around it, and of the mutants that remove one, so the cost of such nesting grows
/// with its square. A chain of operators, calls or `else if` is deep without it.
const MAX_BLOCKS: u32 = 500;

/// Our names by the grammar's numbers. Comments have no kind.
struct Grammar {
    language: Language,
    kinds: Vec<Option<Kind>>,
    fields: Vec<Option<Field>>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = Language::new(tree_sitter_java_orchard::LANGUAGE);
    let kind = |id| match language.node_kind_is_named(id) {
        true => language.node_kind_for_id(id).and_then(Kind::from_grammar),
        false => Some(Kind::Token),
    };
    let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
    let field = |id| language.field_name_for_id(id).and_then(Field::from_grammar);
    let fields = (0..=language.field_count() as u16).map(field).collect();
    Grammar { language, kinds, fields }
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the grammar is built for this version of tree-sitter");
        parser
    });
}

/// Parses `text`, which has the same offsets as the text of `source`.
pub(super) fn parse(text: &[u8], source: &SourceFile) -> Result<Vec<Slot>, SyntaxError> {
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(text, None));
    let tree = tree.ok_or_else(|| SyntaxError { line: 1, cause: "the parser gave up".into() })?;
    if tree.root_node().has_error() {
        return Err(first_error(tree.root_node(), source));
    }
    flatten(&tree, source)
}

/// Fails at the first node that lies too deep.
fn flatten(tree: &tree_sitter::Tree, source: &SourceFile) -> Result<Vec<Slot>, SyntaxError> {
    let grammar = &*GRAMMAR;
    let mut slots: Vec<Slot> = Vec::with_capacity(tree.root_node().descendant_count());
    let mut cursor = tree.walk();
    let (mut parent, mut depth, mut blocks) = (0, 0, 0);
    loop {
        let node = cursor.node();
        if let Some(kind) = grammar.kinds[usize::from(node.kind_id())] {
            let index = slots.len() as u32;
            let role = cursor.field_id().and_then(|id| grammar.fields[usize::from(id.get())]);
            let span = Span { start: node.start_byte() as u32, end: node.end_byte() as u32 };
            slots.push(Slot { kind, role, span, parent, end: index + 1 });
            if kind != Kind::StringLiteral && cursor.goto_first_child() {
                (parent, depth, blocks) = (index, depth + 1, blocks + u32::from(is_block(kind)));
                let cause = if depth > MAX_DEPTH {
                    format!("code is nested more than {MAX_DEPTH} levels deep; split it up")
                } else if blocks > MAX_BLOCKS {
                    format!("blocks and lambdas are nested more than {MAX_BLOCKS} deep; move some into methods")
                } else {
                    continue;
                };
                return Err(SyntaxError { line: source.line(span.start), cause });
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(slots);
            }
            slots[parent as usize].end = slots.len() as u32;
            let left = slots[parent as usize];
            (parent, depth, blocks) = (left.parent, depth - 1, blocks - u32::from(is_block(left.kind)));
        }
    }
}

fn is_block(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Block | SwitchBlock | LambdaExpression | ClassBody | InterfaceBody | EnumBody | AnnotationTypeBody)
}

fn first_error(root: tree_sitter::Node, source: &SourceFile) -> SyntaxError {
    let mut node = root;
    while let Some(child) = node.children(&mut node.walk()).find(|child| child.has_error()) {
        node = child;
    }
    let cause = if node.is_missing() {
        format!("syntax error: missing `{}`", node.kind())
    } else {
        let rest = source.text().get(node.byte_range()).unwrap_or_default();
        let excerpt: String = rest.chars().take_while(|character| !character.is_control()).take(30).collect();
        match rest.chars().next() {
            Some(first) if first.is_control() => format!("syntax error at the character U+{:04X}", u32::from(first)),
            _ => format!("syntax error at `{}`", excerpt.trim_end()),
        }
    };
    SyntaxError { line: source.line(node.start_byte() as u32), cause }
}

/// The grammar's names of nodes and fields that have no variant of ours.
#[cfg(test)]
pub(super) fn unknown_names() -> Vec<&'static str> {
    let Grammar { language, kinds, fields } = &*GRAMMAR;
    let kinds = (0..).zip(kinds).filter(|&(id, kind)| kind.is_none() && language.node_kind_is_visible(id));
    let fields = (0..).zip(fields).filter(|(_, field)| field.is_none());
    let kinds = kinds.filter_map(|(id, _)| language.node_kind_for_id(id));
    kinds.chain(fields.filter_map(|(id, _)| language.field_name_for_id(id))).collect()
}
