//! The tests that mutants meet, a class at a time, and how they run without mutants on the woven code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::compare::{Difference, Expected, Part};
use super::places::Places;
use super::{Change, Ending, Frame, Level, Options, Spectrum, Test, TestIndex};
use crate::Result;
use crate::execute::{Build, Isolation, Lane, Setting};
use crate::jvm::{ClassReport, ClassRun, Coupling, Limit, Segment, Slot, Switch, Tracing};
use crate::weave::{Placement, Site};

/// What any test may take by the clock, on top of a multiple of its own time.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);

/// What all runs on the woven code share.
pub(super) struct WovenCode<'a> {
    pub spectrum: &'a Spectrum,
    pub places: &'a Places<'a>,
    /// The tests with soft assertions, and the main code with the jobs.
    pub build: &'a Build<'a>,
    /// How many sites the woven code has.
    pub sites: usize,
    /// The tests that never run.
    pub skipped: Vec<String>,
    /// For each test, about how many mutants it would meet.
    pub meetings: Vec<u32>,
    pub options: &'a Options,
}

/// The mutant that tests run against, if any.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    /// The job to switch on, and its site.
    pub switch: Option<(usize, Site)>,
    /// The classes of a mutant that is compiled alone.
    pub classes: Option<&'a PathBuf>,
    /// When to put off the passing tests that are left.
    pub deadline: Option<Instant>,
}

pub(super) struct Member<'a> {
    pub index: TestIndex,
    test: &'a Test,
    pub expected: Expected,
    pub visits: BTreeSet<Site>,
    /// The jobs that it reaches, but in which it would never see another value.
    pub uninfected: BTreeSet<usize>,
    limit: Limit,
    duration: Duration,
}

/// Either the failing or the passing tests of one class that need the same isolation.
pub(super) struct Group<'a> {
    suite: usize,
    class: &'a str,
    pub failing: bool,
    pub members: Vec<Member<'a>>,
    /// Whether the members only behave with the rest of their class.
    whole: bool,
    /// Whether the class fails outside its tests without any mutant.
    fails_outside: bool,
    /// The lowest level at which they end as they should.
    pub isolation: Isolation,
    /// The sites that are visited less often once the classes are initialized.
    pub run_once: BTreeSet<Site>,
    tracing: Tracing,
    other_limit: Limit,
    other_duration: Duration,
}

impl<'a> Group<'a> {
    /// Runs `tests` three times: in fresh classes, in the same ones, and in fresh ones again. Also returns what
    /// differed. Tests that are too slow do not become members.
    pub(super) fn measure(
        woven: &WovenCode<'a>,
        lane: &mut Lane<'_>,
        (suite, isolation): (usize, Isolation),
        tests: &[TestIndex],
        tracing: &Tracing,
    ) -> Result<(Self, Vec<Difference>)> {
        let mut group = Self::new(woven, suite, isolation, tests, tracing);
        let first = group.settle(woven, lane)?;
        let (warm, mut noise) = (group.run_all(woven, lane, false)?, Vec::new());
        group.learn(woven, &first, &warm);
        if group.members.is_empty() {
            return Ok((group, noise));
        }
        let again = group.run_all(woven, lane, true)?;
        let is_steady = |&(_, part, change): &Difference| part != Part::Test || change.level > Level::Type;
        if group.failing && !group.differences(woven, &warm).iter().all(is_steady) {
            group.isolation = isolation.max(Isolation::Fresh);
        }
        for report in [&again].into_iter().chain((group.isolation == Isolation::Warm).then_some(&warm)) {
            noise.extend(group.differences(woven, report));
        }
        let unlike = group.members.iter().filter(|member| !group.has_verdict(member, &first));
        noise.extend(
            unlike.map(|member| (member.index, Part::Test, Change { level: Level::Verdict, ending: Ending::Passed })),
        );
        Ok((group, noise))
    }

    fn new(woven: &WovenCode<'a>, suite: usize, isolation: Isolation, tests: &[TestIndex], tracing: &Tracing) -> Self {
        let patient =
            |duration| Limit { suspect: 1_000_000, grace: Duration::from_secs(1) + 10 * duration, ..Limit::NONE };
        let member = |&index: &TestIndex| {
            let test = &woven.spectrum.tests[index.0 as usize];
            let duration = if test.ending() == Ending::Timeout { Duration::ZERO } else { test.duration };
            Member {
                index,
                test,
                expected: Expected::default(),
                visits: BTreeSet::new(),
                uninfected: BTreeSet::new(),
                limit: patient(duration),
                duration,
            }
        };
        let members: Vec<Member<'_>> = tests.iter().map(member).collect();
        let (first, longest) = (members[0].test, woven.options.longest_test / 10);
        Self {
            suite,
            class: &first.class,
            failing: first.is_failing(),
            whole: members.iter().any(|member| *member.test.name == *first.class),
            members,
            fails_outside: woven.spectrum.tests.iter().any(|test| *test.name == *first.class && test.failure.is_some()),
            isolation,
            run_once: BTreeSet::new(),
            tracing: tracing.clone(),
            other_limit: patient(longest),
            other_duration: longest,
        }
    }

    /// Finds the terms on which the tests end as they did unwoven, and returns their report on those terms.
    fn settle(&mut self, woven: &WovenCode<'_>, lane: &mut Lane<'_>) -> Result<ClassReport> {
        loop {
            let report = self.run_all(woven, lane, true)?;
            let upset = self.members.iter().filter(|member| self.is_upset(member, &report, woven.places));
            let upset: Vec<String> = upset
                .map(|member| member.test.method().to_owned())
                .filter(|name| !self.tracing.strict.contains(name))
                .collect();
            let all_agree = self.members.iter().all(|member| self.has_verdict(member, &report));
            if !self.whole && (report.state.coupling == Coupling::Ordered || upset.is_empty() && !all_agree) {
                self.whole = true;
                self.tracing.strict.clear();
            } else if upset.is_empty() {
                return Ok(report);
            } else {
                self.tracing.strict.extend(upset);
            }
        }
    }

    fn has_verdict(&self, member: &Member<'_>, report: &ClassReport) -> bool {
        self.record(member, report).is_some_and(|record| record.fails() == self.failing)
    }

    /// Whether going on past a failed assertion may have changed how a test ends.
    fn is_upset(&self, member: &Member<'_>, report: &ClassReport, places: &Places<'_>) -> bool {
        let Some(record) = self.record(member, report) else { return false };
        let in_tests = |frames: &[Frame]| -> Vec<u32> {
            frames.iter().filter(|frame| frame.statement.is_none()).map(|frame| frame.line).collect()
        };
        let is_same = places.failure(record).zip(member.test.failure.as_ref()).is_some_and(|(now, before)| {
            now.exception == before.exception && in_tests(&now.frames) == in_tests(&before.frames)
        });
        let ending = record.ending_past(|_| true).0;
        let derails = matches!(ending, Ending::Timeout | Ending::Crash) && ending != member.test.ending();
        derails || !is_same && record.thrown.iter().any(|thrown| thrown.caught_at.is_some())
    }

    fn learn(&mut self, woven: &WovenCode<'_>, first: &ClassReport, warm: &ClassReport) {
        let totals = |report: &ClassReport| {
            let mut totals: BTreeMap<Site, u64> = BTreeMap::new();
            report
                .segments()
                .flat_map(|record| &record.visits)
                .for_each(|(&site, count)| *totals.entry(site).or_default() += count);
            totals
        };
        let later = totals(warm);
        let fewer = totals(first).into_iter().filter(|(site, count)| later.get(site).is_none_or(|later| later < count));
        self.run_once = fewer.map(|(site, _)| site).collect();

        // Any one test may be the one that pays for initialization.
        let spared = passes(first.segments()).saturating_sub(passes(warm.segments()));
        let (failing, pace) = (self.failing, woven.options.pace);
        let limit = |record: &Segment| pace.limit(passes([record, &first.outside]).saturating_add(spared), failing);
        let others = || first.segments().filter(|record| record.ending().0 != Ending::Timeout);
        self.other_limit = others().max_by_key(|record| passes([*record])).map_or(self.other_limit, limit);
        self.other_duration = others().map(|record| record.duration).max().unwrap_or_default();

        for mut member in std::mem::take(&mut self.members) {
            member.uninfected = self.uninfected(woven, &member, [first, warm]);
            // A row costs as much as its whole method, which always runs.
            let [method, warm] = [first, warm].map(|report| report.of(member.test.method(), self.class));
            let Some((record, method)) = self.record(&member, first).zip(method) else { continue };
            let meetings = woven.meetings[member.index.0 as usize];
            if failing || warm.is_some_and(|warm| !pace.is_slow(warm.duration, meetings)) {
                member.expected = Expected::new(record, woven.places);
                let parts = [record, &first.outside].into_iter().chain(method.between_rows());
                member.visits = parts.flat_map(|part| part.visits.keys()).chain(&self.run_once).copied().collect();
                member.limit = limit(method);
                self.members.push(member);
            }
        }
    }

    /// Code that runs outside the member's own row may leave something for it, and so may any test of a whole class.
    fn uninfected(&self, woven: &WovenCode<'_>, member: &Member<'_>, runs: [&ClassReport; 2]) -> BTreeSet<usize> {
        let is_uninfected = |&job: &usize| {
            let Some(Placement::Switched(site)) = woven.build.placement(job) else { return false };
            let never_differs = |it: &Segment| it.uninfected.get(&job) == it.visits.get(&site);
            let holds_in = |run: &ClassReport| match self.whole || run.state.coupling != Coupling::None {
                true => run.segments().all(never_differs),
                false => run.of(member.test.method(), self.class).is_some_and(|method| {
                    let own = method.of_row(member.test.row).into_iter().chain(method.between_rows());
                    own.chain([&run.outside]).all(never_differs)
                }),
            };
            !self.run_once.contains(&site) && runs.into_iter().all(holds_in)
        };
        let probed = self.record(member, runs[0]).into_iter().flat_map(|record| record.uninfected.keys().copied());
        probed.filter(is_uninfected).collect()
    }

    /// A failure in the class's set-up or tear-down fails its passing tests, unless it is there without mutants.
    fn record<'r>(&self, member: &Member<'_>, report: &'r ClassReport) -> Option<&'r Segment> {
        let own = report.of(member.test.method(), self.class)?.of_row(member.test.row)?;
        Some(if report.outside.fails() && !own.fails() && !self.fails_outside { &report.outside } else { own })
    }

    fn run_all(&self, woven: &WovenCode<'_>, lane: &mut Lane<'_>, fresh: bool) -> Result<ClassReport> {
        if fresh || self.isolation > Isolation::Warm {
            lane.unload(Slot::Fresh);
        }
        let run =
            ClassRun { record: Some(woven.sites), ..self.request(woven, &self.members.iter().collect::<Vec<_>>()) };
        let (isolation, overlays) = (self.isolation.max(Isolation::Fresh), woven.build.woven(self.suite));
        Setting { suite: self.suite, isolation, overlays, deadline: None, stop: &woven.options.stop }.run(lane, &run)
    }

    fn request<'r>(&'r self, woven: &'r WovenCode<'_>, members: &[&'r Member<'_>]) -> ClassRun<'r> {
        let longest = members.iter().map(|member| member.duration).fold(self.other_duration, Duration::max);
        let is_member = |name: &&String| self.members.iter().any(|member| member.test.method() == **name);
        let mut run =
            ClassRun::whole(self.class, woven.skipped.iter().filter(|name| !is_member(name)), PATIENCE + 10 * longest);
        if !self.whole {
            run.named = members.iter().map(|member| (member.test.method(), member.limit)).collect();
            run.named.dedup_by_key(|&mut (method, _)| method);
        }
        ClassRun { only_named: !self.whole, other_limit: self.other_limit, tracing: Some(&self.tracing), ..run }
    }

    fn differences(&self, woven: &WovenCode<'_>, report: &ClassReport) -> Vec<Difference> {
        self.members.iter().filter_map(|member| self.compare(woven, member, report)).flatten().collect()
    }

    fn compare(&self, woven: &WovenCode<'_>, member: &Member<'_>, report: &ClassReport) -> Option<Vec<Difference>> {
        let changes = member.expected.changes(self.record(member, report)?, woven.places);
        Some(changes.into_iter().map(|(part, change)| (member.index, part, change)).collect())
    }

    /// Runs some members, and returns how each that ran differs from what is expected.
    pub(super) fn run(
        &self,
        woven: &WovenCode<'_>,
        lane: &mut Lane<'_>,
        members: &[&Member<'_>],
        subject: Subject<'_>,
        isolation: Isolation,
    ) -> Result<Vec<(TestIndex, Vec<Difference>)>> {
        let overlays: Vec<PathBuf> =
            subject.classes.into_iter().chain(woven.build.woven(self.suite)).cloned().collect();
        let deadline = subject.deadline.filter(|_| !self.failing);
        let setting =
            Setting { suite: self.suite, isolation, overlays: &overlays, deadline, stop: &woven.options.stop };
        let report = setting.run(
            lane,
            &ClassRun {
                switch: subject.switch.map(|(job, site)| Switch { job, site }),
                ..self.request(woven, members)
            },
        )?;
        Ok(members.iter().filter_map(|member| Some((member.index, self.compare(woven, member, &report)?))).collect())
    }
}

/// Loop passes and visits to one mutant, which is what a limit counts. An endless test sets no standard.
fn passes<'r>(report: impl IntoIterator<Item = &'r Segment>) -> u64 {
    let finite = report.into_iter().filter(|record| record.ending_past(|_| true).0 != Ending::Timeout);
    finite.map(|record| record.ticks + record.visits.values().max().unwrap_or(&0)).sum()
}
