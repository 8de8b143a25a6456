//! The results as Markdown.

use std::collections::BTreeMap;

use crate::{Mutant, Run, Runs};

const DETECTED: [&str; 3] = ["killed", "timeout", "crashed"];
const STATUSES: [&str; 6] = ["killed", "timeout", "crashed", "survived", "no_coverage", "invalid"];
/// Each of our runs, with the one that it is measured against.
const PAIRS: [(&str, &str); 3] = [("mutility", "PIT"), ("mutility", "PIT tuned"), ("mutility matrix", "PIT matrix")];

impl Run {
    fn count(&self, status: &str) -> usize {
        self.mutants.iter().filter(|mutant| mutant.status == status).count()
    }

    /// Covered mutants judged per second of wall time.
    fn rate(&self) -> f64 {
        DETECTED.iter().chain(&["survived"]).map(|status| self.count(status)).sum::<usize>() as f64 / self.cost.wall
    }

    /// The mutants that are the only one of their operator on their line, and so can be paired with another tool's.
    fn unique(&self) -> BTreeMap<(&str, u32, &str), &Mutant> {
        let mut all: BTreeMap<_, Vec<&Mutant>> = BTreeMap::new();
        for mutant in &self.mutants {
            all.entry((&*mutant.file, mutant.line, &*mutant.operator)).or_default().push(mutant);
        }
        all.into_iter().filter(|(_, same)| same.len() == 1).map(|(key, same)| (key, same[0])).collect()
    }
}

/// The mutants that both tools make: ours, and PIT's.
pub fn pairs(runs: &Runs) -> Vec<(&Mutant, &Mutant)> {
    let [ours, theirs] = ["mutility", "PIT"].map(|name| runs.get(name).map(Run::unique).unwrap_or_default());
    ours.iter().filter_map(|(key, ours)| Some((*ours, *theirs.get(key)?))).collect()
}

/// Whether only one of the two is detected.
pub fn differ((ours, theirs): &(&Mutant, &Mutant)) -> bool {
    DETECTED.contains(&&*ours.status) != DETECTED.contains(&&*theirs.status)
}

pub fn print(results: &[(String, Runs)]) {
    println!("| Library | Run | Wall s | After baseline s | CPU s | MB | {} | Per second |", STATUSES.join(" | "));
    for (library, runs) in results {
        for (name, run) in runs {
            let (cost, counts) = (run.cost, STATUSES.map(|status| run.count(status).to_string()).join(" | "));
            let judging = if name.starts_with("PIT") { String::new() } else { format!("{:.1}", cost.judging) };
            let costs = format!("{:.1} | {judging} | {:.0} | {}", cost.wall, cost.cpu, cost.megabytes);
            println!("| {library} | {name} | {costs} | {counts} | {:.1} |", run.rate());
        }
    }
    for (library, cost) in results.iter().filter_map(|(library, runs)| Some((library, runs.get("two minutes")?.cost))) {
        let (began, ended, survivor) = (cost.baseline_at, cost.wall - cost.judging, cost.survivor_at);
        println!("{library}: the baseline ran from {began:.1?} to {ended:.1} s, and a survivor came at {survivor:.1?}");
    }
    for (ours, theirs) in PAIRS {
        let ratio = |(_, runs): &(_, Runs)| Some(runs.get(ours)?.rate() / runs.get(theirs)?.rate());
        let ratios: Vec<f64> = results.iter().filter_map(ratio).collect();
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("{ours} against {theirs}: {ratios:.1?}, geometric mean {mean:.1}");
    }
    for (library, runs) in results {
        let pairs = pairs(runs);
        let different: Vec<_> = pairs.iter().copied().filter(differ).collect();
        println!("{library}: of {} mutants that both make, only one detects {}", pairs.len(), different.len());
        for (Mutant { file, line, operator, status, .. }, theirs) in different {
            println!("  {file}:{line} {operator}: {status} here, {} in PIT", theirs.status);
        }
    }
}
