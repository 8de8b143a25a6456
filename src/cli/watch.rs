//! `mutility run --watch`: run again whenever a file is saved.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::console;
use super::exit::Exit;
use super::flags::ProjectFlags;
use crate::project::{self, Inputs, Layout};
use crate::report::Report;
use crate::run::WarmBuild;
use crate::{Error, ErrorKind, Result, Stop};

/// The least time between two looks at the files. An editor that saves several has so long for the next.
const PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// In a large project, a pause is so many times as long as a look.
const IDLE_FACTOR: u32 = 20;

type Stamps = BTreeSet<(PathBuf, u64, SystemTime)>;

/// What one run leaves to the next.
#[derive(Default)]
pub(super) struct Watch {
    pub build: WarmBuild,
    pub last: Option<Report>,
}

/// Calls `run` now and after each change, until `stop` fires. Only a mistake in the first call's input ends that early.
pub(super) fn watch(flags: &ProjectFlags, stop: &Stop, run: impl Fn(&mut Watch) -> Result<Exit>) -> Result<Exit> {
    let options = flags.build_options();
    if options.running.is_some() {
        return Err(Error::input("a plug-in cannot watch, since it cannot build again", "Use `mutility run --watch`."));
    }
    let (mut layout, mut watch) = (project::locate(&flags.path, &options)?, Watch::default());
    let mut rewritten = BTreeSet::new();
    for number in 0_u64.. {
        let before = Inputs::stamps(&layout);
        match run(&mut watch) {
            _ if stop.reason().is_some() => break,
            Err(error) if number == 0 && error.kind() == ErrorKind::Input => return Err(error),
            Err(error) => console::error(&error),
            Ok(_) => {}
        }
        let after = Inputs::stamps(&layout);
        let mut saved = BTreeSet::from_iter(before.symmetric_difference(&after).map(|it| it.0.clone()));
        // A resource that changes during two runs in a row is one that the build writes.
        if saved.is_subset(&rewritten) {
            console::status("Watching for changes. Press Ctrl-C to stop.");
            wait(&layout, &after, stop);
        }
        saved.retain(|file| file.extension().is_none_or(|it| it != "java"));
        rewritten = saved;
        if stop.reason().is_some() {
            break;
        }
        console::gap();
        // The run says what is wrong with a build file that is half written.
        layout = project::locate(&flags.path, &options).unwrap_or(layout);
    }
    Ok(Exit::Interrupted)
}

/// Returns when the files are no longer as they were `seen`, and have come to rest.
fn wait(layout: &Layout, seen: &Stamps, stop: &Stop) {
    let mut previous = None;
    while stop.reason().is_none() {
        let (started, now) = (Instant::now(), Inputs::stamps(layout));
        if now != *seen && previous.as_ref() == Some(&now) {
            return;
        }
        thread::sleep(if now == *seen { (started.elapsed() * IDLE_FACTOR).clamp(PAUSE, LONGEST_PAUSE) } else { PAUSE });
        previous = Some(now);
    }
}
