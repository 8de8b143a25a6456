//! The features that a method's risk is judged by, and how to say them in words.
//!
//! Counts enter as the logarithm of one more than the count. Every value has one decimal.

use super::Structure;
use crate::history::{Activity, Ago, Tally};
use crate::numbers::counted;

/// All that is known of a method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    pub structure: Structure,
    /// `None` without a history.
    pub events: Option<Events>,
}

/// What has happened to a method, to its file and to the whole repository.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Events {
    pub own: Activity,
    pub file: Activity,
    /// How many commits change Java files.
    pub commits: u32,
}

/// What some features are about. Their effects are explained as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Size,
    Role,
    Changes,
    Fixes,
    FileFixes,
}

/// A feature's name, its topic, and how to compute it.
type RiskFeature = (&'static str, Topic, fn(&Structure, &Events) -> f64);

/// Names are only ever appended, so that older models and mined fixes load.
pub(crate) const RISK_FEATURES: [RiskFeature; 20] = {
    use Topic::*;
    [
        ("Nodes", Size, |it, _| log(it.nodes)),
        ("Branches", Size, |it, _| log(it.branches)),
        ("Calls", Size, |it, _| log(it.calls)),
        ("Locals", Size, |it, _| log(it.locals)),
        ("Strings", Size, |it, _| log(it.strings)),
        ("FileNodes", Size, |it, _| log(it.file_nodes)),
        ("IsPrivate", Role, |it, _| it.is_private.into()),
        ("Overrides", Role, |it, _| it.overrides.into()),
        ("IsDeprecated", Role, |it, _| it.is_deprecated.into()),
        ("IsBoilerplate", Role, |it, _| it.is_boilerplate.into()),
        ("IsNested", Role, |it, _| it.is_nested.into()),
        ("AgeCommits", Changes, |_, it| log(it.own.age.commits)),
        ("IdleDays", Changes, |_, it| log(it.own.idle().days)),
        ("IdleCommits", Changes, |_, it| log(it.own.idle().commits)),
        ("RecentChanges", Changes, |_, it| faded(it.own.changes.by_commits)),
        ("FileIdleCommits", Changes, |_, it| log(it.file.idle().commits)),
        ("FileRecentChanges", Changes, |_, it| faded(it.file.changes.by_commits)),
        ("Commits", Changes, |_, it| log(it.commits)),
        ("RecentFixes", Fixes, |_, it| faded(it.own.fixes.by_days)),
        ("FileRecentFixes", FileFixes, |_, it| faded(it.file.fixes.by_days)),
    ]
};

fn log(count: impl Into<f64>) -> f64 {
    count.into().ln_1p()
}

/// A faded count is mostly far below 1, and how far still matters.
fn faded(count: f64) -> f64 {
    (10.0 * count).ln_1p()
}

impl Profile {
    /// The value of each of [`RISK_FEATURES`]. Those that need a history are 0 without one.
    pub(crate) fn row(&self) -> [f32; RISK_FEATURES.len()] {
        let events = self.events.unwrap_or_default();
        RISK_FEATURES.map(|(.., value)| (value(&self.structure, &events) * 10.0).round() as f32 / 10.0)
    }
}

impl Topic {
    pub(crate) fn needs_history(self) -> bool {
        !matches!(self, Self::Size | Self::Role)
    }

    /// What is true of a method in this respect, as a tester would say it.
    pub(crate) fn describe(self, Profile { structure, events }: &Profile) -> String {
        let Events { own, file, .. } = events.unwrap_or_default();
        let noun = if structure.is_field { "field" } else { "method" };
        match self {
            Self::Size => {
                let size = ["short", "medium-sized", "long"][[40, 150].partition_point(|&it| it <= structure.nodes)];
                let branches = if structure.branches == 1 { "branch" } else { "branches" };
                let lines = counted(structure.lines as usize, "line");
                format!("it is in a {size} {noun} ({lines}, {} {branches})", structure.branches)
            }
            Self::Role if structure.is_deprecated => format!("the {noun} is deprecated"),
            Self::Role if structure.is_boilerplate => "it is in `equals`, `hashCode` or `toString`".to_owned(),
            Self::Role if structure.is_nested => format!("the {noun} is in a nested class"),
            Self::Role if structure.overrides => "the method overrides another".to_owned(),
            Self::Role => format!("the {noun} is {}private", if structure.is_private { "" } else { "not " }),
            Self::Changes => {
                let verb = match own.last_change {
                    None => "has not changed since",
                    Some(change) if change == own.age => "was written",
                    Some(_) => "was changed",
                };
                let (own, file) = (when(own.idle()), when(file.idle()));
                let besides = if own == file { String::new() } else { format!(", and its file was changed {file}") };
                format!("the {noun} {verb} {own}{besides}")
            }
            Self::Fixes => format!("the {noun} {}", fixes(own.fixes)),
            Self::FileFixes => format!("its file {}", fixes(file.fixes)),
        }
    }
}

/// The present is the time of the newest commit.
fn when(ago: Ago) -> String {
    match ago.days as usize {
        0 if ago.commits == 0 => "just now".to_owned(),
        0..7 => "this week".to_owned(),
        7..14 => "last week".to_owned(),
        days @ 14..61 => format!("{} weeks ago", days / 7),
        days @ 61..730 => format!("{} months ago", days / 30),
        days => format!("{} years ago", days / 365),
    }
}

fn fixes(tally: Tally) -> String {
    let times = |count| if count == 1 { "once".to_owned() } else { format!("{count} times") };
    match tally {
        Tally { all: 0, .. } => "has had no fix".to_owned(),
        Tally { last_year: 0, all, .. } => format!("was fixed {}, over a year ago", times(all)),
        Tally { last_year, .. } => format!("was fixed {} in the last year", times(last_year)),
    }
}
