//! A project of independent features. Each has two forms, and its own way for a stale verdict to go unnoticed.

/// Files and their texts. `«a|b»` is `a` in the first form and `b` in the second; an empty file is not there.
pub struct Feature {
    /// Also its package.
    pub name: &'static str,
    /// Whether its two forms differ in a verdict, or in the tests that reach a mutant.
    pub matters: bool,
    pub files: &'static [(&'static str, &'static str)],
}

const fn feature(name: &'static str, files: &'static [(&'static str, &'static str)]) -> Feature {
    Feature { name, matters: true, files }
}

/// Only the mutants of `Code` run. A test file holds just the members of its class.
pub const FEATURES: [Feature; 19] = [
    feature("callee", &[
        ("Code", "class Code { static int f(int x) { return x * Other.scale(); } }"),
        ("Other", "class Other { static int scale() { return «1|2»; } }"),
        ("CodeTest", "@Test public void a() { assertTrue(Code.f(6) >= 6); }"),
    ]),
    feature("detour", &[
        ("Code", "class Code { static int f(int x) { if (x > 0) return 1; return Other.fallback(); } }"),
        ("Other", "class Other { static int fallback() { return «1|2»; } }"),
        ("CodeTest", "@Test public void a() { assertEquals(1, Code.f(5)); }"),
    ]),
    // Only mutants reach the table, and only the first of them in a JVM fills it.
    feature("initializer", &[
        ("Code", "class Code { static int f(int x, int y) { if (x > 0 && y > 0 && x < y) return 1; return Other.TABLE[0]; } }"),
        ("Other", "class Other { static final int[] TABLE = {make()}; static int make() { return «2|1»; } }"),
        ("CodeTest", "@Test public void a() { assertEquals(1, Code.f(5, 6)); }"),
    ]),
    feature("cache", &[
        ("Code", "class Code { static int f(int x, int y) { if (x > 0 && y > 0 && x < y) return 1; return Other.get(); } }"),
        ("Other", "class Other { static int known; static int get() { if (known == 0) known = fill(); return known; }
                   static int fill() { return «2|1»; } }"),
        ("CodeTest", "@Test public void a() { assertEquals(1, Code.f(5, 6)); }"),
        ("FillTest", "@Test public void a() { assertTrue(Other.fill() > 0); }"),
    ]),
    // The original's class file is the same in both forms.
    feature("constant", &[
        ("Code", "class Code { static int f(int x) { if (Other.ON) return x; return Other.SPARE; } }"),
        ("Other", "class Other { static final boolean ON = true; static final int SPARE = «4|5»; }"),
        ("CodeTest", "@Test public void a() { assertEquals(4, Code.f(4)); }"),
    ]),
    feature("override", &[
        ("Code", "class Code { int factor() { return 1; } int f(int x) { return x * factor(); } }"),
        ("Other", "class Other extends Code { «|int factor() { return 2; }» }"),
        ("CodeTest", "@Test public void a() { assertTrue(new Other().f(6) >= 6); }"),
    ]),
    feature("lambda", &[
        ("Code", "class Code { static int f(int x) { return x * Other.FACTOR.getAsInt(); } }"),
        ("Other", "class Other { static final java.util.function.IntSupplier FACTOR = () -> «1|2»; }"),
        ("CodeTest", "@Test public void a() { assertTrue(Code.f(6) >= 6); }"),
    ]),
    feature("own", &[
        ("Code", "class Code { static int f(int x) { return x * «1|2»; } static int g(int x) { return f(x) + 1; } }"),
        ("CodeTest", "@Test public void a() { assertTrue(Code.f(6) >= 6); } @Test public void b() { Code.g(1); }"),
    ]),
    // The test comes to reach a method that it never came near.
    feature("reach", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("Other", "class Other { static int g(int x) { return «x + 1|Code.f(x)»; } }"),
        ("CodeTest", "@Test public void a() { Code.f(1); }"),
        ("OtherTest", "@Test public void a() { assertEquals(3, Other.g(2)); }"),
    ]),
    feature("assertion", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("CodeTest", "@Test public void a() { «assertEquals(3, Code.f(2));|Code.f(2);» }"),
    ]),
    feature("ignored", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("CodeTest", "«|@Ignore» @Test public void a() { assertEquals(3, Code.f(2)); } @Test public void b() { Code.f(1); }"),
    ]),
    feature("added", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("CodeTest", "@Test public void a() { Code.f(1); } «|@Test public void b() { assertEquals(3, Code.f(2)); }»"),
    ]),
    // The new test takes the place of a helper.
    feature("overriding", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("BaseTest", "public void check() { assertEquals(3, Code.f(2)); } @Test public void z() {}"),
        ("CodeTest", "public static class Inner extends BaseTest { @Test public void y() {} «|@Test public void check() {}» }
            @Test public void a() { Code.f(1); new Inner().check(); }"),
    ]),
    feature("deleted", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } static int g(int x) { return x - 1; } }"),
        ("CodeTest", "@Test public void a() { Code.f(2); }"),
        ("MoreTest", "«@Test public void a() { assertEquals(2, Code.f(Code.g(2))); }|»"),
    ]),
    // The mutant has no site, so every test that loads its class counts.
    feature("siteless", &[
        ("Code", "class Code { final int n; Code(int a, int b) { this(a + b); } Code(int n) { this.n = n; } }"),
        ("CodeTest", "@Test public void a() { assertEquals(3, new Code(3, 0).n); }"),
        ("MoreTest", "«|@Test public void a() { new Code(1); }»"),
    ]),
    feature("reflection", &[
        ("Code", "class Code { static int f(int x) { return x + 1; } }"),
        ("Plugin", "«|class Plugin {}»"),
        ("CodeTest", "@Test public void a() { int y = Code.f(2);
            try { Class.forName(\"reflection.Plugin\"); assertEquals(3, y); } catch (ClassNotFoundException none) {} }"),
    ]),
    feature("file", &[
        ("Code", "class Code { static int f(int x, int y) { return x * y; } }"),
        ("data/factor.txt", "«1|2»"),
        ("CodeTest", "@Test public void a() throws Exception {
            try (java.io.Reader in = new java.io.FileReader(\"data/factor.txt\")) { assertTrue(Code.f(6, in.read() - '0') >= 6); } }"),
    ]),
    feature("joined", &[
        ("Code", "class Code { static int f(int x, int y) { return x * y; } }"),
        ("more/factor.txt", "«1|2»"),
        ("CodeTest", "@Test public void a() throws Exception { String path = System.getProperty(\"user.dir\") + \"/more/factor.txt\";
            try (java.io.Reader in = new java.io.FileReader(path)) { assertTrue(Code.f(6, in.read() - '0') >= 6); } }"),
    ]),
    Feature {
        name: "moved",
        matters: false,
        files: &[
            ("Code", "class Code { «|/** Adds. */\n\n» static int f(int x) { «|\n  » return x + 1; } }"),
            ("CodeTest", "«|\n// Checks.\n» @Test public void a() { assertEquals(3, Code.f(2)); }"),
        ],
    },
];

impl Feature {
    /// The paths and texts of one form.
    pub fn form(&self, second: bool) -> impl Iterator<Item = (String, Option<String>)> {
        self.files.iter().map(move |&(name, text)| {
            let choose = |(at, piece): (usize, &'static str)| match piece.split_once('|').filter(|_| at % 2 == 1) {
                Some((a, b)) => [a, b][usize::from(second)],
                None => piece,
            };
            let text: String = text.split(['«', '»']).enumerate().map(choose).collect();
            let package = self.name;
            let (path, whole) = match name {
                _ if name.contains('.') => (name.to_owned(), text.clone()),
                _ if name.ends_with("Test") => (
                    format!("test/{package}/{name}.java"),
                    format!("package {package}; import org.junit.*; import static org.junit.Assert.*; public class {name} {{ {text} }}"),
                ),
                _ => (format!("src/{package}/{name}.java"), format!("package {package}; {text}")),
            };
            (path, (!text.is_empty()).then_some(whole))
        })
    }
}
