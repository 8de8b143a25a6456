use super::flatten::flatten;
use super::*;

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
    assert_eq!(
        woven("void f() { l: for (T t : xs) g(); }", "xs", "ys", false),
        "void f() { { if (at(0)) { { l: for (T t : ys) { tick(); g(); } } } else l: for (T t : xs) { tick(); g(); } } }"
    );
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
    let source = source(&format!("int f() {{ return {}x; }}", "x + ".repeat(5000)));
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
