//! A part of the jobs and of the test classes, for a session that need not know all.

use std::collections::BTreeSet;

use crate::project::Project;

/// A test class: its module's position in the project, and its name.
pub(crate) type ClassName = (usize, String);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scope {
    /// Sorted positions among all jobs. A session numbers them from 0.
    pub jobs: Vec<usize>,
    /// Positions in [`Self::all_classes`].
    pub classes: BTreeSet<usize>,
}

impl Scope {
    /// The project's test classes, in the order in which their tests are listed.
    pub(crate) fn all_classes(project: &Project) -> Vec<ClassName> {
        let suites = project.modules.iter().enumerate().filter_map(|(at, module)| Some((at, module.tests.as_ref()?)));
        suites.flat_map(|(at, suite)| suite.classes.iter().map(move |name| (at, name.clone()))).collect()
    }

    pub(crate) fn whole(project: &Project, jobs: usize) -> Self {
        Self { jobs: (0..jobs).collect(), classes: (0..Self::all_classes(project).len()).collect() }
    }

    /// The project with no other test classes.
    pub(crate) fn narrow(&self, project: &Project) -> Project {
        let (mut narrowed, mut positions) = (project.clone(), 0..);
        for suite in narrowed.modules.iter_mut().filter_map(|module| module.tests.as_mut()) {
            suite.classes.retain(|_| positions.next().is_some_and(|at| self.classes.contains(&at)));
        }
        narrowed
    }
}
