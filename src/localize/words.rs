//! The words in names and in code, and how alike two sets of them are.

use std::collections::{BTreeMap, BTreeSet};

use crate::java::{Kind, Node};

pub(super) type Words = BTreeSet<String>;

/// The words of `parseHTTPDates_2`: `parse`, `http`, `date`. Numbers, single letters and `test` say nothing.
pub(super) fn words(text: &str) -> Words {
    let mut words = Words::new();
    for run in text.split(|c: char| !c.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        let starts_word = |at: usize| {
            letters[at].is_uppercase()
                && (letters[at - 1].is_lowercase() || letters.get(at + 1).is_some_and(|next| next.is_lowercase()))
        };
        let mut start = 0;
        for end in (1..letters.len()).filter(|&at| starts_word(at)).chain([letters.len()]) {
            let word: String = letters[start..end].iter().flat_map(|letter| letter.to_lowercase()).collect();
            let word = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word);
            if end - start > 1 && word != "test" {
                words.insert(word.to_owned());
            }
            start = end;
        }
    }
    words
}

/// The words of names and strings. Comments are left out: they may describe what the code ought to do.
pub(super) fn words_in(node: Node<'_>) -> Words {
    let speaks = |token: &Node| matches!(token.kind(), Kind::Identifier | Kind::TypeIdentifier | Kind::StringLiteral);
    node.tokens().filter(speaks).flat_map(|token| words(token.text())).collect()
}

/// The share of all their words that both have.
pub(super) fn likeness(one: &Words, other: &Words) -> f64 {
    one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64
}

/// The cosine between `query` and each of `documents`, where a word weighs more the fewer documents have it.
pub(super) fn cosines(query: &Words, documents: &[Words]) -> Vec<f64> {
    let mut holders: BTreeMap<&str, f64> = BTreeMap::new();
    documents.iter().flatten().for_each(|word| *holders.entry(word).or_default() += 1.0);
    let square = |word: &String| holders.get(&**word).map_or(0.0, |n| (1.0 + documents.len() as f64 / n).ln().powi(2));
    let length = |words: &Words| words.iter().map(square).sum::<f64>().sqrt();
    let query_length = length(query);
    let cosine = |document: &Words| {
        let shared: f64 = document.intersection(query).map(square).sum();
        if shared > 0.0 { (shared / (query_length * length(document))).min(1.0) } else { 0.0 }
    };
    documents.iter().map(cosine).collect()
}

/// The outermost class and the member of `a.B$C#run(int)`: `B` and `run`. A constructor has its own class's name.
pub(super) fn class_and_member(name: &str) -> (&str, &str) {
    let (class, member) = name.split_once('#').unwrap_or((name, ""));
    let class = class.rsplit('.').next().unwrap_or(class);
    let member = member.split(['(', '[']).next().unwrap_or(member);
    let member = if member == "<init>" { class.rsplit('$').next().unwrap_or(class) } else { member };
    (class.split('$').next().unwrap_or(class), member)
}
