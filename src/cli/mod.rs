//! The command line: flags, configuration, progress and exit codes. Nothing below it prints.

mod accept;
mod audit;
mod compare;
mod config;
mod console;
mod corpus;
mod corpus_flags;
mod doctor;
mod eval;
mod exit;
mod flags;
mod gates;
mod learn;
mod localize;
mod localizer;
mod manual;
mod merge;
mod operators;
mod output;
mod part;
mod progress;
mod rank;
mod report;
mod run;
mod show;
mod signals;
mod stored;
#[cfg(test)]
mod tests;
mod train;
mod typed;
mod verdicts;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{Error, Result};
use exit::Exit;
use typed::Typed;

/// Mutation testing for Java that runs the mutants worth running.
#[derive(Parser)]
#[command(name = "mutility", version, max_term_width = 110)]
#[command(after_help = "Example, in a Maven project:\n  mutility run --budget 10%")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the best mutants, and list the survivors in the order worth killing them
    Run(run::Args),
    /// List the mutants by utility; needs no JDK and no build
    Rank(rank::Args),
    /// Rank methods or statements as the cause of the failing tests
    Localize(localize::Args),
    /// Show one mutant: its diff, the reasons for its rank, and the tests that cover it
    Show(show::Args),
    /// Write the last run again, in any format
    Report(report::Args),
    /// Join the results of shards, and apply the gates
    Merge(merge::Args),
    /// Put the last run's survivors on the accepted list, or prune the list
    Accept(accept::Args),
    /// Find the classes that are tested less well than similar code elsewhere in the project
    Audit(audit::Args),
    /// Print what was learned about the build, and what is wrong
    Doctor(doctor::Args),
    /// List the operators that make mutants, or learn more from bug fixes
    Operators(operators::Args),
    /// Mine real faults from releases or a git history, and list them
    Corpus(corpus::Args),
    Train(train::Args),
    Eval(eval::Args),
    /// Print a script that lets a shell complete commands and flags
    Completions(manual::CompletionsArgs),
    /// Print the man page, or write one for every command
    Man(manual::ManArgs),
}

impl Command {
    fn run(self, typed: Typed) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args, &typed),
            Self::Rank(args) => rank::run(args, &typed),
            Self::Localize(args) => localize::run(args),
            Self::Show(args) => show::run(args, &typed),
            Self::Report(args) => report::run(args, typed),
            Self::Merge(args) => merge::run(args, typed),
            Self::Accept(args) => accept::run(args),
            Self::Audit(args) => audit::run(args, typed),
            Self::Doctor(args) => doctor::run(args),
            Self::Operators(args) => operators::run(args),
            Self::Corpus(args) => corpus::run(args),
            Self::Train(args) => train::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Completions(args) => manual::completions(args, Cli::command()),
            Self::Man(args) => manual::man(args, Cli::command()),
        }
    }
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    exit::report_panics();
    exit::guarded(|| {
        let (cli, typed) = parse(std::env::args_os().collect())?;
        cli.command.run(typed)
    })
    .into()
}

/// Reads the words once to learn the command and its project, and again with that project's configuration.
fn parse(mut words: Vec<OsString>) -> Result<(Cli, Typed)> {
    let mut program = Cli::command();
    program.build();
    let given = matches(&program, &words)?;
    let mut typed = Typed::default();
    if let Some((name, given)) = given.subcommand()
        && let Some(command) = program.find_subcommand(name)
    {
        typed = Typed::new(&program, command, given);
        // There are no flags before the command's name, so the command's own start at the third word.
        words.splice(2..2, config::flags(&program, command, given)?);
        if let Some((action, given)) = given.subcommand().filter(|_| name == "corpus")
            && let Some(action) = command.find_subcommand(action)
        {
            words.extend(config::flags(&program, action, given)?);
        }
    }
    Ok((Cli::from_arg_matches(&matches(&program, &words)?).map_err(Error::internal)?, typed))
}

/// Ends the process for `--help` and for the mistakes that clap explains itself.
fn matches(program: &clap::Command, words: &[OsString]) -> Result<ArgMatches> {
    program
        .clone()
        .try_get_matches_from(words)
        .map_err(|error| flags::own_error(&error).unwrap_or_else(|| error.exit()))
}
