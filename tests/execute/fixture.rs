//! A tiny project written from strings, and changes to it named by their text.

use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use mutility::execute::{Event, Execution, Job, Options, Status, TestIndex};
use mutility::java::{SourceFile, Span};
use mutility::project::{self, Dependencies, Jdk, ManualBuild, Project};
use mutility::{Judging, Result, Stop};
use tempfile::TempDir;

pub const JUNIT_3: &str = "junit:junit:3.8.2";
pub const JUNIT_4: &str = "junit:junit:4.13.2";
pub const JUNIT_5: &str = "org.junit.jupiter:junit-jupiter:5.14.5";
pub const JUNIT_5_WITH_VINTAGE: &str =
    "org.junit.jupiter:junit-jupiter:5.14.5 org.junit.vintage:junit-vintage-engine:5.14.5";
pub const JUNIT_6: &str = "org.junit.jupiter:junit-jupiter:6.1.3";
pub const TESTNG: &str = "org.testng:testng:7.12.0 junit:junit:4.13.2";
pub const WITH_LANG: &str = "junit:junit:4.13.2 org.apache.commons:commons-lang3:3.14.0";
pub const WITH_LOGGING: &str = "junit:junit:4.13.2 org.apache.logging.log4j:log4j-api:2.23.1";
pub const WITH_H2: &str = "junit:junit:4.13.2 com.h2database:h2:2.5.252";
pub const WITH_OLD_H2: &str = "junit:junit:4.13.2 com.h2database:h2:2.0.206";
pub const WITH_HSQLDB: &str = "junit:junit:4.13.2 org.hsqldb:hsqldb:2.7.4";
pub const WITH_DERBY: &str = "junit:junit:4.13.2 org.apache.derby:derby:10.14.2.0";
pub const WITH_ARCHUNIT: &str = "junit:junit:4.13.2 com.tngtech.archunit:archunit:1.4.2";
pub const SPRING: &str = "org.junit.jupiter:junit-jupiter:6.1.3 org.springframework:spring-test:7.0.11 \
    org.springframework:spring-context:7.0.11 org.springframework:spring-jdbc:7.0.11 com.h2database:h2:2.5.252 \
    org.mockito:mockito-core:5.24.0";
pub const MOCKITO_JUNIT_4: &str = "junit:junit:4.13.2 org.mockito:mockito-core:5.24.0";
pub const MOCKITO_VINTAGE: &str = "org.junit.jupiter:junit-jupiter:5.14.5 org.junit.vintage:junit-vintage-engine:5.14.5 org.mockito:mockito-core:5.24.0";
pub const MOCKITO: &str = "org.junit.jupiter:junit-jupiter:5.14.5 org.mockito:mockito-core:5.24.0";

/// The jars for one of the constants above, fetched once for all tests.
fn jars(junit: &'static str) -> Vec<PathBuf> {
    static KNOWN: Mutex<Vec<(&str, Vec<PathBuf>)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap();
    if known.iter().all(|(name, _)| *name != junit) {
        known.push((junit, project::resolve(&junit.split(' ').collect::<Vec<_>>(), Dependencies::Runtime).unwrap()));
    }
    known.iter().find(|(name, _)| *name == junit).unwrap().1.clone()
}

/// A project with one main file, `Code.java`, and test classes beside it in the package `a`.
pub struct Fixture {
    dir: TempDir,
    build: ManualBuild,
    pub project: Project,
    pub source: SourceFile,
    pub warnings: Mutex<Vec<String>>,
}

impl Fixture {
    pub fn new(junit: &'static str, code: &str, tests: &[(&str, &str)]) -> Self {
        Self::with_more_code(junit, code, &[], tests)
    }

    /// `others` are more main files, which are not changed.
    pub fn with_more_code(junit: &'static str, code: &str, others: &[(&str, &str)], tests: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        let imports = match junit {
            JUNIT_3 => "import junit.framework.*;",
            TESTNG => "import org.testng.annotations.*; import static org.testng.Assert.*;",
            _ if junit.starts_with(JUNIT_4) => {
                "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*; import static org.junit.Assert.*;"
            }
            _ if junit.starts_with("org.testng") => {
                "import org.testng.annotations.*; import static org.testng.Assert.*;"
            }
            _ => {
                "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*; \
                  import static org.junit.jupiter.api.Assertions.*;"
            }
        };
        let source = SourceFile::from_text("main/a/Code.java", format!("package a; import java.util.*; {code}"));
        write(&root.join(source.path()), source.text());
        others
            .iter()
            .for_each(|(name, text)| write(&root.join(format!("main/a/{name}.java")), &format!("package a; {text}")));
        for (name, test) in tests {
            write(
                &root.join(format!("test/a/{name}.java")),
                &format!("package a; import java.util.*; {imports} {test}"),
            );
        }
        write(&root.join("test/a/data.txt"), "data");
        let build = ManualBuild {
            state_dir: root.join(".mutility"),
            sources: vec![root.join("main")],
            tests: vec![root.join("test")],
            classpath: jars(junit),
            root,
            ..ManualBuild::default()
        };
        let project = build.build(&Jdk::find().unwrap(), &Stop::default()).unwrap();
        Self { dir, build, project, source, warnings: Mutex::default() }
    }

    /// Gives one of the other main files a new text, and builds again.
    pub fn rewrite(&mut self, name: &str, text: &str) {
        write(&self.build.root.join(format!("main/a/{name}.java")), &format!("package a; {text}"));
        self.project = self.build.build(&Jdk::find().unwrap(), &Stop::default()).unwrap();
    }

    pub fn root(&self) -> &Path {
        self.dir.path()
    }

    /// The job that replaces the only occurrence of `original`.
    pub fn job<'a>(&'a self, original: &str, replacement: &'a str) -> Job<'a> {
        let text = self.source.text();
        assert_eq!(text.matches(original).count(), 1, "`{original}` must occur once");
        let start = text.find(original).unwrap() as u32;
        Job {
            source: &self.source,
            span: Span { start, end: start + original.len() as u32 },
            replacement,
            keeps_type: false,
        }
    }

    pub fn execute(&self, jobs: &[Job<'_>], options: &Options) -> Result<Execution> {
        self.run(&Judging::new(&self.project, jobs, options))
    }

    /// The verdicts of a run in one worker that confirms so many of the first survivors.
    pub fn confirming(&self, count: usize, jobs: &[Job<'_>]) -> Vec<Status> {
        let (options, first) = (one_worker(), |all: &BTreeSet<usize>| all.iter().copied().take(count).collect());
        let mut judging = Judging::new(&self.project, jobs, &options);
        judging.shown_first = Some(&first);
        self.run(&judging).unwrap().verdicts.iter().map(|verdict| verdict.status).collect()
    }

    pub fn run(&self, judging: &Judging<'_>) -> Result<Execution> {
        judging.run(&|event| {
            if let Event::Warning(warning) = event {
                self.warnings.lock().unwrap().push(warning);
            }
        })
    }

    /// Runs the changes in this order in one worker, so that each meets what the ones before left behind.
    pub fn assert_verdicts(&self, changes: &[(&str, &str, Status)]) -> Execution {
        let jobs: Vec<Job<'_>> =
            changes.iter().map(|(original, replacement, _)| self.job(original, replacement)).collect();
        let execution = self.execute(&jobs, &one_worker()).unwrap();
        let verdicts = changes.iter().zip(&execution.verdicts);
        let seen: Vec<_> =
            verdicts.map(|(&(original, replacement, _), verdict)| (original, replacement, verdict.status)).collect();
        assert_eq!(seen, changes);
        execution
    }
}

pub fn one_worker() -> Options {
    Options { workers: NonZeroUsize::MIN, ..Options::default() }
}

/// The tests' names without their package.
pub fn names<'a>(execution: &'a Execution, tests: &[TestIndex]) -> Vec<&'a str> {
    tests.iter().map(|test| execution.tests[test.0 as usize].name.trim_start_matches("a.")).collect()
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
