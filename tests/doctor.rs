//! `mutility doctor`.

mod common;

use common::{Project, TEST, gauge_test};

#[test]
fn it_prints_a_maven_build_without_the_values_of_its_environment() {
    let project = Project::example();
    let settings = "<artifactId>maven-surefire-plugin</artifactId><configuration>
        <environmentVariables><TOKEN>${env.SECRET}</TOKEN></environmentVariables>
        <argLine>@{unset} -Xmx128m -Dtoken=${env.SECRET}</argLine></configuration>";
    let pom = String::from_utf8(project.read("examples/checkout/pom.xml")).unwrap();
    project.write("examples/checkout/pom.xml", pom.replace("<artifactId>maven-surefire-plugin</artifactId>", settings));

    let mut command = project.command("doctor examples/checkout --details");
    let ended = common::Ended::from(command.env("SECRET", "open-sesame").output().unwrap()).exits(0);
    assert!(!ended.out.contains("open-sesame") && !ended.err.contains("open-sesame"));
    let stored = project.snapshot("examples/checkout/target");
    assert!(!stored.values().any(|(bytes, _)| String::from_utf8_lossy(bytes).contains("open-sesame")));
    let ended = ended.warns("nothing sets @{unset}").prints("Built by        Maven").prints("Environment     TOKEN\n");
    ended.prints("-ea -Xmx128m -Dtoken=… ").prints("/junit-platform-launcher-").prints("Passing ");
}

#[test]
fn it_names_failing_tests_after_what_it_learned() {
    let project = Project::tested();
    project.write(TEST, gauge_test("@Test public void isWrong() { fail(); }"));
    project.mutility("doctor").exits(3).prints("Tests           1 class (JUnit 4)").warns("demo.GaugeTest#isWrong");
}

#[test]
fn it_names_a_file_that_neither_parses_nor_compiles() {
    let project = Project::tested();
    project.write("src/demo/Bad.java", "class Bad { int }");
    let ended = project.mutility("doctor").exits(3).prints("Skipped         src/demo/Bad.java: line 1");
    ended.warns("the main sources do not compile");
}

#[test]
fn a_missing_build_tool_is_named() {
    for (file, cause) in [("pom.xml", "no mvn on PATH"), ("build.gradle", "no gradle on PATH")] {
        let project = Project::empty();
        project.write(file, "");
        project.write("src/main/java/A.java", "class A {}");
        let mut command = project.command("doctor");
        command.env("JAVA_HOME", mutility::project::Jdk::find().unwrap().home).env("PATH", project.path("src"));
        common::Ended::from(command.output().unwrap()).exits(2).warns(cause);
    }
}
