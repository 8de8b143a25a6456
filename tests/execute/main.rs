//! The executor, with real compilers and JVMs on tiny projects.

mod baseline;
mod classes;
mod elsewhere;
mod faults;
mod fixture;
mod frameworks;
mod leftovers;
mod pitfalls;
mod shortcuts;
mod state;
mod trace;
mod weaving;
