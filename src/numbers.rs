//! Numbers in messages.

use std::collections::BTreeSet;

/// `1,234,567`.
pub(crate) fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `1 mutant`, `2 mutants`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The first of the `names`, and how many others there are.
pub(crate) fn first_and_more(names: &BTreeSet<String>) -> String {
    let first = names.first().map_or("", String::as_str);
    if names.len() > 1 { format!("{first} and {} more", names.len() - 1) } else { first.to_owned() }
}
