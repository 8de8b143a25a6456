//! Code that a test reaches only outside a worker's own class loader meets the mutants too.

use mutility::execute::Status::{Killed, NoCoverage, Survived};

use crate::fixture::{Fixture, JUNIT_4, JUNIT_5};

const CODE: &str = "public class Code {
    public static void main(String[] words) { spare(); System.out.print(total()); }
    public static int total() { return 10 + 2; }
    static int spare() { return 5; }
    static int unused() { return 7; }
}";
const FOLDER: &str = "new java.io.File(Code.class.getProtectionDomain().getCodeSource().getLocation().toURI())";

#[test]
fn a_child_jvm_runs_the_mutant_whichever_way_it_finds_the_classes() {
    for classpath in ["System.getProperty(\"java.class.path\")".to_owned(), format!("{FOLDER}.getPath()")] {
        let test = format!(
            "public class CodeTest {{ @Test public void prints() throws Exception {{
                ProcessBuilder java = new ProcessBuilder(System.getProperty(\"java.home\") + \"/bin/java\", \"-cp\", {classpath}, \"a.Code\");
                java.environment().clear();
                assertEquals(\"12\", new String(java.redirectErrorStream(true).start().getInputStream().readAllBytes()));
            }} }}"
        );
        let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", &test)]);
        fixture.assert_verdicts(&[("10 + 2", "10 - 2", Killed), ("5", "6", Survived), ("7", "8", NoCoverage)]);
        assert!(fixture.warnings.lock().unwrap()[0].contains("runs the project's code in another process"));
    }
}

#[test]
fn a_class_loader_that_is_given_the_folder_finds_the_mutant() {
    let test = format!(
        "public class CodeTest {{ @Test public void loads() throws Exception {{
            ClassLoader loader = new java.net.URLClassLoader(new java.net.URL[] {{ {FOLDER}.toURI().toURL() }}, null);
            assertEquals(12, loader.loadClass(\"a.Code\").getMethod(\"total\").invoke(null));
        }} }}"
    );
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", &test)]);
    fixture.assert_verdicts(&[("10 + 2", "10 - 2", Killed), ("10 + 2", "2 + 10", Survived), ("7", "8", NoCoverage)]);
}

#[test]
fn a_process_that_runs_none_of_the_code_costs_no_jvm_of_its_own() {
    let test = "public class CodeTest { @Test public void adds() throws Exception {
        assertEquals(Code.total(), new ProcessBuilder(\"sh\", \"-c\", \"exit 12\").start().waitFor());
    } }";
    let fixture = Fixture::new(JUNIT_4, CODE, &[("CodeTest", test)]);
    fixture.assert_verdicts(&[("10 + 2", "10 - 2", Killed), ("5", "6", NoCoverage)]);
    assert_eq!(*fixture.warnings.lock().unwrap(), [""; 0]);
}

#[test]
fn a_test_that_skips_itself_only_under_our_class_loader_still_meets_the_mutants() {
    let test = |assume: &str| {
        format!(
            "public class CodeTest {{
                @Test public void adds() {{ {assume}(Code.class.getClassLoader() == ClassLoader.getSystemClassLoader()); assertEquals(12, Code.total()); }}
                @Test public void never() {{ {assume}(false); Code.spare(); }}
            }}"
        )
    };
    for (junit, assume) in [(JUNIT_4, "Assume.assumeTrue"), (JUNIT_5, "Assumptions.assumeTrue")] {
        let fixture = Fixture::new(junit, CODE, &[("CodeTest", &test(assume))]);
        fixture.assert_verdicts(&[("10 + 2", "10 - 2", Killed), ("5", "6", NoCoverage)]);
    }
}

#[test]
fn a_child_jvm_that_cannot_run_woven_classes_meets_every_mutant() {
    let test = format!(
        "public class CodeTest {{ @Test public void prints() throws Exception {{
            java.nio.file.Path alone = java.nio.file.Files.createTempDirectory(\"alone\");
            java.nio.file.Files.copy({FOLDER}.toPath().resolve(\"a/Code.class\"), java.nio.file.Files.createDirectory(alone.resolve(\"a\")).resolve(\"Code.class\"));
            Process java = new ProcessBuilder(System.getProperty(\"java.home\") + \"/bin/java\", \"-cp\", alone.toString(), \"a.Code\").start();
            assertEquals(\"12\", new String(java.getInputStream().readAllBytes()));
        }} }}"
    );
    Fixture::new(JUNIT_4, CODE, &[("CodeTest", &test)])
        .assert_verdicts(&[("10 + 2", "10 - 2", Killed), ("5", "6", Survived)]);
}
