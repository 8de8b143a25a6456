//! The values in Maven's and Gradle's settings. A build may pass any of them to its tests, as in a filtered resource.

use std::env;
use std::path::Path;

use crate::project::{BuildOptions, BuildTool, Layout, paths};
use crate::text;

/// Each value with its name. A file that cannot be read gives the build no value either.
pub(super) fn values(layout: &Layout, options: &BuildOptions) -> Vec<(String, String)> {
    let (root, home) = (&layout.root, env::home_dir().unwrap_or_default());
    let read = |file: &Path| text::read(file).unwrap_or_default();
    match layout.tool {
        BuildTool::Maven => {
            let config = read(&root.join(".mvn/maven.config")) + " " + &env::var("MAVEN_ARGS").unwrap_or_default();
            let words = options.build_args.iter().map(String::as_str).chain(config.split_whitespace());
            let named = words.filter_map(|word| word.rsplit('=').next()).map(|name| root.join(name));
            let files = named.filter(|file| paths::has_extension(file, "xml")).chain([home.join(".m2/settings.xml")]);
            files.flat_map(|file| in_maven_settings(&read(&file))).collect()
        }
        BuildTool::Gradle => {
            let own = env::var_os("GRADLE_USER_HOME").map_or(home.join(".gradle"), |dir| root.join(dir));
            [&own, root].iter().flat_map(|dir| in_properties(&read(&dir.join("gradle.properties")))).collect()
        }
        BuildTool::Javac => Vec::new(),
    }
}

/// The properties of profiles, and the passwords of servers and proxies.
fn in_maven_settings(text: &str) -> Vec<(String, String)> {
    let name = |node: roxmltree::Node<'_, '_>| node.tag_name().name().to_owned();
    let document = roxmltree::Document::parse(text).ok().filter(|it| name(it.root_element()) == "settings");
    let elements = document.iter().flat_map(|document| document.descendants()).filter(|&node| {
        ["password", "passphrase"].contains(&&*name(node)) || node.parent().is_some_and(|it| name(it) == "properties")
    });
    elements.filter_map(|node| Some((name(node), node.text()?.to_owned()))).collect()
}

/// Gradle's own settings are left out, as they name no secret, and their values are common in its messages.
fn in_properties(text: &str) -> Vec<(String, String)> {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with(['#', '!']));
    let entries = lines.filter(|line| !line.starts_with("org.gradle.")).filter_map(|line| line.split_once(['=', ':']));
    let unescaped = |value: &str| Vec::from_iter(value.trim().split(r"\\").map(|it| it.replace('\\', ""))).join(r"\");
    entries.map(|(name, value)| (name.trim().to_owned(), unescaped(value))).collect()
}
