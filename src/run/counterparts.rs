//! Finds each mutant of a changed project again among those of its base, also after its code has moved.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::java::{SourceFile, Tree};
use crate::mutate::Surroundings;
use crate::rank::Ranked;

/// The mutants of one version of the project, with the sources that their files are positions in.
pub(super) type Side<'a> = (&'a [Ranked], &'a [SourceFile]);

/// A mutant of a file that differs between the versions.
struct Traits<'a> {
    position: usize,
    ranked: &'a Ranked,
    path: &'a str,
    around: Surroundings,
    /// Hashes of all the changes in its method, and of their shapes.
    body: u64,
    outline: u64,
    /// Its line in the present file, unless that line was changed.
    line: Option<u32>,
}

/// For each mutant of the `head`, the position of its counterpart in the `base`. Given a file of the base and a line,
/// `kept` gives that line's present number if the change left it alone.
pub(super) fn counterparts(
    head: Side<'_>,
    base: Side<'_>,
    kept: impl Fn(&SourceFile, u32) -> Option<u32>,
) -> Vec<Option<usize>> {
    let texts = FxHashMap::from_iter(base.1.iter().map(|source| (source.path(), source.text())));
    let unchanged = head.1.iter().filter(|it| texts.get(it.path()) == Some(&it.text())).map(SourceFile::path);
    let unchanged = FxHashSet::from_iter(unchanged);
    let by_id =
        FxHashMap::from_iter(base.0.iter().zip(0..).map(|(it, at)| ((base.1[it.file].path(), it.mutant.id), at)));
    let of_unchanged = |it: &Ranked| by_id.get(&(*unchanged.get(head.1[it.file].path())?, it.mutant.id)).copied();
    let mut found = Vec::from_iter(head.0.iter().map(of_unchanged));

    let (mut new, mut old) = (traits(head, &unchanged, |_, line| Some(line)), traits(base, &unchanged, kept));
    // From the surest sign to the weakest. Mutants that are alike in a sign are paired in the order of the source.
    let signs: [fn(&Traits<'_>) -> Option<u64>; 11] = [
        |it| hash((it.ranked.mutant.id, it.body)),
        |it| hash((it.name(), it.body, it.around.change)),
        |it| hash((&it.ranked.mutant.method, it.line?, it.around.change)),
        |it| hash((&it.ranked.mutant.method, it.around.change)),
        |it| hash((it.body, it.around.change)),
        |it| hash((it.path, it.around.change)),
        |it| hash(it.around.change),
        |it| hash((it.ranked.mutant.id, it.around.shape)),
        |it| hash((it.name().split('(').next(), it.around.shape)),
        |it| hash((it.path, it.outline, it.around.shape)),
        |it| hash(it.ranked.mutant.id),
    ];
    for sign in signs {
        let (mut waiting, mut taken) = (FxHashMap::<u64, VecDeque<usize>>::default(), FxHashSet::default());
        old.iter()
            .filter_map(|it| Some((sign(it)?, it.position)))
            .for_each(|(key, at)| waiting.entry(key).or_default().push_back(at));
        new.retain(|it| {
            found[it.position] = sign(it).and_then(|key| waiting.get_mut(&key)?.pop_front());
            taken.extend(found[it.position]);
            found[it.position].is_none()
        });
        old.retain(|it| !taken.contains(&it.position));
    }
    found
}

fn hash(value: impl Hash) -> Option<u64> {
    Some(FxBuildHasher.hash_one(value))
}

impl Traits<'_> {
    fn name(&self) -> &str {
        self.ranked.mutant.method.split('#').nth(1).unwrap_or_default()
    }
}

/// In the order of the source.
fn traits<'a>(
    (mutants, sources): Side<'a>,
    unchanged: &FxHashSet<&str>,
    kept: impl Fn(&SourceFile, u32) -> Option<u32>,
) -> Vec<Traits<'a>> {
    let mut changed =
        Vec::from_iter(mutants.iter().enumerate().filter(|(_, it)| !unchanged.contains(sources[it.file].path())));
    changed.sort_by_key(|(_, it)| (it.file, it.mutant.span, it.row));
    let mut all = Vec::new();
    for own in changed.chunk_by(|a, b| a.1.file == b.1.file) {
        let source = &sources[own[0].1.file];
        let Ok(tree) = Tree::parse(source) else { continue };
        all.extend(own.iter().map(|&(position, ranked)| {
            let around = Surroundings::of(tree.root(source), ranked.mutant.span, &ranked.mutant.replacement);
            Traits {
                position,
                ranked,
                path: source.path(),
                around,
                body: 0,
                outline: 0,
                line: kept(source, ranked.line),
            }
        }));
    }
    for method in all.chunk_by_mut(|a, b| (a.path, &a.ranked.mutant.method) == (b.path, &b.ranked.mutant.method)) {
        let body = FxBuildHasher.hash_one(Vec::from_iter(method.iter().map(|it| it.around.change)));
        let outline = FxBuildHasher.hash_one(Vec::from_iter(method.iter().map(|it| it.around.shape)));
        method.iter_mut().for_each(|it| (it.body, it.outline) = (body, outline));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use crate::mutate::Config;
    use crate::rank::{RankOptions, Ranking, rank};

    /// Of the classes `A` and `B` with these bodies.
    fn ranked(bodies: [&str; 2]) -> Ranking {
        let source = |(name, body)| SourceFile::from_text(format!("{name}.java"), format!("class {name} {{ {body} }}"));
        let sources = ["A", "B"].into_iter().zip(bodies).map(|it| (String::new(), source(it)));
        let (config, model) = (&Config::with_patterns(&[], &["math"], &[""; 0]).unwrap(), &Model::embedded().unwrap());
        let selection = Default::default();
        rank(
            sources.collect(),
            &RankOptions { config, model, context: &[], seed: 0, include: &[], exclude: &[], selection },
        )
        .unwrap()
    }

    #[test]
    fn code_is_found_again_after_a_move_or_a_new_name_and_other_code_is_not() {
        let base = ranked(["int sum(int a, int b) { return a + b; }", ""]);
        let cases = [
            (["", "int plus(int a, int b) { return a + b; }"], true),
            (["", "int sum(int x, int y) { return x + y; }"], true),
            (["int plus(int x, int y) { return x + y; }", ""], true),
            (["", "int gross(int price, int tax) { return price + tax; }"], false),
        ];
        for (bodies, is_found) in cases {
            let head = ranked(bodies);
            let found = counterparts((&head.mutants, &head.sources), (&base.mutants, &base.sources), |_, _| None);
            assert_eq!(found, [is_found.then_some(0)], "{bodies:?}");
        }
    }
}
