//! `mutility rank`.

mod common;

use std::io::Read;
use std::process::Stdio;

use common::{Ended, GAUGE, Project, SOURCE, files, id, mutant, mutants, saved_forms, selected, spliced};

#[test]
fn it_lists_every_mutant_best_first_with_no_jdk_and_writes_nothing() {
    let project = Project::sources();
    let before = project.snapshot("");
    let output = project.command("rank --format json").env_clear().output().unwrap();
    let result = Ended::from(output).exits(0).json();
    assert_eq!((&result["schema"], &result["summary"]["mutants"]), (&1.into(), &mutants(&result).len().into()));
    let utilities: Vec<f64> = mutants(&result).iter().map(|mutant| mutant["utility"].as_f64().unwrap()).collect();
    assert!(utilities.is_sorted_by(|a, b| a >= b) && utilities[0] <= 1.0);

    let boundary = mutant(&result, "age > 18");
    assert_eq!((&boundary["file"], &boundary["line"]), (&SOURCE.into(), &10.into()));
    assert_eq!((&boundary["method"], &boundary["original"]), (&"demo.Gauge#isAdult(int)".into(), &"age >= 18".into()));
    assert!(boundary.get("status").is_none());
    assert_eq!(project.snapshot(""), before);
}

#[test]
fn encodings_line_ends_and_tabs_give_the_same_mutants_on_the_same_lines() {
    let listing = |stored: &[u8]| -> Vec<String> {
        let project = Project::empty();
        project.write(SOURCE, stored);
        let line = |it: &serde_json::Value| format!("{} {} {} {}", it["id"], it["line"], it["operator"], it["utility"]);
        mutants(&project.json("rank")).iter().map(line).collect()
    };
    let plain = listing(GAUGE.as_bytes());
    assert!(plain.len() > 20);
    for (name, stored, _) in saved_forms().into_iter().filter(|(name, ..)| !name.starts_with("code")) {
        assert_eq!(listing(&stored), plain, "{name}");
    }
}

#[test]
fn offsets_splice_into_the_file_as_stored() {
    for (name, stored, encode) in saved_forms() {
        let project = Project::empty();
        project.write(SOURCE, &stored);
        let result = project.json("rank");
        for (number, mutant) in mutants(&result).iter().enumerate() {
            project.write(format!("spliced/{number}/Gauge.java"), spliced(&stored, mutant, encode));
        }
        let again = project.json("rank spliced --operators pit");
        assert_eq!(again["summary"]["skipped"], serde_json::json!([]), "{name}");
        assert_eq!(again["summary"]["files"], result["summary"]["mutants"], "{name}");
    }
}

#[test]
fn budgets_and_thresholds_select_a_prefix() {
    let project = Project::sources();
    let all = project.json("rank");
    let ids = selected(&all);
    assert_eq!(selected(&project.json("rank --budget 7")), ids[..7]);
    assert_eq!(selected(&project.json("rank --budget 10%")), ids[..ids.len().div_ceil(10)]);
    let threshold = &mutants(&all)[4]["utility"];
    let above = mutants(&all).iter().filter(|it| it["utility"].as_f64() >= threshold.as_f64()).count();
    assert_eq!(selected(&project.json(&format!("rank --min-utility {threshold}"))), ids[..above]);

    let text = project.mutility("rank --budget 7").exits(0).out;
    assert!(ids[..7].iter().all(|id| text.contains(id)) && !text.contains(ids[7]), "{text}");
}

#[test]
fn the_output_is_the_same_whatever_the_jobs() {
    let project = Project::example();
    let output =
        |jobs| project.mutility(&format!("rank examples/checkout --budget 10% --format json -j {jobs}")).exits(0);
    assert_eq!(output(1).out, output(4).out);
}

#[test]
fn one_file_of_a_project_keeps_its_ids_and_utilities() {
    let project = Project::example();
    let part = project.json("rank examples/checkout/src/main/java/shop/Pricing.java");
    assert_eq!(part["mutants"], project.json("rank examples/checkout --include Pricing")["mutants"]);
    let rest = project.json("rank examples/checkout --exclude Pricing");
    assert_eq!(mutants(&part).len() + mutants(&rest).len(), mutants(&project.json("rank examples/checkout")).len());
    assert!(mutants(&part).iter().all(|mutant| mutant["file"] == "src/main/java/shop/Pricing.java"));
}

#[test]
fn operators_and_filters_can_be_chosen() {
    let project = Project::empty();
    project.write(
        "A.java",
        "class A { void f(int n) { if (n < 0) throw new IllegalStateException(\"n: \" + (n + 1)); } }",
    );
    let usual = project.json("rank");
    assert!(usual["summary"]["filtered"]["exception-message"].as_u64() > Some(0));
    let unfiltered = project.json("rank --no-filter exception-message");
    assert_eq!(unfiltered["summary"]["filtered"]["exception-message"], 0);
    assert!(mutants(&unfiltered).len() > mutants(&usual).len());
    let pit = project.json("rank --operators pit");
    assert!((1..mutants(&usual).len()).contains(&mutants(&pit).len()));
    assert!(selected(&pit).iter().all(|id| selected(&usual).contains(id)));
}

#[test]
fn csv_can_carry_each_mutants_own_features() {
    let project = Project::example();
    let csv = project.mutility("rank examples/checkout --format csv --features").exits(0).out;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header: Vec<String> = reader.headers().unwrap().iter().map(String::from).collect();
    assert_eq!(header[11..], *mutility::features::names());

    let plan = mutility::Plan::new(&project.path("examples/checkout"), Default::default()).unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), plan.ranking().mutants.len());
    for (position, row) in rows.iter().enumerate().step_by(37) {
        assert_eq!(row[0], plan.ranking().mutants[position].mutant.id.to_string());
        let cell = |value: &f32| if value.is_nan() { String::new() } else { (value + 0.0).to_string() };
        let expected: Vec<_> = plan.ranking().feature_row(position).unwrap().iter().map(cell).collect();
        assert_eq!(row.iter().skip(11).collect::<Vec<_>>(), expected);
    }
    project.mutility("rank --features").refuses(2, "--features", "--format csv");
}

#[test]
fn a_file_with_syntax_errors_is_named_and_the_rest_are_ranked() {
    let project = Project::sources();
    let clean = project.json("rank");
    project.write("src/demo/Broken.java", "package demo;\n\nclass Broken { int f( { return 1 + ; }\n");
    let ended = project.mutility("rank --format json").exits(0).warns("skipped src/demo/Broken.java").warns("line 3");
    assert_eq!(ended.json()["mutants"], clean["mutants"]);
    assert_eq!(ended.json()["summary"]["skipped"][0]["file"], "src/demo/Broken.java");
    project.mutility("rank").exits(0).prints("Skipped     src/demo/Broken.java");
    project.mutility("rank src/demo/Broken.java").refuses(2, "Broken.java", "syntax");
}

#[test]
fn each_file_past_a_limit_is_named_with_it_and_the_rest_are_ranked() {
    let project = Project::sources();
    let clean = project.json("rank");
    let files = [
        ("Large", " ".repeat(16 << 20), "is larger than 16 MiB"),
        ("Deep", format!("a = {}a;", "~".repeat(20_000)), "line 2: code is nested more than 20000 levels deep"),
        ("Nested", "{".repeat(500) + &"}".repeat(500), "line 2: blocks and lambdas are nested more than 500 deep"),
        ("Long", "a = a / 2 - a % 3;".repeat(14_000), "line 2: Long#f(int) has more than 200000 mutants"),
    ];
    for (name, code, _) in &files {
        project.write(format!("src/{name}.java"), format!("class {name} {{\n void f(int a) {{ {code} }} }}"));
    }
    let ended = project.mutility("rank --format json").exits(0);
    assert_eq!(ended.json()["mutants"], clean["mutants"]);
    assert_eq!(ended.json()["summary"]["skipped"].as_array().unwrap().len(), files.len());
    for (name, _, reason) in files {
        let skipped = format!("skipped src/{name}.java");
        assert!(ended.err.lines().any(|line| line.contains(&skipped) && line.contains(reason)), "{}", ended.err);
    }
}

#[test]
fn every_file_of_awkward_syntax_is_ranked_or_named_as_skipped() {
    let (project, folder) = (Project::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/java-syntax"));
    let files = files(folder.as_ref());
    assert!(files.len() > 40);
    for file in &files {
        // A class of its own gives each file a mutant, and so shows that the file was read.
        let name = file.file_stem().unwrap().display();
        let probe = format!("\nclass Probe_{name} {{ int next(int n) {{ return n + 1; }} }}\n");
        project.write(file.file_name().unwrap(), [std::fs::read(file).unwrap(), probe.into_bytes()].concat());
    }
    let summary = &project.json("rank")["summary"];
    assert_eq!(summary["files"].as_u64().unwrap() as usize + summary["skipped"].as_array().unwrap().len(), files.len());
}

#[test]
fn a_folder_without_sources_and_a_wrong_path_are_refused() {
    let project = Project::empty();
    project.mutility("rank").refuses(2, "no Java sources", "--sources");
    project.mutility("run").refuses(2, "no Java sources", "--sources");
    project.mutility("rank nowhere").refuses(2, "nowhere", "Check the path");
}

#[test]
fn a_damaged_or_missing_model_is_refused() {
    let project = Project::sources();
    project.write("damaged.model", "{\"not\": \"a model\"");
    project.mutility("rank --model damaged.model").refuses(2, "damaged.model", "train");
    project.mutility("rank --model missing.model").refuses(2, "missing.model", "path");
}

#[test]
fn text_is_coloured_only_when_that_is_wanted() {
    let project = Project::sources();
    let coloured = |variables: &[&str]| {
        let output = project.command("rank").envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
        Ended::from(output).exits(0).out.contains('\x1b')
    };
    assert!(!coloured(&[]) && coloured(&["CLICOLOR_FORCE"]) && !coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let project = Project::empty();
    let methods: String =
        (0..400).map(|n| format!("int f{n}(int a, int b) {{ return a < b ? a + {n} : b; }}\n")).collect();
    project.write("Big.java", format!("class Big {{\n{methods}}}"));
    for format in ["text --top all", "json", "csv"] {
        let mut command = project.command(&format!("rank --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let messages = Ended::from(child.wait_with_output().unwrap()).exits(0).err;
        assert!(messages.lines().all(|line| line.contains("without history")), "{messages}");
    }
}

#[test]
fn several_formats_come_from_one_command() {
    let project = Project::sources();
    let ended = project.mutility("rank --format json=a.json --format csv=a.csv").exits(0).prints("Summary");
    let result = serde_json::from_slice(&project.read("a.json")).unwrap();
    ended.prints(id(&mutants(&result)[0]));
    assert_eq!(project.mutility("rank --format csv --output b.csv").exits(0).out, "");
    assert_eq!(project.read("a.csv"), project.read("b.csv"));
}
