//! From a file to its mutants: propose, filter, drop duplicates, and name what is left.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::filters::{self, Regions};
use super::fingerprint::{Fingerprint, Fingerprints, indexes};
use super::hazards::Hazards;
use super::identity::Namer;
use super::members::members;
use super::operators::{Proposal, Workshop};
use super::patterns::Applier;
use super::{Config, Dropped, Filter, Method, Mutant, MutantId};
use crate::java::{FileTypes, Kind, Node, Span};

/// The mutants of one file.
#[derive(Clone, Debug, Default)]
pub struct Generated {
    /// In source order.
    pub mutants: Vec<Mutant>,
    /// How many more the operators made.
    pub dropped: Dropped,
}

impl Generated {
    /// Adds the mutants that the same file has when more of its types are known.
    pub(crate) fn add(&mut self, more: Self) {
        let ids = FxHashSet::from_iter(self.mutants.iter().map(|mutant| mutant.id));
        self.mutants.extend(more.mutants.into_iter().filter(|mutant| !ids.contains(&mutant.id)));
        sort(&mut self.mutants);
    }
}

/// Makes the mutants of the file whose tree starts at `root`. `module` goes into their ids.
pub fn generate(root: Node, types: &FileTypes, module: &str, config: &Config) -> Generated {
    let Ok(generated) = generate_if(root, types, module, config, |_, _| Ok::<_, Infallible>(()));
    generated
}

/// Like [`generate`], unless `admit` refuses a member for how many mutants the built-in operators have proposed in it.
pub(crate) fn generate_if<E>(
    root: Node,
    types: &FileTypes,
    module: &str,
    config: &Config,
    admit: impl Fn(&Method, usize) -> Result<(), E>,
) -> Result<Generated, E> {
    let prints = Fingerprints::new(root);
    let regions = Regions::new(root, types);
    let mixes_up = config.operators.iter().any(|operator| operator.sets() == ["mix-ups"]);
    let mut shop =
        Workshop { types, prints: &prints, hazards: Hazards::new(root, types), mixes_up, proposals: Vec::new() };
    let mut namer = Namer::new(root, types, module);
    let applier = (!config.patterns.is_empty()).then(|| Applier::new(&config.patterns, root, &shop, &regions));
    let mut dropped = Dropped::default();
    let mut candidates: Vec<(Fingerprint, Mutant)> = Vec::new();
    for member in members(root) {
        for node in member.nodes() {
            if node.kind() != Kind::Token {
                shop.visit(node);
                admit(&member, shop.proposals.len())?;
            }
        }
        namer.enter(&member.name, member.nodes(), &prints);
        let built_in = shop.proposals.iter().filter(|proposal| config.operators.contains(&proposal.operator));
        let learned = applier.as_ref().map_or(Vec::new(), |applier| applier.propose(&member, &shop));
        for (proposal, pattern) in built_in.map(|it| (it, None)).chain(learned.iter().map(|it| (&it.0, Some(it.1)))) {
            let nodes = indexes(proposal.first, proposal.last);
            let (original, replacement) = (prints.between(nodes.clone()), proposal.code.fingerprint(&prints));
            match filters::reason(proposal, &shop, &regions, config) {
                Some(filter) => dropped.record(filter),
                None if original == replacement && config.filters.contains(&Filter::Equivalent) => {
                    dropped.record(Filter::Equivalent);
                }
                None if original == replacement => {}
                None => {
                    let id = namer.id(proposal.first, original, replacement);
                    let mutant = Mutant { pattern: pattern.cloned(), ..mutant(proposal, id, &member.name, &regions) };
                    candidates.push((prints.program(nodes, replacement), mutant));
                }
            }
        }
        shop.proposals.clear();
    }
    let mutants = without_duplicates(candidates, config, &mut dropped);
    Ok(Generated { mutants, dropped })
}

fn mutant(proposal: &Proposal, id: MutantId, method: &Arc<str>, regions: &Regions) -> Mutant {
    let span = Span { start: proposal.first.span().start, end: proposal.last.span().end };
    Mutant {
        id,
        span,
        replacement: proposal.code.written(proposal.node.source().text(), span),
        // Behind a switch the field would stop being a constant, which its users may rely on.
        keeps_type: proposal.keeps_type && !regions.holds(proposal.node, Filter::ConstantField),
        operator: proposal.operator,
        pattern: None,
        node: proposal.node.id(),
        kind: proposal.kind,
        method: Arc::clone(method),
    }
}

/// Two operators that make the very same edit make one mutant, with one id, even when the filter is off.
fn without_duplicates(
    mut candidates: Vec<(Fingerprint, Mutant)>,
    config: &Config,
    dropped: &mut Dropped,
) -> Vec<Mutant> {
    candidates.sort_by_key(|(_, mutant)| mutant.operator);
    let is_on = config.filters.contains(&Filter::Duplicate);
    let (mut programs, mut ids) = (FxHashSet::default(), FxHashSet::default());
    let mut mutants = Vec::with_capacity(candidates.len());
    for (program, mutant) in candidates {
        let is_new = if is_on { programs.insert(program) } else { ids.insert(mutant.id) };
        if is_new {
            mutants.push(mutant);
        } else if is_on {
            dropped.record(Filter::Duplicate);
        }
    }
    sort(&mut mutants);
    mutants
}

/// Into source order, with the outer one first.
fn sort(mutants: &mut [Mutant]) {
    mutants.sort_by_key(|mutant| (mutant.span.start, Reverse(mutant.span.end)));
}
