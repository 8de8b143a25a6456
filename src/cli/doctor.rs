//! `mutility doctor`: what was learned about the build, and what is wrong.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::config::{Config, Configure};
use super::exit::Exit;
use super::flags::ProjectFlags;
use super::progress::Progress;
use super::{console, signals};
use crate::execute::{Event, Options, Recorders, Session};
use crate::java::Tree;
use crate::jvm::sandbox::Layer;
use crate::project::{self, BuildOptions, Compilation, Frameworks, Jdk, Layout, Module, Project, TestSuite};
use crate::report::style::{Tone, counted, printable};
use crate::{Error, Result};

/// Arguments whose values a build often fills from the environment, secrets included.
const PRIVATE: [&str; 5] = ["-D", "-A", "-javaagent:", "-agentlib:", "-agentpath:"];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mutility doctor --build-arg -Pfast")]
pub(super) struct Args {
    /// List every test class and every entry of the classpaths
    #[arg(long)]
    details: bool,
    #[command(flatten)]
    project: ProjectFlags,
}

/// Prints each section as soon as it is known, so that a failing step has its context above it.
impl Configure for Args {
    fn configure(&mut self, config: &mut Config<'_>) -> Result<()> {
        config.switch("details", &mut self.details)?;
        self.project.configure(config)
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let stop = signals::stop_on_signal()?;
    let options = BuildOptions { rebuild: true, ..args.project.build_options() };
    let layout = project::locate(&args.project.path, &options)?;
    overview(&layout).print()?;

    let progress = Progress::new(None);
    progress.start(&layout.build_phase(), None);
    let project = project::build_telling(&layout, &options, &stop, &|text| progress.follow(Event::Warning(text)))?;
    drop(progress);
    let view = View { root: &project.root, details: args.details };
    project.modules.iter().try_for_each(|module| view.module(module).print())?;
    let mut around = Section::new("Around the project");
    around.rows("Copied", project.surroundings.iter().map(|path| path.display()));
    if !project.surroundings.is_empty() {
        around.print()?;
    }
    confinement(&project).print()?;
    project.warnings.iter().for_each(console::warn);

    let (progress, options) = (Progress::new(None), Options { stop, ..Options::default() });
    let follow = |event| {
        if matches!(event, Event::Baseline { .. } | Event::Warning(_)) {
            progress.follow(event);
        }
    };
    let session =
        Session::open(&project, &[], &options, Recorders::default(), &follow).and_then(Session::require_tests);
    let baseline = session.map(|session| session.execution(Vec::new()));
    drop(progress);
    if options.stop.reason().is_some() {
        return Err(Error::interrupted());
    }
    let baseline = baseline?;
    let set_aside = baseline.tests.iter().filter(|test| test.set_aside).map(|test| &test.name);
    let mut section = Section::new("Without any mutant");
    section.row("Passing", counted(baseline.tests.len() - set_aside.clone().count(), "test"));
    section.rows("Set aside", set_aside);
    section.print()?;
    Ok(Exit::Done)
}

fn overview(layout: &Layout) -> Section {
    let (sources, unreadable) = layout.read_sources();
    let unparsable: Vec<_> = sources
        .par_iter()
        .filter_map(|(_, source)| Some(format!("{}: {}", source.path(), Tree::parse(source).err()?)))
        .collect();
    let mut section = Section::new(format!("Project {}", layout.root.display()));
    section.row("Built by", layout.tool);
    section.row("Sources", counted(sources.len() - unparsable.len(), "file"));
    section.rows("Skipped", unreadable.iter().map(|file| format!("{}: {}", file.path, file.reason)).chain(unparsable));
    section.row("State", View { root: &layout.root, details: false }.path(&layout.state_dir));
    section
}

fn confinement(project: &Project) -> Section {
    let (layer, reach) = match Layer::of(project) {
        Layer::Seccomp => ("the kernel (seccomp)", "Java, native code and child processes, file by file, and signals"),
        Layer::Landlock => (
            "an agent in the JVM, and the kernel (Landlock)",
            "Java file by file; native code and child processes folder by folder, but not their changes of permissions",
        ),
        Layer::Agent => ("an agent in the JVM", "Java only; this system cannot hold native code or child processes"),
        Layer::Unconfined => ("nothing, because of --unconfined", ""),
    };
    let mut section = Section::new("Confinement");
    section.row("Confined by", layer);
    section.row("Holds", reach);
    section.rows("Allowed", project.confinement.writable.iter().map(|path| path.display()));
    section
}

struct View<'a> {
    root: &'a Path,
    details: bool,
}

impl View<'_> {
    fn module(&self, module: &Module) -> Section {
        let mut section = Section::new(format!("Module {}", if module.name.is_empty() { "." } else { &module.name }));
        if let Some(main) = &module.main {
            self.main(main, &mut section);
        }
        match &module.tests {
            Some(tests) => self.tests(tests, &mut section),
            None => section.row("Tests", "none of its own"),
        }
        section
    }

    fn main(&self, main: &Compilation, section: &mut Section) {
        section.rows("Sources", main.source_roots.iter().map(|root| self.path(root)));
        section.row("Encoding", main.encoding.as_deref().unwrap_or("not named"));
        section.row("Classes", self.path(&main.classes));
        section.row("Compiler", jdk(&main.jdk));
        section.row("Options", shown(&main.options, &[]).join(" "));
        section.rows("Classpath", self.classpath(&main.classpath));
    }

    fn tests(&self, tests: &TestSuite, section: &mut Section) {
        let frameworks = Frameworks::on(&tests.classpath).names().join(", ");
        let classes = if tests.classes.len() == 1 { "class" } else { "classes" };
        section.row("Tests", format_args!("{} {classes} ({frameworks})", tests.classes.len()));
        section.rows("", tests.classes.iter().filter(|_| self.details));
        section.row("Only tags", tests.included_tags.join(", "));
        section.row("Without tags", tests.excluded_tags.join(", "));
        section.row("JVM", jdk(&tests.jdk));
        section.row("Arguments", shown(&tests.jvm_args, &tests.environment).join(" "));
        section.row("Environment", tests.environment.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "));
        section.row("Folder", self.path(&tests.working_dir));
        section.rows("Test classpath", self.classpath(&tests.classpath));
    }

    /// The project's own folders always, and the libraries one by one only on request.
    fn classpath(&self, entries: &[PathBuf]) -> Vec<String> {
        let (listed, jars): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| self.details || entry.is_dir());
        let count = (!jars.is_empty()).then(|| counted(jars.len(), "jar"));
        listed.into_iter().map(|entry| self.path(entry)).chain(count).collect()
    }

    fn path(&self, path: &Path) -> String {
        match path.strip_prefix(self.root) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
            inside => inside.unwrap_or(path).display().to_string(),
        }
    }
}

fn jdk(jdk: &Jdk) -> String {
    format!("JDK {} in {}", jdk.release, jdk.home.display())
}

/// The arguments without any value that may have come from the environment.
fn shown(arguments: &[String], environment: &[(String, String)]) -> Vec<String> {
    let hide = |argument: &String| {
        let is_private = PRIVATE.iter().any(|start| argument.starts_with(start))
            || environment.iter().any(|(_, value)| !value.is_empty() && argument.ends_with(&format!("={value}")));
        match argument.split_once('=') {
            Some((name, _)) if is_private => format!("{name}=…"),
            _ => argument.clone(),
        }
    };
    arguments.iter().map(hide).collect()
}

/// A title and labelled rows.
struct Section {
    title: String,
    rows: Vec<(&'static str, String)>,
}

impl Section {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), rows: Vec::new() }
    }

    /// Adds a row, unless there is nothing to say in it.
    fn row(&mut self, label: &'static str, value: impl Display) {
        self.rows.extend(Some((label, value.to_string())).filter(|(_, value)| !value.is_empty()));
    }

    fn rows(&mut self, label: &'static str, values: impl IntoIterator<Item = impl Display>) {
        for (position, value) in values.into_iter().enumerate() {
            self.row(if position == 0 { label } else { "" }, value);
        }
    }

    fn print(&self) -> Result<()> {
        let palette = console::palette();
        console::print(|out| {
            writeln!(out, "{}", palette.paint(Tone::Strong, printable(&self.title)))?;
            for (label, value) in &self.rows {
                writeln!(out, "  {} {}", palette.paint(Tone::Faint, format!("{label:15}")), printable(value))?;
            }
            writeln!(out)
        })
    }
}
