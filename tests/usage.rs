//! Flags, `mutility.toml`, help and the standard streams, which all commands share.

mod common;

use std::process::Command;

use common::{Ended, Project, mutants, selected};

#[test]
fn bad_flags_are_refused_before_any_work() {
    // There are no sources here: a flag that was checked late would meet that error first.
    let project = Project::empty();
    project.write("folder/file", "");
    let cases = [
        ("run --budget 0", "budget `0`", "10%"),
        ("run --budget 150%", "more than 100%", "10%"),
        ("run --budget ten", "budget `ten`", "10%"),
        ("run --budget -5", "negative", "10%"),
        ("rank --budget 5m", "is a time", "count"),
        ("run --min-utility 90", "from 0 to 1", "0.9"),
        ("run --jobs 0", "jobs", "from 1"),
        ("run --fail-under 101", "from 0 to 100", "80"),
        ("run --fail-under NaN", "from 0 to 100", "80"),
        ("run --max-survivors -1", "`-1`", "whole number"),
        ("run --top some", "`some`", "all"),
        ("run --operators pti", "unknown operator `pti`", "pit"),
        ("run --no-filter loging", "unknown filter", "logging"),
        ("run --encoding klingon", "klingon", "UTF-8"),
        ("run --format yaml", "unknown format `yaml`", "text, json, csv"),
        ("run --format json=", "names no file", "standard output"),
        ("run --format json --format csv", "same place", "its own file"),
        ("run --format json=a --format csv=./a", "several formats", "its own file"),
        ("run --format json=a --output b", "--output", "Leave it out"),
        ("run --output nowhere/a.txt", "cannot write nowhere/a.txt", "folder that exists"),
        ("run --format json=folder", "cannot write folder", "Name a file"),
        ("run --output Gauge.java", "overwritten", "not Java source"),
    ];
    for (words, cause, remedy) in cases {
        project.mutility(words).refuses(2, cause, remedy);
    }
    project.mutility("run --bugdet 5").exits(2).warns("--budget");
    project.mutility("run --budget 5 --mutant 12ab").exits(2).warns("cannot be used with");
    assert_eq!(project.snapshot("").len(), 1, "checking an output must leave no file");
}

#[test]
fn a_refused_command_leaves_an_earlier_output_as_it_was() {
    let project = Project::sources();
    project.write("result.json", "earlier");
    project.mutility("run --output result.json --state-dir result.json/state").refuses(
        2,
        "cannot write",
        "--state-dir",
    );
    assert_eq!(project.read("result.json"), b"earlier");
}

#[test]
fn the_configuration_sets_what_flags_do_not() {
    let project = Project::sources();
    let by_flags = project.json("rank --budget 3 --operators pit --seed 7");
    project.write("mutility.toml", "budget = 3\noperators = ['pit']\nseed = 7\nfail_under = 80.5\nmatrix = true\n");
    assert_eq!(project.json("rank"), by_flags);
    assert_eq!(selected(&project.json("rank --budget 5")).len(), 5);
    assert!(mutants(&project.json("rank --operators classic")).len() > mutants(&by_flags).len());
}

#[test]
fn paths_in_the_configuration_count_from_its_folder() {
    let project = Project::empty();
    project.write("app/code/A.java", common::GAUGE);
    project.write("app/other/B.java", common::GAUGE);
    project.write("app/mutility.toml", "sources = 'code'\nformat = ['json', 'csv=a.csv']\noutput = 'a.json'\n");
    assert_eq!(project.mutility("rank app").exits(0).out, "");
    let result = serde_json::from_slice(&project.read("app/a.json")).unwrap();
    assert!(mutants(&result).iter().all(|mutant| mutant["file"] == "code/A.java"));
    assert!(project.read("app/a.csv").starts_with(b"id,"));
    project.mutility("rank app --format text").exits(0).prints("Summary");
}

#[test]
fn a_configured_time_is_for_run_only_and_yields_to_a_named_mutant() {
    let project = Project::sources();
    project.write("mutility.toml", "budget = '5m'");
    let result = project.json("rank");
    assert_eq!(selected(&result).len(), mutants(&result).len());
    project.mutility("run --mutant 0123456789abcdef").refuses(2, "no mutant has the id", "rank");
}

#[test]
fn the_configuration_is_read_as_editors_save_it() {
    let (project, text) = (Project::sources(), "# Größe\r\nbudget = 2\r\n");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for stored in [format!("\u{feff}{text}").into_bytes(), text.chars().map(|c| c as u8).collect(), utf16] {
        project.write("mutility.toml", stored);
        assert_eq!(selected(&project.json("rank")).len(), 2);
    }
}

#[test]
fn the_configuration_is_found_in_any_letter_case_and_a_guess_at_its_encoding_is_told() {
    let project = Project::sources();
    project.write("Mutility.TOML", b"# Gr\xf6\xdfe\nbudget = 2\nexclude = 'Gr\xf6\xdfe*'\n");
    let ended = project.mutility("rank --format json").exits(0).warns("Mutility.TOML:3: the file is not UTF-8");
    assert_eq!(selected(&ended.warns("Größe*").json()).len(), 2);
    project.write("Mutility.TOML", Vec::from_iter("budget = 2".encode_utf16().flat_map(u16::to_le_bytes)));
    project.mutility("rank").refuses(2, "UTF-16 without a byte-order mark", "UTF-8");
}

#[test]
fn a_mistake_in_the_configuration_is_named_with_its_line() {
    let project = Project::sources();
    let cases = [
        ("bugdet = 5", "unknown key `bugdet`", "Did you mean `budget`?"),
        ("Max_Survivor = 5", "unknown key", "Did you mean `max-survivors`?"),
        ("zzz = 5", "unknown key", "run --help"),
        ("mutant = '12ab'", "unknown key", "command line"),
        ("[run]\nbudget = 5", "unknown key `run`", "no heading"),
        ("budget = 10%", "not valid TOML", "quotes"),
        ("budget\u{a0}= 5", "budget<no-break space>= 5", "quotes"),
        ("budget = '150%'", "more than 100%", "10%"),
        ("budget = [1, 2]", "takes one text or number", "--budget"),
        ("fail-under = 200", "from 0 to 100", "80"),
        ("matrix = 'yes'", "true or false", "--matrix"),
        ("seed = -1", "not a value for `seed`", "--seed"),
        ("min_utility = 0.1", "twice", "Keep one"),
        ("completeness = '80%'", "cannot be used with `min-utility`", "Keep one"),
        ("level = 'class'", "not a value for `level`", "--level"),
        ("model = ''", "the path is empty", "Name a file"),
    ];
    for (line, cause, remedy) in cases {
        project.write("mutility.toml", format!("min-utility = 0\n{line}\n"));
        project.mutility("rank").warns("mutility.toml:2: ").refuses(2, cause, remedy);
    }
}

#[test]
fn suggested_commands_repeat_the_flags_that_matter_but_no_secret() {
    let ended =
        Project::sources().mutility("rank src --operators pit --include G* --build-arg -Pci --jvm-arg -Dtoken=secret");
    let ended = ended.exits(0).prints("mutility run src --operators pit --include 'G*' --build-arg -Pci --budget 10%");
    assert!(!ended.out.contains("secret"));
}

#[test]
fn a_mistyped_command_flag_or_value_suggests_the_right_one() {
    let cases = [
        ("localise", "'localize'"),
        ("operators lern", "'learn'"),
        ("run --max-survivor 0", "'--max-survivors'"),
        ("--budget 10% run", "'run --budget'"),
        ("localize --level metod", "'method'"),
        ("completions bsh", "'bash'"),
    ];
    for (words, suggestion) in cases {
        let Ended { err, .. } = Project::empty().mutility(words).exits(2);
        assert!(err.lines().any(|line| line.contains("tip: ") && line.contains(suggestion)), "{err}");
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let project = Project::empty();
    project.write("script", project.mutility("completions bash").exits(0).out);
    for (words, completed) in [("loc", "localize\n"), ("run --bud", "--budget\n"), ("operators le", "learn\n")] {
        let press_tab = format!(
            "source ./script; COMP_WORDS=(mutility {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _mutility mutility ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        let output = Command::new("bash").args(["-c", &press_tab]).current_dir(project.path("")).output().unwrap();
        assert_eq!(Ended::from(output).exits(0).out, completed);
    }
    for shell in ["zsh", "fish", "elvish", "PowerShell"] {
        project.mutility(&format!("completions {shell}")).exits(0).prints("max-survivors");
    }
}

#[test]
fn every_page_that_the_man_page_names_is_written() {
    let project = Project::empty();
    let first = project.mutility("man").exits(0).prints(".TH mutility 1").out.replace("\\-", "-");
    project.mutility("man --output share/man1").exits(0);
    let named: Vec<_> = first.lines().filter_map(|line| line.strip_suffix("(1)")).collect();
    assert!(named.contains(&"mutility-run"), "{first}");
    for page in named.into_iter().chain(["mutility", "mutility-operators-learn"]) {
        assert!(String::from_utf8_lossy(&project.read(&format!("share/man1/{page}.1"))).contains("Example"), "{page}");
    }
    project.mutility("man --output share/man1/mutility.1").refuses(2, "cannot write to share/man1/mutility.1", "path");
}

#[test]
fn closed_pipes_change_no_exit_code() {
    let project = Project::sources();
    let succeeding = ["--help", "completions zsh", "man", "operators list", "rank"].map(|words| (words, 0));
    for (words, code) in succeeding.into_iter().chain([("rank nowhere", 2), ("rank --nothing", 2)]) {
        let (_, closed) = std::io::pipe().unwrap();
        let status = project.command(words).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(code), "{words}");
    }
}

#[test]
fn help_and_errors_are_coloured_only_when_that_is_wanted() {
    let project = Project::sources();
    for words in ["--help", "rank --nothing", "rank nowhere", "operators list"] {
        let coloured = |variables: &[&str]| {
            let output = project.command(words).envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
            [output.stdout, output.stderr].concat().contains(&0x1b)
        };
        assert!(!coloured(&[]) && coloured(&["CLICOLOR_FORCE"]), "{words}");
        assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{words}");
    }
}

#[test]
fn commands_that_need_a_corpus_say_that_none_is_installed() {
    let project = Project::empty();
    for words in ["eval", "eval --localize", "train --corpus corpus -o m", "corpus list", "corpus mine commons-cli"] {
        project.mutility(words).refuses(2, "in corpus", "repository, not with the program");
    }
}
