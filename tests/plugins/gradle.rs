//! The Gradle plug-in.

use std::path::PathBuf;
use std::process::Command;

use crate::common::{GAUGE, Project, gauge_test, in_cache, installed};
use crate::setup::{STALL, VERSION, assert_stops_on, build, copy_of, edit, ended, on_path, result, verdicts};

const REUSED: &str = "Reusing configuration cache";

/// A project with the plug-in's repository, and a daemon of its own that ends with it.
struct Gradle {
    program: PathBuf,
    project: Project,
    daemons: Project,
}

impl Gradle {
    fn new(program: PathBuf, project: Project) -> Self {
        let settings = String::from_utf8(project.read("settings.gradle"))
            .unwrap()
            .replace("mavenCentral()", "mavenCentral(); mavenLocal()");
        project.write("settings.gradle", format!("pluginManagement {{ repositories {{ mavenLocal() }} }}\n{settings}"));
        let properties = "org.gradle.jvmargs=-XX:TieredStopAtLevel=1\norg.gradle.daemon.idletimeout=120000\n\
                          org.gradle.configuration-cache=true\norg.gradle.warning.mode=fail\n";
        project.write("gradle.properties", properties);
        Self { program, project, daemons: Project::empty() }
    }

    fn command(&self, words: &str) -> Command {
        let mut command = build(&self.program, &self.project, words);
        command.arg(format!("-Dorg.gradle.daemon.registry.base={}", self.daemons.path("").display()));
        // Gradle's own services are not safe for threads, so loading projects in parallel fails now and then, with or
        // without a plug-in (gradle/gradle#35385). It reads this only from the command line.
        command.arg("-Dorg.gradle.configuration-cache.internal.parallel-load=false");
        command
    }
}

impl Drop for Gradle {
    fn drop(&mut self) {
        let _ = self.command("--stop").output();
    }
}

#[test]
fn one_task_covers_all_projects_and_sees_new_tests_from_the_configuration_cache() {
    let gradle = Gradle::new(on_path("gradle"), copy_of("gradle-projects"));
    let project = &gradle.project;
    project.write(
        "build.gradle.kts",
        format!(
            "plugins {{ id(\"mutility\") version \"{VERSION}\" }}
            mutility {{ maxSurvivors = 0; operators = listOf(\"math\"); options.put(\"jobs\", 1) }}"
        ),
    );
    edit(project, "app/build.gradle.kts", "    jacoco\n", "    jacoco\n    id(\"mutility\")\n");
    edit(
        project,
        "app/build.gradle.kts",
        "systemProperty(\"currency\", \"EUR\")",
        "jvmArgumentProviders.add(CommandLineArgumentProvider { listOf(\"-Dcurrency=EUR\") })",
    );
    project.write("mutility.toml", "format = 'json=result.json'");
    project.write(
        "app/src/main/java/shop/app/Half.java",
        "package shop.app; class Half { static int of(int a) { return a / 2; } }",
    );

    let first = ended(gradle.command("mutilityRun")).exits(1).prints("Configuration cache entry stored");
    let first = first.prints("gate failed: 1 mutant went undetected, more than --max-survivors 0");
    assert_eq!(first.out.matches("Judged 2 mutants").count(), 1, "{}", first.out);
    assert_eq!(verdicts(&result(project, "result.json")), ["a * 2: no_coverage", "getCents() / count: killed"]);
    let mut search = Command::new("grep");
    search.args(["-rl", "open-sesame", ".gradle", "build", "app/build"]).current_dir(project.path(""));
    assert_eq!(ended(search).out, "");

    let test = "package shop.app; class HalfTest { @org.junit.jupiter.api.Test void of() { assert Half.of(8) == 4; } }";
    project.write("app/src/test/java/shop/app/HalfTest.java", test);
    let mut second = gradle.command("mutilityRun");
    second.env("BUILD_NUMBER", "2");
    ended(second).exits(0).prints(REUSED).prints("gate passed");
    assert_eq!(verdicts(&result(project, "result.json")), ["a * 2: killed", "getCents() / count: killed"]);

    let words = ":app:mutilityRun --no-configuration-cache --parallel \
                 -Pmutility.operators=math -Pmutility.excludeTest=HalfTest";
    ended(gradle.command(words)).exits(0);
    assert_eq!(verdicts(&result(project, "result.json")), ["a * 2: no_coverage"]);
}

#[test]
fn gradle_8_runs_it_as_part_of_check_and_ends_the_workers_when_it_is_cancelled() {
    let project = Project::empty();
    project.write("settings.gradle", "dependencyResolutionManagement { repositories { mavenCentral() } }");
    let gradle = Gradle::new(installed("GRADLE_8_HOME", [in_cache("gradle-8")]).join("bin/gradle"), project);
    let project = &gradle.project;
    project.write(
        "build.gradle",
        format!(
            "plugins {{ id 'java'; id 'mutility' version '{VERSION}' }}
            dependencies {{ testImplementation 'junit:junit:4.13.2' }}
            compileJava.options.encoding = 'UTF-8'
            mutility {{ failUnder = 90; jobs = 1; operators = ['math'] }}
            check.dependsOn mutilityRun"
        ),
    );
    project.write("src/main/java/demo/Gauge.java", GAUGE);
    project.write("src/test/java/demo/GaugeTest.java", gauge_test(STALL));

    ended(gradle.command("check")).exits(1).prints("the score, 50.0% (1 of 2), is below --fail-under 90");
    ended(gradle.command("check")).exits(1).prints(REUSED).prints("reusing 2 stored verdicts");
    ended(gradle.command("check -x test")).exits(0).prints(":mutilityRun SKIPPED");
    ended(gradle.command("mutilityReport -Pmutility.failUnder=50 -Pmutility.format=json=result.json")).exits(0);
    assert_eq!(verdicts(&result(project, "result.json")), ["a - b: killed", "width / height: no_coverage"]);
    assert_stops_on("INT", gradle.command("mutilityRun -Pmutility.noStore"), &project.path("build/mutility"));
}
