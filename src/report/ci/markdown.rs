//! The `markdown` format: a comment for a pull request, or a job's summary.
//!
//! The user's text appears only as code, where it can make no markup, link, mention or command.

use std::io::{self, Write};

use super::{Finding, SURVIVED};
use crate::report::diff::{Diff, Line};
use crate::report::style::{counted, grouped, printable};
use crate::report::text::{View, short_name};
use crate::report::words::some_tests;
use crate::report::{Counts, Report};

/// How many mutants are listed.
const TOP: usize = 10;
/// How many lines of each side of a diff are shown.
const LINES: usize = 8;
/// How many skipped files are named.
const SKIPPED: usize = 5;
/// The most bytes that the list takes. GitHub refuses a comment of more than 65,536 characters.
const ROOM: usize = 55_000;

impl Report {
    /// Writes the `markdown` format.
    pub(crate) fn write_markdown(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let (summary, findings) = (self.summary(), self.findings());
        let (counts, total) = (summary.run.unwrap_or_default(), findings.len());
        let cosmetic = self.entries.iter().filter(|entry| entry.is_cosmetic() && !entry.is_accepted()).count();
        let headline = match counts.undetected - counts.accepted - cosmetic {
            _ if counts.detected + counts.undetected == 0 => "no mutant was tested".to_owned(),
            0 if counts.accepted > 0 => "no new survivors".to_owned(),
            0 if cosmetic > 0 => "no survivors that matter".to_owned(),
            0 => "no survivors".to_owned(),
            left => format!("{} to kill", counted(left, "mutant")),
        };
        let left = if counts.score_covers_all || counts.score.is_none() {
            String::new()
        } else {
            format!(", {} not judged", counted(counts.not_run, "mutant"))
        };
        // A bot finds its earlier comment by the first line.
        writeln!(out, "<!-- mutility -->\n### Mutation testing: {headline}{left}\n")?;
        if summary.mutants > 0 {
            writeln!(out, "{}", table(&counts))?;
        }
        for note in self.notes() {
            writeln!(out, "{note}\n")?;
        }
        if cosmetic > 0 {
            writeln!(out, "Left out: {} in wording or hash codes.\n", counted(cosmetic, "undetected mutant"))?;
        }
        if !summary.skipped.is_empty() {
            let names: Vec<_> = summary.skipped.iter().take(SKIPPED).map(|it| code(&printable(&it.file))).collect();
            let (files, more) = (counted(summary.skipped.len(), "file"), summary.skipped.len() > SKIPPED);
            let more = if more { ", …" } else { "" };
            writeln!(out, "{files} could not be mutated: {}{more}.\n", names.join(", "))?;
        }

        let (mut listed, mut used) = (0, 0);
        for finding in findings.take(view.top.unwrap_or(TOP)) {
            let item = self.item(listed + 1, &finding, view);
            used += item.len();
            if used > ROOM {
                break;
            }
            out.write_all(item.as_bytes())?;
            listed += 1;
        }
        if total > listed {
            writeln!(out, "… and {} more, which the HTML report lists.", grouped(total - listed))?;
        }
        Ok(())
    }

    fn item(&self, number: usize, finding: &Finding, view: &View) -> String {
        let Finding { row, rule, path, start, .. } = finding;
        let place = code(&format!("{}:{}", printable(path), start.line));
        let tests = match row.outcome.filter(|_| **rule == SURVIVED) {
            Some(outcome) => format!("Covered by {}", some_tests(self, &outcome.covered_by, |name| code(&name))),
            None => finding.unreached(),
        };
        let Diff { removed, added, .. } = Diff::of(row, 0);
        let diff = side('-', &removed) + &side('+', &added);
        let (method, fence) = (code(&short_name(row.method)), fence(&diff, 3));
        let (command, minor) = (code(&view.commands.to_show(row.id)), finding.minor());
        format!("**{number}.** {place} in {method}\n\n{fence}diff\n{diff}{fence}\n\n{tests}.{minor} See {command}.\n\n")
    }
}

fn table(counts: &Counts) -> String {
    let score = counts.score_text().unwrap_or_else(|| "none".to_owned());
    let others = [counts.detected, counts.survived, counts.no_coverage, counts.invalid, counts.not_run].map(grouped);
    let head = "| Score | Detected | Survived | Not covered | Invalid | Not run |\n|--:|--:|--:|--:|--:|--:|";
    format!("{head}\n| **{score}** | {} |\n", others.join(" | "))
}

fn side(sign: char, lines: &[Line]) -> String {
    let shown: String = lines.iter().take(LINES).map(|line| format!("{sign} {}\n", line.concat())).collect();
    if lines.len() > LINES {
        format!("{shown}{sign} … {}\n", counted(lines.len() - LINES, "more line"))
    } else {
        shown
    }
}

/// One line of printable text as a code span.
fn code(text: &str) -> String {
    let fence = fence(text, 1);
    // Markdown drops one space from each end, if both have one.
    let pad = if text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']) { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// At least `least` backticks, and more than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
