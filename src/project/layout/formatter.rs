//! Finds the formatter whose check a written test may fail.

use super::{BuildTool, Layout, folder, gradle, pom};

/// What a build file names, and the goal and the task that format the sources.
const FORMATTERS: [(&str, &str, &str); 4] = [
    ("spotless", "spotless:apply", "spotlessApply"),
    ("io.spring.javaformat", "spring-javaformat:apply", "format"),
    ("fmt-maven-plugin", "fmt:format", ""),
    ("net.revelc.code.formatter", "formatter:format", ""),
];

impl Layout {
    /// The command that formats the sources, if the build has a formatter.
    pub(crate) fn format_command(&self) -> Option<String> {
        let named = |text: String| FORMATTERS.into_iter().find(|(name, ..)| text.contains(name));
        match self.tool {
            BuildTool::Maven => {
                let mut files = pom::reactor(&self.root, &[]).into_iter().flat_map(|module| module.files);
                files.find_map(|file| named(folder::read(&file))).map(|(_, goal, _)| format!("mvn {goal}"))
            }
            BuildTool::Gradle => {
                named(gradle::script(&self.root, gradle::BUILDS)).map(|(.., task)| format!("gradle {task}"))
            }
            BuildTool::Javac => None,
        }
    }
}
