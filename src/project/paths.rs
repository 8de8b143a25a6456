//! Small jobs on paths and folders that all kinds of build share.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::error::IoContext;
use crate::sys::files::is_executable;
use crate::{Error, Result};

/// `path` relative to `root`, with `/` between its parts; it starts with `..` if it lies outside.
pub(crate) fn relative(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The real path if there is one, so that two names of one folder compare equal.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The real path of something the user named, in the working directory or else in `project`.
pub(super) fn named(path: &Path, project: &Path) -> Result<PathBuf> {
    path.canonicalize().or_else(|_| project.join(path).canonicalize()).at("find", path)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The first program called `name` in `search_path`, which has the form of `PATH`.
pub(super) fn program(name: &str, search_path: Option<&OsStr>) -> Option<PathBuf> {
    env::split_paths(search_path?).map(|dir| dir.join(name)).find(|path| is_executable(path))
}

/// What a walk found, in a fixed order.
#[derive(Default)]
pub(super) struct Walk {
    pub files: Vec<PathBuf>,
    /// Folders and links that could not be followed, with the reason.
    pub failures: Vec<(PathBuf, String)>,
}

/// All files under `dir`, following links, but for the files and folders that `skip` rejects.
pub(super) fn walk(dir: &Path, skip: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Walk {
    let mut found = Walk::default();
    let mut builder = WalkBuilder::new(dir);
    builder.standard_filters(false).follow_links(true).sort_by_file_name(OsStr::cmp);
    for entry in builder.filter_entry(move |entry| !skip(entry.path())).build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => found.files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => found.failures.extend(failure(error)),
        }
    }
    found
}

/// A loop of links is no failure: everything in it is reached the short way.
fn failure(error: ignore::Error) -> Option<(PathBuf, String)> {
    match error {
        ignore::Error::WithDepth { err, .. } => failure(*err),
        ignore::Error::WithPath { path, err } => Some((path, io::Error::from(err.io_error()?.kind()).to_string())),
        _ => None,
    }
}

/// The jars and folders that the user's classpath entries stand for.
pub(super) fn expand_classpath(entries: &[PathBuf], project: &Path) -> Result<Vec<PathBuf>> {
    let find = |path: &Path| {
        named(path, project).map_err(|error| {
            Error::input(error.cause(), "Each entry of --classpath must be a jar, a folder of classes or `folder/*`.")
        })
    };
    let mut classpath = Vec::new();
    for entry in entries.iter().flat_map(env::split_paths).filter(|entry| !entry.as_os_str().is_empty()) {
        if entry.file_name() == Some(OsStr::new("*")) {
            let dir = find(&entry.with_file_name("."))?;
            let files = fs::read_dir(&dir).at("read", &dir)?.flatten().map(|file| file.path());
            let mut jars: Vec<_> = files.filter(|file| has_extension(file, "jar")).collect();
            jars.sort();
            classpath.extend(jars);
        } else {
            classpath.push(find(&entry)?);
        }
    }
    Ok(classpath)
}

/// Entries joined as for `java -cp`.
pub(super) fn join_classpath(entries: &[PathBuf]) -> String {
    entries.iter().map(|entry| entry.to_string_lossy()).collect::<Vec<_>>().join(":")
}

/// The folder `parent/name-key`, which `fill` makes unless it is there from an earlier call.
///
/// It appears whole or not at all, so neither a crash nor a second run can leave half of one.
/// Folders of the same name with other keys are out of date, and are removed unless a run is using them.
pub(super) fn cached_folder(
    parent: &Path,
    name: &str,
    key: blake3::Hash,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let prefix = format!("{name}-");
    let folder = parent.join(format!("{prefix}{}", &key.to_hex()[..16]));
    if folder.is_dir() {
        return Ok(folder);
    }
    fs::create_dir_all(parent).at("create", parent)?;
    let draft = tempfile::tempdir_in(parent).at("write to", parent)?;
    fill(draft.path())?;
    for old in fs::read_dir(parent).at("read", parent)?.flatten() {
        if old.file_name().to_string_lossy().starts_with(&prefix)
            && old.path() != folder
            && let Some(_unused) = super::Lock::exclusive(&old.path())
        {
            // What cannot be removed only takes up room.
            let _ = fs::remove_dir_all(old.path());
        }
    }
    match fs::rename(draft.path(), &folder) {
        Err(error) if !folder.is_dir() => Err(error).at("create", &folder),
        _ => Ok(folder),
    }
}

/// Where mutility keeps what all of the user's projects share. It may not exist yet.
pub(crate) fn user_cache() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    named.or_else(|| Some(env::home_dir()?.join(".cache"))).map(|dir| dir.join("mutility"))
}

/// Like [`cached_folder`], for mutility's own classes, which all of the user's projects share. It is in `fallback`
/// if the user has no cache that can be written to. One that has lost the file `proof` is made again.
pub(crate) fn shared_folder(
    fallback: &Path,
    key: blake3::Hash,
    proof: &str,
    fill: impl Fn(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let cache = user_cache().filter(|dir| fs::create_dir_all(dir).is_ok() && tempfile::tempfile_in(dir).is_ok());
    // A name of its own, since the folders of other keys are not out of date.
    let name = format!("classes-{}", &key.to_hex()[16..24]);
    let get = || cached_folder(cache.as_deref().unwrap_or(fallback), &name, key, &fill);
    let folder = get()?;
    if folder.join(proof).is_file() {
        return Ok(folder);
    }
    fs::remove_dir_all(&folder).at("remove", &folder)?;
    get()
}
