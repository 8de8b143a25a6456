use super::history::{Age, TestHistory};
use super::reversion;
use crate::java::SourceFile;

fn class(name: &str, members: &str) -> SourceFile {
    SourceFile::from_text(format!("{name}.java"), format!("class {name} {{\n{members}\n}}"))
}

#[test]
fn only_bodies_that_changed_in_substance_are_put_back() {
    let old =
        class("A", "int same() { int x = 1; return x; }\nint fixed(int n) {\n  n++;\n  return n;\n}\nvoid gone() {}");
    let new =
        class("A", "int same() {\nfinal int x = 1; // one\nreturn x; }\nint fixed(int n) {\n  n++;\n  return -n;\n}");
    let [reversion] = &reversion::between((&new, &old))[..] else { panic!("one method changed") };
    assert_eq!((&*reversion.method, reversion.exceptions_only, reversion.lines()), ("A#fixed(int)", false, vec![7]));
    assert_eq!(reversion.faulty_source().text(), new.text().replace("-n", "n"));
}

#[test]
fn another_exception_or_message_is_told_from_other_behaviour() {
    let exceptions_only = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|body| class("A", &format!("void f(T t) {{ {body} }}")));
        reversion::between((&new, &old))[0].exceptions_only
    };
    assert!(exceptions_only("throw new E(\"bad\");", "throw new E(\"bad \" + t);"));
    assert!(exceptions_only("Objects.requireNonNull(t, \"T\");", "Objects.requireNonNull(t, \"t\");"));
    assert!(!exceptions_only("if (a) throw new E();", "if (b) throw new F();"));
    assert!(exceptions_only("throw new E(\"bad\");", "throw new F(\"bad\");"));
    assert!(!exceptions_only("t.put(\"a\");", "t.put(\"b\");"));
}

#[test]
fn tests_are_new_changed_or_unchanged_whichever_class_declares_them() {
    let old = [
        class("Base", "void inherited() { a(); }"),
        class("OldTest", "void moved() { b(); }"),
        class("ATest", "void edited() { c(); }"),
    ];
    let new = [
        class("Base", "void inherited() { a(); }"),
        class("ATest", "void moved() { b(); } void edited() { d(); } void added() {}"),
    ];
    let history = TestHistory::new(&new, &old);
    let ages = ["inherited", "moved", "edited", "added"].map(|method| history.age(&format!("ATest#{method}")));
    assert_eq!(ages, [Age::Unchanged, Age::Unchanged, Age::Changed, Age::New]);
}
