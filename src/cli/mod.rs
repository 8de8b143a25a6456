//! The command line: flags, configuration, progress and exit codes. Nothing below it prints.

mod accept;
mod audit;
mod budgets;
mod compare;
mod config;
mod config_file;
mod console;
mod corpus;
mod corpus_flags;
mod doctor;
mod early_survivors;
mod eval;
mod exit;
mod flags;
mod gates;
mod import_pit;
mod learn;
mod localize;
mod localizer;
mod manual;
mod merge;
mod operators;
mod output;
mod part;
mod plugin;
mod progress;
mod rank;
mod report;
mod risk;
mod run;
mod show;
mod signals;
mod stored;
mod suggest;
mod table;
#[cfg(test)]
mod tests;
mod train;
mod typed;
mod verdicts;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{Error, Result};
use config::{Config, Configure};
use config_file::ConfigFile;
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
    /// Run the most useful mutants against the tests, and list the gaps that they show
    Run(run::Args),
    /// Say why the tests miss the first gaps, and write tests that close them
    Suggest(suggest::Args),
    /// List the mutants by utility; needs no JDK and no build
    Rank(rank::Args),
    /// Rank methods or statements by how likely they are to cause the failing tests
    Localize(localize::Args),
    /// Show one mutant: its diff, the reasons for its rank, and the tests that cover it
    Show(show::Args),
    /// Write the result of the last run in any format, and apply the gates
    Report(report::Args),
    /// Join the results of shards, and apply the gates
    Merge(merge::Args),
    /// Accept survivors of the last run, so that they are no longer listed or counted by --max-survivors
    Accept(accept::Args),
    /// Find the classes that are tested less well than similar code elsewhere in the project
    Audit(audit::Args),
    /// Build the project, run its tests once, and say what is wrong
    Doctor(doctor::Args),
    /// Write the mutility.toml that matches the build's settings for PIT
    ImportPit(import_pit::Args),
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
    /// Its options, if it works on a project.
    fn options(&mut self) -> Option<&mut dyn Configure> {
        Some(match self {
            Self::Run(args) => args,
            Self::Suggest(args) => args,
            Self::Rank(args) => args,
            Self::Localize(args) => args,
            Self::Show(args) => args,
            Self::Report(args) => args,
            Self::Merge(args) => args,
            Self::Accept(args) => args,
            Self::Audit(args) => args,
            Self::Doctor(args) => args,
            Self::Corpus(args) => args,
            Self::Train(args) => args,
            Self::ImportPit(_) | Self::Operators(_) | Self::Eval(_) | Self::Completions(_) | Self::Man(_) => {
                return None;
            }
        })
    }

    fn run(self, typed: Typed) -> Result<Exit> {
        match self {
            Self::Run(args) => run::run(args, &typed),
            Self::Suggest(args) => suggest::run(args, &typed),
            Self::Rank(args) => rank::run(args, &typed),
            Self::Localize(args) => localize::run(args),
            Self::Show(args) => show::run(args, &typed),
            Self::Report(args) => report::run(args, typed),
            Self::Merge(args) => merge::run(args, typed),
            Self::Accept(args) => accept::run(args),
            Self::Audit(args) => audit::run(args, typed),
            Self::Doctor(args) => doctor::run(args),
            Self::ImportPit(args) => import_pit::run(args),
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
        let (cli, typed) = parse(&Vec::from_iter(std::env::args_os()))?;
        crate::sys::check()?;
        cli.command.run(typed)
    })
    .into()
}

/// Reads the words, or the request of the plug-in that they announce, and then the configuration of the project that they name.
fn parse(words: &[OsString]) -> Result<(Cli, Typed)> {
    let mut program = Cli::command();
    program.build();
    let request = plugin::receive(words)?;
    let all = matches(&program, &request.as_ref().map_or_else(|| Ok(words.to_vec()), |it| it.words(&program))?)?;
    let mut cli = Cli::from_arg_matches(&all).map_err(Error::internal)?;
    let (mut command, mut given) = (&program, &all);
    while let Some((inner, own)) =
        given.subcommand().and_then(|(name, own)| Some((command.find_subcommand(name)?, own)))
    {
        (command, given) = (inner, own);
    }
    // The actions of `corpus` have a project only if --git names one.
    if let Some((options, path)) = cli.command.options().zip(given.try_get_one::<PathBuf>("path").ok().flatten())
        && let Some(file) = request.map_or_else(|| ConfigFile::near(path), |it| it.config(&program).map(Some))?
    {
        read_all_keys(&file)?.refuse_unknown(&program)?;
        options.configure(&mut Config::beside(&file, command, given)?)?;
    }
    Ok((cli, Typed::new(&program, command, given)))
}

/// Checks every value, also those that the command at hand has no use for.
fn read_all_keys(file: &ConfigFile) -> Result<Config<'_>> {
    let mut config = Config::whole(file);
    for name in ["run", "rank", "localize", "doctor"] {
        let mut defaults = Cli::try_parse_from(["mutility", name]).map_err(Error::internal)?;
        defaults.command.options().map_or(Ok(()), |options| options.configure(&mut config))?;
    }
    Ok(config)
}

/// Ends the process for `--help` and for the mistakes that clap explains itself.
fn matches(program: &clap::Command, words: &[OsString]) -> Result<ArgMatches> {
    program
        .clone()
        .try_get_matches_from(words)
        .map_err(|error| flags::own_error(&error).unwrap_or_else(|| error.exit()))
}
