//! The shape of trees, the repairs to the grammar, and errors.

use super::*;

fn in_method(body: &str) -> SourceFile {
    SourceFile::from_text("A.java", format!("class A {{\nvoid f() {{\n{body}\n}}\n}}"))
}

/// The text of each node in `body` that `wanted` accepts.
fn texts(body: &str, wanted: impl Fn(Node) -> bool) -> Vec<String> {
    let source = in_method(body);
    let tree = Tree::parse(&source).unwrap();
    let block = tree.root(&source).descendants().find(|node| node.kind() == Kind::Block).unwrap();
    block.descendants().skip(1).filter(|&node| wanted(node)).map(|node| node.text().to_owned()).collect()
}

fn of_kind(body: &str, kind: Kind) -> Vec<String> {
    texts(body, |node| node.kind() == kind)
}

fn error(body: &str) -> String {
    Tree::parse(&in_method(body)).unwrap_err().to_string()
}

#[test]
fn every_name_in_the_grammar_has_a_kind_or_a_field() {
    let mut unknown = parse::unknown_names();
    unknown.sort_unstable();
    unknown.dedup();
    let inside_strings = ["escape_sequence", "multiline_string_fragment", "string_fragment", "string_interpolation"];
    unknown.retain(|name| !inside_strings.contains(name));
    assert_eq!(unknown, ["block_comment", "line_comment"]);
}

#[test]
fn tokens_leave_out_comments_and_keep_strings_whole() {
    let tokens = texts("g(\"a\\n b\", /* c */ \"\"\"\n d\"\"\"); // e", |node| node.tokens().eq([node]));
    assert_eq!(tokens, ["{", "g", "(", "\"a\\n b\"", ",", "\"\"\"\n d\"\"\"", ")", ";", "}"]);
}

#[test]
fn nodes_know_their_parts_and_their_place() {
    let source = in_method("x = a + /* c */ b * 2;");
    let tree = Tree::parse(&source).unwrap();
    let start = source.text().find("+ /* c */ b").unwrap() as u32;
    let sum = tree.root(&source).covering(Span { start, end: start + 11 });
    assert_eq!(sum.children().map(Node::text).collect::<Vec<_>>(), ["a", "+", "b * 2"]);
    assert_eq!(sum.field(Field::Right).unwrap().parent(), Some(sum));
    assert_eq!(sum.role(), Some(Field::Right));
    assert_eq!(sum.ancestors().last().unwrap().kind(), Kind::Program);
    assert_eq!(sum.walk(|node| node == sum).count(), 4);
}

#[test]
fn only_names_of_values_are_expressions() {
    let body = "l: for (int i = a; ; ) { b.c(d.e, f::g, h -> j); if (k instanceof M m) break l; }";
    assert_eq!(
        texts(body, |node| node.kind() == Kind::Identifier && node.is_expression()),
        ["a", "b", "d", "f", "j", "k"]
    );
}

#[test]
fn a_switch_is_a_statement_or_an_expression_by_its_place() {
    let body = "switch (a) { default -> x = switch (b) { default -> switch (c) { default -> 1; }; }; };";
    let selectors = |wanted: fn(&Node) -> bool| {
        texts(body, |node| node.role() == Some(Field::Condition) && node.parent().is_some_and(|switch| wanted(&switch)))
    };
    assert_eq!(selectors(|node| node.is_statement()), ["(a)"]);
    assert_eq!(selectors(|node| node.is_expression()), ["(b)", "(c)"]);
}

#[test]
fn a_name_in_parentheses_before_a_sign_is_no_cast() {
    let body = "x = k * (a.b.c) - d * e; y = (a.b) + (f.g) - (h) - i; z = (int) -j + (T) k;";
    assert_eq!(of_kind(body, Kind::CastExpression), ["(int) -j", "(T) k"]);
    assert_eq!(of_kind(body, Kind::FieldAccess), ["a.b.c", "a.b", "a.b", "f.g"]);
    assert_eq!(of_kind(body, Kind::BinaryExpression)[..3], ["k * (a.b.c) - d * e", "k * (a.b.c)", "d * e"]);
    assert_eq!(texts(body, |node| node.role() == Some(Field::Field)), ["b", "c", "b", "g"]);
}

#[test]
fn default_after_case_null_is_a_keyword() {
    assert_eq!(of_kind("switch (o) { case null, default -> {} }", Kind::Identifier), ["o"]);
}

#[test]
fn unicode_escapes_end_comments_and_escape_quotes_as_in_javac() {
    assert_eq!(of_kind(r"// x \u000a i++;", Kind::UpdateExpression), ["i++"]);
    assert_eq!(of_kind(r"/* x \u002a/ i++; /* */", Kind::UpdateExpression), ["i++"]);
    assert_eq!(of_kind(r"// x \\u000a i++;", Kind::UpdateExpression), [""; 0]);
    assert_eq!(of_kind(r#"s = "\u005c"" + "\uu0041";"#, Kind::StringLiteral), [r#""\u005c"""#, r#""\uu0041""#]);
    assert_eq!(of_kind(r"caf\u00e9 = '\u0022';", Kind::Identifier), [r"caf\u00e9"]);
}

#[test]
fn unicode_escapes_that_spell_code_are_refused() {
    for body in [r"k = 1 \u002b 2;", r"int \u0061b;", r#"s = "a\u0022 + \u0022b";"#] {
        assert_eq!(error(body), "line 3: a unicode escape stands for ASCII code; write the character itself");
    }
}

#[test]
fn a_lone_carriage_return_ends_a_comment() {
    assert_eq!(of_kind("// x\ri++;", Kind::UpdateExpression), ["i++"]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    assert_eq!(error("g();\nint x = 1"), "line 4: syntax error: missing `;`");
    assert_eq!(error("g();\r\n\r\nx = 1 # + 2;"), "line 5: syntax error at `#`");
    assert_eq!(error("g(); \x01"), "line 3: syntax error at the character U+0001");
}

#[test]
fn depth_is_limited_far_beyond_real_code() {
    let sum = |terms| format!("x = a{};", " + a".repeat(terms));
    assert!(Tree::parse(&in_method(&sum(10_000))).is_ok());
    assert_eq!(error(&sum(20_000)), "line 3: code is nested more than 20000 levels deep; split it up");
}

#[test]
fn only_blocks_that_lie_within_each_other_count_towards_their_limit() {
    // The class and the method are two more.
    let nested = |blocks| "if (a) { ".repeat(blocks) + &"}".repeat(blocks);
    assert!(Tree::parse(&in_method(&(nested(498) + &nested(498)))).is_ok());
    assert!(Tree::parse(&in_method(&("if (a) {} else ".repeat(600) + "{}"))).is_ok());
    for code in [nested(499), format!("f({}a);", "a -> ".repeat(499))] {
        assert!(error(&code).starts_with("line 3: blocks and lambdas are nested more than 500 deep"));
    }
}
