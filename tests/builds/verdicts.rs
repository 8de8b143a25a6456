//! Mutants are judged as the build would judge them.

use std::process::Command;

use mutility::Stop;
use mutility::execute::Status::{Killed, NoCoverage, Survived};
use mutility::project::{self, BuildOptions};

use crate::common::{Ended, in_cache, installed, jdk_home, mutant};
use crate::scratch::{Scratch, assert_verdicts, ended, strings};

#[test]
fn a_reactor_with_generators_modules_agents_spring_and_testng_is_judged_on_two_jdks() {
    let home = format!("<configuration><jdkHome>{}</jdkHome></configuration>", jdk_home(25).display());
    let scratch = Scratch::of("maven-bank");
    let toolchain = format!("<toolchain><type>jdk</type><provides><version>25</version></provides>{home}</toolchain>");
    scratch.write("bank/toolchains.xml", &format!("<toolchains>{toolchain}</toolchains>"));
    let options = BuildOptions { build_args: strings(["-Pquick", "-t", "toolchains.xml"]), ..BuildOptions::default() };
    let layout = project::locate(&scratch.root.join("bank"), &options).unwrap();
    let project = project::build(&layout, &options, &Stop::default()).unwrap();
    assert_eq!(project.warnings, [""; 0]);
    assert_eq!(project.surroundings, ["ledger", "rates"].map(|name| scratch.root.join(name)));
    assert!(layout.read_sources().0.iter().all(|(_, source)| !source.path().ends_with("LabelsImpl.java")));

    assert_verdicts(
        &project,
        &[
            // JDK 25, Lombok, and Mockito's agent. The test of the boundary is not in the profile.
            ("Account", "getCents() - fees.fee()", "getCents() + fees.fee()", Killed, "AccountTest#paysAMockedFee"),
            ("Account", "euros * 100", "euros / 100", Killed, "AccountTest#paysAMockedFee"),
            ("Account", "euros < 0", "euros <= 0", Survived, ""),
            ("Fees", "25", "0", Killed, "AccountTest#findsTheModulesService"),
            // The module has a name, and a provider that only the module path accepts.
            ("Fees", "name.length()", "0", Killed, "AccountTest#findsTheModulesService"),
            ("Labels", "cents / 100", "cents * 100", Killed, "AccountTest#isLabelledByGeneratedCode"),
            // All this runs once, when the first test starts Spring's context.
            ("Teller", "desks.add(name);", "", Killed, "LimitTest#opensADesk"),
            ("Teller", "Hello", "", Killed, "WelcomeTest#greets"),
            ("Teller", "new ArrayList<>()", "new java.util.LinkedList<>()", Survived, ""),
            ("Ledger", "income * 2", "income / 2", Killed, "LimitTest#hasALimit"),
            // This one is compiled alone, so Spring Boot must not hold on to the application's first class.
            (
                "App",
                "Long branches() { return 3L; }",
                "Long offices() { return 4L; }",
                Killed,
                "WelcomeTest#hasBranches",
            ),
            // A suite file's parameters, packages and groups, in a module outside the root.
            (
                "Ledger",
                "Files.readString(rates)",
                "(Files.deleteIfExists(rates) + \"\")",
                Killed,
                "LedgerCheck#paysInterest",
            ),
            ("Ledger", "rate / 100", "rate / 99", Survived, ""),
            ("Ledger", "7", "0", NoCoverage, ""),
        ],
    );
    assert!(scratch.root.join("rates/today.txt").exists());
}

#[test]
fn java_beside_groovy_and_a_gathering_processor_is_judged_with_gradle_8() {
    let scratch = Scratch::of("gradle-groovy");
    let gradle = installed("GRADLE_8_HOME", [in_cache("gradle-8")]).join("bin/gradle");
    scratch.write("gradlew", &format!("exec '{}' \"$@\"", gradle.display()));
    let project = scratch.build(&BuildOptions::default()).unwrap();
    let [warning] = &project.warnings[..] else { panic!("{:?}", project.warnings) };
    assert!(warning.starts_with("indexer: the build is not run again for mutants of an annotation processor"));
    assert_eq!(scratch.mutated(), ["Indexer.java", "Keeper.java", "Lion.java", "Zebra.java"]);
    let mut changes = [
        ("Keeper", "lions * Menu.portion()", "lions + Menu.portion()", Killed, "ZooTest#ordersMeat"),
        ("Lion", "meals < Index.size", "meals > Index.size", Killed, "ZooTest#feeds"),
        ("Lion", "meals < Index.size", "meals <= Index.size", Survived, ""),
        // This one is compiled alone, which must not make the index forget the other classes.
        ("Lion", "static boolean", "static final boolean", Survived, ""),
    ];
    assert_eq!(assert_verdicts(&project, &changes), 0);
    assert_eq!(assert_verdicts(&scratch.build(&BuildOptions::default()).unwrap(), &changes), 4);

    // Stored verdicts depend on Groovy code too.
    scratch.edit("src/main/groovy/zoo/Menu.groovy", "Keeper.meat(lions)", "Keeper.meat(lions) ? 12 : 0");
    (changes[0].3, changes[0].4) = (Survived, "");
    assert!(assert_verdicts(&scratch.build(&BuildOptions::default()).unwrap(), &changes) < 4);
}

#[test]
fn java_beside_kotlin_is_judged_by_kotlin_tests_and_a_rewritten_source_is_named() {
    let scratch = Scratch::of("maven-kotlin");
    scratch.write(".mvn/maven.config", "-Dmaven.ext.class.path=own.jar");
    scratch.write("mvnw", "echo \"$@\" > ../arguments; echo >> src/main/java/tea/Pot.java; exec mvn \"$@\"");
    let project = scratch.build(&BuildOptions::default()).unwrap();
    let [warning] = &project.warnings[..] else { panic!("{:?}", project.warnings) };
    assert!(warning.starts_with("src/main/java/tea/Pot.java changed while Maven ran"), "{warning}");
    assert!(scratch.mentions("maven.ext.class.path=own.jar:/", "../arguments"));
    assert_eq!(scratch.mutated(), ["Pot.java"]);
    assert_verdicts(
        &project,
        &[
            ("Pot", "cups * Leaves", "cups + Leaves", Killed, "PotTest#orders a cup for the pot"),
            ("Pot", "degrees >= 80", "degrees < 80", Killed, "PotTest#boils (nearly)"),
            ("Pot", "degrees >= 80", "degrees > 80", Survived, ""),
        ],
    );
}

#[test]
fn test_classes_keep_their_forks_and_woven_classes_and_missing_tests_withhold_verdicts() {
    let scratch = Scratch::of("maven-aspects");
    let mut maven = Command::new("mvn");
    maven.args(["-B", "-q", "-Pexpress", "test"]).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    ended(maven.current_dir(&scratch.root)).exits(0);

    let run = |flags| ended(&mut scratch.mutility(&format!("run --operators math --max-survivors 9{flags}")));
    let all = run("").exits(1).warns("2 mutants could not be tested as in the build");
    let all = all.warns("rewrites the classes of src/main/java/post/Counter.java after javac");
    assert!(!all.err.contains("mutility ran"), "{}", all.err);
    let all = all.warns("post.ZoneTest runs other code in a shared JVM");
    let result = all.warns("the build ran post.ExpressTest, which mutility did not").json();
    let texts = ["Postage.base(grams) - 1", "grams - 2", "code - 3", "grams - 5"];
    let verdicts = texts.map(|text| mutant(&result, text)).map(|it| it.get("reason").unwrap_or(&it["status"]));
    assert_eq!(verdicts, ["rewritten", "killed", "killed", "missing_tests"]);

    let chosen = run(" --exclude-test ExpressTest --exclude **/Counter.java").exits(0).json();
    assert_eq!(mutant(&chosen, "grams - 5")["status"], "no_coverage");

    std::fs::remove_file(scratch.root.join("target/surefire-reports/TEST-post.ZoneTest.xml")).unwrap();
    run("").warns("mutility ran post.ZoneTest, which the build's reports in target/surefire-reports lack");
}

#[test]
fn a_reactor_is_judged_on_jdk_8_and_an_edit_to_another_modules_test_reruns_only_its_mutants() {
    let scratch = Scratch::of("maven-java-8");
    let home = jdk_home(8);
    let run = || {
        let mut mutility = Command::new(env!("CARGO_BIN_EXE_mutility"));
        mutility.args(["run", "--jobs=1", "--operators=math,conditionals-boundary", "--format=json"]);
        let ended = Ended::from(mutility.current_dir(&scratch.root).env("JAVA_HOME", &home).output().unwrap()).exits(0);
        assert!(!ended.err.contains("warning"), "{}", ended.err);
        let result = ended.json();
        let status = |replacement| mutant(&result, replacement)["status"].as_str().unwrap().to_owned();
        (["a - b", "age > 18"].map(status), ended)
    };
    assert_eq!(run().0, ["killed", "survived"]);
    let (statuses, rerun) = run();
    assert_eq!(statuses, ["killed", "survived"]);
    rerun.warns("reusing 2 stored verdicts");

    scratch.edit("app/src/test/java/app/GaugeTest.java", "isAdult(40)", "isAdult(18)");
    let (statuses, edited) = run();
    assert_eq!(statuses, ["killed", "killed"]);
    edited.warns("reusing 1 stored verdict.");
}

#[test]
fn mutants_that_are_compiled_alone_on_jdk_8_take_effect_and_leave_the_others_be() {
    let scratch = Scratch::of("maven-java-8");
    let fields = "public static final int HOURS = 6 * 4;\npublic static final int SPARE = 7 * 3;";
    let methods = "public static int hours() { return HOURS; }\npublic static int twice(int n) { return n * 2; }";
    scratch.write(
        "core/src/main/java/core/Day.java",
        &format!("package core;\npublic class Day {{\n{fields}\n{methods}\n}}"),
    );
    let checks = "assertEquals(24, core.Day.hours()); assertEquals(6, core.Day.twice(3));";
    scratch.edit("app/src/test/java/app/GaugeTest.java", "assertEquals(5,", &format!("{checks} assertEquals(5,"));

    let mut mutility = Command::new(env!("CARGO_BIN_EXE_mutility"));
    mutility.args(["run", "--jobs=1", "--operators=math", "--no-filter=constant-field", "--format=json"]);
    mutility.current_dir(&scratch.root).env("JAVA_HOME", jdk_home(8));
    let result = Ended::from(mutility.output().unwrap()).exits(0).json();
    let statuses = ["6 / 4", "7 / 3", "n / 2", "a - b"].map(|replacement| &mutant(&result, replacement)["status"]);
    assert_eq!(statuses, ["killed", "survived", "killed", "killed"]);
}
