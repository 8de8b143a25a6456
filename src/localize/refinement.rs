//! From the first ranking to the last: which changes run, and what is made of their outcomes.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use super::budget::{self, USUAL_MUTANTS};
use super::inquiry::{Inquiry, Trial};
use super::outcomes::{Outcomes, Tests};
use super::repair::{self, Candidate};
use super::trace::{self, Impacts, RowStatus, Tracer};
use super::{CandidateFix, Design, Family, Level, Localization, Offer, Options, Progress, Step, Technique, causes};
use crate::Result;
use crate::execute::Event;
use crate::rank::Ranking;
use crate::store::Store;

/// Without a budget, a mutant meets so many passing tests, as in the faults that `learned` was trained on.
const USUAL_PASSING_TESTS: usize = 100;
/// Without a budget, mutants and repairs get so long together.
const USUAL_TIME: Duration = Duration::from_secs(30);
/// How many further changes are tried as repairs, and in how many methods of each cause the templates make them.
const REPAIRS: usize = 500;
const REPAIRED_METHODS: usize = 20;

pub(super) struct Refinement<'r, 't> {
    pub tracer: &'r Tracer<'t>,
    pub ranking: &'r Ranking,
    pub options: &'r Options,
    /// How tests run, with the user's time limit.
    pub how: trace::Options,
    pub store: Option<&'r Store>,
    pub tell: &'r (dyn Fn(Step<'_>) + Sync),
}

impl Refinement<'_, '_> {
    fn is_learned(&self) -> bool {
        self.options.technique == Technique::LEARNED
    }

    /// Whether only those mutants and tests run that are likely to change the first places.
    fn takes_shortcuts(&self) -> bool {
        self.is_learned() && self.options.budget.is_none_or(|budget| budget.time().is_some())
    }

    pub(super) fn refine(&self, first: Inquiry<'_>) -> Result<Localization> {
        let Options { technique, level, ref localizer, budget, min_utility, .. } = *self.options;
        let mut mutants = first.trials(self.ranking);
        let mut progress = Progress { reached: mutants.len(), selected: 0, executed: 0, complete: true };
        let least = min_utility.map_or(0.0, |utility| utility.get() as f32);
        let unrefined = if self.is_learned() { technique } else { Technique::OCHIAI };
        if !technique.uses_mutants() || mutants.iter().all(|trial| trial.offer.utility < least) {
            return Ok(Localization { progress, ..first.conclude(technique, localizer, level)? });
        }
        (self.tell)(Step::Spectrum(&first.conclude(unrefined, localizer, level)?));

        let parts = Vec::from_iter(self.causes(&first, &Outcomes::default())?.iter().map(|tests| first.about(tests)));
        let candidates = self.candidates(&first, &parts, &mutants)?;
        mutants.retain(|trial| trial.offer.utility >= least);
        let mut trials = self.ordered(&parts, &mutants);
        // A share is of the count before the threshold.
        let limit = budget.and_then(|budget| budget.limit(progress.reached));
        progress.selected =
            trials.len().min(if self.takes_shortcuts() { USUAL_MUTANTS } else { limit.unwrap_or(usize::MAX) });
        let mut repairs = trials.split_off(progress.selected);
        repairs.retain(|_| self.takes_shortcuts());
        repairs.extend(candidates.iter().map(Candidate::trial));
        let repairs = self.ordered(&parts, &repairs);
        let method = |trial: &Trial<'_>| first.evidence.statements[trial.offer.statement].method;
        trials.extend(budget::widened(repairs, method).take(REPAIRS));

        let ids: HashSet<_> = mutants.iter().map(|trial| trial.offer.id).collect();
        let weigh = |impacts| {
            let mut outcomes = Outcomes { trials: trials.clone(), impacts };
            outcomes.drop_failed_repairs(progress.selected, self.tracer.spectrum());
            outcomes.prefer_mutants(&first, |trial| ids.contains(&trial.offer.id));
            outcomes
        };
        let mut leader = first.leader(unrefined, localizer, level)?;
        let impacts = self.run(&trials, progress.selected, &mut |so_far| {
            let Outcomes { trials, impacts } = weigh(so_far);
            let mut next = first.clone();
            next.record(&trials, &impacts);
            if !next.evidence.mutants.is_empty() {
                let before = std::mem::replace(&mut leader, next.leader(technique, localizer, level)?);
                if leader != before {
                    (self.tell)(Step::Refined(&next.conclude(technique, localizer, level)?));
                }
            }
            Ok(())
        })?;
        let mut outcomes = weigh(impacts);
        let ran = outcomes.impacts.rows[..progress.selected].iter().filter(|row| row.status == RowStatus::Ran);
        (progress.executed, progress.complete) = (ran.count(), outcomes.impacts.complete);
        // Stopped before any mutant, a technique that needs them would tie all places.
        let is_blind = progress.executed == 0 && !progress.complete && matches!(technique, Technique::Designed(_));
        let conclude = |inquiry: &Inquiry<'_>| -> Result<Localization> {
            let technique = if is_blind { unrefined } else { technique };
            Ok(Localization { progress, ..inquiry.conclude(technique, localizer, level)? })
        };

        let mut whole = first;
        let causes = self.causes(&whole, &outcomes)?;
        let fixes = self.fixes(&whole, &causes, &mut outcomes)?;
        let apart = causes.iter().filter(|_| causes.len() > 1).map(|tests| conclude(&outcomes.about(&whole, tests)));
        let causes = apart.collect::<Result<_>>()?;
        whole.record(&outcomes.trials, &outcomes.impacts);
        Ok(Localization { causes, fixes, ..conclude(&whole)? })
    }

    fn causes<'a>(&self, whole: &Inquiry<'a>, outcomes: &Outcomes<'a>) -> Result<Vec<Tests>> {
        match self.is_learned() {
            true => causes::find(whole, outcomes, &self.options.localizer),
            false => Ok(vec![whole.spectrum.failing().map(|(test, _)| test).collect()]),
        }
    }

    fn candidates<'a>(
        &self,
        whole: &Inquiry<'a>,
        causes: &[Inquiry<'a>],
        mutants: &[Trial<'a>],
    ) -> Result<Vec<Candidate<'a>>> {
        if !self.is_learned() {
            return Ok(Vec::new());
        }
        let mut methods = BTreeSet::new();
        for cause in causes {
            let suspects = cause.suspects(&self.options.localizer, Level::Method)?;
            methods.extend(suspects.iter().take(REPAIRED_METHODS).map(|method| method.index));
        }
        Ok(repair::candidates(whole, &methods, mutants, self.ranking))
    }

    /// The `trials`, best first. The `causes` take turns.
    fn ordered<'a>(&self, causes: &[Inquiry<'_>], trials: &[Trial<'a>]) -> Vec<Trial<'a>> {
        let offers: Vec<Offer> = trials.iter().map(|trial| trial.offer).collect();
        let mut turns = Vec::new();
        for Inquiry { evidence, .. } in causes {
            let is_reached = |&at: &usize| evidence.statements[offers[at].statement].reach.failing > 0;
            turns
                .extend(budget::order(evidence, &offers, self.ranking.seed).into_iter().filter(is_reached).enumerate());
        }
        turns.sort_by_key(|&(turn, _)| turn);
        let mut taken = HashSet::new();
        turns.into_iter().filter(|&(_, at)| taken.insert(at)).map(|(_, at)| trials[at]).collect()
    }

    /// The trials from `first_repair` on are only tried as repairs.
    fn run(&self, trials: &[Trial<'_>], first_repair: usize, follow: trace::Follow<'_>) -> Result<Impacts> {
        let mut how = trace::Options { first_repair, ..self.how.clone() };
        if self.takes_shortcuts() {
            (how.failing_first, how.most_passing_tests) = (true, USUAL_PASSING_TESTS);
            if how.stop.deadline().is_none() {
                how.stop = how.stop.with_deadline(Instant::now() + USUAL_TIME);
            }
        } else if let Technique::Designed(Design { family: Family::Mrsbfl, .. }) = self.options.technique {
            how.most_passing_tests = 0;
        }
        let jobs = Vec::from_iter(trials.iter().map(|trial| trial.job));
        let memo = self.store.map(|store| self.tracer.memo(store, &jobs, &how)).transpose()?;
        if let Some(impacts) = memo.as_ref().and_then(|memo| memo.read()) {
            (self.tell)(Step::Reused);
            return Ok(impacts);
        }
        let impacts = self.tracer.follow_impacts(&jobs, &how, follow)?;
        if let Some(Err(error)) =
            memo.filter(|_| impacts.complete).map(|memo| memo.write(&impacts, self.tracer.inputs()))
        {
            (self.tell)(Step::Execution(Event::Warning(format!("cannot store the mutants' outcomes: {error}."))));
        }
        Ok(impacts)
    }

    /// A fix for each of the `causes` that has one. Being stopped is no error.
    fn fixes<'a>(
        &self,
        whole: &Inquiry<'a>,
        causes: &[Tests],
        outcomes: &mut Outcomes<'a>,
    ) -> Result<Vec<CandidateFix>> {
        let (mut fixes, is_stopped) = (Vec::new(), || self.how.stop.reason().is_some());
        for tests in causes.iter().take_while(|_| self.is_learned() && !is_stopped()) {
            let begin = || (self.tell)(Step::Confirming);
            match repair::confirm((self.tracer, &self.how), (whole, tests), outcomes, &self.options.localizer, &begin) {
                Err(_) if is_stopped() => {}
                fix => fixes.extend(fix?),
            }
        }
        Ok(fixes)
    }
}
