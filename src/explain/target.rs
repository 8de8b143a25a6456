//! An undetected mutant that is to be explained.

use crate::execute::Job;
use crate::mutate::MutantId;

pub(crate) struct Target<'a> {
    pub id: MutantId,
    pub job: Job<'a>,
    /// As `a.B$Inner#max(int,int)`.
    pub method: &'a str,
    /// The names of the tests that reach it.
    pub covered_by: Vec<&'a str>,
    /// Whether a test is to be sought for it, besides its cause.
    pub wants_test: bool,
}

impl Target<'_> {
    /// The binary name of its class.
    pub(super) fn class(&self) -> &str {
        self.method.split('#').next().unwrap_or_default()
    }

    pub(super) fn top_class(&self) -> &str {
        simple_name(self.class().split('$').next().unwrap_or_default())
    }

    /// The bare name of its method.
    pub(super) fn method_name(&self) -> &str {
        self.method.split(['#', '(']).nth(1).unwrap_or_default()
    }

    /// How far from it a test is by its name. The least is the nearest.
    pub(super) fn distance(&self, test: &str) -> (bool, bool) {
        let (class, method) = test.split_once('#').unwrap_or((test, ""));
        (
            !self.is_home(class.split('$').next().unwrap_or(class)),
            !method.to_lowercase().contains(&self.method_name().to_lowercase()),
        )
    }

    /// Whether a test class is in its package and named for its class.
    pub(super) fn is_home(&self, test_class: &str) -> bool {
        let rest = simple_name(test_class).replacen(self.top_class(), "", 1);
        package(test_class) == package(self.class()) && ["Test", "Tests", "TestCase", "UnitTest"].contains(&&*rest)
    }
}

pub(super) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or_default()
}

pub(super) fn package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}
