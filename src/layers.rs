//! Checks that imports follow the flow of the data, so that there is no cycle among the top modules.

use std::fs;
use std::path::Path;

/// Each may use only those before it.
const ORDER: &str = "error numbers text packed samples sync processes stopwatch stop java mutate features analyze model \
                     select rank project learn weave jvm execute store localize audit report run corpus evaluate cli";

/// The top modules that the paths from `crate` in `code` lead to.
fn imported(code: &str) -> Vec<&str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1)).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split(", ").collect(),
        None => vec![path],
    });
    let names = paths.filter_map(|path| path.split(|c| !is_name(c)).next());
    names.map(|name| if name.starts_with("Plan") { "run" } else { name }).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    assert_eq!(imported("use crate::{Plan, java::Tree};\n// crate::cli\ncrate::rank::f()"), ["run", "java", "rank"]);
    let position = |module: &str| ORDER.split_whitespace().position(|name| name == module);
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in ignore::Walk::new(&sources) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&sources).unwrap().to_str().unwrap();
        if !name.ends_with(".rs") || name.contains("tests") || ["lib.rs", "main.rs", "layers.rs"].contains(&name) {
            continue;
        }
        let own = position(name.split(['/', '.']).next().unwrap());
        assert!(own.is_some(), "{name} has no place in the order");
        for used in imported(&fs::read_to_string(&path).unwrap()) {
            assert!(position(used) <= own, "{name} uses {used}");
        }
    }
}
