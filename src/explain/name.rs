//! Names a new test for the behaviour that it pins.

use super::experiment::Difference;
use super::scenario::Scenario;
use super::target::simple_name;
use crate::jvm::{Place, ValueKind};

/// A longer value is left out of a name.
const LONGEST: usize = 48;

/// Such as `totalIs310AfterAdd` or `parseThrowsNumberFormatExceptionForEmptyString`, in the manner of the host's name.
pub(super) fn name(scenario: &Scenario<'_>, Difference { variation, place, original, .. }: &Difference) -> String {
    let kept = |&(number, _): &(usize, _)| !variation.skipped.contains(&number);
    let steps = Vec::from_iter(scenario.steps[..=place.step].iter().enumerate().filter(kept).map(|(_, step)| step));
    // What a variable shows at the end is owed to the last call that stays in the test.
    let acting = steps
        .iter()
        .rev()
        .find(|step| place.subject.is_empty() || !step.is_declaration() || step.names.contains(&place.subject));
    let callee = word(acting.and_then(|step| step.callee.as_deref()).unwrap_or("constructor")).unwrap_or_default();
    let path = String::from_iter(place.path.trim_end_matches(Place::MESSAGE).split('"').step_by(2));
    let parts = path
        .split('.')
        .filter_map(|part| part.split(['(', '[']).next())
        .filter(|it| !["", "get", "orElse", "toString", "contains"].contains(it));
    let property = String::from_iter(parts.map(|part| capitalized(part.strip_prefix("get").unwrap_or(part))));
    let value = match original.kind {
        _ if path.contains(".contains(") => None,
        ValueKind::Object => Some("NonNull".to_owned()),
        ValueKind::Same => Some("SameInstance".to_owned()),
        ValueKind::Constant => word(&simple_name(&original.text).to_lowercase()),
        ValueKind::String => word(&original.text).filter(|_| original.text.trim().is_empty()),
        _ => word(&original.text),
    };
    let exception = simple_name(original.text.split(' ').next().unwrap_or_default());
    let name = match (original.kind, &*property, value) {
        (ValueKind::Throws | ValueKind::Message, "", _) => format!("{callee}Throws{exception}"),
        (ValueKind::Throws | ValueKind::Message, ..) => format!("{property}Throws{exception}After{callee}"),
        (ValueKind::Completes, ..) => format!("{callee}DoesNotThrow"),
        (ValueKind::Calls, ..) => format!(
            "{callee}{}{property}On{}",
            if original.text == "0" { "DoesNotCall" } else { "Calls" },
            capitalized(&place.subject)
        ),
        (_, "", Some(value)) => format!("{callee}Returns{value}"),
        (_, "", None) => format!("{callee}Result"),
        (_, _, Some(value)) => format!(
            "{}Is{value}After{callee}",
            property.strip_prefix("Is").filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(&property)
        ),
        (_, _, None) => format!("{property}After{callee}"),
    };
    let inputs = variation.inputs.iter().filter(|(number, _)| steps.iter().any(|it| it.has_input(number)));
    let inputs = Vec::from_iter(inputs.filter_map(|(_, value)| word(value.as_deref().unwrap_or("null"))).take(2));
    let twice = if variation.repeated.is_empty() { "" } else { "WhenCalledTwice" };
    let name =
        if inputs.is_empty() { format!("{name}{twice}") } else { format!("{name}{twice}For{}", inputs.join("And")) };
    like(&scenario.host.name, &name)
}

/// A `name` that starts with a capital, in the manner of the `other`.
fn like(other: &str, name: &str) -> String {
    let name = if other.starts_with("test") {
        format!("test{name}")
    } else {
        name.chars().take(1).flat_map(char::to_lowercase).chain(name.chars().skip(1)).collect()
    };
    if !other.contains('_') || other.contains(char::is_uppercase) {
        return name;
    }
    let starts_word = |(before, own): (char, char)| {
        own.is_uppercase() && !before.is_uppercase() || own.is_ascii_digit() && !before.is_ascii_digit()
    };
    let pairs = name.chars().take(1).chain(name.chars()).zip(name.chars());
    pairs.flat_map(|pair| starts_word(pair).then_some('_').into_iter().chain(pair.1.to_lowercase())).collect()
}

fn capitalized(name: &str) -> String {
    let mut rest = name.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// A value as a part of a name, starting with a capital, if it makes one that can be read.
fn word(text: &str) -> Option<String> {
    let sign = if text.parse::<f64>().is_ok_and(|number| number < 0.0) { "Minus" } else { "" };
    let is_name = text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match text.trim_start_matches('-').trim_end_matches(".0") {
        "" if text.is_empty() => Some("EmptyString".to_owned()),
        "2147483647" => Some("MaxValue".to_owned()),
        "2147483648" if !sign.is_empty() => Some("MinValue".to_owned()),
        _ if text.trim().is_empty() => Some("BlankString".to_owned()),
        _ if is_name => Some(text.split('_').map(capitalized).collect::<String>()).filter(|it| it.len() <= LONGEST),
        digits => digits.parse::<u32>().ok().map(|number| format!("{sign}{number}")),
    }
}

#[test]
fn a_name_follows_its_neighbour_and_holds_only_what_can_be_read() {
    assert_eq!(like("adds", "ÉtatIsNull"), "étatIsNull");
    assert_eq!(
        ["testAdd", "adds", "adds_lines"].map(|other| like(other, "TotalIs310")),
        ["testTotalIs310", "totalIs310", "total_is_310"]
    );
    assert_eq!(
        ["-1", "", "a.b c", "0.25"].map(word),
        [Some("Minus1".to_owned()), Some("EmptyString".to_owned()), None, None]
    );
}
