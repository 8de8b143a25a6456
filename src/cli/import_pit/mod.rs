//! `mutility import-pit`: the `mutility.toml` that matches a build's settings for PIT.

mod mutators;
mod patterns;
mod translation;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::{config_file, console, plugin};
use crate::error::IoContext;
use crate::{Error, Result, project};
use translation::Translation;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mutility import-pit
  mutility import-pit --print")]
pub(super) struct Args {
    /// A Maven or Gradle project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print the configuration, and write no file
    #[arg(long)]
    print: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let layout = project::locate(&args.path, &plugin::build_options())?;
    let settings = layout.pit_settings().ok_or_else(|| {
        Error::input(
            format_args!("no build file in {} sets up PIT", layout.root.display()),
            "Name a project with pitest-maven in a POM, or with a `pitest { }` block. mutility itself needs no set-up.",
        )
    })?;
    let translation = Translation::of(&settings, layout.has_usual_source_folders());
    translation.notes.iter().for_each(console::warn);
    let text = translation.to_toml();
    if args.print {
        console::print(|out| out.write_all(text.as_bytes()))?;
    } else {
        write(&layout.root, &text)?;
    }
    Ok(Exit::Done)
}

fn write(root: &Path, text: &str) -> Result<()> {
    if let Some(file) = config_file::held_by(root) {
        let remedy = "Move it away, or give --print and copy the keys that you want.";
        return Err(Error::input(format_args!("{} exists already", file.display()), remedy));
    }
    let file = root.join(config_file::FILE);
    File::create_new(&file).and_then(|mut new| new.write_all(text.as_bytes())).at("write", &file)?;
    console::status(format_args!("Wrote {}.", file.display()));
    Ok(())
}
