//! Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::{console, exit::Exit};
use crate::{Error, Result, Stop};

/// `timeout` and some CI runners signal a process and then its group: that is one request, not two.
const ECHO: Duration = Duration::from_secs(1);

static STOP: OnceLock<Stop> = OnceLock::new();

/// Does what a first signal would.
pub(super) fn interrupt() {
    STOP.get().map_or_else(|| std::process::exit(Exit::Interrupted as i32), Stop::interrupt);
}

/// A [`Stop`] that the first signal interrupts; a second signal ends the process. Call it once, and
/// only from a command that watches the result: without it, a signal ends the process at once.
pub(super) fn stop_on_signal() -> Result<Stop> {
    let stop = STOP.get_or_init(Stop::default).clone();
    let mut first: Option<Instant> = None;
    ctrlc::set_handler(move || match first {
        None => {
            first = Some(Instant::now());
            interrupt();
            console::status("Stopping. Press Ctrl-C again to quit at once.");
        }
        Some(first) if first.elapsed() > ECHO => std::process::exit(Exit::Interrupted as i32),
        Some(_) => {}
    })
    .map_err(|error| Error::internal(format_args!("cannot listen for signals: {error}")))?;
    Ok(stop)
}
