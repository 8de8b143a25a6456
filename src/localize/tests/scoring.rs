use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{evidence, mutate, tally};
use crate::localize::evidence::Changes;
use crate::localize::*;
use crate::mutate::MutantId;

/// With ef = 3, ep = 12, nf = 1 and np = 24, computed apart from this code.
const VALUES: &str = "\
    tarantula=0.692308 ochiai=0.387298 jaccard=0.1875 ample=0.416667 RussellRao=0.075 hamann=0.35 \
    SørensenDice=0.315789 dice=0.375 kulczynski1=0.230769 kulczynski2=0.475 SimpleMatching=0.675 sokal=0.80597 \
    m1=2.076923 m2=0.056604 RogersTanimoto=0.509434 goodman=-0.368421 hamming=27 euclid=5.196152 overlap=3 \
    anderberg=0.103448 ochiai2=0.198456 zoltar=0.000075 wong1=3 wong2=-9 wong3=0.18 er1a=-1 op2=2.675676 er5c=0 \
    gp02=21.464102 gp03=2.352849 gp13=3.111111 gp19=14.387495 barinel=0.2 dstar2=0.692308";

fn scores(technique: &str, evidence: &Evidence, level: Level) -> Vec<f64> {
    let Technique::Designed(design) = technique.parse().unwrap() else { panic!("{technique} is learned") };
    let scorer = Scorer::new(evidence, evidence.profiles());
    evidence.elements(level).iter().map(|element| (scorer.score(design, element) * 1e3).round() / 1e3).collect()
}

#[test]
fn each_of_the_34_formulae_gives_its_value() {
    let values: Vec<_> = VALUES.split(' ').map(|entry| entry.split_once('=').unwrap()).collect();
    assert_eq!(values.iter().map(|(name, _)| Formula::named(name).unwrap()).collect::<Vec<_>>(), Formula::TRAPT);
    assert_eq!(values.len(), 34);
    for (name, value) in values {
        let score = Formula::named(name).unwrap().score(tally(3, 12), tally(4, 36));
        assert!((score - value.parse::<f64>().unwrap()).abs() < 1e-6, "{name} gives {score}");
    }
    assert_eq!([2, 7].map(|passing| Formula::Wong3.score(tally(3, passing), tally(4, 36))), [1.0, 0.5]);
    assert_eq!([Formula::Er1a, Formula::Er5c].map(|it| it.score(tally(4, 6), tally(4, 36))), [30.0, 1.0]);
}

#[test]
fn each_kill_definition_counts_one_more_kind_of_change() {
    let mut evidence = evidence(&[(0, tally(2, 8)); 6]);
    Kill::ALL.into_iter().enumerate().for_each(|(at, kill)| mutate(&mut evidence, at, &[(0, kill)]));
    let names = ["passfail", "all", "type", "type+fields", "type+fields+location", "exact"];
    for (name, counted) in names.into_iter().zip(1..) {
        let scores = scores(&format!("metallaxis:formula=wong1,kill={name}"), &evidence, Level::Statement);
        assert_eq!(scores, [vec![1.0; counted], vec![0.0; 6 - counted]].concat(), "{name}");
    }
}

#[test]
fn the_families_combine_kills_and_coverage_as_defined() {
    // SBI by coverage is 1/2, 1/4 and 1. The last statement has no mutant.
    let mut evidence = evidence(&[(0, tally(2, 2)), (0, tally(2, 6)), (1, tally(1, 0))]);
    mutate(&mut evidence, 0, &[(0, Kill::PassFail), (1, Kill::Message)]);
    mutate(&mut evidence, 0, &[(0, Kill::Exact), (5, Kill::PassFail)]);
    mutate(&mut evidence, 1, &[]);
    for (technique, expected) in [
        ("sbfl:formula=sbi", [0.5, 0.25, 1.0]),
        ("metallaxis:formula=sbi", [1.0, 0.0, 0.0]),
        ("metallaxis:formula=sbi,aggregate=avg", [0.75, 0.0, 0.0]),
        ("mrsbfl:formula=sbi", [0.5, 0.25, 0.0]),
        ("mcbfl:formula=sbi", [0.75, 0.125, 0.0]),
        ("mcbfl-hybrid-failover:formula=sbi", [0.75, 0.125, 1.0]),
        ("mcbfl-hybrid-avg:formula=sbi", [0.625, 0.188, 0.5]),
        ("mcbfl-hybrid-max:formula=sbi", [0.75, 0.25, 1.0]),
        // Of 5 visits by failing tests and 8 by passing ones, and of 3 and 1 kills.
        ("russell-rao:totals=elements", [0.154, 0.154, 0.077]),
        ("metallaxis:formula=russell-rao,totals=elements", [0.5, 0.0, 0.0]),
    ] {
        assert_eq!(scores(technique, &evidence, Level::Statement), expected, "{technique}");
    }
    assert_eq!(scores("sbi", &evidence, Level::Method), [0.5, 1.0]);
    assert_eq!(scores("metallaxis:formula=sbi,aggregate=avg", &evidence, Level::Method), [0.5, 0.0]);
}

#[test]
fn the_156_techniques_of_the_design_space_have_distinct_names_that_read_back() {
    let mut names = std::collections::BTreeSet::new();
    for formula in ["tarantula", "ochiai", "dstar", "barinel", "op2", "muse"] {
        for totals in ["tests", "elements"] {
            let mut texts = vec![format!("sbfl:formula={formula},totals={totals}")];
            for (kill, _) in technique::KILLS {
                let text = |how| format!("metallaxis:formula={formula},totals={totals},kill={kill},aggregate={how}");
                texts.extend(["max", "avg"].map(text));
            }
            for technique in texts.iter().map(|text| text.parse::<Technique>().unwrap()) {
                assert_eq!(technique.to_string().parse::<Technique>().unwrap(), technique);
                names.insert(technique.to_string());
            }
        }
    }
    assert_eq!(names.len(), 156);
    assert!(["ochiai", "metallaxis", "muse", "sbfl:formula=muse"].iter().all(|name| names.contains(*name)));
}

#[test]
fn a_wrong_technique_is_refused_with_what_would_do() {
    for (text, cause, remedy) in [
        ("ochai", "unknown technique `ochai`", "ochiai"),
        ("ochiai:kill=type", "no option `kill`", "formula, totals"),
        ("muse:kill=some", "`some` is not a value for `kill`", "type+fields"),
        ("muse:formula", "`` is not a value for `formula`", "tarantula"),
        ("learned:kill=type", "takes no options", "`learned`"),
    ] {
        let error = text.parse::<Technique>().unwrap_err();
        assert!(error.cause().contains(cause) && error.remedy().contains(remedy), "{error}");
    }
}

#[test]
fn the_features_are_trapts_314_and_more_each_scaled_among_the_candidates() {
    use FeatureSet::*;
    let names = features::names();
    assert_eq!([Multric, TraptTests, Trapt, All].map(FeatureSet::width), [34, 174, 314, names.len()]);
    assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), names.len());

    let mut evidence = evidence(&[(0, tally(2, 0)), (1, tally(2, 6)), (2, tally(0, 3)), (3, tally(2, 6))]);
    mutate(&mut evidence, 1, &[(0, Kill::Message), (1, Kill::Message)]);
    mutate(&mut evidence, 3, &[(0, Kill::PassFail)]);
    evidence.mutants[1].assertions = Changes::new([(1, Kill::Ending)]);
    evidence.statements[1].stack = 0.5;
    evidence.methods[3].name = "a.C#one()".to_owned();
    let table = features::table(&Scorer::new(&evidence, evidence.profiles()), Level::Method);
    for (name, expected) in [
        ("spectrum.ochiai", [1.0, 0.0, 0.0]),
        ("metallaxis.test.type.wong1", [0.0, 0.0, 1.0]),
        ("metallaxis.test.type+fields.wong1", [0.0, 1.0, 0.5]),
        ("muse.test.passfail", [0.0, 0.0, 1.0]),
        ("muse.assertion.passfail", [0.0, 0.0, 0.0]),
        ("muse.assertion.type", [0.0, 0.0, 1.0]),
        ("stack", [0.0, 1.0, 0.0]),
        ("name_likeness", [0.0, 0.0, 1.0]),
        ("repairs", [0.0, 0.0, 1.0]),
        ("mends", [0.0, 0.0, 0.0]),
    ] {
        let column = names.iter().position(|other| other == name).unwrap();
        assert_eq!(table.iter().map(|row| row[column]).collect::<Vec<_>>(), expected, "{name}");
    }
}

#[test]
fn a_budget_is_shared_among_methods_by_suspicion_and_within_one_by_utility() {
    // Ochiai gives the methods 1 and 1/2, and each has 30 statements with a mutant.
    let mut evidence = evidence(&[[(0, tally(2, 0)); 30], [(1, tally(2, 6)); 30]].concat());
    let offer = |at: usize| Offer { id: MutantId(at as u64), statement: at, utility: f32::from(at % 30 == 7) / 100.0 };
    let offers: Vec<Offer> = (0..60).map(offer).collect();
    let of_second = |order: &[usize]| order[..15].iter().copied().filter(|&at| at >= 30).collect::<Vec<_>>();
    assert_eq!(of_second(&share_out(&evidence, &offers, 0, |_| 1.0)).len(), 5);
    let unaided = order(&evidence, &offers, 0);
    assert_eq!((unaided[0], of_second(&unaided)[0], of_second(&unaided).len()), (7, 37, 2));
    // The other clues earn a method more.
    (evidence.methods[1].uncommitted, evidence.statements[40].stack) = (true, 1.0);
    assert_eq!(of_second(&order(&evidence, &offers, 0)).len(), 11);
}

#[test]
fn the_shipped_model_has_every_ranker_and_prefers_a_method_that_a_mutant_repairs() {
    let mut evidence = evidence(&[(0, tally(2, 6)), (1, tally(2, 6)), (2, tally(2, 6))]);
    mutate(&mut evidence, 0, &[(4, Kill::PassFail), (5, Kill::PassFail)]);
    mutate(&mut evidence, 1, &[(0, Kill::PassFail), (1, Kill::PassFail)]);
    mutate(&mut evidence, 2, &[]);
    let (localizer, scorer) = (Localizer::embedded().unwrap(), Scorer::new(&evidence, evidence.profiles()));
    for level in Level::ALL {
        localizer.ranker(FeatureSet::Multric, level).unwrap();
        for set in [FeatureSet::TraptTests, FeatureSet::Trapt, FeatureSet::All] {
            let scores = localizer.ranker(set, level).unwrap().scores(&features::table(&scorer, level)).unwrap();
            assert!(scores[1] > scores[0].max(scores[2]), "{set:?} {level:?} {scores:?}");
        }
    }
}

#[test]
fn a_mutant_that_makes_every_test_pass_outweighs_all_other_clues() {
    let mut evidence = evidence(&[(0, tally(2, 0)), (1, tally(2, 8))]);
    let (caller, call) = (&mut evidence.methods[0], &mut evidence.statements[0]);
    (caller.named, caller.named_at_failure, caller.shared_words) = (1.0, 1.0, 1.0);
    (caller.name, caller.recently_changed, caller.uncommitted) = ("a.B#one()".to_owned(), true, true);
    (call.stack, call.tokens, call.decisions) = (1.0, 100, 10);
    mutate(&mut evidence, 0, &[(0, Kill::PassFail), (1, Kill::Message)]);
    let first = |evidence: &Evidence, level| {
        let rows = features::table(&Scorer::new(evidence, evidence.profiles()), level);
        let scores = Localizer::embedded().unwrap().ranker(FeatureSet::All, level).unwrap().scores(&rows).unwrap();
        usize::from(scores[1] > scores[0])
    };
    mutate(&mut evidence, 1, &[(0, Kill::PassFail), (1, Kill::PassFail), (2, Kill::PassFail)]);
    assert_eq!(Level::ALL.map(|level| first(&evidence, level)), [0, 0]);
    mutate(&mut evidence, 1, &[(0, Kill::PassFail), (1, Kill::PassFail)]);
    assert_eq!(Level::ALL.map(|level| first(&evidence, level)), [1, 1]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn no_formula_leaves_the_numbers_and_a_perfect_match_is_never_beaten(
        [ef, ep, nf, np] in prop::array::uniform4(0..4usize),
    ) {
        let all = tally(ef + nf, ep + np);
        prop_assert!(Formula::ALL.iter().all(|formula| formula.score(tally(ef, ep), all).is_finite()));
        for formula in [Formula::DStar, Formula::Kulczynski1, Formula::M1, Formula::Ochiai2, Formula::Tarantula] {
            prop_assert!(formula.score(tally(all.failing, 0), all) >= formula.score(tally(ef, ep), all));
        }
    }

    #[test]
    fn changes_come_back_as_they_went_in(changes in prop::collection::btree_map(0..100_000usize, 0..6usize, 0..20)) {
        let changes: Vec<_> = changes.into_iter().map(|(unit, kill)| (unit, Kill::ALL[kill])).collect();
        prop_assert_eq!(Changes::new(changes.iter().rev().copied()).iter().collect::<Vec<_>>(), changes);
    }
}
