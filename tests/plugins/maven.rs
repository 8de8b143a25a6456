//! The Maven plug-in.

use std::path::PathBuf;
use std::process::Command;

use crate::common::{GAUGE, Project, commit, files, gauge_test, id, in_cache, installed, jdk_home, mutant, mutants};
use crate::setup::{STALL, VERSION, assert_stops_on, build, copy_of, edit, ended, on_path, result, verdicts};

const CORE_TEST: &str = "core/src/test/java/demo/GaugeTest.java";

fn maven_39() -> PathBuf {
    installed("MAVEN_39_HOME", [in_cache("maven-3.9")]).join("bin/mvn")
}

fn maven_4() -> PathBuf {
    installed("MAVEN_4_HOME", [in_cache("maven-4")]).join("bin/mvn")
}

/// A word such as `:run` is a goal of the plug-in.
fn mvn(program: PathBuf, project: &Project, words: &str) -> Command {
    let words = format!("--batch-mode {words}").replace(" :", &format!(" mutility:mutility-maven-plugin:{VERSION}:"));
    build(&program, project, &words)
}

/// Two modules whose parent has `plugins` in its build. Only a test of `app` reaches `Gauge.area`, in `core`.
fn reactor(plugins: &str) -> Project {
    let project = Project::empty();
    let pom = |body: &str| {
        format!("<project xmlns='http://maven.apache.org/POM/4.0.0'><modelVersion>4.0.0</modelVersion>{body}</project>")
    };
    let named = |name: &str| format!("<groupId>demo</groupId><artifactId>{name}</artifactId><version>1</version>");
    let pinned = [("resources", "3.3.1"), ("compiler", "3.14.1"), ("surefire", "3.5.4"), ("jar", "3.4.2")].map(
        |(name, version)| {
            format!("<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>")
        },
    );
    let (parent, pinned) = (named("parent"), pinned.concat());
    project.write(
        "pom.xml",
        pom(&format!(
            "{parent}<packaging>pom</packaging><modules><module>app</module><module>core</module></modules>
            <properties><maven.compiler.release>17</maven.compiler.release>
              <mutility.version>{VERSION}</mutility.version>
              <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
            <dependencies><dependency>
              <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope>
            </dependency></dependencies>
            <build><plugins>{pinned}{plugins}</plugins></build>"
        )),
    );
    let module =
        |name: &str, more: &str| pom(&format!("<parent>{parent}</parent><artifactId>{name}</artifactId>{more}"));
    project.write("core/pom.xml", module("core", ""));
    project.write(
        "app/pom.xml",
        module("app", &format!("<dependencies><dependency>{}</dependency></dependencies>", named("core"))),
    );
    project.write("core/src/main/java/demo/Gauge.java", GAUGE);
    project.write(CORE_TEST, gauge_test(""));
    project.write(
        "app/src/main/java/app/Room.java",
        "package app; class Room { static int size() { return demo.Gauge.area(\"m²\", 7 - 4, 2); } }",
    );
    project.write(
        "app/src/test/java/app/RoomTest.java",
        "package app; public class RoomTest { @org.junit.Test public void size() { assert Room.size() == 6; } }",
    );
    project.write("mutility.toml", "operators = 'math,conditionals-boundary'\njobs = 1\n");
    project
}

fn bound(goals: &str, more: &str) -> String {
    format!(
        "<plugin><groupId>mutility</groupId><artifactId>mutility-maven-plugin</artifactId>
           <version>${{mutility.version}}</version>{more}
           <executions><execution><goals>{goals}</goals></execution></executions></plugin>"
    )
}

fn declare_jdk_25(project: &Project, provides: &str) {
    let home = format!("<configuration><jdkHome>{}</jdkHome></configuration>", jdk_home(25).display());
    let toolchain = format!("<toolchain><type>jdk</type><provides>{provides}</provides>{home}</toolchain>");
    project.write("toolchains.xml", format!("<toolchains>{toolchain}</toolchains>"));
}

const ALL: [&str; 5] =
    ["7 + 4: killed", "a - b: killed", "age > 18: survived", "width / height: killed", "width >= 0: survived"];

#[test]
fn an_unedited_reactor_is_compiled_and_judged_once_with_its_profiles_and_toolchains() {
    let project = copy_of("maven-reactor");
    declare_jdk_25(&project, "<vendor>fixture</vendor>");
    let on_25 = "assertEquals(25, Runtime.version().feature()); assertEquals(20,";
    edit(&project, "legacy/src/test/java/shop/legacy/TaxTests.java", "assertEquals(20,", on_25);
    edit(
        &project,
        "legacy/pom.xml",
        "<executions>",
        "<executions><execution><id>default-test</id><phase>none</phase></execution>",
    );
    project.write(
        "core/src/main/java/shop/core/Unused.java",
        "package shop.core; class Unused { int of(int a) { return a % 2; } }",
    );
    let usual = ":run -Pquick -t toolchains.xml -Dmutility.operators=math -Dmutility.jobs=1 -Dmutility.maxSurvivors=0 \
                 -Dmutility.format=json=result.json -Dpassword=hunter2hunter2";

    let run = ended(mvn(on_path("mvn"), &project, usual)).exits(1).prints("[INFO] Running the tests without mutants");
    let run = run.prints("on project legacy: gate failed: 1 mutant went undetected, more than --max-survivors 0");
    assert_eq!(run.out.matches("[INFO] Judged 3 mutants").count(), 1, "{}", run.out);
    let expected = ["a * 2: no_coverage", "cents * 5: killed", "getCents() / count: killed"];
    assert_eq!(verdicts(&result(&project, "result.json")), expected);
    for file in files(&project.path("target")) {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("hunter2") && !text.contains("open-sesame"), "{}", file.display());
    }

    ended(mvn(on_path("mvn"), &project, &format!("{usual} -pl legacy --offline"))).exits(0).prints("gate passed");
    assert_eq!(verdicts(&result(&project, "result.json")), ["cents * 5: killed"]);
}

#[test]
fn bound_to_verify_it_runs_after_the_last_module_and_compiles_nothing_again() {
    let configuration =
        "<configuration><maxSurvivors>1</maxSurvivors><format><it>json=result.json</it></format></configuration>";
    let project = reactor(&bound("<goal>run</goal>", configuration));
    let run = ended(mvn(maven_4(), &project, "verify -T2")).exits(1).prints("more than --max-survivors 1");
    assert_eq!((run.out.matches("Judged 5 mutants").count(), run.out.matches(">>>").count()), (1, 0), "{}", run.out);
    assert_eq!(verdicts(&result(&project, "result.json")), ALL);

    let skipped = ended(mvn(maven_39(), &project, "verify -DskipTests")).exits(0).prints("mutility is skipped");
    assert!(!skipped.out.contains("Judged") && !skipped.out.contains("is unknown for plugin"), "{}", skipped.out);
}

#[test]
fn bound_in_the_parent_alone_it_covers_the_modules_and_a_property_replaces_the_configuration() {
    let more = "<inherited>false</inherited><configuration><failUnder>100</failUnder></configuration>";
    let project = reactor(&bound("<goal>run</goal><goal>report</goal>", more));
    let words = "verify -Dmutility.failUnder=60 -Dmutility.format=json=result.json";
    let run = ended(mvn(maven_39(), &project, words)).exits(0);
    assert_eq!(run.out.matches("gate passed").count(), 2, "{}", run.out);
    let first = result(&project, "result.json");
    assert_eq!(verdicts(&first), ALL);

    let survivor = id(mutant(&first, "age > 18"));
    let words = format!(":suggest -Dmutility.mutant={survivor} -Dmutility.write");
    ended(mvn(maven_39(), &project, &words)).exits(0).prints("Added 1 test to 1 file");
    assert!(String::from_utf8_lossy(&project.read(CORE_TEST)).contains("isAdult(18)"));
}

#[test]
fn a_failing_test_is_localized_on_the_jdk_that_the_toolchains_plugin_chose() {
    let project = reactor(
        "<plugin><artifactId>maven-toolchains-plugin</artifactId><version>3.2.0</version>
           <executions><execution><goals><goal>toolchain</goal></goals></execution></executions>
           <configuration><toolchains><jdk><version>25</version></jdk></toolchains></configuration></plugin>",
    );
    declare_jdk_25(&project, "<version>25</version>");
    project.write(CORE_TEST, gauge_test("@Test public void jdk() { assertEquals(25, Runtime.version().feature()); }"));
    edit(&project, "core/src/main/java/demo/Gauge.java", "a + b", "a - b");
    let words = ":localize -t toolchains.xml -Dmutility.format=json=result.json";
    ended(mvn(maven_4(), &project, words)).exits(0);
    let text = String::from_utf8(project.read("result.json")).unwrap();
    assert!(
        text.contains("demo.Gauge#sum(int,int)") && text.contains("#addsAgain") && !text.contains("#jdk"),
        "{text}"
    );
}

#[test]
fn the_base_of_a_diff_is_built_with_the_same_profiles() {
    let project = reactor("");
    edit(&project, "pom.xml", "<module>core</module></modules>", "</modules>");
    let profile = "<profiles><profile><id>all</id><modules><module>core</module></modules></profile></profiles>";
    edit(&project, "pom.xml", "</build>", &format!("</build>{profile}"));
    commit(&project);
    edit(&project, "app/src/test/java/app/RoomTest.java", "== 6", "> -1");
    let mut run = mvn(maven_39(), &project, ":run -Pall -Dmutility.diff=HEAD -Dmutility.format=json=result.json");
    run.env("PATH", std::env::var_os("PATH").unwrap());
    let run = ended(run).exits(0);
    assert!(!run.out.contains("[WARNING]"), "{}", run.out);
    assert_eq!(mutant(&result(&project, "result.json"), "width / height")["since"], "lost");
}

#[test]
fn a_platform_without_a_program_is_named_and_takes_a_path() {
    let project = reactor("");
    let missing = ended(mvn(maven_39(), &project, ":report --offline -Dos.arch=sparc")).exits(1);
    missing.prints("There is no mutility for the platform linux-sparc").prints("mutility.executable");

    let mut named = mvn(maven_39(), &project, ":report --offline -Dos.arch=sparc -Dmutility.maxSurvivor=0");
    named.arg(concat!("-Dmutility.executable=", env!("CARGO_BIN_EXE_mutility")));
    ended(named).exits(1).prints("unknown key `maxSurvivor`").prints("Did you mean `max-survivors`?");
}

#[test]
fn the_workers_end_with_maven() {
    let project = reactor("");
    project.write(CORE_TEST, gauge_test(STALL));
    for signal in ["INT", "KILL"] {
        assert_stops_on(signal, mvn(maven_39(), &project, ":run -pl core"), &project.path("target/mutility"));
    }
    assert!(mutants(&project.json("report")).iter().all(|mutant| mutant["reason"] == "interrupted"));
}
