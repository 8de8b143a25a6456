//! Which of the build's test classes `--include-test` and `--exclude-test` leave to run.

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::{BuildOptions, Project};
use crate::{Error, Result};

const FORMS: &str = "Give a class or a package, in which * stands for any text: CartTest, '*IT' or com.shop.";

pub(super) struct TestScope {
    wanted: GlobSet,
    unwanted: GlobSet,
}

impl TestScope {
    pub(super) fn new(options: &BuildOptions) -> Result<Self> {
        Ok(Self { wanted: compile(&options.include_tests)?, unwanted: compile(&options.exclude_tests)? })
    }

    pub(super) fn contains(&self, class: &str) -> bool {
        (self.wanted.is_empty() || self.wanted.is_match(class)) && !self.unwanted.is_match(class)
    }

    /// Removes the other classes. Refuses to leave none, since every mutant would then look uncovered.
    pub(super) fn apply(&self, project: &mut Project) -> Result<()> {
        if self.wanted.is_empty() && self.unwanted.is_empty() {
            return Ok(());
        }
        for module in &mut project.modules {
            module.tests.iter_mut().for_each(|suite| suite.classes.retain(|class| self.contains(class)));
            module.tests.take_if(|suite| suite.classes.is_empty());
        }
        project.modules.retain(|module| module.main.is_some() || module.tests.is_some());
        if project.modules.iter().all(|module| module.tests.is_none()) {
            return Err(Error::input("--include-test and --exclude-test leave no test class to run", FORMS));
        }
        Ok(())
    }
}

/// A pattern names a class, with or without its package, or a package. It takes in nested classes and packages.
fn compile(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let start = if pattern.contains('.') { "" } else { "*." };
        for (start, end) in [("", ""), ("", ".*"), ("", "$*"), (start, ""), (start, "$*")] {
            set.add(Glob::new(&format!("{start}{pattern}{end}")).map_err(|error| {
                Error::input(format_args!("the pattern `{pattern}` is not valid: {}", error.kind()), FORMS)
            })?);
        }
    }
    set.build().map_err(|error| Error::input(format_args!("the patterns cannot be used: {error}"), FORMS))
}

#[test]
fn a_pattern_names_classes_or_packages() {
    let classes = ["CartTest", "shop.CartTest", "shop.CartTest$Empty", "shop.db.StoreIT", "shopping.BigCartTest"];
    let left = |include: &str, exclude: &str| {
        let [include_tests, exclude_tests] =
            [include, exclude].map(|it| it.split_whitespace().map(Into::into).collect());
        let scope = TestScope::new(&BuildOptions { include_tests, exclude_tests, ..BuildOptions::default() }).unwrap();
        classes.map(|class| u8::from(scope.contains(class)))
    };
    assert_eq!(left("", ""), [1, 1, 1, 1, 1]);
    assert_eq!(left("CartTest", ""), [1, 1, 1, 0, 0]);
    assert_eq!(left("shop", ""), [0, 1, 1, 1, 0]);
    assert_eq!(left("shop.*Test shop.db", ""), [0, 1, 1, 1, 0]);
    assert_eq!(left("shop*", "*IT *$Empty"), [0, 1, 0, 0, 1]);
}
