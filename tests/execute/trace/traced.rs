//! A fixture after tracing, with its results in words.

use std::fs;

use mutility::execute::{Event, TestIndex};
use mutility::java::SourceFile;
use mutility::localize::trace::{Change, Impacts, Options, Spectrum, Test, Tracer};

use crate::fixture::Fixture;

pub struct Traced<'a> {
    fixture: &'a Fixture,
    tests: Vec<SourceFile>,
    pub spectrum: Spectrum,
    pub impacts: Impacts,
}

impl<'a> Traced<'a> {
    pub fn new(fixture: &'a Fixture, changes: &[(&str, &str)], options: &Options) -> Self {
        Self::with(fixture, changes, options, |text| text, &|_| {})
    }

    /// `edit` changes the test sources as the tracer gets them.
    pub fn with(
        fixture: &'a Fixture,
        changes: &[(&str, &str)],
        options: &Options,
        edit: impl Fn(String) -> String,
        watch: &(dyn Fn(&Event) + Sync),
    ) -> Self {
        let read = |path: &str| fs::read_to_string(fixture.root().join(path)).unwrap();
        let names = fixture.project.modules[0].tests.iter().flat_map(|suite| &suite.classes);
        let paths = names.map(|class| format!("test/{}.java", class.replace('.', "/")));
        let originals: Vec<(String, String)> = paths.map(|path| (read(&path), path)).collect();
        let tests: Vec<_> =
            originals.iter().map(|(text, path)| SourceFile::from_text(path, edit(text.clone()))).collect();
        let warnings = &fixture.warnings;
        let tell = |event| {
            watch(&event);
            if let Event::Warning(warning) = event {
                warnings.lock().unwrap().push(warning);
            }
        };
        let tracer =
            Tracer::new(&fixture.project, &[&fixture.source], &Vec::from_iter(&tests), options, &tell).unwrap();
        let jobs: Vec<_> = changes.iter().map(|(original, replacement)| fixture.job(original, replacement)).collect();
        let impacts = tracer.impacts(&jobs, options).unwrap();
        let spectrum = tracer.spectrum().clone();
        drop(tracer);
        assert!(originals.iter().all(|(text, path)| read(path) == *text));
        Self { fixture, tests, spectrum, impacts }
    }

    pub fn test(&self, name: &str) -> &Test {
        self.spectrum.tests.iter().find(|test| test.name.ends_with(name)).expect(name)
    }

    pub fn name(&self, test: TestIndex) -> &str {
        self.spectrum.tests[test.0 as usize].name.rsplit(['#', '.']).next().unwrap()
    }

    /// The text of each statement that a test covers, up to its first brace or line break.
    pub fn covered(&self, test: &str) -> Vec<&str> {
        let text = |&at: &u32| &self.fixture.source.text()[self.spectrum.statements[at as usize].span.range()];
        self.test(test).covered.iter().map(|at| text(at).split(" {").next().unwrap().lines().next().unwrap()).collect()
    }

    /// The tests that a mutant changes, each as `name level ending`.
    pub fn tests(&self, job: usize) -> Vec<String> {
        self.impacts.rows[job].tests.iter().map(|&(test, change)| show(self.name(test), change)).collect()
    }

    /// An assertion's name is the comment that ends its line, and a0's is its test's.
    fn label(&self, position: usize) -> &str {
        let assertion = &self.impacts.assertions[position];
        let class = &self.spectrum.tests[assertion.test.0 as usize].class;
        let source = self.tests.iter().find(|source| source.path() == format!("test/{}.java", class.replace('.', "/")));
        match (assertion.line, source.unwrap()) {
            (0, _) => self.name(assertion.test),
            (line, source) => source.text()[source.line_span(line).range()].rsplit("// ").next().unwrap().trim(),
        }
    }

    pub fn failed_assertions(&self) -> Vec<&str> {
        let all = self.impacts.assertions.iter().enumerate();
        all.filter(|(_, assertion)| assertion.failed).map(|(position, _)| self.label(position)).collect()
    }

    pub fn assertions(&self, job: usize) -> Vec<String> {
        self.impacts.rows[job].assertions.iter().map(|&(at, change)| show(self.label(at as usize), change)).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.fixture.warnings.lock().unwrap().clone()
    }
}

fn show(name: &str, change: Change) -> String {
    format!("{name} {:?} {:?}", change.level, change.ending)
}
