//! After a run, the user's own build does what it would have done.

use std::env;
use std::fs;
use std::process::Command;

use crate::common::{Ended, files};
use crate::common::{in_cache, installed};
use crate::scratch::{Scratch, assert_killed, ended};
use crate::secrets::{Passwords, SYSTEM_PROPERTIES};

#[test]
fn mavens_build_cache_gets_no_entry_and_the_next_build_tests_without_compiling() {
    let scratch = Scratch::of("shop");
    let extension = "<groupId>org.apache.maven.extensions</groupId>
        <artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version>";
    scratch.write(".mvn/extensions.xml", &format!("<extensions><extension>{extension}</extension></extensions>"));
    let cache = scratch.root.with_file_name("cache");
    let config = format!("-Dmaven.build.cache.enabled=true\n-Dmaven.build.cache.location={}\n", cache.display());
    scratch.write(".mvn/maven.config", &config);
    let bin = installed("MAVEN_39_HOME", [in_cache("maven-3.9")]).join("bin");
    let path = format!("{}:{}", bin.display(), env::var("PATH").unwrap());

    assert_killed(ended(
        scratch.mutility("run --operators=math --build-arg=-Dmaven.build.cache.enabled").env("PATH", path),
    ));
    assert!(!cache.exists());
    assert!(!env::home_dir().unwrap().join(".m2/repository/fixtures/shop").exists());

    let own = ended(Command::new(bin.join("mvn")).args(["--batch-mode", "test"]).current_dir(&scratch.root));
    let own = own.exits(0).prints("Tests run: 1, Failures: 0");
    assert_eq!(own.out.matches("Nothing to compile").count(), 2, "{}", own.out);
    assert!(cache.exists(), "the extension is in use");
}

/// Gradle starts slowly, so this checks its passwords too.
#[test]
fn gradles_caches_get_no_password_and_the_next_build_tests_without_compiling() {
    let (scratch, passwords) = (Scratch::of("shop"), Passwords::new());
    fs::remove_file(scratch.root.join("pom.xml")).unwrap();
    scratch.write("settings.gradle", "buildCache { local { directory = file('.gradle/cache') } }");
    let caches = "org.gradle.caching=true\norg.gradle.configuration-cache=true";
    scratch.write("gradle.properties", &format!("{caches}\nmail={}", passwords.settings));
    scratch.write(
        "build.gradle",
        "plugins { id 'java' }
        repositories { mavenCentral() }
        dependencies { testImplementation 'junit:junit:4.13.2' }
        test { systemProperties(mail: project.mail, db: project.db, token: System.getenv('TOKEN')) }",
    );
    scratch.edit("src/test/java/shop/PriceTest.java", "assertEquals", &format!("{SYSTEM_PROPERTIES} assertEquals"));
    let db = format!("-Pdb={}", passwords.argument);
    let given = |command: &mut Command| -> Ended { ended(command.env("TOKEN", &passwords.variable)) };

    assert_killed(given(&mut scratch.mutility(&format!("run --operators=math --build-arg={db}"))));
    assert!(scratch.root.join("build/mutility/build.json").exists());
    assert!(!scratch.root.join(".gradle/configuration-cache").exists());
    passwords.assert_not_in(["build", ".gradle"].iter().flat_map(|dir| files(&scratch.root.join(dir))));

    let own =
        given(Command::new("gradle").args(["--no-daemon", "--console=plain", &db, "test"]).current_dir(&scratch.root));
    let own = own.exits(0).prints(":compileJava UP-TO-DATE").prints(":compileTestJava UP-TO-DATE");
    own.prints("> Task :test\n").prints("Configuration cache entry stored");
    assert!(scratch.mentions("addsTax", "build/test-results"));
}
