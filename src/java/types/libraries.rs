//! The classes in a project's jars, read one at a time as they are first needed.

use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::class::Class;
use super::{ClassId, class_file};

type Archive = ZipArchive<BufReader<File>>;

/// Clones share what has been read. The default has no classes.
#[derive(Clone, Default)]
pub(crate) struct Libraries(Arc<Contents>);

#[derive(Default)]
struct Contents {
    /// Sources use few of their jars, and only those stay open.
    jars: Vec<(PathBuf, OnceLock<Option<Mutex<Archive>>>)>,
    classes: FxHashMap<ClassId, Entry>,
}

struct Entry {
    jar: usize,
    position: usize,
    class: OnceLock<Option<Box<Class>>>,
}

impl Libraries {
    /// Where two `jars` have the same class, the first counts. What cannot be read stays unknown, as it is to javac.
    pub(crate) fn new(jars: Vec<PathBuf>) -> Self {
        let listings: Vec<_> = jars.par_iter().map(|jar| open(jar).map(listing).unwrap_or_default()).collect();
        let mut classes = FxHashMap::default();
        for (jar, listing) in listings.into_iter().enumerate() {
            for (id, position) in listing {
                classes.entry(id).or_insert(Entry { jar, position, class: OnceLock::new() });
            }
        }
        Self(Arc::new(Contents { jars: jars.into_iter().map(|jar| (jar, OnceLock::new())).collect(), classes }))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.classes.is_empty()
    }

    pub(super) fn class(&self, id: ClassId) -> Option<&Class> {
        let entry = self.0.classes.get(&id)?;
        let read = || {
            let ((path, archive), mut bytes) = (&self.0.jars[entry.jar], Vec::new());
            let archive = archive.get_or_init(|| open(path).map(Mutex::new)).as_ref()?;
            archive.lock().by_index(entry.position).ok()?.read_to_end(&mut bytes).ok()?;
            class_file::parse(&bytes).map(Box::new)
        };
        entry.class.get_or_init(read).as_deref()
    }
}

impl fmt::Debug for Libraries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.jars.iter().map(|(path, _)| path)).finish()
    }
}

fn open(jar: &Path) -> Option<Archive> {
    ZipArchive::new(BufReader::new(File::open(jar).ok()?)).ok()
}

/// Each class with its position in the archive.
fn listing(archive: Archive) -> Vec<(ClassId, usize)> {
    let class = |position| {
        let name = archive.name_for_index(position)?.ok()?;
        Some((class_file::id(name.strip_suffix(".class")?), position))
    };
    (0..archive.len()).filter_map(class).collect()
}
