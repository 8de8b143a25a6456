//! A stored survivor meets only the test classes that have changed.

use crate::common::{JUNIT, Project, mutants};

const RUN: &str = "run --include Code --operators negate-conditionals --jobs 1 --format json";

#[test]
fn a_survivor_meets_a_class_again_only_if_that_or_what_it_ran_with_the_mutant_has_changed() {
    let (project, stamp) = (Project::empty(), tempfile::NamedTempFile::new().unwrap());
    let stamps = format!(
        "try (java.io.PrintStream out = new java.io.PrintStream({:?})) {{ out.print(System.nanoTime()); }}",
        stamp.path()
    );
    let last_run = || std::fs::read_to_string(stamp.path()).unwrap();
    project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT));
    project.write("src/Code.java", "class Code { static int size(int x) { return x > 0 ? x : Other.size(x); } }");
    let other = |size: &str| {
        project.write("src/Other.java", format!("class Other {{ static int size(int x) {{ return {size}; }} }}"))
    };
    let test = |class: &str, methods: &str| {
        let imports = "import org.junit.Test; import static org.junit.Assert.*;";
        project.write(format!("test/{class}.java"), format!("{imports} public class {class} {{ {methods} }}"));
    };
    let status = || {
        let result = project.mutility(RUN).exits(0).json();
        let [mutant] = mutants(&result) else { panic!("there is one condition") };
        (mutant["status"].as_str().unwrap().to_owned(), mutant["covered_by"].as_array().unwrap().len())
    };
    let (survived, killed) = (|tests| ("survived".to_owned(), tests), |tests| ("killed".to_owned(), tests));
    let calls = |name: &str| format!("@Test public void {name}() {{ Code.size(2); }}");
    other("x");
    test("OldTest", &format!("@Test public void one() throws Exception {{ {stamps} assertEquals(1, Code.size(1)); }}"));
    test("NewTest", &calls("first"));
    assert_eq!(status(), survived(2));

    let before = last_run();
    test("NewTest", &(calls("first") + &calls("second")));
    assert_eq!(status(), survived(3));
    test("NewTest", "@Test public void elsewhere() {}");
    assert_eq!(status(), survived(1));
    assert_eq!(last_run(), before);

    // Only the mutant calls this.
    other("-x");
    assert_eq!(status(), killed(1));
    assert_ne!(last_run(), before);
    other("x % 9");
    assert_eq!(status(), survived(1));
    let before = last_run();
    test("NewTest", "@Test public void large() { assertEquals(10, Code.size(10)); }");
    assert_eq!((status(), last_run()), (killed(2), before));
}
