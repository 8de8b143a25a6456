//! The executor, with real compilers and JVMs on tiny projects.

mod baseline;
mod classes;
mod elsewhere;
mod faults;
mod fixture;
mod frameworks;
mod leftovers;
mod pitfalls;
mod reuse;
mod shortcuts;
mod spring;
mod state;
mod tally;
mod trace;
mod weaving;
