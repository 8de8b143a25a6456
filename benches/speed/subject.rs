//! One project under measurement, and its stored runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mutility::Stop;
use mutility::project::{self, BuildOptions};

use crate::libraries::{self, BUILD_ARGS, Result};
use crate::measure::measure;
use crate::{Args, Run, Runs, THREADS, Tool, pit, program};

/// How many source files there are to one that the kill matrix is made of. With all, these libraries' slow tests would
/// take an hour in either tool.
const MATRIX_STEPS: [(&str, usize); 3] = [("commons-fileupload", 2), ("commons-csv", 4), ("commons-validator", 4)];

pub struct Subject {
    pub name: String,
    pub dir: PathBuf,
    build: BuildOptions,
    flags: Vec<String>,
}

impl Subject {
    /// Clones the repository, or unpacks the release, that `project` names, unless an earlier benchmark has.
    pub fn open(project: &str, args: &Args) -> Result<Self> {
        let artifact = project.split(':').nth(1);
        let name = artifact.or(project.trim_end_matches('/').rsplit('/').next()).unwrap_or(project).to_owned();
        let (dir, mut build_args) = (std::path::absolute(args.data.join(&name))?, args.build_arg.clone());
        let root = dir.join("project");
        if artifact.is_some() {
            libraries::unpack(project, &root)?;
            build_args.splice(..0, BUILD_ARGS.map(String::from));
        } else if !root.exists() {
            program::clone(project.as_ref(), &root)?;
        }
        Ok(Self { name, dir, flags: args.flag.clone(), build: BuildOptions { build_args, ..BuildOptions::default() } })
    }

    pub fn run_all(&self, program: &Path, runs: impl Iterator<Item = &'static (&'static str, Tool)>) -> Result<Runs> {
        let [root, log, reports] = ["project", "last.log", "reports"].map(|name| self.dir.join(name));
        fs::create_dir_all(&reports)?;
        let mutility = |flags: &[&str]| {
            let mut run = Command::new(program);
            run.arg("run").arg(&root).args(self.build.build_args.iter().map(|it| format!("--build-arg={it}")));
            run.args(&self.flags)
                .args(flags)
                .args(["--no-store", "--format", "json", "--output"])
                .arg(reports.join("run.json"));
            run
        };
        // Both tools start from a compiled project whose classpath is known, and with their own classes compiled.
        let layout = project::locate(&root, &self.build)?;
        let module = project::build(&layout, &self.build, &Stop::default())?.modules.remove(0);
        let sources = layout.read_sources().0;
        let mut files: Vec<&str> =
            sources.iter().map(|(_, source)| source.path()).filter(|path| !path.ends_with("-info.java")).collect();
        files.sort_unstable();
        let version = blake3::hash(&fs::read(program)?).to_hex();
        let matrix_step = MATRIX_STEPS.iter().find(|(name, _)| *name == self.name).map_or(1, |(_, step)| *step);

        let run = |(name, tool): &'static (&str, Tool)| {
            let step = if name.ends_with("matrix") { matrix_step } else { 1 };
            let files: Vec<&str> = files.iter().copied().step_by(step).collect();
            let stored = match tool {
                Tool::Pit(_) => format!("{name}.json"),
                _ => format!("{name} {}.json", &version[..12]),
            };
            let text = program::remembered(&self.dir.join(stored), || {
                eprintln!("{}: {name}", self.name);
                let own_run = |flags: &[&str]| -> Result<Run> {
                    let included = files.iter().filter(|_| step > 1).map(|file| format!("--include={file}"));
                    measure(&mut mutility(&["--budget=1"]), &log)?;
                    let cost = measure(mutility(flags).args(included), &log)?;
                    let mut report: serde_json::Value = serde_json::from_slice(&fs::read(reports.join("run.json"))?)?;
                    Ok(Run { cost, mutants: serde_json::from_value(report["mutants"].take())? })
                };
                let run = match tool {
                    Tool::Mutility(flags) => own_run(flags)?,
                    Tool::Shards(count) => {
                        let shard = |number| own_run(&[&format!("--shard={number}/{count}"), "--jobs", THREADS]);
                        let shards = (1..=*count).map(shard).collect::<Result<Vec<_>>>()?;
                        shards.into_iter().max_by(|a, b| a.cost.wall.total_cmp(&b.cost.wall)).ok_or("no shard")?
                    }
                    Tool::Pit(settings) => {
                        // What mutants leave there would fail the next run's baseline.
                        let own = tempfile::tempdir()?;
                        let cost = measure(&mut pit::command(&module, &files, *settings, own.path())?, &log)?;
                        Run { cost, mutants: pit::mutants(own.path())? }
                    }
                };
                Ok(serde_json::to_string(&run)?)
            })?;
            Ok((*name, serde_json::from_str(&text)?))
        };
        runs.map(run).collect()
    }
}
