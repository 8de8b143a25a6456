//! The two standard streams: results go to one, and everything else to the other.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use indicatif::{MultiProgress, ProgressBar};

use crate::error::IoContext;
use crate::report::style::{Palette, Tone, printable_lines};
use crate::{Error, Result};

/// Messages go through the progress bars, so that neither draws over the other.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

static MARKED: AtomicBool = AtomicBool::new(false);

/// From now on, each line of a message starts with U+0001 and a letter for its kind: `I` for information, `W` for a
/// warning, `E` for an error, `H` for help, and `J` for a request for jars. A plug-in can then read messages and
/// results from one pipe, which keeps their order.
pub(super) fn mark_lines() {
    MARKED.store(true, Ordering::Relaxed);
}

pub(super) fn ask_for_jars(coordinates: &[String]) {
    write_error(&marked('J', &printable_lines(&coordinates.join(" "))));
}

fn marked(kind: char, text: &str) -> String {
    text.split('\n').map(|line| format!("\u{1}{kind}{line}\n")).collect()
}

fn write_error(lines: &str) {
    // With standard error closed, nobody is left to tell.
    let _ = BARS.suspend(|| io::stderr().write_all(lines.as_bytes()));
}

/// Writes a result to standard output. A reader that has gone away, as `head` does, is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.at("write to", Path::new("standard output")),
    }
}

/// The colours for standard output: none when it is piped, or under `NO_COLOR`.
pub(super) fn palette() -> Palette {
    Palette::new(AutoStream::choice(&io::stdout()) != ColorChoice::Never)
}

/// Whether standard error takes colours.
pub(super) fn colours_messages() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Says on standard error what is going on.
pub(super) fn status(message: impl Display) {
    say(Tone::Plain, "", message);
}

/// Says on standard error what the user should know.
pub(super) fn warn(message: impl Display) {
    say(Tone::Warning, "warning: ", message);
}

/// Says on standard error what went wrong and what to do.
pub(super) fn error(error: &Error) {
    say(Tone::Bad, "error: ", error.cause());
    help(error.remedy());
}

/// Says on standard error what to do.
pub(super) fn help(remedy: &str) {
    say(Tone::Accent, "help: ", remedy);
}

/// Sets the messages so far apart from the result, if both go to a terminal.
pub(super) fn gap() {
    if io::stdout().is_terminal() && io::stderr().is_terminal() {
        status("");
    }
}

/// Says on standard error, after a coloured label, what may hold text from the user's files.
pub(super) fn say(tone: Tone, label: &str, message: impl Display) {
    let label = Palette::new(colours_messages()).paint(tone, label);
    let text = format!("{label}{}", printable_lines(message.to_string().trim_end()));
    let kind = match tone {
        Tone::Warning => 'W',
        Tone::Bad => 'E',
        Tone::Accent => 'H',
        _ => 'I',
    };
    write_error(&if MARKED.load(Ordering::Relaxed) { marked(kind, &text) } else { text + "\n" });
}

/// Draws `bar` on standard error, if that is a terminal.
pub(super) fn draw(bar: ProgressBar) -> ProgressBar {
    BARS.add(bar)
}
