//! What one worker compiles and runs generated tests with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::addition::{Addition, with_additions};
use super::host::Host;
use crate::execute::{Isolation, Lane, Session, Setting, TestClasses, TestCompiler};
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::compiler::CompileError;
use crate::jvm::{ClassReport, ClassRun, Limit, Segment, Slot, Switch, Variation};
use crate::weave::Placement;
use crate::{Result, Stop};

/// For generated inputs, which have no baseline to be measured against.
const LIMIT: Limit =
    Limit { suspect: 2_000_000, grace: Duration::from_millis(200), certain: 20_000_000, ..Limit::NONE };
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Rig<'r, 'a> {
    pub session: &'r Session<'a>,
    pub lane: &'r mut Lane<'a>,
    pub stop: &'r Stop,
    /// By the path of a test source.
    compilers: BTreeMap<String, TestCompiler<'a>>,
    bare: BTreeMap<String, Arc<SourceFile>>,
    /// By suite and the hash of a text. The mutants of one method have the same scenarios.
    compiled: BTreeMap<(usize, [u8; 32]), Compiled>,
    /// By suite and class.
    recorded: BTreeMap<(usize, String), ClassReport>,
}

/// A folder of classes, or the offsets of javac's errors.
pub(super) type Compiled = Result<Arc<TestClasses>, Vec<usize>>;

/// The classes that a run loads, and the mutant that is switched on in them.
#[derive(Clone, Default)]
pub(super) struct Code {
    pub overlays: Vec<PathBuf>,
    pub switch: Option<Switch>,
}

impl<'r, 'a> Rig<'r, 'a> {
    pub(super) fn new(session: &'r Session<'a>, lane: &'r mut Lane<'a>, stop: &'r Stop) -> Self {
        Self {
            session,
            lane,
            stop,
            compilers: BTreeMap::new(),
            bare: BTreeMap::new(),
            compiled: BTreeMap::new(),
            recorded: BTreeMap::new(),
        }
    }

    /// Compiles the host's file with these `additions`.
    pub(super) fn compile(&mut self, host: &Host<'_>, additions: &[&Addition]) -> Result<Compiled> {
        let text = with_additions(host.source, additions);
        self.compile_text(host, text)
    }

    /// The same without the file's other tests, which is much quicker. An error's offset counts from the added method.
    pub(super) fn compile_alone(&mut self, host: &Host<'_>, addition: &Addition) -> Result<Compiled> {
        let bare = Arc::clone(
            self.bare.entry(host.source.path().to_owned()).or_insert_with(|| Arc::new(without_tests(host.source))),
        );
        let text = with_additions(&bare, &[addition]);
        let start = text.find(&addition.method).unwrap_or(0);
        let from_start = |errors: Vec<usize>| errors.into_iter().filter_map(|at| at.checked_sub(start)).collect();
        Ok(self.compile_text(host, text)?.map_err(from_start))
    }

    fn compile_text(&mut self, host: &Host<'_>, text: String) -> Result<Compiled> {
        let source = host.source;
        let key = (host.suite, blake3::hash(text.as_bytes()).into());
        if let Some(known) = self.compiled.get(&key) {
            return Ok(known.clone());
        }
        let compiler =
            self.compilers.entry(source.path().to_owned()).or_insert_with(|| self.session.test_compiler(host.suite));
        let offsets = |errors: Vec<CompileError>| errors.iter().filter_map(|error| Some(error.place?.1)).collect();
        let compiled = compiler.compile(source, &text, self.stop)?.map(Arc::new).map_err(offsets);
        Ok(self.compiled.entry(key).or_insert(compiled).clone())
    }

    /// The tests in a class that counts as one test, each with whether it reaches a `job`.
    pub(super) fn members(&mut self, (suite, class): (usize, &str), job: usize) -> Result<Vec<(String, bool)>> {
        let (build, key) = (self.session.build(), (suite, class.to_owned()));
        if !self.recorded.contains_key(&key) {
            let patience = PATIENCE + self.session.cold_time(class).saturating_mul(3);
            let run = ClassRun { record: Some(build.sites()), ..ClassRun::whole(class, [], patience) };
            self.unload();
            let setting = Setting {
                suite,
                isolation: Isolation::Fresh,
                overlays: build.woven(suite),
                deadline: None,
                stop: self.stop,
            };
            self.recorded.insert(key.clone(), setting.run(self.lane, &run)?);
        }
        let report = &self.recorded[&key];
        let reaches = |segment: &Segment| match build.placement(job) {
            Some(Placement::Switched(site) | Placement::Probed(site)) => segment.visits.contains_key(&site),
            _ => true,
        };
        Ok(report.tests.iter().map(|(name, own)| (name.clone(), reaches(own) || reaches(&report.outside))).collect())
    }

    /// Has the next runs load their classes anew.
    pub(super) fn unload(&mut self) {
        [Slot::Warm, Slot::Fresh].into_iter().for_each(|slot| self.lane.unload(slot));
    }

    /// Runs the `tests` of a class, or all its tests if none is named. Warm and fresh classes keep the `code` that they were
    /// loaded with.
    pub(super) fn run(
        &mut self,
        (suite, class): (usize, &str),
        tests: &[&str],
        isolation: Isolation,
        code: &Code,
        variation: Option<&Variation>,
    ) -> Result<ClassReport> {
        let own = self.session.tests().filter(|test| *test.class == *class);
        let slowest = own.map(|test| test.duration).max().unwrap_or_default();
        let run = ClassRun {
            switch: code.switch,
            named: tests.iter().map(|&name| (name, Limit { grace: LIMIT.grace + 5 * slowest, ..LIMIT })).collect(),
            only_named: !tests.is_empty(),
            variation,
            ..ClassRun::whole(class, [], PATIENCE + self.session.cold_time(class).saturating_mul(3))
        };
        Setting { suite, isolation, overlays: &code.overlays, deadline: None, stop: self.stop }.run(self.lane, &run)
    }
}

/// A file with spaces in place of the tests that nothing else in it names.
fn without_tests(source: &SourceFile) -> SourceFile {
    let (mut text, Ok(tree)) = (source.text().to_owned(), Tree::parse(source)) else { return source.clone() };
    let is_test = |method: &Node<'_>| {
        let (modifiers, name) =
            (method.child(Kind::Modifiers).map_or("", Node::text), method.field(Field::Name).map_or("", Node::text));
        let is_marked =
            modifiers.contains("@Test") || modifiers.contains("@ParameterizedTest") || name.starts_with("test");
        let is_named = |end: &str| source.text().matches(&format!("{name}{end}")).count() > usize::from(end == "(");
        is_marked
            && !modifiers.contains("@Override")
            && !is_named("(")
            && !is_named("\"")
            && !source.text().contains(&format!("::{name}"))
    };
    let root = tree.root(source);
    for test in root
        .walk(|it| it.kind() != Kind::MethodDeclaration)
        .filter(|it| it.kind() == Kind::MethodDeclaration)
        .filter(is_test)
    {
        text.replace_range(test.span().range(), &" ".repeat(test.text().len()));
    }
    source.with_text(text)
}
