//! The evidence against a place, in words.

use super::evidence::{Element, MethodFacts};
use super::inquiry::Inquiry;
use super::score::{Profile, Scorer};
use super::words::class_and_member;
use super::{Design, Kill, Level, Unit};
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

    let telling = |mutant: &Profile| {
        let flipped = mutant.kills(Unit::Test, Kill::PassFail);
        let by = |kill| scorer.by_kills(Design { kill, ..Design::METALLAXIS }, mutant);
        // Of equally telling changes the shortest reads best.
        let length = inquiry.jobs[mutant.mutant].span.range().len().max(inquiry.jobs[mutant.mutant].replacement.len());
        [flipped.failing as f64, by(Kill::PassFail), by(Kill::Exact), -(length as f64)]
    };
    let mutants = scorer.mutants(element);
    let effective = mutants.iter().filter(|mutant| mutant.kills(Unit::Test, Kill::Exact).failing > 0);
    let best = effective.reduce(|best, next| if telling(next) > telling(best) { next } else { best });
    if let Some(mutant) = best {
        let job = inquiry.jobs[mutant.mutant];
        let change = change(&job.source.text()[job.span.range()], job.replacement);
        reasons.push(format!("{change} {} {}", at(job.source.line(job.span.start)), effect(inquiry, mutant)));
    }

    let statements = &evidence.statements[element.statements.clone()];
    if let Some(top) = statements.iter().filter(|it| it.stack > 0.0).max_by(|a, b| a.stack.total_cmp(&b.stack)) {
        let what = if top.stack > 0.999 { "the failure starts" } else { "a failure's stack trace passes" };
        reasons.push(format!("{what} {}", at(top.line)));
    }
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
    if best.is_none() && !mutants.is_empty() {
        reasons.push(format!("{} changed no failure", counted(mutants.len(), "mutant")));
    }
    reasons
}

fn effect(inquiry: &Inquiry, mutant: &Profile) -> String {
    let (evidence, facts) = (&inquiry.evidence, &inquiry.evidence.mutants[mutant.mutant]);
    let (flipped, all) = (mutant.kills(Unit::Test, Kill::PassFail), evidence.tests.failing);
    let repaired = facts.tests.iter().find(|&(test, kill)| test < all && kill == Kill::PassFail);
    let good = match repaired {
        Some((test, _)) if flipped.failing == 1 && all > 1 => {
            let (class, member) = class_and_member(&evidence.failing[test]);
            format!("makes {class}{}{member} pass", if member.is_empty() { "" } else { "#" })
        }
        Some(_) => format!("makes {} pass", failing(flipped.failing, all)),
        None => format!("makes {} fail differently", failing(mutant.kills(Unit::Test, Kill::Exact).failing, all)),
    };
    match flipped.passing {
        0 if facts.unknown > 0 => format!("{good}, and breaks no other test that ran"),
        0 => format!("{good}, and breaks no other test"),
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
    let (old_pieces, new_pieces) = (pieces(original), pieces(replacement));
    let differing: Vec<_> = old_pieces.iter().zip(&new_pieces).filter(|(old, new)| old != new).collect();
    match differing[..] {
        // An operator that stands twice would not say which one is meant.
        [(from, to)]
            if old_pieces.len() == new_pieces.len() && old_pieces.iter().filter(|it| *it == from).count() == 1 =>
        {
            format!("changing {} to {}", code(&[from]), code(&[to]))
        }
        _ => format!("changing {} to {}", code(&old), code(&new)),
    }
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
