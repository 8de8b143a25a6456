//! Work that is done by all lanes together.

use super::lane::Lane;
use super::refusals::Refusals;
use crate::Result;

/// All that the sandbox has kept the lanes from doing, which they then forget.
pub(super) fn take_refusals(lanes: &mut [Lane<'_>]) -> Refusals {
    let mut all = Refusals::default();
    lanes.iter_mut().for_each(|lane| all.merge(std::mem::take(&mut lane.refused)));
    all
}

/// Does `work` on every item, each lane taking the next item when it is free. The first error ends
/// all work; an item that was not finished has no result.
pub(super) fn distribute<'a, I: Sync, R: Send>(
    lanes: &mut [Lane<'a>],
    items: &[I],
    work: impl Fn(&mut Lane<'a>, &I) -> Result<R> + Sync,
) -> (Vec<Option<R>>, Result<()>) {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let next = AtomicUsize::new(0);
    let take_turns = |lane: &mut Lane<'a>| {
        let mut done = Vec::new();
        loop {
            lane.rest();
            let index = next.fetch_add(1, Relaxed);
            match items.get(index).map(|item| work(lane, item)) {
                Some(Ok(result)) => done.push((index, result)),
                Some(Err(error)) => {
                    next.store(items.len(), Relaxed);
                    lane.rest();
                    return (done, Err(error));
                }
                None => return (done, Ok(())),
            }
        }
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = lanes.iter_mut().map(|lane| scope.spawn(|| take_turns(lane))).collect();
        let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
        let mut outcome = Ok(());
        for thread in threads {
            let (done, ended) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            done.into_iter().for_each(|(index, result)| results[index] = Some(result));
            outcome = outcome.and(ended);
        }
        (results, outcome)
    })
}
