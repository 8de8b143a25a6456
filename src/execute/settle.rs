//! Finds the test classes that change static state, and can still be spared newly loaded classes.
//!
//! A changed object cannot just be put back: an initializer that ran in between may have read or written it, and
//! will not run again. So the settled slot runs all initializers that these tests need before anything else.

use std::collections::BTreeSet;

use super::baseline::Baseline;
use super::lane::Lane;
use super::lanes::distribute;
use super::observation::Observation;
use super::observe::Observer;
use super::{Options, Recording};
use crate::Result;
use crate::jvm::Slot;

/// For a test class that visits fewer sites, the trial run costs more than it can save.
const FEWEST_SITES: usize = 4;

/// Gives the settled slot to the classes that behave in it as they do with fresh classes.
pub(super) fn settle(
    baseline: &mut Baseline,
    observed: &[(Observer<'_>, Observation)],
    lanes: &mut [Lane<'_>],
    options: &Options,
) -> Result<()> {
    let is_candidate = |seen: &Observation| {
        options.recording == Recording::FirstKill && seen.restorable && seen.first.as_one().visits.len() >= FEWEST_SITES
    };
    let mut candidates: Vec<usize> = (0..observed.len()).filter(|&class| is_candidate(&observed[class].1)).collect();
    let mut known = BTreeSet::new();
    for (observer, seen) in candidates.iter().map(|&class| &observed[class]) {
        let names = seen.first.state.to_settle.iter().flatten();
        for name in names.filter(|&name| known.insert((observer.suite, name))) {
            lanes.iter_mut().for_each(|lane| lane.will_settle(observer.suite, name));
        }
    }

    // If the initializers alone disturb each other's state, no class need try.
    for suite in candidates.iter().map(|&class| observed[class].0.suite).collect::<BTreeSet<_>>() {
        let Some(&class) = candidates.iter().find(|&&class| observed[class].0.suite == suite) else { continue };
        let nothing = Observer { class: "java.lang.Object", ..observed[class].0 };
        if !nothing.run_settled(&mut lanes[0], &Observation::default())?.state.pristine {
            candidates.retain(|&class| observed[class].0.suite != suite);
        }
    }

    let (reports, outcome) = distribute(lanes, &candidates, |lane, &class| {
        let (observer, seen) = &observed[class];
        lane.reset();
        let report = observer.run_settled(lane, seen)?;
        let fits = report.failing() == seen.first.failing() && report.state.pristine && !report.state.left_threads;
        Ok((report, fits && !lane.tidy()))
    });
    for (&class, (report, fits)) in candidates.iter().zip(reports.into_iter().flatten()) {
        // Among these are the sites that settling visits, with no mutant on.
        for site in observed[class].1.visited_otherwise_in(Some(&report)) {
            baseline.visitors[site.0 as usize].run_once = true;
        }
        baseline.classes[class].renewable = fits.then_some(Slot::Settled);
    }
    outcome
}
