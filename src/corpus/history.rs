//! Which tests a release added or changed.

use std::collections::{BTreeSet, HashMap};

use super::reversion;
use crate::java::{SourceFile, Tree};

/// A test's standing against the release before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Age {
    New,
    Changed,
    Unchanged,
}

/// For each method name in the test sources, the classes that declare it and a hash of each body.
struct Methods(HashMap<String, BTreeSet<(String, [u8; 32])>>);

impl Methods {
    fn of(sources: &[SourceFile]) -> Self {
        let mut methods: HashMap<String, BTreeSet<_>> = HashMap::new();
        for source in sources {
            let Ok(tree) = Tree::parse(source) else { continue };
            for (name, body) in reversion::bodies(tree.root(source)) {
                let Some((class, method)) = name.split('(').next().and_then(|name| name.split_once('#')) else {
                    continue;
                };
                let hash = blake3::hash(reversion::code(body).join(" ").as_bytes());
                methods.entry(method.to_owned()).or_default().insert((class.to_owned(), hash.into()));
            }
        }
        Self(methods)
    }
}

/// The test sources of two consecutive releases.
pub(super) struct TestHistory {
    current: Methods,
    previous: Methods,
}

impl TestHistory {
    pub(super) fn new(current: &[SourceFile], previous: &[SourceFile]) -> Self {
        Self { current: Methods::of(current), previous: Methods::of(previous) }
    }

    /// `test` is `a.BTest#method`. A method that its class inherits is looked up by its name alone.
    pub(super) fn age(&self, test: &str) -> Age {
        let Some((class, method)) = test.split_once('#') else { return Age::Unchanged };
        let declared = |methods: &'_ Methods| methods.0.get(method).cloned().unwrap_or_default();
        let (mut now, mut before) = (declared(&self.current), declared(&self.previous));
        if now.iter().any(|(owner, _)| owner == class) {
            now.retain(|(owner, _)| owner == class);
            // A class may have been renamed, and then its unchanged methods are not new.
            before.retain(|(owner, hash)| owner == class || now.iter().any(|(_, own)| own == hash));
        }
        if now.iter().all(|(_, hash)| before.iter().any(|(_, old)| old == hash)) {
            Age::Unchanged
        } else if before.is_empty() {
            Age::New
        } else {
            Age::Changed
        }
    }
}
