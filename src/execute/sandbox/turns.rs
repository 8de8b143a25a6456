//! Lets workers take turns with the ports and files that they all see.
//!
//! A run of a test class claims a resource when it first touches it, and holds it to its end. If another worker
//! holds it, the run waits, and is repeated afterwards because waiting may have changed its outcome. From then on the
//! class claims the resource before it starts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::access::{Access, Action};
use crate::{Error, Result, Stop};

/// How often a wait looks whether it is still wanted.
const POLL: Duration = Duration::from_millis(50);
const DNS_PORT: u16 = 53;
/// The mode bit of folders such as `/tmp`, in which no program expects to be alone.
const STICKY: u32 = 0o1000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Resource {
    /// A port that a test listens on.
    Listening(u16),
    /// A port of this machine that a test connects to, such as a database's.
    Local(u16),
    Remote(SocketAddr),
    /// A file, or a folder with all that is in it.
    Path(PathBuf),
    /// A file that is only appended to.
    Log(PathBuf),
}

impl Resource {
    /// What an access needs to itself. `is_shared` says whether other workers may change a path too.
    pub(super) fn used_by(access: &Access, is_shared: impl Fn(&Path) -> bool) -> Vec<Self> {
        // A test that adds to a folder or deletes from it may well count what is in it.
        let entry = |path: &Path| {
            let is_common = |folder: &Path| folder.metadata().is_ok_and(|it| it.permissions().mode() & STICKY != 0);
            Self::Path(path.parent().filter(|folder| folder.exists() && !is_common(folder)).unwrap_or(path).to_owned())
        };
        match access {
            Access::File(_, path) if !is_shared(path) => Vec::new(),
            // This is how programs make sure of a folder, also of one as wide as the home folder.
            Access::File(Action::Create, path) if path.is_dir() => Vec::new(),
            Access::File(Action::Write { append: true, .. }, path) => vec![Self::Log(path.clone())],
            Access::File(action, path) if *action == Action::Delete || !path.exists() => vec![entry(path)],
            Access::File(_, path) => vec![Self::Path(path.clone())],
            Access::Move { from, to } => {
                [from, to].into_iter().filter(|it| is_shared(it)).map(|it| entry(it)).collect()
            }
            Access::Bind(port @ 1..) => vec![Self::Listening(*port)],
            Access::Connect(address) => match (address.ip().to_canonical(), address.port()) {
                (_, 0 | DNS_PORT) => Vec::new(),
                (host, port) if host.is_loopback() || host.is_unspecified() => vec![Self::Local(port)],
                _ => vec![Self::Remote(*address)],
            },
            _ => Vec::new(),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listening(one) | Self::Local(one), Self::Listening(other) | Self::Local(other)) => one == other,
            (Self::Path(one) | Self::Log(one), Self::Path(other) | Self::Log(other)) => {
                one.starts_with(other) || other.starts_with(one)
            }
            _ => self == other,
        }
    }

    /// Whether a server still listens on it, or a process still has it locked, as an embedded database does.
    fn is_busy(&self) -> bool {
        let is_taken = |error: std::io::Error| error.kind() == std::io::ErrorKind::AddrInUse;
        match self {
            Self::Listening(port) => {
                let address = (Ipv4Addr::UNSPECIFIED, *port);
                TcpListener::bind(address).is_err_and(is_taken) || UdpSocket::bind(address).is_err_and(is_taken)
            }
            Self::Path(path) => path.is_file() && File::open(path).is_ok_and(|it| is_locked(&it)),
            Self::Local(_) | Self::Remote(_) | Self::Log(_) => false,
        }
    }
}

fn is_locked(file: &File) -> bool {
    // SAFETY: `flock` holds only integers, so zeros are a valid value, and the pointer is to a live one.
    unsafe {
        let mut lock: libc::flock = std::mem::zeroed();
        lock.l_type = libc::F_WRLCK as _;
        libc::fcntl(file.as_raw_fd(), libc::F_GETLK, &mut lock) == 0 && lock.l_type != libc::F_UNLCK as libc::c_short
    }
}

#[derive(Default)]
struct Worker {
    /// The test class that it is running.
    class: Option<String>,
    held: BTreeSet<Resource>,
    /// What the present run has touched, and what earlier ones left busy.
    touched: BTreeSet<Resource>,
    /// The files that the present run has opened for writing.
    opened: BTreeSet<PathBuf>,
    /// Whether it runs, or waits to run, while no other worker does.
    alone: bool,
    waiting: bool,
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

    fn is_blocked(&self, worker: usize, class: &str) -> bool {
        self.needs_of(class).any(|needed| self.rivals(worker, needed).next().is_some())
    }

    /// Reading is not watched, so any test may be reading a fixed file that this class changes.
    fn must_run_alone(&self, class: &str) -> bool {
        self.needs_of(class).any(|needed| matches!(needed, Resource::Path(_)) && self.uses.get(needed) > Some(&1))
    }

    fn may_start(&self, worker: usize, class: &str) -> bool {
        let own = &self.workers[worker];
        let is_in_the_way = |other: &Worker| match other.class {
            Some(_) => own.alone || other.alone,
            // One that waits to run alone goes first, unless it may be waiting for what this one holds.
            None => other.alone && !own.alone && own.held.is_empty(),
        };
        !self.is_blocked(worker, class) && !self.others(worker).any(is_in_the_way)
    }
}

/// How a run ended, as far as turns go.
#[derive(Debug, PartialEq, Eq)]
pub(in crate::execute) struct TurnEnd {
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
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, worker: usize, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        state.workers[worker].waiting = true;
        let mut state = self.changed.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        state.workers[worker].waiting = false;
        state
    }

    /// Waits until the worker can have all that the class is known to need, and with `alone` until no other runs.
    /// Gives `false` in place of waiting for another worker's resource while it holds any itself, since the two might
    /// wait for each other.
    pub(super) fn begin(&self, worker: usize, class: &str, alone: bool, stop: &Stop) -> Result<bool> {
        let mut state = self.state();
        state.workers[worker].alone = alone || state.must_run_alone(class);
        while !state.may_start(worker, class) {
            let may_deadlock = !state.workers[worker].held.is_empty() && state.is_blocked(worker, class);
            if may_deadlock || stop.reason().is_some() {
                state.workers[worker].alone = false;
                return if may_deadlock { Ok(false) } else { Err(Error::interrupted()) };
            }
            state = self.wait(worker, state);
        }
        let needs: Vec<Resource> = state.needs_of(class).cloned().collect();
        state.workers[worker].held.extend(needs);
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
            let Some(is_stuck) = state.rivals(worker, resource).map(|rival| rival.waiting).max() else {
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
                return false;
            }
            state = self.wait(worker, state);
        }
        true
    }

    /// Notes a file of the present run that may stay locked after it.
    pub(super) fn opened(&self, worker: usize, file: &Path) {
        let own = &mut self.state().workers[worker];
        own.opened.extend(own.class.is_some().then(|| file.to_owned()));
    }

    /// Ends a run, and frees all that is no longer in use. What an `unmutated` run has touched is remembered.
    pub(super) fn end(&self, worker: usize, unmutated: bool) -> TurnEnd {
        let state = &mut *self.state();
        let Worker { class, mut touched, opened, delayed, exposed, .. } = std::mem::take(&mut state.workers[worker]);
        touched.extend(opened.into_iter().map(Resource::Path).filter(Resource::is_busy));
        for (resource, class) in touched.iter().zip(class.iter().cycle()) {
            if !unmutated && !state.uses.contains_key(resource) {
                continue;
            }
            let uses = state.uses.entry(resource.clone()).or_default();
            *uses += 1;
            state.needs.entry(class.clone()).or_default().extend((*uses > 1).then(|| resource.clone()));
        }
        touched.retain(|resource| state.uses.contains_key(resource) && resource.is_busy());
        let lingers = !touched.is_empty();
        state.workers[worker] = Worker { held: touched.clone(), touched, ..Worker::default() };
        self.changed.notify_all();
        TurnEnd { delayed, exposed, lingers }
    }

    /// Frees what a worker held after its last run. Its JVMs must have ended.
    pub(super) fn release(&self, worker: usize) {
        self.state().workers[worker] = Worker::default();
        self.changed.notify_all();
    }
}
