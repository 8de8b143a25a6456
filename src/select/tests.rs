use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::features::Locus;
use crate::model::{Reference, Spreading};
use crate::mutate::MutantId;

fn budget(text: &str) -> Budget {
    text.parse().unwrap()
}

fn candidate(id: u64, [method, branch, statement, expression]: [u32; 4], score: f32) -> Candidate {
    Candidate { id: MutantId(id), locus: Locus { expression, statement, branch, method }, score }
}

#[test]
fn a_share_is_rounded_up_exactly() {
    // In floating point, 0.07 × 100 is above 7.
    for (text, total, expected) in [
        ("7%", 100, 7),
        ("2.5%", 200, 5),
        ("2.5%", 201, 6),
        (".1%", 1, 1),
        ("10 %", 0, 0),
        ("100.000000000000%", usize::MAX, usize::MAX),
    ] {
        assert_eq!(budget(text).limit(total), Some(expected), "{text} of {total}");
    }
}

#[test]
fn a_count_is_capped_by_what_there_is() {
    assert_eq!(budget("500").limit(501), Some(500));
    assert_eq!(budget("500").limit(12), Some(12));
    assert_eq!(budget("99999999999999999999999").limit(12), Some(12));
}

#[test]
fn a_time_limits_no_count() {
    for (text, seconds) in [("90s", 90), ("5m", 300), ("1h30m", 5400), ("1.5m", 90)] {
        assert_eq!((budget(text).time(), budget(text).limit(9)), (Some(Duration::from_secs(seconds)), None));
    }
}

#[test]
fn a_bad_budget_says_what_is_wrong_and_what_would_do() {
    for (text, problem) in [
        ("0", "allows no mutant"),
        ("0.0%", "allows no mutant"),
        ("0s", "allows no time"),
        ("150%", "is more than 100%"),
        ("100.000000001%", "is more than 100%"),
        ("99999999999999999999999%", "is more than 100%"),
        ("0.0000000001%", "has too many decimals"),
        ("-5%", "is negative"),
        ("%", "is not a percentage"),
        ("1.2.3%", "is not a percentage"),
        ("0.1", "is not a whole number of mutants"),
        ("5M", "has the unit M, but minutes are written m"),
        ("ten", "is not a share, a count or a time"),
        ("", "is not a share, a count or a time"),
    ] {
        let error = text.parse::<Budget>().unwrap_err();
        assert_eq!(error.cause(), format!("the budget `{text}` {problem}"));
        assert!(error.remedy().contains("10%"));
    }
}

#[test]
fn a_threshold_is_a_number_from_zero_to_one_and_rounds_up() {
    for (text, expected) in [("0", 0.0), ("0.07", 0.07), ("0.90001", 0.9001), ("1", 1.0)] {
        assert_eq!(text.parse::<Utility>().unwrap().get(), expected);
    }
    for text in ["90", "-0.1", "NaN", "high"] {
        assert!(text.parse::<Utility>().unwrap_err().cause().contains(text));
    }
}

#[test]
fn utility_is_the_share_of_reference_mutants_that_are_worth_less() {
    let reference = Reference::of(vec![(0..=1000).map(|value| value as f32).collect()]).unwrap();
    let utilities = [-1.0, 250.0, 500.5, 1000.0, 2000.0].map(|value| Utility::of(value, &reference).get());
    assert_eq!(utilities, [0.0, 0.25, 0.5005, 1.0, 1.0]);
}

#[test]
fn the_threshold_applies_first_and_a_share_is_of_the_count_before_it() {
    let utilities = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0].map(|utility| Utility::new(utility).unwrap());
    let count = |least: Option<f64>, limit: Option<&str>| {
        let min_utility = least.map(|least| Utility::new(least).unwrap());
        Selection { min_utility, budget: limit.map(budget), ..Selection::default() }.count(utilities.into_iter())
    };
    assert_eq!(count(None, None), 10);
    assert_eq!(count(Some(0.5), None), 5);
    assert_eq!(count(Some(0.5), Some("40%")), 4);
    assert_eq!(count(Some(0.8), Some("40%")), 2);
    assert_eq!(count(Some(0.5), Some("1s")), 5);
}

#[test]
fn a_second_mutant_of_a_statement_gives_way_to_a_weaker_one_elsewhere() {
    // Worth 0.8, 0.6 and 0.4; the second is halved to 0.3.
    let candidates = [(1, 0, 0.8f32), (2, 0, 0.6), (3, 1, 0.4)]
        .map(|(id, statement, worth)| candidate(id, [0, 0, statement, id as u32], worth.ln()));
    let spreading = Spreading { statement: 1.0, ..Spreading::default() };
    assert_eq!(greedy_order(&candidates, Spreading::default(), 0), [0, 1, 2]);
    assert_eq!(greedy_order(&candidates, spreading, 0), [0, 2, 1]);
    assert!((marginal_values(&candidates, spreading, 0)[1].exp() - 0.3).abs() < 1e-6);
}

#[test]
fn the_seed_breaks_ties() {
    let candidates: Vec<_> = (0..20).map(|id| candidate(id, [0; 4], 0.0)).collect();
    let order = |seed| greedy_order(&candidates, Spreading::default(), seed);
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn covered_survivors_come_first_and_spreading_stays_within_a_file() {
    let survivor = |id, file, covered, score| Survivor { file, covered, candidate: candidate(id, [0; 4], score) };
    let survivors = [
        survivor(0, 0, false, 0.0),
        survivor(1, 0, true, -1.0),
        survivor(2, 0, true, -1.1),
        survivor(3, 1, true, -1.2),
    ];
    assert_eq!(priority_order(&survivors, Spreading { method: 1.0, ..Spreading::default() }, 0), [1, 3, 2, 0]);
}

/// Few places and few distinct scores, so that crowding and ties are common.
fn candidates() -> impl Strategy<Value = Vec<Candidate>> {
    prop::collection::vec((prop::array::uniform4(0..3u32), -12..0i8), 0..60).prop_map(|rows| {
        rows.into_iter().zip(0..).map(|((place, score), id)| candidate(id, place, f32::from(score) / 4.0)).collect()
    })
}

fn spreadings() -> impl Strategy<Value = Spreading> {
    prop::array::uniform4(prop::sample::select(&[0.0, 0.3, 1.0, 2.0][..]))
        .prop_map(|[expression, statement, branch, method]| Spreading { expression, statement, branch, method })
}

/// The definition: the score, less a discount for each level's number of similar mutants among `above`.
fn value_below(mutant: Candidate, above: &[Candidate], spreading: Spreading) -> f32 {
    let place = |Candidate { locus, .. }: Candidate| [locus.method, locus.branch, locus.statement, locus.expression];
    let alike = |depth: usize| above.iter().filter(|&&other| place(other)[..depth] == place(mutant)[..depth]).count();
    let levels = [(4, spreading.expression), (3, spreading.statement), (2, spreading.branch), (1, spreading.method)];
    mutant.score - levels.map(|(depth, power)| power * (1.0 + alike(depth) as f32).ln()).iter().sum::<f32>()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_pick_has_the_highest_marginal_value_left(candidates in candidates(), spreading in spreadings(), seed: u64) {
        let values = marginal_values(&candidates, spreading, seed);
        let order = greedy_order(&candidates, spreading, seed);
        let picked: Vec<Candidate> = order.iter().map(|&index| candidates[index]).collect();
        for (step, &index) in order.iter().enumerate() {
            let (above, left) = picked.split_at(step);
            let best = left.iter().map(|&mutant| value_below(mutant, above, spreading)).fold(f32::MIN, f32::max);
            prop_assert!((value_below(left[0], above, spreading) - best).abs() < 1e-4);
            prop_assert!((values[index] - best).abs() < 1e-4);
        }
    }

    #[test]
    fn the_order_of_the_input_does_not_matter(
        (candidates, shuffled) in candidates().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
        spreading in spreadings(),
        seed: u64,
    ) {
        let ids = |all: &[Candidate]| -> Vec<_> { greedy_order(all, spreading, seed).iter().map(|&at| all[at].id).collect() };
        prop_assert_eq!(ids(&candidates), ids(&shuffled));
    }

    #[test]
    fn utility_never_falls_as_the_value_rises(
        reference in prop::collection::vec(-8..0i8, 1..40),
        low in -9.0..1.0f32,
        step in 0.0..2.0f32,
    ) {
        let reference = Reference::of(vec![reference.into_iter().map(f32::from).collect()]).unwrap();
        prop_assert!(Utility::of(low, &reference) <= Utility::of(low + step, &reference));
    }

    #[test]
    fn any_text_is_refused_or_reads_back_as_the_same_budget(text in r"[0-9]{0,22}\.?[0-9]{0,12} ?[%smhMé-]?") {
        match text.parse::<Budget>() {
            Ok(parsed) => prop_assert_eq!(budget(&parsed.to_string()), parsed),
            Err(error) => prop_assert!(error.cause().contains(text.trim())),
        }
    }
}

#[test]
fn a_budget_is_shared_by_risk_until_the_returns_have_fallen_as_far() {
    // Two methods of twenty equal mutants, whose nth is worth 1/n. The first has three times the risk.
    let candidate = |at: u32| {
        let locus = Locus { expression: at, statement: at, branch: at, method: at / 20 };
        Candidate { id: MutantId(at.into()), locus, score: 0.0 }
    };
    let holder = |at: u32| Holder { method: (at / 20).into(), log_risk: if at < 20 { 3.01_f32.ln() } else { 0.0 } };
    let (candidates, holders): (Vec<_>, Vec<_>) = (0..40).map(|at| (candidate(at), holder(at))).unzip();
    let returns = crate::model::Returns::new([1.0, -1.0, 0.0]);
    let policy =
        crate::model::Policy { spreading: Spreading::default(), returns, ..crate::model::tests::toy_model().policy() };
    let values = shared_values(&candidates, &holders, policy, 0);
    let mut order: Vec<usize> = (0..40).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    assert_eq!([4, 8, 20].map(|budget| order[..budget].iter().filter(|&&at| at < 20).count()), [3, 6, 15]);
}
