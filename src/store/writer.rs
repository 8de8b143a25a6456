//! Writes the ledger: what is new from time to time, and all of it at the end.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::files::StoreFiles;
use super::inputs::Inputs;
use super::ledger::{Ledger, Page};
use super::print::Print;

/// The least time between two savings, and so what a killed run loses at first.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// Later it loses up to one part in so many of its time, which keeps a long run's files few.
const PARTS_OF_RUN: u32 = 30;

pub(super) struct LedgerWriter<'a> {
    pub ledger: Ledger,
    inputs: Arc<Inputs<'a>>,
    files: StoreFiles,
    unsaved: BTreeSet<Print>,
    unsaved_classes: bool,
    has_news: bool,
    /// Verdicts that serve this run, but are not sure enough for a later one.
    withheld: BTreeSet<Print>,
    started: Instant,
    due: Instant,
}

impl<'a> LedgerWriter<'a> {
    pub(super) fn open(inputs: Arc<Inputs<'a>>, mut files: StoreFiles, warn: &dyn Fn(String)) -> Self {
        let mut ledger = Ledger::default();
        let take = |mut page: Page| {
            inputs.reads.add(std::mem::take(&mut page.inputs));
            ledger.read(page, |part| inputs.print(part))
        };
        files.read(take).into_iter().for_each(warn);
        let (unsaved, withheld, started) = (BTreeSet::new(), BTreeSet::new(), Instant::now());
        Self {
            ledger,
            inputs,
            files,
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
            && self.encode(&self.unsaved, self.unsaved_classes).and_then(|bytes| self.files.add(&bytes)).is_ok()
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
        self.files.replace(fitting, limit)?;
        Ok(fitting.is_some() && kept == wanted.len())
    }

    fn encode<'k>(&self, keys: impl IntoIterator<Item = &'k Print>, with_classes: bool) -> io::Result<Vec<u8>> {
        let keys = keys.into_iter().filter(|key| !self.withheld.contains(key)).copied().collect();
        let mut page = self.ledger.page(&keys, with_classes, |part| self.inputs.print(part));
        page.inputs = page.parts.iter().filter_map(|&(part, _)| Some(self.inputs.reads.get(part)?.0)).collect();
        self.files.encode(&page)
    }
}
