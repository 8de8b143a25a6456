//! The sources and tests that a build leaves out, or runs in a way of its own.

use std::env;

use mutility::execute::Status::{Invalid, Killed, NoCoverage, Survived};
use mutility::project::BuildOptions;
use serde_json::Value;

use crate::common::{in_cache, installed, mutant};
use crate::scratch::{Scratch, assert_verdicts, ended};

const JUPITER: &str = "org.junit.jupiter:junit-jupiter:5.14.5";
const VINTAGE: &str = "org.junit.vintage:junit-vintage-engine:5.14.5";
const ORDERS: &str = "package a; public class Orders {
    public static int unit(int n) { return n + 1; }
    public static int nested(int n) { return n + 2; }
    public static int retired(int n) { return n + 3; }
    public static int integrated(int n) { return n + 4; }
    public static int opening(int n) { return n + 5; }
}";

fn pom(dependencies: &[&str], plugins: &[String]) -> String {
    let dependency = |name: &&str| {
        let [group, artifact, version]: [&str; 3] = Vec::from_iter(name.split(':')).try_into().unwrap();
        let names = format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId>");
        format!("<dependency>{names}<version>{version}</version><scope>test</scope></dependency>")
    };
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.release>11</maven.compiler.release></properties>
        <dependencies>{}</dependencies><build><plugins>{}</plugins></build></project>",
        String::from_iter(dependencies.iter().map(dependency)),
        plugins.concat()
    )
}

fn plugin(name: &str, version: &str, settings: &str) -> String {
    format!("<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version>{settings}</plugin>")
}

fn execution(goal: &str, settings: &str) -> String {
    format!("<executions><execution><id>more</id><goals><goal>{goal}</goal></goals>{settings}</execution></executions>")
}

/// A test class, with one test that needs `call` to give `value`.
fn test(annotation: &str, class: &str, call: &str, value: i32) -> String {
    format!("class {class} {{ @{annotation} public void it() {{ assert {call} == {value}; }} }}")
}

fn jupiter(class: &str, call: &str, value: i32) -> String {
    format!("package a; {}", test("org.junit.jupiter.api.Test", class, call, value))
}

fn retired() -> String {
    format!("package a; public {}", test("org.junit.Test", "RetiredTest", "Orders.retired(1)", 4))
}

#[test]
fn maven_chooses_the_sources_the_engines_and_the_tests_and_a_session_listener_is_a_fixture() {
    let surefire = "<configuration><excludes><exclude/></excludes><argLine>-Dfork=${surefire.forkNumber}</argLine>
        <excludeJUnit5Engines><engine>junit-vintage</engine></excludeJUnit5Engines></configuration>";
    let plugins = [
        plugin(
            "compiler",
            "3.14.0",
            "<configuration><excludes><exclude>**/Draft.java</exclude></excludes></configuration>",
        ),
        plugin("surefire", "3.5.3", surefire),
        plugin("failsafe", "3.5.3", &execution("integration-test", "")),
    ];
    let listener = "package a; import org.junit.platform.launcher.*;
        public class Warehouse implements LauncherSessionListener {
            static int items;
            public void launcherSessionOpened(LauncherSession session) {
                assert System.setProperty(\"warehouse\", \"open\") == null;
                items = Orders.opening(1);
            }
            public void launcherSessionClosed(LauncherSession session) { System.clearProperty(\"warehouse\"); }
        }";
    let nested = test("org.junit.jupiter.api.Test", "InnerTest", "Orders.nested(1)", 3);
    let scratch = Scratch::with(&[
        ("pom.xml", &pom(&[JUPITER, VINTAGE, "org.junit.platform:junit-platform-launcher:1.14.5"], &plugins)),
        ("src/main/java/a/Orders.java", ORDERS),
        ("src/main/java/a/Draft.java", "package a; class Draft { Missing f(int n) { return n + 9; } }"),
        ("src/test/java/a/UnitTest.java", &jupiter("UnitTest", "Orders.unit(Integer.getInteger(\"fork\"))", 2)),
        ("src/test/java/a/Groups.java", &format!("package a; class Groups {{ static {nested} }}")),
        ("src/test/java/a/RetiredTest.java", &retired()),
        ("src/test/java/a/OrdersIT.java", &jupiter("OrdersIT", "Orders.integrated(Orders.unit(0))", 5)),
        ("src/test/java/a/Warehouse.java", listener),
        ("src/test/java/a/WarehouseTest.java", &jupiter("WarehouseTest", "Warehouse.items", 6)),
        ("src/test/resources/META-INF/services/org.junit.platform.launcher.LauncherSessionListener", "a.Warehouse"),
    ]);
    let project = scratch.build(&BuildOptions::default()).unwrap();
    assert_eq!(project.warnings, [""; 0]);
    assert_verdicts(
        &project,
        &[
            ("Orders", "n + 1", "n - 1", Killed, "UnitTest#it"),
            ("Orders", "n + 2", "n - 2", Killed, "Groups$InnerTest#it"),
            ("Orders", "n + 3", "n - 3", NoCoverage, ""),
            ("Orders", "n + 4", "n - 4", Killed, "OrdersIT#it"),
            ("Orders", "n + 5", "n - 5", Killed, "WarehouseTest#it"),
            ("Draft", "n + 9", "n - 9", Invalid, ""),
        ],
    );
}

#[test]
fn integration_tests_that_need_more_than_a_jvm_wait_for_their_flag_and_failing_ones_are_set_aside() {
    let plugins = [
        plugin("compiler", "3.14.0", ""),
        plugin("surefire", "3.5.3", ""),
        plugin("failsafe", "3.5.3", &execution("integration-test", "")),
        // Neither exists, and `mvn test` needs neither.
        plugin("jar", "0", ""),
        plugin("server", "0", &execution("start", "<phase>pre-integration-test</phase>")),
    ];
    let scratch = Scratch::with(&[
        ("pom.xml", &pom(&[JUPITER], &plugins)),
        ("src/main/java/a/Orders.java", ORDERS),
        ("src/test/java/a/UnitTest.java", &jupiter("UnitTest", "Orders.unit(1)", 2)),
        ("src/test/java/a/OrdersIT.java", &jupiter("OrdersIT", "Orders.integrated(1)", 5)),
        ("src/test/java/a/JarIT.java", &jupiter("JarIT", "Orders.nested(1)", 0)),
    ]);
    let held = ended(&mut scratch.mutility("run --operators math")).exits(0).warns("need maven-server-plugin");
    let held =
        held.warns("--integration-tests").warns("4 undetected mutants did not meet the integration tests").json();
    let unmet = "It was not judged against the integration tests, such as a.JarIT.";
    assert_eq!(["status", "detail"].map(|key| &mutant(&held, "n - 4")[key]), ["no_coverage", unmet]);
    assert_eq!(mutant(&held, "n - 1")["detail"], Value::Null);
    let run = ended(&mut scratch.mutility("run --operators math --integration-tests")).exits(0);
    let result = run.warns("a.JarIT has integration tests that fail").json();
    let verdicts = |result: &Value| {
        ["n - 4", "n - 2", "n - 3"]
            .map(|text| mutant(result, text))
            .map(|it| it.get("reason").unwrap_or(&it["status"]).clone())
    };
    assert_eq!(verdicts(&result), ["killed", "missing_tests", "no_coverage"]);
    let again = ended(&mut scratch.mutility("run --operators math --integration-tests")).exits(0).warns("reusing 4");
    assert_eq!(verdicts(&again.json()), verdicts(&result));

    // Only the failing test is near the mutant.
    scratch.write(
        "src/test/java/a/Far.java",
        "package a; class Far { static int of(int n) { return Orders.nested(n); } }",
    );
    scratch.write("src/test/java/a/FarTest.java", &jupiter("FarTest", "Far.of(1)", 3));
    let id = mutant(&result, "n - 2")["id"].as_str().unwrap();
    let recheck = ended(&mut scratch.mutility(&format!("run --operators math --integration-tests --mutant {id}")));
    assert_eq!(mutant(&recheck.exits(0).json(), "n - 2")["status"], "killed");
}

#[test]
fn a_sealed_class_of_a_module_may_permit_one_in_another_package() {
    let plugins = [plugin("compiler", "3.14.0", ""), plugin("surefire", "3.5.3", "")];
    let shape = "package a; public sealed interface Shape permits b.Square {
        static int twice(int n) { assert Shape.class.getModule().getName().equals(\"shapes\"); return n + n; }
        static int port(com.sun.net.httpserver.HttpServer server, int n) { return n + 1; }
    }";
    let scratch = Scratch::with(&[
        ("pom.xml", &pom(&[JUPITER], &plugins).replace(">11<", ">17<")),
        ("src/main/java/module-info.java", "module shapes { requires jdk.httpserver; }"),
        ("src/main/java/a/Shape.java", shape),
        ("src/main/java/b/Square.java", "package b; public record Square() implements a.Shape {}"),
        ("src/test/java/a/ShapeTest.java", &jupiter("ShapeTest", "Shape.twice(1) + Shape.port(null, 1) * 0", 2)),
    ]);
    let project = scratch.build(&BuildOptions::default()).unwrap();
    assert_verdicts(
        &project,
        &[("Shape", "n + n", "n - n", Killed, "ShapeTest#it"), ("Shape", "n + 1", "n", Survived, "")],
    );
}

#[test]
fn categories_are_chosen_by_an_expression_and_the_tests_run_the_later_version_of_a_class() {
    let later = "<configuration><release>17</release><multiReleaseOutput>true</multiReleaseOutput>
        <compileSourceRoots><root>${project.basedir}/src/main/java17</root></compileSourceRoots></configuration>";
    let surefire = "<configuration><groups>Fast AND NOT a.Shaky OR a.Old</groups>
        <classesDirectory>${project.build.outputDirectory}/META-INF/versions/17</classesDirectory>
        <additionalClasspathElements><it>${project.build.outputDirectory}</it></additionalClasspathElements></configuration>";
    let tests = "package a; import org.junit.*; import org.junit.experimental.categories.Category;
        interface Fast {} interface Shaky {} interface Old {}
        public class OrdersTest {
            @Test @Category(Fast.class) public void fast() { assert Orders.unit(Platform.level(1)) == 19; }
            @Test @Category({Fast.class, Shaky.class}) public void shaky() { assert Orders.nested(1) == 3; }
            @Test @Category(Old.class) public void old() { assert Orders.retired(1) == 4; }
        }";
    let platform = |level| format!("package a; class Platform {{ static int level(int n) {{ return n + {level}; }} }}");
    let plugins = [plugin("compiler", "3.14.0", &execution("compile", later)), plugin("surefire", "3.5.3", surefire)];
    let scratch = Scratch::with(&[
        ("pom.xml", &pom(&["junit:junit:4.13.2"], &plugins)),
        ("src/main/java/a/Orders.java", ORDERS),
        ("src/main/java/a/Platform.java", &platform(11)),
        ("src/main/java17/a/Platform.java", &platform(17)),
        ("src/test/java/a/OrdersTest.java", tests),
    ]);
    assert_verdicts(
        &scratch.build(&BuildOptions::default()).unwrap(),
        &[
            ("Orders", "n + 1", "n - 1", Killed, "OrdersTest#fast"),
            ("Orders", "n + 2", "n - 2", NoCoverage, ""),
            ("Orders", "n + 3", "n - 3", NoCoverage, ""),
            ("java/a/Platform", "n + 11", "n - 11", NoCoverage, ""),
            ("java17/a/Platform", "n + 17", "n - 17", Killed, "OrdersTest#fast"),
        ],
    );
}

#[test]
fn gradle_configures_every_project_excludes_an_engine_and_has_spock_and_a_second_test_suite() {
    let build = format!(
        "plugins {{ id 'groovy' }}
        repositories {{ mavenCentral() }}
        dependencies {{ testImplementation '{JUPITER}', '{VINTAGE}', 'org.spockframework:spock-core:2.4-groovy-4.0' }}
        test {{ useJUnitPlatform {{ excludeEngines 'junit-vintage' }} }}
        testing.suites.register('integrationTest', JvmTestSuite) {{
            useJUnitJupiter('5.14.5')
            dependencies {{ implementation project() }}
        }}
        check.dependsOn testing.suites.integrationTest
        tasks.register('startServer') {{ doLast {{ throw new Error() }} }}
        def served = tasks.register('serverTest', Test) {{
            dependsOn 'startServer'
            useJUnitPlatform()
            testClassesDirs = sourceSets.test.output.classesDirs
            classpath = sourceSets.test.runtimeClasspath
        }}
        check.dependsOn served
        integrationTest.forkEvery = 1"
    );
    let spec = "package a
        class OrdersSpec extends spock.lang.Specification {
            def 'adds [one]'() { expect: Orders.nested(1) != 0 }
            def 'adds [#n]'() { expect: Orders.nested(n) == sum; where: n | sum; 1 | 3; 2 | 4 }
        }";
    let scratch = Scratch::with(&[
        ("settings.gradle", "include 'shop'"),
        (
            "gradle.properties",
            "org.gradle.configureondemand=true\norg.gradle.unsafe.isolated-projects=true\norg.gradle.isolated-projects=true",
        ),
        ("shop/build.gradle", &build),
        ("shop/src/main/java/a/Orders.java", ORDERS),
        ("shop/src/test/java/a/UnitTest.java", &jupiter("UnitTest", "Orders.unit(1)", 2)),
        ("shop/src/test/java/a/RetiredTest.java", &retired()),
        ("shop/src/test/groovy/a/OrdersSpec.groovy", spec),
        ("shop/src/integrationTest/java/a/WholeTest.java", &jupiter("WholeTest", "Orders.integrated(1)", 5)),
    ]);
    let project = scratch.build(&BuildOptions::default()).unwrap();
    assert!(matches!(&project.warnings[..], [only] if only.contains("need startServer")), "{:?}", project.warnings);
    let forks = project.modules.iter().flat_map(|module| &module.tests).map(|suite| suite.forks_for_classes);
    assert_eq!(Vec::from_iter(forks), [false, true]);
    assert_verdicts(
        &project,
        &[
            ("Orders", "n + 1", "n - 1", Killed, "UnitTest#it"),
            ("Orders", "n + 3", "n - 3", NoCoverage, ""),
            ("Orders", "n + 2", "n - 2", Killed, "OrdersSpec#adds [#n]"),
            ("Orders", "n + 4", "n - 4", Killed, "WholeTest#it"),
        ],
    );
}

#[test]
fn maven_4_has_subprojects_sources_and_its_own_compiler_plugin_and_runs_the_tests_of_a_dependency() {
    let failsafe = plugin("failsafe", "3.5.3", &execution("integration-test", ""));
    let server = plugin("resources", "3.3.1", &execution("resources", "<phase>pre-integration-test</phase>"));
    let plugins = [plugin("compiler", "4.0.0-beta-3", ""), plugin("surefire", "3.5.3", ""), failsafe, server];
    let start = "<project xmlns='http://maven.apache.org/POM/4.1.0'><modelVersion>4.1.0</modelVersion>";
    let root = pom(&[JUPITER], &plugins).replace(
        "<project><modelVersion>4.0.0</modelVersion>",
        &format!("{start}<packaging>pom</packaging><subprojects><subproject>core</subproject><subproject>shop</subproject></subprojects>"),
    );
    let shop = "<parent/><artifactId>shop</artifactId>
        <dependencies><dependency><groupId>a</groupId><artifactId>core</artifactId><version>1</version></dependency>
        <dependency><groupId>a</groupId><artifactId>core</artifactId><version>1</version><type>test-jar</type></dependency></dependencies>
        <properties><dependenciesToScan>a:core:test-jar</dependenciesToScan></properties>
        <build><sources><source><directory>code</directory></source>
        <source><scope>test</scope><directory>checks</directory></source></sources></build></project>";
    let skipped = "<properties><skipTests>true</skipTests></properties>";
    let scratch = Scratch::with(&[
        ("pom.xml", &root.replacen("'>", "' root='true'>", 1)),
        ("core/pom.xml", &format!("{start}<parent/><artifactId>core</artifactId>{skipped}</project>")),
        ("core/src/test/java/a/SharedTest.java", &jupiter("SharedTest", "Orders.retired(1)", 4)),
        ("core/src/main/java/a/Orders.java", ORDERS),
        ("shop/pom.xml", &format!("{start}{shop}")),
        ("shop/code/a/Till.java", "package a; class Till { static int total(int n) { return Orders.unit(n) * 7; } }"),
        ("shop/checks/a/TillTest.java", &jupiter("TillTest", "Till.total(1)", 14)),
        ("shop/checks/a/TillIT.java", &jupiter("TillIT", "Orders.integrated(1)", 5)),
    ]);
    let maven = installed("MAVEN_4_HOME", [in_cache("maven-4")]).join("bin");
    let path = format!("{}:{}", maven.display(), env::var("PATH").unwrap());
    let run = |flags| ended(scratch.mutility(&format!("run --operators math{flags}")).env("PATH", &path)).exits(0);
    run("").warns("a.TillIT, need maven-resources-plugin");
    let result = run(" --integration-tests").json();
    let statuses = ["n - 1", "Orders.unit(n) / 7", "n - 2", "n - 3", "n - 4"];
    let statuses = statuses.map(|text| &mutant(&result, text)["status"]);
    assert_eq!(statuses, ["killed", "killed", "no_coverage", "killed", "killed"]);
}

/// A JVM of a suite's own would come with a warning.
#[test]
fn a_cucumber_suite_shares_a_jvm_although_its_engine_looks_for_the_steps_by_itself() {
    let dependencies = [
        "org.junit.platform:junit-platform-suite:1.14.4",
        "io.cucumber:cucumber-java:7.34.8",
        "io.cucumber:cucumber-junit-platform-engine:7.34.8",
    ];
    let plugins = [plugin("compiler", "3.14.0", ""), plugin("surefire", "3.5.4", "")];
    let steps = r#"package a; public class Steps {
        @io.cucumber.java.en.Then("{int} units are {int}")
        public void units(int n, int sum) { Orders.nested(n); assert Orders.unit(n) == sum; }
    }"#;
    let suite = r#"package a; import org.junit.platform.suite.api.*;
        @Suite @IncludeEngines("cucumber") @SelectPackages("a") @ConfigurationParameter(key = "cucumber.glue", value = "a")
        public class UnitsTest {}"#;
    let feature = "Feature: Units\nScenario: one\nThen 1 units are 2\nScenario: two\nThen 2 units are 3";
    let scratch = Scratch::with(&[
        ("pom.xml", &pom(&dependencies, &plugins)),
        ("src/main/java/a/Orders.java", ORDERS),
        ("src/test/java/a/Steps.java", steps),
        ("src/test/java/a/UnitsTest.java", suite),
        ("src/test/resources/a/units.feature", feature),
    ]);
    assert_verdicts(
        &scratch.build(&BuildOptions::default()).unwrap(),
        &[
            ("Orders", "n + 1", "2", Killed, "UnitsTest"),
            ("Orders", "n + 2", "n", Survived, ""),
            ("Orders", "n + 4", "n", NoCoverage, ""),
        ],
    );
}

#[test]
fn quarkus_loads_the_mutant_with_its_own_class_loader() {
    let dependencies = ["io.quarkus:quarkus-junit:3.33.2", "io.quarkus:quarkus-arc:3.33.2"];
    let bom = "<dependencyManagement><dependencies><dependency><groupId>io.quarkus</groupId><artifactId>quarkus-bom</artifactId>
        <version>3.33.2</version><type>pom</type><scope>import</scope></dependency></dependencies></dependencyManagement><build>";
    let pom = pom(&dependencies, &[plugin("compiler", "3.14.0", ""), plugin("surefire", "3.5.3", "")]);
    let bean = "package a; @jakarta.enterprise.context.ApplicationScoped
        public class Prices { public int total(int n) { return n + 1; } }";
    let test = "package a; @io.quarkus.test.junit.QuarkusTest class PricesTest {
        @jakarta.inject.Inject Prices prices;
        @org.junit.jupiter.api.Test void adds() { org.junit.jupiter.api.Assertions.assertEquals(2, prices.total(1)); }
    }";
    let maven = installed("MAVEN_39_HOME", [in_cache("maven-3.9")]).join("bin/mvn");
    let scratch = Scratch::with(&[
        ("pom.xml", &pom.replace("<build>", bom).replace("<scope>test</scope>", "").replace(">11<", ">17<")),
        ("mvnw", &format!("exec '{}' \"$@\"", maven.display())),
        ("src/main/java/a/Prices.java", bean),
        ("src/test/java/a/PricesTest.java", test),
    ]);
    let result = ended(&mut scratch.mutility("run --operators math")).exits(0).json();
    assert_eq!(mutant(&result, "n - 1")["status"], "killed");
}
