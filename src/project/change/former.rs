//! Brings back the tests as they were, since only they can tell what a deleted or weakened test covered.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::ChangedTests;
use super::outline::words;
use crate::error::IoContext;
use crate::project::{Module, Project, TestSuite, paths};
use crate::{Result, Stop};

/// The first JDK that runs annotation processors only when asked to.
const PROCESSORS_ON_REQUEST: u32 = 23;

/// The old version of a test source.
#[derive(Debug)]
pub(super) struct Former {
    pub path: PathBuf,
    pub class: String,
    pub text: String,
    pub deleted: bool,
}

/// A project with no tests but the changed classes, in their new and their old versions.
pub(crate) struct Versions {
    pub project: Project,
    /// The words in the old tests that cannot run, which is all that is known of what they covered.
    named: BTreeSet<String>,
}

impl ChangedTests {
    /// The simple names of the classes that tests may have covered which cannot be run as they were. `is_idle` says
    /// that a changed test reaches no mutant now, as when it is skipped.
    pub(crate) fn named(&self, versions: Versions, is_idle: bool) -> BTreeSet<String> {
        let ([removed, added], mut named) = (&self.replaced, versions.named);
        named.extend(self.named_if_idle.iter().filter(|_| is_idle).cloned());
        // A class that is gone may live on under any of the new names.
        if !named.is_disjoint(removed) {
            named.extend(added.iter().cloned());
        }
        named
    }

    /// `dir` is an empty folder that lasts as long as the result is used.
    pub(crate) fn versions(&self, project: &Project, dir: &Path, stop: &Stop) -> Result<Versions> {
        let mut project = Project { warnings: Vec::new(), ..project.clone() };
        for suite in project.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
            suite.classes.retain(|class| self.touched(class).is_some());
        }
        let mut by_module: BTreeMap<Option<usize>, Vec<&Former>> = BTreeMap::new();
        for former in &self.former {
            let path = PathBuf::from(paths::relative(&project.root, &former.path));
            let around = project.modules.iter().enumerate().filter(|(_, module)| path.starts_with(&module.name));
            let innermost = around.min_by_key(|(_, module)| std::cmp::Reverse(module.name.len()));
            by_module.entry(innermost.map(|(at, _)| at)).or_default().push(former);
        }

        let mut named = self.named.clone();
        for (number, (module, files)) in by_module.into_iter().enumerate() {
            let module = module.map(|at| &project.modules[at]);
            let name = module.map(|module| module.name.clone()).unwrap_or_default();
            let revived = match module.and_then(|module| module.tests.as_ref()) {
                Some(suite) => revive(suite, &files, &dir.join(number.to_string()), stop)?,
                None => None,
            };
            if revived.is_none() {
                named.extend(files.iter().flat_map(|former| words(&former.text)).map(str::to_owned));
                let classes: Vec<&str> = files.iter().map(|former| &*former.class).collect();
                project.warnings.push(format!(
                    "{} cannot be run as before the change, so all mutants of the classes named there are taken.",
                    classes.join(", ")
                ));
            }
            project.modules.extend(revived.map(|suite| Module { name, main: None, tests: Some(suite) }));
        }
        Ok(Versions { project, named })
    }
}

/// `suite` with the old `files` in front of the present ones, if they compile.
fn revive(suite: &TestSuite, files: &[&Former], dir: &Path, stop: &Stop) -> Result<Option<TestSuite>> {
    let classes = dir.join("classes");
    fs::create_dir_all(&classes).at("create", &classes)?;
    let mut sources = Vec::new();
    for (number, former) in files.iter().enumerate() {
        let folder = dir.join(number.to_string());
        let source = folder.join(former.path.file_name().unwrap_or_default());
        fs::create_dir_all(&folder).and_then(|()| fs::write(&source, &former.text)).at("write", &source)?;
        sources.push(source);
    }
    let (classpath, output) = (paths::join_classpath(&suite.classpath), classes.to_string_lossy());
    let options = ["-parameters", "-encoding", "UTF-8", "-sourcepath", "", "-classpath", &classpath, "-d", &output];
    let processors = (suite.jdk.release >= PROCESSORS_ON_REQUEST).then_some("-proc:full");
    let options: Vec<String> = options.into_iter().chain(processors).map(str::to_owned).collect();
    if !suite.jdk.compile(&options, &sources, stop)?.success {
        return Ok(None);
    }
    let mut suite = suite.clone();
    // Builds keep integration tests out of the suite, and they may need what is not running.
    let is_unit_test = |class: &str| !class.ends_with("IT") && !class.ends_with("ITCase");
    let deleted = files.iter().filter(|former| former.deleted && is_unit_test(&former.class));
    let compiled = deleted.filter(|former| classes.join(former.class.replace('.', "/") + ".class").exists());
    suite.classes.extend(compiled.map(|former| former.class.clone()));
    suite.classes.sort();
    suite.classes.dedup();
    suite.classpath.insert(0, classes);
    Ok(Some(suite))
}
