//! Operator files, and the buggy sides that features look for.

use super::*;
use crate::java::{Span, Tree};

fn parse(text: &str) -> crate::Result<Vec<Pattern>> {
    Pattern::parse(&SourceFile::from_text("ops.toml", text))
}

fn one(target: &str, fixed: &str, buggy: &str) -> String {
    format!("format = 1\n[[pattern]]\ntarget = '{target}'\nfixed = '{fixed}'\nbuggy = '{buggy}'\n")
}

#[test]
fn the_shipped_file_is_as_the_product_writes_it_and_holds_no_names_from_the_data() {
    let written = Pattern::file(Pattern::shipped(), &[]);
    let body = |text: &str| text.split_once("format = 1").unwrap().1.to_owned();
    assert_eq!(body(&written), body(include_str!("../../../models/operators.toml")));
    assert!(Pattern::shipped().len() > 100);
    for pattern in Pattern::shipped() {
        let recomputed = Pattern::of(pattern.edit.clone(), pattern.support);
        assert!(recomputed == *pattern && (recomputed.score - pattern.score).abs() < 0.01, "{pattern:?} was edited");
        let is_foreign = |term: &Term| match term.kind() {
            Some(crate::java::Kind::Identifier | crate::java::Kind::TypeIdentifier) => {
                !crate::java::is_jdk_name(term.text())
            }
            _ => term.text().starts_with('"') && term.text().len() > 2,
        };
        assert!(![&pattern.edit.fixed, &pattern.edit.buggy].iter().any(|side| side.any(&mut |it| is_foreign(it))));
    }
}

#[test]
fn the_sample_of_format_1_is_read() {
    let patterns = Pattern::load(&crate::samples::path("operators-1.toml")).unwrap();
    let shown = |it: &Pattern| format!("{} {} {}: {} → {}", it.name(), it.score(), it.target(), it.fixed(), it.buggy());
    let expected = [
        "learned-f7eb523de2 2 modifiers:  → static",
        "learned-738ee82214 2 type: StringBuilder → StringBuffer",
        "learned-86f860f027 1.5 expression: $a.equals($b) → $a == $b",
        "learned-9b1811adff 1.5 statement: $a; $b; → $b; $a;",
    ];
    assert_eq!(Vec::from_iter(patterns.iter().map(shown)), expected);
}

#[test]
fn only_comments_may_be_in_an_encoding_that_has_to_be_guessed() {
    let latin1 = |text: String| {
        Pattern::parse(&SourceFile::decode("ops.toml", Vec::from_iter(text.chars().map(|it| it as u8)), None)?)
    };
    assert_eq!(latin1(one("expression", "size", "0") + "# Größe").unwrap()[0].fixed(), "size");
    assert_eq!(
        latin1(one("expression", "größe", "0")).unwrap_err().cause(),
        "ops.toml:4: this code is not valid UTF-8"
    );
}

#[test]
fn patterns_are_shown_with_only_the_parentheses_and_braces_that_matter() {
    let shown =
        |target, code| parse(&one(target, code, if target == "expression" { "null" } else { "" })).unwrap()[0].fixed();
    assert_eq!(shown("expression", "(($x+$y))*(-(-$x))"), "($a + $b) * -(-$a)");
    assert_eq!(shown("expression", "$x . f( $$rest,(int)$y[$NUMBER] )"), "$a.f($$b, (int) $c[$NUMBER])");
    assert_eq!(shown("statement", "if($x)$y;else{$$z;}"), "if ($a) { $b; } else { $$c; }");
    assert_eq!(shown("modifiers", "final  private"), "private final");
}

#[test]
fn the_best_score_comes_first_and_defaults_to_support_times_specificity() {
    let text = one("expression", "$a", "!$a")
        + "support = 9\n[[pattern]]\nname = 'mine'\nfixed = '1'\nbuggy = '0'\nscore = 7\n";
    let patterns = parse(&text).unwrap();
    assert_eq!((patterns[0].name(), patterns[0].score(), patterns[0].support()), ("mine", 7.0, 1));
    assert!((patterns[1].score() - 9.0 * 2.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let good = one("expression", "1", "0");
    for (text, expected) in [
        ("[[pattern]]\n".to_owned(), ":1: the file does not say its format"),
        ("\nformat = 2\nnew = true".to_owned(), ":2: the file has format 2"),
        ("format = 1\n[[pattern\n".to_owned(), ":2: "),
        ("format = 1\n[[pattern]]\nfixed = '1'".to_owned(), ":2: missing field `buggy`"),
        (good.clone() + "suport = 1", ":6: unknown field `suport`"),
        (good.clone() + "support = -1", ":6: "),
        (good.clone() + "score = nan", ":6: a score is a number"),
        (good.clone() + "name = 'My Name'", ":6: a name has only"),
        (good.clone() + "name = 'math'", ":6: `math` is the name of a built-in"),
        (good.clone() + "[[pattern]]\nfixed = '1'\nbuggy = '(0)'", ":7: an earlier pattern is called"),
        (one("method", "1", "0"), ":3: unknown variant `method`"),
        (one("expression", "$a +", "$a"), ":4: `$a +` is not one Java expression"),
        (one("expression", "$a", "1, b = 2"), ":5: `1, b = 2` is not one Java expression"),
        (one("expression", "$a", ""), ":5: `` is not one Java expression"),
        (one("expression", "$a", "$a + $other"), ":5: `$other` is not on the fixed side"),
        (one("expression", "f($$a)", "f($a)"), ":5: `$a` is not on the fixed side"),
        (one("expression", "$a", "($a)"), ":5: the two sides are the same"),
        (one("expression", "$$a + 1", "0"), ":4: a `$$` variable can only"),
        (one("expression", "f($$a, $$b, $$c)", "0"), ":4: only one list"),
        (one("expression", "$a", "\"é\""), ":5: new code must be ASCII"),
        (one("expression", &("!".repeat(200) + "a"), "a"), ":4: the code is nested too deeply"),
        (one("statement", "", "f();"), ":4: the fixed side needs a statement"),
        (one("statement", "f(); } B() { g();", ""), ":4: `f(); } B() { g();` is not a list of Java statements"),
        (one("type", "List<String>", "Set"), ":4: `List<String>` is not the name of a type"),
        (one("type", "$a", "Set"), ":4: a type must be a name"),
        (one("modifiers", "static", "statik"), ":5: `statik` is not a modifier"),
    ] {
        let error = parse(&text).expect_err(&text);
        assert!(error.cause().starts_with(&format!("ops.toml{expected}")), "{text}\n{error}");
    }
}

#[test]
fn a_site_gets_the_highest_support_among_the_buggy_sides_that_it_matches() {
    let pattern =
        |target, fixed, buggy, support| parse(&format!("{}support = {support}", one(target, fixed, buggy))).unwrap();
    let patterns = [
        pattern("expression", "$a.equals($b)", "$a == $b", 5),
        pattern("expression", "$a.isEmpty()", "$a.size() == 0", 9),
        pattern("expression", "$a && $b", "$a", 99),
        pattern("statement", "return $a;", "return null;", 7),
    ];
    let suspects = Suspects::new(&patterns.concat());
    let code = "class A { Object f() { g(x == y, (l.size() == 0), x < y, null); return null; } }";
    let source = SourceFile::from_text("A.java", code);
    let tree = Tree::parse(&source).unwrap();
    let at = |start: Option<usize>, length: u32| {
        let start = start.unwrap() as u32;
        suspects.support(tree.root(&source).covering(Span { start, end: start + length }))
    };
    let found = ["x == y", "l.size() == 0", "x < y", "null"].map(|text| at(code.find(text), text.len() as u32));
    assert_eq!((found, at(code.rfind("null"), 4)), ([5, 9, 0, 0], 7));
}
