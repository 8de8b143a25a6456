//! Labelled feature rows to learn from, without the features that no model may use.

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
}

impl Examples {
    /// Adds a row, with its hidden features blanked.
    pub fn push(&mut self, row: &[f32], label: f32, class: u64) {
        let start = self.values.len();
        self.values.extend_from_slice(row);
        HIDDEN.iter().for_each(|&column| self.values[start + column] = 0.0);
        self.labels.push(label);
        self.classes.push(class);
    }

    /// Blanks every column that is not `wanted`.
    pub fn keeping(mut self, wanted: impl Fn(usize) -> bool) -> Self {
        let width = features::names().len();
        let unwanted: Vec<usize> = (0..width).filter(|&column| !wanted(column)).collect();
        for row in self.values.chunks_exact_mut(width) {
            unwanted.iter().for_each(|&column| row[column] = 0.0);
        }
        self
    }
}
