//! Labelled feature rows to learn from, without the features that no model may use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::features;

/// Trees use the features of a whole method to recognize it, which carries over to no other library.
/// The fix features come from pairs that include a project which is kept for independent checks.
static HIDDEN: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let is_hidden = |group: &str| group.starts_with("Method") || matches!(group, "MatchesFix" | "FixSupport");
    (0..features::names().len()).filter(|&column| is_hidden(features::group(column))).collect()
});

/// Labelled feature rows to learn from.
#[derive(Debug, Default)]
pub(crate) struct Examples {
    /// Row-major, with all the columns of this build.
    pub values: Vec<f32>,
    /// From 0 to 1, one for each row.
    pub labels: Vec<f32>,
    /// The class that each row comes from.
    pub classes: Vec<u64>,
    /// Set if the trees are to learn only how the rows of one class differ from each other.
    pub levels: Option<Levels>,
}

/// What sets classes apart, for each row.
#[derive(Debug)]
pub(crate) struct Levels {
    /// The mean label of all rows.
    pub overall: f64,
    /// The log-odds of the mean label in its class, which the trees start from.
    pub margins: Vec<f32>,
    /// A class weighs as the square root of its size. The mean is 1.
    pub weights: Vec<f32>,
}

impl Examples {
    /// Adds a row, with its hidden features blanked.
    pub(crate) fn push(&mut self, row: &[f32], label: f32, class: u64) {
        let start = self.values.len();
        self.values.extend_from_slice(row);
        HIDDEN.iter().for_each(|&column| self.values[start + column] = 0.0);
        self.labels.push(label);
        self.classes.push(class);
    }

    /// How well a class is tested moves all its labels, and trees would spend themselves on recognizing the class.
    /// Given each class's level, they learn the order within it instead.
    pub(crate) fn within_classes(mut self) -> Self {
        /// A class's mean is drawn towards the overall one, as by so many rows.
        const PRIOR_ROWS: f64 = 5.0;
        let mut totals: BTreeMap<u64, (f64, f64)> = BTreeMap::new();
        for (&class, &label) in self.classes.iter().zip(&self.labels) {
            let (sum, rows) = totals.entry(class).or_default();
            *sum += f64::from(label);
            *rows += 1.0;
        }
        let all_rows = self.labels.len() as f64;
        let overall = (totals.values().map(|(sum, _)| sum).sum::<f64>() + 0.5) / (all_rows + 1.0);
        let mean_weight = totals.values().map(|(_, rows)| rows.sqrt()).sum::<f64>() / all_rows;
        let level = |class: &u64| {
            let (sum, rows) = totals[class];
            let mean = (sum + PRIOR_ROWS * overall) / (rows + PRIOR_ROWS);
            ((mean / (1.0 - mean)).ln() as f32, (1.0 / rows.sqrt() / mean_weight) as f32)
        };
        let (margins, weights) = self.classes.iter().map(level).unzip();
        self.levels = Some(Levels { overall, margins, weights });
        self
    }

    /// Blanks every column that is not `wanted`.
    pub(crate) fn keeping(mut self, wanted: impl Fn(usize) -> bool) -> Self {
        let width = features::names().len();
        let unwanted: Vec<usize> = (0..width).filter(|&column| !wanted(column)).collect();
        for row in self.values.chunks_exact_mut(width) {
            unwanted.iter().for_each(|&column| row[column] = 0.0);
        }
        self
    }
}
