//! The reports of one real run, in Chromium and Firefox and in the hands of their consumers. The checks are the `*.test.js` files.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{Ended, GAUGE, JUNIT, Project, gauge_test};
use mutility::audit::{Audit, ClassAudit, Flag, Suspect};
use mutility::java::SourceFile;
use mutility::localize::{FailingTest, Localization, Place, Progress};
use mutility::report::Report;

const FORMATS: [&str; 7] = ["html", "markdown", "stryker", "pit-xml", "sarif", "github", "gitlab"];

/// A folder whose name means something in each format.
const ODD_FILE: &str = "src/<img src=x onerror=alert(1)> a,b%0A [c](d) `é`/Odd.java";

/// Source that looks like markup. It has Windows line ends, and characters of two UTF-16 units before its mutants.
const ODD: &str = "package demo;\r
public class Odd {\r
    /* </script><script>alert(1)</script><!-- ]]> \x1b[2J \u{202e} */\r
    public static boolean isTag(String text, int size) {\r
        return text.equals(\"😀😀</script><img src=x onerror=alert(1)>``` @all {0} \x1b[2J\") || size > 7;\r
    }\r
}\r
";

#[test]
fn the_reports_of_a_run_work_for_their_readers() {
    let project = Project::empty();
    project.write(".git/HEAD", "ref: refs/heads/main\n");
    project.write("app/src/demo/Gauge.java", GAUGE);
    project.write(format!("app/{ODD_FILE}"), ODD);
    project.write("app/test/demo/GaugeTest.java", gauge_test("@Test public void tags() { Odd.isTag(\"\", 1); }"));
    project.write("app/mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT));

    let formats = |stem: &str| FORMATS.map(|format| format!("--format {format}={stem}.{format}")).join(" ");
    let run = project.mutility(&format!("run app --format json=run.json {}", formats("run"))).exits(0);
    run.prints("Survivors").warns("The HTML report is app/.mutility/report.html");
    assert_eq!(project.read("app/.mutility/report.html"), project.read("run.html"));

    project.mutility("rank app --budget 25% --format html=rank.html --format stryker=rank.stryker").exits(0);
    project.mutility("rank app --format sarif").refuses(2, "`rank` has no `sarif` format", "html");
    project.write("app/mutility.toml", "sources = 'src'\nformat = 'sarif'\noutput = 'gate.sarif'\n");
    project.mutility("rank app").exits(0).prints("utility");
    assert!(!project.path("app/gate.sarif").exists(), "a ranking must not pass for a run without survivors");
    project.write(format!("app/{ODD_FILE}"), "class Rewritten {}");
    project.mutility(&format!("report app {}", formats("again"))).exits(0);
    for format in FORMATS {
        assert!(project.read(&format!("again.{format}")) == project.read(&format!("run.{format}")), "{format}");
    }
    let log = project.mutility("report app --format text --format github").exits(0);
    log.prints("Summary").prints("\n::warning file=app/src/");

    let report = Report::load(&project.path("app/.mutility")).unwrap().unwrap();
    audit(&report).write_html(&report, &mut fs::File::create(project.path("audit.html")).unwrap()).unwrap();
    localization().write_html(&mut fs::File::create(project.path("localize.html")).unwrap()).unwrap();
    run_checks(&project.path(""));
}

/// Runs the `*.test.js` files on the reports in `folder`, after installing what the lock file names.
fn run_checks(folder: &Path) {
    let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser");
    let succeed = |command: &mut Command| {
        Ended::from(command.current_dir(&here).output().expect("Node.js and npm are installed")).exits(0)
    };
    let changed = |file: &str| here.join(file).metadata().and_then(|file| file.modified()).ok();
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        succeed(Command::new("npm").args(["ci", "--ignore-scripts"]));
    }
    let mut node = Command::new("node");
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]);
    let ended = succeed(node.env("REPORTS", folder).env("MUTILITY", env!("CARGO_BIN_EXE_mutility")));
    assert!(!ended.out.contains("pass 0"), "no check was found:\n{}", ended.out);
}

/// An audit that flags the odd file, with its first survivor as a suspect.
fn audit(report: &Report) -> Audit {
    let row = report.undetected().into_iter().find(|row| row.file == ODD_FILE).unwrap();
    let suspect = Suspect {
        id: row.id,
        line: row.line,
        method: row.method.into(),
        original: row.original.into(),
        replacement: row.replacement.into(),
        status: row.status().unwrap(),
        chance: 0.9,
    };
    let class = |class: &str, file: &str, detected, auc| ClassAudit {
        class: class.into(),
        file: file.into(),
        mutants: 40,
        not_run: 0,
        detected,
        expected: 30.0,
        auc,
        compared: true,
        flags: Vec::new(),
        suspects: Vec::new(),
    };
    let odd =
        ClassAudit { flags: vec![Flag::Shortfall], suspects: vec![suspect], ..class("demo.Odd", ODD_FILE, 0, None) };
    Audit { schema: 1, typical_auc: Some(0.8), classes: vec![odd, class("demo.Gauge", common::SOURCE, 32, Some(0.8))] }
}

/// A localization that blames the odd file first, and `Gauge#sum` second.
fn localization() -> Localization {
    let place = |rank, file: &str, method: &str, line, failing| Place {
        rank,
        tied: 1,
        score: 1.0 / rank as f64,
        file: file.into(),
        line,
        end_line: line,
        method: method.into(),
        failing,
        evidence: vec!["changing `a <b> c` makes <i>it</i> pass".into()],
        ..Place::default()
    };
    let ranking = |offset: u32| {
        vec![
            place(1, ODD_FILE, "demo.Odd#isTag(String,int)", 4 + offset, 1),
            place(2, common::SOURCE, "demo.Gauge#sum(int,int)", 5 + offset, 1),
            place(3, common::SOURCE, "demo.Gauge#isAdult(int)", 9 + offset, 0),
        ]
    };
    let mut result = Localization::default();
    result.technique = "ochiai".into();
    result.failing_tests =
        vec![FailingTest { name: "demo.OddTest#tags".into(), message: "expected:<b> but was:<img>".into() }];
    result.progress = Progress { complete: true, ..Progress::default() };
    (result.methods, result.statements) = (ranking(0), ranking(1));
    // As with a lambda, one statement has others inside it, and two of those share a line.
    let area = |rank, line| place(rank, common::SOURCE, "demo.Gauge#area(String,int,int)", line, 1);
    result.statements.splice(2.., [Place { end_line: 16, ..area(3, 14) }, area(4, 15), area(5, 15)]);
    result.sources = vec![SourceFile::from_text(ODD_FILE, ODD), SourceFile::from_text(common::SOURCE, GAUGE)];
    result
}
