use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::model::stamp::{compress, decompress};

const LEARNERS: [Learner; 2] = [Learner::RankSvm(10.0), Learner::LambdaRank];

/// The faulty place is high in the second column and low in the third; the first is noise.
fn queries(seed: u64) -> Vec<Query> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut query = |faulty: usize| {
        let mut row = |at| {
            let (high, low) = (random.gen_range(0.7..1.0), random.gen_range(0.0..0.3));
            let pair = if at == faulty { [high, low] } else { [[high, high], [low, low], [low, high]][at % 3] };
            vec![random.r#gen(), pair[0], pair[1]]
        };
        Query { rows: (0..8).map(&mut row).collect(), faulty: (0..8).map(|at| at == faulty).collect() }
    };
    (0..24).map(|number| query(number % 8)).collect()
}

fn fitted(learner: Learner) -> Ranker {
    Ranker::fit(learner, &queries(1).iter().collect::<Vec<_>>(), &Prior::none(3)).unwrap()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn both_learners_put_the_fault_first_in_queries_they_have_not_seen() {
    for learner in LEARNERS {
        let ranker = fitted(learner);
        for query in queries(2) {
            let scores = ranker.scores(&query.rows).unwrap();
            let fault = scores[query.faulty.iter().position(|&faulty| faulty).unwrap()];
            assert_eq!(scores.iter().filter(|&&score| score >= fault).count(), 1, "{learner}: {scores:?}");
        }
    }
}

#[test]
fn the_linear_ranker_finds_the_widest_margin_and_gives_way_at_a_low_cost() {
    let query = Query { rows: vec![vec![1.0, 1.0], vec![0.0, 1.0], vec![1.0, 0.5]], faulty: vec![true, false, false] };
    assert_eq!(linear::fit(&[&query], &Prior::none(2), 100.0), [1.0, 2.0]);
    assert_eq!(linear::fit(&[&query], &Prior::none(2), 1.0), [0.5, 0.25]);
}

#[test]
fn a_prior_stays_where_faults_say_nothing_and_a_monotone_ranker_never_counts_a_feature_against_a_place() {
    let query = Query { rows: vec![vec![1.0, 0.0, 0.5], vec![0.0, 1.0, 0.5]], faulty: vec![true, false] };
    let prior = Prior { weights: vec![0.0, 0.25, 2.0], monotone: true, ..Prior::none(3) };
    assert_eq!(linear::fit(&[&query], &prior, 0.125), [0.125, 0.125, 2.0]);
    assert_eq!(linear::fit(&[&query], &prior, 0.5), [0.5, 0.0, 2.0]);

    for learner in LEARNERS {
        let prior = Prior { monotone: true, ..Prior::none(3) };
        let monotone = Ranker::fit(learner, &Vec::from_iter(&queries(1)), &prior).unwrap();
        let rows = [vec![0.5, 0.9, 0.1], vec![0.5, 0.9, 0.9]];
        let rises = [monotone, fitted(learner)].map(|ranker| ranker.scores(&rows).unwrap().is_sorted());
        assert_eq!(rises, [true, false], "{learner}");
    }
}

#[test]
fn both_learners_keep_and_store_the_weight_of_a_feature_that_no_fault_had() {
    let mut queries = queries(1);
    queries.iter_mut().flat_map(|query| &mut query.rows).for_each(|row| row[0] = 0.0);
    let (prior, names) = (Prior { weights: vec![2.0, 1.0, 0.0], ..Prior::none(3) }, names(&["a", "b", "c"]));
    for learner in LEARNERS {
        let ranker = Ranker::fit(learner, &Vec::from_iter(&queries), &prior).unwrap();
        let bytes =
            Rankers { by_name: [("it".to_owned(), ranker)].into(), ..Rankers::default() }.encode(&names).unwrap();
        let read = Rankers::decode(&bytes, &names, &"it").unwrap();
        let scores = read.by_name["it"].scores(&[vec![0.0, 0.5, 0.5], vec![1.0, 0.5, 0.5]]).unwrap();
        assert!((scores[1] - scores[0] - 2.0).abs() < 1e-6, "{learner}: {scores:?}");
    }
}

#[test]
fn a_stored_ranker_finds_its_features_by_name() {
    for learner in LEARNERS {
        let rankers = Rankers { by_name: [("it".to_owned(), fitted(learner))].into(), ..Rankers::default() };
        let bytes = rankers.encode(&names(&["a", "b", "c"])).unwrap();
        let read = Rankers::decode(&bytes, &names(&["new", "c", "a", "b"]), &"it").unwrap();
        let rows = queries(3).remove(0).rows;
        let moved: Vec<_> = rows.iter().map(|row| vec![9.0, row[2], row[0], row[1]]).collect();
        assert_eq!(read.by_name["it"].scores(&moved).unwrap(), rankers.by_name["it"].scores(&rows).unwrap());

        let refusal = |bytes: &[u8], known| Rankers::decode(bytes, &names(known), &"it").unwrap_err().to_string();
        let newer = decompress(&bytes[..]).unwrap().replacen("\"version\":1", "\"version\":2", 1);
        assert!(refusal(&bytes, &["a", "b"]).contains("needs the feature `c`"));
        assert!(refusal(&bytes[..bytes.len() / 2], &[]).contains("Make it again with `mutility train --localize`"));
        assert!(
            refusal(&compress(&newer).unwrap(), &[]).contains("version 2, and this mutility reads up to 1\nUpgrade")
        );
    }
}

/// The scores come from the file's JSON, without the boosting library.
#[test]
fn the_sample_of_version_1_is_read() {
    let bytes = std::fs::read(crate::samples::path("rankers-1.json.zst")).unwrap();
    let read = Rankers::decode(&bytes, &names(&["spectrum.tarantula", "spectrum.ochiai"]), &"it").unwrap();
    assert_eq!(read.trained_on["toy"], 24);
    for (name, expected) in [("learned/method", [1.5, 0.166667]), ("learned/statement", [2.025681, -2.025681])] {
        let scores = read.by_name[name].scores(&[vec![0.9, 0.5], vec![0.1, 0.5]]).unwrap();
        assert!(scores.iter().zip(expected).all(|(score, it)| (score - it).abs() < 1e-5), "{name}: {scores:?}");
    }
}
