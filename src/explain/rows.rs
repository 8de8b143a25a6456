//! The arguments that a parameterized test is given, as Java source.

use super::inputs::unescaped;
use super::literal::quoted;
use crate::java::written::parameters;
use crate::java::{Field, Kind, Node};

/// For each row whose values the source spells out, the `test`'s parameters as local variables. Only those that are
/// `wanted` are declared. A test without parameters has one empty row.
pub(super) fn rows(test: Node<'_>, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let parameters =
        Vec::from_iter(parameters(test).filter_map(|it| Some((it.field(Field::Type)?, it.field(Field::Name)?.text()))));
    if parameters.is_empty() {
        return vec![String::new()];
    }
    let types = Vec::from_iter(parameters.iter().map(|(ty, _)| ty.text()));
    let annotations = test.child(Kind::Modifiers).into_iter().flat_map(Node::children);
    let all = annotations.flat_map(|annotation| match annotation.field(Field::Name).map(Node::text) {
        Some("ValueSource") => elements(annotation).map(|it| vec![it.text().to_owned()]).collect(),
        Some("CsvSource") => csv(annotation, &types),
        Some("MethodSource" | "Test") => provided(annotation, test),
        _ => Vec::new(),
    });
    let declared = |row: Vec<String>| {
        let used = parameters.iter().zip(row).filter(|((_, name), _)| wanted(name));
        String::from_iter(used.map(|((ty, name), value)| format!("{} {name} = {value};\n", ty.text())))
    };
    all.filter(|row| row.len() >= parameters.len()).map(declared).collect()
}

/// The value of an annotation's element. That of `value` needs no name.
fn element<'t>(annotation: Node<'t>, name: &str) -> Option<Node<'t>> {
    annotation.field(Field::Arguments)?.named_children().find_map(|it| match it.field(Field::Key) {
        Some(key) => it.field(Field::Value).filter(|_| key.text() == name),
        None => Some(it).filter(|_| name == "value"),
    })
}

/// The values of an annotation's only element.
fn elements(annotation: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let only = annotation.field(Field::Arguments).and_then(|it| it.named_children().next());
    only.into_iter().flat_map(|it| listed(it.field(Field::Value).unwrap_or(it)))
}

fn listed(value: Node<'_>) -> Vec<Node<'_>> {
    if value.kind() == Kind::ElementValueArrayInitializer { value.named_children().collect() } else { vec![value] }
}

fn text(literal: Node<'_>) -> Option<String> {
    matches!(literal.kind(), Kind::StringLiteral | Kind::CharacterLiteral).then(|| unescaped(literal.text()))?
}

fn csv(annotation: Node<'_>, types: &[&str]) -> Vec<Vec<String>> {
    let setting = |name| element(annotation, name).and_then(text);
    let delimiter = setting("delimiter").or(setting("delimiterString")).unwrap_or(",".to_owned());
    let quote = setting("quoteCharacter").and_then(|it| it.chars().next()).unwrap_or('\'');
    let block = element(annotation, "textBlock").map_or("", |it| it.text().trim_matches('"'));
    let block = block.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#') && !it.contains('\\'));
    let lines = element(annotation, "value").into_iter().flat_map(listed).filter_map(text);
    let literal = |(cell, &ty): (Option<String>, &&str)| match (ty, cell) {
        (_, None) => "null".to_owned(),
        ("String", Some(text)) => quoted(&text, '"'),
        ("char", Some(text)) => quoted(&text, '\''),
        ("long" | "Long", Some(number)) => number + "L",
        ("double" | "Double", Some(number)) if !number.contains(['.', 'e', 'E']) => number + ".0",
        ("BigDecimal" | "BigInteger", Some(number)) => format!("new {ty}(\"{number}\")"),
        (_, Some(name)) if name.starts_with(char::is_uppercase) => format!("{ty}.{name}"),
        (_, Some(text)) => text,
    };
    let row = |line: String| cells(&line, &delimiter, quote).into_iter().zip(types).map(literal).collect();
    lines.chain(block.map(str::to_owned)).map(row).collect()
}

/// As JUnit reads them: a delimiter in quotes is text, and an empty cell without quotes is `null`.
fn cells(line: &str, delimiter: &str, quote: char) -> Vec<Option<String>> {
    let mut joined = Vec::<String>::new();
    for part in line.split(delimiter) {
        match joined.last_mut().filter(|it| it.trim_start().starts_with(quote) && it.matches(quote).count() % 2 == 1) {
            Some(open) => open.extend([delimiter, part]),
            None => joined.push(part.to_owned()),
        }
    }
    let cell = |text: &str| match text.strip_prefix(quote).and_then(|it| it.strip_suffix(quote)) {
        Some(inner) => Some(inner.replace(&format!("{quote}{quote}"), &quote.to_string())),
        None => Some(text.to_owned()).filter(|it| !it.is_empty()),
    };
    joined.iter().map(|it| cell(it.trim())).collect()
}

/// The rows that are written out in the method which Jupiter's `@MethodSource` or TestNG's `dataProvider` names.
fn provided(annotation: Node<'_>, test: Node<'_>) -> Vec<Vec<String>> {
    let own = test.field(Field::Name).map(|it| it.text().to_owned());
    let name = element(annotation, "dataProvider").or(elements(annotation).next()).map_or(own, text);
    let is_provider = |it: &Node<'_>| {
        let alias = it.child(Kind::Modifiers).into_iter().flat_map(Node::children).find_map(|it| element(it, "name"));
        *it != test && alias.and_then(text).as_deref().or(it.field(Field::Name).map(Node::text)) == name.as_deref()
    };
    let provider = test.parent().into_iter().flat_map(Node::children).find(is_provider);
    let is_row = |it: &Node<'_>| match it.kind() {
        Kind::ArrayInitializer => it.parent().is_some_and(|above| above.kind() == Kind::ArrayInitializer),
        Kind::MethodInvocation => ["Arguments.of(", "Arguments.arguments(", "arguments("].iter().any(|start| {
            it.text().starts_with(start) && it.field(Field::Object).is_none_or(|it| it.text() == "Arguments")
        }),
        _ => false,
    };
    let rows = provider.into_iter().flat_map(|it| it.walk(|it| !is_row(&it))).filter(is_row);
    rows.map(|it| it.field(Field::Arguments).unwrap_or(it).named_children().map(|it| it.text().to_owned()).collect())
        .collect()
}

#[test]
fn rows_are_read_from_each_kind_of_source() {
    let read = |members: &str| {
        let source = crate::java::SourceFile::from_text("T.java", format!("class T {{ {members} }}"));
        let tree = crate::java::Tree::parse(&source).unwrap();
        let test = tree.root(&source).descendants().find(|it| it.kind() == Kind::MethodDeclaration).unwrap();
        rows(test, |name| name != "unused").join("| ").replace('\n', " ")
    };
    assert_eq!(read("@ValueSource(ints = {-1, 2}) void t(int a) {}"), "int a = -1; | int a = 2; ");
    assert_eq!(
        read(r#"@CsvSource(delimiter = ':', value = {"f(1, 2) : 3", "'a:b':4", ":5"}) void t(String a, long b) {}"#),
        r#"String a = "f(1, 2)"; long b = 3L; | String a = "a:b"; long b = 4L; | String a = null; long b = 5L; "#
    );
    let block = "@CsvSource(textBlock = \"\"\"\n # zone\n EU, 1\n\"\"\") void t(Zone a, int unused) {}";
    assert_eq!(read(block), "Zone a = Zone.EU; ");
    let method = "@MethodSource void t(Box a) {} static Stream<Arguments> t() { return of(arguments(new Box(1))); }";
    assert_eq!(read(method), "Box a = new Box(1); ");
    let provider = r#"@Test(dataProvider = "p") void t(int a) {}
        @DataProvider(name = "p") Object[][] all() { return new Object[][] {{1}, {2}}; }"#;
    assert_eq!(read(provider), "int a = 1; | int a = 2; ");
    assert_eq!(read("@CsvFileSource(files = \"a.csv\") void t(int a) {}"), "");
}
