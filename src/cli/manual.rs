//! `mutility completions` and `mutility man`: the command line, described for a shell and for `man`.

use std::fs;
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::console;
use super::exit::Exit;
use crate::Result;
use crate::error::IoContext;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility completions bash > ~/.local/share/bash-completion/completions/mutility
  mutility completions zsh > ~/.zfunc/_mutility
  mutility completions fish > ~/.config/fish/completions/mutility.fish")]
pub(super) struct CompletionsArgs {
    /// The shell that the script is for
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility man | man -l -
  mutility man --output ~/.local/share/man/man1 && man mutility-run")]
pub(super) struct ManArgs {
    /// Write a page for every command into this folder [default: print the first page]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub(super) fn completions(CompletionsArgs { shell }: CompletionsArgs, mut program: Command) -> Result<Exit> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program, "mutility", &mut script);
    console::print(|out| out.write_all(&script))?;
    Ok(Exit::Done)
}

pub(super) fn man(ManArgs { output }: ManArgs, program: Command) -> Result<Exit> {
    let program = program.disable_help_subcommand(true);
    match output {
        Some(dir) => {
            fs::create_dir_all(&dir).and_then(|()| clap_mangen::generate_to(program, &dir)).at("write to", &dir)?;
        }
        None => console::print(|out| Man::new(program).render(out))?,
    }
    Ok(Exit::Done)
}
