//! The ports and files that all workers see, and that two of them cannot use at once.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::path::{Path, PathBuf};

use crate::sys::access::{Access, Action};
use crate::sys::files::{is_locked, is_sticky};

const DNS_PORT: u16 = 53;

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
            Self::Path(path.parent().filter(|folder| folder.exists() && !is_sticky(folder)).unwrap_or(path).to_owned())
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

    /// The port, if this is a server that tests connect to.
    pub(super) fn server_port(&self) -> Option<u16> {
        match self {
            Self::Local(port) => Some(*port),
            Self::Remote(address) => Some(address.port()),
            _ => None,
        }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listening(one) | Self::Local(one), Self::Listening(other) | Self::Local(other)) => one == other,
            (Self::Path(one) | Self::Log(one), Self::Path(other) | Self::Log(other)) => {
                one.starts_with(other) || other.starts_with(one)
            }
            _ => self == other,
        }
    }

    /// Whether a server still listens on it, or a process still has it locked, as an embedded database does.
    pub(super) fn is_busy(&self) -> bool {
        let is_taken = |error: std::io::Error| error.kind() == std::io::ErrorKind::AddrInUse;
        match self {
            Self::Listening(port) => {
                let address = (Ipv4Addr::UNSPECIFIED, *port);
                TcpListener::bind(address).is_err_and(is_taken) || UdpSocket::bind(address).is_err_and(is_taken)
            }
            // A `FileHandler` locks `shop.log.lck`, and takes another name if it cannot.
            Self::Path(path) if path.extension().is_some_and(|it| it == "lck") && path.with_extension("").is_file() => {
                false
            }
            Self::Path(path) => path.is_file() && File::open(path).is_ok_and(|it| is_locked(&it)),
            Self::Local(_) | Self::Remote(_) | Self::Log(_) => false,
        }
    }
}

/// Leaves those of the servers to which a connection may still be open, as one in a pool is.
pub(super) fn retain_connected(resources: &mut BTreeSet<Resource>) {
    const ESTABLISHED: &str = "01";
    // Where there is no such table, any connection may be open.
    let Ok(table) = fs::read_to_string("/proc/net/tcp") else { return };
    let tables = table + &fs::read_to_string("/proc/net/tcp6").unwrap_or_default();
    let peer = |line: &str| {
        let mut fields = line.split_whitespace().skip(2);
        u16::from_str_radix(fields.next()?.rsplit(':').next()?, 16).ok().filter(|_| fields.next() == Some(ESTABLISHED))
    };
    let peers: BTreeSet<Option<u16>> = tables.lines().map(peer).collect();
    resources.retain(|resource| peers.contains(&resource.server_port()));
}
