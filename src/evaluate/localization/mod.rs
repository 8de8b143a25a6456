//! Trains the rankers of fault localization, and measures all techniques on faults that the rankers have not seen.
//!
//! Every choice is made on the development libraries, each predicted from the others. The hold-out is only ever scored.

mod figures;
mod saving;
mod standing;
#[cfg(test)]
mod tests;
mod wilcoxon;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;

use figures::Outcome;
pub(crate) use figures::{Figures, TOPS};
use standing::Standings;

use super::statistics::mean;
use crate::corpus::{Solved, Split};
use crate::localize::{Design, FeatureSet, Formula, Level, Localizer, Profile, Scorer, features};
use crate::model::{Learner, Query, Ranker};
use crate::{Error, Result};

const DESIGNS: [(&str, Design); 5] = [
    ("Ochiai", Design::spectrum(Formula::Ochiai)),
    ("DStar", Design::spectrum(Formula::DStar)),
    ("Metallaxis", Design::METALLAXIS),
    ("MUSE", Design::MUSE),
    ("MCBFL-hybrid-avg", Design::HYBRID_AVERAGE),
];
const SETS: [(&str, FeatureSet); 4] = [
    ("MULTRIC", FeatureSet::Multric),
    ("TraPT, tests", FeatureSet::TraptTests),
    ("TraPT, assertions", FeatureSet::Trapt),
    ("mutility", FeatureSet::All),
];
const LINEAR: [Learner; 4] =
    [Learner::RankSvm(0.01), Learner::RankSvm(0.1), Learner::RankSvm(1.0), Learner::RankSvm(10.0)];
/// The faults of a single project are predicted from each other, in so many parts.
const FOLDS: usize = 5;

/// A fault with its features.
struct Case {
    solved: Solved,
    profiles: Vec<Profile>,
    /// For each [`Level`].
    queries: [Query; 2],
}

impl Case {
    fn new(solved: Solved) -> Self {
        let profiles = solved.evidence.profiles();
        let scorer = Scorer::new(&solved.evidence, profiles.clone());
        let queries = Level::ALL.map(|level| {
            let (faulty, candidates) = (solved.faulty(level), solved.evidence.candidates(level));
            let faulty = candidates.iter().map(|element| faulty.contains(&element.index)).collect();
            Query { rows: features::table(&scorer, level), faulty }
        });
        Self { solved, profiles, queries }
    }

    fn by_design(&self, design: Design, level: Level) -> Standings {
        let scorer = Scorer::new(&self.solved.evidence, self.profiles.clone());
        let scores = self.solved.evidence.candidates(level).into_iter().map(|element| scorer.score(design, &element));
        Standings::new(&self.solved, level, scores)
    }

    fn by_ranker(&self, ranker: &Ranker, level: Level) -> Result<Standings> {
        Ok(Standings::new(&self.solved, level, ranker.scores(&self.queries[level as usize].rows)?))
    }
}

/// The faults of a corpus, ready to learn from.
pub(crate) struct Faults {
    cases: Vec<Case>,
    /// For each case of a development library, the part that it is left out with.
    folds: Vec<Option<usize>>,
}

/// The learner that does best with a set of features, and the best of the other kind.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Choice {
    pub technique: &'static str,
    #[serde(skip)]
    set: FeatureSet,
    pub learner: Learner,
    pub runner_up: Learner,
}

/// How the techniques compare.
#[derive(Debug, Serialize)]
pub(crate) struct Evaluation {
    schema: u32,
    pub choices: Vec<Choice>,
    pub development: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold_out: Option<Figures>,
    /// The two together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all: Option<Figures>,
}

/// Whether the mean of `merits` exceeds that of `others`, on the same faults, by more than its standard error.
fn leads(merits: &[f64], others: &[f64]) -> bool {
    let gains = || merits.iter().zip(others).map(|(merit, other)| merit - other);
    let lead = mean(gains()).unwrap_or_default();
    let variance = mean(gains().map(|gain| (gain - lead).powi(2))).unwrap_or_default();
    lead > (variance / (merits.len() as f64 - 1.0)).sqrt()
}

impl Faults {
    pub(crate) fn new(solved: Vec<Solved>) -> Result<Self> {
        let cases: Vec<Case> = solved.into_par_iter().map(Case::new).collect();
        let is_development = |case: &&Case| case.solved.split == Split::Development;
        if cases.iter().filter(is_development).filter(|case| case.queries[Level::Method as usize].teaches()).count() < 2
        {
            return Err(Error::input(
                "learning to rank needs at least 2 development faults in which failing tests reach several methods",
                "Record more with `mutility corpus localize` or `mutility localize --record`.",
            ));
        }
        let libraries: BTreeSet<&str> = cases.iter().filter(is_development).map(|it| &*it.solved.library).collect();
        let mut turns = (0..FOLDS).cycle();
        let fold = |case: &Case| match libraries.len() {
            _ if !is_development(&case) => None,
            1 => turns.next(),
            _ => libraries.iter().position(|library| *library == case.solved.library),
        };
        Ok(Self { folds: cases.iter().map(fold).collect(), cases })
    }

    /// Learns from the development faults outside `fold`.
    fn fit(&self, learner: Learner, set: FeatureSet, level: Level, fold: Option<usize>) -> Result<Ranker> {
        let taught = self.cases.iter().zip(&self.folds).filter(|(_, own)| own.is_some() && **own != fold);
        let queries: Vec<&Query> = taught.map(|(case, _)| &case.queries[level as usize]).collect();
        Ranker::fit(learner, &queries, &set.prior(level))
    }

    /// What `judge` makes of each case that is `wanted`, with a ranker that has not seen its library.
    fn unseen<T: Send>(
        &self,
        (learner, set, level): (Learner, FeatureSet, Level),
        wanted: impl Fn(Option<usize>) -> bool,
        judge: impl Fn(&Case, &Ranker) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let cases: Vec<_> = self.cases.iter().zip(self.folds.iter().copied()).filter(|it| wanted(it.1)).collect();
        let folds: BTreeSet<Option<usize>> = cases.iter().map(|&(_, fold)| fold).collect();
        let fit = |fold| Ok((fold, self.fit(learner, set, level, fold)?));
        let rankers: BTreeMap<_, _> = folds.into_par_iter().map(fit).collect::<Result<_>>()?;
        cases.into_par_iter().map(|(case, fold)| judge(case, &rankers[&fold])).collect()
    }

    /// For each set of features, the learner with the best mean reciprocal rank of the faulty method. Trees must lead
    /// by more than chance, as they weigh a clue that few faults have less reliably than the linear ranker's prior.
    fn choose(&self, step: &dyn Fn()) -> Result<Vec<Choice>> {
        let choose = |(technique, set)| {
            let merit = |learner| {
                let judge = |case: &Case, ranker: &Ranker| Ok(case.by_ranker(ranker, Level::Method)?.first().recip());
                let merits = self.unseen((learner, set, Level::Method), |fold| fold.is_some(), judge)?;
                Ok((mean(merits.iter().copied()).unwrap_or_default(), learner, merits))
            };
            let linear = LINEAR.into_iter().map(merit).collect::<Result<Vec<_>>>()?;
            let linear = linear.iter().fold(&linear[0], |best, next| if next.0 > best.0 { next } else { best });
            let boosted = &merit(Learner::LambdaRank)?;
            let (best, other) = if leads(&boosted.2, &linear.2) { (boosted, linear) } else { (linear, boosted) };
            step();
            Ok(Choice { technique, set, learner: best.1, runner_up: other.1 })
        };
        SETS.into_iter().map(choose).collect()
    }

    /// How often [`Self::train`] and [`Self::evaluate`] call their `step`.
    pub(crate) const STEPS: usize = 2 * SETS.len();

    /// The rankers of all development faults.
    pub(crate) fn train(&self, step: &dyn Fn()) -> Result<(Localizer, Vec<Choice>)> {
        let (mut localizer, choices) = (Localizer::default(), self.choose(step)?);
        for &Choice { set, learner, .. } in &choices {
            for level in Level::ALL {
                localizer.insert(set, level, self.fit(learner, set, level, None)?);
            }
            step();
        }
        for case in self.cases.iter().filter(|case| case.solved.split == Split::Development) {
            *localizer.0.trained_on.entry(case.solved.library.clone()).or_default() += 1;
        }
        Ok((localizer, choices))
    }

    pub(crate) fn evaluate(&self, step: &dyn Fn()) -> Result<Evaluation> {
        let choices = self.choose(step)?;
        let designed = |case: &Case| DESIGNS.map(|(_, it)| Level::ALL.map(|level| case.by_design(it, level))).into();
        let mut standings: Vec<Vec<[Standings; 2]>> = self.cases.par_iter().map(designed).collect();
        let mut names: Vec<String> = DESIGNS.map(|(name, _)| name.to_owned()).into();
        let mut savings = Vec::new();
        for &Choice { technique, set, learner, runner_up } in &choices {
            let mut rows = vec![(technique.to_owned(), learner)];
            if set == FeatureSet::All {
                let kind = if runner_up == Learner::LambdaRank { "LambdaRank" } else { "RankSVM" };
                rows.insert(0, (format!("{technique}, {kind}"), runner_up));
                savings = self.unseen((learner, set, Level::Method), |_| true, saving::Saving::new)?;
            }
            for (name, learner) in rows {
                let judged = |level| self.unseen((learner, set, level), |_| true, |case, it| case.by_ranker(it, level));
                let pairs = judged(Level::Method)?.into_iter().zip(judged(Level::Statement)?);
                standings.iter_mut().zip(pairs).for_each(|(own, pair)| own.push(pair.into()));
                names.push(name);
            }
            step();
        }
        let outcomes: Vec<Outcome<'_>> = (self.cases.iter().zip(standings).zip(savings))
            .map(|((case, standings), saving)| Outcome { solved: &case.solved, standings, saving })
            .collect();
        let figures = |wanted: &[Split]| {
            Figures::new(&names, &outcomes.iter().filter(|it| wanted.contains(&it.solved.split)).collect::<Vec<_>>())
        };
        let has_hold_out = self.folds.contains(&None);
        Ok(Evaluation {
            schema: 1,
            choices,
            development: figures(&[Split::Development]),
            hold_out: has_hold_out.then(|| figures(&[Split::HoldOut])),
            all: has_hold_out.then(|| figures(&[Split::Development, Split::HoldOut])),
        })
    }
}
