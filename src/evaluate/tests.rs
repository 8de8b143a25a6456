use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::course::Course;
use super::refine::Labels;
use super::statistics::{auc, rank_sum_p};
use super::strategies::Measure;
use super::tester::{Harvest, Pace, Tester, found_within};
use super::*;
use crate::corpus::{Expense, Fix, Fixes, KillMatrix, Split, Subject};
use crate::features::{self, Locus};
use crate::java::SourceFile;
use crate::model::{Basis, Blend, Reference, Returns, Spreading, Target};
use crate::mutate::MutantId;
use crate::select::adaptive::Reach;

/// A matrix of 50 mutants, so that the budgets allow 1, 3, 5 and 10. Test 0 is the trigger.
fn matrix(killers: &[&[u32]]) -> KillMatrix {
    let mut killers: Vec<Vec<u32>> = killers.iter().map(|tests| tests.to_vec()).collect();
    killers.resize(50, Vec::new());
    KillMatrix { triggers: (0..20).map(|test| test == 0).collect(), killers }
}

/// A case in which each mutant is alone in its method, and all survive the existing suite.
fn case(library: &str, class: u64, matrix: KillMatrix) -> Case {
    let subject = |place: u32| Subject {
        id: MutantId(place.into()),
        locus: Locus { expression: place, statement: place, branch: place, method: place },
        line: place / 5,
        member: place.into(),
        structure: None,
        reached: true,
        covered: true,
        survives: true,
        put_back: false,
        recency: None,
        expense: Expense::default(),
    };
    Case {
        library: Library { group: String::new(), artifact: library.to_owned() },
        class,
        mutants: (0..matrix.killers.len() as u32).map(subject).collect(),
        features: vec![0.0; matrix.killers.len() * features::names().len()],
        matrix,
        unmatched: 0,
    }
}

#[test]
fn the_tester_writes_no_test_for_a_mutant_that_is_already_dead() {
    // The dominators are 0, 3 and 5. Test 1, written for mutant 0, kills mutant 1, whose trigger is thus never written.
    let tester = Tester::new(matrix(&[&[1], &[0, 1], &[], &[2], &[], &[0]]));
    let mut luck = vec![Some(1), Some(0), None, Some(2), None, Some(0)];
    luck.resize(50, None);
    let third = 1.0 / 3.0;
    let expected = Harvest { fault: [0.0, 0.0, 0.0, 1.0], dominators: [third, third, 2.0 * third, 1.0] };
    assert_eq!(tester.work(&Vec::from_iter(0..50), &luck, Pace::Budget), expected);
    let knowing = Harvest { fault: [1.0; 4], dominators: [third, 1.0, 1.0, 1.0] };
    assert_eq!(tester.work_knowing_all(&luck, [Pace::Budget]), [knowing]);
    // Mutant 1 costs no work, so the fifth unit goes to mutant 5.
    let by_effort = Harvest { fault: [0.0, 1.0, 1.0, 1.0], dominators: [third, 1.0, 1.0, 1.0] };
    assert_eq!(tester.work(&Vec::from_iter(0..50), &luck, Pace::Effort), by_effort);
}

#[test]
fn simulated_strategies_come_to_the_probabilities_worked_out_for_them() {
    // One mutant is killable, by the trigger and one other test, and the model ranks it fourth.
    let case = case("a", 0, matrix(&[&[], &[], &[], &[0, 1]]));
    let predictions = vec![(0..50).map(|mutant| -(mutant as f32)).collect(); 4];
    let blend = Blend { fault: 1.0, dominator: 0.0, killable: 0.0 };
    let policy = Policy {
        blend,
        spreading: Spreading::default(),
        survivor_spreading: Spreading::default(),
        returns: Returns::default(),
    };
    let cases: Vec<Case> = (0..20).map(|class| Case { class, ..case.clone() }).collect();
    let mut trials: Vec<Trial> = cases.iter().map(|case| Trial::with_predictions(case, predictions.clone())).collect();
    trials.iter_mut().for_each(|trial| trial.rivals.farm = (0..50).map(|mutant| f32::from(mutant == 3)).collect());
    let figures = Figures::of(&trials, |_| policy);
    let by_chance = [0.02, 0.06, 0.1, 0.2];
    for (measure, strategy, expected) in [
        (Measure::DominatorsKilled, Strategy::Random, by_chance),
        (Measure::DominatorsKilled, Strategy::RandomSpread, by_chance),
        (Measure::DominatorsKilled, Strategy::Mutility, [0.0, 0.0, 1.0, 1.0]),
        (Measure::DominatorsKilled, Strategy::RandomPerLine, by_chance),
        (Measure::DominatorsKilled, Strategy::Farm, [1.0; 4]),
        (Measure::DominatorsKilledByEffort, Strategy::Mutility, [0.0, 1.0, 1.0, 1.0]),
        (Measure::RevealingSurvivor, Strategy::Farm, [1.0; 4]),
        (Measure::FaultsRevealed, Strategy::Random, by_chance.map(|chance| chance / 2.0)),
        (Measure::FaultsRevealed, Strategy::TopK, [0.0, 0.0, 0.5, 0.5]),
        (Measure::FaultsRevealed, Strategy::Perfect, [0.5; 4]),
        (Measure::RevealingSurvivor, Strategy::Random, by_chance),
        (Measure::RevealingSurvivor, Strategy::Mutility, [0.0, 0.0, 1.0, 1.0]),
        (Measure::RevealingSurvivor, Strategy::Perfect, [1.0; 4]),
    ] {
        let values = &figures.tables[measure as usize].rows[strategy as usize].values;
        let close = (0..4).all(|step| (values[step] - expected[step]).abs() < 0.03);
        assert!(close, "{measure:?} by {strategy:?}: {values:?}");
    }
    // It scores above 46 of the 49 others.
    assert_eq!(figures.auc[Target::Killable as usize].pooled, Some(46.0 / 49.0));
    // At 10%, a half against a twentieth; at 2%, nothing against a hundredth.
    let lead = &figures.medians.rows[1];
    assert!((lead.values[2] - 0.45).abs() < 0.05 && lead.p[2] < 0.001 && lead.values[0] <= 0.0, "{lead:?}");
}

#[test]
fn a_revealing_survivor_counts_at_every_depth_that_reaches_it() {
    assert_eq!(found_within([false, false, true].into_iter()), [0.0, 1.0, 1.0, 1.0]);
    assert_eq!(found_within([false; 12].into_iter()), [0.0; 4]);
}

#[test]
fn auc_counts_a_tie_as_half_and_needs_both_kinds() {
    // Of four pairs, three are won and one is tied.
    assert_eq!(auc(vec![(0.9, true), (0.5, true), (0.5, false), (0.1, false)]), Some(0.875));
    assert_eq!(auc(vec![(0.9, true)]), None);
}

#[test]
fn the_rank_sum_test_comes_near_the_exact_probability() {
    // Two of the twenty ways to choose three of six are this far apart.
    assert!((rank_sum_p(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0]).unwrap() - 0.1).abs() < 0.02);
    assert_eq!((rank_sum_p(&[1.0; 3], &[1.0; 4]), rank_sum_p(&[], &[1.0])), (Some(1.0), None));
}

#[test]
fn many_faults_of_one_class_do_not_narrow_the_interval() {
    let estimate = |class: fn(u64) -> u64| Estimate::by_class((0..100).map(|fault| (class(fault), (fault % 2) as f64)));
    // A quarter of the resamples of two classes hold only the one, and a quarter only the other.
    assert_eq!(estimate(|fault| fault % 2), Some(Estimate { mean: 0.5, low: 0.0, high: 1.0 }));
    // 1.96 standard errors of 0.05.
    let Estimate { low, high, .. } = estimate(|fault| fault).unwrap();
    assert!((low - 0.4).abs() < 0.015 && (high - 0.6).abs() < 0.015, "{low} to {high}");
    assert_eq!(Estimate::by_class([]), None);
}

#[test]
fn a_mutant_that_several_faults_of_a_class_share_is_one_example() {
    let cases = [case("a", 1, matrix(&[&[0]])), case("a", 1, matrix(&[&[1]])), case("a", 2, matrix(&[&[0, 1, 2, 3]]))];
    let examples = lessons::examples(&cases.each_ref(), Target::Fault);
    assert_eq!((examples.labels.len(), examples.labels[0], examples.labels[50]), (100, 0.5, 0.25));
}

#[test]
fn the_survivor_model_sees_no_mutant_that_the_existing_suite_kills() {
    let mut case = case("a", 1, matrix(&[&[0, 1], &[0, 2], &[2]]));
    case.mutants[0].survives = false;
    assert_eq!(lessons::training_labels(&case, Target::Survivor)[..4], [None, Some(1.0), Some(0.5), Some(0.0)]);
}

#[test]
fn a_mutant_that_no_test_reaches_is_not_taught_as_unkillable() {
    let mut case = case("a", 1, matrix(&[&[1]]));
    case.mutants[1].reached = false;
    assert_eq!(lessons::training_labels(&case, Target::Killable)[..3], [Some(1.0), None, Some(0.0)]);
}

#[test]
fn tuning_spreads_when_the_best_scored_mutants_die_together() {
    // Ten methods of five mutants, each method with a test of its own, and scores that fall along the list.
    let killers = (0..50).map(|mutant| vec![mutant / 5]).collect();
    let mut case = case("a", 0, KillMatrix { killers, ..matrix(&[]) });
    case.mutants.iter_mut().for_each(|mutant| mutant.locus.method /= 5);
    let trials = [Trial::with_predictions(&case, vec![(0..50).map(|mutant| mutant as f32 / -100.0).collect(); 4])];
    let Policy { blend, spreading, .. } = Tuning::new(&trials).best(|_| true);
    assert_eq!(trials[0].order(&trials[0].scores(blend), spreading, 0)[..10], Vec::from_iter((0..50).step_by(5)));
}

fn libraries(split: Split) -> impl Iterator<Item = String> {
    let names = (0..).map(|number| format!("library{number}"));
    names.filter(move |name| Library { group: String::new(), artifact: name.clone() }.split() == split)
}

/// Faults whose killable mutants are those with the given value in the first column.
fn telltale_cases(library: &str, mark: f32) -> Vec<Case> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut one = |class: u64| {
        let killers = (0..50).map(|_| Vec::from_iter(random.gen_bool(0.3).then(|| random.gen_range(0..20)))).collect();
        let mut case = case(library, class, KillMatrix { killers, ..matrix(&[]) });
        for (row, killers) in case.features.chunks_mut(features::names().len()).zip(&case.matrix.killers) {
            row[0] = if killers.is_empty() { 1.0 - mark } else { mark };
        }
        case
    };
    let first: u64 = library.bytes().map(u64::from).sum();
    (0..3).map(|number| one(first * 10 + number)).collect()
}

fn dataset(development: [f32; 2], hold_out: Option<f32>) -> Dataset {
    let mut dataset = Dataset::default();
    for (library, mark) in libraries(Split::Development).zip(development).chain(libraries(Split::HoldOut).zip(hold_out))
    {
        let cases = telltale_cases(&library, mark);
        let source = SourceFile::from_text("A.java", "class A { int f(int a, int b) { return a < b ? a + 1 : b; } }");
        dataset.sources.insert(cases[0].library.clone(), vec![source]);
        dataset.extend(cases);
    }
    dataset
}

fn killable_auc(side: &Side) -> f64 {
    side.figures.auc[Target::Killable as usize].within_class.unwrap().mean
}

#[test]
fn a_library_is_predicted_from_the_others_only() {
    // What holds in one library is the opposite of what holds in the other, so only a leak could score well.
    assert_eq!(killable_auc(&dataset([1.0, 0.0], None).evaluate(&|| ()).unwrap().development), 0.0);
}

#[test]
fn the_hold_out_is_scored_but_changes_no_choice_and_no_other_figure() {
    let without = dataset([1.0, 1.0], None).evaluate(&|| ()).unwrap();
    let mut with = dataset([1.0, 1.0], Some(0.0)).evaluate(&|| ()).unwrap();
    assert_eq!((killable_auc(&with.development), killable_auc(&with.hold_out.take().unwrap())), (1.0, 0.0));
    assert_eq!(with, without);
    let gain = with.development.figures.tables[Measure::DominatorsKilled as usize].gains[1].values[2];
    assert!(gain.low > 0.1, "{gain:?}");
    // The first column tells all: the entropy of a label that about three tenths have.
    let telltale = with.information_gain.iter().find(|row| row.killable > 0.0).unwrap();
    assert!(telltale.feature == features::group(0) && (0.8..0.95).contains(&telltale.killable), "{telltale:?}");
}

#[test]
fn one_development_library_is_too_few() {
    let mut dataset = Dataset::default();
    dataset.extend(telltale_cases(&libraries(Split::Development).next().unwrap(), 1.0));
    let error = dataset.train(&|| ()).unwrap_err();
    assert_eq!(error.cause(), "2 development libraries with faults are needed, and the corpus has 1");
}

/// A course down 50 mutants with the utilities 0.98, 0.96 and so on.
fn course(origin: u64, killers: &[&[u32]]) -> Course {
    let reference = Reference::of(vec![(0..=1000).map(|value| value as f32).collect()]).unwrap();
    let values: Vec<_> = (0..50).map(|mutant| (MutantId(mutant), 980.0 - 20.0 * mutant as f32)).collect();
    Course::new(origin, &Tester::new(matrix(killers)), &values, &reference, &mut ChaCha8Rng::seed_from_u64(0)).unwrap()
}

#[test]
fn a_table_gives_each_class_one_vote_however_many_faults_it_has() {
    // In the first class the best mutant is the only dominator. The second has two, in second and fifth place.
    let (first, second) = (course(1, &[&[0]]), course(2, &[&[], &[1], &[], &[], &[2]]));
    let table = course::table(&[&first, &first, &first, &second], Basis::Classes).unwrap();
    let rows = table.rows.iter().map(|row| (row.min_utility, row.share, row.completeness, row.faults_revealed));
    let expected = [(0.98, 0.02, 0.5), (0.96, 0.04, 0.75), (0.93, 0.06, 0.75), (0.9, 0.1, 1.0)];
    assert_eq!(Vec::from_iter(rows.take(4)), expected.map(|(least, share, done)| (least, share, done, Some(0.5))));
    assert!(table.is_sound() && table.measured_on == Basis::Classes(2));
    assert_eq!(course::table(&[], Basis::Classes), None);
}

#[test]
fn a_table_agrees_with_classes_like_its_own_and_not_with_others() {
    let (early, late) = (course(1, &[&[1]]), course(2, &[vec![&[][..]; 49], vec![&[1][..]]].concat()));
    let table = course::table(&[&early], Basis::Classes).unwrap();
    let error = |course| agreement::Agreement::of(&[(table.clone(), vec![course], None)]).classes.error.unwrap().mean;
    assert!(error(early.clone()) < 0.01 && error(late) > 0.99);
}

#[test]
fn cross_validation_calls_a_refinement_better_only_where_classes_share_what_it_learns() {
    let base = crate::model::tests::toy_model();
    let verdict = |marks: &[f32]| {
        let class = |(class, &mark): (u64, &f32)| {
            // Several copies of a small class give the trees enough to split on.
            let case = &telltale_cases("a", mark)[class as usize % 3];
            let mut mutants = case.mutants.repeat(4);
            mutants.iter_mut().zip(0..).for_each(|(mutant, id)| mutant.id = MutantId(200 * class + id));
            let matrix = KillMatrix { killers: [&case.matrix.killers[..]; 4].concat(), ..case.matrix.clone() };
            Case { class, mutants, features: case.features.repeat(4), matrix, ..case.clone() }
        };
        let cases: Vec<Case> = (0..).zip(marks).map(class).collect();
        let pairs = refine::cross_validate(base.predictor(), &Vec::from_iter(&cases), Labels::Kills, 10).unwrap();
        Benefit::of(&pairs, base.policy(), Labels::Kills).verdict
    };
    assert_eq!(verdict(&[1.0; 5]), Verdict::Better);
    // Each class is outvoted by the others, so only a leak could help it.
    assert_eq!(verdict(&[1.0, 0.0, 1.0, 0.0, 1.0, 0.0]), Verdict::Worse);
    assert_eq!(verdict(&[1.0; 2]), Verdict::TooFewClasses);
}

#[test]
fn taking_tests_away_loses_detections_and_gets_a_class_flagged() {
    // Each test kills a mutant of its own, in each of three classes.
    let killers: Vec<Vec<u32>> = (0..20).map(|test| vec![test]).collect();
    let cases = [0, 1, 2].map(|class| case("a", class, KillMatrix { killers: killers.clone(), ..matrix(&[]) }));
    let fold = Fold { cases: Vec::from_iter(&cases), predictor: crate::model::tests::toy_model().predictor().clone() };
    let rows = weakening::weaken(&[fold]).unwrap();
    let figures = rows.iter().map(|row| (row.classes, row.detections_lost, row.flagged, row.others_flagged));
    let expected = [(0.0, 0.0), (0.5, 1.0), (0.75, 1.0)].map(|(lost, found)| (3, Some(lost), Some(found), Some(0.0)));
    assert_eq!(Vec::from_iter(figures.take(3)), expected);
}

#[test]
fn adaptive_selection_is_charged_for_each_mutant_and_credited_for_each_test_that_it_prompts() {
    // All take a second, so the budgets allow 1, 2, 5 and 10. The last five survive, and are foreseen to be quick.
    // Two of them fall to the same test, and one to none.
    let mut case = case("a", 0, matrix(&[vec![&[9][..]; 45], vec![&[1], &[1], &[2], &[], &[3]]].concat()));
    for (at, mutant) in case.mutants.iter_mut().enumerate() {
        mutant.survives = at >= 45;
        let duration = std::time::Duration::from_secs(if mutant.survives { 0 } else { 1 });
        let reach = Reach { tests: 1, infected: 1, duration };
        mutant.expense = Expense { reach, seconds: 1.0, timed: true };
    }
    // Those that rank first are also the likeliest to survive.
    let mut predictions = vec![Vec::from_iter((0..50).map(|mutant| mutant as f32 / -100.0)); 4];
    predictions[Target::Killable as usize] = (0..50).map(|mutant| mutant as f32 / 100.0 - 1.0).collect();
    let trials = [Trial::with_predictions(&case, predictions)];
    let found = Adaptation::of(&trials, |_| crate::model::tests::toy_model().policy());
    let rounded = |values: &[f64]| Vec::from_iter(values.iter().map(|value| (100.0 * value).round() / 100.0));
    assert_eq!(rounded(&found.useful_survivors[1]), [0.0; 4]);
    assert_eq!(rounded(&found.useful_survivors[2]), [1.0, 1.0, 3.0, 3.0]);
    assert_eq!(rounded(&found.per_cpu_second[2]), [1.0, 0.4, 0.6, 0.3]);
    // At random, a fifth of the time finds 0.2 + 0.2 + 0.36.
    assert!((3.0..5.5).contains(&found.factors[0][3].unwrap().mean) && found.factors[1][3].is_none(), "{found:?}");
}

#[test]
fn the_age_control_tells_a_sign_of_faults_from_a_sign_of_age() {
    // The first feature marks whatever was put back, and the second only what is faulty.
    let [fault, control] = [1.0, 0.0].map(|faulty| {
        let mut case = case("a", 0, matrix(&[]));
        case.mutants[0].put_back = true;
        case.features[..2].copy_from_slice(&[1.0, faulty]);
        case
    });
    let trials = |case| [Trial::with_predictions(case, vec![vec![0.0; 50]; 4])];
    assert_eq!(AgeControl::of(&trials(&fault), &[]), None);
    let found = AgeControl::of(&trials(&fault), &trials(&control)).unwrap().signals;
    let areas = |at: usize| [found[at].faults, found[at].controls].map(|area| area.map(|area| area.mean));
    assert_eq!([2, 3, 4].map(areas), [[None, None], [Some(1.0), Some(1.0)], [Some(1.0), Some(0.5)]]);
    assert_eq!(found[4].name, features::names()[1]);
}

#[test]
fn the_table_comes_from_whole_libraries_once_most_have_a_matrix_and_keeps_the_faults_of_the_classes() {
    let mut dataset = dataset([1.0, 1.0], None);
    let mut tables = Vec::new();
    for library in libraries(Split::Development).take(2) {
        let mut whole = telltale_cases(&library, 1.0).remove(0);
        whole.matrix.triggers.fill(false);
        dataset.wholes.insert(whole.library.clone(), whole);
        tables.extend(dataset.train(&|| ()).unwrap().expectations().cloned());
    }
    assert_eq!([tables[0].measured_on, tables[1].measured_on], [Basis::Classes(6), Basis::Projects(2)]);
    let revealed = |table: usize| tables[table].rows.last().unwrap().faults_revealed.unwrap();
    assert!(tables[1].is_sound() && revealed(1) > 0.0 && revealed(1) == revealed(0));
}

#[test]
fn returns_fall_with_the_place_in_a_method_if_its_first_mutants_reveal_the_faults() {
    // Each mutant of the faulty method has an even chance to get the trigger, so the nth is first with 2^-n.
    let mut case = case("a", 0, matrix(&Vec::from_iter([&[0, 1][..], &[0, 2], &[0, 3], &[0, 4], &[0, 5], &[0, 6]])));
    case.mutants[..6].iter_mut().for_each(|mutant| (mutant.put_back, mutant.member) = (true, 99));
    let cases: Vec<Case> = (0..10).map(|class| Case { class, ..case.clone() }).collect();
    let trials: Vec<Trial> = cases.iter().map(|case| Trial::with_predictions(case, vec![vec![0.0; 50]; 4])).collect();
    let policy = Policy { spreading: Spreading::default(), ..crate::model::tests::toy_model().policy() };
    let Returns { place, size, .. } = returns::fit(policy, trials.iter()).unwrap().returns;
    assert!(place < -1.5 && size == 0.0, "{place}, {size}");
    assert_eq!(returns::fit(policy, [].iter()).unwrap(), policy);
}

#[test]
fn one_tree_scores_a_mutant_by_the_mean_label_of_its_leaf() {
    let mut examples = crate::model::Examples::default();
    let row = |mark: f32| [vec![0.0, mark], vec![0.0; features::names().len() - 2]].concat();
    (0..400).for_each(|at| examples.push(&row((at % 2) as f32), f32::from(at % 8 == 1) / 2.0, 0));
    let tree = tree::Tree::fit(&examples, vec![1, 2], 3).unwrap();
    assert_eq!([0.0, 1.0].map(|mark| tree.score(&row(mark))), [0.0, 0.125]);
}

/// Thirty fixes among 100 methods of equal size. The faulty one is the only one with `mark` in a feature of history.
fn telltale_fixes(project: String, mark: f32) -> Fixes {
    let mut features = ndarray::Array2::zeros((100, features::RISK_FEATURES.len()));
    features[(0, features::RISK_FEATURES.len() - 1)] = mark;
    let fix =
        |at| Fix { commit: format!("{at}"), faulty: 1, others: 99, mutants: vec![5; 100], features: features.clone() };
    Fixes { project, fixes: (0..30).map(fix).collect() }
}

fn found(figures: &Option<RiskFigures>, order: &str) -> Vec<f64> {
    let row = figures.as_ref().unwrap().rows.iter().find(|row| row.order == order).unwrap();
    row.found.iter().map(|share| (share * 20.0).round() / 20.0).collect()
}

#[test]
fn risk_is_learned_from_other_development_projects_and_never_from_the_hold_out() {
    let projects = |marks: [f32; 3]| {
        let names = libraries(Split::Development).take(2).chain(libraries(Split::HoldOut));
        Vec::from_iter(names.zip(marks).map(|(name, mark)| telltale_fixes(name, mark)))
    };
    let RiskEvaluation { development, hold_out } = RiskEvaluation::of(&projects([1.0, 1.0, -1.0]), true).unwrap();
    assert_eq!([found(&development, "mutility"), found(&hold_out, "mutility")], [[1.0; 4], [0.0; 4]]);
    assert_eq!(found(&development, "random"), [0.0, 0.05, 0.1, 0.2]);
    assert_eq!(found(&development, "mutility, no history"), found(&development, "random"));
    assert_eq!(fit_risk(&projects([1.0, 1.0, -1.0])).unwrap(), fit_risk(&projects([1.0, 1.0, 9.0])).unwrap());
    // What holds in one project is the opposite of what holds in the other, so only a leak could score well.
    assert_eq!(
        found(&RiskEvaluation::of(&projects([1.0, -1.0, 0.0]), false).unwrap().development, "mutility"),
        [0.0; 4]
    );
}

#[test]
fn a_refitted_risk_model_is_better_only_if_the_older_fixes_foretell_the_newer() {
    let base = fit_risk(&[telltale_fixes(libraries(Split::Development).next().unwrap(), 0.0)]).unwrap().unwrap();
    let verdict = |found: &Fixes| Refit::of(&base, std::slice::from_ref(found)).unwrap().verdict;
    let mut found = telltale_fixes("ours".to_owned(), 1.0);
    assert_eq!(verdict(&found), Verdict::Better);
    found.fixes[..10].iter_mut().for_each(|fix| fix.features *= -1.0);
    assert_eq!(verdict(&found), Verdict::Worse);
    found.fixes.truncate(1);
    assert_eq!(verdict(&found), Verdict::TooFewFixes);
}
