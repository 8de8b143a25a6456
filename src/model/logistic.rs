//! Logistic regression. Only this file names the library that fits it.

use linfa::prelude::{Dataset, Fit};
use linfa_logistic::LogisticRegression;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use crate::{Error, Result};

const MOST_ITERATIONS: u64 = 300;
/// A prior's log-odds enter as one more column, this much wider than the others, so that its weight is hardly held back.
const PRIOR_WIDTH: f64 = 10.0;

/// The logarithm of how much higher a row's odds are than those of all rows together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linear {
    /// The value of a row of [`Self::means`].
    pub level: f32,
    pub weights: Array1<f32>,
    pub means: Array1<f32>,
}

impl Linear {
    /// Fits weights that `ridge` pulls towards 0, or towards a multiple of `prior`. Both labels must occur.
    pub(crate) fn fit(rows: ArrayView2<f32>, labels: &[bool], ridge: f64, prior: Option<&Self>) -> Result<Self> {
        let (mut table, width): (Array2<f64>, _) = (rows.mapv(f64::from), rows.ncols());
        let prior = prior.map_or_else(|| Array1::zeros(width), |prior| prior.weights.mapv(f64::from));
        table.push_column(table.dot(&prior).view()).map_err(Error::internal)?;
        let means = table.mean_axis(Axis(0)).ok_or_else(|| Error::internal("there are no rows to fit"))?;
        let mut scales = table.std_axis(Axis(0), 0.0).mapv(|spread| if spread > 1e-6 { spread } else { 1.0 });
        scales[width] /= PRIOR_WIDTH;

        let dataset = Dataset::new((table - &means) / &scales, Array1::from(labels.to_vec()));
        let fitted = LogisticRegression::default().alpha(ridge).max_iterations(MOST_ITERATIONS).fit(&dataset);
        let fitted = fitted.map_err(|error| Error::internal(format_args!("the regression failed: {error}")))?;
        // The library predicts whichever label is the more frequent.
        let sign = if fitted.labels().pos.class { 1.0 } else { -1.0 };
        let weights = fitted.params() * sign / scales;
        let positives = labels.iter().filter(|&&label| label).count() as f64;
        let overall = (positives / (labels.len() as f64 - positives)).ln();
        Ok(Self {
            level: rounded(sign * fitted.intercept() - overall),
            weights: (0..width).map(|at| rounded(weights[at] + weights[width] * prior[at])).collect(),
            means: (0..width).map(|at| rounded(means[at])).collect(),
        })
    }

    /// What each column adds to the value of `row`.
    pub(crate) fn effects(&self, row: ArrayView1<f32>) -> Array1<f32> {
        (&row - &self.means) * &self.weights
    }

    pub(crate) fn value(&self, row: ArrayView1<f32>) -> f32 {
        row.iter().zip(&self.means).zip(&self.weights).fold(self.level, |sum, ((x, mean), it)| sum + (x - mean) * it)
    }
}

/// The last digits depend on the processor, and a model's bytes should not.
fn rounded(value: f64) -> f32 {
    ((value * 1e3).round() / 1e3 + 0.0) as f32
}
