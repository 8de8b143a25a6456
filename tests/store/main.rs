//! Stored verdicts, through whole runs.

#[path = "../common/mod.rs"]
mod common;
mod edits;
mod features;
mod files;
mod survivors;
mod unseen;

/// How many verdicts a run says that it reused.
fn reused(ended: &common::Ended) -> usize {
    ended.err.split_once(", reusing ").map_or(0, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
}
