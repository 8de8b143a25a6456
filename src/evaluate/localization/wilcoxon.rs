//! Wilcoxon's signed-rank test.

/// The exact two-sided p-value of paired differences. Zeros are dropped, and ties share their average rank.
pub(super) fn p_value(differences: impl IntoIterator<Item = f64>) -> f64 {
    let mut differences: Vec<f64> = differences.into_iter().filter(|&difference| difference != 0.0).collect();
    differences.sort_unstable_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, which keeps an average whole. `chances[sum]` is the chance of that sum of positive ranks.
    let (mut chances, mut below, mut sums) = (vec![1.0], 0, [0, 0]);
    for tie in differences.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * below + tie.len() + 1;
        below += tie.len();
        for &difference in tie {
            sums[usize::from(difference > 0.0)] += rank;
            chances.resize(chances.len() + rank, 0.0);
            for sum in (0..chances.len()).rev() {
                chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |less| chances[less])) / 2.0;
            }
        }
    }
    f64::min(1.0, 2.0 * chances[..=sums[0].min(sums[1])].iter().sum::<f64>())
}
