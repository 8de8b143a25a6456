use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::tests::toy_model;
use crate::mutate::MutantId;
use crate::mutate::tests::programs::{self, Programs};

fn class(package: &str, name: &str) -> (String, SourceFile) {
    let text = format!(
        "package {package};
        class {name} {{
            int clamp(int x, int low, int high) {{
                if (x < low) return low;
                return x > high ? high : x;
            }}
            int sum(int[] values) {{
                int total = 0;
                for (int i = 0; i < values.length; i++) total += values[i] * 2;
                return total;
            }}
        }}"
    );
    (String::new(), SourceFile::from_text(format!("src/{}/{name}.java", package.replace('.', "/")), text))
}

fn project() -> Vec<(String, SourceFile)> {
    vec![class("shop.tax", "Rate"), class("shop", "Cart"), class("shop", "CartLine")]
}

fn rank_with(sources: Vec<(String, SourceFile)>, [include, exclude]: [&[&str]; 2], budget: &str) -> Result<Ranking> {
    let owned = |patterns: &[&str]| patterns.iter().map(ToString::to_string).collect::<Vec<_>>();
    let selection = Selection { budget: Some(budget.parse()?), ..Selection::default() };
    let (config, model, include, exclude) = (&Config::default(), toy_model(), &owned(include), &owned(exclude));
    rank(sources, &RankOptions { config, model, context: &[], seed: 7, include, exclude, selection })
}

fn rank_all(sources: Vec<(String, SourceFile)>) -> Ranking {
    rank_with(sources, [&[], &[]], "100%").unwrap()
}

fn listing<'a>(mutants: impl IntoIterator<Item = &'a Ranked>) -> Vec<(usize, MutantId, Utility)> {
    mutants.into_iter().map(|ranked| (ranked.file, ranked.mutant.id, ranked.utility)).collect()
}

#[test]
fn utility_never_rises_down_the_list() {
    let utilities: Vec<Utility> = rank_all(project()).mutants.iter().map(|ranked| ranked.utility).collect();
    assert!(utilities.is_sorted_by(|above, below| above >= below));
    assert!(utilities.first() > utilities.last());
}

#[test]
fn every_budget_selects_a_prefix_of_the_same_list() {
    let all = listing(&rank_all(project()).mutants);
    for (budget, expected) in
        [("1", 1), ("10%", all.len().div_ceil(10)), ("50%", all.len().div_ceil(2)), ("5m", all.len())]
    {
        let ranking = rank_with(project(), [&[], &[]], budget).unwrap();
        assert_eq!(listing(ranking.mutants.iter().filter(|ranked| ranked.selected)), all[..expected]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_smaller_budget_selects_a_prefix_of_a_larger(
        seed: u64,
        sizes in prop::array::uniform2(1..=100usize),
        unit in prop::sample::select(&["", "%"][..]),
    ) {
        let mut programs = Programs::new(seed);
        let sources = ["A", "B"].map(|name| {
            let members = programs.method("f") + "// mutility: ignore never chosen\n" + &programs.method("g");
            (String::new(), SourceFile::from_text(format!("{name}.java"), programs::class(name, &members)))
        });
        let mut selections = Vec::new();
        for size in [sizes[0].min(sizes[1]), sizes[0].max(sizes[1])] {
            let ranking = rank_with(sources.to_vec(), [&[], &[]], &format!("{size}{unit}")).unwrap();
            let open = listing(ranking.mutants.iter().filter(|ranked| ranked.suppressed.is_none()));
            let count = if unit == "%" { (size * open.len()).div_ceil(100) } else { size.min(open.len()) };
            let selected = listing(ranking.mutants.iter().filter(|ranked| ranked.selected));
            prop_assert!(open.len() < ranking.mutants.len());
            prop_assert_eq!(&selected[..], &open[..count]);
            selections.push(selected);
        }
        prop_assert!(selections[1].starts_with(&selections[0]));
    }
}

#[test]
fn neither_the_order_of_the_files_nor_the_number_of_threads_matters() {
    let on_threads = |threads, sources| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        listing(&pool.install(|| rank_all(sources)).mutants)
    };
    assert_eq!(on_threads(1, project()), on_threads(4, project().into_iter().rev().collect()));
}

#[test]
fn including_a_file_keeps_its_utilities_and_a_share_is_of_what_is_included() {
    let included = rank_with(project(), [&["Cart.java"], &[]], "50%").unwrap();
    assert_eq!(
        listing(&included.mutants),
        listing(rank_all(project()).mutants.iter().filter(|ranked| ranked.file == 0))
    );
    assert_eq!(included.mutants.iter().filter(|ranked| ranked.selected).count(), included.mutants.len().div_ceil(2));
}

#[test]
fn a_file_ranked_in_its_context_has_the_mutants_that_the_whole_project_gives_it() {
    let user = SourceFile::from_text("A.java", "class A { long f(B b) { return b.size() + b.size(); } }");
    let context = [SourceFile::from_text("B.java", "interface B { long size(); }")];
    let (config, model, selection) = (&Config::default(), toy_model(), Selection::default());
    let rank_user = |context| {
        let options = RankOptions { config, model, context, seed: 7, include: &[], exclude: &[], selection };
        rank(vec![(String::new(), user.clone())], &options).unwrap()
    };
    let whole = rank_all([&user, &context[0]].map(|source| (String::new(), source.clone())).into());
    assert_eq!(listing(&rank_user(&context).mutants), listing(&whole.mutants));
    assert_ne!(listing(&rank_user(&[]).mutants), listing(&whole.mutants));
    assert_eq!(rank_user(&context).sources.len(), 1);
}

#[test]
fn a_pattern_names_files_folders_classes_or_packages() {
    let (cart, line, rate) = (0, 1, 2);
    let cases: [(&[&str], &[&str], &[usize]); 9] = [
        (&["Cart"], &[], &[cart]),
        (&["Cart*"], &[], &[cart, line]),
        (&["shop.tax.Rate", "CartLine.java"], &[], &[line, rate]),
        (&["shop.tax"], &[], &[rate]),
        (&["shop/*.java"], &[], &[cart, line]),
        (&["./src/shop/"], &["tax"], &[cart, line]),
        (&["src/**/R*.java"], &[], &[rate]),
        (&[], &["/shop"], &[cart, line, rate]),
        (&[], &["**"], &[]),
    ];
    for (include, exclude, expected) in cases {
        let ranking = rank_with(project(), [include, exclude], "1").unwrap();
        let files: BTreeSet<usize> = ranking.mutants.iter().map(|ranked| ranked.file).collect();
        assert_eq!(Vec::from_iter(files), expected, "{include:?} without {exclude:?}");
    }
}

#[test]
fn a_pattern_that_is_malformed_or_includes_nothing_is_an_error() {
    let cause = |patterns| rank_with(project(), patterns, "1").err().unwrap().cause().to_owned();
    assert_eq!(cause([&["Kart"], &[]]), "no source file matches --include `Kart`");
    assert!(cause([&[], &["[a"]]).starts_with("the pattern `[a` is not valid"));
}

#[test]
fn an_unparsable_file_is_named_and_the_rest_are_ranked() {
    let broken = (String::new(), SourceFile::from_text("src/z/Broken.java", "class Broken { int f( { }"));
    let ranking = rank_all(project().into_iter().chain([broken]).collect());
    let skipped: Vec<_> = ranking.skipped.iter().map(|(file, _)| ranking.sources[*file].path()).collect();
    assert_eq!(skipped, ["src/z/Broken.java"]);
    assert_eq!(listing(&ranking.mutants), listing(&rank_all(project()).mutants));
}

#[test]
fn a_mutants_utility_follows_from_its_features_and_the_mutants_above_it() {
    let (ranking, model) = (rank_all(project()), toy_model());
    let Policy { blend, spreading, .. } = model.policy();
    for (position, ranked) in ranking.mutants.iter().enumerate().step_by(7) {
        let Crowding { expression, statement, branch, method } = ranking.crowding(position);
        let score = model.predictor().scores(blend, &ranking.feature_row(position).unwrap()).unwrap()[0];
        let levels = [
            (spreading.expression, expression),
            (spreading.statement, statement),
            (spreading.branch, branch),
            (spreading.method, method),
        ];
        let value = levels.iter().fold(score, |value, &(power, above)| value - power * (1.0 + above as f32).ln());
        assert!((Utility::of(value, model.reference()).get() - ranked.utility.get()).abs() < 0.001);
    }
}

fn priorities(ranking: &Ranking, model: &Model, undetected: impl Iterator<Item = Undetected>) -> Result<Vec<usize>> {
    Ok(by_priority(ranking, model, undetected)?.into_iter().map(|(position, _)| position).collect())
}

#[test]
fn priorities_list_each_undetected_mutant_once_with_the_covered_first() {
    let (ranking, model) = (rank_all(project()), toy_model());
    let undetected = (0..40).map(|position| Undetected { position, covered: position >= 30 });
    let mut order = priorities(&ranking, model, undetected.clone()).unwrap();
    assert_eq!(order, priorities(&ranking, model, undetected.rev()).unwrap());
    order[..10].sort_unstable();
    order[10..].sort_unstable();
    assert_eq!(order, (30..40).chain(0..30).collect::<Vec<_>>());
}

#[test]
fn survivors_that_few_would_write_a_test_for_come_last() {
    let text = "class A { int n; public int hashCode() { return 31 * n; } int weight() { return 31 * n; } }";
    let ranking = rank_all(vec![(String::new(), SourceFile::from_text("A.java", text))]);
    let undetected = (0..ranking.mutants.len()).map(|position| Undetected { position, covered: true });
    let order = priorities(&ranking, &Model::embedded().unwrap(), undetected).unwrap();
    let mut methods: Vec<&str> = order.iter().map(|&at| &*ranking.mutants[at].mutant.method).collect();
    methods.dedup();
    assert_eq!(methods, ["A#weight()", "A#hashCode()"]);
}

/// Each line that has mutants, with the reasons of the suppressed ones and `runs` for the others; then the warnings.
fn suppressed(text: &str, suppressions: &Suppressions) -> Result<String> {
    let (config, model, selection) = (&Config::default(), toy_model(), Selection::default());
    let options = RankOptions { config, model, context: &[], seed: 7, include: &[], exclude: &[], selection };
    let sources = vec![(String::new(), SourceFile::from_text("src/A.java", text))];
    let ranking =
        rank_within(sources, &options, Narrowing { suppressions, changed: None }, None, &Libraries::default())?;
    let fate = |ranked: &Ranked| {
        assert_eq!(ranked.selected, ranked.suppressed.is_none());
        (ranking.sources[0].line(ranked.mutant.span.start), ranked.suppressed.as_deref().unwrap_or("runs").to_owned())
    };
    let fates: BTreeSet<_> = ranking.mutants.iter().map(fate).collect();
    let fates = fates.iter().map(|(line, fate)| format!("{line} {fate}"));
    Ok(fates.chain(ranking.warnings.clone()).collect::<Vec<_>>().join("\n"))
}

#[test]
fn comments_and_annotations_suppress_with_their_reasons() {
    let text = r#"class A {
        void f(int a, String s) {
            a++; // mutility: ignore a counter
            a++;
            /* Mutility : IGNORE -- the next
             * statement */
            g(a,
              a + 1);
            // mutility: ignore only the condition
            if (a > 1) {
                a--; //mutility:ignore(INCREMENTS, maths): one operator
            }
            // mutility: off a block
            a++;
            // mutility: on
            s = "// mutility: ignore in a string";
            a++; // mutility: ignore-next-line no such thing
            // mutility: off
            a++;
        }
        int g(int a, int b) { return a + b; } // mutility: on
        @SuppressWarnings({"unchecked", "mutility"}) int h(int a) { return a + 1; }
        @java.lang.SuppressWarnings(value = "mutility:math") int i(int a) { return a + 1; }
        @SuppressWarnings("all") int j(int a) { return a + 1; }
        // mutility: ignore a whole method
        @Override public int hashCode() {
            return g(1, 2);
        }
        int k(int a) { /* mutility: off to the brace */ return a + 1; }
        int l(int a) { return a + 1; }
    }"#;
    let expected = "3 a counter\n4 runs\n7 the next statement\n8 the next statement\n10 only the condition\n\
        11 one operator\n11 runs\n14 a block\n16 runs\n17 runs\n19 no reason given\n21 no reason given\n\
        22 @SuppressWarnings\n23 @SuppressWarnings\n23 runs\n24 runs\n27 a whole method\n29 to the brace\n30 runs\n\
        src/A.java:11: unknown operator `maths`\n\
        src/A.java:17: this comment suppresses nothing; after `mutility:` write `ignore`, `off` or `on`\n\
        src/A.java:18: give a reason, as in `mutility: off only a cache hint`";
    for text in [text, &text.replace('\n', "\r\n")] {
        assert_eq!(suppressed(text, &Suppressions::default()).unwrap(), expected);
    }
}

#[test]
fn flags_suppress_files_methods_and_operators() {
    let text = "class A {\n int f(int a) { return a + 1; }\n boolean g() { return true; }\n}";
    let with = |places: &[&str], operators: &[&str]| {
        let [places, operators] = [places, operators].map(|names| names.iter().map(ToString::to_string).collect());
        suppressed(text, &Suppressions { places, operators }).unwrap_or_else(|error| error.cause().to_owned())
    };
    assert_eq!(with(&["src/"], &[]), "2 --suppress src/\n3 --suppress src/");
    assert_eq!(with(&["B#f", "#g*"], &["MATH"]), "2 --suppress-operator MATH\n2 runs\n3 --suppress #g*");
    assert_eq!(with(&[], &["maths"]), "unknown operator `maths`");
    assert!(with(&["A#"], &[]).contains("does not end in the name"));
}

#[test]
fn mutants_that_few_would_write_a_test_for_are_selected_last() {
    let text = r#"class A {
        int n;
        public int hashCode() { return n > 3 && n < 9 ? 31 * n + 7 : n - 1; }
        int weight() { System.out.println(n + 1); return n; }
    }"#;
    let (config, model, selection) = (&Config::default(), &Model::embedded().unwrap(), Selection::default());
    let options = RankOptions { config, model, context: &[], seed: 7, include: &[], exclude: &[], selection };
    let ranking = rank(vec![(String::new(), SourceFile::from_text("A.java", text))], &options).unwrap();
    let mut kinds: Vec<bool> = ranking.mutants.iter().map(|ranked| ranked.minor.is_some()).collect();
    kinds.dedup();
    assert_eq!(kinds, [false, true]);
}

#[test]
fn the_methods_of_an_anonymous_class_share_the_risk_of_the_method_around_them() {
    let inner = String::from_iter((0..6).map(|at| format!("int g{at}(int a) {{ return a + {at}; }}")));
    let text = format!("class A {{ Object f() {{ return new Object() {{ {inner} }}; }} }}");
    let (config, model, selection) = (&Config::default(), &Model::embedded().unwrap(), Selection::default());
    let options = RankOptions { config, model, context: &[], seed: 7, include: &[], exclude: &[], selection };
    let ranking = rank(vec![(String::new(), SourceFile::from_text("A.java", text))], &options).unwrap();
    let first = Vec::from_iter(ranking.mutants[..6].iter().map(|ranked| ranked.utility));
    assert!(first.is_sorted_by(|above, below| above > below), "{first:?}");
}
