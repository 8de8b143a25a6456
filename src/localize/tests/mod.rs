mod causes;
mod example;
mod scoring;
mod wording;

use super::evidence::{Changes, Evidence, MethodFacts, MutantFacts, StatementFacts};
use super::{Kill, Tally};
use crate::mutate::MutantId;

pub(crate) fn tally(failing: usize, passing: usize) -> Tally {
    Tally { failing, passing }
}

/// Evidence of two failing tests and eight passing ones, with these statements: a method, and the tests that reach it.
pub(crate) fn evidence(statements: &[(usize, Tally)]) -> Evidence {
    let method = |method| {
        let own = || statements.iter().filter(|it| it.0 == method).map(|it| it.1);
        let reach = tally(own().map(|it| it.failing).max().unwrap(), own().map(|it| it.passing).max().unwrap());
        MethodFacts { name: format!("a.B#m{method}()"), reach, ..MethodFacts::default() }
    };
    let statement = |(&(method, reach), line)| StatementFacts { method, line, reach, ..StatementFacts::default() };
    Evidence {
        failing: vec!["a.BTest#one".to_owned(), "a.BTest#two".to_owned()],
        tests: tally(2, 8),
        assertions: tally(2, 8),
        program: [20, 100],
        visits: statements.iter().map(|it| it.1).sum(),
        methods: (0..=statements.last().unwrap().0).map(method).collect(),
        statements: statements.iter().zip(1..).map(statement).collect(),
        mutants: Vec::new(),
    }
}

/// Adds a mutant that changes these tests, of which 0 and 1 are the failing ones.
pub(crate) fn mutate(evidence: &mut Evidence, statement: usize, changes: &[(usize, Kill)]) {
    evidence.mutants.push(MutantFacts {
        id: MutantId(evidence.mutants.len() as u64),
        statement,
        utility: 0.5,
        reach: evidence.statements[statement].reach,
        unknown: 0,
        tests: Changes::new(changes.iter().copied()),
        assertions: Changes::default(),
    });
}
