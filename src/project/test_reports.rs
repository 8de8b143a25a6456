//! Compares the tests that mutility has run with those in the XML reports of Surefire, Failsafe and Gradle.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cafebabe::attributes::AttributeData;
use roxmltree::{Document, Node};
use serde::{Deserialize, Serialize};

use super::junit::Archive;
use super::{BuildOptions, Project, TestScope, paths};
use crate::Result;

/// A report with one of these properties is from a run whose tests were chosen on the command line.
const CHOICES: [&str; 8] = [
    "test",
    "it.test",
    "groups",
    "excludedGroups",
    "surefire.includes",
    "surefire.excludes",
    "failsafe.includes",
    "failsafe.excludes",
];
/// The beginnings of the arguments that may have a build choose other tests.
const SETTINGS: [&str; 6] = ["-D", "-P", "--define", "--activate-profiles", "--project-prop", "--system-prop"];
/// Bounds a chain of superclasses, which stale class files can make circular.
const DEEPEST_CLASS: usize = 32;

/// Where one execution of Surefire or Failsafe, or one test task, reports its tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestReports {
    folder: PathBuf,
    /// The test sources and the build files. A report that is older than one of them no longer counts.
    inputs: Vec<PathBuf>,
    /// When the build began that has started mutility, in milliseconds since 1970.
    started: Option<u64>,
    /// That of the tests.
    #[serde(default)]
    classpath: Vec<PathBuf>,
    /// The classes that mutility takes for those of these tests.
    #[serde(default)]
    classes: Vec<String>,
}

/// Tests that passed in the build, and that mutility lacks.
pub(crate) struct MissingTests<'a> {
    pub names: BTreeSet<String>,
    /// Where the build reported them.
    pub folder: &'a Path,
    /// The folders of the sources that they could reach.
    pub source_roots: Vec<&'a PathBuf>,
}

impl Project {
    /// Compares the build's reports with the names of the tests that `ran`.
    pub(crate) fn missing_tests(&self, ran: &BTreeSet<&str>, options: &BuildOptions) -> Result<Vec<MissingTests<'_>>> {
        let scope = TestScope::new(options)?;
        let missing = self.test_reports.iter().filter_map(|reports| {
            let mut passed = reports.passed(has_settings(options));
            passed.retain(|(class, _)| scope.contains(class));
            let names = lacking(&passed, ran, &reports.classpath);
            let source_roots = self.source_roots_on(&reports.classpath);
            (!names.is_empty()).then_some(MissingTests { names, folder: &reports.folder, source_roots })
        });
        Ok(missing.collect())
    }

    /// For each folder of reports, the classes that it lacks although methods of them `ran`. One that lacks most is
    /// taken to be from a run of some tests only.
    pub(crate) fn extra_tests(&self, ran: &BTreeSet<&str>, options: &BuildOptions) -> Vec<(BTreeSet<String>, &Path)> {
        let ran = BTreeSet::from_iter(ran.iter().filter_map(|name| Some(outermost(name.split_once('#')?.0))));
        let extra = self.test_reports.iter().filter_map(|reports| {
            let own = BTreeSet::from_iter(reports.classes.iter().map(|it| outermost(it)).filter(|it| ran.contains(it)));
            let named = reports.named(has_settings(options));
            let extra = BTreeSet::from_iter(own.iter().filter(|it| !named.contains(**it)).map(|it| it.to_string()));
            (1..=own.len() / 2).contains(&extra.len()).then_some((extra, &*reports.folder))
        });
        extra.collect()
    }
}

fn has_settings(options: &BuildOptions) -> bool {
    options.build_args.iter().any(|it| SETTINGS.iter().any(|start| it.starts_with(start)))
}

fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

impl TestReports {
    pub(super) fn of_tests_on(self, classpath: &[PathBuf], classes: &[String]) -> Self {
        Self { classpath: classpath.to_owned(), classes: classes.to_owned(), ..self }
    }

    /// The class and the name of each test that passed.
    fn passed(&self, has_settings: bool) -> BTreeSet<(String, String)> {
        self.current(has_settings).iter().flat_map(|file| passed_in(&read(file))).collect()
    }

    /// The outermost classes that the reports are named for or have tests of, however those ended.
    fn named(&self, has_settings: bool) -> BTreeSet<String> {
        let mut named = BTreeSet::new();
        for file in self.current(has_settings) {
            let (text, stem) = (read(&file), file.file_stem().unwrap_or_default().to_string_lossy());
            let report = Document::parse(&text).ok();
            let classes = report.iter().flat_map(Document::descendants).filter_map(|node| node.attribute("classname"));
            named.extend(classes.chain(stem.strip_prefix("TEST-")).map(|class| outermost(class).to_owned()));
        }
        named
    }

    /// The reports that count. For a build that `has_settings`, those are only its own.
    fn current(&self, has_settings: bool) -> Vec<PathBuf> {
        let mut files = paths::walk(&self.folder, Path::is_dir).files;
        files.retain(|file| paths::has_extension(file, "xml"));
        let started = self.started.map(|millis| UNIX_EPOCH + Duration::from_millis(millis));
        if files.is_empty() || has_settings && started.is_none() {
            return Vec::new();
        }
        let inputs = self.inputs.iter().flat_map(|input| paths::walk(input, paths::is_hidden).files);
        let oldest = inputs.filter_map(|file| modified(&file)).chain(started.filter(|_| has_settings)).max();
        files.retain(|file| modified(file) >= oldest);
        files
    }
}

fn read(report: &Path) -> String {
    fs::read_to_string(report).unwrap_or_default()
}

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).ok()?.modified().ok()
}

/// A report that is cut short, as by a build that was stopped, has no tests.
fn passed_in(report: &str) -> Vec<(String, String)> {
    let Ok(report) = Document::parse(report) else { return Vec::new() };
    let named = |tag| report.descendants().filter(move |node| node.has_tag_name(tag));
    if named("property").any(|property| property.attribute("name").is_some_and(|name| CHOICES.contains(&name))) {
        return Vec::new();
    }
    let has_passed =
        |case: &Node| !case.children().any(|it| ["skipped", "failure", "error"].contains(&it.tag_name().name()));
    let names = |case: Node| Some((case.attribute("classname")?.to_owned(), case.attribute("name")?.to_owned()));
    named("testcase").filter(has_passed).filter_map(names).collect()
}

/// Those of the `passed` tests that are not among those that `ran`. A report may give a test's display name, and then
/// any test of its class stands for it.
fn lacking(passed: &BTreeSet<(String, String)>, ran: &BTreeSet<&str>, classpath: &[PathBuf]) -> BTreeSet<String> {
    let has_any = |start: &str| ran.range(start..).next().is_some_and(|name| name.starts_with(start));
    let runs_whole = |class: &str| {
        class.match_indices('$').map(|(at, _)| &class[..at]).chain([class]).any(|outer| ran.contains(outer))
    };
    // A class that counts as one test hides what it ran: inherited nested classes, or a suite's members.
    let wholes = Vec::from_iter(ran.iter().filter(|name| !name.contains('#')));
    let runs_others = wholes.iter().filter_map(|class| class_file(class, classpath)).any(|bytes| {
        let text = String::from_utf8_lossy(&bytes);
        text.contains("Suite") || text.contains("org/testng/annotations/Factory")
    });
    let may_be_hidden = |class: &str| runs_others || !wholes.is_empty() && class.contains('$');
    let (mut lacking, passed) = (BTreeSet::new(), Vec::from_iter(passed));
    for cases in passed.chunk_by(|one, other| one.0 == other.0).filter(|cases| !runs_whole(&cases[0].0)) {
        let class = &cases[0].0;
        if has_any(&format!("{class}#")) || has_any(&format!("{class}$")) {
            let methods = test_methods(class, classpath);
            let names = cases.iter().filter_map(|(_, name)| Some(format!("{class}#{}", method_in(name, &methods)?)));
            lacking.extend(names.filter(|name| !ran.contains(&**name)));
        } else if !may_be_hidden(class) && classpath.iter().any(|entry| Archive::open(entry).holds(&file_name(class))) {
            lacking.insert(class.clone());
        }
    }
    lacking
}

/// The method that a report's name, such as `adds(int)[2]`, begins with.
fn method_in<'m>(name: &str, methods: &'m [String]) -> Option<&'m String> {
    let is_meant = |method: &&String| {
        name.strip_prefix(&**method).is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '[']))
    };
    methods.iter().filter(is_meant).max_by_key(|method| method.len())
}

fn file_name(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

fn class_file(class: &str, classpath: &[PathBuf]) -> Option<Vec<u8>> {
    classpath.iter().find_map(|folder| fs::read(folder.join(file_name(class))).ok())
}

/// The names of the methods, its own or inherited, that bear an annotation such as `@Test`.
fn test_methods(class: &str, classpath: &[PathBuf]) -> Vec<String> {
    let marks_test = |attribute: &AttributeData| match attribute {
        AttributeData::RuntimeVisibleAnnotations(all) => {
            all.iter().any(|annotation| annotation.type_descriptor.to_string().ends_with("Test;"))
        }
        _ => false,
    };
    let (mut names, mut next) = (Vec::new(), Some(class.to_owned()));
    for _ in 0..DEEPEST_CLASS {
        let Some(bytes) = next.take().and_then(|class| class_file(&class, classpath)) else { break };
        let Ok(file) = cafebabe::parse_class(&bytes) else { break };
        let tests = file.methods.iter().filter(|method| method.attributes.iter().any(|it| marks_test(&it.data)));
        names.extend(tests.map(|method| method.name.to_string()));
        next = file.super_class.map(|name| name.to_string());
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASES: &str = "<testcase classname='a.ATest' name='adds'><system-out>3</system-out></testcase>
        <testcase classname='a.ATest' name='waits'><skipped/></testcase>
        <testcase classname='a.ATest' name='breaks'><failure/></testcase>";

    #[test]
    fn only_the_passed_tests_of_a_whole_report_from_a_plain_run_count() {
        let report = |property| format!("<testsuite><properties><property name='{property}'/></properties>{CASES}");
        let whole = |property| passed_in(&(report(property) + "</testsuite>"));
        assert_eq!(whole("user.dir"), [("a.ATest".to_owned(), "adds".to_owned())]);
        assert_eq!(whole("test"), []);
        assert_eq!(passed_in(&report("user.dir")), []);
    }

    #[test]
    fn a_report_counts_until_an_input_changes_and_under_settings_only_if_this_build_wrote_it() {
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, seconds| {
            let file = dir.path().join(name);
            fs::write(&file, format!("<testsuite>{CASES}</testsuite>")).unwrap();
            let time = UNIX_EPOCH + Duration::from_secs(seconds);
            fs::File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
        };
        let count = |started, has_settings| {
            let (folder, inputs) = (dir.path().to_owned(), vec![dir.path().join("build.gradle")]);
            TestReports { folder, inputs, started, classpath: Vec::new(), classes: Vec::new() }
                .passed(has_settings)
                .len()
        };
        write("build.gradle", 10);
        write("TEST-a.ATest.xml", 20);
        assert_eq!([None, Some(15_000), Some(25_000)].map(|started| count(started, false)), [1, 1, 1]);
        assert_eq!([None, Some(15_000), Some(25_000)].map(|started| count(started, true)), [0, 1, 0]);
        write("build.gradle", 30);
        assert_eq!(count(None, false), 0);
    }

    #[test]
    fn a_class_is_lacking_unless_a_test_of_it_ran_or_a_whole_class_may_hide_it() {
        let dir = tempfile::tempdir().unwrap();
        for (class, text) in [("A", ""), ("A$B", ""), ("AB", ""), ("All", "Lorg/junit/runners/Suite;")] {
            fs::write(dir.path().join(file_name(class)), text).unwrap();
        }
        let passed = ["A", "A$B", "AB", "a feature"].map(|class| (class.to_owned(), "it adds".to_owned())).into();
        let left =
            |ran: &[&str]| Vec::from_iter(lacking(&passed, &ran.iter().copied().collect(), &[dir.path().into()]));
        assert_eq!(left(&["AB#adds"]), ["A", "A$B"]);
        assert_eq!(left(&["A#adds", "AB#adds"]), ["A$B"]);
        assert_eq!(left(&["A#adds", "AB"]), [""; 0]);
        assert_eq!(left(&["A$B#adds"]), ["AB"]);
        assert_eq!(left(&["A"]), ["AB"]);
        assert_eq!(left(&["All"]), [""; 0]);
    }

    #[test]
    fn a_reported_name_is_that_of_a_method_with_any_arguments() {
        let methods = ["adds", "adds (nearly)", "addsUp"].map(String::from);
        let found = ["adds", "adds(int)[2]", "adds (nearly)()", "addsUp[0]", "adds two"]
            .map(|name| method_in(name, &methods).map(String::as_str));
        assert_eq!(found, [Some("adds"), Some("adds"), Some("adds (nearly)"), Some("addsUp"), None]);
    }
}
