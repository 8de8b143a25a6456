//! The data of the page of a localization. `js/localize.js` reads it.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use super::{File, write_page};
use crate::localize::{FailingTest, Level, Localization, Place, Progress};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    technique: &'a str,
    level: Level,
    failing_tests: &'a [FailingTest],
    passing_tests: usize,
    progress: Progress,
    methods: Vec<&'a Place>,
    statements: Vec<&'a Place>,
    files: Vec<File<'a>>,
}

impl Localization {
    /// Writes the `html` format, with the places that a failing test reaches.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let [methods, statements] = [&self.methods, &self.statements]
            .map(|places| places.iter().filter(|place| place.failing > 0).collect::<Vec<_>>());
        let paths: BTreeSet<&str> = methods.iter().chain(&statements).map(|place| place.file.as_str()).collect();
        let data = Data {
            technique: &self.technique,
            level: self.level,
            failing_tests: &self.failing_tests,
            passing_tests: self.passing_tests,
            progress: self.progress,
            files: self.sources.iter().filter(|source| paths.contains(source.path())).map(File::of).collect(),
            methods,
            statements,
        };
        write_page(&[include_str!("js/localize.js")], &data, out)
    }
}
