//! Keeps the JVMs that run tests from harming anything, and from disturbing each other.
//!
//! A layer (`seccomp`, or `agent` with or without `landlock`) reports each access of a JVM to its `watch`. The
//! `policy` says whether it may happen, and `turns` whether it has to wait for another worker's `resource`.

mod agent;
mod displaced;
mod policy;
mod process;
mod resource;
#[cfg(test)]
mod tests;
mod turns;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::{env, io};

pub use process::Process;
pub(crate) use turns::TurnEnd;

use parking_lot::Mutex;
use policy::Policy;
use resource::Resource;
use turns::Turns;
use watch::Watch;

use crate::error::IoContext;
use crate::history::GitFolder;
use crate::project::{Jdk, Project};
use crate::sys::access::{self, Lookup, OnLookup};
use crate::sys::process::in_own_group;
use crate::sys::{landlock, seccomp};
use crate::{Error, Result, Stop};

/// What watches the JVMs, from the most thorough to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// The kernel stops each system call that changes something, in the JVM and in all that it starts.
    Seccomp,
    /// The agent, and for mutants also the kernel's rules on folders.
    Landlock,
    /// The agent alone, which sees Java's own operations only.
    Agent,
    /// The user has turned confinement off. The agent refuses nothing, and only has workers take turns.
    Unconfined,
}

impl Layer {
    /// The best that this system offers, unless the user wants none.
    pub(crate) fn of(project: &Project) -> Self {
        match () {
            () if project.confinement.off => Self::Unconfined,
            () if seccomp::is_available() => Self::Seccomp,
            () if landlock::is_available() => Self::Landlock,
            () => Self::Agent,
        }
    }
}

/// What was noticed of one worker's JVMs.
#[derive(Default)]
pub(crate) struct Findings {
    /// What they were not let do, in order. Each completes "tried to …".
    pub refused: Vec<String>,
    /// The paths in that which belong to the real checkout.
    pub in_checkout: BTreeSet<PathBuf>,
    pub started_process: bool,
    /// What they tried to do to files, even their own. It reads the same in each copy, and for any random number.
    pub changes: BTreeSet<String>,
    /// Whether they talked to a server that they had not started themselves, or have a connection to one open.
    pub used_server: bool,
}

struct Shared {
    layer: Layer,
    state_dir: PathBuf,
    policy: Mutex<Policy>,
    turns: Turns,
    findings: Vec<Mutex<Findings>>,
    /// The servers that tests have talked to and had not started.
    servers: Mutex<BTreeSet<Resource>>,
    launches: AtomicUsize,
    /// Whether a JVM has attached an agent to itself, as Mockito does.
    attaches: AtomicBool,
}

/// Confines JVMs. Outside a folder of its own, one may change only what was changed while the sandbox was
/// [learning](Self::learn), and never the project's checkout.
#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

impl Sandbox {
    /// For so many workers, each of which runs one test at a time.
    pub fn new(project: &Project, workers: usize) -> Self {
        let is_narrow = |dir: &PathBuf| env::home_dir().as_ref() != Some(dir) && !Path::new("/tmp").starts_with(dir);
        let git = project.repository().and_then(GitFolder::of).map(|git| git.common);
        let around = project.repository().map(Path::to_owned).into_iter().chain(git).chain([project.state_dir.clone()]);
        let protected = around.filter(is_narrow).chain([project.root.clone()]).chain(project.surroundings.clone());
        let real = |path: PathBuf| access::resolve(&std::path::absolute(&path).unwrap_or(path), true, 0);
        let allowed = project.confinement.writable.iter().cloned().map(real).collect();
        Self(Arc::new(Shared {
            layer: Layer::of(project),
            state_dir: project.state_dir.clone(),
            policy: Mutex::new(Policy::new(protected.map(real).collect(), allowed)),
            turns: Turns::new(workers),
            findings: (0..workers).map(|_| Mutex::default()).collect(),
            servers: Mutex::default(),
            launches: AtomicUsize::new(0),
            attaches: AtomicBool::new(false),
        }))
    }

    /// Does `work`, which must run no mutant, and remembers what its JVMs change.
    pub fn learn<R>(&self, work: impl FnOnce() -> R) -> R {
        self.0.policy.lock().learning = true;
        let result = work();
        self.0.policy.lock().learning = false;
        result
    }

    /// A `java` command for one of the workers, which may do anything beneath the folder `scratch`.
    pub fn java(&self, worker: usize, jdk: &Jdk, scratch: &Path, working_dir: &Path) -> Result<Launch> {
        let watch = Arc::new(Watch::new(self.clone(), worker, scratch.canonicalize().at("find", scratch)?));
        let (mut command, mut agent) = (Command::new(jdk.tool("java")), None);
        command.current_dir(working_dir);
        let on_lookup = Arc::default();
        if self.layer() != Layer::Seccomp {
            let (jar, asked) = (agent::jar(jdk, &self.0.state_dir)?, Arc::clone(&watch));
            let permit = move |access| asked.permits(&access);
            let connection = agent::Connection::open(scratch, working_dir.to_owned(), permit, Arc::clone(&on_lookup));
            command.args(agent.insert(connection.at("write in", scratch)?).jvm_args(&jar));
        }
        Ok(Launch { command, watch: Some(watch), agent, on_lookup })
    }

    /// Like [`Self::java`] for the first worker, with any program. Only seccomp can hold that.
    pub fn program(&self, name: &str, scratch: &Path, working_dir: &Path) -> Result<Launch> {
        if self.layer() != Layer::Seccomp {
            return Err(Error::input(format_args!("cannot confine {name} on this system"), "Use Linux 5.5 or later."));
        }
        let watch = Arc::new(Watch::new(self.clone(), 0, scratch.canonicalize().at("find", scratch)?));
        let mut command = Command::new(name);
        command.current_dir(working_dir);
        Ok(Launch { watch: Some(watch), ..Launch::unconfined(command) })
    }

    pub(crate) fn layer(&self) -> Layer {
        self.0.layer
    }

    pub(crate) fn is_learning(&self) -> bool {
        self.0.policy.lock().learning
    }

    /// What has been noticed of a worker's JVMs since the last call.
    pub(crate) fn findings(&self, worker: usize) -> Findings {
        let mut findings: Findings = std::mem::take(&mut self.0.findings[worker].lock());
        findings.used_server |= self.0.turns.connected(worker).iter().any(|it| self.0.servers.lock().contains(it));
        findings
    }

    /// Waits for the worker's turn to run a test class. With `false`, it must [let go](Self::release) first.
    pub(crate) fn begin_turn(&self, worker: usize, class: &str, alone: bool, stop: &Stop) -> Result<bool> {
        self.0.turns.begin(worker, class, alone, stop)
    }

    /// Whether the worker's tests have moved something of the user's, and not back. That is undone when their JVM ends.
    pub(crate) fn has_displaced(&self, worker: usize) -> bool {
        self.0.policy.lock().displaced.remains(worker)
    }

    pub(crate) fn end_turn(&self, worker: usize) -> TurnEnd {
        self.0.turns.end(worker, self.is_learning())
    }

    /// Lets others have the ports and files that the worker's JVMs used to keep, now that those have ended.
    pub(crate) fn release(&self, worker: usize) {
        self.0.turns.release(worker);
    }
}

/// A JVM that is ready to start, but for its arguments.
pub struct Launch {
    /// Takes the arguments, the environment and the streams.
    pub command: Command,
    watch: Option<Arc<Watch>>,
    agent: Option<agent::Connection>,
    on_lookup: Arc<Mutex<Option<OnLookup>>>,
}

impl Launch {
    /// For a JVM that runs none of the project's code.
    pub(crate) fn unconfined(command: Command) -> Self {
        Self { command, watch: None, agent: None, on_lookup: Arc::default() }
    }

    /// Says that the programs which it starts and the ports which it connects to are mutility's own doing, until
    /// [`Process::note_started`].
    pub(crate) fn starts_up(&self) {
        self.watch.iter().for_each(|watch| watch.is_starting.store(true, Relaxed));
    }

    /// Has `tell` called before the JVM looks at a path. With seccomp, that covers all that it starts.
    pub(crate) fn report_lookups(&mut self, tell: impl Fn(Lookup<'_>) + Send + 'static) {
        *self.on_lookup.lock() = Some(Box::new(tell));
    }

    /// Starts it in a process group of its own.
    pub fn spawn(self) -> io::Result<Process> {
        let Self { mut command, watch, agent, on_lookup } = self;
        in_own_group(&mut command);
        let Some(watch) = watch else { return Ok(Process::new(command.spawn()?, false, Arc::default(), || {})) };
        let shared = &watch.sandbox.0;
        let (layer, is_learning) = (shared.layer, watch.sandbox.is_learning());
        let child = match layer {
            Layer::Seccomp => {
                let asked = Arc::clone(&watch);
                seccomp::spawn(&mut command, move |access| asked.permits(&access), on_lookup.lock().take())?
            }
            Layer::Landlock if !is_learning => {
                let writable = shared.policy.lock().writable().chain([&*watch.scratch]).map(Path::to_owned).collect();
                landlock::confine(&mut command, writable, shared.attaches.load(Relaxed))?
            }
            _ => command.spawn()?,
        };
        watch.leader.store(child.id(), Relaxed);
        let mut process = Process::new(child, layer == Layer::Seccomp, Arc::clone(&watch.is_starting), move || {
            watch.close();
            drop(agent);
        });
        process.only_for_learning = layer == Layer::Landlock && is_learning;
        Ok(process)
    }
}
