//! Answers each access of one JVM, whichever layer reports it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;

use super::policy::{self, Caller, Policy};
use super::resource::Resource;
use super::{Layer, Sandbox};
use crate::history::GitFolder;
use crate::sys::access::{Access, Action};
use crate::sys::process;

/// For one run of a test class.
const MOST_FINDINGS: usize = 1000;
/// A number of so many digits in a path is taken to be random, as in that of a temporary file.
const SHORTEST_RANDOM: usize = 8;
/// The system chooses ports from here on.
const FIRST_CHOSEN_PORT: u16 = 32768;

/// Answers for one JVM and all that it starts.
pub(super) struct Watch {
    pub sandbox: Sandbox,
    worker: usize,
    id: usize,
    pub scratch: PathBuf,
    /// The process that leads its group.
    pub leader: AtomicU32,
    pub is_starting: Arc<AtomicBool>,
    /// The ports that it has listened on, with 0 for any that the system chose.
    bound: Mutex<BTreeSet<u16>>,
    has_ended: AtomicBool,
}

impl Watch {
    /// `scratch` is a real path.
    pub(super) fn new(sandbox: Sandbox, worker: usize, scratch: PathBuf) -> Self {
        let (leader, is_starting, bound, has_ended) = Default::default();
        Self {
            id: sandbox.0.launches.fetch_add(1, Relaxed),
            sandbox,
            worker,
            scratch,
            leader,
            is_starting,
            bound,
            has_ended,
        }
    }

    /// May wait for another worker's run to end.
    pub(super) fn permits(&self, access: &Access) -> bool {
        let (shared, caller) = (&*self.sandbox.0, Caller { id: self.id, worker: self.worker, scratch: &self.scratch });
        match access {
            Access::Signal(target) if process::is_within(*target, self.leader.load(Relaxed)) => return true,
            Access::Connect(_) | Access::Start if self.is_starting.load(Relaxed) => return true,
            Access::Start => shared.findings[self.worker].lock().started_process = true,
            Access::Bind(port) => _ = self.bound.lock().insert(*port),
            Access::File(Action::Create, path) if path.to_string_lossy().contains("/.attach_pid") => {
                shared.attaches.store(true, Relaxed);
            }
            _ => {}
        }
        // A new JVM also looks through the files of all others, and copes if it cannot. That is no news to the user.
        if let Access::File(_, path) | Access::Move { from: path, .. } = access
            && let Some(jvm) = policy::jvm_of(path).filter(|_| shared.layer != Layer::Unconfined)
        {
            let stays_its_own = !matches!(access, Access::Move { to, .. } if policy::jvm_of(to) != Some(jvm));
            return stays_its_own && process::is_within(jvm, self.leader.load(Relaxed));
        }
        if let Access::File(_, path) | Access::Move { from: path, .. } = access
            && !self.is_starting.load(Relaxed)
            && !path.to_string_lossy().contains("/.attach_pid")
            && (path.starts_with(&self.scratch) || !policy::is_private(path, &self.scratch))
        {
            self.note_change(access);
        }
        let is_shared =
            |path: &Path| !policy::is_private(path, &self.scratch) && !shared.policy.lock().is_protected(path);
        let resources = Resource::used_by(access, is_shared);
        for server in resources.iter().filter(|resource| self.is_foreign_server(resource)) {
            shared.servers.lock().insert(server.clone());
            shared.findings[self.worker].lock().used_server = true;
        }
        // What is refused needs no turn. What has had to wait finds other files, and so is looked at again.
        if !resources.is_empty() {
            let claim = |resource| shared.turns.claim(self.worker, resource, || self.has_ended.load(Relaxed));
            if self.refuses(access, &shared.policy.lock(), caller) || !resources.iter().all(claim) {
                return false;
            }
            if let Access::File(Action::Write { .. } | Action::Create, file) = access {
                shared.turns.opened(self.worker, file);
            }
        }
        let mut policy = shared.policy.lock();
        if self.has_ended.load(Relaxed) || self.refuses(access, &policy, caller) {
            return false;
        }
        if shared.layer != Layer::Unconfined {
            policy.record(access, caller);
        }
        true
    }

    fn note_change(&self, access: &Access) {
        let text = access.to_string().replace(&*self.scratch.to_string_lossy(), "").chars().collect::<Vec<_>>();
        let parts = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let kept = parts.filter(|part| !part[0].is_ascii_digit() || part.len() < SHORTEST_RANDOM).flatten();
        let changes = &mut self.sandbox.0.findings[self.worker].lock().changes;
        changes.extend((changes.len() < MOST_FINDINGS).then(|| kept.collect()));
    }

    fn is_foreign_server(&self, resource: &Resource) -> bool {
        let is_own = |port| {
            let bound = self.bound.lock();
            bound.contains(&port) || port >= FIRST_CHOSEN_PORT && bound.contains(&0)
        };
        resource.server_port().is_some_and(|port| !is_own(port))
    }

    fn refuses(&self, access: &Access, policy: &Policy, caller: Caller<'_>) -> bool {
        let objection = (self.sandbox.layer() != Layer::Unconfined).then(|| policy.objection(access, caller));
        let Some(refused) = objection.flatten() else { return false };
        let mut findings = self.sandbox.0.findings[self.worker].lock();
        // git touches or links an object that it finds in another repository, and writes its own if it cannot.
        let is_borrowed = |path: &Path| path.ancestors().any(GitFolder::holds_objects);
        let is_news =
            !matches!(&refused, Access::File(Action::SetAttributes | Action::HardLink, path) if is_borrowed(path));
        // A mutant may go on trying for as long as it is let run.
        if is_news && findings.refused.len() < MOST_FINDINGS {
            findings.refused.push(refused.to_string());
            if let Access::File(_, path) | Access::Move { from: path, .. } = refused {
                findings.in_checkout.extend(Some(path).filter(|path| policy.is_protected(path)));
            }
        }
        true
    }

    /// Must be called once the JVM has ended.
    pub(super) fn close(&self) {
        self.has_ended.store(true, Relaxed);
        let mut policy = self.sandbox.0.policy.lock();
        policy.displaced.put_back(self.id);
        policy.sweep(self.id);
    }
}
