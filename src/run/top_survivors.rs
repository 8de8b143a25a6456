//! Keeps track of the survivors that a report will show first, so that each is confirmed once.

use std::collections::BTreeSet;

use parking_lot::Mutex;

/// Takes the jobs that have survived so far, and picks those that will be shown first.
pub(super) type ShownFirst<'a> = dyn Fn(&BTreeSet<usize>) -> Vec<usize> + Sync + 'a;

/// Shared by the workers.
pub(super) struct TopSurvivors<'a> {
    choose: Option<&'a ShownFirst<'a>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    survivors: BTreeSet<usize>,
    /// Those that are shown first, unless the survivors have changed since.
    shown: Option<Vec<usize>>,
    /// Those that a worker is confirming.
    taken: BTreeSet<usize>,
    confirmed: BTreeSet<usize>,
}

impl<'a> TopSurvivors<'a> {
    /// The `confirmed` jobs need not be confirmed again if their stored verdicts are [reused](Self::reused).
    pub(super) fn new(choose: Option<&'a ShownFirst<'a>>, confirmed: BTreeSet<usize>) -> Self {
        Self { choose, state: Mutex::new(State { confirmed, ..State::default() }) }
    }

    /// Takes in a stored survivor.
    pub(super) fn reused(&self, job: usize) {
        let mut state = self.state.lock();
        state.survivors.insert(job);
        state.shown = None;
    }

    pub(super) fn judged(&self, job: usize, survived: bool) {
        let mut state = self.state.lock();
        state.confirmed.remove(&job);
        if if survived { state.survivors.insert(job) } else { state.survivors.remove(&job) } {
            state.shown = None;
        }
    }

    pub(super) fn confirmed(&self, job: usize) {
        let mut state = self.state.lock();
        state.taken.remove(&job);
        state.confirmed.insert(job);
    }

    /// Sets out to confirm one for which `own` gives a value, and gives that value.
    pub(super) fn take<T>(&self, own: impl Fn(usize) -> Option<T>) -> Option<T> {
        let state = &mut *self.state.lock();
        let free = self.open(state).into_iter().filter(|job| !state.taken.contains(job));
        let (job, value) = free.into_iter().find_map(|job| Some((job, own(job)?)))?;
        state.taken.insert(job);
        Some(value)
    }

    /// Those that are shown first and not confirmed.
    pub(super) fn unconfirmed(&self) -> Vec<usize> {
        self.open(&mut self.state.lock())
    }

    /// Those that are shown first.
    pub(super) fn shown(&self) -> Vec<usize> {
        let state = &mut *self.state.lock();
        self.open(state);
        state.shown.clone().unwrap_or_default()
    }

    fn open(&self, State { survivors, shown, confirmed, .. }: &mut State) -> Vec<usize> {
        let shown = shown.get_or_insert_with(|| self.choose.map(|choose| choose(survivors)).unwrap_or_default());
        shown.iter().copied().filter(|job| survivors.contains(job) && !confirmed.contains(job)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_survivor_takes_a_place_only_once_the_run_reuses_it() {
        let first_two = |survivors: &BTreeSet<usize>| survivors.iter().copied().take(2).collect();
        let top = TopSurvivors::new(Some(&first_two), BTreeSet::from([0, 1]));
        top.judged(2, true);
        top.judged(3, true);
        assert_eq!(top.unconfirmed(), [2, 3]);
        top.reused(0);
        assert_eq!(top.unconfirmed(), [2]);
    }
}
