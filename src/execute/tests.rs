use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::Mutex;

use super::baseline::{Baseline, Context};
use super::build::Placed;
use super::judge::verdict;
use super::ladder::Isolation::{self, Fresh, Libraries, NewJvm, OwnJvm, Warm};
use super::ladder::{Finding, Kills, Ladder, OpenTest, Proof, Step};
use super::observation::Observation;
use super::plan::TestPlan;
use super::risky_methods::RiskyMethods;
use super::{Event, Options, Recording, Status, TestIndex};
use crate::jvm::{ClassReport, Coupling, Leftovers, Outcome, Part, Segment};
use crate::weave::{Placement, Site};

const TEST: TestIndex = TestIndex(0);

fn passed() -> Finding {
    Finding::Sure(Kills::new())
}

fn killed_by(test: TestIndex) -> Finding {
    Finding::Sure([(test, Outcome::Failed)].into())
}

#[test]
fn a_test_climbs_until_its_result_can_be_trusted() {
    let doubted = |test| Finding::Doubtful([TestIndex(test)].into());
    let table = [
        (Warm, Proof::Any, passed(), false, None),
        (Warm, Proof::Any, passed(), true, Some(Fresh)),
        (Warm, Proof::FreshClasses, passed(), false, Some(Fresh)),
        (Warm, Proof::NewJvm, passed(), false, Some(NewJvm)),
        (Warm, Proof::NewJvm, killed_by(TEST), false, None),
        (Warm, Proof::Any, doubted(0), false, Some(Fresh)),
        (Warm, Proof::Any, Finding::MissingClass, false, Some(Libraries)),
        (Warm, Proof::NewJvm, Finding::MayBePolluted, false, Some(NewJvm)),
        (Warm, Proof::Any, Finding::Stale, false, Some(Fresh)),
        (Fresh, Proof::FreshClasses, passed(), false, None),
        (Fresh, Proof::FreshClasses, passed(), true, Some(Fresh)),
        (Fresh, Proof::NewJvm, passed(), false, Some(NewJvm)),
        (Fresh, Proof::Any, doubted(1), false, Some(NewJvm)),
        (NewJvm, Proof::NewJvm, passed(), false, None),
        (NewJvm, Proof::Any, doubted(0), false, None),
        (NewJvm, Proof::Any, doubted(1), false, Some(NewJvm)),
        (Libraries, Proof::FreshClasses, passed(), false, None),
        (Libraries, Proof::NewJvm, passed(), false, Some(OwnJvm)),
        (Libraries, Proof::Any, Finding::MissingClass, false, Some(OwnJvm)),
        (Libraries, Proof::Any, doubted(0), false, Some(OwnJvm)),
        (OwnJvm, Proof::NewJvm, passed(), false, None),
        (OwnJvm, Proof::Any, doubted(0), false, None),
    ];
    for (level, proof, finding, must_repeat, next) in table {
        let mut ladder = Ladder::new(vec![OpenTest { test: TEST, level, proof }], Recording::Matrix);
        assert_eq!(ladder.next_step(), Step::Run(level, vec![TEST]));
        ladder.record(level, &finding, |_| must_repeat);
        let expected = next.map_or(Step::Done, |next| Step::Run(next, vec![TEST]));
        assert_eq!(ladder.next_step(), expected, "{level:?}, {proof:?}, {finding:?}");
    }
}

#[test]
fn cheap_levels_go_first_and_only_a_matrix_goes_on_after_a_kill() {
    let open = [OwnJvm, Fresh, Warm, Warm].into_iter().zip(0..);
    let open = open.map(|(level, test)| OpenTest { test: TestIndex(test), level, proof: Proof::FreshClasses });
    for (recording, next) in
        [(Recording::FirstKill, Step::Done), (Recording::Matrix, Step::Run(Fresh, vec![TestIndex(1), TestIndex(3)]))]
    {
        let mut ladder = Ladder::new(open.clone().collect(), recording);
        assert_eq!(ladder.next_step(), Step::Run(Warm, vec![TestIndex(2), TestIndex(3)]));
        ladder.record(Warm, &killed_by(TestIndex(2)), |_| false);
        assert_eq!(ladder.next_step(), next);
    }
}

#[test]
fn the_clearest_kill_gives_the_status() {
    let judged = |reaching: &[u32], kills: &[(u32, Outcome)], recording| {
        let kills = kills.iter().map(|&(test, outcome)| (TestIndex(test), outcome)).collect();
        let verdict = verdict(&Vec::from_iter(reaching.iter().copied().map(TestIndex)), kills, recording);
        (verdict.status, [verdict.killed_by, verdict.covered_by].map(|all| Vec::from_iter(all.iter().map(|it| it.0))))
    };
    let mixed = [(1, Outcome::Exited), (2, Outcome::Hung), (3, Outcome::Failed)];
    assert_eq!(judged(&[], &[], Recording::FirstKill), (Status::NoCoverage, [vec![], vec![]]));
    assert_eq!(judged(&[2, 1], &[], Recording::FirstKill), (Status::Survived, [vec![], vec![1, 2]]));
    assert_eq!(judged(&[1], &mixed, Recording::FirstKill), (Status::Killed, [vec![3], vec![1, 3]]));
    assert_eq!(judged(&[1], &mixed[..2], Recording::Matrix), (Status::Timeout, [vec![1, 2], vec![1, 2]]));
    assert_eq!(judged(&[1], &mixed[..1], Recording::Matrix).0, Status::Crashed);
}

/// A run of the tests `a` and `b`, which visit these sites once.
fn report(a: &[u32], b: &[u32]) -> ClassReport {
    let test =
        |sites: &[u32]| Segment { visits: sites.iter().map(|&it| (Site(it), 1)).collect(), ..Segment::default() };
    ClassReport { tests: BTreeMap::from([("a".into(), test(a)), ("b".into(), test(b))]), ..ClassReport::default() }
}

fn twice(report: ClassReport) -> Observation {
    Observation { second: Some(report.clone()), first: report, ..Observation::default() }
}

/// For three jobs, each with the site of its own number, and with the warnings. `Part(9)` sets global state.
fn baseline(seen: &Observation, options: &Options) -> (Baseline, Vec<String>) {
    let (risky, warnings) =
        (RiskyMethods { global_writers: [Part(9)].into_iter().collect(), ..<_>::default() }, Mutex::new(vec![]));
    let tell = &|event| {
        if let Event::Warning(warning) = event {
            warnings.lock().push(warning);
        }
    };
    let context = Context {
        options,
        risky: &risky,
        integration: vec![],
        forks: [].into(),
        switches: (0..3).map(|it| Some(Site(it))).collect(),
        files: vec![],
        tell,
    };
    let baseline = Baseline::of(&context, [(0, "ShopTest", seen)].into_iter());
    (baseline, warnings.lock().clone())
}

/// Where each test starts for a job.
fn starts(seen: &Observation, job: u32) -> Vec<(u32, Isolation, Proof)> {
    let (baseline, _) = baseline(seen, &Options::default());
    let plan = TestPlan::unordered(
        &Placed { file: 0, method: None, number: job as usize, placement: Placement::Switched(Site(job)) },
        &baseline,
    );
    let open = plan.open_tests(&baseline, Recording::FirstKill);
    open.iter().map(|open| (open.test.0, open.level, open.proof)).collect()
}

#[test]
fn code_that_runs_once_is_credited_to_every_test_and_never_runs_warm() {
    let seen =
        Observation { first: report(&[0, 1], &[]), second: Some(report(&[1], &[])), stateless: true, ..<_>::default() };
    assert_eq!(starts(&seen, 0), [(0, Fresh, Proof::Any), (1, Fresh, Proof::Any)]);
    assert_eq!(starts(&seen, 1), [(0, Warm, Proof::Any)]);
    assert_eq!(starts(&seen, 2), []);
}

#[test]
fn a_test_is_skipped_only_if_it_is_uninfected_in_both_runs() {
    let mut seen = twice(report(&[0], &[0]));
    seen.first.tests.values_mut().for_each(|test| _ = test.uninfected.insert(0, 1));
    seen.second.as_mut().unwrap().tests.get_mut("a").unwrap().uninfected.insert(0, 1);
    assert_eq!(starts(&seen, 0), [(1, Warm, Proof::FreshClasses)]);
}

#[test]
fn what_a_test_leaves_behind_sets_its_level_and_its_proof() {
    let changed = |change: fn(&mut Observation)| {
        let mut seen = twice(report(&[0], &[]));
        change(&mut seen);
        let [(0, level, proof)] = starts(&seen, 0)[..] else { panic!("only `a` reaches the site") };
        (level, proof)
    };
    assert_eq!(changed(|seen| seen.first.state.leftovers = Leftovers::UntilReload), (Fresh, Proof::FreshClasses));
    assert_eq!(changed(|seen| seen.first.state.leftovers = Leftovers::UntilExit).0, NewJvm);
    assert_eq!(changed(|seen| seen.own_jvm = Some(("fails", String::new()))).0, OwnJvm);
    assert_eq!(changed(|seen| seen.first.outside.touched.push(Part(9))), (Warm, Proof::NewJvm));
    assert_eq!(
        changed(|seen| seen.second.as_mut().unwrap().tests.get_mut("a").unwrap().outcome = Outcome::Failed).0,
        Fresh
    );
}

#[test]
fn a_limit_counts_only_the_visits_of_the_tests_that_it_is_for() {
    let mut seen = twice(report(&[0], &[0]));
    [&mut seen.first, seen.second.as_mut().unwrap()].into_iter().for_each(|run| {
        run.tests.get_mut("b").unwrap().visits.insert(Site(0), 1_000_000);
    });
    let placed = Placed { file: 0, method: None, number: 0, placement: Placement::Switched(Site(0)) };
    let plan = TestPlan::unordered(&placed, &baseline(&seen, &Options::default()).0);
    let suspect = |tests: &[TestIndex]| plan.limit(tests, <_>::default()).suspect;
    assert_eq!([suspect(&[TEST]), suspect(&[TEST, TestIndex(1)])], [100_020, 20_100_000]);
}

#[test]
fn an_ordered_class_is_one_test() {
    let mut seen = twice(report(&[0], &[1]));
    seen.first.state.coupling = Coupling::Ordered;
    let (baseline, _) = baseline(&seen, &Options::default());
    assert_eq!(Vec::from_iter(baseline.tests.iter().map(|it| &*it.public.name)), ["ShopTest"]);
    assert_eq!([0, 1].map(|site| baseline.visitors[site].tests.clone()), [[(TEST, 1)], [(TEST, 1)]]);
}

#[test]
fn flaky_failing_and_slow_tests_cover_nothing() {
    let covering = |seen: &Observation, options: &Options| {
        let (baseline, warnings) = baseline(seen, options);
        (baseline.visitors[0].tests.len(), baseline.refuse_failures().is_err(), warnings.len())
    };
    let (mut seen, usual) = (twice(report(&[0], &[0])), Options::default());
    assert_eq!(covering(&seen, &usual), (2, false, 0));
    seen.second.as_mut().unwrap().tests.get_mut("b").unwrap().duration = Duration::from_secs(2);
    assert_eq!(
        covering(&seen, &Options { longest_test: Some(Duration::from_secs(1)), ..usual.clone() }),
        (1, false, 0)
    );
    seen.first.tests.get_mut("a").unwrap().outcome = Outcome::Failed;
    assert_eq!(covering(&seen, &usual), (1, true, 0));
    let matrix = Options { allow_failing_tests: true, recording: Recording::Matrix, ..usual.clone() };
    assert_eq!(covering(&seen, &matrix).0, 2);
    seen.flaky.insert("a".to_owned());
    assert_eq!(covering(&seen, &usual), (1, false, 1));
}
