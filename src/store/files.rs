//! The store's folder. Each file is one page, is named after its context and content, and is never changed.
//!
//! A file appears whole or not at all, and is removed only after another holds all that was true in it. So neither
//! a crash, a full disk nor a second run can damage one, and no lock is needed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::context::{Context, VERSION};
use super::ledger::Page;
use super::print::Print;

/// The first line of a file. The second is its context in JSON, and the rest its page in JSON under zstd.
const FORMAT: &str = "mutility verdicts 1";
const EXTENSION: &str = ".verdicts";
const DRAFT: &str = ".verdicts-draft-";
/// A draft this old was left by a run that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);
const LONGEST_HEADER: u64 = 4096;

pub(super) struct StoreFiles {
    dir: PathBuf,
    context: Context,
    header: String,
    /// The files that the next whole page makes needless.
    absorbed: Vec<PathBuf>,
}

struct Listed {
    modified: Option<SystemTime>,
    path: PathBuf,
    size: u64,
    /// Whether it has the present context.
    own: bool,
}

/// What the first lines of a file say.
enum Header {
    Context(Context),
    OtherFormat,
}

fn header(path: &Path) -> Option<Header> {
    let mut lines = BufReader::new(File::open(path).ok()?.take(LONGEST_HEADER)).lines();
    let format = lines.next()?.ok().filter(|line| line.starts_with(FORMAT.trim_end_matches(char::is_numeric)))?;
    if format != FORMAT {
        return Some(Header::OtherFormat);
    }
    serde_json::from_str(&lines.next()?.ok()?).ok().map(Header::Context)
}

impl StoreFiles {
    pub(super) fn new(dir: &Path, context: Context) -> Self {
        let header = format!("{FORMAT}\n{}\n", serde_json::to_string(&context).unwrap_or_default());
        Self { dir: dir.to_owned(), context, header, absorbed: Vec::new() }
    }

    /// Gives `take` each page of the present context, oldest first, and says what the user should know.
    pub(super) fn read(&mut self, mut take: impl FnMut(Page) -> Option<()>) -> Vec<String> {
        let mut notes = Vec::new();
        // Another run may replace the files while we read them, and then there is a new one.
        for _ in 0..2 {
            let unread = |file: &Listed| file.own && !self.absorbed.contains(&file.path);
            for Listed { path, .. } in self.list().into_iter().filter(unread).collect::<Vec<_>>() {
                match fs::read(&path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    Err(error) => {
                        notes.push(format!("cannot read {}: {error}. Its mutants run again.", path.display()))
                    }
                    Ok(bytes) if self.decode(&path, &bytes).and_then(&mut take).is_none() => {
                        notes.push(format!("{} is damaged, so its mutants run again.", path.display()));
                        // Or it would pass for the page that it was.
                        let _ = fs::remove_file(&path);
                    }
                    Ok(_) => {}
                }
                self.absorbed.push(path);
            }
        }
        notes.extend(self.absorbed.is_empty().then(|| self.mismatch()).flatten());
        self.remove_other_versions();
        notes
    }

    /// How the present context differs from the nearest that is stored.
    fn mismatch(&self) -> Option<String> {
        let differences = |file: &Listed| match header(&file.path)? {
            Header::Context(context) => Some(self.context.differences(&context)),
            Header::OtherFormat => Some(vec![VERSION]),
        };
        let all = self.list().iter().rev().filter_map(differences).collect::<Vec<_>>();
        let nearest = all.into_iter().filter(|aspects| !aspects.is_empty()).min_by_key(Vec::len)?;
        Some(format!("no stored verdict is reused, because of a change in {}.", nearest.join(" and ")))
    }

    /// Another version's verdicts are never reused, and its prints may be quick hashes of passwords.
    fn remove_other_versions(&self) {
        for file in self.list().into_iter().filter(|file| !file.own) {
            if matches!(header(&file.path), Some(Header::Context(it)) if self.context.differences(&it).contains(&VERSION))
            {
                let _ = fs::remove_file(&file.path);
            }
        }
    }

    fn decode(&self, path: &Path, bytes: &[u8]) -> Option<Page> {
        let packed = bytes.strip_prefix(self.header.as_bytes()).filter(|_| path == self.path(bytes))?;
        serde_json::from_slice(&zstd::decode_all(packed).ok()?).ok()
    }

    pub(super) fn encode(&self, page: &Page) -> io::Result<Vec<u8>> {
        let mut bytes = self.header.clone().into_bytes();
        zstd::stream::copy_encode(&*serde_json::to_vec(page)?, &mut bytes, 0)?;
        Ok(bytes)
    }

    fn prefix(&self) -> String {
        format!("{}-", Print::of_bytes(self.header.as_bytes()))
    }

    fn path(&self, bytes: &[u8]) -> PathBuf {
        self.dir.join(format!("{}{}{EXTENSION}", self.prefix(), Print::of_bytes(bytes)))
    }

    /// Adds a file, or marks it as used if it is there.
    pub(super) fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(bytes);
        if let Ok(file) = File::open(&path) {
            // A store that cannot be written to is still of use.
            let _ = file.set_modified(SystemTime::now());
        } else {
            let mut draft = draft(&self.dir)?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&path)?;
        }
        self.absorbed.push(path);
        Ok(())
    }

    /// Adds a file in place of all that were read or added, and removes the least recently used others until the
    /// rest fit in `limit` bytes. What cannot be removed only takes up room.
    pub(super) fn replace(&mut self, bytes: Option<&[u8]>, limit: u64) -> io::Result<()> {
        bytes.map_or(Ok(()), |bytes| self.add(bytes))?;
        let kept = bytes.map(|bytes| self.path(bytes));
        let mut room = limit.checked_sub(bytes.map_or(0, |bytes| bytes.len() as u64));
        for file in self.list().iter().rev().filter(|file| Some(&file.path) != kept.as_ref()) {
            let is_absorbed = self.absorbed.contains(&file.path);
            room = room.and_then(|room| room.checked_sub(if is_absorbed { 0 } else { file.size }));
            if is_absorbed || room.is_none() {
                let _ = fs::remove_file(&file.path);
            }
        }
        for entry in fs::read_dir(&self.dir).into_iter().flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(DRAFT) && age().is_some_and(|age| age > ABANDONED) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    fn list(&self) -> Vec<Listed> {
        list(&self.dir, &self.prefix())
    }
}

/// The pages, oldest first. Any other file in the folder is the user's.
fn list(dir: &Path, prefix: &str) -> Vec<Listed> {
    let listed = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (context, content) = name.strip_suffix(EXTENSION)?.split_once('-')?;
        let is_print = |text: &str| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let file = fs::metadata(entry.path()).ok().filter(|_| is_print(context) && is_print(content))?;
        let own = name.starts_with(prefix);
        Some(Listed { modified: file.modified().ok(), path: entry.path(), size: file.len(), own })
    };
    let mut files: Vec<Listed> = fs::read_dir(dir).into_iter().flatten().flatten().filter_map(listed).collect();
    files.sort_by(|a, b| (a.modified, &a.path).cmp(&(b.modified, &b.path)));
    files
}

/// Copies the pages that a folder lacks, the newest first, while it stays within `limit` bytes. One that is not copied only costs time.
pub(super) fn copy_pages(from: &Path, to: &Path, limit: u64) {
    let mut size: u64 = list(to, "").iter().map(|file| file.size).sum();
    for Listed { path, size: own, modified, .. } in list(from, "").into_iter().rev() {
        let target = to.join(path.file_name().unwrap_or_default());
        let copy = || -> io::Result<()> {
            let mut draft = draft(to)?;
            io::copy(&mut File::open(&path)?, &mut draft)?;
            modified.iter().try_for_each(|&time| draft.as_file().set_modified(time))?;
            draft.as_file().sync_all()?;
            draft.persist(&target)?;
            Ok(())
        };
        if !target.exists() && size.saturating_add(own) <= limit && copy().is_ok() {
            size += own;
        }
    }
}

pub(super) fn draft(dir: &Path) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(dir)?;
    // Made by `File`, it gets the user's usual permissions, not a temporary file's private ones.
    tempfile::Builder::new().prefix(DRAFT).make_in(dir, |path| File::create_new(path))
}
