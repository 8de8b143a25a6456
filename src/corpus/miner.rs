//! What all kinds of mining share.

use std::num::NonZeroUsize;
use std::path::Path;

use super::Release;
use crate::Stop;
use crate::execute::Event;

/// What the miner is doing.
#[derive(Clone, Debug)]
pub(crate) enum Mining<'a> {
    /// It starts on a release, named as `artifact version`.
    Release(&'a str),
    /// It starts on the kill matrix of the fault in this method.
    Fault(&'a str),
    /// Tests are running.
    Execution(Event),
    /// A release is stored.
    Stored(&'a Release),
}

/// Mines libraries into a corpus folder.
pub(crate) struct Miner<'a> {
    /// The corpus folder.
    pub dir: &'a Path,
    /// How many JVMs run tests at once.
    pub workers: NonZeroUsize,
    /// Stops the miner. The releases that are stored by then are kept.
    pub stop: Stop,
    /// Hears of progress.
    pub tell: &'a (dyn Fn(Mining<'_>) + Sync),
}
