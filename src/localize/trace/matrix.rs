//! Fills in one row for each job, and keeps what earlier mutants left behind from passing for its effect.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};

use super::compare::{Difference, Noise, Part};
use super::group::{Group, Member, Subject, WovenCode};
use super::{Assertion, Change, ImpactRow, Impacts, Level, RowStatus, TestIndex};
use crate::Result;
use crate::execute::{Isolation, Job, Lane};
use crate::jvm::Slot;
use crate::weave::{Placement, Site};

/// How many of the failing and of the passing tests that a mutant changed are run again without it.
const CONTROLS: usize = 2;
/// A test that fails this many controls in warm classes does not run in them again.
const STRIKES: u32 = 3;
/// So many of the repairs that cannot be woven are tried.
const REPAIRS_ALONE: usize = 20;

type Tests = BTreeSet<TestIndex>;

/// A row before the noise is taken out, since later rows may show more of it.
#[derive(Clone, Default)]
pub(super) struct Found {
    pub status: RowStatus,
    /// Whether its turn ended before it had met all its tests.
    pub unfinished: bool,
    covered_by: Tests,
    met: Tests,
    pub differences: Vec<Difference>,
}

/// What the controls have shown.
#[derive(Default)]
struct Lessons {
    noise: Noise,
    controls: BTreeMap<TestIndex, u32>,
    strikes: BTreeMap<TestIndex, u32>,
}

/// Which classes a pass runs in.
#[derive(Clone, Copy)]
enum Classes {
    /// Warm ones, except for the tests that need fresh ones, perhaps because they visit this site only once.
    Warm(Option<Site>),
    Fresh,
}

pub(super) struct Matrix<'a> {
    woven: &'a WovenCode<'a>,
    /// The failing ones first.
    groups: Vec<Group<'a>>,
    /// The members of all groups.
    tests: Tests,
    lessons: Mutex<Lessons>,
}

impl<'a> Matrix<'a> {
    pub(super) fn new(woven: &'a WovenCode<'a>, measured: Vec<(Group<'a>, Vec<Difference>)>) -> Self {
        let (groups, differences): (Vec<Group<'a>>, Vec<_>) = measured.into_iter().unzip();
        let mut lessons = Lessons::default();
        differences.into_iter().flatten().for_each(|(test, part, change)| lessons.noise.add(test, part, change.level));
        let tests = groups.iter().flat_map(|group| &group.members).map(|member| member.index).collect();
        Self { woven, groups, tests, lessons: Mutex::new(lessons) }
    }

    fn lessons(&self) -> MutexGuard<'_, Lessons> {
        self.lessons.lock()
    }

    fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        self.groups.iter().flat_map(|group| &group.members)
    }

    fn is_failing(&self, test: TestIndex) -> bool {
        self.woven.spectrum.tests[test.0 as usize].is_failing()
    }

    /// The failing tests whose outcomes mean nothing.
    pub(super) fn lost(&self) -> Vec<TestIndex> {
        let lessons = self.lessons();
        let is_lost = |&test: &TestIndex| lessons.noise.drowns(test) || !self.has(test);
        self.woven.spectrum.failing().map(|(test, _)| test).filter(is_lost).collect()
    }

    /// Whether mutants meet this test.
    pub(super) fn has(&self, test: TestIndex) -> bool {
        self.tests.contains(&test)
    }

    /// `near` are the tests that execute the job's statement, sorted. A row that is `begun` is taken to its end.
    pub(super) fn row(
        &self,
        lane: &mut Lane<'_>,
        (index, job): (usize, &Job<'_>),
        near: &[TestIndex],
        begun: Option<&Found>,
    ) -> Result<Found> {
        let unreached = Found { status: RowStatus::Unreached, ..Found::default() };
        let Some(placement) = self.woven.build.placement(index) else { return Ok(unreached) };
        let site = match placement {
            Placement::Switched(site) | Placement::Probed(site) => Some(site),
            Placement::Absent => None,
        };
        let reaches = |member: &&Member<'_>| {
            site.map_or(near.binary_search(&member.index).is_ok(), |site| member.visits.contains(&site))
        };
        let (failing, passing): (Vec<TestIndex>, Vec<TestIndex>) =
            self.members().filter(reaches).map(|member| member.index).partition(|&test| self.is_failing(test));
        if failing.is_empty() {
            return Ok(unreached);
        }
        let mut covered_by: Tests = near.iter().copied().collect();
        self.members().for_each(|member| _ = covered_by.remove(&member.index));
        covered_by.extend(failing.iter().chain(&passing));

        let options = self.woven.options;
        let switch = site.filter(|&site| placement == Placement::Switched(site));
        let mut alone = None;
        if switch.is_none() {
            // The lines after the mutant must stay where they are, or every stack trace through them would change.
            let lines = |text: &str| text.matches('\n').count();
            let lost = lines(&job.source.text()[job.span.range()]).saturating_sub(lines(job.replacement));
            let padded = Job { replacement: &[job.replacement, &"\n".repeat(lost)].concat(), ..*job };
            let Ok(classes) = self.woven.build.compile_alone(index, &padded, &options.stop)? else {
                return Ok(Found { status: RowStatus::Invalid, ..Found::default() });
            };
            alone = Some(classes);
        }
        let folder = alone.as_ref().map(|classes| classes.path().to_owned());
        let attempt = |lane: &mut Lane<'_>, classes| -> Result<Found> {
            let deadline = Instant::now().checked_add(options.turn).filter(|_| begun.is_none());
            let subject = Subject { switch: switch.map(|site| (index, site)), classes: folder.as_ref(), deadline };
            let mut found = Found { status: RowStatus::Ran, ..begun.cloned().unwrap_or_default() };
            found.met.extend(self.members().filter(|it| it.uninfected.contains(&index)).map(|member| member.index));
            lane.unload(Slot::Fresh);
            let (mut tests, mut next) = (Tests::new(), Tests::from_iter(failing.iter().copied()));
            while !next.is_empty() {
                self.pass(lane, &(&next - &found.met), subject, classes, &mut found)?;
                tests.append(&mut next);
                let wanted = passing.iter().take(self.passing_tests_for(index, &found, tests.len() - failing.len()));
                next.extend(wanted.filter(|test| !tests.contains(test)));
            }
            found.unfinished = deadline.is_some_and(|deadline| Instant::now() >= deadline)
                && tests.difference(&found.met).any(|&test| !self.lessons().noise.drowns(test));
            Ok(found)
        };
        let mut found = attempt(lane, if switch.is_some() { Classes::Warm(switch) } else { Classes::Fresh })?;
        if !self.holds(lane, &found)? {
            found = attempt(lane, Classes::Fresh)?;
        }
        Ok(Found { covered_by, ..found })
    }

    /// How many passing tests a job is to meet, after `found` in the failing ones and in so many `tried`.
    fn passing_tests_for(&self, job: usize, found: &Found, tried: usize) -> usize {
        let options = self.woven.options;
        let flips = |failing| {
            let is_flip = |part, change: Change| part == Part::Test && change.level == Level::Verdict;
            found.differences.iter().any(|&(test, part, it)| self.is_failing(test) == failing && is_flip(part, it))
        };
        let changes_failure = found.differences.iter().any(|&(test, ..)| self.is_failing(test));
        match () {
            () if options.failing_first && tried > 0 && flips(true) && !flips(false) => usize::MAX,
            () if job >= options.first_repair && !flips(true) => 0,
            () if options.failing_first && !changes_failure => 0,
            () => options.most_passing_tests,
        }
    }

    /// The repairs among so many `jobs` that are left out, since too many would have to be compiled alone.
    pub(super) fn costly_repairs(&self, jobs: usize) -> BTreeSet<usize> {
        let is_unwoven = |&job: &usize| !matches!(self.woven.build.placement(job), Some(Placement::Switched(_)));
        (self.woven.options.first_repair..jobs).filter(is_unwoven).skip(REPAIRS_ALONE).collect()
    }

    /// Runs `tests`, and adds to `found`.
    fn pass(
        &self,
        lane: &mut Lane<'_>,
        tests: &Tests,
        subject: Subject<'_>,
        classes: Classes,
        found: &mut Found,
    ) -> Result<()> {
        for group in &self.groups {
            let lessons = self.lessons();
            let wanted = |member: &&Member<'_>| tests.contains(&member.index) && !lessons.noise.drowns(member.index);
            let members: Vec<&Member<'_>> = group.members.iter().filter(wanted).collect();
            let struck = members.iter().any(|member| lessons.strikes.get(&member.index) >= Some(&STRIKES));
            drop(lessons);
            if members.is_empty()
                || !group.failing && subject.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            {
                continue;
            }
            if group.isolation > Isolation::Warm || struck {
                lane.unload(Slot::Fresh);
            }
            let warm =
                matches!(classes, Classes::Warm(site) if site.is_none_or(|site| !group.run_once.contains(&site)));
            let isolation = group.isolation.max(if warm && !struck { Isolation::Warm } else { Isolation::Fresh });
            for (test, differences) in group.run(self.woven, lane, &members, subject, isolation)? {
                found.met.insert(test);
                found
                    .differences
                    .extend(differences.into_iter().filter(|difference| !self.lessons().noise.hides(difference)));
            }
        }
        Ok(())
    }

    /// Whether a few of the changed tests, those checked least often so far, end as expected without the mutant.
    /// If not, the cause is removed or learned.
    fn holds(&self, lane: &mut Lane<'_>, found: &Found) -> Result<bool> {
        let changed: Tests = found.differences.iter().map(|&(test, ..)| test).collect();
        let mut sample = Tests::new();
        for failing in [true, false] {
            let mut lessons = self.lessons();
            let mut kind: Vec<TestIndex> =
                changed.iter().copied().filter(|&test| self.is_failing(test) == failing).collect();
            kind.sort_by_key(|test| lessons.controls.get(test).copied());
            kind.truncate(CONTROLS);
            kind.iter().for_each(|&test| *lessons.controls.entry(test).or_default() += 1);
            sample.extend(kind);
        }
        let control = |lane: &mut Lane<'_>, tests: &Tests| -> Result<Vec<Difference>> {
            let mut control = Found::default();
            self.pass(lane, tests, Subject::default(), Classes::Warm(None), &mut control)?;
            Ok(control.differences)
        };
        let learn = |noise: &[Difference]| {
            noise.iter().for_each(|&(test, part, change)| self.lessons().noise.add(test, part, change.level))
        };

        let differences = control(lane, &sample)?;
        if differences.iter().all(|(_, _, change)| change.level == Level::Value) {
            // Such as a cache in a checked object, which other tests have filled.
            learn(&differences);
            return Ok(true);
        }
        lane.unload(Slot::Warm);
        if control(lane, &sample)?.is_empty() {
            let struck: Tests = differences.iter().map(|&(test, ..)| test).collect();
            struck.into_iter().for_each(|test| *self.lessons().strikes.entry(test).or_default() += 1);
        } else {
            // A mutant may have damaged the JVM or the files. What still differs after that is the tests' own doing.
            lane.start_over();
            learn(&control(lane, &sample)?);
        }
        Ok(false)
    }

    /// `lines` has the line of each assertion, by its number.
    pub(super) fn finish(&self, rows: Vec<Option<Found>>, lines: &[u32]) -> Impacts {
        let noise = &self.lessons().noise;
        let usable = self.members().filter(|member| !noise.drowns(member.index));
        let parts =
            usable.flat_map(|member| member.expected.assertions().map(|(part, failed)| ((member.index, part), failed)));
        let parts: Vec<((TestIndex, Part), bool)> = parts.collect::<BTreeMap<_, _>>().into_iter().collect();
        let assertion = |&((test, part), failed): &((TestIndex, Part), bool)| Assertion {
            test,
            line: if let Part::Assertion(number) = part { lines[number as usize] } else { 0 },
            failed,
        };
        let row = |mut found: Found| {
            let mut row = ImpactRow {
                status: found.status,
                covered_by: found.covered_by.into_iter().collect(),
                ..ImpactRow::default()
            };
            row.unknown.extend(row.covered_by.iter().filter(|&&test| !found.met.contains(&test) || noise.drowns(test)));
            found.differences.sort_by_key(|&(test, part, _)| (test, part));
            for (test, part, change) in found.differences.into_iter().filter(|difference| !noise.hides(difference)) {
                match parts.binary_search_by_key(&(test, part), |&(key, _)| key) {
                    Ok(position) => row.assertions.push((position as u32, change)),
                    Err(_) => row.tests.push((test, change)),
                }
            }
            row
        };
        let complete = rows.iter().all(|found| found.as_ref().is_some_and(|found| !found.unfinished));
        let rows = rows.into_iter().map(|found| row(found.unwrap_or_default())).collect();
        Impacts { assertions: parts.iter().map(assertion).collect(), rows, complete }
    }
}
