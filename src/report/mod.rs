//! The result of ranking or running, and one file for each format that it is written in.

pub(crate) mod style;
