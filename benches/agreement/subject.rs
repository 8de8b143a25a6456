//! One project under check, and what is stored about it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mutility::project::BuildOptions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::build_tool::BuildTool;
use super::folder::Replica;
use super::libraries::{self, BUILD_ARGS};
use super::reference::{Outcome, Reference};
use super::sample::Mutant;
use super::{Args, Result};

pub(super) struct Subject {
    pub name: String,
    dir: PathBuf,
    build: BuildOptions,
    pool: usize,
}

#[derive(Deserialize)]
struct Report {
    mutants: Vec<Mutant>,
}

impl Subject {
    /// Copies the folder, or unpacks the release, that `project` names, unless an earlier check has.
    pub(super) fn open(project: &str, args: &Args) -> Result<Self> {
        let (mut build_args, jvm_args) = (args.build_arg.clone(), args.jvm_arg.clone());
        let folder = Path::new(project).canonicalize().ok();
        let name = match (&folder, &project.split(':').collect::<Vec<_>>()[..]) {
            (Some(folder), _) => folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (None, [_, artifact, version]) => format!("{artifact}-{version}"),
            _ => return Err(format!("{project} is neither a folder nor GROUP:ARTIFACT:VERSION").into()),
        };
        fs::create_dir_all(args.data.join(&name))?;
        let dir = args.data.join(&name).canonicalize()?;
        let root = dir.join("project");
        match folder {
            Some(_) if root.exists() => {}
            Some(folder) => fs::rename(Replica::new(&folder, &dir.join("draft"))?.root, &root)?,
            None => {
                libraries::unpack(project, &root)?;
                build_args.splice(..0, BUILD_ARGS.map(String::from));
            }
        }
        let build = BuildOptions { build_args, jvm_args, state_dir: Some(dir.join("build")), ..Default::default() };
        Ok(Self { name, dir, build, pool: args.pool })
    }

    /// The pool with the verdicts of the first program that ran it, and with those of `mutility`.
    pub(super) fn verdicts(&self, mutility: &Path) -> Result<[Vec<Mutant>; 2]> {
        let program = blake3::hash(&fs::read(mutility)?).to_hex();
        let now =
            stored(&self.dir.join(format!("pool-{}-by-{}.json", self.pool, &program[..12])), || self.run(mutility))?;
        let first = stored(&self.dir.join(format!("pool-{}.json", self.pool)), || Ok(now.clone()))?;
        Ok([first, now])
    }

    fn run(&self, mutility: &Path) -> Result<Vec<Mutant>> {
        let mut run = Command::new(mutility);
        run.arg("run").arg(self.dir.join("project")).arg("--state-dir").arg(self.dir.join("state"));
        run.args(["--no-store", "--jobs=1", "--format=json", &format!("--sample={}", self.pool)]);
        run.args(self.build.build_args.iter().map(|argument| format!("--build-arg={argument}")));
        run.args(self.build.jvm_args.iter().map(|argument| format!("--jvm-arg={argument}")));
        let log = self.dir.join("mutility.log");
        let output = run.stderr(fs::File::create(&log)?).output()?;
        if !output.status.success() {
            return Err(format!("mutility failed; see {}", log.display()).into());
        }
        mutants_in(&output.stdout)
    }

    /// What the reference says of each mutant, by id.
    pub(super) fn outcomes(&self, mutants: &[&Mutant]) -> Result<BTreeMap<String, Outcome>> {
        self.judged("outcomes", mutants, Reference::new, Reference::judge)
    }

    /// What the project's own build says of each mutant, by id.
    pub(super) fn outcomes_by_build(&self, mutants: &[&Mutant]) -> Result<BTreeMap<String, Outcome>> {
        self.judged("outcomes-by-build", mutants, BuildTool::new, BuildTool::judge)
    }

    /// The outcomes are stored in `folder`. The project is built only if one is missing there.
    fn judged<J>(
        &self,
        folder: &str,
        mutants: &[&Mutant],
        open: fn(&Path, &BuildOptions, &Path) -> Result<J>,
        judge: fn(&mut J, &Mutant) -> Result<Outcome>,
    ) -> Result<BTreeMap<String, Outcome>> {
        fs::create_dir_all(self.dir.join(folder))?;
        // Neighbours tend to fail the same test class, which then goes first.
        let mut mutants = mutants.to_vec();
        mutants.sort_by_key(|mutant| (&mutant.file, mutant.start));
        let (mut opened, mut outcomes) = (None, BTreeMap::new());
        for mutant in mutants {
            let outcome = stored(&self.dir.join(format!("{folder}/{}.json", mutant.id)), || {
                let opened = match &mut opened {
                    Some(opened) => opened,
                    None => opened.insert(open(&self.dir.join("project"), &self.build, &self.dir.join("work"))?),
                };
                judge(opened, mutant).map_err(|error| format!("mutant {}: {error}", mutant.id).into())
            })?;
            outcomes.insert(mutant.id.clone(), outcome);
        }
        Ok(outcomes)
    }
}

/// The mutants that have a verdict in a JSON report.
pub(super) fn mutants_in(report: &[u8]) -> Result<Vec<Mutant>> {
    let mutants = serde_json::from_slice::<Report>(report)?.mutants;
    Ok(mutants.into_iter().filter(|mutant| mutant.status != "not_run").collect())
}

/// The value in `file`, which is made first if it is missing or unreadable.
fn stored<T: Serialize + DeserializeOwned>(file: &Path, make: impl FnOnce() -> Result<T>) -> Result<T> {
    if let Some(value) = fs::read(file).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(value);
    }
    let value = make()?;
    fs::write(file, serde_json::to_vec(&value)?)?;
    Ok(value)
}
