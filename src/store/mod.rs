//! Keeps verdicts from run to run, so that only what a change may have altered is executed.
//!
//! `inputs` reads the project as parts with prints. The `ledger` keeps the records whose parts are unchanged, and
//! `known` says what they leave to do. The `cache` serves one run, and a `round` one of its sessions. `writer` and
//! `files` look after the folder. Localization keeps a `memo` there.

mod cache;
mod class_file;
mod code;
mod context;
mod files;
mod folders;
mod inputs;
mod known;
mod ledger;
mod memo;
mod named;
mod print;
mod reads;
mod round;
mod subject;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use cache::Cache;
pub use cache::Store;
pub(crate) use class_file::have_same_interface;
pub(crate) use memo::Memo;
pub(crate) use round::Round;
