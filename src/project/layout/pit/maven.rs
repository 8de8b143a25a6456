//! The configuration of `pitest-maven` in a reactor's POMs, in any profile or execution.

use std::path::Path;

use roxmltree::Node;

use super::PitSetting;
use crate::project::layout::pom::{self, Pom, all, text};
use crate::project::paths;

/// The parameters that builds also set as properties.
const PROPERTIES: &str = "targetClasses targetTests excludedClasses excludedTestClasses excludedMethods avoidCallsTo \
                          mutators mutationThreshold maxSurviving coverageThreshold testStrengthThreshold";

pub(super) fn settings(root: &Path) -> Option<Vec<PitSetting>> {
    // PIT often has a profile of its own, with the properties that its configuration uses.
    let mut profiles = Vec::new();
    for file in pom::reactor(root, &[]).iter().flat_map(|module| &module.files) {
        pom::with_project(file, |project| {
            let own = all(project, "profiles/profile").into_iter().filter(|profile| plugins(*profile).next().is_some());
            profiles.extend(own.filter_map(|profile| text(profile, "id")).map(str::to_owned));
        });
    }
    let (mut found, mut is_used) = (Vec::new(), false);
    for module in pom::reactor(root, &Vec::from_iter(profiles.iter().map(String::as_str))) {
        let name = |file: &Path| paths::relative(root, file);
        let mut own = Vec::new();
        for file in &module.files {
            pom::with_project(file, |project| {
                is_used |= plugins(project).next().is_some();
                let configurations = plugins(project).flat_map(|plugin| plugin.descendants());
                let configurations = configurations.filter(|node| node.tag_name().name() == "configuration");
                own.extend(configurations.flat_map(elements).map(|parameter| PitSetting {
                    name: parameter.tag_name().name().to_owned(),
                    values: values(parameter, &module),
                    file: name(file),
                }));
            });
        }
        for property in PROPERTIES.split_whitespace() {
            if let Some((value, file)) = module.values.get(property).zip(module.files.last())
                && own.iter().all(|setting| setting.name != property)
            {
                let values = module.expand(value).map(|list| items(&list));
                own.push(PitSetting { name: property.to_owned(), values, file: name(file) });
            }
        }
        found.extend(own);
    }
    (is_used || !found.is_empty()).then_some(found)
}

fn plugins<'a, 'x>(section: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    let plugins = section.descendants().filter(|node| node.tag_name().name() == "plugin");
    plugins.filter(|plugin| text(*plugin, "artifactId") == Some("pitest-maven"))
}

fn elements<'a, 'x>(node: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(Node::is_element)
}

/// Maven takes a list as elements of any name, or as one text with commas.
fn values(parameter: Node, module: &Pom) -> Option<Vec<String>> {
    let content = |node: Node| {
        let text: String = node.children().filter(Node::is_text).filter_map(|part| part.text()).collect();
        module.expand(text.trim())
    };
    match elements(parameter).map(content).collect::<Option<Vec<_>>>()? {
        listed if listed.is_empty() => Some(items(&content(parameter)?)),
        listed => Some(listed.into_iter().filter(|item| !item.is_empty()).collect()),
    }
}

fn items(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
