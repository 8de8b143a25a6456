//! The command line: flags, configuration, progress and exit codes. Nothing below it prints.

mod console;
mod corpus;
mod eval;
mod exit;
mod progress;
mod signals;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Result;
use exit::Exit;

/// Mutation testing for Java that runs the mutants worth running.
#[derive(Parser)]
#[command(name = "mutility", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Mine real faults from releases, and list them
    Corpus(corpus::Args),
    Train(train::Args),
    Eval(eval::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Corpus(args) => corpus::run(args),
            Self::Train(args) => train::run(args),
            Self::Eval(args) => eval::run(args),
        }
    }
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    exit::report_panics();
    exit::guarded(|| Cli::parse().command.run()).into()
}
