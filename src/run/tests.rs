//! Shards and accepted lists on real plans, with verdicts made up from the ids so that no JVM is needed.

mod gates;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::{Plan, PlanOptions};
use crate::execute::{Execution, NotRun, Options, Recording, Status, Test, TestIndex, Verdict};
use crate::report::{Accepted, Gates, Report};
use crate::select::{Selection, Shard, Utility};

const CLASS: &str = "class NAME {
    int clamp(int x, int low) { if (x < low) return low; return x * 2; }
    // mutility: ignore only for logs
    int größe(int a) { return a + 1; }
}";

fn project() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("A.java"), format!("\u{feff}{}", CLASS.replace("NAME", "A"))).unwrap();
    fs::write(dir.path().join("B.java"), CLASS.replace("NAME", "B").replace("x * 2", "x - low % 3")).unwrap();
    dir
}

/// `luck` decides the verdicts.
fn run(dir: &Path, options: PlanOptions, luck: u64) -> Report {
    use Status::*;
    let mut plan = Plan::new(dir, options).unwrap();
    plan.adopt(None);
    let selected = plan.ranking.mutants.iter().enumerate().filter(|(_, ranked)| ranked.selected);
    let (positions, verdicts): (Vec<usize>, Vec<Verdict>) = selected
        .map(|(at, ranked)| {
            let lot = (ranked.mutant.id.0 ^ luck) as usize;
            let status = [Killed, Timeout, Survived, Survived, NoCoverage, Invalid, NotRun(self::NotRun::OutOfTime)];
            let (status, tests) = (status[lot % 7], vec![TestIndex(lot as u32 % 2)]);
            let killed_by = if status.is_detected() { tests.clone() } else { Vec::new() };
            (at, Verdict { covered_by: tests, killed_by, ..Verdict::bare(status) })
        })
        .unzip();
    let test = |name: &str| Test {
        name: format!("T#{name}"),
        class: "T".into(),
        duration: Duration::ZERO,
        failure: None,
        set_aside: false,
        loads: [].into(),
    };
    let tests = if positions.is_empty() { Vec::new() } else { vec![test("a"), test("b")] };
    let execution = Execution { tests, verdicts, ..Execution::default() };
    plan.conclude(
        &positions,
        execution,
        Default::default(),
        &Options { recording: Recording::Matrix, ..Options::default() },
    )
    .unwrap()
}

fn json(report: &Report) -> String {
    let mut out = Vec::new();
    report.write_json(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Runs a shard, and writes its result to a file of its own.
fn shard(dir: &Path, mut options: PlanOptions, [index, count]: [usize; 2], luck: u64) -> PathBuf {
    options.selection.shard = Some(Shard::new(index, count).unwrap());
    let file = dir.join(format!("{}.json", fs::read_dir(dir).unwrap().count()));
    fs::write(&file, json(&run(dir, options, luck))).unwrap();
    file
}

fn selecting(selection: Selection) -> PlanOptions {
    PlanOptions { selection, ..PlanOptions::default() }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn merged_shards_are_one_run(count in 1..5usize, size in 1..60usize, kind in 0..4, seed: u64, luck: u64) {
        let selection = match kind {
            0 => Selection { budget: format!("{size}%").parse().ok(), ..Selection::default() },
            1 => Selection { budget: (size % 3 + 1).to_string().parse().ok(), ..Selection::default() },
            2 => Selection { sample: size.try_into().ok(), ..Selection::default() },
            _ => Selection { min_utility: Utility::new(size as f64 / 200.0).ok(), ..Selection::default() },
        };
        let (dir, options) = (project(), PlanOptions { seed, ..selecting(selection) });
        let mut files: Vec<_> = (1..=count).map(|at| shard(dir.path(), options.clone(), [at, count], luck)).collect();
        files.rotate_left(size % count);
        prop_assert_eq!(json(&Report::merge(&files).unwrap()), json(&run(dir.path(), options, luck)));

        let size = |file| fs::read_to_string(file).unwrap().lines().filter(|line| {
            line.starts_with("{\"id\"") && line.contains("\"selected\":true")
        }).count();
        let sizes = || files.iter().map(size);
        prop_assert!(sizes().max().unwrap() - sizes().min().unwrap() <= 1);
    }
}

#[test]
fn merging_refuses_missing_doubled_mismatched_and_damaged_shards() {
    let project = project();
    let (dir, all) = (project.path(), PlanOptions::default);
    let [first, second] = [1, 2].map(|index| shard(dir, all(), [index, 2], 0));
    let refusal = |others: &[&PathBuf]| {
        let files: Vec<PathBuf> = others.iter().copied().chain([&first]).cloned().collect();
        Report::merge(&files).unwrap_err().cause().to_owned()
    };
    let half = selecting(Selection { budget: "50%".parse().ok(), ..Selection::default() });
    assert_eq!(refusal(&[]), "a shard is missing: 2/2");
    assert!(refusal(&[&second, &second]).ends_with("are both shard 2/2"));
    assert!(refusal(&[&shard(dir, all(), [2, 3], 0)]).ends_with("the number of shards, 2 and 3"));
    assert!(refusal(&[&shard(dir, half, [2, 2], 0)]).ends_with("which mutants are selected"));
    assert!(refusal(&[&shard(dir, PlanOptions { seed: 1, ..all() }, [2, 2], 0)]).ends_with("or their order"));

    let text = fs::read_to_string(&second).unwrap();
    let damages = [
        (text.replacen("\"schema\":1", "\"schema\":2", 1), "has schema 2"),
        (text[..text.len() / 2].to_owned(), "is damaged"),
        (text.replacen("\"status\":\"not_run\"", "\"status\":\"killed\"", 1), "contradict"),
        (text.replace("\"index\":2", "\"index\":1"), "contradict"),
        (text.replace("\"position\":", "\"position\":999"), "contradict"),
        (text.replace("\"file\":1", "\"file\":7"), "contradict"),
        (json(&run(dir, all(), 0)), "is not the result of running a shard"),
    ];
    for (text, cause) in damages {
        fs::write(&second, text).unwrap();
        assert!(refusal(&[&second]).contains(cause), "{cause}");
    }
    fs::write(dir.join("B.java"), CLASS.replace("NAME", "B")).unwrap();
    assert!(refusal(&[&shard(dir, all(), [2, 2], 0)]).ends_with("they differ in B.java"));
}

#[test]
fn accepted_survivors_pass_the_gate_and_pruning_drops_only_what_a_run_disproves() {
    let project = project();
    let (dir, file) = (project.path(), project.path().join("list.txt"));
    let (mut report, mut list) = (run(dir, PlanOptions::default(), 0), Accepted::default());
    let gates = Gates { max_survivors: Some(0), ..Gates::default() };
    let survivors = report.undetected().len();
    assert_eq!([0, 1].map(|_| list.add(report.undetected()[1..].into(), Some("old\ncode"))), [survivors - 1, 0]);
    list.save(&file).unwrap();
    report.accept(&Accepted::load(&file).unwrap());
    assert!(gates.failures(&report)[0].starts_with("1 mutant went undetected besides"));
    let above = Utility::new(report.to_kill()[0].utility + 0.0001).ok();
    assert_eq!(Gates { min_utility: above, ..gates }.failures(&report), [""; 0]);

    let text = fs::read_to_string(&file).unwrap() + "\n# gone\n00000000000000AA, by hand";
    fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    let mut list = Accepted::load(&file).unwrap();
    assert_eq!(list.prune(&run(dir, PlanOptions { include: vec!["A".into()], ..Default::default() }, 0)), 0);
    assert_eq!(list.prune(&report), 1);
    let later = run(dir, PlanOptions::default(), 1);
    let is_open = |status: Status| status.is_undetected() || status == Status::NotRun(NotRun::OutOfTime);
    let open = later.mutants().filter(|row| list.ids().contains(&row.id) && is_open(row.status().unwrap())).count();
    assert!(list.prune(&later) > 0 && list.ids().len() == open);
    list.save(&file).unwrap();
    assert!(fs::read_to_string(&file).unwrap().ends_with("# old code\r\n\r\n# gone\r\n"));

    for (text, cause) in [("version 2", ":1: the list has version `2`"), ("#\n<<<<<<< HEAD", ":2: `<<<<<<<` is not")] {
        fs::write(&file, text).unwrap();
        assert!(Accepted::load(&file).unwrap_err().cause().contains(cause));
    }
}
