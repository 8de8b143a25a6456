//! `mutility import-pit`, and the flags that choose tests, which it needs.

use crate::common::{GAUGE, Project, gauge_test, mutant, mutants};

const POM: &str = "<project>
  <groupId>demo</groupId><artifactId>gauge</artifactId>
  <properties><maxSurviving>3</maxSurviving></properties>
  <profiles><profile>
    <id>mutation</id>
    <properties><lowest>85</lowest></properties>
    <build><plugins><plugin>
      <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId>
      <configuration>
        <targetClasses><param>${project.groupId}.*</param></targetClasses>
        <excludedClasses><!-- generated --><param>*Dto</param><param>*$Builder</param></excludedClasses>
        <excludedMethods>is*, &lt;init&gt;</excludedMethods>
        <avoidCallsTo><avoidCallsTo>org.slf4j</avoidCallsTo><avoidCallsTo>demo.Audit</avoidCallsTo></avoidCallsTo>
        <targetTests><param>demo.*Test</param></targetTests>
        <mutators><mutator>MATH</mutator><mutator>CONDITIONALS_BOUNDARY</mutator><mutator>UOI</mutator></mutators>
        <mutationThreshold>${lowest}</mutationThreshold>
        <coverageThreshold>90</coverageThreshold>
      </configuration>
    </plugin></plugins></build>
  </profile></profiles>
</project>
";

const TOML: &str = r##"# Made from the build's settings for PIT.
include = ["src/main/java/demo/*"]
exclude = ["src/main/java/**/*Dto.java"]
suppress = ["#is*", "#<init>"]
include-test = ["demo.*Test"]
operators = ["conditionals-boundary", "math"]
fail-under = 85
max-survivors = 3

# `*$Builder` in excludedClasses has no counterpart.
# `demo.Audit` in avoidCallsTo has no counterpart: only logging and metrics are left alone by default.
# `UOI` in mutators has no counterpart.
# coverageThreshold has no counterpart.
"##;

fn project(file: &str, text: impl AsRef<[u8]>) -> Project {
    let project = Project::empty();
    project.write(file, text);
    project.write("src/main/java/demo/Gauge.java", GAUGE);
    project.write(
        "src/main/java/demo/api/GaugeDto.java",
        "package demo.api; class GaugeDto { int a(int b) { return b + 1; } }",
    );
    project.write("src/main/java/tools/Dump.java", "package tools; class Dump { int a(int b) { return b + 2; } }");
    project
}

#[test]
fn a_pom_gives_the_file_that_selects_the_same_mutants() {
    let project = project("pom.xml", POM);
    project.mutility("import-pit").exits(0).warns("warning: coverageThreshold has no counterpart").warns("Wrote ");
    assert_eq!(String::from_utf8(project.read("mutility.toml")).unwrap(), TOML);
    let ranking = project.json("rank");
    let active = mutants(&ranking).iter().filter(|mutant| mutant["suppressed"].is_null());
    let mut active = Vec::from_iter(active.map(|mutant| mutant["replacement"].as_str().unwrap()));
    active.sort_unstable();
    assert_eq!(active, ["a - b", "width / height", "width >= 0"]);

    project.write("mutility.toml", "budget = 1");
    project.mutility("import-pit").refuses(2, "mutility.toml exists already", "--print");
    assert_eq!(project.read("mutility.toml"), b"budget = 1");
}

#[test]
fn a_pom_gives_the_same_however_it_is_saved() {
    let utf16 = Vec::from_iter(format!("\u{feff}{POM}").encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [format!("\u{feff}{}", POM.replace('\n', "\r\n")).into_bytes(), utf16] {
        assert_eq!(project("pom.xml", saved).mutility("import-pit --print").exits(0).out, TOML);
    }
}

#[test]
fn a_gradle_script_gives_its_literals_and_names_what_it_computes() {
    let script = "plugins { java; id(\"info.solidsoft.pitest\") }\r
        pitest {\r
            targetClasses.set(listOf(\"${project.group}.*\"))\r
            excludedTestClasses = setOf(\"*IT\")\r
            mutators.set(setOf(\"STRONGER\")); mutationThreshold.set(70)\r
            jvmArgs.set(listOf(\"-Dq=\\\"a\\\"\"))\r
        }";
    let project = project("build.gradle.kts", script);
    project.write("gradle/more.gradle", "pitest { mutationThreshold = 60 }");
    let expected = r#"# Made from the build's settings for PIT.
exclude-test = ["*IT"]
operators = ["pit", "remove-conditionals", "switch"]
fail-under = 70
jvm-arg = ['-Dq="a"']

# targetClasses is left out, as build.gradle.kts computes it; add it by hand.
# mutationThreshold has several values in build.gradle.kts and gradle/more.gradle; the first counts.
# the settings in gradle/more.gradle now hold for all modules.
"#;
    assert_eq!(project.mutility("import-pit --print").exits(0).out, expected);
}

#[test]
fn a_build_without_settings_gets_pits_defaults_and_one_without_pit_an_error() {
    let project = project("build.gradle", "plugins { id 'info.solidsoft.pitest' version '1.15.0' }");
    project.mutility("import-pit --print").exits(0).prints("\noperators = [\"pit\"]\n");
    project.write("build.gradle", "// pitest { threads = 2 }");
    project.mutility("import-pit").refuses(2, "sets up PIT", "pitest-maven");
    assert!(!project.path("mutility.toml").exists());
}

#[test]
fn only_the_chosen_test_classes_judge_the_mutants() {
    let project = Project::tested();
    let test = gauge_test("@Test public void area() { assertEquals(6, Gauge.area(\"m\\u00b2\", 2, 3)); }");
    project.write("test/demo/SlowTest.java", test.replace("GaugeTest", "SlowTest"));
    let area = |words: &str| {
        mutant(&project.json(&format!("run --operators math -j1 {words}")), "width / height")["status"].clone()
    };
    assert_eq!([area("--include-test demo"), area("--exclude-test Slow*")], ["killed", "no_coverage"]);
    project.mutility("run --include-test shop").refuses(2, "leave no test class to run", "com.shop");
}
