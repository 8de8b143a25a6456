//! What can be read from Maven's project files without Maven: modules, source folders and encodings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node, ParsingOptions};

use super::{BuildTool, Outline, SourceFolder, folder};
use crate::project::paths;

pub(super) const FILE: &str = "pom.xml";
/// Bounds chains of parents and of properties, which a broken file can make circular.
const MAX_DEPTH: usize = 16;

/// The whole reactor that the module in `dir` belongs to.
pub(super) fn outline(dir: &Path, build_args: &[String]) -> Outline {
    let profiles = requested_profiles(build_args);
    let mut modules = reactor(dir, &profiles);
    for above in dir.ancestors().skip(1).filter(|above| above.join(FILE).is_file()) {
        let wider = reactor(above, &profiles);
        if wider.iter().any(|module| module.dir == modules[0].dir) {
            modules = wider;
        }
    }
    let (root, state_dir) = (modules[0].dir.clone(), modules[0].output().join("mutility"));
    let tests = modules.iter().map(|pom| pom.folder("project.build.testSourceDirectory", "src/test/java")).collect();
    let sources = modules.iter().flat_map(Pom::source_folders).collect();
    Outline { root, tool: BuildTool::Maven, state_dir, sources, tests }
}

/// The module in `dir`, then all that it aggregates.
pub(super) fn reactor(dir: &Path, profiles: &[&str]) -> Vec<Pom> {
    let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![dir.join(FILE)]);
    while let Some(file) = pending.pop() {
        if file.is_file() && seen.insert(file.clone()) {
            let pom = Pom::read(&file, profiles, 0);
            pending.extend(pom.modules.iter().filter_map(|name| Some(pom_at(&pom.dir.join(pom.expand(name)?)))));
            found.push(pom);
        }
    }
    found
}

fn pom_at(path: &Path) -> PathBuf {
    if path.is_dir() { paths::real(path).join(FILE) } else { paths::real(path) }
}

fn requested_profiles(args: &[String]) -> Vec<&str> {
    let lists = args.iter().enumerate().filter_map(|(at, arg)| match arg.as_str() {
        "-P" | "--activate-profiles" => args.get(at + 1).map(String::as_str),
        _ => arg.strip_prefix("-P").or_else(|| arg.strip_prefix("--activate-profiles=")),
    });
    lists.flat_map(|list| list.split(',')).map(str::trim).collect()
}

/// One module, with what it inherits from parents in the same tree. What cannot be read keeps
/// Maven's defaults: saying what is wrong with a project file is left to Maven.
#[derive(Default)]
pub(super) struct Pom {
    dir: PathBuf,
    /// Those of its parents, outermost first, and then its own.
    pub files: Vec<PathBuf>,
    artifact: String,
    aggregates_only: bool,
    modules: Vec<String>,
    added_sources: Vec<String>,
    /// Properties, and settings under the names that Maven's expressions have for them.
    pub values: BTreeMap<String, String>,
}

impl Pom {
    fn read(file: &Path, profiles: &[&str], depth: usize) -> Self {
        let mut pom = Self { dir: file.parent().unwrap_or(file).to_owned(), ..Self::default() };
        with_project(file, |project| pom.fill(project, profiles, depth));
        pom.files.push(file.to_owned());
        pom
    }

    fn fill(&mut self, project: Node, profiles: &[&str], depth: usize) {
        if let Some(wanted) = text(project, "parent/artifactId").filter(|_| depth < MAX_DEPTH) {
            let place = text(project, "parent/relativePath").unwrap_or("..");
            let parent = Self::read(&pom_at(&self.dir.join(place)), profiles, depth + 1);
            if parent.artifact == wanted {
                (self.values, self.added_sources, self.files) = (parent.values, parent.added_sources, parent.files);
            }
        }
        self.artifact = text(project, "artifactId").unwrap_or_default().to_owned();
        let group = text(project, "groupId").or_else(|| text(project, "parent/groupId"));
        self.values.extend(group.map(|group| ("project.groupId".into(), group.into())));
        self.aggregates_only = text(project, "packaging") == Some("pom");
        self.absorb(project);
        for profile in all(project, "profiles/profile").into_iter().filter(|&profile| is_active(profile, profiles)) {
            self.absorb(profile);
        }
    }

    /// Takes in a project or one of its profiles.
    fn absorb(&mut self, section: Node) {
        let texts = |node, path| all(node, path).into_iter().filter_map(|node| Some(node.text()?.trim().to_owned()));
        self.modules.extend(texts(section, "modules/module").chain(texts(section, "subprojects/subproject")));
        for property in all(section, "properties").iter().flat_map(Node::children).filter(Node::is_element) {
            self.values.insert(property.tag_name().name().into(), property.text().unwrap_or_default().trim().into());
        }
        for name in ["sourceDirectory", "testSourceDirectory", "directory"] {
            if let Some(value) = text(section, &format!("build/{name}")) {
                self.values.insert(format!("project.build.{name}"), value.into());
            }
        }
        // Maven 4
        for source in all(section, "build/sources/source")
            .into_iter()
            .filter(|it| text(*it, "lang").is_none_or(|it| it == "java"))
        {
            let is_test = text(source, "scope") == Some("test");
            let name = if is_test { "project.build.testSourceDirectory" } else { "project.build.sourceDirectory" };
            match text(source, "directory").map(str::to_owned) {
                Some(folder) if !self.values.contains_key(name) => _ = self.values.insert(name.into(), folder),
                folder => self.added_sources.extend(folder.filter(|_| !is_test)),
            }
        }
        let managed = all(section, "build/pluginManagement/plugins/plugin");
        for plugin in managed.into_iter().chain(all(section, "build/plugins/plugin")) {
            match (text(plugin, "artifactId"), text(plugin, "configuration/encoding")) {
                (Some("maven-compiler-plugin"), encoding) => {
                    self.values.extend(encoding.map(|name| ("maven.compiler.encoding".into(), name.into())));
                    for execution in all(plugin, "executions/execution") {
                        let folder = text(execution, "configuration/outputDirectory").unwrap_or_default();
                        if texts(execution, "goals/goal").any(|goal| goal == "compile")
                            && (folder.contains("versions")
                                || text(execution, "configuration/multiReleaseOutput") == Some("true"))
                        {
                            let roots = all(execution, "configuration/compileSourceRoots")
                                .into_iter()
                                .flat_map(|it| it.children());
                            self.added_sources.extend(
                                roots.filter(Node::is_element).filter_map(|root| Some(root.text()?.trim().to_owned())),
                            );
                        }
                    }
                }
                (Some("build-helper-maven-plugin"), _) => {
                    for execution in all(plugin, "executions/execution") {
                        if texts(execution, "goals/goal").any(|goal| goal == "add-source") {
                            self.added_sources.extend(texts(execution, "configuration/sources/source"));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// `value` with its `${…}` replaced, if all of them are known.
    pub(super) fn expand(&self, value: &str) -> Option<String> {
        let mut value = value.to_owned();
        for _ in 0..MAX_DEPTH {
            let Some((before, rest)) = value.split_once("${") else { return Some(value) };
            let (name, after) = rest.split_once('}')?;
            let replacement = match (name, self.values.get(name)) {
                ("basedir" | "project.basedir" | "pom.basedir", _) => self.dir.to_str()?,
                ("project.artifactId", _) => &self.artifact,
                (_, Some(value)) => value,
                ("project.build.directory", None) => "target",
                _ => return None,
            };
            value = format!("{before}{replacement}{after}");
        }
        None
    }

    fn value(&self, name: &str) -> Option<String> {
        self.expand(self.values.get(name)?)
    }

    fn folder(&self, name: &str, default: &str) -> PathBuf {
        let folder = self.dir.join(self.value(name).as_deref().unwrap_or(default));
        // A link keeps its place in the project, so that paths in results do not lead out of it.
        if folder.components().any(|part| part.as_os_str() == "..") { paths::real(&folder) } else { folder }
    }

    fn output(&self) -> PathBuf {
        self.folder("project.build.directory", "target")
    }

    fn source_folders(&self) -> Vec<SourceFolder> {
        if self.aggregates_only {
            return Vec::new();
        }
        let encoding = self.value("maven.compiler.encoding").or_else(|| self.value("project.build.sourceEncoding"));
        let added = self.added_sources.iter().filter_map(|dir| Some(paths::real(&self.dir.join(self.expand(dir)?))));
        let (output, tests) = (self.output(), self.folder("project.build.testSourceDirectory", "src/test/java"));
        let folders = [self.folder("project.build.sourceDirectory", "src/main/java")].into_iter().chain(added);
        folders
            .filter(|dir| !dir.starts_with(&output))
            .map(|dir| SourceFolder {
                module: self.dir.clone(),
                mixed: dir == tests || output.starts_with(&dir),
                dir,
                encoding: encoding.clone(),
            })
            .collect()
    }
}

/// Gives `read` the top element of `file`, if that is well formed.
pub(super) fn with_project(file: &Path, read: impl FnOnce(Node)) {
    // Maven also knows HTML's entities, which turn up in people's names; no value that we read has any.
    let xml = folder::read(file).replace('&', "_");
    let xml =
        ["lt;", "gt;", "amp;"].iter().fold(xml, |xml, name| xml.replace(&format!("_{name}"), &format!("&{name}")));
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    if let Ok(document) = Document::parse_with_options(xml.trim_start(), options) {
        read(document.root_element());
    }
}

/// Whether a profile is asked for, or on unless something turns it off. The JDK is not known here,
/// so only a range with no upper end counts as met.
fn is_active(profile: Node, requested: &[&str]) -> bool {
    let id = text(profile, "id").unwrap_or_default();
    let by_default = text(profile, "activation/activeByDefault") == Some("true")
        || text(profile, "activation/property/name").is_some_and(|name| name.starts_with('!'))
        || text(profile, "activation/jdk").is_some_and(|range| range.replace(' ', "").ends_with(",)"));
    requested.contains(&id) || by_default && !requested.iter().any(|name| name.strip_prefix(['!', '-']) == Some(id))
}

/// The elements at a path such as `modules/module`.
pub(super) fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.tag_name().name() == name).collect()
    })
}

pub(super) fn text<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    all(node, path).first()?.text().map(str::trim)
}
