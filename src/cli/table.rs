//! The rows and cells of the tables that `train` and `eval` print.

use std::fmt::Display;
use std::io::{self, Write};

use crate::evaluate::Estimate;

pub(super) fn points(estimate: &Estimate) -> String {
    let [mean, low, high] = [estimate.mean, estimate.low, estimate.high].map(|share| 100.0 * share);
    format!("{mean:+.1} [{low:.1}, {high:.1}]")
}

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}", 100.0 * share))
}

pub(super) fn write_row(
    out: &mut dyn Write,
    label: &str,
    cells: impl IntoIterator<Item = impl Display>,
) -> io::Result<()> {
    let cells: String = cells.into_iter().map(|cell| format!(" {cell:>20}")).collect();
    writeln!(out, "  {label:<28}{cells}")
}
