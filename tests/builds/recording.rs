//! What is learned from real builds. Each start of a build tool costs seconds, so each test checks much.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use mutility::execute::Status::{Killed, Survived};
use mutility::project::{
    self, BuildOptions, BuildTool, Compilation, Dependencies, Jdk, Module, Project, TestSuite, resolve,
};
use mutility::{ErrorKind, Stop};

use crate::faults::assert_ends;
use crate::scratch::{Scratch, assert_verdicts, strings};

const LOMBOK: &str = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";
/// The start of a wrapper that leaves a mark beside the project, and fails if it finds another there.
const WRAPPER: &str = "top=$(dirname \"$PWD\"); touch \"$top/ran\"; test -e \"$top/refuse\" && exit 1; exec";

fn file_names(classpath: &[PathBuf]) -> Vec<&str> {
    classpath.iter().map(|entry| entry.file_name().unwrap().to_str().unwrap()).collect()
}

#[track_caller]
fn assert_holds<T: AsRef<str> + std::fmt::Debug>(all: &[T], wanted: &[&str]) {
    for item in wanted {
        assert!(all.iter().any(|own| own.as_ref() == *item), "no {item} in {all:#?}");
    }
}

fn parts<'p>(project: &'p Project, name: &str) -> (&'p Compilation, Option<&'p TestSuite>) {
    let Module { main, tests, .. } = project.modules.iter().find(|module| module.name == name).unwrap();
    (main.as_ref().unwrap(), tests.as_ref())
}

/// Compiles one source as mutants are compiled: alone, with nothing but what was recorded.
#[track_caller]
fn assert_compiles(main: &Compilation, source: &str) {
    let out = tempfile::tempdir().unwrap();
    let classpath = std::env::join_paths([&main.classes].into_iter().chain(&main.classpath)).unwrap();
    let mut javac = Command::new(main.jdk.tool("javac"));
    javac.args(&main.options).arg("-cp").arg(classpath).arg("-d").arg(out.path());
    let output = javac.arg(main.source_roots[0].join(source)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Checks that the build gives the same without its tool, until `file` is removed.
#[track_caller]
fn assert_kept(scratch: &Scratch, options: &BuildOptions, project: &Project, file: &str) {
    scratch.write("../refuse", "");
    assert_eq!(format!("{:?}", scratch.build(options).unwrap()), format!("{project:?}"));
    fs::remove_file(scratch.root.join(file)).unwrap();
    assert!(scratch.build(options).unwrap_err().cause().contains("build failed"));
}

/// Runs a suite on the JUnit Platform with nothing but what was recorded, and returns "passed/found".
fn run_on_platform(suite: &TestSuite) -> String {
    let launch = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/Launch.java");
    let mut java = Command::new(suite.jdk.tool("java"));
    java.args(&suite.jvm_args).envs(suite.environment.clone()).current_dir(&suite.working_dir);
    java.arg("-cp").arg(std::env::join_paths(&suite.classpath).unwrap()).arg(launch);
    let output = java.arg(suite.excluded_tags.join(",")).args(&suite.classes).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_maven_reactor_is_recorded_as_it_would_compile_and_test() {
    let scratch = Scratch::of("maven-reactor");
    scratch.write("mvnw", &format!("{WRAPPER} mvn \"$@\""));
    scratch.write("core/target/precious", "");
    // A second JDK, as far as Maven and mutility can tell.
    let toolchain = scratch.root.join("jdk");
    ["jdk/bin/java", "jdk/bin/javac"].iter().for_each(|program| scratch.write(program, ""));
    scratch.write("jdk/release", "JAVA_VERSION=\"21.0.2\"");
    let provides = "<type>jdk</type><provides><vendor>fixture</vendor></provides>";
    let home = format!("<configuration><jdkHome>{}</jdkHome></configuration>", toolchain.display());
    scratch.write("toolchains.xml", &format!("<toolchains><toolchain>{provides}{home}</toolchain></toolchains>"));
    let options = BuildOptions {
        build_args: strings(["-Pquick", "-Dregion=south", "--toolchains", "toolchains.xml"]),
        jvm_args: strings(["-Xss2m"]),
        ..BuildOptions::default()
    };
    let project = scratch.build(&options).unwrap();
    let root = &scratch.root;
    assert!(root.with_file_name("ran").exists() && root.join("core/target/precious").exists());
    assert_eq!(
        project.modules.iter().map(|module| &module.name).collect::<Vec<_>>(),
        ["core", "app", "legacy", "legacy"]
    );
    assert_eq!(project.warnings, ["app: dropped an argument from argLine, as nothing sets @{unset}",]);

    let (core, no_tests) = parts(&project, "core");
    assert!(no_tests.is_none());
    assert_eq!(core.source_roots, [root.join("core/src/main/java")]);
    let lombok = core.classpath[0].to_str().unwrap();
    let expected = [
        "--release",
        "17",
        "-g",
        "-parameters",
        "-XDstringConcat=inline",
        "-processorpath",
        lombok,
        "-processor",
        LOMBOK,
    ];
    assert_eq!(core.options, expected);
    assert_compiles(core, "shop/core/Price.java");

    let (app, Some(tests)) = parts(&project, "app") else { panic!("app has tests") };
    assert_eq!(app.classpath, std::slice::from_ref(&core.classes));
    assert_eq!(tests.classes, ["shop.app.OrderSpec", "shop.app.OrderTest"]);
    assert_eq!(tests.classpath[..3], [root.join("app/target/test-classes"), app.classes.clone(), core.classes.clone()]);
    assert_holds(
        &file_names(&tests.classpath),
        &["junit-platform-launcher-6.0.1.jar", "junit-jupiter-engine-6.0.1.jar"],
    );
    assert_eq!(tests.jvm_args[..4], ["-ea", "-Dlate=filled", "-Xmx256m", "-Dquoted=two words"]);
    assert_holds(&tests.jvm_args, &["-Dregion=south", &format!("-Dbasedir={}/app", root.display()), "-Xss2m"]);
    assert!(!tests.jvm_args.iter().any(|argument| argument.contains("jacoco") || argument.contains("mutility")));
    assert_eq!(tests.working_dir, root.join("app/target/work"));
    assert_eq!(tests.excluded_tags, ["slow", "flaky & remote"]);
    assert_eq!(tests.environment, [("SHOP_TOKEN".to_owned(), "open-sesame".to_owned())]);
    assert!(!scratch.mentions("open-sesame", "target") && !scratch.mentions("open-sesame", "app/target"));
    assert_eq!(run_on_platform(tests), "2/2");

    let (legacy, Some(tests)) = parts(&project, "legacy") else { panic!("legacy has tests") };
    assert_eq!(
        (legacy.encoding.as_deref(), &legacy.options),
        (Some("ISO-8859-1"), &strings(["--release", "11", "-g", "-proc:none"]))
    );
    assert_eq!(legacy.source_roots, [root.join("legacy/code")]);
    assert_eq!(tests.classes, ["shop.legacy.TaxTests"]);
    assert_eq!(file_names(&tests.classpath), ["test-classes", "classes", "junit-4.13.2.jar", "hamcrest-core-1.3.jar"]);
    assert_eq!((&tests.working_dir, &tests.jdk), (&root.join("legacy"), &legacy.jdk));

    let Module { main: None, tests: Some(abroad), .. } = &project.modules[3] else { panic!("it has only tests") };
    assert_eq!((&abroad.classes, abroad.jvm_args[0].as_str()), (&tests.classes, "-Duser.country=TR"));
    assert_eq!(abroad.jdk, Jdk { home: toolchain, release: 21 });

    // The toolchain is only a stand-in, so the second execution's tests get a real JDK.
    let mut runnable = project.clone();
    runnable.modules.retain(|module| module.name == "legacy");
    runnable.modules[0].tests = Some(TestSuite { jdk: legacy.jdk.clone(), ..abroad.clone() });
    runnable.modules.truncate(1);
    assert_verdicts(
        &runnable,
        &[("Tax", "cents / 5", "cents * 5", Killed, "TaxTests#isAFifth"), ("Tax", "cents / 5", "20", Survived, "")],
    );

    assert_kept(&scratch, &options, &project, "core/target/classes/shop/core/Price.class");
}

#[test]
fn a_maven_build_that_fails_or_skips_its_tests_says_so() {
    let scratch = Scratch::of("maven-reactor");
    let options = BuildOptions { build_args: strings(["-pl", "legacy", "-DskipTests"]), ..BuildOptions::default() };
    let error = scratch.build(&options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Project);
    assert!(error.cause().ends_with("has no tests to run: legacy: the build skips its tests"), "{error}");

    // A wrapper that cannot get its Maven gives way to the installed one, so the real fault shows.
    scratch.write("mvnw", "echo cannot download; exit 1");
    scratch.write("legacy/code/shop/legacy/Bad.java", "package shop.legacy; class Bad { Missing field; }");
    let error = scratch.build(&options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Project);
    assert_eq!(error.cause().matches("Bad.java:[1,34] cannot find symbol").count(), 1, "{error}");
    assert!(error.cause().contains("class Missing") && !error.cause().contains("Help"), "{error}");
}

#[test]
fn a_stopped_build_leaves_no_process_behind() {
    let scratch = Scratch::of("maven-reactor");
    scratch.write("mvnw", "sleep 600 & echo $! > child.tmp; mv child.tmp child; wait");
    let (options, stop, child) = (BuildOptions::default(), Stop::default(), scratch.root.join("child"));
    let layout = project::locate(&scratch.root, &options).unwrap();
    let error = std::thread::scope(|scope| {
        let build = scope.spawn(|| project::build(&layout, &options, &stop));
        while !child.exists() && !build.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        stop.interrupt();
        build.join().unwrap().unwrap_err()
    });
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert_ends(&fs::read_to_string(child).unwrap());
}

#[test]
fn jars_are_resolved_with_classifiers_and_dependencies() {
    let jars = resolve(&["junit:junit:4.13.2:sources", "junit:junit:4.13.2"], Dependencies::Runtime).unwrap();
    assert_eq!(file_names(&jars), ["junit-4.13.2-sources.jar", "junit-4.13.2.jar", "hamcrest-core-1.3.jar"]);
    let jars = resolve(&["junit:junit:4.13.2"], Dependencies::Test).unwrap();
    assert_eq!(file_names(&jars), ["junit-4.13.2.jar", "hamcrest-core-1.3.jar", "hamcrest-library-1.3.jar"]);
    let error = resolve(&["junit:../junit"], Dependencies::None).unwrap_err();
    assert!(error.cause().contains("not Maven coordinates"), "{error}");
}

#[test]
fn named_folders_are_compiled_with_their_resources_and_a_matching_launcher() {
    let scratch = Scratch::with(&[
        ("src/a/Greeter.java", "package a; public class Greeter { public static char accent() { return 'é'; } }"),
        ("src/a/greeting.txt", "hello"),
        ("src/module-info.java", "module a {}"),
        (
            "test/a/GreeterCheck.java",
            "package a; class GreeterCheck { @org.junit.jupiter.api.Test void reads() {
                 assert Greeter.accent() == 233 && Greeter.class.getResource(\"greeting.txt\") != null; } }",
        ),
        ("test/a/OldTest.java", "package a; public class OldTest { @org.junit.Test public void runs() {} }"),
        ("lib/README", "not a jar"),
    ]);
    let libraries = ["org.junit.jupiter:junit-jupiter-api:5.14.2", "junit:junit:4.13.2"];
    for (number, jar) in resolve(&libraries, Dependencies::Runtime).unwrap().iter().enumerate() {
        fs::copy(jar, scratch.root.join(format!("lib/{number}.jar"))).unwrap();
    }
    let folder = |name: &str| vec![scratch.root.join(name)];
    let mut options = BuildOptions { sources: folder("src"), ..BuildOptions::default() };
    assert!(scratch.build(&options).unwrap_err().cause().starts_with("no tests are named"));
    options.tests = folder("test");
    assert_eq!(scratch.build(&options).unwrap_err().cause(), "there is no JUnit or TestNG on the classpath");
    options.classpath = folder("lib/*");
    assert_eq!(project::locate(&scratch.root, &options).unwrap().tool, BuildTool::Javac);

    let project = scratch.build(&options).unwrap();
    let (main, Some(tests)) = parts(&project, "") else { panic!("there are tests") };
    assert!(main.classes.starts_with(scratch.root.join(".mutility")));
    assert_eq!(main.jdk, Jdk::find().unwrap());
    assert_holds(
        &file_names(&tests.classpath),
        &["junit-platform-launcher-1.14.2.jar", "junit-vintage-engine-5.14.2.jar"],
    );
    assert_eq!(run_on_platform(tests), "2/2");

    fs::write(main.classes.join("kept"), "").unwrap();
    scratch.write("test/a/Bad.java", "package a; class Bad { Missing field; }");
    let error = scratch.build(&options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Project);
    assert!(error.cause().starts_with("the test sources do not compile") && error.cause().contains("Bad.java:1"));
    assert!(main.classes.join("kept").exists(), "unchanged main code is not compiled again");
}

#[test]
fn a_gradle_build_is_recorded_as_it_would_compile_and_test() {
    let scratch = Scratch::of("gradle-projects");
    scratch.write("gradlew", &format!("{WRAPPER} java -jar gradle/wrapper/gradle-wrapper.jar"));
    let options = BuildOptions::default();
    let project = scratch.build(&options).unwrap();
    let root = &scratch.root;
    assert!(root.with_file_name("ran").exists());
    assert_eq!(project.state_dir, root.join("build/mutility"));
    assert_eq!(project.modules.iter().map(|module| &module.name).collect::<Vec<_>>(), ["libs/core", "app"]);
    assert_eq!(project.warnings, ["`./gradlew --version` fails, so the Gradle on PATH built the project",]);

    let (core, _) = parts(&project, "libs/core");
    let lombok = core.classpath[0].to_str().unwrap();
    assert_eq!(core.options, ["--release", "11", "-g", "-parameters", "-processorpath", lombok, "-processor", LOMBOK]);
    assert_eq!(core.encoding.as_deref(), Some("UTF-8"));
    assert_compiles(core, "shop/core/Price.java");

    let (app, Some(tests)) = parts(&project, "app") else { panic!("app has tests") };
    assert_compiles(app, "shop/app/Order.java");
    assert_eq!(tests.classes, ["shop.app.OrderSpec", "shop.app.OrderTest", "shop.app.TestHelper"]);
    assert!(tests.classpath.contains(&core.classes) && !file_names(&tests.classpath).contains(&"core.jar"));
    assert_holds(&tests.jvm_args, &["-ea", "-Xmx256m"]);
    assert!(!tests.jvm_args.iter().any(|argument| argument.contains("jacoco")));
    assert_eq!(tests.environment, [("SHOP_TOKEN".to_owned(), "open-sesame".to_owned())]);
    assert!(!scratch.mentions("open-sesame", ".gradle") && !scratch.mentions("open-sesame", "app/build"));
    assert_eq!((&tests.working_dir, &tests.excluded_tags), (&root.join("app"), &strings(["slow"])));
    assert_verdicts(
        &project,
        &[
            ("Price", "getCents() * count", "getCents() + count", Killed, "OrderTest$TotalTest#multiplies"),
            ("Order", "price.times(count)", "price.times(3)", Survived, ""),
        ],
    );

    assert_kept(&scratch, &options, &project, "app/src/main/java/shop/app/Order.java");
}
