//! Names a new test for the behaviour that it pins.

use super::experiment::Difference;
use super::inputs::InputKind;
use super::scenario::{Scenario, Step};
use super::target::simple_name;
use crate::jvm::ValueKind;
use crate::project::words;

/// A longer value, or a larger number, is left out of a name.
const LONGEST: usize = 32;
const LARGEST: u32 = 1_000_000;
/// What may stand between the words of a value.
const SEPARATORS: [char; 5] = ['_', '-', '.', '/', ' '];
/// Calls that only prepare a test, or catch what it throws.
const STUBBING: [&str; 9] =
    ["mock", "spy", "when", "thenReturn", "thenThrow", "thenAnswer", "assertThrows", "expectThrows", "catchThrowable"];
/// Parts of a path to a value that do not say what the value is.
const PLAIN: [&str; 8] = ["", "get", "orElse", "contains", "asMap", "andReturn", "getResponse", "getModelAndView"];

/// Such as `totalIs310AfterAdd` or `parseThrowsNumberFormatExceptionForEmptyString`, in the manner of the host's name.
///
/// `steps` are those that the test has, in order. It is named for the mutated `method` if it calls that.
pub(super) fn name(scenario: &Scenario<'_>, differences: &[Difference], steps: &[&Step], method: &str) -> String {
    let Difference { variation, place, original, .. } = &differences[0];
    let calls = || steps.iter().rev().filter(|step| step.callee.as_deref().is_some_and(|it| !STUBBING.contains(&it)));
    let acting = calls().find(|step| step.callee.as_deref() == Some(method)).or(calls().next());
    let action = acting.and_then(|step| step.callee.as_deref());
    let callee = word(action.unwrap_or("constructor")).unwrap_or_default();
    let getter =
        scenario.steps[place.step].callee.as_deref().filter(|it| place.subject.is_empty() && Some(*it) != action);
    let property = property(&format!("{}{}", getter.unwrap_or_default(), place.path));
    let value = match original.kind {
        _ if place.path.contains(".contains(") => None,
        ValueKind::Object => Some("NonNull".to_owned()),
        ValueKind::Same => Some("SameInstance".to_owned()),
        ValueKind::Constant => word(&simple_name(&original.text).to_lowercase()),
        _ => word(&original.text),
    };
    let (kind, exception) = match &*place.exception {
        "" => (original.kind, simple_name(&original.text).to_owned()),
        class if place.is_message() => (ValueKind::Throws, simple_name(class).to_owned()),
        class => (ValueKind::Throws, format!("{}With{}", simple_name(class), self::property(&place.getter))),
    };
    let is_vague = value.is_none() && kind != ValueKind::Throws;
    let (plain, should) = match (kind, &*property, value) {
        _ if differences.len() > 1 => {
            let subject = capitalized(&place.subject);
            (format!("{subject}StateAfter{callee}"), format!("HaveExpected{subject}After{callee}"))
        }
        (ValueKind::Throws, "", _) => (format!("{callee}Throws{exception}"), format!("Throw{exception}From{callee}")),
        (ValueKind::Throws, ..) => (
            format!("{property}Throws{exception}After{callee}"),
            format!("Throw{exception}From{property}After{callee}"),
        ),
        (ValueKind::Completes, ..) => (format!("{callee}DoesNotThrow"), format!("NotThrowFrom{callee}")),
        (ValueKind::Calls, ..) => {
            let call = format!("{property}On{}", capitalized(&place.subject));
            match &*original.text {
                "0" => (format!("{callee}DoesNotCall{call}"), format!("NotCall{call}In{callee}")),
                _ => (format!("{callee}Calls{call}"), format!("Call{call}In{callee}")),
            }
        }
        (_, "", value) => {
            let value = value.unwrap_or_else(|| "ExpectedValue".to_owned());
            (format!("{callee}Returns{value}"), format!("Return{value}From{callee}"))
        }
        (_, _, Some(value)) => {
            let own = property.strip_prefix("Is").filter(|rest| rest.starts_with(char::is_uppercase));
            let own = own.unwrap_or(&property);
            (format!("{own}Is{value}After{callee}"), format!("Have{own}{value}After{callee}"))
        }
        (_, _, None) => (format!("{property}After{callee}"), format!("HaveExpected{property}After{callee}")),
    };
    let changed = variation.inputs.iter().filter(|(number, _)| steps.iter().any(|it| it.has_input(number)));
    let mut inputs = Vec::from_iter(changed.filter_map(|(_, value)| word(value.as_deref().unwrap_or("null"))).take(2));
    // Without a value, only the arguments tell two tests of one call apart.
    if let Some(step) = acting.filter(|_| is_vague && inputs.is_empty()) {
        let own = scenario.inputs.iter().enumerate().filter(|(number, _)| step.has_input(&number.to_string()));
        inputs.extend(own.filter(|(_, it)| it.kind != InputKind::Object).filter_map(|(_, it)| word(&it.usual)).take(3));
    }
    // The message of an exception, or else a `null` that is passed, says what is wrong with the call.
    let passes_null = || words(&scenario.written(place.step, variation)).any(|it| it == "null");
    let reason = match opening(&original.text).filter(|_| place.is_message()) {
        Some(words) => format!("Saying{words}"),
        None if !inputs.is_empty() => format!("For{}", inputs.join("And")),
        None if kind == ValueKind::Throws && passes_null() => "ForNull".to_owned(),
        None => String::new(),
    };
    let name = if scenario.host.name.starts_with("should") { format!("Should{should}") } else { plain };
    let twice = if variation.repeated.is_empty() { "" } else { "WhenCalledTwice" };
    like(&scenario.host.name, &format!("{name}{twice}{reason}"))
}

/// The first words of a `message`, up to its first value or mark, if there are at least two.
fn opening(message: &str) -> Option<String> {
    let mut length = 0;
    let clause = message.split([',', ':', ';']).next()?.trim_end_matches('.');
    let plain = clause.split([' ', '-']).take_while(|it| it.chars().all(|c| c.is_ascii_alphabetic()));
    let kept = Vec::from_iter(plain.map(capitalized).take_while(|it| {
        length += it.len();
        length <= LONGEST
    }));
    (kept.len() > 1).then(|| kept.concat())
}

/// What a chain of calls reads, with the keys that it looks up.
fn property(path: &str) -> String {
    let calls = String::from_iter(path.split('"').step_by(2));
    let parts = calls.split('.').filter_map(|part| part.split(['(', '[']).next()).filter(|it| !PLAIN.contains(it));
    let keys = path.split(".get(\"").skip(1).filter_map(|rest| word(rest.split('"').next()?));
    keys.chain(parts.map(|part| capitalized(part.strip_prefix("get").unwrap_or(part)))).collect()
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
    let is_name = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_ascii_alphanumeric() || SEPARATORS.contains(&c));
    match text.trim_start_matches('-').trim_end_matches(".0") {
        "" if text.is_empty() => Some("EmptyString".to_owned()),
        "2147483647" => Some("MaxValue".to_owned()),
        "2147483648" if !sign.is_empty() => Some("MinValue".to_owned()),
        _ if text.trim().is_empty() => Some("BlankString".to_owned()),
        _ if is_name => {
            Some(text.split(SEPARATORS).map(capitalized).collect::<String>()).filter(|it| it.len() <= LONGEST)
        }
        digits => {
            digits.parse::<u32>().ok().filter(|&number| number <= LARGEST).map(|number| format!("{sign}{number}"))
        }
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
        ["-1", "", "a+b c", "0.25"].map(word),
        [Some("Minus1".to_owned()), Some("EmptyString".to_owned()), None, None]
    );
    assert_eq!(word("1274554369"), None);
    assert_eq!(opening("Trailing comma found in array on line 1, char 4").unwrap(), "TrailingCommaFoundInArrayOnLine");
    assert_eq!(opening("must not be null: key").unwrap(), "MustNotBeNull");
    assert_eq!(opening("Value [Z] is unknown"), None);
    assert_eq!(word("common/Error").unwrap(), "CommonError");
    assert_eq!(property("asMap.get(\"order\").getTotal()"), "OrderTotal");
}
