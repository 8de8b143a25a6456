//! Runs mutants that would do harm, and tests that would disturb each other.
//!
//! Mutated code only chooses a name. The tests' own code acts on it, and only beneath a temporary folder.

#[path = "../common/mod.rs"]
mod common;
mod copies;
mod harm;
mod reads;
mod shop;
mod system;
mod turns;
