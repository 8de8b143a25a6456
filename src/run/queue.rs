//! Hands a session's jobs to its workers: in their order, or as [adaptive](crate::select::adaptive) selection chooses.

use parking_lot::Mutex;

use crate::execute::{Reach, Status};
use crate::select::adaptive::{self, Adaptive, Offer};

/// What adaptive selection knows before the baseline.
pub(super) struct AdaptiveBudget {
    /// One for each job, with nothing in its `reach` yet.
    pub offers: Vec<Offer>,
    /// How many to judge.
    pub most: usize,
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
    /// `is_open` says whether a job needs a verdict. An adaptive queue also hands out the others, which use up its
    /// budget, so that it chooses the same with a store as without.
    pub(super) fn new(reach: &[Reach], is_open: impl Fn(usize) -> bool, budget: Option<&AdaptiveBudget>) -> Self {
        let open: Vec<usize> = (0..reach.len()).filter(|&job| is_open(job)).collect();
        let reached = open.iter().filter(|&&job| !reach[job].tests.is_empty()).count();
        let Some(AdaptiveBudget { offers, most, seed }) = budget else {
            return Self { order: Mutex::new(Order::Given(open.into_iter())), to_execute: reached };
        };
        let offers = offers.iter().zip(reach).map(|(&offer, Reach { tests, uninfected, duration, .. })| {
            let infected = tests.iter().filter(|test| !uninfected.contains(test)).count();
            Offer { reach: adaptive::Reach { tests: tests.len(), infected, duration: *duration }, ..offer }
        });
        let order = Order::Adaptive(Box::new(Adaptive::new(offers.collect(), *most, *seed)));
        Self { order: Mutex::new(order), to_execute: reached.min(*most) }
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
