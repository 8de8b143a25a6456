//! Finds the tests that reach each job, and judges none.

use super::judging::PARTIAL_ROUNDS;
use crate::Result;
use crate::execute::{Job, Options, Recorders, Scope, Session, Status, Test, TestIndex};
use crate::project::Project;
use crate::store::{Cache, Store};

pub(super) struct Coverage {
    pub tests: Vec<Test>,
    /// For each job, the tests that reach it, and its status if that is known without running it.
    pub jobs: Vec<(Vec<TestIndex>, Option<Status>)>,
}

impl Coverage {
    /// That of no tests.
    pub(super) fn none(jobs: usize) -> Self {
        Self { tests: Vec::new(), jobs: vec![(Vec::new(), Some(Status::NoCoverage)); jobs] }
    }

    /// Runs only the test classes whose records in the `store` do not hold. There may be no tests.
    pub(super) fn measure(
        project: &Project,
        jobs: &[Job<'_>],
        options: &Options,
        store: Option<&Store>,
    ) -> Result<Self> {
        if jobs.is_empty() || Scope::all_classes(project).is_empty() {
            return Ok(Self::none(jobs.len()));
        }
        let Some(cache) = store.map(|store| Cache::open(store, project, jobs, options, &|_| {})).transpose()?.flatten()
        else {
            let session = Session::open(project, jobs, options, Recorders::default(), &|_| {})?;
            let jobs = (0..jobs.len()).map(|job| (session.reach(job).tests, None)).collect();
            return Ok(Self { tests: session.tests().cloned().collect(), jobs });
        };
        for round in 0..=PARTIAL_ROUNDS {
            let Some(scope) = cache.unmeasured() else { break };
            let scope = if round < PARTIAL_ROUNDS { scope } else { Scope::whole(project, jobs.len()) };
            let (project, jobs) = (scope.narrow(project), Vec::from_iter(scope.jobs.iter().map(|&job| jobs[job])));
            let session =
                Session::open(&project, &jobs, options, Recorders { dependencies: true, statements: None }, &|_| {})?;
            cache.round(&session, &scope, options);
        }
        cache.save(true);
        let (tests, verdicts) = cache.result();
        let statuses = verdicts.into_iter().map(|verdict| Some(verdict?.status));
        Ok(Self { tests, jobs: cache.coverage().into_iter().zip(statuses).collect() })
    }

    /// Whether each job is reached by one of the `tests`, which are given by a flag for each.
    pub(super) fn reached_by(&self, tests: &[bool]) -> Vec<bool> {
        self.jobs.iter().map(|(own, _)| own.iter().any(|test| tests[test.0 as usize])).collect()
    }
}
