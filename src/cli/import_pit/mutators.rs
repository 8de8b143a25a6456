//! The operators that do the work of PIT's mutators.

const RETURNS: &str = "empty-returns false-returns true-returns null-returns primitive-returns";
/// With [`RETURNS`], these are the set `pit`.
const BASIC: &str = "conditionals-boundary increments invert-negs math negate-conditionals void-method-calls";
const STRONGER: &str = "remove-conditionals switch";
const OPTIONAL: &str = "constructor-calls inline-constant non-void-method-calls remove-increments member-variable \
                        argument-propagation remove-switch";

/// The operators for PIT's `mutators`, and the mutators that have none. A name after `-` is taken away.
pub(super) fn operators(mutators: &[String]) -> (Vec<&'static str>, Vec<&str>) {
    let (mut added, mut removed, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for mutator in mutators {
        match mutator.strip_prefix('-') {
            // One of the four kinds is only a part of the operator.
            Some(name) if name.starts_with("REMOVE_CONDITIONALS_") => unknown.push(mutator.as_str()),
            Some(name) => removed.extend(of(name)),
            None if of(mutator).is_empty() => unknown.push(mutator),
            None => added.extend(of(mutator)),
        }
    }
    added.retain(|operator| !removed.contains(operator));
    let defaults = of("DEFAULTS");
    if defaults.iter().all(|operator| added.contains(operator)) {
        added.retain(|operator| !defaults.contains(operator));
        added.push("pit");
    }
    added.sort_by_key(|&operator| (operator != "pit", operator));
    added.dedup();
    (added, unknown)
}

fn of(mutator: &str) -> Vec<&'static str> {
    let names = |lists: &[&'static str]| Vec::from_iter(lists.iter().flat_map(|list| list.split_whitespace()));
    match mutator.strip_prefix("EXPERIMENTAL_").unwrap_or(mutator) {
        "DEFAULTS" | "NEW_DEFAULTS" => names(&[BASIC, RETURNS]),
        "OLD_DEFAULTS" => names(&[BASIC, "return-values"]),
        "STRONGER" => names(&[BASIC, RETURNS, STRONGER]),
        "ALL" => names(&[BASIC, RETURNS, STRONGER, OPTIONAL]),
        "RETURNS" => names(&[RETURNS]),
        "RETURN_VALS" => vec!["return-values"],
        "INLINE_CONSTS" => vec!["inline-constant"],
        "NAKED_RECEIVER" => vec!["argument-propagation"],
        name if name.starts_with("REMOVE_CONDITIONALS") => vec!["remove-conditionals"],
        name => {
            let own = name.to_lowercase().replace('_', "-");
            of("ALL").into_iter().filter(|operator| *operator == own).collect()
        }
    }
}

#[test]
fn groups_and_exclusions_give_operators_that_exist() {
    use crate::mutate::Config;
    let translated = |mutators: &str| {
        let mutators = Vec::from_iter(mutators.split(' ').map(str::to_owned));
        let (operators, unknown) = operators(&mutators);
        Config::parse(&operators, &[""; 0]).unwrap();
        [operators.join(" "), unknown.join(" ")]
    };
    assert_eq!(
        translated("STRONGER MATH EXPERIMENTAL_BIG_INTEGER"),
        ["pit remove-conditionals switch", "EXPERIMENTAL_BIG_INTEGER"]
    );
    assert_eq!(
        translated("RETURNS -NULL_RETURNS -TRUE_RETURNS -UOI"),
        ["empty-returns false-returns primitive-returns", ""]
    );
    assert_eq!(translated("EXPERIMENTAL_MEMBER_VARIABLE RETURN_VALS AOR"), ["member-variable return-values", "AOR"]);
    assert_eq!(translated("ALL")[0].split(' ').count(), 10);
    assert_eq!(Config::parse(&of("DEFAULTS"), &[""; 0]).unwrap(), Config::parse(&["pit"], &[""; 0]).unwrap());
}
