//! The evidence against a place, in words.

use std::cmp::Reverse;

use super::evidence::{Element, MethodFacts};
use super::inquiry::Inquiry;
use super::score::{Profile, Scorer};
use super::words::class_and_member;
use super::{Kill, Level, Tally, Unit};
use crate::execute::Job;
use crate::localize::trace::{Ending, Failure};
use crate::numbers::{counted, grouped};

/// Longer code is cut short.
const LONGEST_CODE: usize = 48;

/// Why `element` is suspicious, the strongest reason first.
pub(super) fn reasons(inquiry: &Inquiry, scorer: &Scorer, element: &Element, level: Level) -> Vec<String> {
    let evidence = &inquiry.evidence;
    if element.reach.failing == 0 {
        return Vec::new();
    }
    let at = |line| if level == Level::Method { format!("on line {line}") } else { "here".to_owned() };
    let mut reasons = Vec::new();

    // A mutant that only changes how a test fails counts in the score, but gives a reader nothing to go on.
    let flipped = |mutant: &Profile| mutant.kills(Unit::Test, Kill::PassFail);
    let helpful = scorer.mutants(element).iter().filter(|mutant| flipped(mutant).failing > 0);
    let best = helpful.min_by_key(|mutant| {
        let Tally { failing, passing } = flipped(mutant);
        (passing > 0, Reverse(failing), passing, edit_size(&inquiry.jobs[mutant.mutant]))
    });
    if let Some(mutant) = best {
        let job = inquiry.jobs[mutant.mutant];
        let change = change(&job.source.text()[job.span.range()], job.replacement);
        reasons.push(format!("{change} {} {}", at(first_line(&job)), effect(inquiry, mutant)));
    }

    if let Some((depth, line, exception)) = nearest_frame(inquiry, element) {
        reasons.push(match depth {
            0 => format!("the {exception} is thrown {}", at(line)),
            _ => format!("a call {} leads to the {exception}", at(line)),
        });
    }
    let statements = evidence.statements[element.statements.clone()].iter();
    let own = statements.filter(|it| it.reach.passing == 0 && it.reach.failing > 0 && element.reach.passing > 0);
    let mut lines = Vec::from_iter(own.map(|statement| statement.line));
    lines.dedup();
    reasons.extend(match lines[..] {
        [] => None,
        [line] => Some(format!("only failing tests run line {line}")),
        [first, .., last] => Some(format!("only failing tests run {} lines, from {first} to {last}", lines.len())),
    });
    let method = &evidence.methods[element.method];
    if level == Level::Method && method.named_at_failure > 0.0 {
        reasons.push("named in the line where a test fails".to_owned());
    }
    // In a new project everything is recent, which says nothing.
    let stands_out = |has: fn(&MethodFacts) -> bool| {
        has(method) && evidence.methods.iter().any(|other| other.reach.failing > 0 && !has(other))
    };
    let subject = if level == Level::Method { "" } else { "its method " };
    if stands_out(|it| it.uncommitted) {
        reasons.push(format!("{subject}changed since the last commit"));
    } else if stands_out(|it| it.recently_changed) {
        reasons.push(format!("{subject}changed recently"));
    }
    let passing = match element.reach.passing {
        0 => "no passing test".to_owned(),
        some => format!("{} of {}", grouped(some), counted(evidence.tests.passing, "passing test")),
    };
    reasons.push(format!("reached by {} and {passing}", failing(element.reach.failing, evidence.tests.failing)));
    reasons
}

/// Of the frames in `element`, the one with the fewest of the main code above it: their number, its line and its exception.
fn nearest_frame<'i>(inquiry: &'i Inquiry, element: &Element) -> Option<(usize, u32, &'i str)> {
    let failures = inquiry.spectrum.failing().filter_map(|(_, test)| test.failure.as_ref());
    let frames = failures.filter_map(|failure| {
        let mut main = failure.frames.iter().filter_map(|frame| Some((frame.statement?, frame.line))).enumerate();
        let (depth, (_, line)) = main.find(|(_, it)| element.statements.contains(&inquiry.positions[it.0 as usize]))?;
        Some((depth, line, failure.exception.rsplit(['.', '$']).next()?))
    });
    frames.min()
}

fn effect(inquiry: &Inquiry, mutant: &Profile) -> String {
    let (evidence, facts) = (&inquiry.evidence, &inquiry.evidence.mutants[mutant.mutant]);
    let (flipped, all) = (mutant.kills(Unit::Test, Kill::PassFail), evidence.tests.failing);
    let repaired = facts.tests.iter().find(|&(test, kill)| test < all && kill == Kill::PassFail);
    let good = match repaired {
        Some((test, _)) if flipped.failing == 1 && all > 1 => {
            let name = &evidence.failing[test];
            let member = name.find('#').map_or("", |at| &name[at..]);
            format!("makes {}{member} pass", class_and_member(name).0)
        }
        _ => format!("makes {} pass", failing(flipped.failing, all)),
    };
    match flipped.passing {
        0 if facts.unknown > 0 => format!("{good}, and breaks no other test that ran"),
        0 => format!("{good}, and breaks no other test"),
        broken if facts.unknown > 0 => format!("{good}, but breaks at least {}", counted(broken, "passing test")),
        broken => format!("{good}, but breaks {}", counted(broken, "passing test")),
    }
}

/// `some` of `all` failing tests.
fn failing(some: usize, all: usize) -> String {
    match (some, all) {
        (1, 1) => "the failing test".to_owned(),
        (2, 2) => "both failing tests".to_owned(),
        _ if some == all => format!("all {} failing tests", grouped(all)),
        _ => format!("{} of {} failing tests", grouped(some), grouped(all)),
    }
}

/// Names a change by the part that differs, if one operator or word takes the place of another.
pub(super) fn change(original: &str, replacement: &str) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) =
        (original.split_whitespace().collect(), replacement.split_whitespace().collect());
    if matches!(new[..], [] | [";" | "{}"]) {
        return format!("removing {}", code(&old));
    }
    if let ([], added) = differing(&old, &new)
        && !added.is_empty()
    {
        return format!("adding {}", code(added));
    }
    let (old_pieces, new_pieces) = (pieces(original), pieces(replacement));
    let unlike: Vec<_> = old_pieces.iter().zip(&new_pieces).filter(|(old, new)| old != new).collect();
    match unlike[..] {
        // An operator that stands twice would not say which one is meant.
        [(from, to)]
            if old_pieces.len() == new_pieces.len() && old_pieces.iter().filter(|it| *it == from).count() == 1 =>
        {
            format!("changing {} to {}", code(&[from]), code(&[to]))
        }
        _ => format!("changing {} to {}", code(&old), code(&new)),
    }
}

/// What is left of two sequences without the end and the start that they share.
fn differing<'s, T: PartialEq>(old: &'s [T], new: &'s [T]) -> (&'s [T], &'s [T]) {
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    (&old[start..], &new[start..])
}

/// Orders changes by the words and signs that they remove and add. Of the smallest, those that add least come first.
pub(super) fn edit_size(job: &Job<'_>) -> (usize, bool, usize) {
    let [old, new] = [&job.source.text()[job.span.range()], job.replacement].map(|code| {
        let runs = code.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
        Vec::from_iter(runs.filter(|run| !run[0].is_ascii_whitespace()))
    });
    let (old, new) = differing(&old, &new);
    // One added sign, as in `a + -b`, is no smaller than one replaced.
    ((old.len() + new.len()).max(2), new.len() > old.len(), new.len())
}

/// The first line that a change touches.
pub(super) fn first_line(job: &Job<'_>) -> u32 {
    let old = job.source.text()[job.span.range()].bytes();
    job.source
        .line(job.span.start + old.zip(job.replacement.bytes()).take_while(|(old, new)| old == new).count() as u32)
}

/// The runs of operator characters, and the runs of other characters between them and white space.
fn pieces(code: &str) -> Vec<&str> {
    let is_operator = |byte: &u8| b"+-*/%<>=!&|^~".contains(byte);
    let runs =
        code.split_whitespace().flat_map(|word| word.as_bytes().chunk_by(move |a, b| is_operator(a) == is_operator(b)));
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

fn code(words: &[&str]) -> String {
    let text = words.join(" ");
    match text.char_indices().nth(LONGEST_CODE) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// The exception's class and message.
pub(super) fn failure(failure: &Failure) -> String {
    match (failure.ending, &*failure.exception, &*failure.message) {
        (Ending::Timeout, "", _) => "it does not end".to_owned(),
        (_, "", _) => "the JVM ends".to_owned(),
        (_, exception, "") => exception.to_owned(),
        (_, exception, message) => format!("{exception}: {message}"),
    }
}

/// The failure and its frames, on one line.
pub(super) fn stack_trace(of: &Failure) -> String {
    let frames = of.frames.iter().map(|frame| {
        let file = frame.file.rsplit('/').next().unwrap_or_default();
        format!(" at {}.{}({file}:{})", frame.class, frame.method, frame.line)
    });
    failure(of).split_whitespace().collect::<Vec<_>>().join(" ") + &frames.collect::<String>()
}
