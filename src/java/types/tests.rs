//! Each case wraps expressions in `is(expression, "type")`, where `?` is unknown.

use std::fs;
use std::process::Command;

use super::{ClassId, Declarations, FileTypes, Libraries, Symbol, Type, TypeIndex, jdk};
use crate::java::{Field, Kind, Node, SourceFile, Tree};

fn describes(expected: &str, ty: &Type) -> bool {
    let packages = ["", "java.lang.", "java.util.", "?."];
    match ty {
        Type::Unknown => expected == "?",
        Type::Void => expected == "void",
        Type::Null => expected == "null",
        Type::Primitive(primitive) => expected == primitive.keyword(),
        Type::Class(id, _) => packages.iter().any(|package| ClassId::of(&format!("{package}{expected}")) == *id),
        Type::Array(element) => expected.strip_suffix("[]").is_some_and(|rest| describes(rest, element)),
        Type::Variable(name, _) => *name == Symbol::of(expected),
        Type::Wildcard(_) => false,
    }
}

/// Indexes all the files, and hands over the first.
fn with_types(texts: &[&str], check: impl FnOnce(Node, &FileTypes)) {
    with_libraries(texts, Libraries::default(), check);
}

fn with_libraries(texts: &[&str], libraries: Libraries, check: impl FnOnce(Node, &FileTypes)) {
    let sources: Vec<_> =
        texts.iter().enumerate().map(|(i, text)| SourceFile::from_text(format!("{i}.java"), *text)).collect();
    let trees: Vec<_> = sources.iter().map(|source| Tree::parse(source).unwrap()).collect();
    let roots: Vec<_> = trees.iter().zip(&sources).map(|(tree, source)| tree.root(source)).collect();
    let index = TypeIndex::with_libraries(&Vec::from_iter(roots.iter().copied().map(Declarations::of)), libraries);
    check(roots[0], &FileTypes::new(&index, roots[0]));
}

fn check_files(texts: &[&str]) {
    check_against(texts, Libraries::default());
}

fn check_against(texts: &[&str], libraries: Libraries) {
    with_libraries(texts, libraries, |root, types| {
        let calls = root.descendants().filter(|node| node.field(Field::Name).is_some_and(|name| name.text() == "is"));
        let cases: Vec<Vec<Node>> =
            calls.map(|call| call.field(Field::Arguments).unwrap().named_children().collect()).collect();
        assert_eq!(cases.len(), texts[0].matches("is(").count());
        let wrong = cases.iter().filter(|case| !describes(case[1].text().trim_matches('"'), types.type_of(case[0])));
        let wrong: Vec<_> = wrong.map(|case| format!("{case:?} is {:?}", types.type_of(case[0]))).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    });
}

fn check(members: &str) {
    check_files(&[&format!("import java.util.*; class A {{ {members} }}")]);
}

#[test]
fn operators_promote_and_unbox() {
    check(
        r#"void f(byte b, char c, Long l, float x, Boolean p, Foo u) {
            is(b + c, "int"); is(-b, "int"); is(b++, "byte"); is(l * 2, "long"); is(l / x, "float"); is(b << l, "int");
            is(0xFL, "long"); is(0xF, "int"); is(1e3f, "float"); is(1d, "double"); is(b += 1.5, "byte");
            is(p & p, "boolean"); is(c + "", "String"); is(u.a + 1, "?"); is(u.a + "", "String"); is(u.a < 1, "boolean");
        }"#,
    );
}

#[test]
fn conditionals_follow_the_rules_for_constants_and_boxes() {
    check(
        r#"static final int K = 1;
        void f(boolean p, char c, int i, Integer boxed, String s) {
            is(p ? c : 0, "char"); is(p ? c : -1, "int"); is(p ? c : i, "int"); is(p ? c : K, "?");
            is(p ? i : null, "Integer"); is(p ? boxed : i, "int"); is(p ? boxed : 1L, "long"); is(p ? s : i, "?");
            is(switch (i) { case 1 -> s; case 2 -> throw null; default -> ""; }, "String");
            is(switch (i) { case 1 -> c; default -> i; }, "?");
        }"#,
    );
}

#[test]
fn every_kind_of_variable_has_its_type() {
    check(
        r#"long x; record P(short s) {}
        void f(int a[], Object o, Map<String, ? extends Number> m, char... rest) {
            is(x, "long"); { double x = 0; is(x, "double"); is(this.x, "long"); } is(x, "long");
            is(a, "int[]"); is(a.length, "int"); is(rest[0], "char"); is((new int[1][])[0][0], "int");
            var v = 1f; is(v, "float");
            for (var e : m.entrySet()) { is(e.getKey(), "String"); is(e.getValue(), "Number"); }
            try (var r = new Random()) { is(r, "Random"); } catch (Error e) { is(e, "Error"); } catch (X | Y e) { is(e, "?"); }
            if (o instanceof String s) is(s, "String");
            if (o instanceof P(short n)) is(n, "short");
            switch (o) { case Integer n -> is(n, "Integer"); case Long n -> is(n, "Long"); }
            use((byte x) -> is(x, "byte"), x -> is(x, "?"));
        }"#,
    );
}

#[test]
fn a_pattern_variable_that_could_be_a_field_is_unknown() {
    check(r#"int x; void f(Object o) { if (o instanceof String x) {} is(x, "?"); } void g() { is(x, "int"); }"#);
}

#[test]
fn overloads_are_chosen_as_javac_does() {
    check(
        r#"byte g(long a) {} short g(Integer a) {} char g(int... a) {} float g(Object a) {} double g(CharSequence a) {}
        void f(List<String> l, Foo u, long n) {
            is(g(1), "byte"); is(g(Integer.valueOf(1)), "short"); is(g(), "char"); is(g(1, 2), "char");
            is(g(l), "float"); is(g(""), "double"); is(g(u.a), "?"); is(g(u), "?");
            is(l.remove(0), "String"); is(l.remove(""), "boolean"); is(Math.max(1, n), "long"); is(Math.abs(u.a), "?");
            is(String.valueOf(u.a), "String"); is(u.toString(), "String"); is(l.clear(), "void");
        }"#,
    );
}

#[test]
fn type_arguments_are_substituted_and_inferred() {
    check(
        r#"static class Box<T> { T item; T get() {} } static class Names<U> extends Box<List<U>> { void f() { is(get().get(0), "U"); } }
        <T> T first(Collection<? extends T> all) {} <T> T either(T a, T b) {}
        <C extends CharSequence> void f(Names<String> n, Box raw, Box<?> any, C c, List old, String[] a) {
            is(n.get().get(0), "String"); is(n.item, "List"); is(raw.get(), "?"); is(any.get(), "?"); is(c.length(), "int");
            is(first(n.item), "String"); is(either(1, 2), "Integer"); is(either(1, ""), "?"); is(this.<Long>either(null, null), "Long");
            is(Arrays.copyOf(a, 1), "String[]"); is(old.toArray(a)[0], "?"); is(a.clone(), "String[]");
        }"#,
    );
}

#[test]
fn names_are_found_through_imports_nesting_and_inheritance() {
    check_files(&[
        r#"package p; import q.B; import static q.B.Kind.*; import static q.B.make; import r.*;
        class A extends B { long hidden; class Inner extends Nested { void f(Near near, Far far, Math math) {
            is(size, "short"); is(hidden, "long"); is(count(), "int"); is(ONE, "q.B.Kind"); is(ONE.ordinal(), "int");
            is(Kind.values(), "q.B.Kind[]"); is(q.B.Kind.valueOf(""), "q.B.Kind"); is(make().x(), "char");
            is(near, "p.Near"); is(far, "r.Far"); is(math, "p.Math"); is(A.this, "p.A"); is(B, "?"); is(super.size, "short");
        } } }"#,
        "package q; public class B { int count() {} static R make() {} enum Kind { ONE } record R(char x) {}
         class Nested { short size; private byte hidden; } }",
        "package p; class Near {} class Math {}",
        "package r; class Far {}",
    ]);
}

#[test]
fn local_and_anonymous_classes_have_members_of_their_own() {
    check(
        r#"void f(int size) { class L { long v; } is(new L().v, "long");
            new ArrayList<String>() { char size; void g() { is(size, "char"); is(get(0), "String"); } }; is(size, "int"); }
        void g() { class L { byte v; } is(new L().v, "byte"); }"#,
    );
}

#[test]
fn a_compact_source_file_is_a_class() {
    check_files(&[r#"void main() { is(twice(), "long"); is(limit, "int"); } long twice() {} int limit = 1;"#]);
}

#[test]
fn cyclic_and_explosive_types_end() {
    let chain = ".twice()".repeat(5000);
    check(&format!(
        r#"class X extends Y {{}} class Y extends X {{}} class P<S, T> {{ P<P<S, T>, P<S, T>> twice() {{}} }}
        void f(X x, P<X, X> p, int a) {{ is(x.y, "?"); is(p{chain}, "A.P"); is(a{}, "int"); }}"#,
        " + a".repeat(5000)
    ));
}

#[test]
fn a_name_leads_to_its_declaration() {
    with_types(
        &["class A { int x = 1; void f(A a) { use(x, this.x, a.x); int x = 2; use(x, a, y); } }"],
        |root, types| {
            let used =
                root.descendants().filter(|node| node.kind() == Kind::ArgumentList).flat_map(Node::named_children);
            let found: Vec<_> =
                used.map(|name| types.declaration(name).map_or("none", |id| root.node(id).text())).collect();
            assert_eq!(found, ["x = 1", "x = 1", "x = 1", "x = 2", "A a", "none"]);
        },
    );
}

#[test]
fn the_jdk_table_lists_the_supertypes_of_all_its_classes() {
    for line in include_str!("jdk.txt").lines() {
        let name = line.split(' ').next().unwrap();
        let class = jdk::class(ClassId::of(name)).unwrap();
        assert_eq!(class.fields.len() + class.methods.len(), line.split(' ').count() - 2, "{name}");
        assert!(class.supers.iter().all(|parent| parent.erasure().and_then(jdk::class).is_some()), "{name}");
    }
}

#[test]
fn a_jar_gives_the_types_that_its_source_gives_and_a_damaged_one_gives_none() {
    let library = "package lib; import java.util.*;
        public class Box<T extends Comparable<T> & Cloneable> extends ArrayList<T> {
            public static final long LIMIT = 5; protected T[] items; private int hidden;
            public class Lid<U> { public U label; public char mark; }
            public Box<T>.Lid<Double> lid() { return null; }
            public <N extends Number, E extends Exception> N most(Map<? super T, ? extends N> all) throws E { return null; }
            public static float sum(float... parts) { return 0; }
            public static short sum(boolean[][] grid) { return 0; }
            public static List<?> any() { return null; }
        }";
    let user = r#"import java.util.*; import lib.*;
        class A extends Box<String> { void f(Map<Object, Integer> counts, Box<Date> dates) {
            is(LIMIT, "long"); is(items[0], "String"); is(hidden, "?"); is(dates.get(0), "Date"); is(lid().label, "Double");
            is(lid().mark, "char"); is(most(counts), "Integer"); is(Box.sum(1, 2), "float"); is(any().get(0), "?");
            is(Box.sum(new boolean[1][1]), "short"); is(new Box<Date>(), "lib.Box");
        } }"#;
    check_files(&[user, library]);

    let dir = tempfile::tempdir().unwrap();
    let path = |name| dir.path().join(name);
    fs::write(path("Box.java"), library).unwrap();
    fs::write(path("cut.jar"), "PK").unwrap();
    for (tool, words) in [("javac", "-d . Box.java"), ("jar", "cf box.jar lib")] {
        assert!(Command::new(tool).args(words.split(' ')).current_dir(dir.path()).status().unwrap().success());
    }
    check_against(&[user], Libraries::new(["cut.jar", "gone.jar", "box.jar"].map(path).into()));
    assert!(Libraries::new(vec![path("cut.jar")]).is_empty());
}
