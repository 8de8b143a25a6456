//! The worked example of Li and Zhang's TraPT (section 2.3 and table 4), from mutants and tests that really run.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Stop;
use crate::execute::Job;
use crate::java::Span;
use crate::localize::trace::{self, Tracer};
use crate::localize::*;
use crate::mutate::MutantId;
use crate::project::{self, BuildOptions, Dependencies};

/// The paper's eleven mutants: a line, a part of it, and what takes its place.
const MUTANTS: [(u32, &str, &str); 11] = [
    (10, "owner", "\"Hello\""),
    (11, "100", "50"),
    (12, "\"First\"", "\"A\""),
    (16, "balance", "0"),
    (20, "balance >= amount", "balance < amount"),
    (20, "balance >= amount", "balance == amount"),
    (21, "balance - amount", "balance + amount"),
    (22, "amount", "0"),
    (24, "0", "amount"),
    (29, "balance - sum", "balance + sum"),
    (29, "balance - sum", "balance / sum"),
];
const FAULTY_LINE: u32 = 29;

/// Each technique's scores for s1 to s9 in twelfths, and the worst rank of s9.
const EXPECTED: [(&str, [i32; 9], usize); 4] = [
    ("sbi", [8, 8, 8, 8, 12, 12, 12, 0, 8], 8),
    ("metallaxis:formula=sbi", [0, 8, 0, 8, 12, 12, 12, 0, 12], 4),
    ("muse", [0, -10, 0, -10, 6, 6, 0, 0, 1], 3),
    ("muse:unit=assertion", [0, -8, 0, -6, 2, 2, 0, 0, 4], 1),
];

#[test]
fn every_value_of_the_worked_example_is_reproduced() {
    let (root, state) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bank"), tempfile::tempdir().unwrap());
    let build = BuildOptions {
        sources: vec![root.join("src")],
        tests: vec![root.join("test")],
        classpath: project::resolve(&["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"], Dependencies::None)
            .unwrap(),
        state_dir: Some(state.path().to_owned()),
        ..BuildOptions::default()
    };
    let layout = project::locate(&root, &build).unwrap();
    let project = project::build(&layout, &build, &Stop::default()).unwrap();
    let (source, test) = (layout.read_sources().0.remove(0).1, layout.read_tests().remove(0));
    let (sources, tests) = (&[&source], &[&test]);
    let options = trace::Options { workers: 1.try_into().unwrap(), ..trace::Options::default() };
    let tracer = Tracer::new(&project, sources, tests, &options, &|_| {}).unwrap();
    let mut inquiry = Inquiry::new(
        Scene { sources, tests, history: &|_, _| BTreeSet::new(), risks: &|_, all| vec![0.0; all.len()] },
        tracer.spectrum().clone(),
    );

    let trial = |(&(line, original, replacement), id): (&(u32, &str, &'static str), u64)| {
        let line = source.line_span(line);
        let start = line.start + source.text()[line.range()].find(original).unwrap() as u32;
        let span = Span { start, end: start + original.len() as u32 };
        let offer = Offer { id: MutantId(id), statement: inquiry.reached_at(0, span)?, utility: 0.0 };
        Some(Trial { offer, job: Job { source: &source, span, replacement, keeps_type: false } })
    };
    let trials: Vec<Trial> = MUTANTS.iter().zip(0..).filter_map(trial).collect();
    let jobs: Vec<Job> = trials.iter().map(|trial| trial.job).collect();
    inquiry.record(&trials, &tracer.impacts(&jobs, &options).unwrap());
    let evidence = &inquiry.evidence;
    assert_eq!(evidence.mutants.len(), 10, "no test reaches m9");
    // The paper's five assertions, and a default one for each test.
    assert_eq!(
        (evidence.tests, evidence.assertions),
        (Tally { failing: 2, passing: 1 }, Tally { failing: 2, passing: 6 })
    );

    // MUSE's α is (f2p / 2) × (passing / p2f): 5/6 for tests and, with the three written assertions, 1.
    let flips = |unit| evidence.profiles().iter().map(|it| it.kills(unit, Kill::PassFail)).sum::<Tally>();
    assert_eq!(Unit::ALL.map(flips), [Tally { failing: 5, passing: 3 }, Tally { failing: 6, passing: 9 }]);

    let scorer = Scorer::new(evidence, evidence.profiles());
    for (name, twelfths, rank) in EXPECTED {
        let technique @ Technique::Designed(design) = name.parse().unwrap() else { panic!("{name} is learned") };
        let scores: Vec<_> =
            evidence.elements(Level::Statement).iter().map(|it| settled(scorer.score(design, it))).collect();
        assert_eq!(scores, twelfths.map(|twelfths| settled(f64::from(twelfths) / 12.0)), "{name}");
        let found = inquiry.conclude(technique, &Localizer::default(), Level::Statement).unwrap();
        let fault = found.ranking().iter().find(|place| place.line == FAULTY_LINE).unwrap();
        assert_eq!(fault.rank + fault.tied - 1, rank, "{name}");
        assert_eq!(
            fault.evidence[0],
            "changing `-` to `+` here makes both failing tests pass, and breaks no other test"
        );
    }
}
