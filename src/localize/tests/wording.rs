use crate::java::SourceFile;
use crate::localize::changed_members;
use crate::localize::explain::change;
use crate::localize::words::{class_and_member, cosines, words};

#[test]
fn names_fall_into_words() {
    assert_eq!(Vec::from_iter(words("testParseHTTPDates_2 isA größe")), ["date", "größe", "http", "is", "parse"]);
    assert_eq!(class_and_member("a.b.Outer$Inner#<init>(java.util.List)"), ("Outer", "Inner"));
    assert_eq!(class_and_member("a.BTest"), ("BTest", ""));
}

#[test]
fn a_rare_shared_word_counts_for_more_than_a_common_one() {
    let documents = ["get quote", "get size", "get name", "other"].map(words);
    let [rare, common, _, none] = cosines(&words("get quote unknown"), &documents)[..] else { panic!() };
    assert!((rare - 1.0).abs() < 1e-9 && 0.0 < common && common < 0.5 && none == 0.0);
}

#[test]
fn a_change_is_named_by_what_differs() {
    for (original, replacement, words) in [
        ("a<b", "a<=b", "changing `<` to `<=`"),
        ("a - b - c", "a + b - c", "changing `a - b - c` to `a + b - c`"),
        ("a < b", "on && a < b", "adding `on &&`"),
        (";\n f(a);", ";\n if (a < 0) {\n return;\n }\n f(a);", "adding `if (a < 0) { return; }`"),
        ("ok", "!ok", "changing `ok` to `!ok`"),
        ("list.add(\n    größe);", ";", "removing `list.add( größe);`"),
        (&"ä ".repeat(40), "", &format!("removing `{}…`", "ä ".repeat(24))),
    ] {
        assert_eq!(change(original, replacement), words);
    }
}

#[test]
fn only_code_that_is_new_or_different_has_changed() {
    let before = SourceFile::from_text("A.java", "class A { int f() { int x = 1; return x; } int g() { return 1; } }");
    let after = before
        .with_text("class A { int f() {\n final int x = 1; /* same */ return x; } int g() { return 2; } int n = 3; }");
    assert_eq!(Vec::from_iter(changed_members(Some(&before), &after)), ["A#g()", "A#n"]);
    assert_eq!(changed_members(None, &after).len(), 3);
}
