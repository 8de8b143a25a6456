//! Passes on to the runner what a build says about TestNG, as system properties that only the runner reads.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::paths;

/// The start of the argument that lists the suite files.
pub(super) const SUITES: &str = "-Dmutility.testng.suites=";
/// Signs in a class file that it does something for the tests of other classes.
const SHARED_SET_UP: [&str; 6] =
    ["BeforeSuite;", "AfterSuite;", "BeforeTest;", "AfterTest;", "BeforeGroups;", "AfterGroups;"];

/// The build's settings.
#[derive(Default, Deserialize)]
pub(super) struct TestNg {
    /// The `testng.xml` files, which then say what runs.
    pub suites: Vec<PathBuf>,
    pub listeners: Vec<String>,
}

impl TestNg {
    /// The arguments for JVMs that run `classes`, whose files are in `folders`.
    pub(super) fn jvm_args(&self, classes: &[String], folders: &[PathBuf]) -> Vec<String> {
        let companions = if self.suites.is_empty() { companions(classes, folders) } else { Vec::new() };
        let properties = [
            (SUITES, paths::join_classpath(&self.suites)),
            ("-Dmutility.testng.listeners=", self.listeners.join(":")),
            ("-Dmutility.testng.companions=", companions.join(":")),
        ];
        let given = properties.into_iter().filter(|(_, value)| !value.is_empty());
        given.map(|(start, value)| format!("{start}{value}")).collect()
    }
}

/// The classes that another class may need beside it. The runner looks closer.
fn companions<'a>(classes: &'a [String], folders: &[PathBuf]) -> Vec<&'a str> {
    let text = |class: &String| {
        let mut files = folders.iter().map(|folder| folder.join(class.replace('.', "/") + ".class"));
        String::from_utf8_lossy(&files.find_map(|file| fs::read(file).ok()).unwrap_or_default()).into_owned()
    };
    let texts: Vec<String> = classes.iter().map(text).collect();
    let dependents: Vec<&String> = texts.iter().filter(|text| text.contains("dependsOn")).collect();
    let is_companion = |(class, text): &(&String, &String)| {
        SHARED_SET_UP.iter().any(|annotation| text.contains(annotation))
            || !dependents.is_empty() && text.contains("groups")
            || dependents.iter().any(|dependent| dependent.contains(&format!("{class}.")))
    };
    classes.iter().zip(&texts).filter(is_companion).map(|(class, _)| class.as_str()).collect()
}
