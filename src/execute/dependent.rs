//! Finds the failing tests that pass when the test classes before them have run, as they do in the build.

use super::lane::Lane;
use super::observation::Observation;
use super::observe::Observer;
use super::recorders::FailureCheck;
use crate::Result;
use crate::jvm::Outcome;

/// Fills in [`Observation::dependent`] for the classes of one suite.
pub(super) fn find_dependent_tests(observed: &mut [(Observer<'_>, Observation)], lane: &mut Lane<'_>) -> Result<()> {
    let Some(last) = observed.iter().rposition(|(_, seen)| seen.has_failures()) else { return Ok(()) };
    let observer = observed[last].0;
    let FailureCheck::Full(mut time_left) = observer.check() else { return Ok(()) };
    let mut fits = |seen: &Observation| {
        let cost = seen.first.segments().map(|segment| segment.duration).sum();
        time_left.checked_sub(cost).map(|rest| time_left = rest).is_some()
    };
    let mut lineup: Vec<_> =
        observed[..=last].iter_mut().rev().filter(|(_, it)| it.has_failures() || fits(it)).collect();
    lineup.reverse();
    if lineup.len() < 2 {
        return Ok(());
    }
    let runs = lineup.iter().map(|(observer, seen)| {
        let endless = seen.first.tests.iter().filter(|(_, test)| test.outcome > Outcome::Failed);
        observer.request(endless.map(|(name, _)| name))
    });
    let reports = lane.run_in_own_jvm(observer.suite, &[], &Vec::from_iter(runs), &observer.options.stop)?;
    for ((_, seen), report) in lineup.into_iter().zip(reports).filter(|(_, it)| it.outside.outcome == Outcome::Passed) {
        let lost = seen.left_out.iter().filter(|(_, failure)| failure.is_some()).map(|(name, _)| &**name);
        let passes = |name: &&str| match *name {
            "" => report.worst() == Outcome::Passed,
            name => report.tests.get(name).is_some_and(|test| test.outcome == Outcome::Passed),
        };
        seen.dependent = seen.first.failing().into_iter().chain(lost).filter(passes).map(str::to_owned).collect();
    }
    Ok(())
}
