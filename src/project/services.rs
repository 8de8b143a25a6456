//! Makes the services that a `module-info.java` provides available on the class path.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Compilation, Module, paths, process};
use crate::error::IoContext;
use crate::{Result, Stop};

/// Gives each suite that uses a module with `provides` a folder that declares the same in `META-INF/services`.
pub(super) fn declare(modules: &mut [Module], state_dir: &Path, stop: &Stop) -> Result<()> {
    let mut declared = Vec::new();
    for main in modules.iter().filter_map(|module| module.main.as_ref()) {
        declared.extend(folder(main, state_dir, stop)?.map(|folder| (main.classes.clone(), folder)));
    }
    for suite in modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
        for (classes, folder) in &declared {
            suite.classpath.extend(suite.classpath.contains(classes).then(|| folder.clone()));
        }
    }
    Ok(())
}

fn folder(main: &Compilation, state_dir: &Path, stop: &Stop) -> Result<Option<PathBuf>> {
    let provides = |root: &PathBuf| {
        fs::read(root.join("module-info.java")).is_ok_and(|it| String::from_utf8_lossy(&it).contains("provides"))
    };
    let descriptor = main.classes.join("module-info.class");
    let Some(bytes) = fs::read(&descriptor).ok().filter(|_| main.source_roots.iter().any(provides)) else {
        return Ok(None);
    };
    let name = &blake3::hash(main.classes.as_os_str().as_encoded_bytes()).to_hex()[..8];
    let fill = |folder: &Path| {
        // The compiled form has the binary names, which the source may abbreviate.
        let mut javap = Command::new(main.jdk.tool("javap"));
        let listing = process::run(javap.arg("-J-Dfile.encoding=UTF-8").arg(&descriptor), stop)?.output;
        let folder = folder.join("META-INF/services");
        fs::create_dir_all(&folder).at("create", &folder)?;
        providers(&listing)
            .into_iter()
            .try_for_each(|(service, all)| fs::write(folder.join(service), all.join("\n")).at("write to", &folder))
    };
    paths::cached_folder(&state_dir.join("services"), name, blake3::hash(&bytes), fill).map(Some)
}

/// The providers of each service in javap's listing of a module.
fn providers(listing: &str) -> BTreeMap<&str, Vec<&str>> {
    let clauses = listing.split([';', '{']).filter_map(|clause| {
        let mut words = clause.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        let (keyword, service) = (words.next()?, words.next()?);
        (keyword == "provides").then(|| (service, words.skip(1).collect()))
    });
    clauses.collect()
}
