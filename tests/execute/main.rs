//! The executor, with real compilers and JVMs on tiny projects.

mod baseline;
mod classes;
mod faults;
mod fixture;
mod frameworks;
mod pitfalls;
mod shortcuts;
mod state;
mod trace;
mod weaving;
