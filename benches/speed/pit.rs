//! Runs PIT from its command line, on the classes and classpath that the build gave mutility.

use std::fs;
use std::path::Path;
use std::process::Command;

use mutility::project::{self, Dependencies, Module};

use crate::libraries::Result;
use crate::{Mutant, THREADS};

const PIT: &str = "org.pitest:pitest-command-line:1.30.2";
const JUNIT_5: &str = "org.pitest:pitest-junit5-plugin:1.2.3";
const SOURCES: &str = "src/main/java/";
const TUNED_JVM: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// PIT's mutators, by the end of their class names, as mutility's operators.
const OPERATORS: [(&str, &str); 11] = [
    ("ConditionalsBoundaryMutator", "conditionals-boundary"),
    ("IncrementsMutator", "increments"),
    ("InvertNegsMutator", "invert-negs"),
    ("MathMutator", "math"),
    ("NegateConditionalsMutator", "negate-conditionals"),
    ("VoidMethodCallMutator", "void-method-calls"),
    ("EmptyObjectReturnValsMutator", "empty-returns"),
    ("BooleanFalseReturnValsMutator", "false-returns"),
    ("BooleanTrueReturnValsMutator", "true-returns"),
    ("NullReturnValsMutator", "null-returns"),
    ("PrimitiveReturnsMutator", "primitive-returns"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Settings {
    Default,
    Tuned,
    Matrix,
}

/// The command that mutates these `files` of `module` and writes its report and temporary files into `dir`.
pub fn command(module: &Module, files: &[&str], settings: Settings, dir: &Path) -> Result<Command> {
    let (main, tests) = module.main.as_ref().zip(module.tests.as_ref()).ok_or("the project needs code and tests")?;
    let mut tool = project::resolve(&[PIT], Dependencies::Runtime)?;
    // Without Jupiter, PIT's own support for JUnit 4 is the quicker.
    if tests.classpath.iter().any(|entry| entry.to_string_lossy().contains("junit-jupiter-engine")) {
        tool.extend(project::resolve(&[JUNIT_5], Dependencies::None)?);
    }
    let classpath: Vec<_> = tests.classpath.iter().map(|entry| entry.to_string_lossy()).collect();
    let mut jvm_args: Vec<&str> = tests.jvm_args.iter().map(String::as_str).collect();
    let temp = format!("-Djava.io.tmpdir={}", dir.display());
    jvm_args.push(&temp);

    let mut java = Command::new(tests.jdk.tool("java"));
    if settings == Settings::Tuned {
        java.args(TUNED_JVM);
        jvm_args.extend(TUNED_JVM);
    }
    java.arg("-cp").arg(std::env::join_paths(&tool)?).arg("org.pitest.mutationtest.commandline.MutationCoverageReport");
    java.args(["--includeLaunchClasspath=false", "--outputFormats=XML"]);
    let class = |file: &&str| file.trim_start_matches(SOURCES).trim_end_matches(".java").replace('/', ".");
    let classes: Vec<String> = files.iter().map(class).map(|class| format!("{class},{class}$*")).collect();
    java.arg(format!("--targetClasses={}", classes.join(",")));
    java.args(["--threads", THREADS, "--classPath", &classpath.join(","), "--targetTests", &tests.classes.join(",")]);
    // Braces keep PIT from splitting an argument at its commas.
    let braced =
        |argument: &&str| if argument.contains(',') { format!("{{{argument}}}") } else { argument.to_string() };
    java.arg(format!("--jvmArgs={}", jvm_args.iter().map(braced).collect::<Vec<_>>().join(",")));
    java.arg("--mutableCodePaths").arg(&main.classes).arg("--sourceDirs").arg(&main.source_roots[0]);
    java.arg("--reportDir").arg(dir).current_dir(&tests.working_dir);
    match settings {
        Settings::Default => &mut java,
        Settings::Tuned => java.arg("--timeoutConst=500"),
        Settings::Matrix => java.arg("--fullMutationMatrix=true"),
    };
    Ok(java)
}

/// The mutants in the report, in mutility's terms.
pub fn mutants(dir: &Path) -> Result<Vec<Mutant>> {
    let text = fs::read_to_string(dir.join("mutations.xml"))?;
    let document = roxmltree::Document::parse(&text)?;
    let read = |mutation: roxmltree::Node| {
        let field = |name| mutation.children().find(|child| child.has_tag_name(name))?.text();
        let (package, mutator) = (field("mutatedClass")?.rsplit_once('.')?.0, field("mutator")?);
        let operator = OPERATORS.iter().find(|(name, _)| mutator.ends_with(name)).map_or(mutator, |row| row.1);
        let status = match mutation.attribute("status")? {
            "TIMED_OUT" => "timeout".to_owned(),
            "MEMORY_ERROR" | "RUN_ERROR" => "crashed".to_owned(),
            "NON_VIABLE" => "invalid".to_owned(),
            other => other.to_lowercase(),
        };
        let file = format!("{SOURCES}{}/{}", package.replace('.', "/"), field("sourceFile")?);
        let line = field("lineNumber")?.parse().ok()?;
        Some(Mutant { file, line, operator: operator.to_owned(), status, rest: serde_json::Map::new() })
    };
    let mutations = document.descendants().filter(|node| node.has_tag_name("mutation"));
    Ok(mutations.map(read).collect::<Option<_>>().ok_or("PIT's report has an unknown form")?)
}
