//! Says why a mutant goes undetected, and writes a test that kills it.
//!
//! A `scenario` is a copy of a nearby test, or a direct call, that reports all it could assert on. The `search` runs it
//! with and without the mutant, also with other `inputs`. A difference becomes a `new_test` in the `style` of its `host`
//! class, and `verify` keeps it only if it holds. `infection` watches the mutated expression itself, for the `cause`.

mod cause;
mod host;
mod infection;
mod inputs;
mod literal;
mod new_test;
mod rig;
mod scenario;
mod search;
mod style;
mod suggest;
mod target;
mod verify;

pub(crate) use cause::{Cause, Explained, TestLine};
pub(crate) use new_test::with_additions;
pub(crate) use suggest::{Suggestion, Suggestions, suggest};
pub(crate) use target::Target;
