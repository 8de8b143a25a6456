//! Verdicts that are kept from run to run.

mod part;

pub(super) use part::Part;
