//! Gets jars by their coordinates, from the local repository or through the user's Maven.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Maven;
use crate::error::IoContext;
use crate::project::exchange::Exchange;
use crate::{Error, Result, Stop};

/// Maven only reads the user's repositories and mirrors for a project, so it gets an empty one.
const EMPTY_PROJECT: &str = "<project><modelVersion>4.0.0</modelVersion><groupId>mutility</groupId>\
    <artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging></project>";

/// What [`resolve`] returns after the jars that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependencies {
    /// Nothing.
    None,
    /// What a program that uses them needs.
    Runtime,
    /// What their own builds compile and test with: also the optional, provided and test dependencies.
    Test,
}

/// The jars for `group:artifact:version` or `group:artifact:version:classifier`, in that order, then their
/// dependencies. Maven does not start if no dependencies are wanted and the local repository has them all.
pub fn resolve(coordinates: &[impl AsRef<str>], dependencies: Dependencies) -> Result<Vec<PathBuf>> {
    let coordinates: Vec<_> = coordinates.iter().map(|name| name.as_ref().to_owned()).collect();
    resolve_until(&coordinates, dependencies, &Stop::default())
}

pub(in crate::project) fn resolve_until(
    jars: &[String],
    dependencies: Dependencies,
    stop: &Stop,
) -> Result<Vec<PathBuf>> {
    if let Some(bad) = jars.iter().find(|name| place(name).is_none()) {
        let remedy = "Write group:artifact:version, or group:artifact:version:classifier.";
        return Err(Error::input(format_args!("`{bad}` are not Maven coordinates"), remedy));
    }
    let local = local_repository().filter(|_| dependencies == Dependencies::None);
    if let Some(jars) = local.and_then(|local| stored(&local, jars)) {
        return Ok(jars);
    }
    let dir = tempfile::tempdir().at("write to", &env::temp_dir())?;
    fs::write(dir.path().join("pom.xml"), EMPTY_PROJECT).at("write to", dir.path())?;
    Maven::new(dir.path(), dir.path(), &[], stop)?.fetch(jars, dependencies, stop)
}

impl Maven {
    /// Fetches jars with this project's repositories and settings. No plug-in runs.
    pub(super) fn fetch(&self, jars: &[String], dependencies: Dependencies, stop: &Stop) -> Result<Vec<PathBuf>> {
        let exchange = Exchange::new()?;
        let wanted = exchange.file("wanted");
        fs::write(&wanted, format!("{dependencies:?}\n{}", jars.join("\n"))).at("write", &wanted)?;
        let (run, found) = exchange.run(self.command().arg("validate"), stop)?;
        if !run.success {
            return Err(Error::input(
                format_args!("Maven cannot fetch {}:\n{}", jars.join(", "), super::failure(&run.output)),
                "Check the coordinates, the network and the repositories in Maven's settings.",
            ));
        }
        Ok(found.into_iter().map(PathBuf::from).collect())
    }
}

/// The jars' files, if all of them are in the repository at `local`.
pub(super) fn stored(local: &Path, jars: &[String]) -> Option<Vec<PathBuf>> {
    jars.iter().map(|name| Some(local.join(place(name)?)).filter(|jar| jar.is_file())).collect()
}

/// A jar's path in a repository, if the coordinates are well formed.
fn place(coordinates: &str) -> Option<String> {
    let parts: Vec<_> = coordinates.split(':').collect();
    let is_name = |part: &&str| {
        part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
    };
    match parts[..] {
        [group, artifact, version, ..] if parts.len() <= 4 && parts.iter().all(is_name) => {
            Some(format!("{}/{artifact}/{version}/{}.jar", group.replace('.', "/"), parts[1..].join("-")))
        }
        _ => None,
    }
}

/// Where the local repository most likely is. A wrong guess only costs a start of Maven.
fn local_repository() -> Option<PathBuf> {
    let options = env::var("MAVEN_OPTS").unwrap_or_default();
    if let Some(path) = options.split_whitespace().find_map(|option| option.strip_prefix("-Dmaven.repo.local=")) {
        return std::path::absolute(path).ok();
    }
    let home = env::home_dir()?;
    let settings = fs::read_to_string(home.join(".m2/settings.xml")).unwrap_or_default();
    let configured = roxmltree::Document::parse(&settings).ok().and_then(|settings| {
        let element = settings.root_element().children().find(|node| node.tag_name().name() == "localRepository")?;
        Some(element.text()?.trim().replace("${user.home}", home.to_str()?))
    });
    Some(home.join(configured.as_deref().unwrap_or(".m2/repository")))
}
