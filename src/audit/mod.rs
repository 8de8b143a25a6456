//! Finds the classes that are tested less well than similar code elsewhere in the project.

mod result;

pub use result::{Audit, ClassAudit, Flag, Suspect};
