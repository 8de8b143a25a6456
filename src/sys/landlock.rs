//! The second-best kernel layer, for systems where [seccomp](super::seccomp) cannot be used. It holds child processes
//! and native code to rules that are fixed at the start, and reports nothing.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::thread;

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::files::DEVICES;

/// Later versions add rights that are about devices and connections, not about changing files.
const RIGHTS: ABI = ABI::V3;

/// The first version forbids every move from one folder to another, which tests need.
pub(crate) fn is_available() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(AccessFs::from_write(ABI::V2)).and_then(Ruleset::create).is_ok()
}

/// Starts `command` so that it can change files only beneath the `writable` paths. From Linux 6.12 on, it can signal
/// only itself and what it starts. If it `attaches` an agent to itself, its JVM needs to make a socket in `/tmp`.
pub(crate) fn confine(command: &mut Command, writable: Vec<PathBuf>, attaches: bool) -> io::Result<Child> {
    let restrict = || -> Result<_, RulesetError> {
        let rights = AccessFs::from_write(RIGHTS);
        let rules = Ruleset::default().handle_access(rights)?.scope(Scope::Signal)?.create()?;
        rules
            .add_rules(path_beneath_rules(writable, rights))?
            .add_rules(path_beneath_rules(DEVICES.iter().chain(&["/proc"]), AccessFs::WriteFile | AccessFs::Truncate))?
            .add_rules(path_beneath_rules(attaches.then_some("/tmp"), AccessFs::MakeSock | AccessFs::RemoveFile))?
            .restrict_self()
    };
    // The rules hold for the thread that sets them and for what that starts, so one is used up for it.
    let start = || restrict().map_err(io::Error::other).and_then(|_| command.spawn());
    thread::scope(|scope| scope.spawn(start).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
