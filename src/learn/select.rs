//! Ranks clusters by support times specificity, and leaves out those that would make no mutant of their own.

use rustc_hash::FxHashMap;

use super::cluster::outline;
use super::unify::anti_unify;
use crate::java::Kind;
use crate::mutate::Pattern;
use crate::mutate::patterns::Term;
use crate::mutate::patterns::edit::{Edit, common_ends, sole_difference};

/// A cluster is compared with only so many better ones of its outline, which keeps the cost linear.
const MOST_COMPARED: usize = 32;

/// The best `top` patterns, best first.
pub(super) fn ranked(clusters: Vec<(Edit, u32)>, top: usize) -> Vec<Pattern> {
    let score = |(edit, support): (Edit, u32)| (f64::from(support) * edit.specificity(), edit, support);
    let mut scored: Vec<_> = clusters.into_iter().map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1.size(), &a.1).cmp(&(b.1.size(), &b.1))));
    let (mut all, mut kept) = (Index::default(), Index::default());
    scored.iter().for_each(|(_, edit, _)| all.add(edit));
    let mut patterns = Vec::new();
    for (_, edit, support) in &scored {
        if patterns.len() < top && !kept.covers(edit) && !cores(edit).iter().any(|core| all.covers(core)) {
            patterns.extend(Pattern::learned(edit, *support).inspect(|_| kept.add(edit)));
        }
    }
    patterns
}

/// Edits by their outline, best first.
#[derive(Default)]
struct Index<'e>(FxHashMap<Edit, Vec<&'e Edit>>);

impl<'e> Index<'e> {
    fn add(&mut self, edit: &'e Edit) {
        self.0.entry(outline(edit)).or_default().push(edit);
    }

    /// Whether `edit` is an instance of one of them.
    fn covers(&self, edit: &Edit) -> bool {
        let mut similar = self.0.get(&outline(edit)).into_iter().flatten().take(MOST_COMPARED);
        similar.any(|general| anti_unify(general, edit).as_ref() == Some(general))
    }
}

/// The same change with less and less of the code around it.
fn cores(edit: &Edit) -> Vec<Edit> {
    let mut cores = Vec::new();
    let (mut fixed, mut buggy) = (&edit.fixed, &edit.buggy);
    loop {
        if matches!(fixed.kind(), Some(Kind::Block | Kind::Program)) && fixed.kind() == buggy.kind() {
            let (start, end) = common_ends(fixed.parts(), buggy.parts());
            let [own, theirs] = [fixed, buggy].map(|side: &Term| &side.parts()[start..side.parts().len() - end]);
            cores.extend(Edit::of_statements(own, theirs));
        }
        let Some(at) = sole_difference(fixed, buggy) else { break };
        (fixed, buggy) = (&fixed.parts()[at], &buggy.parts()[at]);
        cores.extend(Edit::between(fixed, buggy));
    }
    cores.iter().map(Edit::renumbered).filter(|core| core != edit).collect()
}
