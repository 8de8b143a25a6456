//! PIT's settings as keys of `mutility.toml`, with a note for each that has no counterpart.

use std::collections::BTreeSet;

use toml::Value;

use super::{mutators, patterns};
use crate::project::PitSetting;
use crate::report::style::printable;

/// The packages whose calls the filter `logging` drops.
const LOGGING: [&str; 6] = [
    "java.util.logging",
    "org.apache.log4j",
    "org.apache.logging",
    "org.slf4j",
    "org.apache.commons.logging",
    "org.jboss.logging",
];
/// What takes the place of some settings that have no key.
const INSTEAD: [(&str, &str); 4] = [
    (
        "outputFormats reportsDirectory reportDir timestampedReports",
        "each run writes an HTML report; see --format for more",
    ),
    ("withHistory historyInputFile historyOutputFile enableDefaultIncrementalAnalysis", "verdicts are always stored"),
    ("pitestVersion junit5PluginVersion testPlugin", "it is not needed"),
    ("includedGroups excludedGroups", "the build's own groups and tags apply"),
];

#[derive(Default)]
pub(super) struct Translation {
    keys: Vec<(&'static str, Value)>,
    pub notes: Vec<String>,
}

impl Translation {
    /// `is_usual` says that all sources are in folders named `src/main/java`.
    pub(super) fn of(settings: &[PitSetting], is_usual: bool) -> Self {
        let anchor = if is_usual { "src/main/java/" } else { "**/" };
        let mut translation = Self::default();
        for (position, setting) in settings.iter().enumerate() {
            if settings[..position].iter().all(|earlier| earlier.name != setting.name) {
                let alike = Vec::from_iter(settings.iter().filter(|other| other.name == setting.name));
                translation.add(&setting.name, &alike, anchor);
            }
        }
        if settings.iter().all(|setting| setting.name != "mutators") {
            translation.keys.push(("operators", vec!["pit"].into()));
        }
        let inner = BTreeSet::from_iter(settings.iter().map(|it| &it.file).filter(|file| file.contains('/')));
        translation.notes.extend(inner.iter().map(|file| format!("the settings in {file} now hold for all modules")));
        translation
    }

    /// Takes in a setting from all the places that have it.
    fn add(&mut self, name: &str, places: &[&PitSetting], anchor: &str) {
        let mut values: Vec<String> = Vec::new();
        for value in places.iter().flat_map(|place| place.values.iter().flatten()) {
            if !values.contains(value) {
                values.push(value.clone());
            }
        }
        let (keys, notes) = (self.keys.len(), self.notes.len());
        let files = |glob: &str| patterns::files(glob, anchor);
        match name {
            "targetClasses" => self.include(name, "include", &values, files),
            "targetTests" => self.include(name, "include-test", &values, patterns::tests),
            "excludedClasses" => self.exclude(name, "exclude", &values, files),
            "excludedTestClasses" => self.exclude(name, "exclude-test", &values, patterns::tests),
            "excludedMethods" => self.exclude(name, "suppress", &values, patterns::methods),
            "avoidCallsTo" => self.avoid_calls(&values),
            "mutators" => self.mutators(&values),
            "mutationThreshold" => self.number(name, "fail-under", &values, |score| score > 0.0),
            "maxSurviving" => self.number(name, "max-survivors", &values, |count| count >= 0.0),
            "threads" => self.number(name, "jobs", &values, |count| count >= 1.0),
            "jvmArgs" => self.list("jvm-arg", values),
            "skipFailingTests" => self.switch("allow-failing-tests", &values),
            "fullMutationMatrix" => self.switch("matrix", &values),
            _ => {
                let instead = INSTEAD.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
                let instead = instead.map(|(_, text)| format!(": {text}")).unwrap_or_default();
                return self.notes.push(format!("{name} has no counterpart{instead}"));
            }
        }
        if let Some(computed) = places.iter().find(|place| place.values.is_none()) {
            self.keys.truncate(keys);
            self.notes.truncate(notes);
            self.notes.push(format!("{name} is left out, as {} computes it; add it by hand", computed.file));
        } else if let Some(other) = places.iter().find(|place| place.values != places[0].values) {
            let taken = match self.keys.get(keys) {
                Some((_, Value::Array(_))) => "its lists are joined",
                _ => "the first counts",
            };
            let files = if other.file == places[0].file { "" } else { &format!(" and {}", other.file) };
            self.notes.push(format!("{name} has several values in {}{files}; {taken}", places[0].file));
        }
    }

    fn list(&mut self, key: &'static str, items: Vec<impl Into<Value>>) {
        self.keys.extend((!items.is_empty()).then(|| (key, items.into())));
    }

    /// Without one of its patterns such a list would take in too little, so it is all or nothing.
    fn include(&mut self, name: &str, key: &'static str, globs: &[String], pattern: impl Fn(&str) -> Option<String>) {
        match globs.iter().map(|glob| pattern(glob).ok_or(glob)).collect() {
            Ok::<Vec<_>, _>(patterns) => self.list(key, patterns),
            Err(glob) => self.notes.push(format!("{name} is left out, as `{glob}` has no counterpart")),
        }
    }

    fn exclude(&mut self, name: &str, key: &'static str, globs: &[String], pattern: impl Fn(&str) -> Option<String>) {
        self.list(key, globs.iter().filter_map(|glob| pattern(glob)).collect());
        let rest = globs.iter().filter(|glob| pattern(glob).is_none());
        self.notes.extend(rest.map(|glob| format!("`{glob}` in {name} has no counterpart")));
    }

    fn avoid_calls(&mut self, prefixes: &[String]) {
        let rest = prefixes.iter().filter(|prefix| !LOGGING.iter().any(|package| prefix.starts_with(package)));
        self.notes.extend(rest.map(|prefix| {
            format!("`{prefix}` in avoidCallsTo has no counterpart: only logging and metrics are left alone by default")
        }));
    }

    fn mutators(&mut self, names: &[String]) {
        let (operators, unknown) = if names.is_empty() { (vec!["pit"], vec![]) } else { mutators::operators(names) };
        self.list("operators", operators);
        self.notes.extend(unknown.iter().map(|name| format!("`{name}` in mutators has no counterpart")));
    }

    fn number(&mut self, name: &str, key: &'static str, values: &[String], is_on: impl Fn(f64) -> bool) {
        let Some(text) = values.first() else { return };
        match text.parse::<f64>() {
            Ok(number) if !is_on(number) => {}
            Ok(number) => self.keys.push((key, text.parse::<i64>().map_or(number.into(), Value::from))),
            Err(_) => self.notes.push(format!("{name} is left out, as `{text}` is not a number")),
        }
    }

    fn switch(&mut self, key: &'static str, values: &[String]) {
        self.keys.extend(values.first().filter(|value| *value == "true").map(|_| (key, true.into())));
    }

    pub(super) fn to_toml(&self) -> String {
        let keys = self.keys.iter().map(|(key, value)| format!("{key} = {value}\n"));
        let notes = self.notes.iter().map(|note| format!("# {}.\n", printable(note)));
        let gap = (!self.notes.is_empty()).then(|| "\n".to_owned());
        ["# Made from the build's settings for PIT.\n".to_owned()]
            .into_iter()
            .chain(keys)
            .chain(gap)
            .chain(notes)
            .collect()
    }
}
