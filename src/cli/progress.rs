//! Progress on standard error: a bar with the time left on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::{Mutex, MutexGuard};

use super::console;
use crate::execute::Event;
use crate::report::style::{counted, printable};

/// Often enough that a CI job does not look dead, and seldom enough not to flood its log.
const LOG_EVERY: Duration = Duration::from_secs(15);

/// Shows one phase of work at a time, and clears itself when dropped. Any thread may call it.
pub(super) struct Progress {
    bar: ProgressBar,
    deadline: Option<Instant>,
    phase: Mutex<Phase>,
}

struct Phase {
    name: String,
    started: Instant,
    logged: Instant,
    undetected: usize,
}

impl Phase {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), started: Instant::now(), logged: Instant::now(), undetected: 0 }
    }
}

impl Progress {
    /// The time left that is shown never goes past `deadline`.
    pub(super) fn new(deadline: Option<Instant>) -> Self {
        Self { bar: console::draw(ProgressBar::no_length()), deadline, phase: Mutex::new(Phase::new("")) }
    }

    /// Starts a phase, of `total` steps if they can be counted.
    pub(super) fn start(&self, name: &str, total: Option<usize>) {
        if self.bar.is_hidden() {
            console::status(name);
        }
        self.draw(name, total);
    }

    /// Starts a phase that is usually too short to be worth a line in a log.
    pub(super) fn spin(&self, name: &str) {
        self.draw(name, None);
    }

    fn draw(&self, name: &str, total: Option<usize>) {
        *self.phase() = Phase::new(name);
        let colour = if console::colours_messages() { ".cyan" } else { "" };
        let counter = if total.is_some() { format!(" {{bar:24{colour}}} {{pos}}/{{len}}") } else { String::new() };
        let template = format!("{{spinner:{colour}}} {{prefix}}{counter} {{elapsed}} {{wide_msg}}");
        if let Ok(style) = ProgressStyle::with_template(&template) {
            self.bar.set_style(style.progress_chars("━╸─"));
        }
        self.bar.reset();
        self.bar.set_length(total.unwrap_or(0) as u64);
        self.bar.set_message("");
        self.bar.set_prefix(printable(name).into_owned());
        self.bar.enable_steady_tick(Duration::from_millis(120));
    }

    /// Counts one step of the phase as done.
    pub(super) fn step(&self) {
        self.bar.inc(1);
        self.update();
    }

    /// Follows an execution.
    pub(super) fn follow(&self, event: Event) {
        const BASELINE: &str = "Running the tests without mutants";
        match event {
            Event::Compiling => self.start("Compiling the mutants", None),
            Event::Baseline { done, total } => {
                if self.phase().name != BASELINE {
                    self.start(BASELINE, Some(total));
                }
                self.bar.set_position(done as u64);
                self.update();
            }
            Event::Planned { to_execute } => {
                self.start(&format!("Testing {}", counted(to_execute, "mutant")), Some(to_execute));
            }
            Event::Judged { status, executed: true, .. } => {
                self.phase().undetected += usize::from(status.is_undetected());
                self.step();
            }
            Event::Judged { .. } | Event::Reused { .. } => {}
            Event::Warning(message) => console::warn(message),
        }
    }

    fn update(&self) {
        let mut phase = self.phase();
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        let budget = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let left = time_left(phase.started.elapsed(), done, total, budget);
        let survivors = (phase.undetected > 0).then(|| format!("{} survived", phase.undetected));
        let left = left.map(|left| format!("about {} left", rounded(left)));
        let mut notes: Vec<String> = survivors.into_iter().chain(left).collect();
        self.bar.set_message(notes.iter().flat_map(|note| ["· ", note, " "]).collect::<String>());
        if self.bar.is_hidden() && phase.logged.elapsed() >= LOG_EVERY {
            phase.logged = Instant::now();
            notes.insert(0, format!("  {done} of {total} done"));
            console::status(notes.join(", "));
        }
    }

    fn phase(&self) -> MutexGuard<'_, Phase> {
        self.phase.lock()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Steps differ by a factor of thousands, so the mean of all so far is steadier than a recent rate.
pub(super) fn time_left(spent: Duration, done: u64, total: u64, budget: Option<Duration>) -> Option<Duration> {
    let estimate = (0 < done && done < total).then(|| spent.mul_f64((total - done) as f64 / done as f64))?;
    Some(budget.map_or(estimate, |budget| estimate.min(budget)))
}

/// A duration to the second, or to the minute from ten minutes on.
pub(super) fn rounded(duration: Duration) -> humantime::FormattedDuration {
    let seconds = duration.as_secs_f64().round().max(1.0) as u64;
    humantime::format_duration(Duration::from_secs(if seconds < 600 { seconds } else { (seconds + 30) / 60 * 60 }))
}
