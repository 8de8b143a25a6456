//! Ranks methods and statements as the cause of failing tests.

mod result;

pub use result::{FailingTest, Level, Localization, Place, Progress};
