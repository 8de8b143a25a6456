//! A child JVM and the socket to it. Dropping it ends the JVM and everything it started.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::sandbox::{Launch, Process};
use super::wire;
use crate::error::IoContext;
use crate::{Error, Result, Stop};

/// How often a wait looks at the stop request.
const POLL: Duration = Duration::from_millis(50);
const LONGEST_START: Duration = Duration::from_secs(120);
const LOG_SHOWN: u64 = 4000;

/// Why no message came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Silence {
    /// The JVM is there, but the time is up.
    Hung,
    /// The JVM has gone.
    Exited,
}

pub(super) struct Connection {
    // Declared first so that it ends while the socket is still open.
    pub process: Process,
    /// Its standard error.
    log: File,
    socket: TcpStream,
    /// The JVM halts when this closes, even if mutility is killed.
    _lifeline: TcpStream,
    received: Vec<u8>,
    unsent: Vec<u8>,
}

impl Connection {
    /// Starts a JVM whose command ends with the main class. Its standard error goes to `log`.
    pub(super) fn start(mut launch: Launch, log: &Path, stop: &Stop) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(no_loopback)?;
        listener.set_nonblocking(true).map_err(no_loopback)?;
        // Any local process can connect to the port; only our child knows this.
        let token = rand::random::<i64>();
        // A mutant may have left a link under this name.
        let _ = std::fs::remove_file(log);
        let file = File::options().read(true).append(true).create_new(true).open(log).at("write", log)?;
        let port = listener.local_addr().map_err(no_loopback)?.port();
        launch.starts_up();
        let command = &mut launch.command;
        command.arg(port.to_string()).arg(token.to_string());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(file.try_clone().at("write", log)?);
        let program = PathBuf::from(command.get_program());
        let (mut process, log) = (launch.spawn().at("start", &program)?, file);

        let started = Instant::now();
        let mut first = None;
        loop {
            if let Some(next) = listener.accept().ok().and_then(|(socket, _)| greet(socket, token).ok()) {
                match first.take() {
                    Some(socket) => {
                        process.note_started();
                        return Ok(Self {
                            process,
                            log,
                            socket,
                            _lifeline: next,
                            received: Vec::new(),
                            unsent: Vec::new(),
                        });
                    }
                    None => first = Some(next),
                }
            }
            if stop.reason().is_some() {
                return Err(Error::interrupted());
            }
            if !matches!(process.try_wait(), Ok(None)) || started.elapsed() > LONGEST_START {
                return Err(Error::project(
                    format_args!("a JVM did not start:\n{}", opening(&log)),
                    "Check the JVM arguments that the build gives its tests; `mutility doctor` shows them.",
                ));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// A JVM that has gone shows as [`Silence::Exited`] when the answer is due.
    pub(super) fn send(&mut self, request: &impl Serialize) -> Result<()> {
        self.queue(request)?;
        let _ = self.socket.write_all(&std::mem::take(&mut self.unsent));
        Ok(())
    }

    /// Keeps a request for the next [`Self::send`], since each write wakes the JVM.
    pub(super) fn queue(&mut self, request: &impl Serialize) -> Result<()> {
        wire::write(request, &mut self.unsent)
    }

    /// The next message, or why none came.
    pub(super) fn receive<T: DeserializeOwned>(
        &mut self,
        patience: Duration,
        stop: &Stop,
    ) -> Result<Result<T, Silence>> {
        let started = Instant::now();
        let mut chunk = [0; 8192];
        loop {
            if stop.reason().is_some() {
                return Err(Error::interrupted());
            }
            if let Some(reply) = wire::take(&mut self.received) {
                return reply.map(Ok);
            }
            use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
            match self.socket.read(&mut chunk) {
                Ok(0) => return Ok(Err(Silence::Exited)),
                Ok(count) => self.received.extend(&chunk[..count]),
                Err(error) if !matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {
                    return Ok(Err(Silence::Exited));
                }
                Err(_) if started.elapsed() > patience => return Ok(Err(Silence::Hung)),
                Err(_) => self.trim_log(),
            }
        }
    }

    /// The start of what the JVM wrote to standard error.
    pub(super) fn log(&self) -> String {
        opening(&self.log)
    }

    /// Tests can write past `System.err`, as native code and child processes do, and must not fill the disk.
    fn trim_log(&self) {
        if self.log.metadata().is_ok_and(|log| log.len() > LOG_SHOWN) {
            let _ = self.log.set_len(LOG_SHOWN);
        }
    }
}

fn greet(mut socket: TcpStream, token: i64) -> io::Result<TcpStream> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    let mut greeting = [0; 8];
    socket.read_exact(&mut greeting)?;
    socket.set_read_timeout(Some(POLL))?;
    if greeting == token.to_be_bytes() { Ok(socket) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}

fn no_loopback(error: io::Error) -> Error {
    Error::input(
        format_args!("cannot listen on the loopback address: {error}"),
        "mutility talks to its JVMs over 127.0.0.1; allow local connections.",
    )
}

fn opening(mut log: &File) -> String {
    let mut bytes = Vec::new();
    // The log only adds detail to another error.
    let _ = log.rewind().and_then(|()| log.take(LOG_SHOWN).read_to_end(&mut bytes));
    let log = String::from_utf8_lossy(&bytes);
    // The JVM warns of this flag, which is not the user's.
    log.lines().filter(|line| !line.contains("UseBiasedLocking")).collect::<Vec<_>>().join("\n").trim().to_owned()
}
