use crate::execute::TestIndex;
use crate::localize::causes::Symptoms;

/// The causes of tests that are each given as the methods that they reach and those on their stack. A set of tests ranks
/// first the method that most of them reach, and of those the lowest.
fn causes(tests: &[(&[usize], &[usize])], repairs: &[(usize, &[u32])]) -> Vec<Vec<u32>> {
    let mut symptoms = Symptoms::default();
    for (index, (reached, stack)) in (0..).map(TestIndex).zip(tests) {
        symptoms.reached.insert(index, reached.iter().copied().collect());
        symptoms.stacks.insert(index, stack.iter().copied().collect());
    }
    symptoms.repairs = repairs.iter().map(|it| (it.0, it.1.iter().copied().map(TestIndex).collect())).collect();
    let found = symptoms.causes(|some| {
        let repairs = |method| symptoms.repairs.iter().any(|it| it.0 == method && it.1.is_superset(some));
        let on_stacks = |method| some.iter().all(|test| symptoms.stacks[test].contains(&method));
        let reach = |method| some.iter().filter(|test| symptoms.reached[test].contains(&method)).count();
        Ok((0..9).rev().max_by_key(|&method| (repairs(method), on_stacks(method), reach(method))).unwrap())
    });
    found.unwrap().iter().map(|tests| tests.iter().map(|test| test.0).collect()).collect()
}

#[test]
fn failures_are_parted_by_what_they_reach_where_they_throw_and_what_repairs_them() {
    assert_eq!(causes(&[(&[0, 1], &[]), (&[2], &[]), (&[0], &[])], &[]), [vec![0, 2], vec![1]]);
    let both: (&[usize], &[usize]) = (&[0, 1, 2], &[]);
    assert_eq!(causes(&[both, (&[0, 1, 2], &[2])], &[]), [[0], [1]]);
    assert_eq!(causes(&[both, both], &[(1, &[0]), (2, &[1])]), [[1], [0]]);
    assert_eq!(causes(&[(&[1], &[]), (&[2], &[]), (&[3], &[]), (&[4], &[]), (&[5], &[])], &[])[3], [3, 4]);
}

#[test]
fn failures_stay_together_while_one_method_can_explain_them() {
    let both: (&[usize], &[usize]) = (&[0, 1, 2], &[]);
    assert_eq!(causes(&[both, (&[0, 1, 2], &[2, 0])], &[]), [[0, 1]]);
    assert_eq!(causes(&[both, both], &[(1, &[0])]), [[0, 1]]);
    assert_eq!(causes(&[both, both], &[(1, &[0]), (1, &[1])]), [[0, 1]]);
    assert_eq!(causes(&[both, (&[0, 1, 2], &[2])], &[(2, &[1]), (1, &[0, 1])]), [[0, 1]]);
}
