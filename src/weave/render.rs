//! Writes the woven text, and remembers which parts of it belong to which mutant.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use super::Job;
use super::anchor::Form;
use super::flatten::flatten;
use super::loops::Loop;
use super::watch::{Watch, watch};
use super::{Insert, Weaver};
use crate::java::{SourceFile, Span};

const SWITCH: &str = "mutility.runner.Switch";

/// A file's woven text.
pub(crate) struct Woven {
    pub text: String,
    inserts: Vec<Insert>,
}

impl Woven {
    /// The entries whose inserted text holds this offset.
    pub(super) fn suspects(&self, offset: usize) -> Vec<usize> {
        self.insert_before(offset)
            .filter(|insert| insert.range.contains(&offset))
            .map_or(Vec::new(), |insert| insert.entries.clone())
    }

    /// The offset in the original text that an offset in the woven text stands for.
    pub(super) fn origin(&self, offset: usize) -> u32 {
        self.insert_before(offset)
            .map_or(offset as u32, |insert| insert.origin + offset.saturating_sub(insert.range.end) as u32)
    }

    fn insert_before(&self, offset: usize) -> Option<&Insert> {
        self.inserts[..self.inserts.partition_point(|insert| insert.range.start <= offset)].last()
    }
}

/// Text around a stretch of the original. The opening comes in pieces, each with the entries it stands for.
struct Wrap {
    span: Span,
    layer: Layer,
    opening: Vec<(String, Vec<usize>)>,
    closing: &'static str,
}

/// Among wraps of one span, the lowest is outermost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    LoopBody,
    Switch(Form),
    Loop,
    Value,
    Operands,
}

impl Wrap {
    /// Those that count a loop's passes.
    fn counters(Loop { number, body, statement }: Loop) -> impl Iterator<Item = Self> {
        let block = |span, layer, start| Self { span, layer, opening: vec![(start, Vec::new())], closing: " }" };
        let count = statement.map_or("tick()".to_owned(), |_| format!("pass({number}, ++passes${number})"));
        let counter = statement.map(|span| block(span, Layer::Loop, format!("{{ int passes${number} = 0; ")));
        counter.into_iter().chain([block(body, Layer::LoopBody, format!("{{ {SWITCH}.{count}; "))])
    }
}

impl Weaver<'_> {
    /// The file with its mutants, probes and loop counters in it.
    pub(crate) fn weave(&self) -> Woven {
        let root = self.tree.root(self.source);
        let switches =
            self.sites().into_iter().map(|((node, form), members)| self.switch(root.node(node).span(), form, &members));
        let mut wraps: Vec<Wrap> = self.loops.iter().copied().flat_map(Wrap::counters).chain(switches).collect();
        let mut compared = BTreeSet::new();
        for (position, entry) in self.entries.iter().enumerate() {
            let Some((node, Form::Value)) = entry.anchor else { continue };
            let wrap =
                |span, layer, opening, closing| Wrap { span, layer, opening: vec![(opening, vec![position])], closing };
            let (job, span) = (entry.index, entry.job.span);
            match watch(root.node(node), &entry.job) {
                Some(Watch::Constant(value)) => {
                    wraps.push(wrap(span, Layer::Value, format!("{SWITCH}.same({job}, {value}, "), ")"));
                }
                // The operator makes way for a comma, which it can do for one job only.
                Some(Watch::Boundary { operator, closing }) if compared.insert(node) => {
                    wraps.push(wrap(span, Layer::Operands, format!("{SWITCH}.order({job}, "), closing));
                    wraps.push(wrap(operator, Layer::Operands, ", /* ".to_owned(), " */"));
                }
                _ => {}
            }
        }
        apply(self.source.text(), 0, wraps)
    }

    fn switch(&self, span: Span, form: Form, members: &[usize]) -> Wrap {
        let at = format!("{SWITCH}.at({})", self.site(members).0);
        let (head, tail, closing) = match form {
            Form::Probe => (format!("{at}; "), String::new(), ""),
            Form::Statement => (format!("{{ if ({at}) {{ "), " } else ".to_owned(), " }"),
            Form::Yield => (format!("{{ if ({at}) {{ "), " } else yield ".to_owned(), " }"),
            Form::Assigned => (format!("({at} ? "), format!("{SWITCH}.any() : ("), "))"),
            Form::Dropped => (format!("{SWITCH}.drop({at} ? "), format!(" : {SWITCH}.drop("), "))"),
            Form::Value => (format!(" ({at} ? "), " : (".to_owned(), "))"),
        };
        let mut opening = vec![(head, members.to_vec())];
        for (nth, &position) in members.iter().enumerate().filter(|_| form != Form::Probe) {
            let (id, copy) = (self.entries[position].index, &self.entries[position].copy);
            let arm = match form {
                Form::Statement => format!("{{ {copy} }}"),
                Form::Yield => format!("{{ yield {copy} }}"),
                Form::Dropped => format!("{SWITCH}.drop({copy})"),
                _ => format!("({copy})"),
            };
            let mut piece = String::new();
            // Writing to a string cannot fail.
            let _ = match form {
                _ if nth + 1 == members.len() && form != Form::Assigned => write!(piece, "{arm}"),
                Form::Statement | Form::Yield => write!(piece, "if ({SWITCH}.id == {id}) {arm} else "),
                _ => write!(piece, "{SWITCH}.id == {id} ? {arm} : "),
            };
            opening.push((piece, vec![position]));
        }
        opening.push((tail, members.to_vec()));
        Wrap { span, layer: Layer::Switch(form), opening, closing }
    }
}

/// The text of `anchor` with the job's change and the loop counters in it, on one line.
pub(super) fn copy(source: &SourceFile, anchor: Span, job: &Job<'_>, loops: &[Loop]) -> Option<String> {
    let text = source.text();
    let (before, after) = (Span { end: job.span.start, ..anchor }, Span { start: job.span.end, ..anchor });
    let changed = [&text[before.range()], job.replacement, &text[after.range()]].concat();
    let copied = loops.iter().filter_map(|it| it.in_copy(anchor, job.span, job.replacement.len() as u32));
    let counters = copied.flat_map(Wrap::counters);
    flatten(&apply(&changed, anchor.start, counters.collect()).text)
}

/// `text` starts at the offset `base`, and the wraps' spans nest.
fn apply(text: &str, base: u32, mut wraps: Vec<Wrap>) -> Woven {
    wraps.sort_by_key(|wrap| (wrap.span.start, Reverse(wrap.span.end), wrap.layer));
    let mut woven = Woven { text: String::with_capacity(2 * text.len()), inserts: Vec::new() };
    let mut copied = 0;
    let mut insert = |woven: &mut Woven, origin: u32, piece: &str, entries: &[usize]| {
        let upto = (origin - base) as usize;
        woven.text.push_str(&text[copied..upto]);
        copied = upto;
        let start = woven.text.len();
        woven.text.push_str(piece);
        woven.inserts.push(Insert { range: start..woven.text.len(), origin, entries: entries.to_vec() });
    };
    let mut open: Vec<&Wrap> = Vec::new();
    for wrap in wraps.iter().map(Some).chain([None]) {
        let start = wrap.map_or(u32::MAX, |wrap| wrap.span.start);
        while let Some(ended) = open.pop_if(|outer| outer.span.end <= start) {
            insert(&mut woven, ended.span.end, ended.closing, &ended.opening[0].1);
        }
        for (piece, entries) in wrap.iter().flat_map(|wrap| &wrap.opening) {
            insert(&mut woven, start, piece, entries);
        }
        open.extend(wrap);
    }
    insert(&mut woven, base + text.len() as u32, "", &[]);
    woven
}
