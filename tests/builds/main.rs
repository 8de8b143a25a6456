//! Real builds: what is learned from them, the verdicts on them, and what happens when a run goes wrong.

mod caches;
#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod faults;
mod history;
mod recording;
mod scratch;
mod secrets;
mod selection;
mod verdicts;
