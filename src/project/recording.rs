//! Turns what Maven or Gradle recorded about each module into a [`Project`].

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::junit::{self, Frameworks};
use super::notes::{self, said_once};
use super::testng::TestNg;
use super::{
    BuildOptions, BuildTool, Compilation, HeldTests, JUnit, Jdk, Layout, Module, Project, TestReports, TestSuite,
    arguments, paths, processors, services,
};
use crate::error::IoContext;
use crate::{Error, Result, Stop};

#[derive(Deserialize)]
struct RecordedModule {
    /// Its place in the build's order. A parallel build records its modules in any order.
    position: usize,
    dir: PathBuf,
    main: Option<RecordedMain>,
    /// The parts of a multi-release jar for later releases of Java.
    #[serde(default)]
    versions: Vec<RecordedMain>,
    runs: Vec<RecordedRun>,
    local_repository: Option<PathBuf>,
    #[serde(default)]
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct RecordedMain {
    jdk: PathBuf,
    source_roots: Vec<PathBuf>,
    classes: PathBuf,
    classpath: Vec<PathBuf>,
    encoding: Option<String>,
    options: Vec<String>,
}

/// One execution of Surefire or Failsafe, or one test task.
#[derive(Deserialize)]
struct RecordedRun {
    skipped: bool,
    #[serde(default)]
    is_integration: bool,
    forks_for_classes: bool,
    /// It uses the module path if one of these folders has a module's descriptor.
    module_folders: Vec<PathBuf>,
    /// The plug-in or task that prepares for these tests.
    needs: Option<String>,
    jdk: PathBuf,
    class_folders: Vec<PathBuf>,
    classes: BTreeSet<String>,
    /// Regular expressions for the runner's `MethodFilter`; empty if all methods of those classes run.
    included_methods: String,
    excluded_methods: String,
    classpath: Vec<PathBuf>,
    #[serde(default)]
    arg_line: String,
    jvm_args: Vec<String>,
    #[serde(default)]
    properties: BTreeMap<String, String>,
    environment: BTreeMap<String, String>,
    working_dir: PathBuf,
    included_tags: Vec<String>,
    excluded_tags: Vec<String>,
    included_engines: Vec<String>,
    excluded_engines: Vec<String>,
    /// Whether the build runs JUnit 4 tests even though the JUnit Platform is there without its engine for them.
    vintage: bool,
    testng: TestNg,
    /// Whether TestNG runs its tests, if it is there.
    testng_runs: TestNgRuns,
    reports: Option<TestReports>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum TestNgRuns {
    Never,
    UnlessPlatform,
    BesideJunit,
    Alone,
}

/// A project, and the files that its build touched.
pub(super) struct Built {
    pub project: Project,
    /// Files and folders that the build read. Those in the project may be left out.
    pub inputs: Vec<PathBuf>,
    /// The folders that it writes to.
    pub outputs: Vec<PathBuf>,
}

/// Gets jars by their coordinates; it is told the build's local repository, if there is one.
type Fetch<'a> = &'a dyn Fn(&[String], Option<&Path>) -> Result<Vec<PathBuf>>;

/// Each of the `answers` is a module in JSON.
pub(super) fn project(
    answers: &[String],
    layout: &Layout,
    options: &BuildOptions,
    fetch: Fetch,
    stop: &Stop,
) -> Result<Built> {
    // The parser's own message could quote a value.
    let damaged =
        |error: serde_json::Error| Error::internal(format!("the build's record is damaged at {}", error.column()));
    let records = answers.iter().map(|answer| serde_json::from_str(answer).map_err(damaged));
    let mut records: Vec<RecordedModule> = records.collect::<Result<_>>()?;
    // A build that forks its lifecycle may record a module again, and then the last record counts.
    records.reverse();
    records.sort_by_key(|record| record.position);
    records.dedup_by_key(|record| record.position);
    let inputs = records.iter().flat_map(|record| &record.inputs).cloned().collect();
    let outputs = records.iter().flat_map(|record| &record.outputs).map(|dir| paths::real(dir));
    let outputs = outputs.chain([layout.state_dir.clone()]).collect();
    let libraries = paths::expand_classpath(&options.classpath, &layout.root)?;
    let (mut modules, mut warnings, mut unused) = (Vec::new(), Vec::new(), Vec::new());
    let (mut test_reports, mut held_tests) = (Vec::new(), Vec::new());
    for record in records {
        let name = paths::relative(&layout.root, &paths::real(&record.dir));
        let mut reader = Reader {
            layout,
            options,
            libraries: &libraries,
            warnings: record.warnings,
            unused: Vec::new(),
            test_reports: &mut test_reports,
            held_tests: &mut held_tests,
        };
        let main = record.main.map(|main| reader.compilation(main)).transpose()?.flatten();
        let versions = record.versions.into_iter().filter_map(|version| reader.compilation(version).transpose());
        let versions = versions.collect::<Result<Vec<_>>>()?;
        let mut suites =
            reader.suites(record.runs, |jars| fetch(jars, record.local_repository.as_deref()))?.into_iter();
        let placed = |text: String| (name.clone(), text);
        unused.extend(reader.unused.into_iter().map(placed));
        if main.is_some() || suites.len() > 0 {
            warnings.extend(reader.warnings.into_iter().map(placed));
            modules.push(Module { name: name.clone(), main, tests: suites.next() });
            modules.extend(versions.into_iter().map(|it| Module { name: name.clone(), main: Some(it), tests: None }));
            modules.extend(suites.map(|suite| Module { name: name.clone(), main: None, tests: Some(suite) }));
        }
    }
    if modules.iter().all(|module| module.tests.is_none()) {
        return Err(no_tests(layout, &said_once(&unused)));
    }
    let warnings = said_once(&[warnings, unused].concat());
    services::declare(&mut modules, &layout.state_dir, stop)?;
    let project = Project { warnings, test_reports, held_tests, ..Project::new(layout, dependencies_first(modules)) };
    Ok(Built { project, inputs, outputs })
}

fn no_tests(layout: &Layout, unused: &[String]) -> Error {
    let cause = format!("the {} build in {} has no tests to run", layout.tool, layout.root.display());
    let remedy = match layout.tool {
        BuildTool::Maven => "Write a JUnit test in src/test/java, or make `mvn test` run those that are there.",
        _ => "Write a JUnit test in src/test/java, or make `gradle test` run those that are there.",
    };
    match unused {
        [] => Error::project(cause, remedy),
        _ => Error::project(format_args!("{cause}: {}", unused.join("; ")), remedy),
    }
}

/// Reads one module's record.
struct Reader<'a> {
    layout: &'a Layout,
    options: &'a BuildOptions,
    libraries: &'a [PathBuf],
    warnings: Vec<String>,
    /// Why tests that exist do not run.
    unused: Vec<String>,
    test_reports: &'a mut Vec<TestReports>,
    held_tests: &'a mut Vec<HeldTests>,
}

impl Reader<'_> {
    fn compilation(&mut self, main: RecordedMain) -> Result<Option<Compilation>> {
        if !main.classes.is_dir() {
            return Ok(None);
        }
        let source_roots = main.source_roots.iter().filter(|root| root.is_dir()).map(|root| self.layout.spelling(root));
        let source_roots: Vec<_> = source_roots.collect();
        self.warnings.extend(notes::on_code(&main.classes, &source_roots));
        let in_options = main.options.iter().skip_while(|option| *option != "-encoding").nth(1).cloned();
        let classpath = existing(&main.classpath);
        let [build, user] = [&main.options, &self.options.javac_args].map(|options| arguments::for_javac(options));
        Ok(Some(Compilation {
            jdk: Jdk::at(&main.jdk)?,
            source_roots,
            classes: paths::real(&main.classes),
            encoding: self.options.encoding.clone().or(in_options).or(main.encoding),
            options: processors::only_lombok(build, user, &classpath),
            classpath,
        }))
    }

    fn suites(
        &mut self,
        runs: Vec<RecordedRun>,
        fetch: impl Fn(&[String]) -> Result<Vec<PathBuf>>,
    ) -> Result<Vec<TestSuite>> {
        let (skipped, active): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.skipped);
        if active.is_empty() && !skipped.is_empty() {
            self.unused.push("the build skips its tests".into());
        }
        active.into_iter().filter_map(|run| self.suite(run, &fetch).transpose()).collect()
    }

    fn suite(
        &mut self,
        run: RecordedRun,
        fetch: impl Fn(&[String]) -> Result<Vec<PathBuf>>,
    ) -> Result<Option<TestSuite>> {
        let classes: Vec<_> = run.classes.iter().filter(|class| stands_alone(class, &run)).cloned().collect();
        let mut classpath = existing(&[&run.classpath, self.libraries].concat());
        let is_containers =
            |jar: &PathBuf| jar.file_name().is_some_and(|it| it.to_string_lossy().starts_with("testcontainers-"));
        let needs = run.needs.or(classpath.iter().any(is_containers).then(|| "Testcontainers".to_owned()));
        if let Some(needs) = needs.filter(|_| run.is_integration && !self.options.integration_tests) {
            self.unused.extend(classes.first().map(|class| format!(
                "the integration tests, such as {class}, need {needs} and do not run, so mutants that only they would \
                 detect count as undetected; start what they need and give --integration-tests"
            )));
            self.held_tests.extend(classes.into_iter().next().map(|example| HeldTests { example, classpath }));
            return Ok(None);
        }
        self.test_reports.extend(run.reports.map(|reports| reports.of_tests_on(&classpath, &classes)));
        if classes.is_empty() {
            return Ok(None);
        }
        let frameworks = Frameworks::on(&classpath);
        let (junit, testng) = match (frameworks.junit(), run.testng_runs) {
            (_, TestNgRuns::Alone) => (None, true),
            (junit, TestNgRuns::Never) | (junit @ Some(JUnit::Platform), TestNgRuns::UnlessPlatform) => (junit, false),
            (junit, _) => (junit, frameworks.has_bare_testng()),
        };
        if junit.is_some() {
            junit::complete(&mut classpath, &frameworks.missing(run.vintage)?, fetch)?;
        } else if !testng {
            self.unused.push("the build has neither JUnit nor TestNG to run its tests".into());
            return Ok(None);
        }

        // `-ea` comes first, so that the line can turn some assertions off again.
        let mut jvm_args = run.jvm_args;
        for argument in arguments::split(&run.arg_line) {
            match arguments::placeholder(&argument) {
                Some(name) => self.warnings.push(format!("dropped an argument from argLine, as nothing sets {name}")),
                None => jvm_args.push(argument),
            }
        }
        jvm_args.extend(run.properties.iter().map(|(name, value)| format!("-D{name}={value}")));
        let filters = [("included", &run.included_methods), ("excluded", &run.excluded_methods)];
        let filters = filters.into_iter().filter(|(_, regex)| !regex.is_empty());
        jvm_args.extend(filters.map(|(name, regex)| format!("-Dmutility.methods.{name}={regex}")));
        let engines = [("included", &run.included_engines), ("excluded", &run.excluded_engines)];
        let engines = engines.into_iter().flat_map(|(name, ids)| ids.iter().map(move |id| (name, id)));
        jvm_args.extend(engines.map(|(name, id)| format!("-Dmutility.engine.{name}.{id}=true")));
        if testng {
            jvm_args.extend(run.testng.jvm_args(&classes, &run.class_folders));
        }
        fs::create_dir_all(&run.working_dir).at("create", &run.working_dir)?;
        let jdk = Jdk::at(&run.jdk)?;
        let has_module = run.module_folders.iter().any(|folder| folder.join("module-info.class").is_file());
        Ok(Some(TestSuite {
            forks_for_classes: run.forks_for_classes,
            is_modular: has_module && jdk.release >= 9,
            jdk,
            junit,
            testng,
            is_integration: run.is_integration,
            classes,
            classpath,
            jvm_args: [arguments::for_jvm(&jvm_args), self.options.jvm_args.clone()].concat(),
            environment: run.environment.into_iter().collect(),
            working_dir: paths::real(&run.working_dir),
            included_tags: run.included_tags,
            excluded_tags: run.excluded_tags,
        }))
    }
}

/// False for what cannot be a test class, and for a `@Nested` class that runs with its outer class anyway.
fn stands_alone(class: &str, run: &RecordedRun) -> bool {
    const NESTED: &str = "Lorg/junit/jupiter/api/Nested;";
    let Some((outer, _)) = class.rsplit_once('$') else { return !class.contains('-') };
    let is_local = class.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let mut files = run.class_folders.iter().map(|folder| folder.join(class.replace('.', "/") + ".class"));
    let is_nested = |file| fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(NESTED));
    !(is_local || run.classes.contains(outer) && files.any(is_nested))
}

/// The real paths of the entries that exist, each once.
fn existing(entries: &[PathBuf]) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    let real = |entry: &PathBuf| if entry.is_dir() { paths::real(entry) } else { entry.clone() };
    entries.iter().filter(|entry| entry.exists()).map(real).filter(|entry| seen.insert(entry.clone())).collect()
}

/// Keeps the order, except that a module waits for those whose classes it is compiled against.
fn dependencies_first(mut pending: Vec<Module>) -> Vec<Module> {
    let needs = |user: &Module, used: &Module| {
        let classpath =
            user.main.as_ref().map(|main| &main.classpath).or(user.tests.as_ref().map(|tests| &tests.classpath));
        classpath.zip(used.main.as_ref()).is_some_and(|(classpath, used)| classpath.contains(&used.classes))
    };
    let mut sorted = Vec::new();
    while !pending.is_empty() {
        let ready = pending.iter().position(|module| !pending.iter().any(|other| needs(module, other)));
        sorted.push(pending.remove(ready.unwrap_or(0)));
    }
    sorted
}
