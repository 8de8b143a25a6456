//! Copies of the fixture projects, and changes to them named by their text.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use mutility::Judging;
use mutility::execute::{Event, Job, Options, Status};
use mutility::java::Span;
use mutility::project::{self, BuildOptions, Project};
use mutility::store::Store;
use mutility::{Result, Stop};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Ended, mutant};

/// A folder with a space in its name, holding a copy of a fixture or the given files.
pub struct Scratch {
    pub root: PathBuf,
    _dir: TempDir,
}

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let scratch = Self { root: dir.path().canonicalize().unwrap().join("my project"), _dir: dir };
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn of(fixture: &str) -> Self {
        let scratch = Self::with(&[]);
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
        assert!(Command::new("cp").arg("-R").arg(fixture).arg(&scratch.root).status().unwrap().success());
        scratch
    }

    pub fn write(&self, name: &str, text: &str) {
        let file = self.root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    /// Replaces a text that must be in the file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root.join(name)).unwrap();
        assert!(text.contains(old), "no `{old}` in {name}");
        self.write(name, &text.replace(old, new));
    }

    /// The names of the files that are mutated.
    pub fn mutated(&self) -> Vec<String> {
        let (sources, _) = project::locate(&self.root, &BuildOptions::default()).unwrap().read_sources();
        sources.iter().map(|(_, source)| source.path().rsplit('/').next().unwrap().to_owned()).collect()
    }

    pub fn build(&self, options: &BuildOptions) -> Result<Project> {
        project::build(&project::locate(&self.root, options)?, options, &Stop::default())
    }

    /// The program with these words, one worker, and JSON as its output.
    pub fn mutility(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mutility"));
        command.args(words.split(' ')).args(["--jobs=1", "--format=json"]).current_dir(&self.root);
        command
    }

    pub fn mentions(&self, text: &str, dir: &str) -> bool {
        Command::new("grep").args(["-rq", text]).arg(self.root.join(dir)).status().unwrap().success()
    }
}

/// A class, the text to replace in it, the replacement, the verdict, and the killing test without its package.
pub type Change<'a> = (&'a str, &'a str, &'a str, Status, &'a str);

/// Runs changes in one worker, and checks that none needs a warning. Returns how many stored verdicts were reused.
#[track_caller]
pub fn assert_verdicts(project: &Project, changes: &[Change<'_>]) -> usize {
    let (sources, _) = project::locate(&project.root, &BuildOptions::default()).unwrap().read_sources();
    let jobs = changes.iter().map(|&(class, original, replacement, ..)| {
        let (_, source) = sources.iter().find(|(_, it)| it.path().ends_with(&format!("/{class}.java"))).expect(class);
        let start = source.text().find(original).expect(original) as u32;
        Job { source, span: Span { start, end: start + original.len() as u32 }, replacement, keeps_type: false }
    });
    let options = Options { workers: NonZeroUsize::MIN, ..Options::default() };
    let reused = AtomicUsize::new(0);
    let tell = |event| match event {
        Event::Warning(warning) => panic!("{warning}"),
        Event::Reused { verdicts } => reused.store(verdicts, Ordering::Relaxed),
        _ => {}
    };
    let store = Store { dir: project.state_dir.join("verdicts"), limit: u64::MAX };
    let jobs: Vec<_> = jobs.collect();
    let mut judging = Judging::new(project, &jobs, &options);
    judging.store = Some(&store);
    let execution = judging.run(&tell).unwrap();
    let seen = changes.iter().zip(&execution.verdicts).map(|(&(class, original, replacement, ..), verdict)| {
        let killer = verdict.killed_by.first().map(|test| &execution.tests[test.0 as usize].name);
        (class, original, replacement, verdict.status, killer.and_then(|it| it.rsplit('.').next()).unwrap_or(""))
    });
    assert_eq!(seen.collect::<Vec<_>>(), changes);
    reused.into_inner()
}

pub fn ended(command: &mut Command) -> Ended {
    command.output().unwrap().into()
}

/// Checks that a run on the fixture `shop` killed its mutant and needed no warning. Gives its result.
#[track_caller]
pub fn assert_killed(run: Ended) -> Value {
    let run = run.exits(0);
    assert!(!run.err.contains("warning"), "{}", run.err);
    let result = run.json();
    assert_eq!(mutant(&result, "net - tax")["status"], "killed");
    result
}

pub fn strings<const N: usize>(items: [&str; N]) -> Vec<String> {
    items.map(str::to_owned).to_vec()
}
