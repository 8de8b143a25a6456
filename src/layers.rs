//! Checks that imports follow the layers, and that each of the system and git has one module that talks to it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::graphmap::DiGraphMap;

/// Each may use only those before it.
const ORDER: &str = "error numbers text packed samples sys stopwatch stop history java mutate features analyze model \
                     select rank project learn weave jvm execute store localize explain audit report run \
                     corpus evaluate cli";
/// In these, no file may use another that leads back to it.
const WITHOUT_CIRCLES: [&str; 5] = ["execute", "explain", "store", "corpus", "cli"];

/// The code of each module but the tests, without its comments, by its path from the crate.
fn modules() -> BTreeMap<String, String> {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let module = |entry: Result<ignore::DirEntry, _>| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&sources).unwrap().to_str().unwrap().strip_suffix(".rs")?;
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[test]" && *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let counts = !name.contains("tests") && !["main", "layers"].contains(&name);
        counts.then(|| (name.trim_end_matches("/mod").replace('/', "::"), code))
    };
    let mut all: BTreeMap<String, String> = ignore::Walk::new(&sources).filter_map(module).collect();
    let root = all.remove("lib").unwrap();
    all.insert(String::new(), root);
    all
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The paths in the use tree at the start of `text`, and the text after it.
fn paths(text: &str) -> (Vec<Vec<&str>>, &str) {
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut all = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (more, after) = paths(rest.trim_start());
            assert!(after.contains('}'), "no use tree: {text:.60}");
            all.extend(more);
            rest = after.trim_start_matches(|c| c != ',' && c != '}').trim_start_matches(',');
        }
        return (all, &rest.trim_start()[1..]);
    }
    let (name, rest) = text.split_at(text.find(|c| !is_name(c)).unwrap_or(text.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![name], tail].concat()).collect(), rest)
}

/// The module that defines what `path` means in the module `from`, unless that is outside the crate.
fn resolve<'m>(all: &'m BTreeMap<String, String>, from: &str, path: &[&str]) -> Option<&'m str> {
    let ((from, code), Some((&first, rest))) = (all.get_key_value(from)?, path.split_first()) else {
        return all.get_key_value(from).map(|(name, _)| &**name);
    };
    let child = [from, first].join("::").trim_start_matches("::").to_owned();
    let imports = code.match_indices("use ").filter(|(at, _)| !code[..*at].ends_with(is_name));
    let imports = imports.flat_map(|(at, keyword)| paths(&code[at + keyword.len()..]).0);
    match first {
        "crate" => resolve(all, "", rest),
        "super" => resolve(all, from.rsplit_once("::").map_or("", |(parent, _)| parent), rest),
        _ if all.contains_key(&child) => resolve(all, &child, rest),
        _ => match imports.into_iter().find(|import| import.len() > 1 && import.last() == Some(&first)) {
            Some(import) => resolve(all, from, &import).filter(|found| found != from),
            None => Some(from),
        },
    }
}

/// The other modules that one uses. One that has code of its own is taken to use its children.
fn used<'m>(all: &'m BTreeMap<String, String>, module: &'m str) -> Vec<&'m str> {
    let code = &all[module];
    let starts = ["crate::", "super::"].into_iter().flat_map(|start| code.match_indices(start));
    let starts = starts.filter(|(at, _)| !code[..*at].ends_with("::") && !code[..*at].ends_with("pub(in "));
    let named = starts.flat_map(|(at, _)| paths(&code[at..]).0).filter_map(|path| resolve(all, module, &path));
    let is_child = |other: &&str| other.rsplit_once("::").is_some_and(|(parent, _)| parent == module);
    let children = all.keys().map(String::as_str).filter(is_child).filter(|_| code.contains("fn "));
    named.chain(children).filter(|&other| other != module).collect()
}

#[test]
fn imports_are_followed_through_lists_and_re_exports() {
    let all = [("", "pub use a::A;"), ("a", "pub use b::{A, B};"), ("a::b", ""), ("a::c", "use super::B;"), ("d", "")];
    let mut all = BTreeMap::from(all.map(|(name, code)| (name.to_owned(), code.to_owned())));
    all.insert("e".to_owned(), "use crate::{A, d::{self, D}};\nuse std::fs;\nsuper::a::c::f()".to_owned());
    assert_eq!((used(&all, "e"), used(&all, "a::c")), (vec!["a::b", "d", "d", "a::c"], vec!["a::b"]));
}

#[test]
fn a_module_uses_only_those_before_it() {
    let position = |module: &str| ORDER.split_whitespace().position(|name| Some(name) == module.split("::").next());
    let all = modules();
    for module in all.keys().filter(|name| !name.is_empty()) {
        assert!(position(module).is_some(), "{module} has no place in the order");
        used(&all, module)
            .iter()
            .for_each(|other| assert!(position(other) <= position(module), "{module} uses {other}"));
    }
}

#[test]
fn files_do_not_use_each_other_in_a_circle() {
    let all = modules();
    let checked = all.keys().filter(|name| WITHOUT_CIRCLES.iter().any(|top| name.starts_with(top)));
    let edges = checked.flat_map(|module| used(&all, module).into_iter().map(move |other| (&**module, other)));
    let groups = petgraph::algo::tarjan_scc(&DiGraphMap::<&str, ()>::from_edges(edges));
    assert_eq!(Vec::from_iter(groups.into_iter().filter(|group| group.len() > 1)), [[""; 0]; 0]);
}

#[test]
fn only_sys_is_tied_to_the_system_and_only_one_module_runs_git() {
    let having = |text: &str| modules().into_iter().filter(|it| it.1.contains(text)).map(|it| it.0).collect::<Vec<_>>();
    for tied in [having("libc::"), having("std::os::")].concat() {
        assert!(tied.starts_with("sys"), "{tied}");
    }
    assert_eq!(having("Command::new(\"git\")"), ["history::git"]);
}
