//! What can be told about a Gradle build without Gradle. Its scripts are programs, so this goes by convention.

use std::fs;
use std::path::{Path, PathBuf};

use super::{BuildTool, Outline, SourceFolder, folder};
use crate::project::paths;

const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
pub(super) const BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
/// Folders that never hold subprojects.
const NOT_PROJECTS: [&str; 6] = ["src", "build", "buildSrc", "out", "target", "node_modules"];

pub(super) fn is_script(name: &str) -> bool {
    SETTINGS.contains(&name) || BUILDS.contains(&name)
}

pub(super) fn has_script(dir: &Path) -> bool {
    has(dir, SETTINGS) || has(dir, BUILDS)
}

fn has(dir: &Path, names: [&str; 2]) -> bool {
    names.iter().any(|name| dir.join(name).is_file())
}

pub(super) fn script(dir: &Path, names: [&str; 2]) -> String {
    let text = names.map(|name| folder::read(&dir.join(name))).concat();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The whole build that the project in `dir` belongs to.
pub(super) fn outline(dir: &Path) -> Outline {
    let root = dir.ancestors().find(|dir| has(dir, SETTINGS)).unwrap_or(dir).to_owned();
    let mut projects = vec![root.clone()];
    if script(&root, SETTINGS).contains("include") {
        projects.extend(subprojects(&root));
    }
    let shared_encoding = encoding(&script(&root, BUILDS));
    let mut sources = Vec::new();
    for module in &projects {
        let build = script(module, BUILDS);
        let conventional = module.join("src/main/java");
        let mixed = !conventional.is_dir() && build.contains("srcDir");
        let dir = if mixed { module.clone() } else { conventional };
        let encoding = encoding(&build).or_else(|| shared_encoding.clone());
        // Groovy's compiler takes Java sources too.
        let groovy = module.join("src/main/groovy");
        sources.push(SourceFolder { module: module.clone(), dir: groovy, encoding: encoding.clone(), mixed: false });
        sources.push(SourceFolder { module: module.clone(), dir, encoding, mixed });
    }
    let tests = projects.iter().flat_map(|project| test_folders(project)).collect();
    Outline { state_dir: root.join("build/mutility"), root, tool: BuildTool::Gradle, sources, tests }
}

/// The usual one, and those of source sets such as `integrationTest`.
fn test_folders(project: &Path) -> Vec<PathBuf> {
    let sets = fs::read_dir(project.join("src")).into_iter().flatten().flatten();
    let mut others: Vec<_> =
        sets.filter(|set| set.file_name().to_string_lossy().ends_with("Test")).map(|it| it.path()).collect();
    others.sort();
    [project.join("src/test")].into_iter().chain(others).map(|set| set.join("java")).collect()
}

/// The folders below `root` that look like its projects. One with settings of its own is another build.
fn subprojects(root: &Path) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(dir) = pending.pop() {
        for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
            let path = entry.path();
            let skipped = paths::is_hidden(&path) || NOT_PROJECTS.iter().any(|name| path.ends_with(name));
            if !skipped && entry.file_type().is_ok_and(|kind| kind.is_dir()) && !has(&path, SETTINGS) {
                if has(&path, BUILDS) || path.join("src/main").is_dir() {
                    found.push(path.clone());
                }
                pending.push(path);
            }
        }
    }
    found.sort();
    found
}

/// The name in `options.encoding = "…"`.
fn encoding(script: &str) -> Option<String> {
    let assigned = script.split("options.encoding").nth(1)?.trim_start().strip_prefix('=')?.trim_start();
    Some(assigned.strip_prefix(['"', '\''])?.split(['"', '\'']).next()?.to_owned())
}
