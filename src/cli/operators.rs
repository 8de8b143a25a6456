//! `mutility operators`: the operators that make mutants, and the filters that drop them.

use std::io::{self, Write};
use std::path::PathBuf;

use super::exit::Exit;
use super::{console, learn};
use crate::Result;
use crate::mutate::{Filter, Operator, Pattern};
use crate::report::style::{Tone, printable};

const EXAMPLE: &str = "Example:\n  mutility operators list";

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the operators and filters, with the sets that they belong to
    #[command(after_help = EXAMPLE)]
    List {
        /// List the patterns of the set `learned`
        #[arg(long)]
        learned: bool,
        /// List the patterns of this file
        #[arg(long, value_name = "FILE", conflicts_with = "learned")]
        operator_file: Option<PathBuf>,
    },
    /// Learn operators from bug fixes, given as pairs or found in a git history
    Learn(learn::Args),
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::List { operator_file: Some(path), .. } => {
            let own = Pattern::load(&path)?;
            console::print(|out| patterns(out, &own))?;
        }
        Action::List { learned: true, .. } => console::print(|out| patterns(out, Pattern::shipped()))?,
        Action::List { .. } => console::print(list)?,
        Action::Learn(args) => learn::run(&args)?,
    }
    Ok(Exit::Done)
}

fn list(out: &mut dyn Write) -> io::Result<()> {
    let operators = Operator::ALL.iter().map(|it| (it.name(), it.sets().join(", "), it.description()));
    table(out, "Operators", "choose names or sets with --operators", operators.collect())?;
    writeln!(out)?;
    let group = |filter: &Filter| if filter.is_arid() { "arid" } else { "" }.to_owned();
    let filters = Filter::ALL.iter().map(|it| (it.name(), group(it), it.description()));
    table(out, "Filters", "turn off names or sets with --no-filter", filters.collect())
}

fn patterns(out: &mut dyn Write, patterns: &[Pattern]) -> io::Result<()> {
    let palette = console::palette();
    let width = patterns.iter().map(|pattern| pattern.name().len()).fold(4, usize::max);
    let head = format!("{:width$}  Support    Score  {:10}  Change", "Name", "Target");
    writeln!(out, "{}", palette.paint(Tone::Strong, head))?;
    patterns.iter().try_for_each(|pattern| {
        let side = |code: String| if code.is_empty() { "(nothing)".to_owned() } else { printable(&code).into_owned() };
        let (name, target) =
            (palette.paint(Tone::Accent, pattern.name()), palette.paint(Tone::Faint, pattern.target()));
        let (support, score, fixed, buggy) =
            (pattern.support(), pattern.score(), side(pattern.fixed()), side(pattern.buggy()));
        writeln!(out, "{name:width$}  {support:>7}  {score:>7.1}  {target:10}  {fixed}  →  {buggy}")
    })
}

fn table(out: &mut dyn Write, title: &str, note: &str, rows: Vec<(&str, String, &str)>) -> io::Result<()> {
    let palette = console::palette();
    writeln!(out, "{}  {}", palette.paint(Tone::Strong, title), palette.paint(Tone::Faint, note))?;
    let names = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    let groups = rows.iter().map(|row| row.1.len()).max().unwrap_or(0);
    rows.into_iter().try_for_each(|(name, sets, description)| {
        let (name, sets) = (palette.paint(Tone::Accent, name), palette.paint(Tone::Faint, sets));
        writeln!(out, "  {name:<names$}  {sets:<groups$}  {description}")
    })
}
