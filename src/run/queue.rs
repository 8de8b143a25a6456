//! Hands a session's jobs to its workers: in their order, or as [adaptive](crate::select::adaptive) selection chooses.

use parking_lot::Mutex;

use crate::execute::{Reach, Scope, Status};
use crate::select::adaptive::{self, Adaptive, Offer};

/// What adaptive selection knows before the baseline.
pub(super) struct AdaptiveBudget {
    /// One for each job, with nothing in its `reach` yet.
    pub offers: Vec<Offer>,
    /// How many to judge, unless it is the time that ends the run.
    pub most: Option<usize>,
    pub seed: u64,
}

enum Order {
    Given(std::vec::IntoIter<usize>),
    Adaptive(Box<Adaptive>),
}

pub(super) struct Queue {
    order: Mutex<Order>,
    /// About how many of the jobs that it hands out need tests to be run.
    pub to_execute: usize,
}

impl Queue {
    /// `is_open` says whether one of the `scope`'s jobs needs a verdict, and `stored` gives the one that it has. With a budget
    /// of so many mutants, an adaptive queue also hands out the stored ones, so that it chooses the same with a store as without.
    pub(super) fn new(
        scope: &Scope,
        reach: &[Reach],
        is_open: impl Fn(usize) -> bool,
        stored: impl Fn(usize) -> Option<Status>,
        budget: Option<&AdaptiveBudget>,
    ) -> Self {
        let open: Vec<usize> = (0..reach.len()).filter(|&job| is_open(job)).collect();
        let reached = open.iter().filter(|&&job| !reach[job].tests.is_empty()).count();
        let Some(AdaptiveBudget { offers, most, seed }) = budget else {
            return Self { order: Mutex::new(Order::Given(open.into_iter())), to_execute: reached };
        };
        let offers = scope.jobs.iter().zip(reach).map(|(&job, Reach { tests, uninfected, duration, .. })| {
            let infected = tests.iter().filter(|test| uninfected.binary_search(test).is_err()).count();
            Offer { reach: adaptive::Reach { tests: tests.len(), infected, duration: *duration }, ..offers[job] }
        });
        let mut adaptive = Adaptive::new(offers.collect(), most.unwrap_or(usize::MAX), *seed);
        if most.is_none() {
            adaptive.retain(|job| open.binary_search(&job).is_ok());
        }
        let to_execute = reached.min(most.unwrap_or(usize::MAX));
        let queue = Self { order: Mutex::new(Order::Adaptive(Box::new(adaptive))), to_execute };
        for job in (0..reach.len()).filter(|_| most.is_none()) {
            stored(job).into_iter().for_each(|status| queue.judged(job, status));
        }
        queue
    }

    pub(super) fn next(&self) -> Option<usize> {
        match &mut *self.order.lock() {
            Order::Given(jobs) => jobs.next(),
            Order::Adaptive(adaptive) => adaptive.take(),
        }
    }

    pub(super) fn judged(&self, job: usize, status: Status) {
        if let Order::Adaptive(adaptive) = &mut *self.order.lock()
            && (status.is_detected() || status == Status::Survived)
        {
            adaptive.learn(job, status == Status::Survived);
        }
    }
}
