//! Sums up the commits that changed a file, or some of its lines.

use super::log::Commit;

/// A change counts half after so many days, or after so many commits.
const HALF_LIFE_DAYS: f64 = 365.0;
const HALF_LIFE_COMMITS: f64 = 200.0;

/// How long before the newest commit something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ago {
    pub days: f64,
    /// Only those that change Java files count.
    pub commits: u32,
}

/// How often something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub all: u32,
    pub last_year: u32,
    /// With each time fading as days pass, and as commits do.
    pub by_days: f64,
    pub by_commits: f64,
}

impl Tally {
    fn add(&mut self, ago: Ago) {
        self.all += 1;
        self.last_year += u32::from(ago.days <= 365.0);
        self.by_days += (-ago.days / HALF_LIFE_DAYS).exp2();
        self.by_commits += (-f64::from(ago.commits) / HALF_LIFE_COMMITS).exp2();
    }
}

/// What has happened to a file or a method. Its writing counts as a change, and sweeping commits do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Activity {
    /// When it was written, or else when the oldest commit that was read was made.
    pub age: Ago,
    /// When it last changed, if it ever did.
    pub last_change: Option<Ago>,
    pub changes: Tally,
    pub fixes: Tally,
}

impl Activity {
    /// Counts a commit that changed its code. The newest comes first.
    pub(super) fn add(&mut self, commit: &Commit, ago: Ago) {
        if !commit.is_sweeping {
            self.last_change.get_or_insert(ago);
            self.changes.add(ago);
            if commit.is_fix {
                self.fixes.add(ago);
            }
        }
    }

    /// For how long it has been left alone.
    pub(crate) fn idle(&self) -> Ago {
        self.last_change.unwrap_or(self.age)
    }
}
