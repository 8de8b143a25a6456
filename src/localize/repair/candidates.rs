//! Applies the templates and the learned fixes to the suspicious statements.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use super::site::{Edit, Site, enum_names};
use super::{conditions, substitutions};
use crate::execute::Job;
use crate::java::{FileTypes, SourceFile, Span, Tree};
use crate::localize::{Inquiry, Offer, Trial};
use crate::mutate::{self, Config, MutantId, Operator, Pattern, Target};
use crate::rank::Ranking;

/// How many of the best learned patterns are tried as fixes.
const PATTERNS: usize = 150;
/// Where a learned fix comes among the changes of its statement, as a utility.
const LEARNED: f32 = 0.4;

/// The learned operators undo fixes, so in reverse they make them.
pub(super) static FIXES: LazyLock<Config> = LazyLock::new(|| {
    let is_code = |pattern: &&Pattern| matches!(pattern.target(), Target::Expression | Target::Statement);
    let patterns = Pattern::shipped().iter().take(PATTERNS).filter(is_code).filter_map(Pattern::reversed).collect();
    Config { operators: [Operator::SiblingMethod].into(), patterns, ..Config::default() }
});

/// A change that no operator of the run makes.
pub(in crate::localize) struct Candidate<'a> {
    source: &'a SourceFile,
    /// Its position in the evidence.
    statement: usize,
    edit: Edit,
}

impl Candidate<'_> {
    pub(in crate::localize) fn trial(&self) -> Trial<'_> {
        let Edit { span, ref replacement, promise } = self.edit;
        let id =
            BuildHasherDefault::<DefaultHasher>::default().hash_one((self.source.path(), span.range(), replacement));
        Trial {
            offer: Offer { id: MutantId(id), statement: self.statement, utility: promise },
            job: Job { source: self.source, span, replacement, keeps_type: false },
        }
    }
}

/// The candidates in the statements of these `methods` that a failing test reaches. A file in which there are no
/// `mutants` was left out by the user, and has none.
pub(in crate::localize) fn candidates<'a>(
    inquiry: &Inquiry<'a>,
    methods: &BTreeSet<usize>,
    mutants: &[Trial<'_>],
    ranking: &Ranking,
) -> Vec<Candidate<'a>> {
    let sources = inquiry.scene.sources;
    let trees = inquiry.reached_files().into_iter().filter_map(|file| Some((file, Tree::parse(sources[file]).ok()?)));
    let trees: BTreeMap<usize, Tree> = trees.collect();
    let enums = Vec::from_iter(trees.iter().flat_map(|(&file, tree)| enum_names(tree.root(sources[file]))));
    let is_suspect = |&at: &usize| {
        let facts = &inquiry.evidence.statements[at];
        facts.reach.failing > 0 && methods.contains(&facts.method)
    };
    let suspects = Vec::from_iter((0..inquiry.evidence.statements.len()).filter(is_suspect));

    let mut candidates = Vec::new();
    for (&file, tree) in &trees {
        let source = sources[file];
        let own = mutants.iter().map(|trial| trial.job).filter(|job| job.source.path() == source.path());
        let mut known: HashSet<(u32, u32, String)> =
            own.map(|job| (job.span.start, job.span.end, job.replacement.to_owned())).collect();
        let statements = Vec::from_iter(suspects.iter().copied().filter(|&at| inquiry.statement(at).file == file));
        if known.is_empty() || statements.is_empty() {
            continue;
        }
        let root = tree.root(source);
        let types = FileTypes::new(ranking.features.types(), root);
        let templates = statements.iter().flat_map(|&at| {
            let site = Site::new(root.covering(inquiry.statement(at).span), &types, &enums);
            [substitutions::edits(&site), conditions::edits(&site)].into_iter().flatten().map(move |edit| (at, edit))
        });
        let learned = mutate::generate(root, &types, "", &FIXES).mutants.into_iter().filter_map(|mutant| {
            let at = inquiry.reached_at(file, mutant.span).filter(is_suspect)?;
            Some((at, Edit { span: mutant.span, replacement: mutant.replacement.into(), promise: LEARNED }))
        });
        for (statement, edit) in templates.chain(learned) {
            let Span { start, end } = edit.span;
            if known.insert((start, end, edit.replacement.clone())) {
                candidates.push(Candidate { source, statement, edit });
            }
        }
    }
    candidates
}
