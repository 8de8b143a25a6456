//! Tells whether files have changed, without reading them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use ignore::WalkBuilder;

use crate::sys::files::{FileId, change_times};

use crate::project::{Project, paths};

/// With more files than this, looking at them all saves little over starting the build.
const MOST_FILES: usize = 300_000;
/// What tools keep for themselves. Inside a `src` folder these are files like any other.
const NOT_INPUTS: [&str; 10] = [
    ".git",
    ".hg",
    ".svn",
    ".idea",
    ".gradle",
    ".kotlin",
    ".flattened-pom.xml",
    ".mutility",
    "mutility.toml",
    "node_modules",
];

/// No program can change a file and keep its inode and its time of last status change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
    id: FileId,
    size: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        let [modified, changed] = change_times(file);
        Self { id: FileId::of(file), size: file.len(), modified, changed }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// Those of the files in and under `watched`, but for `ignored` and for where our own output goes.
    pub(super) fn of(watched: &BTreeSet<PathBuf>, ignored: Vec<PathBuf>) -> Option<Self> {
        let streams = FileId::of_own_streams();
        let mut stamps = BTreeMap::new();
        for top in watched.iter().filter(|top| top.exists()) {
            let (ignored, start) = (ignored.clone(), top.clone());
            let mut walk = WalkBuilder::new(top);
            walk.standard_filters(false).follow_links(true).filter_entry(move |entry| {
                let in_sources =
                    || entry.path().strip_prefix(&start).is_ok_and(|path| path.iter().any(|it| it == "src"));
                !ignored.iter().any(|path| path == entry.path())
                    && (NOT_INPUTS.iter().all(|name| entry.file_name() != *name) || in_sources())
            });
            // What cannot be listed here cannot be read by the build either.
            for entry in walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir())) {
                let file = fs::metadata(entry.path()).ok().filter(|it| !streams.contains(&FileId::of(it)));
                stamps.extend(file.filter(Metadata::is_file).map(|file| (entry.into_path(), Stamp::from(&file))));
                if stamps.len() > MOST_FILES {
                    return None;
                }
            }
        }
        Some(Self(stamps))
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether a file outside `outputs` has changed since `earlier` was taken at `time`. Outside
    /// `root`, `earlier` lacks what only the build revealed, and what it downloaded.
    pub(super) fn changed_since(&self, earlier: &Self, time: SystemTime, root: &Path, outputs: &[PathBuf]) -> bool {
        let time = time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let time = (time.as_secs() as i64, i64::from(time.subsec_nanos()));
        let is_new = |file: &Path, stamp: &Stamp| {
            let downloaded = ["jar", "pom"].iter().any(|extension| paths::has_extension(file, extension));
            file.starts_with(root) || !downloaded && stamp.changed >= time
        };
        let altered = earlier.0.iter().filter(|(file, stamp)| self.0.get(*file) != Some(stamp));
        let added = self.0.iter().filter(|(file, stamp)| !earlier.0.contains_key(*file) && is_new(file, stamp));
        altered.chain(added).any(|(file, _)| !outputs.iter().any(|output| file.starts_with(output)))
    }
}

impl Project {
    /// Of all that its code is compiled against and runs with.
    pub(crate) fn class_stamps(&self) -> Option<Stamps> {
        let mains = self.modules.iter().filter_map(|module| module.main.as_ref());
        let compiled = mains.flat_map(|main| main.classpath.iter().chain([&main.classes]));
        Stamps::of(&compiled.chain(self.suites().flat_map(|suite| &suite.classpath)).cloned().collect(), Vec::new())
    }
}
