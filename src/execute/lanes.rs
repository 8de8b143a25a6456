//! Work that is done by all lanes together.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::lane::Lane;
use super::refusals::Refusals;
use super::{Event, Tell};
use crate::Result;

/// All that the sandbox has kept the lanes from doing, which they then forget.
pub(super) fn take_refusals(lanes: &mut [Lane<'_>]) -> Refusals {
    let mut all = Refusals::default();
    lanes.iter_mut().for_each(|lane| all.merge(std::mem::take(&mut lane.refused)));
    all
}

/// Gives each of the `states` a thread, which calls `step` until that gives `false` there, or an error anywhere.
pub(super) fn on_threads<S: Send>(
    states: impl IntoIterator<Item = S>,
    step: impl Fn(&mut S) -> Result<bool> + Sync,
) -> Result<()> {
    let has_failed = AtomicBool::new(false);
    let work = |mut state: S| {
        while !has_failed.load(Relaxed) {
            if !step(&mut state).inspect_err(|_| has_failed.store(true, Relaxed))? {
                break;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = states.into_iter().map(|state| scope.spawn(|| work(state))).collect();
        let ends = threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        ends.collect::<Vec<Result<()>>>().into_iter().collect()
    })
}

/// Does `work` on every item, each lane taking the next item when it is free. The first error ends
/// all work; an item that was not finished has no result.
pub(super) fn distribute<'a, I: Sync, R: Send>(
    lanes: &mut [Lane<'a>],
    items: &[I],
    work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
) -> (Vec<Option<R>>, Result<()>) {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::from_iter(items.iter().map(|_| None))));
    let outcome = on_threads(lanes.iter_mut(), |lane| {
        let index = next.fetch_add(1, Relaxed);
        let result = items.get(index).map(|item| work(lane, item));
        lane.rest();
        Ok(result.transpose()?.map(|result| results.lock()[index] = Some(result)).is_some())
    });
    (std::mem::take(&mut results.lock()), outcome)
}

/// Does `work` on every test class of a baseline, and tells how far it is.
pub(super) fn for_each_class<'a, I: Sync, R: Send>(
    lanes: &mut [Lane<'a>],
    classes: &[I],
    tell: Tell<'_>,
    work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (done, total) = (AtomicUsize::new(0), classes.len());
    tell(Event::Baseline { done: 0, total });
    let (results, outcome) = distribute(lanes, classes, |lane, class| {
        work(lane, class).inspect(|_| tell(Event::Baseline { done: done.fetch_add(1, Relaxed) + 1, total }))
    });
    outcome.map(|()| results.into_iter().flatten().collect())
}
