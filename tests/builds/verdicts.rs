//! Mutants are judged as the build would judge them.

use std::env;
use std::path::{Path, PathBuf};

use mutility::Stop;
use mutility::execute::Status::{Killed, NoCoverage, Survived};
use mutility::project::{self, BuildOptions};

use crate::scratch::{Scratch, assert_verdicts, strings};

/// The folder that `variable` names, or else where `.ci/run` would find it.
fn installed(variable: &str, usual: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let named = env::var_os(variable).map(PathBuf::from);
    named.into_iter().chain(usual).find(|home| home.join("bin").is_dir()).unwrap_or_else(|| panic!("set {variable}"))
}

fn in_cache(name: &str) -> PathBuf {
    env::home_dir().unwrap().join(".cache/mutility-ci").join(name)
}

#[test]
fn a_reactor_with_generators_modules_agents_spring_and_testng_is_judged_on_two_jdks() {
    let jvms = Path::new("/usr/lib/jvm").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let usual = jvms.filter(|home| home.to_string_lossy().contains("-25-")).chain([in_cache("jdk-25/lib/jvm")]);
    let home =
        format!("<configuration><jdkHome>{}</jdkHome></configuration>", installed("JAVA_25_HOME", usual).display());
    let scratch = Scratch::of("maven-bank");
    let toolchain = format!("<toolchain><type>jdk</type><provides><version>25</version></provides>{home}</toolchain>");
    scratch.write("bank/toolchains.xml", &format!("<toolchains>{toolchain}</toolchains>"));
    let options = BuildOptions { build_args: strings(["-Pquick", "-t", "toolchains.xml"]), ..BuildOptions::default() };
    let layout = project::locate(&scratch.root.join("bank"), &options).unwrap();
    let project = project::build(&layout, &options, &Stop::default()).unwrap();
    assert_eq!(project.warnings, ["core: the module is tested on the class path, not on the module path"]);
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
            ("Labels", "cents / 100", "cents * 100", Killed, "AccountTest#isLabelledByGeneratedCode"),
            // All this runs once, when the first test starts Spring's context.
            ("Teller", "desks.add(name);", "", Killed, "LimitTest#opensADesk"),
            ("Teller", "Hello", "", Killed, "WelcomeTest#greets"),
            ("Teller", "new ArrayList<>()", "new java.util.LinkedList<>()", Survived, ""),
            ("Ledger", "income * 2", "income / 2", Killed, "LimitTest#hasALimit"),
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
    assert_eq!(project.warnings, [""; 0]);
    assert_verdicts(
        &project,
        &[
            ("Keeper", "lions * Menu.portion()", "lions + Menu.portion()", Killed, "ZooTest#ordersMeat"),
            ("Lion", "meals < Index.size", "meals > Index.size", Killed, "ZooTest#feeds"),
            ("Lion", "meals < Index.size", "meals <= Index.size", Survived, ""),
            // This one is compiled alone, which must not make the index forget the other classes.
            ("Lion", "static boolean", "static final boolean", Survived, ""),
        ],
    );
}
