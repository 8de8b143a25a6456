//! Keeps the woven classes of each source file, so that a later run compiles only the files that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use blake3::Hash;
use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::risky_methods::class_files;
use crate::jvm::compiler::ClassFiles;
use crate::project::Compilation;
use crate::weave::Weaver;

/// The entry of an archive that lists the [retreats](Weaver::retreats).
const RETREATS: &str = "retreats.json";

/// One archive for each source file of a module. An archive that is missing, damaged or out of date only costs time.
pub(super) struct WovenCache<'a> {
    dir: PathBuf,
    compilation: &'a Compilation,
    /// See [`Weaving::surroundings`](super::weaving::Weaving::surroundings).
    surroundings: &'a str,
}

impl<'a> WovenCache<'a> {
    pub(super) fn new(state_dir: &Path, compilation: &'a Compilation, surroundings: &'a str) -> Self {
        Self { dir: state_dir.join("woven"), compilation, surroundings }
    }

    fn archive(&self, weaver: &Weaver<'_>) -> PathBuf {
        self.dir.join(format!("{}.zip", &blake3::hash(weaver.source().path().as_bytes()).to_hex()[..24]))
    }

    /// The build's own classes count, since they show what the file's names and annotations come to.
    fn key(&self, fingerprint: Hash, classes: &ClassFiles) -> String {
        let mut hash = blake3::Hasher::new();
        hash.update(self.surroundings.as_bytes()).update(fingerprint.as_bytes());
        for built in classes.keys().filter_map(|name| self.compilation.class_file(name)) {
            hash.update(&fs::read(built).unwrap_or_default());
        }
        hash.finalize().to_hex().to_string()
    }

    /// Writes a file's classes into `output` if they are kept, and then has the `weaver` retreat as it did for them.
    /// Otherwise it gives the fingerprint to [keep](Self::keep) them by.
    pub(super) fn restore(&self, weaver: &mut Weaver<'_>, output: &Path) -> Result<(), Hash> {
        let fingerprint = weaver.fingerprint();
        self.read(weaver, fingerprint, output).map_err(|_| fingerprint)
    }

    fn read(&self, weaver: &mut Weaver<'_>, fingerprint: Hash, output: &Path) -> io::Result<()> {
        let mut archive = ZipArchive::new(io::Cursor::new(fs::read(self.archive(weaver))?))?;
        let mut classes = ClassFiles::new();
        for position in 0..archive.len() {
            let (mut entry, mut bytes) = (archive.by_index(position)?, Vec::new());
            entry.read_to_end(&mut bytes)?;
            classes.insert(entry.enclosed_name().ok_or(io::ErrorKind::InvalidData)?, bytes);
        }
        let retreats: Vec<Vec<usize>> =
            serde_json::from_slice(&classes.remove(Path::new(RETREATS)).unwrap_or_default())?;
        if archive.comment() != self.key(fingerprint, &classes).as_bytes() {
            return Err(io::ErrorKind::NotFound.into());
        }
        for (file, bytes) in classes.iter().map(|(name, bytes)| (output.join(name), bytes)) {
            fs::create_dir_all(file.with_file_name("")).and_then(|()| fs::write(&file, bytes))?;
        }
        retreats.iter().for_each(|errors| weaver.retreat(&weaver.weave(), errors));
        Ok(())
    }

    /// Keeps the classes in `output` of those `weavers` that were `missed`.
    pub(super) fn keep(&self, weavers: &[Weaver<'_>], missed: &[Option<Hash>], output: &Path) {
        let Some(files) = files_of_each(weavers, output) else { return };
        let all = weavers.par_iter().zip(files).zip(missed);
        all.for_each(|((weaver, files), missed)| _ = missed.map(|it| self.write(weaver, it, files, output)));
    }

    fn write(&self, weaver: &Weaver<'_>, fingerprint: Hash, files: Vec<PathBuf>, output: &Path) -> io::Result<()> {
        let read = |name: PathBuf| fs::read(output.join(&name)).map(|bytes| (name, bytes));
        let mut classes: ClassFiles = files.into_iter().map(read).collect::<io::Result<_>>()?;
        let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
        archive.set_comment(self.key(fingerprint, &classes))?;
        classes.insert(RETREATS.into(), serde_json::to_vec(weaver.retreats())?);
        for (name, bytes) in classes {
            archive.start_file_from_path(
                name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            archive.write_all(&bytes)?;
        }
        fs::create_dir_all(&self.dir)?;
        let mut draft = tempfile::Builder::new().make_in(&self.dir, |path| File::create_new(path))?;
        draft.write_all(archive.finish()?.get_ref())?;
        Ok(draft.persist(self.archive(weaver)).map(drop)?)
    }
}

/// For each of the `weavers`, its class files in `output`. `None` if one may be from either of two, as `A$B` may.
fn files_of_each(weavers: &[Weaver<'_>], output: &Path) -> Option<Vec<Vec<PathBuf>>> {
    let mut owners: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (position, weaver) in weavers.iter().enumerate() {
        weaver.class_names().iter().for_each(|it| _ = owners.entry(it.replace('.', "/")).or_default().insert(position));
    }
    let mut files = vec![Vec::new(); weavers.len()];
    for file in class_files(output) {
        let name = file.strip_prefix(output).ok()?.to_str()?;
        let outer_names = name.match_indices(['$', '.']).map(|(end, _)| &name[..end]);
        let mut claims = BTreeSet::from_iter(outer_names.filter_map(|outer| owners.get(outer)).flatten()).into_iter();
        // What an annotation processor makes has no owner, and the build has it too.
        claims.next().into_iter().for_each(|&owner| files[owner].push(name.into()));
        if claims.next().is_some() {
            return None;
        }
    }
    Some(files)
}
