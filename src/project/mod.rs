//! What the build, or the user's flags, say about sources, classpaths and test JVMs.

mod model;

pub use model::{Compilation, Jdk, Module, Project, TestSuite};
