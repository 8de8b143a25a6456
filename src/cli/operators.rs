//! `mutility operators`: the operators that make mutants, and the filters that drop them.

use std::io::{self, Write};

use super::console;
use super::exit::Exit;
use crate::Result;
use crate::mutate::{Filter, Operator};
use crate::report::style::Tone;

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
    List,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match args.action {
        Action::List => console::print(list)?,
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
