//! A project with a folder beside it, which stands for the rest of the user's disk.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::common::{Ended, JUNIT, Project, mutants};
use crate::system::System;

/// The one mutant of `choice` gives 2 in place of 0. Those of `hint` change nothing that a test checks.
const CODE: &str = "package shop;
public class Code {
    public static int choice(int a) { return a / 2; }
    public static int hint(int a) { return a + 1; }
}";

pub struct Shop {
    pub top: Project,
}

impl Shop {
    /// With these classes in the package `shop`, in which `OUTSIDE` is the folder beside the project.
    pub fn new(tests: &[(&str, &str)]) -> Self {
        let shop = Self { top: Project::empty() };
        shop.top.write("shop/src/shop/Code.java", CODE);
        shop.top
            .write("shop/mutility.toml", "sources = 'src'\ntests = 'test'\nclasspath = 'lib/*'\noperators = 'math'\n");
        for (number, jar) in std::env::split_paths(&*JUNIT).enumerate() {
            shop.top.write(format!("shop/lib/junit-{number}.jar"), fs::read(jar).unwrap());
        }
        for (name, members) in tests {
            let imports = "import static org.junit.Assert.*; import java.io.*; import java.net.*; import java.nio.file.*; \
                           import java.nio.file.attribute.*; import java.util.*; import org.junit.*;";
            let outside = "static final Path OUTSIDE = Paths.get(System.getenv(\"SHOP_OUTSIDE\"));";
            let text = format!("package shop; {imports} public class {name} {{ {outside} {members} }}");
            shop.top.write(format!("shop/test/shop/{name}.java"), text);
        }
        fs::create_dir(shop.path("outside")).unwrap();
        shop
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.top.path("").canonicalize().unwrap().join(relative)
    }

    pub fn command(&self, system: System, words: &str) -> Command {
        let mut command = self.top.command(words);
        command.current_dir(self.path("shop")).env("SHOP_OUTSIDE", self.path("outside")).env("LC_ALL", "C.UTF-8");
        system.apply(&mut command);
        command
    }

    /// The result of a run that must succeed.
    #[track_caller]
    pub fn run(&self, system: System, flags: &str) -> Value {
        result(&mut self.command(system, &format!("run {flags}")))
    }
}

#[track_caller]
pub fn result(run: &mut Command) -> Value {
    let ended = Ended::from(run.args(["--format", "json"]).output().unwrap()).exits(0);
    assert!(!ended.err.contains("warning"), "{}", ended.err);
    ended.json()
}

/// The status and the detail of the mutant of a method.
#[track_caller]
pub fn verdict<'a>(result: &'a Value, method: &str) -> (&'a str, &'a str) {
    let is_meant = |mutant: &&Value| mutant["method"].as_str().unwrap().contains(&format!("#{method}("));
    let mutant = mutants(result).iter().find(is_meant).unwrap();
    (mutant["status"].as_str().unwrap(), mutant["detail"].as_str().unwrap_or_default())
}

/// All that can be changed about each entry beneath a folder, by its relative path.
pub fn snapshot(folder: &Path) -> BTreeMap<String, String> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().skip(1);
    let describe = |path: PathBuf| {
        let about = path.symlink_metadata().unwrap();
        let file = about.is_file().then(|| (blake3::hash(&fs::read(&path).unwrap()), about.nlink(), about.modified()));
        (path.strip_prefix(folder).unwrap().display().to_string(), format!("{:o} {file:?}", about.mode()))
    };
    entries.map(|entry| describe(entry.unwrap().into_path())).collect()
}
