//! The `markdown` format: a comment for a pull request, or a job's summary.
//!
//! The user's text appears only as code, where it can make no markup, link, mention or command.

use std::io::{self, Write};

use super::Finding;
use crate::report::diff::{Diff, Line, shortened};
use crate::report::origin::uri;
use crate::report::style::{counted, grouped, printable};
use crate::report::text::{View, short_name};
use crate::report::{Counts, Report, Waiver, WaiverKind};

/// How many gaps are listed.
const TOP: usize = 10;
/// How many lines of each side of a diff are shown.
const LINES: usize = 8;
/// How many skipped files are named.
const SKIPPED: usize = 5;
/// How many waivers are listed, and how many characters of each one's texts.
const WAIVERS: usize = 30;
const QUOTED: usize = 160;
/// The most bytes that the waivers and the gaps take. GitHub refuses a comment of more than 65,536 characters.
const ROOM: usize = 55_000;

impl Report {
    /// Writes the `markdown` format.
    pub(crate) fn write_markdown(&self, view: &View, out: &mut dyn Write) -> io::Result<()> {
        let (summary, findings) = (self.summary(), self.findings());
        let counts = summary.run.unwrap_or_default();
        let cosmetic = self.entries.iter().filter(|entry| entry.is_left_out()).count();
        let headline = self.outcome_words(findings.len()).unwrap_or_else(|| match findings.len() {
            _ if counts.detected + counts.undetected == 0 => "no mutant was tested".to_owned(),
            0 if counts.accepted > 0 => "no new survivors".to_owned(),
            0 if cosmetic > 0 => "no survivors that matter".to_owned(),
            0 => "no survivors".to_owned(),
            gaps => {
                let mutants = counted(findings.iter().map(|it| it.gap.rows.len()).sum(), "mutant");
                format!("{mutants} to kill in {}", counted(gaps, "gap"))
            }
        });
        let left = match counts.score_covers_all {
            true => String::new(),
            false => format!(", {} not judged", counted(counts.not_run, "mutant")),
        };
        // A bot finds its earlier comment by the first line.
        writeln!(out, "<!-- mutility -->\n### Mutation testing: {headline}{left}\n")?;

        let waivers = self.waivers(view);
        let (mut listed, mut used) = (0, waivers.len());
        for finding in findings.iter().take(view.top.unwrap_or(TOP)) {
            let item = self.item(listed + 1, finding, view);
            used += item.len();
            if used > ROOM {
                break;
            }
            out.write_all(item.as_bytes())?;
            listed += 1;
        }
        if findings.len() > listed {
            writeln!(out, "… and {}.\n", counted(findings.len() - listed, "more gap"))?;
        }
        if findings[..listed].iter().any(|finding| finding.gap.test.is_some()) {
            writeln!(
                out,
                "A suggested test pins what the code does today, so check that its expected value is right.\n"
            )?;
        }
        out.write_all(waivers.as_bytes())?;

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
        Ok(())
    }

    fn item(&self, number: usize, finding: &Finding, view: &View) -> String {
        let (row, place) = (finding.gap.first(), link(&finding.path, finding.start.line, view));
        let Diff { above, removed, added, below, .. } = Diff::of_statement(row);
        let diff = [side(' ', &above), side('-', &removed), side('+', &added), side(' ', &below)].concat();
        let (method, remarks) = (code(&short_name(row.method)), finding.remarks(self, |name| code(&name), prose));
        let test = finding.gap.test.map(|test| {
            let lines = String::from_iter(test.lines.iter().map(|line| printable(line).into_owned() + "\n"));
            format!(
                "This test in {} closes it:\n\n{}",
                code(&printable(&self.origin.path_of(&test.file))),
                block("java", &lines)
            )
        });
        format!(
            "**{number}.** {place} in {method}\n\n{}{remarks}\n\n{}",
            block("diff", &diff),
            test.unwrap_or_default()
        )
    }

    /// The section on what the change takes out of the gates, or nothing.
    fn waivers(&self, view: &View) -> String {
        let all = self.comparison.as_ref().map_or(&[][..], |comparison| &comparison.waivers);
        let item = |Waiver { kind, file, line, subject, reason }: &Waiver| {
            let place = link(&self.origin.path_of(file), *line, view);
            let [subject, quoted] = [subject, reason].map(|text| code(&printable(&shortened(text, QUOTED))));
            let reason = if reason.is_empty() { "No reason is given.".to_owned() } else { format!("Reason: {quoted}") };
            match kind {
                WaiverKind::Accepted => format!("- {place} accepts {subject}. {reason}\n"),
                WaiverKind::Suppressed => format!("- {place} suppresses {subject}. {reason}\n"),
                WaiverKind::Configured => format!("- {place} has changed. It decides what is mutated and gated.\n"),
            }
        };
        let items = String::from_iter(all.iter().take(WAIVERS).map(item));
        match all.len() {
            0 => String::new(),
            count if count > WAIVERS => {
                format!("#### Waived by this change\n\n{items}- … and {} more\n\n", grouped(count - WAIVERS))
            }
            _ => format!("#### Waived by this change\n\n{items}\n"),
        }
    }
}

/// A line of a file, whose `path` counts from the repository's root.
fn link(path: &str, line: u32, view: &View) -> String {
    format!("[{}]({}{}#L{line})", code(&format!("{}:{line}", printable(path))), view.files_url, uri(path))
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

/// A sentence that has the user's text between backticks. Any other part that is more than plain words becomes code too.
fn prose(sentence: String) -> String {
    let is_plain = |part: &str| part.chars().all(|c| c.is_alphanumeric() || " ,;:.'-=…".contains(c));
    let parts = sentence.split('`').enumerate();
    let written = |(at, part): (usize, &str)| match at % 2 {
        0 if is_plain(part) => part.to_owned(),
        // Without the spaces it would fuse with the code beside it.
        0 => format!(" {} ", code(part.trim())),
        _ => code(part),
    };
    parts.map(written).collect()
}

/// Printable lines, each with its end, as a block of code.
fn block(language: &str, lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}{language}\n{lines}{fence}\n\n")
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

#[test]
fn a_cause_keeps_its_words_as_words_and_the_users_text_as_code() {
    let usual = "not checked; `T#a` can get `f(\"@x\")` = -1 in place of 2, and does not check it";
    assert_eq!([usual, "`a`<b>`c`"].map(|it| prose(it.to_owned())), [usual, "`a` `<b>` `c`"]);
}
