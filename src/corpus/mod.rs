//! Real faults, mined from consecutive releases, with the kill matrices of their classes.

mod record;

pub use record::{Fault, Library, MutantRow, Release, Split, TestColumn};
