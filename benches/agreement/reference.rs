//! The plain way to judge a mutant. It shares mutility's record of the build and its sandbox, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use mutility::Stop;
use mutility::jvm::Sandbox;
use mutility::project::{self, BuildOptions, Compilation, Dependencies, Jdk, Project};
use serde::{Deserialize, Serialize};

use super::Result;
use super::folder::{self, Replica};
use super::javac::Javac;
use super::sample::Mutant;
use super::suite::{Ending, Suite};

/// What `Reference.java` is compiled against. It runs on the project's own versions.
const FRAMEWORKS: [&str; 2] =
    ["org.junit.platform:junit-platform-console-standalone:1.14.5", "org.testng:testng:7.5.1"];
const TOOLS: [(&str, &str); 2] =
    [("Reference.java", include_str!("Reference.java")), ("WarmJavac.java", include_str!("WarmJavac.java"))];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    Detected(String),
    Undetected,
    Invalid,
}

impl Outcome {
    /// Whether mutility's `status` says the same.
    pub(super) fn confirms(&self, status: &str) -> bool {
        match self {
            Self::Detected(_) => ["killed", "timeout", "crashed"].contains(&status),
            Self::Undetected => ["survived", "no_coverage"].contains(&status),
            Self::Invalid => status == "invalid",
        }
    }
}

pub(super) struct Reference {
    project: Project,
    replica: Replica,
    modules: Vec<(Compilation, Javac)>,
    suites: Vec<Suite>,
}

impl Reference {
    /// Builds the project in `root`, and works in `dir`.
    pub(super) fn new(root: &Path, options: &BuildOptions, dir: &Path) -> Result<Self> {
        let project = project::build(&project::locate(root, options)?, options, &Stop::default())?;
        let mains: Vec<&Compilation> = project.modules.iter().filter_map(|module| module.main.as_ref()).collect();
        let tools = dir.join("tools");
        compile_tools(&mains.first().ok_or("the project has no code")?.jdk, &tools)?;
        let mut replica = Replica::new(&project.root, &dir.join("scratch/replica"))?;
        let sandbox = Sandbox::new(&project, 1);
        let (mut modules, mut suites) = (Vec::new(), Vec::new());
        for (at, tests) in project.modules.iter().filter_map(|module| module.tests.as_ref()).enumerate() {
            let dir = dir.join(format!("suite-{at}"));
            suites.push(sandbox.learn(|| Suite::prepare(tests, &sandbox, &mut replica, &tools, &dir))?);
        }
        for (at, main) in mains.into_iter().enumerate() {
            modules.push((main.clone(), Javac::start(main, encoding(main), &tools, &dir.join(format!("javac-{at}")))?));
        }
        Ok(Self { project, replica, modules, suites })
    }

    /// Splices the mutant into a clean copy, compiles it, and runs each suite that has its module on the class path.
    pub(super) fn judge(&mut self, mutant: &Mutant) -> Result<Outcome> {
        let source = self.project.root.join(&mutant.file);
        let (main, javac) =
            self.modules.iter_mut().find(|(main, _)| holds(main, &source)).ok_or("no module compiles it")?;
        self.replica.restore()?;
        let spliced = splice(mutant, &self.project, &self.replica)?;
        if !javac.compile(&spliced, &self.replica.path(&main.classes))? {
            return Ok(Outcome::Invalid);
        }
        for suite in self.suites.iter_mut().filter(|suite| suite.tests.classpath.contains(&main.classes)) {
            if let Ending::Failed { why, .. } = suite.test(&mutant.file, &self.replica)? {
                return Ok(Outcome::Detected(why));
            }
        }
        Ok(Outcome::Undetected)
    }
}

/// Writes the mutant into its file in the replica, and gives that file's path.
pub(super) fn splice(mutant: &Mutant, project: &Project, replica: &Replica) -> Result<PathBuf> {
    let source = project.root.join(&mutant.file);
    let main = project.modules.iter().flat_map(|module| &module.main).find(|main| holds(main, &source));
    let label = encoding(main.ok_or("no module compiles it")?);
    let charset = encoding_rs::Encoding::for_label(label.as_bytes()).ok_or("unknown encoding")?;
    let (text, spliced) = (fs::read(&source)?, replica.path(&source));
    if text.get(mutant.start..mutant.end) != Some(&charset.encode(&mutant.original).0) {
        return Err("its original text is not at its place".into());
    }
    fs::write(&spliced, [&text[..mutant.start], &charset.encode(&mutant.replacement).0, &text[mutant.end..]].concat())?;
    Ok(spliced)
}

fn holds(main: &Compilation, source: &Path) -> bool {
    main.source_roots.iter().any(|root| source.starts_with(root))
}

fn encoding(main: &Compilation) -> &str {
    main.encoding.as_deref().unwrap_or("UTF-8")
}

fn compile_tools(jdk: &Jdk, dir: &Path) -> Result<()> {
    folder::empty(dir)?;
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-source", "8", "-target", "8", "-Xlint:-options", "-cp"]);
    javac.arg(std::env::join_paths(project::resolve(&FRAMEWORKS, Dependencies::None)?)?);
    for (name, text) in TOOLS {
        fs::write(dir.join(name), text)?;
        javac.arg(dir.join(name));
    }
    if javac.status()?.success() { Ok(()) } else { Err("the reference does not compile".into()) }
}
