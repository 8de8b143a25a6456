//! Makes suggestions for the file of a real fault, on its fixed version without the tests that reveal it. A suggested test
//! reveals the fault if it fails once that is put back.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use mutility::corpus::{self, Fault, Materials, Release, Series};
use mutility::java::{Field, Kind, SourceFile, Tree};

use super::program::{Program, items, remembered, text};
use super::{Result, test_for};

/// The tests of these run quickly. None of them was used to develop `suggest`.
const LIBRARIES: [&str; 4] = ["commons-csv", "commons-text", "commons-validator", "commons-collections4"];
/// A file with more mutants than this takes too long.
const MOST_MUTANTS: usize = 350;
/// How many gaps each order takes.
const GAPS: usize = 8;

/// Takes `count` faults, evenly spaced through those that are small enough.
pub(super) fn measure(mutility: &Path, data: &Path, count: usize) -> Result<()> {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let (all, releases) = (Series::read_all(&dir)?, corpus::load(&dir)?);
    let releases = releases.iter().filter(|release| LIBRARIES.contains(&&*release.library.artifact));
    let faults = releases.flat_map(|release| release.faults.iter().map(move |fault| (release, fault)));
    let faults =
        Vec::from_iter(faults.filter(|(_, fault)| fault.sampled_to == u64::MAX && fault.mutants.len() <= MOST_MUTANTS));
    let count = count.min(faults.len());
    println!(
        "| Fault | Tests of each order | Revealed in mutility's order | In a random order | By any of the tests |\n|---|---:|---|---|---|"
    );
    for at in (0..count).map(|part| (2 * part + 1) * faults.len() / (2 * count)) {
        let (release, fault) = faults[at];
        let series = all.iter().find(|series| series.library() == release.library).ok_or("not in the manifest")?;
        match remembered(&data.join(format!("fault-{at}.row")), || one(mutility, series, release, fault)) {
            Ok(row) => {
                println!("| {} {} | {row} |", release.name(), fault.method.rsplit('.').next().unwrap_or_default())
            }
            Err(error) => eprintln!("{}: {error}", fault.method),
        }
    }
    Ok(())
}

fn one(mutility: &Path, series: &Series, release: &Release, fault: &Fault) -> Result<String> {
    let dir = tempfile::tempdir()?;
    let (build, _) = corpus::unpack(series, release, fault, &dir.path().canonicalize()?)?;
    let (file, materials) = (build.root.join(&fault.file), Materials::fetch(release)?);
    let faulty = fs::read(&file)?;
    fs::write(&file, materials.sources().iter().find(|it| it.path() == fault.file).ok_or("no such source")?.text())?;
    let triggers = Vec::from_iter(fault.tests.iter().filter(|test| test.trigger).map(|test| &*test.name));
    triggers.iter().try_for_each(|name| remove_test(&build.tests[0], name))?;

    let mut program = Program::new(mutility, &build.root, &[]);
    let class = |name: &str| name.split(['#', '$']).next().unwrap_or_default().to_owned();
    let classes = BTreeSet::from_iter(fault.tests.iter().map(|test| format!("--include-test={}", class(&test.name))));
    let paths = [
        ("sources", build.sources[0].clone().into_os_string()),
        ("tests", build.tests[0].clone().into()),
        ("classpath", env::join_paths(&build.classpath)?),
    ];
    program.flags.extend(paths.map(|(flag, path)| format!("--{flag}={}", path.display())).into_iter().chain(classes));
    program.flags.extend(build.javac_args.iter().map(|word| format!("--javac-arg={word}")));
    program.flags.extend(build.jvm_args.iter().map(|word| format!("--jvm-arg={word}")));
    program.flags.extend([
        format!("--include={}", fault.file),
        "--encoding=UTF-8".to_owned(),
        "--allow-failing-tests".to_owned(),
    ]);

    let run = program.json("run --no-store --format json")?.0;
    if items(&run["tests"]).iter().any(|test| triggers.contains(&text(&test["name"]))) {
        return Err("a trigger is inherited, and could not be removed".into());
    }
    let mut firsts = Vec::from_iter(items(&run["mutants"]).iter().filter(|it| it["gap"] == it["id"]));
    firsts.sort_by_key(|it| (!it["minor"].is_null(), it["priority"].as_u64()));
    let ranked = Vec::from_iter(firsts.iter().map(|it| text(&it["id"])));
    // Ids are hashes, so their order is a random one.
    let random = Vec::from_iter(BTreeSet::from_iter(ranked.iter().copied()));
    let orders = [ranked, random].map(|order| Vec::from_iter(order.into_iter().take(GAPS)));
    let named = String::from_iter(BTreeSet::from_iter(orders.concat()).iter().map(|id| format!(" --mutant {id}")));
    let found = program.json(&format!("suggest --write --format json{named}"))?.0;

    let tests = orders.map(|order| {
        let mut seen = BTreeSet::new();
        Vec::from_iter(order.iter().filter_map(|id| test_for(&found, id)).filter(|name| seen.insert(*name)))
    });
    fs::write(&file, faulty)?;
    let after = program.json("run --no-store --budget 1 --format json")?.0;
    let fails =
        |name: &&str| items(&after["tests"]).iter().any(|test| test["name"] == *name && test["failing"] == true);
    let (same, word) = (tests[0].len().min(tests[1].len()), |is: bool| if is { "yes" } else { "no" });
    let [ours, theirs] = [0, 1].map(|order| word(tests[order][..same].iter().any(fails)));
    Ok(format!("{same} | {ours} | {theirs} | {}", word(tests.concat().iter().any(fails))))
}

/// Takes the test `a.BTest#name` out of its file in the folder `tests`.
fn remove_test(tests: &Path, name: &str) -> Result<()> {
    let (class, method) = name.split_once('#').ok_or("a trigger is a whole class")?;
    let file = tests.join(class.split('$').next().unwrap_or(class).replace('.', "/") + ".java");
    let source = SourceFile::from_text("T.java", fs::read_to_string(&file)?);
    let tree = Tree::parse(&source)?;
    let mut methods = tree.root(&source).descendants().filter(|node| node.kind() == Kind::MethodDeclaration);
    let test = methods.find(|it| it.field(Field::Name).is_some_and(|it| it.text() == method));
    Ok(test.map_or(Ok(()), |test| fs::write(&file, source.spliced(test.span(), "")))?)
}
