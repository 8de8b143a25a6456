//! Tests of what cannot be provoked from outside the program.

use std::time::Duration;

use clap::CommandFactory;

use super::Cli;
use super::exit::{Exit, guarded};
use super::progress::{rounded, time_left};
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
fn every_command_has_an_example_in_its_help() {
    Cli::command().debug_assert();
    let mut commands = vec![Cli::command()];
    while let Some(mut command) = commands.pop() {
        commands.extend(command.get_subcommands().cloned());
        let help = command.render_help().to_string();
        assert!(help.contains("Example") && help.contains("  mutility "), "{} has none", command.get_name());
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
