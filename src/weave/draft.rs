//! Puts text around parts of a source file without moving a line, and backs off wherever javac objects.

use std::cmp::Reverse;

use crate::java::{Kind, Node, SourceFile, Span};

/// Text before and after a stretch of the original.
#[derive(Clone)]
pub(super) struct Wrap {
    span: Span,
    opening: String,
    closing: String,
}

impl Wrap {
    pub(super) fn new(node: Node<'_>, opening: impl Into<String>, closing: impl Into<String>) -> Self {
        Self { span: node.span(), opening: opening.into(), closing: closing.into() }
    }

    /// Passes an argument through `call`, which ends with a parenthesis or a comma. Functions and `null` have no
    /// type of their own to pass through with.
    pub(super) fn argument(node: Node<'_>, call: &str) -> Option<Self> {
        let kind = node.unparenthesized().kind();
        let untyped = matches!(kind, Kind::LambdaExpression | Kind::MethodReference | Kind::NullLiteral);
        (!untyped && node.is_expression()).then(|| Self::new(node, call, ")"))
    }
}

/// One change to a file, with the ways to write it.
#[derive(Clone)]
pub(super) struct Edit {
    span: Span,
    /// The method around it, where javac reports code that has grown too large.
    method: Span,
    /// The last is in use.
    forms: Vec<Vec<Wrap>>,
}

impl Edit {
    /// `forms` are given best first.
    pub(super) fn new(node: Node<'_>, forms: impl IntoIterator<Item = Vec<Wrap>>) -> Self {
        let is_method =
            |above: &Node<'_>| matches!(above.kind(), Kind::MethodDeclaration | Kind::ConstructorDeclaration);
        let method = node.ancestors().find(is_method).unwrap_or(node).span();
        let mut forms: Vec<_> = forms.into_iter().collect();
        forms.reverse();
        Self { span: node.span(), method, forms }
    }
}

/// A file with its edits. Of two wraps around one span, the earlier is outside.
#[derive(Clone)]
pub(crate) struct Draft<'a> {
    pub source: &'a SourceFile,
    edits: Vec<Edit>,
    /// What javac said when an edit had to be given up altogether, with the line.
    pub objection: Option<(u32, String)>,
}

/// A draft's text.
pub(crate) struct Rendered {
    pub text: String,
    /// For each insertion, where it ends in the text, and where it is in the original.
    insertions: Vec<(usize, u32)>,
}

impl Rendered {
    /// Where an offset of the text is in the original.
    pub(crate) fn origin(&self, offset: usize) -> u32 {
        let passed = self.insertions.partition_point(|&(end, _)| end <= offset);
        let (end, origin) = self.insertions[..passed].last().copied().unwrap_or_default();
        let next = self.insertions.get(passed).map_or(u32::MAX, |&(_, origin)| origin);
        (origin + (offset - end) as u32).min(next)
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(source: &'a SourceFile, mut edits: Vec<Edit>) -> Self {
        edits.retain(|edit| !edit.forms.is_empty());
        Self { source, edits, objection: None }
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.edits.is_empty()
    }

    pub(crate) fn render(&self) -> Rendered {
        let mut wraps: Vec<&Wrap> = self.edits.iter().filter_map(|edit| edit.forms.last()).flatten().collect();
        wraps.sort_by_key(|wrap| (wrap.span.start, Reverse(wrap.span.end)));
        let (mut pieces, mut open): (Vec<(u32, &str)>, Vec<&Wrap>) = Default::default();
        for wrap in wraps {
            while let Some(ended) = open.pop_if(|outer| outer.span.end <= wrap.span.start) {
                pieces.push((ended.span.end, &ended.closing));
            }
            pieces.push((wrap.span.start, &wrap.opening));
            open.push(wrap);
        }
        pieces.extend(open.iter().rev().map(|wrap| (wrap.span.end, &*wrap.closing)));

        let original = self.source.text();
        let (mut text, mut insertions, mut copied) = (String::new(), Vec::new(), 0);
        for (origin, piece) in pieces {
            text.extend([&original[copied..origin as usize], piece]);
            copied = origin as usize;
            insertions.push((text.len(), origin));
        }
        Rendered { text: text + &original[copied..], insertions }
    }

    /// Moves the edit at each error to its next form; failing that, those of the method; failing that, drops them all.
    pub(crate) fn retreat(&mut self, errors: &[(u32, &str)]) {
        let mut blamed: Vec<Option<(u32, &str)>> = vec![None; self.edits.len()];
        for &(offset, message) in errors {
            let point = Span { start: offset, end: offset };
            let edits = || self.edits.iter().enumerate();
            let around = edits().filter(|(_, edit)| edit.span.contains(point));
            let mut guilty: Vec<_> = around.min_by_key(|(_, edit)| edit.span.range().len()).into_iter().collect();
            if guilty.is_empty() {
                guilty = edits().filter(|(_, edit)| edit.method.contains(point)).collect();
            }
            guilty.into_iter().for_each(|(position, _)| blamed[position] = Some((offset, message)));
        }
        if blamed.iter().all(Option::is_none) {
            self.edits.iter_mut().for_each(|edit| edit.forms.clear());
            blamed.fill(errors.first().copied());
        }
        for (edit, (offset, message)) in self.edits.iter_mut().zip(blamed).filter_map(|(edit, why)| Some((edit, why?)))
        {
            edit.forms.pop();
            if edit.forms.is_empty() && self.objection.is_none() {
                self.objection = Some((self.source.line(offset), message.lines().next().unwrap_or("").to_owned()));
            }
        }
        self.edits.retain(|edit| !edit.forms.is_empty());
    }
}
