//! Builds a project from folders of sources with nothing but javac.

use std::fs;
use std::path::{Path, PathBuf};

use super::junit::{self, Frameworks};
use super::testng::TestNg;
use super::{
    BuildOptions, Compilation, Dependencies, Jdk, Layout, Module, Project, Secrets, TestSuite, arguments, layout,
    maven, paths, process, processors, secrets,
};
use crate::error::IoContext;
use crate::java::Encoding;
use crate::{Error, Result, Stop};

/// One module's folders and libraries. All paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct ManualBuild {
    /// The project's root, where the tests run.
    pub root: PathBuf,
    /// Where the classes go. They are compiled again only when something that they depend on has changed.
    pub state_dir: PathBuf,
    /// Folders of main sources. Their other files are resources.
    pub sources: Vec<PathBuf>,
    /// More folders of main resources.
    pub resources: Vec<PathBuf>,
    /// Folders of test sources. Their other files are resources.
    pub tests: Vec<PathBuf>,
    /// More folders of test resources.
    pub test_resources: Vec<PathBuf>,
    /// The jars and folders of classes that the main code and the tests need.
    pub classpath: Vec<PathBuf>,
    /// The sources' encoding; if none is named, UTF-8 where they are valid in it, or else Latin-1.
    pub encoding: Option<String>,
    /// Options for javac, for the main code and the tests alike.
    pub javac_args: Vec<String>,
    /// Arguments for the tests' JVMs, after `-ea`.
    pub jvm_args: Vec<String>,
}

/// The files that go into one folder of classes.
#[derive(Default)]
struct Inputs {
    sources: Vec<PathBuf>,
    /// Each resource with its name among the classes.
    resources: Vec<(PathBuf, String)>,
}

impl ManualBuild {
    /// Compiles the main code and the tests, and adds the parts of the JUnit Platform that the classpath lacks.
    pub fn build(&self, jdk: &Jdk, stop: &Stop) -> Result<Project> {
        self.build_from(self.main_inputs(), jdk, stop)
    }

    fn main_inputs(&self) -> Inputs {
        let mut main = self.inputs(&self.sources, &self.resources, &self.tests);
        main.sources.retain(|file| !(self.is_in_shared_folder(file) && layout::is_test_beside_sources(file)));
        main
    }

    fn is_in_shared_folder(&self, file: &Path) -> bool {
        self.sources.iter().any(|dir| self.tests.contains(dir) && file.starts_with(dir))
    }

    fn build_from(&self, main: Inputs, jdk: &Jdk, stop: &Stop) -> Result<Project> {
        let mut tests = self.inputs(&self.tests, &self.test_resources, &self.sources);
        tests.sources.retain(|file| !self.is_in_shared_folder(file) || layout::is_test_beside_sources(file));
        if tests.sources.is_empty() {
            let cause = format!("no tests found in {}", paths::join_classpath(&self.tests));
            return Err(Error::project(cause, "Give the folder of the tests' sources with --tests."));
        }
        let frameworks = Frameworks::on(&self.classpath);
        let (junit, testng) = (frameworks.junit(), frameworks.has_bare_testng());
        if junit.is_none() && !testng {
            return Err(Error::input(
                "there is no JUnit or TestNG on the classpath",
                "Give the test framework and the project's other libraries with --classpath, such as 'lib/*'.",
            ));
        }
        let mut libraries = self.classpath.clone();
        let fetch = |jars: &[String]| maven::resolve_until(jars, Dependencies::None, stop);
        junit::complete(&mut libraries, &frameworks.missing(true)?, fetch)?;

        let (classes, encoding) = self.compile("main", &main, &self.classpath, jdk, stop)?;
        let mut classpath = [vec![classes.clone()], libraries].concat();
        let (test_classes, _) = self.compile("test", &tests, &classpath, jdk, stop)?;
        classpath.insert(0, test_classes.clone());

        let main = Compilation {
            jdk: jdk.clone(),
            source_roots: self.sources.clone(),
            classes,
            classpath: self.classpath.clone(),
            encoding: Some(encoding),
            options: processors::only_lombok(
                vec!["-g".into()],
                arguments::for_javac(&self.javac_args),
                &self.classpath,
            ),
        };
        let classes = top_level_classes(&test_classes);
        let for_testng = if testng { TestNg::default().jvm_args(&classes, &[test_classes]) } else { Vec::new() };
        let tests = TestSuite {
            jdk: jdk.clone(),
            junit,
            testng,
            classes,
            classpath,
            jvm_args: [vec!["-ea".to_owned()], for_testng, self.jvm_args.clone()].concat(),
            environment: Vec::new(),
            working_dir: self.root.clone(),
            included_tags: Vec::new(),
            excluded_tags: Vec::new(),
            is_integration: false,
            forks_for_classes: false,
            is_modular: false,
        };
        let modules = vec![Module { name: String::new(), main: Some(main), tests: Some(tests) }];
        let (root, state_dir) = (self.root.clone(), self.state_dir.clone());
        Ok(Project {
            root,
            state_dir,
            modules,
            warnings: Vec::new(),
            surroundings: Vec::new(),
            test_reports: Vec::new(),
            held_tests: Vec::new(),
            confinement: <_>::default(),
            secrets: Secrets::default(),
        })
    }

    /// The files in `folders` and `resources`, without those of the `foreign` folders that lie inside.
    fn inputs(&self, folders: &[PathBuf], resources: &[PathBuf], foreign: &[PathBuf]) -> Inputs {
        let mut inputs = Inputs::default();
        for folder in folders {
            let foreign = [foreign, &self.classpath, std::slice::from_ref(&self.state_dir)].concat();
            let skip = move |path: &Path| paths::is_hidden(path) || foreign.iter().any(|other| other == path);
            for file in paths::walk(folder, skip).files {
                if paths::has_extension(&file, "java") {
                    inputs.sources.push(file);
                } else if !paths::has_extension(&file, "class") {
                    inputs.resources.push((file.clone(), paths::relative(folder, &file)));
                }
            }
        }
        for folder in resources {
            let files = paths::walk(folder, |_| false).files;
            inputs.resources.extend(files.iter().map(|file| (file.clone(), paths::relative(folder, file))));
        }
        inputs.sources.sort();
        inputs.sources.dedup();
        inputs
    }

    /// The folder of classes for `inputs`, and the encoding that they were read in.
    fn compile(
        &self,
        name: &str,
        inputs: &Inputs,
        classpath: &[PathBuf],
        jdk: &Jdk,
        stop: &Stop,
    ) -> Result<(PathBuf, String)> {
        // Everything runs on the class path, where a module declaration would only get in the way.
        let sources: Vec<_> =
            inputs.sources.iter().filter(|file| !file.ends_with("module-info.java")).cloned().collect();
        let mut key = blake3::Hasher::new();
        let (mut all_utf8, mut marked) = (true, None);
        for file in &sources {
            let bytes = fs::read(file).at("read", file)?;
            all_utf8 &= Encoding::detect(&bytes) == Encoding::UTF_8;
            marked = marked.or(Encoding::marked(&bytes).map(|_| file));
            key.update(format!("{file:?}{}", blake3::hash(&bytes)).as_bytes());
        }
        let libraries = classpath.iter().flat_map(|entry| paths::walk(entry, |_| false).files);
        for file in libraries.chain(inputs.resources.iter().map(|(file, _)| file.clone())) {
            let stamp = fs::metadata(&file).map(|file| (file.len(), file.modified().ok())).ok();
            key.update(format!("{file:?}{stamp:?}").as_bytes());
        }
        // javac takes one encoding for all files, and only in Latin-1 does it refuse no byte.
        let encoding = self.encoding.as_deref().unwrap_or(if all_utf8 { "UTF-8" } else { "ISO-8859-1" });
        let classpath = paths::join_classpath(classpath);
        let fixed = ["-g", "-nowarn", "-encoding", encoding, "-sourcepath", "", "-classpath", &classpath];
        let mut options = [fixed.map(str::to_owned).to_vec(), self.javac_args.clone()].concat();
        key.update(format!("{jdk:?}{options:?}").as_bytes());
        let mut key = key.finalize();
        if self.javac_args.iter().any(|option| secrets::may_hold_password(option)) {
            key = secrets::slow_hash(key.as_bytes(), self.root.as_os_str().as_encoded_bytes());
        }

        let classes = paths::cached_folder(&self.state_dir.join("classes"), name, key, |classes| {
            for (file, name) in &inputs.resources {
                let copy = classes.join(name);
                let parent = copy.parent().unwrap_or(classes);
                fs::create_dir_all(parent).and_then(|()| fs::copy(file, &copy)).at("copy", file)?;
            }
            options.extend(["-d".to_owned(), classes.display().to_string()]);
            let javac = jdk.compile(&options, &sources, stop)?;
            if javac.success {
                return Ok(());
            }
            // Under the name UTF-16, javac does read a mark.
            let remedy = match marked.filter(|_| !encoding.contains("16")) {
                Some(file) => format!("javac takes no byte-order mark: save {} as UTF-8 without one.", file.display()),
                None => "Fix the errors, or add the missing libraries with --classpath.".to_owned(),
            };
            let errors = process::quote(javac.output.lines());
            Err(Error::project(format_args!("the {name} sources do not compile:\n{errors}"), remedy))
        })?;
        Ok((classes, encoding.to_owned()))
    }
}

/// Builds the folders that the user named.
pub(super) fn build(layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Project> {
    let jdk = Jdk::find()?;
    if options.tests.is_empty() {
        let cause = match options.sources.is_empty() {
            true => format!("{} has no Maven or Gradle build that says where its tests are", layout.root.display()),
            false => "no tests are named for the sources given with --sources".to_owned(),
        };
        return Err(Error::input(cause, "Name the parts with --sources DIR --tests DIR --classpath CP."));
    }
    let (sources, tests) = (layout.source_folders().to_vec(), layout.test_folders().to_vec());
    let build = ManualBuild {
        root: layout.root.clone(),
        state_dir: layout.state_dir.clone(),
        resources: conventional_resources(&sources),
        test_resources: conventional_resources(&tests),
        sources,
        tests,
        classpath: paths::expand_classpath(&options.classpath, &layout.root)?,
        encoding: options.encoding.clone(),
        javac_args: options.javac_args.clone(),
        jvm_args: options.jvm_args.clone(),
    };
    let main = Inputs { sources: layout.files().cloned().collect(), ..build.main_inputs() };
    build.build_from(main, &jdk, stop)
}

/// `src/main/resources` for `src/main/java`, and so on.
fn conventional_resources(folders: &[PathBuf]) -> Vec<PathBuf> {
    let siblings = folders.iter().filter(|dir| dir.ends_with("java")).map(|dir| dir.with_file_name("resources"));
    siblings.filter(|dir| dir.is_dir()).collect()
}

fn top_level_classes(dir: &Path) -> Vec<String> {
    let files = paths::walk(dir, |_| false).files;
    let names =
        files.iter().filter_map(|file| Some(paths::relative(dir, file).strip_suffix(".class")?.replace('/', ".")));
    let mut names: Vec<_> = names.filter(|name| !name.contains(['$', '-'])).collect();
    names.sort();
    names
}
