//! Ids are unique, and outlive everything but a change to the mutated code.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::programs::{self, Programs};
use super::{HAZARDS, class, config, file, generated};
use crate::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};
use crate::mutate::{Config, Filter, MutantId, Operator, Pattern, generate};

fn ids(source: &SourceFile, config: &Config) -> BTreeSet<MutantId> {
    let mutants = generated(source, config).mutants;
    let ids: BTreeSet<_> = mutants.iter().map(|mutant| mutant.id).collect();
    assert_eq!(ids.len(), mutants.len(), "two mutants share an id");
    ids
}

#[test]
fn ids_survive_any_spacing_comments_and_line_ends() {
    let source = file(HAZARDS);
    let expected = ids(&source, &Config::default());
    let tree = Tree::parse(&source).unwrap();
    for seed in 0..8 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let gaps = [" ", "\n", "\r\n\t", " /* é */ ", " // note\n"];
        let tokens = tree.root(&source).tokens().map(|token| token.text().replace('\n', "\r\n  "));
        let text: String = tokens.map(|token| token + gaps.choose(&mut random).unwrap()).collect();
        assert_eq!(ids(&file(&text), &Config::default()), expected, "seed {seed}");
    }
}

#[test]
fn ids_do_not_depend_on_operators_or_filters() {
    let source = file(HAZARDS);
    let all = generated(&source, &config(&["all"], &["all"])).mutants;
    for seed in 0..8 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let some = Config {
            operators: Operator::BUILT_IN.iter().copied().filter(|_| random.gen_bool(0.5)).collect(),
            filters: Filter::ALL.iter().copied().filter(|_| random.gen_bool(0.5)).collect(),
            patterns: Pattern::shipped().iter().filter(|_| random.gen_bool(0.5)).cloned().collect(),
        };
        for mutant in generated(&source, &some).mutants {
            let same_edit =
                all.iter().find(|other| other.span == mutant.span && other.replacement == mutant.replacement);
            assert_eq!(same_edit.map(|other| other.id), Some(mutant.id), "seed {seed}: {mutant:?}");
        }
    }
}

#[test]
fn ids_survive_edits_elsewhere() {
    let before = class("int f(int a) { return a - 1; } Object g() { return new Object() { int h() { return 2; } }; }");
    let after = class(
        "Object e() { return new Object() { int h() { return 2; } }; } int f(long a) { return (int) a - 1; }
         Object g() { return new Object() { int h() { return 2; } }; } int f(int a) { use(\"new\"); return a - 1; }",
    );
    assert!(ids(&before, &Config::default()).is_subset(&ids(&after, &Config::default())));
}

#[test]
fn ids_survive_random_edits_to_other_methods_and_statements() {
    let named = |members: &[String]| -> BTreeSet<_> {
        let source = file(&programs::class("A", &members.concat()));
        let mutants = generated(&source, &Config::default()).mutants.into_iter();
        let kept = mutants.filter(|mutant| mutant.method.starts_with("A#kept("));
        kept.map(|mutant| (mutant.id, source.text()[mutant.span.range()].to_owned(), mutant.replacement)).collect()
    };
    for seed in 0..24 {
        let (mut programs, mut random) = (Programs::new(seed), ChaCha8Rng::seed_from_u64(seed));
        let mut statements = programs.statements();
        let (kept, other) = (programs::method("kept", &statements), programs.method("other"));
        let before = named(&[other, kept]);

        let twin = programs::method("twin", &statements);
        statements.insert(random.gen_range(0..=statements.len()), "unrelated(\"é\"); // new\n".into());
        let mut members = vec![twin, programs.method("other"), programs.method("added"), "int added = 1;".into()];
        members.retain(|_| random.gen_bool(0.7));
        members.push(programs::method("kept", &statements));
        members.shuffle(&mut random);
        assert!(!before.is_empty(), "seed {seed}");
        assert_eq!(before.difference(&named(&members)).next(), None, "seed {seed}");
    }
}

#[test]
fn equal_code_in_initializers_overloads_and_inner_classes_gets_different_ids() {
    let source = class(
        "int a = 2, b = 2; static { use(2); } static { use(2); } { use(2); } { use(2); }
         <T> int f(T t) { class L { int m() { return 2; } } return 2; } int f(int t) { return 2; }
         Object[] both = { new A() { int m() { return 2; } }, new A() { int m() { return 2; } } };",
    );
    assert_eq!(ids(&source, &config(&["inline-constant"], &[])).len(), 11);
}

#[test]
fn copies_of_a_class_in_other_modules_or_files_get_different_ids() {
    let sources = ["java8/A.java", "java11/A.java"].map(|path| SourceFile::from_text(path, "class A { int a = 2; }"));
    let trees = sources.each_ref().map(|source| Tree::parse(source).unwrap());
    let roots = [0, 1].map(|i| trees[i].root(&sources[i]));
    let index = TypeIndex::new(roots.map(Declarations::of).into());
    let id = |i: usize, module| {
        generate(roots[i], &FileTypes::new(&index, roots[i]), module, &Config::default()).mutants[0].id
    };
    assert_eq!(BTreeSet::from([id(0, ""), id(1, ""), id(0, "core")]).len(), 3);
}

#[test]
fn ids_are_the_ones_that_the_corpus_is_keyed_by() {
    let mutants = generated(&class("boolean f(int a, int b) { return a < b; }"), &Config::default()).mutants;
    let listing: String = mutants.iter().map(|mutant| format!("{} {}\n", mutant.id, mutant.replacement)).collect();
    insta::assert_snapshot!(listing);
}

#[test]
fn an_id_is_read_back_from_its_text() {
    let id = MutantId(0xab);
    assert_eq!(serde_json::to_string(&id).unwrap(), "\"00000000000000ab\"");
    assert_eq!(serde_json::from_str::<MutantId>("\"00000000000000AB\"").unwrap(), id);
    for bad in ["", "ab", "+0000000000000ab", "000000000000000g"] {
        assert!(bad.parse::<MutantId>().is_err(), "{bad}");
    }
}
