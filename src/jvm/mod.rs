//! Starts, confines, talks to and ends JVMs: the workers that run tests, and javac.
//!
//! `runner/` has their Java sources. A `worker` gets `request`s and sends back a `report`, in the format of `wire`.
//! It runs in a `scratch` copy of the project, within the `sandbox`.

pub(crate) mod compiler;
mod connection;
mod input;
mod observed;
mod part;
mod report;
mod request;
pub(crate) mod runner;
pub(crate) mod sandbox;
pub(crate) mod scratch;
mod stand_in;
mod wire;
mod worker;

pub(crate) use input::Input;
pub(crate) use observed::{Compared, Place, Value, ValueKind, Variation};
pub(crate) use part::{Part, Parts, sorted};
pub(crate) use report::{Call, ClassReport, Coupling, Leftovers, Outcome, Segment, Thrown};
pub(crate) use request::{ClassRun, Limit, Slot, Switch, Tracing};
pub use sandbox::{Launch, Process, Sandbox};
pub(crate) use worker::{Loading, Worker, WorkerSettings};
