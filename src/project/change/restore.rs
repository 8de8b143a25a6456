//! Makes a copy of a project as it was before a change.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ignore::WalkBuilder;
use tempfile::TempDir;

use super::Change;
use super::folders::with_resources;
use super::inputs::is_build_file;
use crate::Result;
use crate::error::IoContext;
use crate::history::{Git, GitFolder};
use crate::project::{BuildOptions, BuildTool, Layout, paths};
use crate::sys::files::{path_from_bytes, private_folder, symlink};

const REMEDY: &str = "Check that git can read the repository, and that the temporary folder has room.";

/// The base of a change, in a folder that goes with this.
pub(crate) struct Restored {
    pub root: PathBuf,
    /// The user's options, with their folders in the copy.
    pub options: BuildOptions,
    pub dir: TempDir,
}

impl Change {
    /// Whether the old content is known of all that the project's code and tests are made of.
    pub(crate) fn can_restore(&self, layout: &Layout) -> bool {
        let folders = layout.source_folders().iter().chain(layout.test_folders()).flat_map(|it| with_resources(it));
        let matters = |folder: PathBuf| self.lost.iter().any(|it| it.starts_with(&folder) || folder.starts_with(it));
        !folders.map(|folder| paths::real(&folder)).any(matters)
    }

    /// Copies the files on disk, and takes the change back in the copy. So what a build needs besides the committed
    /// files, such as submodules and local settings, is there too.
    pub(crate) fn restore(&self, layout: &Layout, options: &BuildOptions) -> Result<Restored> {
        let top = self.commit.as_ref().map_or_else(|| top_of(layout), |(top, _)| top.clone());
        let dir = private_folder("mutility-base-").at("write in", &env::temp_dir())?;
        // Gradle names a project after its folder.
        let copy = paths::real(dir.path()).join("tree").join(top.file_name().unwrap_or_default());
        let moved = |path: &Path| Some(copy.join(path.strip_prefix(&top).ok()?));
        fs::create_dir_all(&copy).at("create", &copy)?;

        let mut left_out = BTreeSet::from([layout.state_dir.clone(), paths::real(dir.path())]);
        left_out.extend(self.former.keys().chain(&options.reports).cloned());
        if let Some((_, commit)) = &self.commit {
            let holds_code = |dir: &PathBuf| {
                layout.source_folders().iter().chain(layout.test_folders()).any(|it| it.starts_with(dir))
            };
            left_out.extend(ignored_folders(&top)?.into_iter().filter(|dir| !holds_code(dir)));
            clone(&top, &copy, commit)?;
        }
        let tool = layout.tool;
        let mut walk = WalkBuilder::new(&top);
        walk.standard_filters(false)
            .filter_entry(move |it| !left_out.contains(it.path()) && !is_output(it.path(), tool));
        // What cannot be read or listed is no part of the present build either.
        for entry in walk.build().flatten() {
            let (from, Some(to), Some(kind)) = (entry.path(), moved(entry.path()), entry.file_type()) else { continue };
            if kind.is_dir() {
                fs::create_dir_all(&to).at("create", &to)?;
            } else if kind.is_symlink() {
                // A link must not lead the copy's build back into the checkout.
                let target = paths::real(from);
                symlink(moved(&target).unwrap_or(target), &to).at("write", &to)?;
            } else if kind.is_file() && fs::File::open(from).is_ok() {
                fs::copy(from, &to).at("write", &to)?;
            }
        }
        for (path, bytes) in &self.former {
            let Some((to, bytes)) = moved(path).zip(bytes.as_ref()) else { continue };
            let folder = to.parent().unwrap_or(&copy);
            if folder.ancestors().take_while(|it| *it != copy).any(Path::is_symlink) || to.is_symlink() {
                continue;
            }
            fs::create_dir_all(folder).and_then(|()| fs::write(&to, bytes)).at("write", &to)?;
            if let Some(present) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
                fs::set_permissions(&to, present.permissions()).at("write", &to)?;
            }
        }

        let in_copy = |named: &[PathBuf]| {
            let real = named.iter().filter_map(|path| paths::named(path, &layout.root).ok());
            Vec::from_iter(real.map(|path| moved(&path).unwrap_or(path)))
        };
        let classpath = paths::expand_classpath(&options.classpath, &layout.root)?;
        let options = BuildOptions {
            sources: in_copy(&options.sources),
            tests: in_copy(&options.tests),
            classpath: classpath
                .into_iter()
                .map(|entry| moved(&entry).filter(|own| own.exists()).unwrap_or(entry))
                .collect(),
            state_dir: None,
            reports: Vec::new(),
            ..options.clone()
        };
        Ok(Restored { root: moved(&layout.root).unwrap_or(copy), options, dir })
    }
}

/// The folder that holds all the code, and the builds that the project is a part of.
fn top_of(layout: &Layout) -> PathBuf {
    let code = || layout.source_folders().iter().chain(layout.test_folders());
    let mut above =
        layout.root.ancestors().skip_while(|dir| !code().all(|folder| paths::real(folder).starts_with(dir)));
    let lowest = above.next().unwrap_or(&layout.root);
    above.take_while(|dir| has_build(dir)).last().unwrap_or(lowest).to_owned()
}

fn has_build(dir: &Path) -> bool {
    fs::read_dir(dir).into_iter().flatten().flatten().any(|entry| is_build_file(&entry.path()))
}

/// Old classes would pass for those of the base.
fn is_output(path: &Path, tool: BuildTool) -> bool {
    let own: &[&str] = match tool {
        BuildTool::Maven => &["target"],
        BuildTool::Gradle => &["build", ".gradle"],
        BuildTool::Javac => &[],
    };
    [".git", ".mutility"].iter().any(|name| path.ends_with(name))
        || own.iter().any(|name| path.ends_with(name))
            && path.parent().is_some_and(|it| has_build(it) || it.join("src").is_dir())
}

fn ignored_folders(top: &Path) -> Result<Vec<PathBuf>> {
    let listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    let names = Git { dir: top, remedy: REMEDY }.output(&listing)?;
    let folders = names.split(|&byte| byte == 0).filter_map(|name| name.strip_suffix(b"/"));
    Ok(folders.map(|name| top.join(path_from_bytes(name))).collect())
}

/// Gives the copy a repository of its own at `commit`, for the builds that ask git for a version.
fn clone(top: &Path, copy: &Path, commit: &str) -> Result<()> {
    let (git, Some(folder)) = (Git { dir: copy, remedy: REMEDY }, GitFolder::of(top)) else { return Ok(()) };
    let words = ["clone", "--quiet", "--shared", "--no-checkout", "--template="].map(OsStr::new);
    let cloned = git.change_clone(&[&words[..], &[folder.common.as_os_str(), ".".as_ref()]].concat());
    // Most builds do without, and one that does not says so.
    _ = cloned.and_then(|()| git.change_clone(&["reset", "--quiet", commit].map(OsStr::new)));
    Ok(())
}
