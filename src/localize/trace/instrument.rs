//! Chooses and instruments the sources that are traced, and warns of those that could not be.

use rayon::prelude::*;

use crate::execute::{Event, Tell};
use crate::java::{SourceFile, Tree};
use crate::weave::{Draft, Statement, with_probes, with_soft_assertions};

/// The statements of the main `sources`, and those with a probe for each.
pub(super) fn probe<'s>(sources: &[&'s SourceFile], tell: Tell<'_>) -> (Vec<Statement>, Vec<Draft<'s>>) {
    let (mut statements, mut drafts) = (Vec::new(), Vec::new());
    for (file, source, tree) in parse(sources, "its statements are not ranked", tell) {
        let (found, draft) = with_probes(source, &tree, file, statements.len());
        statements.extend(found);
        drafts.push(draft);
    }
    (statements, drafts)
}

/// The test `sources` with soft assertions. The line of each assertion is added to `lines`.
pub(super) fn soften<'s>(sources: &[&'s SourceFile], lines: &mut Vec<u32>, tell: Tell<'_>) -> Vec<Draft<'s>> {
    let parsed = parse(sources, "its assertions count only through their tests", tell);
    parsed.iter().map(|(_, source, tree)| with_soft_assertions(source, tree, lines)).collect()
}

fn parse<'s>(sources: &[&'s SourceFile], consequence: &str, tell: Tell<'_>) -> Vec<(usize, &'s SourceFile, Tree)> {
    let parse = |(file, &source): (usize, &&'s SourceFile)| {
        let warn =
            |error: &_| tell(Event::Warning(format!("{} cannot be read ({error}), so {consequence}.", source.path())));
        Some((file, source, Tree::parse(source).inspect_err(warn).ok()?))
    };
    sources.par_iter().enumerate().filter_map(parse).collect()
}

/// Names each of the compiled `drafts` that had to give up some of its `edits`.
pub(super) fn warn_of_objections(drafts: &[Draft<'_>], edits: &str, consequence: &str, tell: Tell<'_>) {
    for (draft, (line, why)) in drafts.iter().filter_map(|draft| Some((draft, draft.objection.as_ref()?))) {
        let path = draft.source.path();
        tell(Event::Warning(format!("{path}:{line} does not compile with {edits} ({why}), so {consequence}.")));
    }
}
