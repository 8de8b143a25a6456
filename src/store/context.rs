//! What every verdict depends on. Each aspect has its own print, so that a cold run can say why it is one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::folders::{self, Entry, Folders};
use super::named::NamedFiles;
use super::print::{Print, Printer};
use crate::execute::Options;
use crate::jvm::runner;
use crate::project::{Jdk, Project, may_hold_password};

/// The inherited variables that the JVM itself heeds.
const VARIABLES: [&str; 7] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "TZ", "LANG", "LC_ALL", "LC_CTYPE"];
pub(super) const VERSION: &str = "the version of mutility";
const CLASSPATH: &str = "the classpath";
/// The aspects that may hold passwords; a build may filter one into a resource. Their prints are salted with that of
/// the classpath, which differs between projects but not between machines.
const PRIVATE: [&str; 3] = ["the resources", "the build's settings", "the environment"];
/// Raise this when prints are made in another way.
const PRINTS: u32 = 4;
const SEPARATORS: [char; 3] = ['=', ':', ','];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Context(BTreeMap<String, Print>);

impl Context {
    pub(super) fn new(
        project: &Project,
        options: &Options,
        (folders, entries): (&Folders, &[Entry]),
        named: &mut NamedFiles<'_>,
    ) -> Self {
        let [mut jdk, mut classpath, mut build, mut environment] = [0; 4].map(|_| Printer::default());
        jdk.add((env::consts::OS, env::consts::ARCH));
        environment.add(VARIABLES.map(env::var_os));
        let libraries = libraries(project);
        let entry =
            |path: &PathBuf| (folders.paths.iter().position(|own| own == path), libraries.get(&**path).copied());
        // A folder that is not there, such as that of a module without resources, adds nothing.
        let prints = |paths: &[PathBuf]| paths.iter().map(entry).filter(|it| *it != (None, None)).collect::<Vec<_>>();
        let mut portable = |text: &str| portable(text, project, named);
        for module in &project.modules {
            build.add(&module.name);
            if let Some(main) = &module.main {
                jdk.add(release(&main.jdk));
                classpath.add(prints(&main.classpath));
                build.add(main.options.iter().map(|option| portable(option)).collect::<Vec<_>>());
                build.add(main.source_roots.iter().map(|root| relative(root, project)).collect::<Vec<_>>());
            }
            if let Some(tests) = &module.tests {
                jdk.add(release(&tests.jdk));
                classpath.add(prints(&tests.classpath));
                build.add(tests.jvm_args.iter().map(|argument| portable(argument)).collect::<Vec<_>>());
                build.add((tests.junit, tests.testng, tests.is_integration, tests.forks_for_classes, tests.is_modular));
                build.add((relative(&tests.working_dir, project), &tests.included_tags, &tests.excluded_tags));
                let variables = tests.environment.iter().map(|(name, value)| (name, portable(value)));
                environment.add(variables.collect::<BTreeSet<_>>());
            }
        }
        let resources = || entries.iter().filter(|entry| entry.class_name().is_none());
        let private = [
            (folders::print(resources()), resources().next().is_some()),
            (build.finish(), has_private_option(project)),
            (environment.finish(), has_private_variable(project)),
        ];
        let classpath = classpath.finish();
        let harden = |(print, is_private): (Print, bool)| if is_private { print.hardened(classpath) } else { print };
        let private: Vec<_> = PRIVATE.into_par_iter().zip(private.into_par_iter().map(harden)).collect();
        let aspects = [
            (VERSION, Print::of((env!("CARGO_PKG_VERSION"), runner::version(), PRINTS))),
            ("the JDK", jdk.finish()),
            (CLASSPATH, classpath),
            ("the confinement", Print::of(&project.confinement)),
            ("the options", Print::of((options.recording, options.allow_failing_tests, &options.skipped_tests))),
        ];
        Self(aspects.into_iter().chain(private).map(|(name, print)| (name.to_owned(), print)).collect())
    }

    /// The names of the aspects in which `other` differs.
    pub(super) fn differences(&self, other: &Self) -> Vec<&str> {
        let differs = |name: &str| self.0.get(name) != other.0.get(name);
        let is_comparable = |name: &str| !PRIVATE.contains(&name) || !differs(CLASSPATH) && !differs(VERSION);
        self.0.keys().map(|name| &**name).filter(|name| differs(name) && is_comparable(name)).collect()
    }
}

fn has_private_option(project: &Project) -> bool {
    project.modules.iter().any(|module| {
        let for_javac = module.main.iter().flat_map(|main| &main.options);
        for_javac.chain(module.tests.iter().flat_map(|tests| &tests.jvm_args)).any(|option| may_hold_password(option))
    })
}

fn has_private_variable(project: &Project) -> bool {
    project.suites().any(|tests| !tests.environment.is_empty())
        || VARIABLES.iter().flat_map(env::var).any(|value| value.split_whitespace().any(may_hold_password))
}

/// The content of each jar.
fn libraries(project: &Project) -> BTreeMap<&Path, Print> {
    let classpaths = project.modules.iter().flat_map(|module| {
        module.main.iter().map(|main| &main.classpath).chain(module.tests.iter().map(|tests| &tests.classpath))
    });
    let jars: BTreeSet<&Path> = classpaths.flatten().map(|path| &**path).filter(|path| path.is_file()).collect();
    jars.into_par_iter().filter_map(|jar| Some((jar, folders::content(jar).ok()?))).collect()
}

/// The vendor and the exact version, wherever it is installed.
fn release(jdk: &Jdk) -> Print {
    fs::read(jdk.home.join("release")).map_or_else(|_| Print::of(jdk), |bytes| Print::of_bytes(&bytes))
}

fn relative<'p>(path: &'p Path, project: &Project) -> &'p Path {
    path.strip_prefix(&project.root).unwrap_or(path)
}

/// Of an argument or a variable's value, by the content of the files that it names and not by where they are.
fn portable(text: &str, project: &Project, named: &mut NamedFiles<'_>) -> Print {
    let home = env::home_dir();
    let bases = [Some(&project.state_dir), Some(&project.root), home.as_ref()];
    let mut printer = Printer::default();
    for piece in text.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        // The JVM and javac read more arguments from `@file`.
        let word = word.strip_prefix('@').unwrap_or(word);
        let path = Path::new(word);
        let within = bases.iter().enumerate().find_map(|(at, base)| Some((at, path.strip_prefix((*base)?).ok()?)));
        match (path.is_absolute() && path.is_file()).then(|| folders::content(path)) {
            Some(Ok(content)) => printer.add(content),
            _ => printer.add((within.ok_or(word), named.prints(word))),
        };
        printer.add((piece.starts_with('@'), &piece[piece.trim_end_matches(SEPARATORS).len()..]));
    }
    printer.finish()
}
