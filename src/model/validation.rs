//! Judging predictions on classes that the trees have not seen.

/// Splits the positions of `classes` classes into folds: those held out, and the rest to learn from.
///
/// Up to ten classes are held out one at a time. More share ten folds, so the cost does not grow with their square.
pub(crate) fn class_folds(classes: usize) -> Vec<(Vec<usize>, Vec<usize>)> {
    let folds = classes.min(10);
    // Each fold starts at another class, so that taking only the first few to learn from favours none.
    let fold = |fold: usize| (fold..classes).chain(0..fold).partition(|class| class % folds == fold);
    (0..folds).map(fold).collect()
}

/// The chance that a positive scores above a negative, with a tie as one half. `None` unless there are both.
pub(crate) fn auc(mut scored: Vec<(f32, bool)>) -> Option<f64> {
    scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
    for tied in scored.chunk_by(|a, b| a.0 == b.0) {
        let good = tied.iter().filter(|&&(_, positive)| positive).count() as f64;
        let bad = tied.len() as f64 - good;
        wins += good * (negatives + bad / 2.0);
        positives += good;
        negatives += bad;
    }
    (positives > 0.0 && negatives > 0.0).then(|| wins / (positives * negatives))
}

/// The median, or `None` of nothing.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let middle = [values.len().checked_sub(1)? / 2, values.len() / 2];
    let [low, high] = middle.map(|position| *values.select_nth_unstable_by(position, f64::total_cmp).1);
    Some(f64::midpoint(low, high))
}
