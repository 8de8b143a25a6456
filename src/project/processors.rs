//! Decides which annotation processors run when mutants are compiled.
//!
//! What processors generate is among the build's classes already. Run again on a few files, one that
//! gathers from all sources would replace its output with a part of it. Only Lombok has to run, as it
//! changes the very classes that are compiled.

use std::env;
use std::path::PathBuf;

use super::junit::Archive;

const LOMBOK: &str = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";
const PATHS: [&str; 3] = ["-processorpath", "--processor-path", "--processor-module-path"];

/// The `build`'s options with no processor but Lombok, then the `user`'s. A user who names processors gets those.
pub(super) fn only_lombok(build: Vec<String>, user: Vec<String>, classpath: &[PathBuf]) -> Vec<String> {
    if user.iter().any(|option| option.starts_with("-proc") || option.starts_with("--processor")) {
        return [build, user].concat();
    }
    let (mut kept, mut path, mut allowed) = (Vec::new(), None, true);
    let mut options = build.into_iter();
    while let Some(option) = options.next() {
        match option.split_once('=').map_or((&*option, None), |(name, value)| (name, Some(value.to_owned()))) {
            (name, value) if PATHS.contains(&name) => path = value.or_else(|| options.next()),
            ("-processor", _) => allowed &= options.next().is_some_and(|names| names.contains("lombok.")),
            (name, _) if name.starts_with("-proc:") => allowed &= name != "-proc:none",
            _ => kept.push(option),
        }
    }
    let searched = path.as_ref().map_or(classpath.to_vec(), |path| env::split_paths(path).collect());
    let class = LOMBOK.replace('.', "/") + ".class";
    let lombok = allowed && searched.iter().any(|entry| Archive::open(entry).holds(&class));
    // Compiler plug-ins are found on the same path.
    if let Some(path) = path.filter(|_| lombok || kept.iter().chain(&user).any(|it| it.starts_with("-Xplugin"))) {
        kept.extend([PATHS[0].to_owned(), path]);
    }
    let choice: &[&str] = if lombok { &["-processor", LOMBOK] } else { &["-proc:none"] };
    kept.into_iter().chain(choice.iter().map(|&option| option.to_owned())).chain(user).collect()
}
