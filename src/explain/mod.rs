//! Says why a mutant goes undetected, and writes a test that kills it.
//!
//! `infection` watches the mutated expression in the tests that reach it. A `scenario` is a `copy` of such a test, or some
//! made-up `calls`, that reports all it could assert on. An `experiment` runs it with and without the mutant. That much
//! is to `examine` a mutant for its `cause`. The `search` goes on with planned `inputs`, and then with random ones from
//! `fuzz`. Its `attempts` write a difference as a `new_test` in the `style` of its `host` class, and `verify` keeps that
//! only if it holds.

mod addition;
mod attempts;
mod calls;
mod cause;
mod copy;
mod entries;
mod examine;
mod experiment;
mod fuzz;
mod helpers;
mod host;
mod imports;
mod infection;
mod inputs;
mod literal;
mod maker;
mod name;
mod new_test;
mod rig;
mod rows;
mod scenario;
mod search;
mod style;
mod suggest;
mod target;
mod verify;
mod wrap;

pub(crate) use addition::with_additions;
pub(crate) use cause::{Cause, Explained, TestLine};
pub(crate) use examine::causes;
pub(crate) use suggest::{Suggestion, Suggestions, suggest};
pub(crate) use target::Target;
