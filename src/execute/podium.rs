//! Keeps track of the survivors that a report will show first, so that each is confirmed once.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Choice = dyn Fn(&BTreeSet<usize>) -> Vec<usize> + Send + Sync;

/// Says which survivors will be shown first. Those are judged again: spliced in, compiled alone, and run with newly
/// loaded classes against every test that reaches them.
#[derive(Clone)]
pub struct Podium(Arc<Choice>);

impl Podium {
    /// `choose` gets the positions of the jobs that have survived so far, and picks some.
    pub fn new(choose: impl Fn(&BTreeSet<usize>) -> Vec<usize> + Send + Sync + 'static) -> Self {
        Self(Arc::new(choose))
    }

    pub(super) fn of(&self, survivors: &BTreeSet<usize>) -> Vec<usize> {
        (self.0)(survivors)
    }

    /// The podium for an execution of only the sorted `jobs`, while the `others` are known to survive.
    pub(super) fn for_part(&self, jobs: Vec<usize>, others: BTreeSet<usize>) -> Self {
        let whole = self.clone();
        Self::new(move |survivors| {
            let all = survivors.iter().map(|&own| jobs[own]).chain(others.iter().copied()).collect();
            whole.of(&all).iter().filter_map(|job| jobs.binary_search(job).ok()).collect()
        })
    }
}

impl fmt::Debug for Podium {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Podium")
    }
}

/// The survivors of one execution, shared by its workers.
pub(super) struct Contest<'a> {
    podium: Option<&'a Podium>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    survivors: BTreeSet<usize>,
    /// The podium, unless the survivors have changed since.
    shown: Option<Vec<usize>>,
    taken: BTreeSet<usize>,
    confirmed: BTreeSet<usize>,
}

impl<'a> Contest<'a> {
    pub(super) fn new(podium: Option<&'a Podium>) -> Self {
        Self { podium, state: Mutex::default() }
    }

    pub(super) fn judged(&self, job: usize, survived: bool) {
        let mut state = self.state();
        if state.taken.contains(&job) {
            state.confirmed.insert(job);
        }
        if if survived { state.survivors.insert(job) } else { state.survivors.remove(&job) } {
            state.shown = None;
        }
    }

    /// A survivor on the podium that no worker has set out to confirm yet.
    pub(super) fn take(&self) -> Option<usize> {
        let mut state = self.state();
        let job = self.shown(&mut state).into_iter().find(|job| !state.taken.contains(job))?;
        state.taken.insert(job);
        Some(job)
    }

    /// How many on the podium are not confirmed.
    pub(super) fn unconfirmed(&self) -> usize {
        let mut state = self.state();
        self.shown(&mut state).iter().filter(|job| !state.confirmed.contains(job)).count()
    }

    fn shown(&self, State { survivors, shown, .. }: &mut State) -> Vec<usize> {
        let chosen = || self.podium.map(|podium| podium.of(survivors)).unwrap_or_default();
        shown.get_or_insert_with(chosen).iter().copied().filter(|job| survivors.contains(job)).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
