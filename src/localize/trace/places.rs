//! From the classes and stack frames that a JVM names to sources and statements.

use std::collections::HashMap;

use super::{Failure, Frame, Statement};
use crate::java::SourceFile;
use crate::jvm::{Call, Segment};
use crate::project::Secrets;

/// Source files by their names.
pub(super) struct Files<'a>(HashMap<&'a str, Vec<(usize, &'a SourceFile)>>);

impl<'a> Files<'a> {
    pub(super) fn new(sources: &[&'a SourceFile]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (position, &source) in sources.iter().enumerate() {
            by_name.entry(source.path().rsplit('/').next().unwrap_or_default()).or_default().push((position, source));
        }
        Self(by_name)
    }

    /// The files of this name in the package of `class`, with their positions.
    pub(super) fn find(&self, class: &str, name: &str) -> impl Iterator<Item = (usize, &'a SourceFile)> {
        let declaration = class.rsplit_once('.').map(|(package, _)| format!("package {package};"));
        self.0.get(name).into_iter().flatten().copied().filter(move |(_, source)| match &declaration {
            Some(declaration) => source.text().contains(declaration),
            None => !source.text().lines().any(|line| line.starts_with("package ")),
        })
    }

    /// The one file that holds a class. Several modules may have one of that name, and then `is_near` decides.
    pub(super) fn holding(
        &self,
        class: &str,
        is_near: impl Fn(&SourceFile) -> bool,
    ) -> Option<(usize, &'a SourceFile)> {
        let simple = class.rsplit('.').next()?.split('$').next()?;
        let mut found: Vec<_> = self.find(class, &format!("{simple}.java")).collect();
        if found.len() > 1 {
            found.retain(|(_, source)| is_near(source));
        }
        found.pop().filter(|_| found.is_empty())
    }
}

pub(super) struct Places<'a> {
    main: Files<'a>,
    pub tests: Files<'a>,
    /// For a file and a line, the first statement that has it, and that statement's first line.
    by_line: HashMap<(usize, u32), (u32, u32)>,
    secrets: &'a Secrets,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        sources: &[&'a SourceFile],
        tests: &[&'a SourceFile],
        statements: &[Statement],
        secrets: &'a Secrets,
    ) -> Self {
        let mut by_line = HashMap::new();
        for (position, statement) in (0..).zip(statements) {
            for &line in &statement.lines {
                by_line.entry((statement.file, line)).or_insert((position, statement.lines[0]));
            }
        }
        Self { main: Files::new(sources), tests: Files::new(tests), by_line, secrets }
    }

    /// A call's line, or in main code the first line of its statement, since woven mutants are written on that.
    pub(super) fn steady_line(&self, call: &Call) -> u32 {
        let file = self.main.find(&call.class, &call.file).next();
        file.and_then(|(file, _)| self.by_line.get(&(file, call.line))).map_or(call.line, |&(_, line)| line)
    }

    fn frame(&self, call: &Call) -> Option<Frame> {
        let (source, statement) = match self.main.find(&call.class, &call.file).next() {
            Some((file, source)) => (source, self.by_line.get(&(file, call.line)).map(|&(statement, _)| statement)),
            None => (self.tests.find(&call.class, &call.file).next()?.1, None),
        };
        let (class, method) = (call.class.clone(), call.method.clone());
        Some(Frame { class, method, file: source.path().to_owned(), line: call.line, statement })
    }

    pub(super) fn failure(&self, record: &Segment) -> Option<Failure> {
        let (ending, thrown) = record.ending();
        let chain = thrown.map_or(&[][..], |thrown| &thrown.chain);
        let mut frames = Vec::new();
        for frame in chain.iter().rev().flat_map(|exception| &exception.calls).filter_map(|call| self.frame(call)) {
            // A cause's trace ends as the trace of the exception around it does.
            if !frames.contains(&frame) {
                frames.push(frame);
            }
        }
        let (exception, message) =
            chain.first().map(|top| (top.class.clone(), self.secrets.redact(&top.message))).unwrap_or_default();
        record.fails().then_some(Failure { ending, exception, message, frames })
    }
}
