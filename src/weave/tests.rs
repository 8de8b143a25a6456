use std::fs;
use std::process::Command;

use super::flatten::flatten;
use super::*;
use crate::jvm::runner;
use crate::mutate::Config;
use crate::mutate::tests::generated;
use crate::mutate::tests::programs::{self, Programs};
use crate::project::Jdk;

fn source(member: &str) -> SourceFile {
    SourceFile::from_text("A.java", format!("class A {{ {member} }}"))
}

fn job<'a>(source: &'a SourceFile, original: &str, replacement: &'a str, keeps_type: bool) -> Job<'a> {
    let start = source.text().find(original).unwrap() as u32;
    Job { source, span: Span { start, end: start + original.len() as u32 }, replacement, keeps_type }
}

/// The member with one change woven in, in short form.
fn woven(member: &str, original: &str, replacement: &str, keeps_type: bool) -> String {
    let source = source(member);
    let text = Weaver::new(&source, [(0, job(&source, original, replacement, keeps_type))]).unwrap().weave().text;
    let words: Vec<&str> = text["class A { ".len()..text.len() - 2].split_whitespace().collect();
    words.join(" ").replace("mutility.runner.Switch.", "")
}

#[test]
fn a_change_that_keeps_its_type_is_switched_in_place() {
    assert_eq!(
        woven("void f() { g(a + b); }", "a + b", "a - b", true),
        "void f() { g( (at(0) ? (a - b) : (a + b))); }"
    );
}

#[test]
fn any_other_change_climbs_to_its_condition_initializer_or_statement() {
    assert_eq!(
        woven("void f() { if (p && g(x)) h(); }", "x", "y", false),
        "void f() { if (p && (at(0) ? (g(y)) : (g(x)))) h(); }"
    );
    assert_eq!(woven("Long n = g(x);", "g(x)", "0L", false), "Long n = (at(0) ? id == 0 ? (0L) : any() : (g(x)));");
    assert_eq!(
        woven("T f() { return g(x); }", "x", "y", false),
        "T f() { { if (at(0)) { { return g(y); } } else return g(x); } }"
    );
}

#[test]
fn a_constant_that_may_narrow_climbs_to_its_statement() {
    assert_eq!(
        woven("byte f() { return 1; }", "1", "2", true),
        "byte f() { { if (at(0)) { { return 2; } } else return 1; } }"
    );
}

#[test]
fn a_condition_that_binds_a_pattern_is_only_probed() {
    let member = "void f() { if (!(o instanceof T t)) return; t.g(); }";
    assert_eq!(woven(member, "!(o instanceof T t)", "o instanceof T t", true), member.replace("if", "at(0); if"));
}

#[test]
fn loops_are_counted_in_the_original_and_in_copies() {
    let text = woven("void f() { l: for (T t : xs) g(); }", "xs", "ys", false);
    let number = text.split(['$', '=']).nth(1).unwrap().trim();
    let counted = |items| format!("{{ int passes$N = 0; l: for (T t : {items}) {{ pass(N, ++passes$N); g(); }} }}");
    let expected = format!("void f() {{ {{ if (at(0)) {{ {{ {} }} }} else {} }} }}", counted("ys"), counted("xs"));
    assert_eq!(text.replace(number, "N"), expected);
    let binds = "void f() { while (!(o instanceof T t)) o = g(x); t.h(); }";
    assert!(woven(binds, "x", "y", true).starts_with("void f() { while (!(o instanceof T t)) { tick(); "));
}

#[test]
fn every_line_stays_where_it_was() {
    let source = source("int f() {\r\n return g(x, // why\r\n /* and\r\n so */ 1);\r\n }\r\n int end;");
    let text = Weaver::new(&source, [(0, job(&source, "x", "y", false))]).unwrap().weave().text;
    assert_eq!(text.lines().count(), source.text().lines().count());
    assert!(text.contains("{ return g(y, 1); }"), "{text}");
}

#[test]
fn flattening_leaves_literals_alone_and_refuses_text_blocks() {
    assert_eq!(flatten("f(\"a  // \\\" b\",\n\t'\"') // c").as_deref(), Some("f(\"a  // \\\" b\", '\"') "));
    assert_eq!(flatten("f(\"\"\"\n a\"\"\")"), None);
}

#[test]
fn woven_size_is_linear_in_the_number_of_mutants() {
    let source = source(&format!("int f() {{ return {}x; }}", "x + ".repeat(1500)));
    let jobs = source.text().match_indices('+').map(|(at, _)| Span { start: at as u32, end: at as u32 + 1 });
    let jobs = jobs.map(|span| Job { source: &source, span, replacement: "-", keeps_type: false });
    assert!(Weaver::new(&source, jobs.enumerate()).unwrap().weave().text.len() < 2 * source.text().len());
}

#[test]
fn retreat_takes_out_the_guilty_mutant_first_and_ends_with_the_original() {
    let source = source("void f() { while (p) { g(x); } }");
    let jobs = [job(&source, "x", "good", false), job(&source, "x", "bad", false)];
    let mut weaver = Weaver::new(&source, jobs.into_iter().enumerate()).unwrap();
    let woven = weaver.weave();
    weaver.retreat(&woven, &[woven.text.find("bad").unwrap()]);
    assert_eq!(weaver.placements(), [(0, Placement::Switched(Site(0))), (1, Placement::Probed(Site(1)))]);

    for _ in 0..2 {
        assert!(!weaver.is_bare());
        let woven = weaver.weave();
        weaver.retreat(&woven, &[]);
    }
    assert!(weaver.is_bare());
    assert_eq!(weaver.weave().text, source.text());
}

/// Takes a number of methods and of mutants. Fails if a method of `Woven` does anything else than that of `Plain`,
/// with the switch idle or recording coverage. Prints how many sites it saw visited.
const SIDE_BY_SIDE: &str = r#"package mutility.runner;
public class SideBySide {
    public static void main(String[] counts) throws Exception {
        for (int recorded : new int[] {0, Integer.parseInt(counts[1])}) {
            Switch.turnOn(-1, -1, recorded);
            for (int method = 0; method < Integer.parseInt(counts[0]); method++) {
                for (int input : new int[] {-7, 0, 1, 2, 100, Integer.MAX_VALUE}) {
                    String plain = outcome("Plain", "f" + method, input), woven = outcome("Woven", "f" + method, input);
                    if (!plain.equals(woven)) throw new Error("f" + method + "(" + input + ")\n" + plain + "\n" + woven);
                }
            }
        }
        ChildVisits.collectHere();
        Message segment = new Message();
        Switch.drainVisits(segment);
        System.out.print(((java.util.Map<?, ?>) segment.get("visits")).size());
    }

    static String outcome(String name, String method, int input) throws Exception {
        Class<?> code = Class.forName(name);
        Object log = code.getMethod("reset", int.class).invoke(null, input), end;
        try {
            end = code.getMethod(method, int.class).invoke(null, input);
        } catch (java.lang.reflect.InvocationTargetException thrown) {
            end = thrown.getCause().getClass() + " in line " + thrown.getCause().getStackTrace()[0].getLineNumber();
        }
        return log + " " + end + " " + code.getMethod("state").invoke(null);
    }
}"#;

#[test]
fn woven_programs_with_no_mutant_on_do_what_the_originals_do() {
    const METHODS: usize = 60;
    let mut programs = Programs::new(1);
    let methods: String = (0..METHODS).map(|number| programs.method(&format!("f{number}"))).collect();
    let source = SourceFile::from_text("Woven.java", programs::class("Woven", &methods));
    let mutants = generated(&source, &Config::default()).mutants;
    let weaver = Weaver::new(&source, mutants.iter().map(|mutant| Job::new(&source, mutant)).enumerate()).unwrap();
    let sites = weaver.sites();
    for form in [Form::Statement, Form::Yield, Form::Assigned, Form::Dropped, Form::Value, Form::Probe] {
        assert!(sites.keys().any(|site| site.1 == form), "no site is {form:?}");
    }

    let (folder, jdk) = (tempfile::tempdir().unwrap(), Jdk::find().unwrap());
    let files = [
        ("Plain.java", programs::class("Plain", &methods)),
        ("Woven.java", weaver.weave().text),
        ("SideBySide.java", SIDE_BY_SIDE.to_owned()),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let classpath = runner::classpath(&[runner::core(&jdk, folder.path()).unwrap(), ".".into()]).unwrap();
    let run = |tool: &str, arguments: &[&str]| {
        let mut command = Command::new(jdk.tool(tool));
        let output = command.current_dir(&folder).arg("-cp").arg(&classpath).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let flags = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", "."];
    run("javac", &[&flags[..], &files.map(|(name, _)| name)].concat());
    let visited = run("java", &["mutility.runner.SideBySide", &METHODS.to_string(), &mutants.len().to_string()]);
    assert!(2 * visited.parse::<usize>().unwrap() > sites.len(), "{visited} of {} sites were visited", sites.len());
}

#[test]
fn statements_count_once_with_their_own_lines() {
    let source = SourceFile::from_text(
        "A.java",
        "class A {
            static final int LIMIT = 3;
            int[] counts = {1,
                2};
            A() {}
            int f(int a) {
                int b;
                for (int i = 0;
                     i < a; i++) {
                    try {
                        a = a
                            + 1;
                    } catch (Exception e) {
                    }
                }
                if (a > 0) return 1;
                else
                    return 2;
            }
        }",
    );
    let tree = crate::java::Tree::parse(&source).unwrap();
    let (statements, draft) = super::with_probes(&source, &tree, 0, 0);
    let listed: Vec<String> = statements.iter().map(|one| format!("{} {:?}", one.method, one.lines)).collect();
    let in_f = ["[8, 9]", "[11, 12]", "[16]", "[16]", "[18]"].map(|lines| format!("A#f(int) {lines}"));
    assert_eq!(listed[..2], ["A#counts [3, 4]", "A#<init>() [5]"]);
    assert_eq!(listed[2..], in_f);
    assert_eq!(draft.render().text.lines().count(), source.text().lines().count());
}

#[test]
fn assertions_are_known_by_their_calls() {
    let source = SourceFile::from_text(
        "T.java",
        "class T { void t() {
            assertEquals(1, f());
            org.junit.Assert.fail();
            assertThat(f()).as(name).isEqualTo(2);
            then(f()).isZero();
            assert f() > 0;
            when(f()).then(answer);
            Object thrown = assertThrows(Exception.class, () -> f());
            assertEquals(1, a = f());
            failover();
        } }",
    );
    let (tree, mut lines) = (crate::java::Tree::parse(&source).unwrap(), Vec::new());
    let text = super::with_soft_assertions(&source, &tree, &mut lines).render().text;
    assert_eq!(lines, [2, 3, 4, 5, 6]);
    assert!(
        text.replace("mutility.runner.Assertions.", "").contains("assertThat(see(f())).as(see(name)).isEqualTo(2);")
    );
}
