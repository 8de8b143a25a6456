//! Keeps what a build recorded, so that a run on an unchanged project starts no build tool.
//!
//! A record holds while a digest does: of the options, the environment, the day, and the size and
//! times of every file that the build read or wrote.

mod references;
mod stamps;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::recording::Built;
use super::{BuildOptions, BuildTool, Jdk, Layout, Project, outside, paths};
use references::Sources;
pub(crate) use stamps::Stamps;

const FILE: &str = "build.json";
const VERSION: u32 = 2;
/// Maven and Gradle look for newer snapshots once a day.
const DAY_SECONDS: u64 = 24 * 60 * 60;
/// Arguments that ask the build tool not to trust what it has.
const REFRESHING: [&str; 6] =
    ["-U", "--update-snapshots", "--refresh-dependencies", "--rerun-tasks", "--rerun", "clean"];
/// Variables that only describe the shell or its window.
const INCIDENTAL: [&str; 10] =
    ["_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "WINDOWID", "TMUX_PANE", "TERM_SESSION_ID", "SSH_TTY"];
/// Maven's and Gradle's own settings, in the user's home folder.
const SETTINGS: [&str; 4] = [".m2/settings.xml", ".m2/toolchains.xml", ".m2/extensions.xml", ".mavenrc"];
const GRADLE_SETTINGS: [&str; 4] = ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"];

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    digest: String,
    /// The files and folders that the digest covers.
    watched: BTreeSet<PathBuf>,
    /// With references in place of its values.
    project: Project,
}

/// The place of one project's record.
pub(super) struct Kept<'a> {
    layout: &'a Layout,
    options: &'a BuildOptions,
    environment: BTreeMap<OsString, OsString>,
    day: u64,
}

/// How things stood when a build began.
pub(super) struct Before {
    time: SystemTime,
    stamps: Option<Stamps>,
}

impl<'a> Kept<'a> {
    pub(super) fn new(layout: &'a Layout, options: &'a BuildOptions) -> Self {
        let environment = env::vars_os().filter(|(name, _)| !INCIDENTAL.iter().any(|other| name == other)).collect();
        let day = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / DAY_SECONDS;
        Self { layout, options, environment, day }
    }

    fn file(&self) -> PathBuf {
        self.layout.state_dir.join(FILE)
    }

    /// The stored bytes, unless the user wants the build to run.
    pub(super) fn read(&self) -> Option<Vec<u8>> {
        let refreshes = self.options.build_args.iter().any(|argument| REFRESHING.contains(&argument.as_str()));
        fs::read(self.file()).ok().filter(|_| !self.options.rebuild && !refreshes)
    }

    /// The project, if nothing has changed since it was stored; or a warning if the file cannot be used.
    pub(super) fn check(&self, bytes: &[u8]) -> Result<Option<Project>, String> {
        #[derive(Deserialize)]
        struct Version {
            version: u32,
        }

        let unusable = |why: &str| format!("{} {why}, so {} ran again", self.file().display(), self.layout.tool);
        if serde_json::from_slice(bytes).is_ok_and(|Version { version }| version != VERSION) {
            return Err(unusable("is from another version of mutility"));
        }
        let stored: Stored = serde_json::from_slice(bytes).map_err(|_| unusable("is damaged"))?;
        let digest = self.stamps(&stored.watched).and_then(|stamps| self.digest(&stored.project, &stamps));
        Ok((digest == Some(stored.digest)).then(|| self.sources().reveal(stored.project)).flatten())
    }

    /// Removes the record, which a build is about to outdate. Another version's may hold passwords.
    pub(super) fn discard(&self) {
        // A record that stays is checked like any other.
        let _ = fs::remove_file(self.file());
    }

    fn sources(&self) -> Sources<'_> {
        Sources::new(&self.environment, self.options)
    }

    pub(super) fn before_build(&self) -> Before {
        Before { time: SystemTime::now(), stamps: self.stamps(&self.settings()) }
    }

    /// Stores the record if it can be trusted later. One that is not stored only costs the next run a build.
    pub(super) fn store(&self, built: &Built, before: &Before) -> Option<()> {
        let earlier = before.stamps.as_ref()?;
        let scripts: Vec<(&Path, String)> = earlier
            .files()
            .filter(|file| is_build_file(file) && !built.outputs.iter().any(|output| file.starts_with(output)))
            .filter_map(|file| Some((file, String::from_utf8_lossy(&fs::read(file).ok()?).into_owned())))
            .collect();
        let mut watched = self.settings();
        watched.extend(self.read_by(built, &scripts));
        let stamps = self.stamps(&watched)?;
        // The classes may be older than a file that was saved while the build ran.
        if stamps.changed_since(earlier, before.time, &self.layout.root, &built.outputs) {
            return None;
        }
        let is_output = |file: &Path| built.outputs.iter().any(|output| file.starts_with(output));
        let is_named = |file: &Path| watched.contains(file) && paths::has_extension(file, "xml");
        let mut files: Vec<&Path> =
            stamps.files().filter(|it| (holds_values(it) || is_named(it)) && !is_output(it)).collect();
        files.sort_by_key(|file| (file.starts_with(&self.layout.root), is_build_file(file)));
        let project = self.sources().hide(built.project.clone(), &files)?;
        let stored = Stored { version: VERSION, digest: self.digest(&project, &stamps)?, watched, project };
        fs::create_dir_all(&self.layout.state_dir).ok()?;
        // Like any temporary file, it can be read by its owner alone.
        let mut draft = tempfile::NamedTempFile::new_in(&self.layout.state_dir).ok()?;
        draft.write_all(&serde_json::to_vec(&stored).ok()?).ok()?;
        draft.persist(self.file()).ok().map(drop)
    }

    /// The project itself, and what steers its build tool from outside.
    fn settings(&self) -> BTreeSet<PathBuf> {
        let (root, home) = (&self.layout.root, env::home_dir().unwrap_or_default());
        let variable = |name: &str| self.environment.get(&OsString::from(name));
        let (program, mut files) = if self.layout.tool == BuildTool::Maven {
            ("mvn", SETTINGS.iter().map(|name| home.join(name)).chain(["/etc/mavenrc".into()]).collect())
        } else {
            let own = variable("GRADLE_USER_HOME").map_or(home.join(".gradle"), |dir| root.join(dir));
            ("gradle", GRADLE_SETTINGS.map(|name| own.join(name)).to_vec())
        };
        files.extend(paths::program(program, variable("PATH").map(OsString::as_os_str)));
        files.extend(env::current_exe());
        // Builds take settings from the folders above, and may write the current commit into a resource.
        let above = [".mvn/maven.config", ".mvn/jvm.config", "lombok.config", ".git/HEAD", ".git/logs/HEAD"];
        files.extend(root.ancestors().flat_map(|dir| above.map(|name| dir.join(name))));
        let values = self.options.build_args.iter().filter_map(|argument| argument.rsplit('=').next());
        files.extend(values.map(|value| root.join(value)).filter(|file| file.is_file()));
        files.into_iter().chain([root.clone()]).collect()
    }

    /// What else the build turned out to depend on.
    fn read_by(&self, built: &Built, scripts: &[(&Path, String)]) -> Vec<PathBuf> {
        let Layout { root, state_dir, .. } = self.layout;
        let mut read = built.inputs.clone();
        for (file, text) in scripts {
            let folders = file.parent().into_iter().chain([root.as_path()]);
            read.extend(folders.flat_map(|folder| outside::named_in(text, folder, root)));
        }
        for module in &built.project.modules {
            if let Some(main) = &module.main {
                let paths = main.options.iter().flat_map(env::split_paths).filter(|path| path.is_absolute());
                read.extend(paths.chain([main.classes.clone(), main.jdk.tool("javac")]));
                read.extend(main.source_roots.iter().chain(&main.classpath).cloned());
            }
            if let Some(tests) = &module.tests {
                let agents = tests.jvm_args.iter().filter_map(|it| it.strip_prefix("-javaagent:")?.split('=').next());
                read.extend(agents.map(PathBuf::from).filter(|jar| jar.is_absolute()));
                read.extend(tests.classpath.iter().cloned().chain([tests.jdk.tool("java")]));
            }
        }
        // Installing a snapshot again may change only its POM.
        let snapshots = read.iter().filter_map(|file| file.parent());
        let snapshots = snapshots.filter(|dir| dir.to_string_lossy().ends_with("-SNAPSHOT") && !root.starts_with(dir));
        let snapshots: Vec<_> = snapshots.map(Path::to_owned).collect();
        let all = read.into_iter().chain(snapshots).map(|path| if path.is_dir() { paths::real(&path) } else { path });
        let outside = all.filter(|path| !path.starts_with(root) || path.starts_with(state_dir));
        let (above, beside): (Vec<_>, Vec<_>) = outside.partition(|path| root.starts_with(path));
        // A folder around the project is named for a file in it, such as a licence, and may be the whole disk.
        let files = above.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        files.filter(|file| file.is_file()).chain(beside).collect()
    }

    fn stamps(&self, watched: &BTreeSet<PathBuf>) -> Option<Stamps> {
        let reports = self.options.reports.iter().filter_map(|file| {
            let file = std::path::absolute(file).ok()?;
            Some(paths::real(file.parent()?).join(file.file_name()?))
        });
        Stamps::of(watched, reports.chain([self.layout.state_dir.clone()]).collect())
    }

    /// Covers the record too, so that damage to it shows. The files' inodes and times, which are stored nowhere, salt
    /// the hash, so it cannot confirm a guess at a password among the options or variables.
    fn digest(&self, project: &Project, stamps: &Stamps) -> Option<String> {
        let Layout { root, state_dir, .. } = self.layout;
        let BuildOptions { classpath, encoding, build_args, javac_args, jvm_args, integration_tests, .. } =
            self.options;
        let options = (
            paths::expand_classpath(classpath, root).ok()?,
            encoding,
            build_args,
            javac_args,
            jvm_args,
            integration_tests,
        );
        let setting = (root, state_dir, Jdk::find().ok()?, &self.environment, self.day);
        let mut hash = blake3::Hasher::new();
        write!(hash, "{options:?}{setting:?}{project:?}{stamps:?}").ok()?;
        Some(hash.finalize().to_hex().to_string())
    }
}

fn is_build_file(file: &Path) -> bool {
    ["gradle", "kts"].iter().any(|extension| paths::has_extension(file, extension))
        || ["pom.xml", "gradle.properties", "maven.config", "settings.xml"].iter().any(|name| file.ends_with(name))
}

/// Whether a build may take the values for its tests from this file.
fn holds_values(file: &Path) -> bool {
    let has_any = |extensions: &[&str]| extensions.iter().any(|extension| paths::has_extension(file, extension));
    let is_plugin = || file.iter().any(|folder| folder == "buildSrc" || folder == "build-logic");
    is_build_file(file)
        || has_any(&["properties", "toml", "pom"])
        || has_any(&["groovy", "java", "kt"]) && is_plugin()
        || file.ends_with(".env")
}
