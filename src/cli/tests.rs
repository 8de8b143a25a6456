//! Tests of what cannot be provoked from outside the program.

use std::time::Duration;

use clap::{CommandFactory, Parser};

use super::exit::{Exit, guarded};
use super::progress::{rounded, time_left};
use super::{Cli, Config, ConfigFile, read_all_keys};
use crate::Error;

#[test]
fn a_panic_becomes_exit_code_70() {
    assert_eq!(guarded(|| panic!("a bug")) as u8, 70);
}

#[test]
fn each_kind_of_error_has_its_exit_code() {
    let errors = [Error::input("", ""), Error::project("", ""), Error::internal(""), Error::interrupted()];
    assert_eq!(errors.map(|error| Exit::from(error.kind()) as u8), [2, 3, 70, 130]);
}

#[test]
fn every_command_has_an_example_of_itself_and_every_example_parses() {
    Cli::command().debug_assert();
    let mut commands = vec![(vec!["mutility".to_owned()], Cli::command())];
    while let Some((path, mut command)) = commands.pop() {
        let below = |inner: &clap::Command| ([&path[..], &[inner.get_name().to_owned()]].concat(), inner.clone());
        commands.extend(command.get_subcommands().map(below));
        let help = command.render_long_help().to_string();
        let lines = help.lines().skip_while(|line| !line.starts_with("Example"));
        let mut own = 0;
        for line in lines.filter(|line| line.starts_with("  ")) {
            let words = shlex::split(line).expect(line);
            let calls = words.split(|word| ["&&", "|", ">"].contains(&word.as_str()));
            for call in calls.filter(|call| call[0] == "mutility") {
                Cli::command().try_get_matches_from(call).unwrap_or_else(|error| panic!("{line}\n{error}"));
                own += usize::from(call.starts_with(&path));
            }
        }
        assert!(own > 0, "`{}` has no example", path.join(" "));
    }
}

#[test]
fn the_time_left_follows_the_mean_so_far_and_stops_at_the_budget() {
    let seconds = Duration::from_secs;
    assert_eq!(time_left(seconds(10), 0, 100, None), None);
    assert_eq!(time_left(seconds(10), 25, 100, None), Some(seconds(30)));
    assert_eq!(time_left(seconds(10), 25, 100, Some(seconds(7))), Some(seconds(7)));
    assert_eq!(rounded(Duration::from_millis(95_400)).to_string(), "1m 35s");
    assert_eq!(rounded(seconds(3_895)).to_string(), "1h 5m");
}

#[test]
fn every_flag_is_a_key_of_its_command_unless_it_is_for_one_occasion() {
    let one_off = "mutant gap patch watch json project prune reason last-run refine all corpus localize risk test \
                   record fault write";
    let file = ConfigFile { path: "mutility.toml".into(), entries: Vec::new() };
    let all_keys = read_all_keys(&file).unwrap().known;
    for call in
        ["run", "suggest", "rank", "show 1", "report", "merge a", "accept", "audit", "doctor", "train -o a", "localize"]
    {
        let (mut config, words) = (Config::whole(&file), Vec::from_iter(call.split(' ')));
        Cli::parse_from(["mutility"].iter().chain(&words)).command.options().unwrap().configure(&mut config).unwrap();
        let program = Cli::command();
        let flags = program.find_subcommand(words[0]).unwrap().get_arguments().filter_map(clap::Arg::get_long);
        let is_own = |flag: &&str| words[0] == "train" && ["format", "output"].contains(flag);
        let mut flags = Vec::from_iter(flags.filter(|flag| !one_off.split(' ').any(|it| it == *flag) && !is_own(flag)));
        flags.sort_unstable();
        config.known.sort_unstable();
        assert_eq!(config.known, flags, "{call}");
        assert!(flags.iter().all(|flag| all_keys.contains(flag)), "{call}");
    }
}
