//! Which tests a release added or changed, and how long before it the members of a file changed.

use std::collections::{BTreeSet, HashMap};

use super::{Recency, reversion};
use crate::java::{SourceFile, Tree};
use crate::localize::changed_members;

/// So many changes of a file are looked back on.
pub(super) const LOOK_BACK: usize = 8;

/// From a file's `versions`, the one before the fix first; one in which it did not exist is `None`.
pub(super) fn recency(versions: &[Option<SourceFile>]) -> Option<Recency> {
    let mut recency = Recency::new();
    for (ago, [newer, older]) in (0..).zip(versions.array_windows()) {
        let Some(newer) = newer else { break };
        for member in changed_members(older.as_ref(), newer) {
            recency.entry(member).or_insert(ago);
        }
    }
    (versions.len() > 1).then_some(recency)
}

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

    /// Whether any method is new or changed.
    pub(super) fn has_news(&self) -> bool {
        let is_old = |name, own| self.previous.0.get(name).is_some_and(|before| before.contains(own));
        !self.current.0.iter().all(|(name, now)| now.iter().all(|own| is_old(name, own)))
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
