//! Lets workers take turns with the ports and files that they all see.
//!
//! A run of a test class claims a resource when it first touches it, and holds it to its end. If another worker
//! holds it, the run waits, and is repeated afterwards because waiting may have changed its outcome. From then on the
//! class claims the resource before it starts. So does every class in a JVM that has kept a connection to a server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::resource::{self, Resource};
use crate::{Error, Result, Stop};

/// How often a wait looks whether it is still wanted.
const POLL: Duration = Duration::from_millis(50);
/// How often a worker looks whether its connections are still open, which takes the kernel several milliseconds.
pub(super) const CONNECTION_POLL: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Worker {
    /// The test class that it is running.
    class: Option<String>,
    held: BTreeSet<Resource>,
    /// What the present run has touched, and what earlier ones left busy.
    touched: BTreeSet<Resource>,
    /// The servers to which earlier runs have left a connection open, which any later one may use.
    connected: BTreeSet<Resource>,
    /// When that was last checked.
    checked: Option<Instant>,
    /// Its place in the queue while it waits, and what it waits for.
    request: Option<(usize, Vec<Resource>)>,
    /// The files that the present run has opened for writing.
    opened: BTreeSet<PathBuf>,
    /// Whether it runs, or waits to run, while no other worker does.
    alone: bool,
    /// Whether the present run has had to wait.
    delayed: bool,
    /// Whether another worker has changed a file during the present run.
    exposed: bool,
}

#[derive(Default)]
struct State {
    workers: Vec<Worker>,
    /// What each test class claims before it starts.
    needs: BTreeMap<String, BTreeSet<Resource>>,
    /// In how many runs each resource of the unmutated tests was used. One with a random name is used in only one.
    uses: BTreeMap<Resource, usize>,
    /// How many requests have had to wait.
    queued: usize,
}

impl State {
    fn others(&self, worker: usize) -> impl Iterator<Item = &Worker> {
        self.workers.iter().enumerate().filter(move |(other, _)| *other != worker).map(|(_, other)| other)
    }

    fn rivals<'a>(&'a self, worker: usize, wanted: &'a Resource) -> impl Iterator<Item = &'a Worker> {
        self.others(worker).filter(|other| other.held.iter().any(|held| held.overlaps(wanted)))
    }

    fn needs_of(&self, class: &str) -> impl Iterator<Item = &Resource> {
        self.needs.get(class).into_iter().flatten()
    }

    fn is_blocked(&self, worker: usize, wanted: &[Resource]) -> bool {
        wanted.iter().any(|wanted| self.rivals(worker, wanted).next().is_some())
    }

    /// Whether another worker has been waiting longer for any of the same.
    fn is_behind(&self, worker: usize, wanted: &[Resource]) -> bool {
        let place = self.workers[worker].request.as_ref().map_or(usize::MAX, |(place, _)| *place);
        let earlier =
            self.others(worker).filter_map(|other| other.request.as_ref()).filter(|(other, _)| *other < place);
        earlier.flat_map(|(_, theirs)| theirs).any(|theirs| wanted.iter().any(|wanted| wanted.overlaps(theirs)))
    }

    /// Reading is not watched, so any test may be reading a fixed file that this class changes.
    fn must_run_alone(&self, class: &str) -> bool {
        self.needs_of(class).any(|needed| matches!(needed, Resource::Path(_)) && self.uses.get(needed) > Some(&1))
    }

    fn may_start(&self, worker: usize, wanted: &[Resource]) -> bool {
        let own = &self.workers[worker];
        let is_in_the_way = |other: &Worker| match other.class {
            Some(_) => own.alone || other.alone,
            // One that waits to run alone goes first, unless it may be waiting for what this one holds.
            None => other.alone && !own.alone && own.held.is_empty(),
        };
        let yields = own.held.is_empty() && !own.alone && self.is_behind(worker, wanted);
        !yields && !self.is_blocked(worker, wanted) && !self.others(worker).any(is_in_the_way)
    }
}

/// How a run ended, as far as turns go.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TurnEnd {
    /// The run had to wait, so its outcome does not count.
    pub delayed: bool,
    /// Another worker changed a file meanwhile, which the run may have read.
    pub exposed: bool,
    /// The worker's JVMs still use a fixed resource, which it holds until they end.
    pub lingers: bool,
}

pub(super) struct Turns {
    state: Mutex<State>,
    changed: Condvar,
}

impl Turns {
    pub(super) fn new(workers: usize) -> Self {
        let workers = (0..workers).map(|_| Worker::default()).collect();
        Self { state: Mutex::new(State { workers, ..State::default() }), changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// The worker stays in the queue until its `request` is cleared.
    fn wait<'a>(&self, worker: usize, wanted: &[Resource], mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        state.queued += 1;
        let place = state.queued;
        state.workers[worker].request.get_or_insert_with(|| (place, wanted.to_vec()));
        self.changed.wait_for(&mut state, POLL);
        state
    }

    /// Waits until the worker can have all that the class is known to need, and with `alone` until no other runs.
    /// Gives `false` in place of waiting for another worker's resource while it holds any itself, since the two might
    /// wait for each other.
    pub(super) fn begin(&self, worker: usize, class: &str, alone: bool, stop: &Stop) -> Result<bool> {
        let mut state = self.state();
        state.workers[worker].alone = alone || state.must_run_alone(class);
        let wanted: Vec<Resource> = state.needs_of(class).chain(&state.workers[worker].connected).cloned().collect();
        while !state.may_start(worker, &wanted) {
            let may_deadlock = !state.workers[worker].held.is_empty() && state.is_blocked(worker, &wanted);
            if may_deadlock || stop.reason().is_some() {
                (state.workers[worker].alone, state.workers[worker].request) = (false, None);
                return if may_deadlock { Ok(false) } else { Err(Error::interrupted()) };
            }
            state = self.wait(worker, &wanted, state);
        }
        state.workers[worker].request = None;
        state.workers[worker].held.extend(wanted);
        state.workers[worker].class = Some(class.to_owned());
        let changes_files = |other: &Worker| other.touched.iter().any(|it| matches!(it, Resource::Path(_)));
        let exposed = state.others(worker).any(|other| other.class.is_some() && changes_files(other));
        state.workers[worker].exposed = exposed;
        Ok(true)
    }

    /// Claims a resource in the middle of a run, and waits for it unless `is_over` says that the JVM has ended.
    /// Gives `false` if the access has to fail, because the holder is waiting itself.
    pub(super) fn claim(&self, worker: usize, resource: &Resource, is_over: impl Fn() -> bool) -> bool {
        let mut state = self.state();
        if let Resource::Path(path) | Resource::Log(path) = resource
            && path.ancestors().any(|folder| state.workers[worker].touched.contains(&Resource::Path(folder.to_owned())))
        {
            return true;
        }
        while let Some(class) = state.workers[worker].class.clone().filter(|_| !is_over()) {
            let Some(is_stuck) = state.rivals(worker, resource).map(|rival| rival.request.is_some()).max() else {
                state.workers[worker].held.insert(resource.clone());
                state.workers[worker].touched.insert(resource.clone());
                for (number, other) in state.workers.iter_mut().enumerate() {
                    other.exposed |= number != worker && matches!(resource, Resource::Path(_));
                }
                break;
            };
            state.workers[worker].delayed = true;
            state.needs.entry(class).or_default().insert(resource.clone());
            if is_stuck {
                state.workers[worker].request = None;
                return false;
            }
            state = self.wait(worker, std::slice::from_ref(resource), state);
        }
        state.workers[worker].request = None;
        true
    }

    /// The servers to which the worker's earlier runs may have left a connection open.
    pub(super) fn connected(&self, worker: usize) -> Vec<Resource> {
        self.state().workers[worker].connected.iter().cloned().collect()
    }

    /// Notes a file of the present run that may stay locked after it.
    pub(super) fn opened(&self, worker: usize, file: &Path) {
        let own = &mut self.state().workers[worker];
        own.opened.extend(own.class.is_some().then(|| file.to_owned()));
    }

    /// Ends a run, and frees all that is no longer in use. What an `unmutated` run has touched is remembered.
    pub(super) fn end(&self, worker: usize, unmutated: bool) -> TurnEnd {
        let state = &mut *self.state();
        let Worker { class, mut touched, mut connected, mut checked, opened, delayed, exposed, .. } =
            std::mem::take(&mut state.workers[worker]);
        touched.extend(opened.into_iter().map(Resource::Path).filter(Resource::is_busy));
        for (resource, class) in touched.iter().zip(class.iter().cycle()) {
            if !unmutated && !state.uses.contains_key(resource) {
                continue;
            }
            let uses = state.uses.entry(resource.clone()).or_default();
            *uses += 1;
            state.needs.entry(class.clone()).or_default().extend((*uses > 1).then(|| resource.clone()));
        }
        connected.extend(touched.iter().filter(|resource| resource.server_port().is_some()).cloned());
        if !connected.is_empty() && checked.is_none_or(|time| time.elapsed() >= CONNECTION_POLL) {
            resource::retain_connected(&mut connected);
            checked = Some(Instant::now());
        }
        touched.retain(|resource| state.uses.contains_key(resource) && resource.is_busy());
        let lingers = !touched.is_empty();
        state.workers[worker] = Worker { held: touched.clone(), touched, connected, checked, ..Worker::default() };
        self.changed.notify_all();
        TurnEnd { delayed, exposed, lingers }
    }

    /// Frees what a worker held after its last run. Its JVMs must have ended.
    pub(super) fn release(&self, worker: usize) {
        self.state().workers[worker] = Worker::default();
        self.changed.notify_all();
    }
}
