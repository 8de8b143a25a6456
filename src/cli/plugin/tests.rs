//! How a plug-in's options become flags and keys.

use clap::{Command, CommandFactory};
use serde_json::{Value, json};

use super::options::Options;
use crate::cli::config_file::ConfigFile;
use crate::cli::{Cli, read_all_keys};

fn program() -> Command {
    let mut program = Cli::command();
    program.build();
    program
}

fn options(options: Value) -> Options {
    serde_json::from_value(options).unwrap()
}

#[test]
fn a_property_becomes_the_flag_of_its_name_if_the_command_has_one() {
    let given = options(json!({
        "maxSurvivors": "0", "budget": " 50% ", "diff": "", "matrix": "", "noStore": "FALSE", "write": "true",
        "exclude": "*{Dto,Entity}, util/", "jvm-arg": "-Dlist=a,b  -Xss1m", "suppress": ["#a,b"],
        "version": "1", "plugin.version": "1", "skip": "false", "executable": "/bin/mutility",
    }));
    let expected = "--budget=50% --exclude=*{Dto,Entity} --exclude=util/ --jvm-arg=-Dlist=a,b --jvm-arg=-Xss1m \
                    --matrix --max-survivors=0 --suppress=#a,b";
    assert_eq!(given.flags(&program(), "run").unwrap().join(" "), expected);
    let error = options(json!({"matrix": "yes"})).flags(&program(), "run").unwrap_err();
    assert_eq!(error.cause(), "`matrix` takes true or false, not \"yes\"");
}

#[test]
fn a_later_option_replaces_a_key_and_a_misspelt_one_is_refused() {
    let (program, mut file) = (program(), ConfigFile::empty());
    options(json!({"matrix": "true", "failUnder": "80", "include": "a, b"})).set_all(&program, &mut file);
    options(json!({"matrix": "false", "write": "false", "budget": "1", "pluginVersion": "1"}))
        .set_rest(&program, &mut file);
    let keys = Vec::from_iter(file.entries.iter().map(|entry| format!("{} = {}", entry.key, entry.value)));
    assert_eq!(keys, ["fail-under = \"80\"", "include = [\"a\", \"b\"]", "matrix = false"]);
    read_all_keys(&file).unwrap().refuse_unknown(&program).unwrap();

    options(json!({"maxSurvivor": "0"})).set_rest(&program, &mut file);
    let error = read_all_keys(&file).unwrap().refuse_unknown(&program).unwrap_err();
    assert_eq!(error.to_string(), "the plug-in's options: unknown key `maxSurvivor`\nDid you mean `max-survivors`?");
}
