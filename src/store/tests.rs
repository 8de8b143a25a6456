use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::context::Context;
use super::files::StoreFiles;
use super::inputs::Inputs;
use super::ledger::{Ledger, Page, VerdictRecord};
use super::print::Print;
use super::writer::LedgerWriter;
use crate::execute::{Job, Options, Recording, Status};
use crate::java::{SourceFile, Span};
use crate::jvm::{Part, sorted};
use crate::project::{Jdk, Module, Project, TestSuite};

/// A project with resources, a library, an agent and a JDK, but no code.
fn project(root: &Path) -> Project {
    for file in ["classes/a.properties", "lib/a.jar", "lib/agent.jar", "jdk/release", "conf/test.yml"] {
        write(&root.join(file), file);
    }
    let tests = TestSuite {
        jdk: Jdk { home: root.join("jdk"), release: 17 },
        junit: None,
        testng: false,
        classes: Vec::new(),
        classpath: vec![root.join("classes"), root.join("lib/a.jar")],
        jvm_args: [format!("-javaagent:{0}/lib/agent.jar=dir={0}", root.display()), "-Dconfig=conf/test.yml".into()]
            .into(),
        environment: vec![("TOKEN".to_owned(), "one".to_owned())],
        working_dir: root.to_owned(),
        included_tags: Vec::new(),
        excluded_tags: Vec::new(),
        is_integration: false,
        forks_for_classes: false,
        is_modular: false,
    };
    let modules = vec![Module { name: String::new(), main: None, tests: Some(tests) }];
    Project {
        root: root.to_owned(),
        state_dir: root.join("state"),
        modules,
        warnings: vec![],
        surroundings: vec![],
        test_reports: vec![],
        held_tests: vec![],
        confinement: <_>::default(),
        secrets: <_>::default(),
    }
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn folder() -> (TempDir, std::path::PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().canonicalize().unwrap();
    (dir, path)
}

fn inputs<'a>(project: &'a Project, jobs: &[Job<'a>], options: &Options) -> Inputs<'a> {
    Inputs::read(project, jobs, options, &project.state_dir).unwrap()
}

#[test]
fn the_context_follows_content_and_not_paths() {
    let changed = |change: &dyn Fn(&Path, &mut TestSuite, &mut Options)| {
        let (_dir, root) = folder();
        let (mut project, mut options) = (project(&root), Options::default());
        change(&root, project.modules[0].tests.as_mut().unwrap(), &mut options);
        inputs(&project, &[], &options).context
    };
    let first = changed(&|_, _, _| {});
    let blamed = |change: &dyn Fn(&Path, &mut TestSuite, &mut Options)| first.differences(&changed(change)).join(",");
    for (file, aspect) in [
        ("README.md", ""),
        ("classes/a/B.class", ""),
        ("classes/a.properties", "the resources"),
        ("classes/new.txt", "the resources"),
        ("lib/a.jar", "the classpath"),
        ("jdk/release", "the JDK"),
        ("lib/agent.jar", "the build's settings"),
        ("conf/test.yml", "the build's settings"),
    ] {
        assert_eq!(blamed(&|root, _, _| write(&root.join(file), "other")), aspect, "{file}");
    }
    assert_eq!(blamed(&|_, _, options| options.workers = options.workers.saturating_add(1)), "");
    assert_eq!(blamed(&|_, _, options| options.recording = Recording::Matrix), "the options");
    assert_eq!(blamed(&|_, suite, _| suite.classpath.reverse()), "the classpath");
    assert_eq!(blamed(&|_, suite, _| suite.environment[0].1.push('!')), "the environment");
    assert_eq!(blamed(&|_, suite, _| suite.excluded_tags.push("slow".into())), "the build's settings");
}

#[test]
fn only_a_print_that_may_cover_a_password_is_salted() {
    let print = |option: &str, jar: &str| {
        let (_dir, root) = folder();
        let mut project = project(&root);
        write(&root.join("lib/a.jar"), jar);
        project.modules[0].tests.as_mut().unwrap().jvm_args = vec![option.to_owned()];
        serde_json::json!(inputs(&project, &[], &Options::default()).context)["the build's settings"].as_u64().unwrap()
    };
    assert_ne!(print("-Dpin=1234", "one"), print("-Dpin=1234", "other"));
    assert_eq!(print("-Dquick=true", "one"), print("-Dquick=true", "other"));
}

#[test]
fn a_key_is_the_same_wherever_its_member_moves() {
    let (_dir, root) = folder();
    let project = project(&root);
    let keys = |text: &str| {
        let source = SourceFile::from_text("A.java", text);
        let spans = text.match_indices('+').map(|(at, _)| Span { start: at as u32, end: at as u32 + 1 });
        let jobs: Vec<_> =
            spans.map(|span| Job { source: &source, span, replacement: "-", keeps_type: true }).collect();
        inputs(&project, &jobs, &Options::default()).subjects.iter().map(|subject| subject.key).collect::<Vec<_>>()
    };
    let first = keys("import a.B; class A { int f() { return B.x + 1 + 1; } }");
    assert_ne!(first[0], first[1]);
    assert_eq!(keys("import a.C; import a.B; class A { C c;\n int f() { return B.x /* ! */\n+1+1; } }"), first);
    assert_ne!(keys("import b.B; class A { int f() { return B.x + 1 + 1; } }"), first);
    assert_ne!(keys("import a.B; class A { long f() { return B.x + 1 + 1; } }"), first);
    let alike = keys("class A { { n = n + 1; } { n = n + 1; } class B { { n = n + 1; } } }");
    assert_eq!(alike.iter().collect::<BTreeSet<_>>().len(), 3);
}

/// Gives the mutant `number` a verdict that depends on the part of that number.
fn judge(ledger: &mut Ledger, number: u64) -> Print {
    let (key, depends) = (Print::of(number), sorted([Part(number), Part::ALL_CODE]));
    let verdict = VerdictRecord {
        status: Status::Killed,
        detail: None,
        killers: vec![key],
        covering: None,
        is_lone_kill: false,
        confirmed: false,
        depends,
    };
    ledger.mutant(key).verdict = Some(verdict);
    key
}

fn page(numbers: std::ops::Range<u64>) -> Page {
    let mut ledger = Ledger::default();
    let keys = numbers.map(|number| judge(&mut ledger, number)).collect();
    ledger.page(&keys, true, Print::of)
}

fn context(jdk: u64) -> Context {
    serde_json::from_value(serde_json::json!({"the JDK": jdk, "the options": 0})).unwrap()
}

fn add(dir: &Path, context: Context, page: &Page) {
    let mut store = StoreFiles::new(dir, context);
    store.add(&store.encode(page).unwrap()).unwrap();
}

/// How many verdicts there are to reuse, and what the user is told.
fn read(dir: &Path, context: Context) -> (usize, String) {
    let mut ledger = Ledger::default();
    let notes = StoreFiles::new(dir, context).read(|page| ledger.read(page, Print::of));
    (ledger.mutants.values().filter(|mutant| mutant.verdict.is_some()).count(), notes.join("\n"))
}

fn files(dir: &Path) -> Vec<std::path::PathBuf> {
    fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_the_verdicts_whose_parts_are_unchanged_are_read() {
    let mut ledger = Ledger::default();
    ledger.read(page(0..5), |part| if part == Part(3) { Print::default() } else { Print::of(part) }).unwrap();
    let held = (0..5).filter(|&number: &u64| ledger.mutants[&Print::of(number)].verdict.is_some());
    assert_eq!(held.collect::<Vec<_>>(), [0, 1, 2, 4]);
}

#[test]
fn the_pages_of_several_runs_add_up_and_another_context_is_named() {
    let (_dir, dir) = folder();
    assert_eq!(read(&dir, context(17)), (0, String::new()));
    add(&dir, context(17), &page(0..3));
    add(&dir, context(17), &page(2..5));
    assert_eq!(read(&dir, context(17)), (5, String::new()));
    assert_eq!(read(&dir, context(25)), (0, "no stored verdict is reused, because of a change in the JDK.".into()));
}

#[test]
fn the_sample_of_version_1_is_read() {
    let (_dir, dir) = folder();
    let bytes = fs::read(crate::samples::path("verdicts-1")).unwrap();
    fs::write(dir.join("9a5e32d91f7d4eba-1f8c0262b8d3b346.verdicts"), &bytes).unwrap();
    let context = serde_json::from_slice(bytes.split(|&byte| byte == b'\n').nth(1).unwrap()).unwrap();
    let mut ledger = Ledger::default();
    let notes = StoreFiles::new(&dir, context).read(|page| {
        // As if no part had changed since.
        let parts: Vec<(Part, Print)> = serde_json::from_value(serde_json::json!(page)["parts"].take()).unwrap();
        let prints = BTreeMap::from_iter(parts);
        ledger.read(page, |part| prints[&part])
    });
    assert_eq!(notes, [""; 0]);
    let statuses = ledger.mutants.values().map(|mutant| mutant.verdict.as_ref().unwrap().status);
    assert_eq!(Vec::from_iter(statuses), [&[Status::Killed; 6][..], &[Status::Survived]].concat());
    assert_eq!(ledger.classes[&(0, "shop.PriceTest".into())].tests[1].name, "shop.PriceTest#dear");
}

#[test]
fn a_page_with_quick_hashes_of_passwords_is_named_and_dropped() {
    let (_dir, root) = folder();
    let (project, dir) = (project(&root), root.join("store"));
    fs::create_dir(&dir).unwrap();
    fs::copy(crate::samples::path("verdicts-1"), dir.join("9a5e32d91f7d4eba-1f8c0262b8d3b346.verdicts")).unwrap();
    let (verdicts, notes) = read(&dir, inputs(&project, &[], &Options::default()).context);
    assert!(verdicts == 0 && notes.contains("the version of mutility"), "{notes}");
    assert_eq!(files(&dir).len(), 0);
}

#[test]
fn a_page_in_another_format_is_named_and_kept() {
    let (_dir, dir) = folder();
    write(&dir.join("0123456789abcdef-0123456789abcdef.verdicts"), "mutility verdicts 2\nanything");
    let (verdicts, notes) = read(&dir, context(17));
    assert!(verdicts == 0 && notes.contains("the version of mutility"), "{notes}");
    assert_eq!(files(&dir).len(), 1);
}

#[test]
fn a_page_that_is_cut_short_or_altered_is_named_and_dropped() {
    let (_dir, dir) = folder();
    add(&dir, context(17), &page(0..3));
    let path = files(&dir).remove(0);
    let whole = fs::read(&path).unwrap();
    add(&dir, context(17), &page(3..5));
    for at in 0..whole.len() {
        let mut altered = whole.clone();
        altered[at] ^= 1;
        for bytes in [&whole[..at], &altered] {
            fs::write(&path, bytes).unwrap();
            let (verdicts, notes) = read(&dir, context(17));
            assert!(verdicts == 2 && notes.contains("is damaged") && !path.exists(), "at {at}: {notes}");
        }
    }
}

#[test]
fn the_limit_drops_other_contexts_and_then_the_least_wanted_verdicts() {
    let (_dir, root) = folder();
    let (project, dir) = (project(&root), root.join("store"));
    let inputs = Arc::new(inputs(&project, &[], &Options::default()));
    let open = || LedgerWriter::open(Arc::clone(&inputs), StoreFiles::new(&dir, context(17)), &drop);
    let size = || files(&dir).iter().map(|file| file.metadata().unwrap().len()).sum::<u64>();
    add(&dir, context(25), &page(0..100));
    write(&dir.join("my.verdicts"), "");

    let mut writer = open();
    let keys: Vec<Print> = (0..200).map(|number| judge(&mut writer.ledger, number)).collect();
    assert!(writer.close(&keys, u64::MAX).unwrap());
    assert_eq!(files(&dir).len(), 3);
    assert!(open().close(&keys, size() - 1).unwrap());
    assert_eq!((files(&dir).len(), open().ledger.mutants.len()), (2, 200));
    let limit = size() - 1;
    assert!(!open().close(&keys, limit).unwrap());
    assert!(size() <= limit);
    assert_eq!(open().ledger.mutants.into_keys().collect::<BTreeSet<_>>(), keys[..100].iter().copied().collect());
    assert!(!open().close(&keys, 1).unwrap());
    assert_eq!(files(&dir), [dir.join("my.verdicts")]);
}

#[test]
fn neither_a_doubtful_verdict_nor_one_of_a_project_that_changed_meanwhile_is_stored() {
    let (_dir, root) = folder();
    let (project, dir) = (project(&root), root.join("store"));
    let inputs = Arc::new(inputs(&project, &[], &Options::default()));
    let open = || LedgerWriter::open(Arc::clone(&inputs), StoreFiles::new(&dir, context(17)), &drop);
    let run = |verdicts: &[(u64, bool)]| {
        let mut writer = open();
        writer.measured([].into_iter());
        for &(number, is_sure) in verdicts {
            let key = judge(&mut writer.ledger, number);
            writer.judged(key, is_sure);
        }
        writer.close(&[], u64::MAX)
    };
    run(&[(1, false), (2, true)]).unwrap();
    write(&root.join("classes/A.class"), "from an IDE");
    assert!(run(&[(3, true)]).is_err());
    assert_eq!(open().ledger.mutants.into_keys().collect::<Vec<_>>(), [Print::of(2)]);
}
