//! A request to stop early, shared between the caller and long-running work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::stopwatch::Stopwatch;

/// Why work stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// [`Stop::interrupt`] was called.
    Interrupted,
    /// The deadline passed, or the CPU time is spent.
    OutOfTime,
}

/// Tells long-running work when to stop. Clones share the interruption.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    interrupted: Arc<AtomicBool>,
    deadline: Option<Instant>,
    allowances: Vec<Arc<Allowance>>,
}

/// A limit on CPU time.
#[derive(Debug)]
struct Allowance {
    watch: Stopwatch,
    limit: Duration,
    /// When the watch, which is dear to read, is looked at again. `None` once the limit is reached.
    next_look: Mutex<Option<Instant>>,
}

impl Allowance {
    fn is_spent(&self) -> bool {
        let mut next_look = self.next_look.lock();
        if next_look.is_some_and(|due| Instant::now() >= due) {
            *next_look = (self.watch.spent() < self.limit).then(|| Instant::now() + Duration::from_millis(200));
        }
        next_look.is_none()
    }
}

impl Stop {
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// A clone that also stops at `deadline`.
    #[must_use]
    pub fn with_deadline(&self, deadline: Instant) -> Self {
        let deadline = self.deadline.map_or(deadline, |earlier| earlier.min(deadline));
        Self { deadline: Some(deadline), ..self.clone() }
    }

    /// A clone that also stops once a [`Stopwatch`] for one of `sharers` shows `limit`.
    pub(crate) fn allowing(&self, limit: Duration, sharers: usize) -> Self {
        let (watch, mut stop) = (Stopwatch::start(sharers), self.clone());
        stop.allowances.push(Arc::new(Allowance { watch, limit, next_look: Mutex::new(Some(Instant::now())) }));
        stop
    }

    /// Asks all work that holds a clone to stop.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::Relaxed);
    }

    /// Why work should stop now, if it should.
    pub fn reason(&self) -> Option<StopReason> {
        if self.interrupted.load(Ordering::Relaxed) {
            Some(StopReason::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.allowances.iter().any(|allowance| allowance.is_spent())
        {
            Some(StopReason::OutOfTime)
        } else {
            None
        }
    }
}

#[test]
fn an_allowance_stops_only_the_work_that_it_was_made_for() {
    let ample = Stop::default().allowing(Duration::MAX, 1);
    let spent = ample.allowing(Duration::ZERO, 1).allowing(Duration::MAX, 1);
    assert_eq!((spent.reason(), ample.reason()), (Some(StopReason::OutOfTime), None));
}
