//! What the user typed, carried over into the commands that reports suggest.

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::console;
use crate::report::text::{Commands, View};

/// The flags without which a later command would see another project or other mutants.
const CARRIED: [&str; 21] = [
    "sources",
    "tests",
    "classpath",
    "encoding",
    "state-dir",
    "operators",
    "operator-file",
    "no-filter",
    "include",
    "exclude",
    "include-test",
    "exclude-test",
    "diff",
    "diff-file",
    "suppress",
    "suppress-operator",
    "accepted",
    "model",
    "seed",
    "allow-failing-tests",
    "integration-tests",
];
/// These are carried too, but not as `key=value`: the value may be a secret, which must not reach a report.
const PASSED_ON: [&str; 3] = ["build-arg", "javac-arg", "jvm-arg"];

/// The path and the carried flags of this invocation, quoted for a shell.
#[derive(Clone, Debug, Default)]
pub(super) struct Typed {
    /// All commands, with their flags.
    program: Command,
    path: Option<String>,
    /// Each is `--name` or `--name value`.
    pub(super) flags: Vec<String>,
}

impl Typed {
    pub(super) fn new(program: &Command, command: &Command, given: &ArgMatches) -> Self {
        let mut typed = Self { program: program.clone(), ..Self::default() };
        for arg in arguments(command, given) {
            let id = arg.get_id().as_str();
            for value in given.get_raw(id).into_iter().flatten().map(|value| quoted(&value.to_string_lossy())) {
                match arg.get_long() {
                    _ if id == "path" && value.starts_with('-') => typed.path = Some(format!("./{value}")),
                    _ if id == "path" && value != "." => typed.path = Some(value),
                    Some(long) if PASSED_ON.contains(&long) && value.contains('=') => {}
                    Some(long) if CARRIED.contains(&long) || PASSED_ON.contains(&long) => {
                        typed.flags.push(match arg.get_action() {
                            ArgAction::SetTrue => format!("--{long}"),
                            _ => format!("--{long} {value}"),
                        })
                    }
                    _ => {}
                }
            }
        }
        typed
    }

    /// Adds the flags of an earlier invocation that this one does not have.
    pub(super) fn inherit(&mut self, earlier: &[String]) {
        let new = |flag: &&String| self.flags.iter().all(|own| name(own) != name(flag));
        let inherited: Vec<String> = earlier.iter().filter(new).cloned().collect();
        self.flags.extend(inherited);
    }

    /// A view for standard output whose suggestions repeat what was typed.
    pub(super) fn view(&self, top: Option<usize>) -> View {
        let [run, show, report, accept, suggest] = ["run", "show", "report", "accept", "suggest"].map(|command| {
            let args = || self.program.find_subcommand(command).into_iter().flat_map(Command::get_arguments);
            let flags = self.flags.iter().filter(|flag| args().any(|arg| arg.get_long() == Some(name(flag))));
            self.path.iter().chain(flags).map(|words| format!(" {words}")).collect()
        });
        View {
            palette: console::palette(),
            top,
            recheck: false,
            commands: Commands { run, show, report, accept, suggest },
            files_url: files_url(),
        }
    }
}

/// The arguments of `command` that are on the command line, and not there by default.
pub(super) fn arguments<'c>(command: &'c Command, given: &ArgMatches) -> impl Iterator<Item = &'c Arg> {
    command.get_arguments().filter(|arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine))
}

/// Where a CI job's service shows the files of the commit that is tested. Elsewhere, links are relative.
fn files_url() -> String {
    let of = |names: &[&str]| names.iter().map(|name| std::env::var(name).ok()).collect::<Option<Vec<String>>>();
    let github = of(&["GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_SHA"])
        .map(|it| format!("{}/{}/blob/{}/", it[0], it[1], it[2]));
    let gitlab = || of(&["CI_PROJECT_URL", "CI_COMMIT_SHA"]).map(|it| format!("{}/-/blob/{}/", it[0], it[1]));
    let is_plain = |url: &String| url.chars().all(|c| c.is_ascii_alphanumeric() || ":/-._~%".contains(c));
    github.or_else(gitlab).filter(is_plain).unwrap_or_default()
}

fn name(flag: &str) -> &str {
    flag.trim_start_matches('-').split(' ').next().unwrap_or_default()
}

fn quoted(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:,%+=@".contains(c));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
