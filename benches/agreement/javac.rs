//! Compiles one file of a module after another, as its build would.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use cafebabe::attributes::AttributeData;
use mutility::project::Compilation;

use super::{Result, folder};

pub(super) struct Javac {
    server: Child,
    built: PathBuf,
    output: PathBuf,
}

impl Javac {
    /// `tools` holds `WarmJavac.class`.
    pub(super) fn start(main: &Compilation, encoding: &str, tools: &Path, dir: &Path) -> Result<Self> {
        let output = dir.join("classes");
        folder::empty(&output)?;
        let classpath = std::env::join_paths([&main.classes].into_iter().chain(&main.classpath))?;
        // On the server's own class path Lombok is loaded once, and not for each file.
        let named = main.options.iter().flat_map(std::env::split_paths).chain(main.classpath.iter().cloned());
        let is_lombok =
            |jar: &PathBuf| jar.file_name().is_some_and(|name| name.to_string_lossy().starts_with("lombok-"));
        let mut java = Command::new(main.jdk.tool("java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]);
        java.arg(std::env::join_paths(named.filter(is_lombok).chain([tools.to_owned()]))?);
        java.args(["WarmJavac", encoding, "-g", "-implicit:none"]).args(&main.options);
        java.arg("-d").arg(&output).arg("-cp").arg(classpath);
        java.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(dir.join("javac.log"))?);
        Ok(Self { server: java.spawn()?, built: main.classes.clone(), output })
    }

    /// Puts the classes of `source` into `classes`. False if it does not compile.
    pub(super) fn compile(&mut self, source: &Path, classes: &Path) -> Result<bool> {
        folder::empty(&self.output)?;
        let (requests, answers) = self.server.stdin.as_mut().zip(self.server.stdout.as_mut()).ok_or("no pipes")?;
        writeln!(requests, "{}", source.display())?;
        let mut answer = String::new();
        BufReader::new(answers).read_line(&mut answer)?;
        if !answer.trim().parse().map_err(|_| format!("javac crashed; see the log beside {}", self.output.display()))? {
            return Ok(false);
        }
        for (path, _) in folder::entries(&self.output)?.into_iter().filter(|(_, metadata)| metadata.is_file()) {
            let (old, new) = (constants(&self.built.join(&path))?, constants(&self.output.join(&path))?);
            // The default filters leave such mutants out. For them, every file would have to be compiled.
            if let Some((name, _)) = old.iter().find(|&(name, value)| new.get(name) != Some(value)) {
                return Err(format!("it changes {name}, a constant that other files may have inlined").into());
            }
            fs::copy(self.output.join(&path), classes.join(&path))?;
        }
        Ok(true)
    }
}

impl Drop for Javac {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.server.wait();
    }
}

/// The values of a class's constants that other files can see, by name. An anonymous class has none.
fn constants(file: &Path) -> Result<BTreeMap<String, String>> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_local = name.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    if is_local || !name.ends_with(".class") || !file.exists() {
        return Ok(BTreeMap::new());
    }
    let bytes = fs::read(file)?;
    let class = cafebabe::parse_class(&bytes).map_err(|error| format!("{}: {error}", file.display()))?;
    let mut found = BTreeMap::new();
    for field in class.fields.iter().filter(|field| !field.access_flags.contains(cafebabe::FieldAccessFlags::PRIVATE)) {
        for attribute in &field.attributes {
            if let AttributeData::ConstantValue(value) = &attribute.data {
                found.insert(field.name.to_string(), format!("{value:?}"));
            }
        }
    }
    Ok(found)
}
