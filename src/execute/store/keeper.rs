//! Writes the ledger: what is new from time to time, and all of it at the end.

use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, Instant};

use super::inputs::Inputs;
use super::ledger::Ledger;
use super::part::Print;
use super::shelf::Shelf;

/// The least time between two savings, and so what a killed run loses at first.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// Later it loses up to one part in so many of its time, which keeps a long run's files few.
const PARTS_OF_RUN: u32 = 30;

pub(super) struct Keeper<'a> {
    pub ledger: Ledger,
    inputs: &'a Inputs<'a>,
    shelf: Shelf,
    unsaved: BTreeSet<Print>,
    unsaved_classes: bool,
    has_news: bool,
    /// Verdicts that serve this run, but are not sure enough for a later one.
    withheld: BTreeSet<Print>,
    started: Instant,
    due: Instant,
}

impl<'a> Keeper<'a> {
    pub(super) fn open(inputs: &'a Inputs<'a>, mut shelf: Shelf, warn: &dyn Fn(String)) -> Self {
        let mut ledger = Ledger::default();
        shelf.read(|page| ledger.read(page, |part| inputs.code.print(part))).into_iter().for_each(warn);
        let (unsaved, withheld, started) = (BTreeSet::new(), BTreeSet::new(), Instant::now());
        Self {
            ledger,
            inputs,
            shelf,
            unsaved,
            unsaved_classes: false,
            has_news: false,
            withheld,
            started,
            due: started,
        }
    }

    /// Takes note that the test classes and the reach of these mutants were measured.
    pub(super) fn measured(&mut self, keys: impl Iterator<Item = Print>) {
        self.unsaved.extend(keys);
        (self.unsaved_classes, self.has_news) = (true, true);
    }

    pub(super) fn has_news(&self) -> bool {
        self.has_news
    }

    /// Takes note of a new verdict, and saves if that is due.
    pub(super) fn judged(&mut self, key: Print, is_sure: bool) {
        self.unsaved.insert(key);
        self.withheld.extend((!is_sure).then_some(key));
        if Instant::now() < self.due {
            return;
        }
        // If this fails, the next saving tries again, and the last one tells the user.
        if self.inputs.are_unchanged()
            && self.encode(&self.unsaved, self.unsaved_classes).and_then(|bytes| self.shelf.add(&bytes)).is_ok()
        {
            (self.unsaved, self.unsaved_classes) = (BTreeSet::new(), false);
        }
        self.due = Instant::now() + SHORTEST_PAUSE.max(self.started.elapsed() / PARTS_OF_RUN);
    }

    /// Saves all that fits in `limit` bytes, preferring the mutants that come first in `wanted`. Says whether
    /// those all did.
    pub(super) fn close(&mut self, wanted: &[Print], limit: u64) -> io::Result<bool> {
        if self.has_news && !self.inputs.are_unchanged() {
            return Err(io::Error::other("the project changed during the run"));
        }
        let mut bytes = self.encode(self.ledger.mutants.keys(), true)?;
        let (mut kept, mut next) = (wanted.len(), wanted.len());
        while bytes.len() as u64 > limit && kept > 0 {
            (kept, next) = (next, next / 2);
            bytes = self.encode(&wanted[..kept], true)?;
        }
        let fitting = Some(&*bytes).filter(|bytes| bytes.len() as u64 <= limit);
        self.shelf.replace(fitting, limit)?;
        Ok(fitting.is_some() && kept == wanted.len())
    }

    fn encode<'k>(&self, keys: impl IntoIterator<Item = &'k Print>, with_classes: bool) -> io::Result<Vec<u8>> {
        let keys = keys.into_iter().filter(|key| !self.withheld.contains(key)).copied().collect();
        self.shelf.encode(&self.ledger.page(&keys, with_classes, |part| self.inputs.code.print(part)))
    }
}
