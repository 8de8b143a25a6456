//! `mutility corpus`.

mod common;

use std::fs;
use std::path::Path;

use common::Project;
use mutility::corpus::{self, Materials, Split};
use serde_json::Value;

const MANIFEST: &str = "[[library]]\ngroup = 'commons-cli'\nartifact = 'commons-cli'\nversions = ['1.3', '1.3.1']\n";
const STORED: &str = "corpus/commons-cli-1.3.1.json.zst";

#[test]
fn it_finds_the_fault_that_a_real_release_fixed_and_does_not_mine_it_twice() {
    let project = Project::empty();
    project.write("corpus/libraries.toml", MANIFEST);
    project.mutility("corpus mine").exits(0).warns("Stored commons-cli 1.3.1: 1 fault");
    project.mutility("corpus list --faults").exits(0).prints("Options#getMatchingOptions(String) (1 of");

    let release = corpus::load(&project.path("corpus")).unwrap().remove(0);
    let fault = &release.faults[0];
    let trigger = fault.tests.iter().position(|test| test.trigger).unwrap();
    assert_eq!(fault.tests[trigger].name, "org.apache.commons.cli.bug.BugCLI252Test#testExactOptionNameMatch");
    assert!(fault.tests[trigger].new && !fault.tests[0].new);
    assert!(fault.mutants.iter().any(|row| row.killed_by.contains(&(trigger as u32))));
    assert!(fault.mutants.iter().any(|row| row.killed_by.len() > 100), "the whole row is recorded");
    let faulty = Materials::fetch(&release).unwrap().faulty_source(fault).unwrap();
    assert!(!faulty.text().contains("return Collections.singletonList(opt);"));
    let shown =
        project.mutility("corpus show commons-cli-1.3.1-1").exits(0).prints("testExactOptionNameMatch (new)").out;
    assert!(shown.lines().any(|line| line.starts_with('+') && line.contains("singletonList(opt)")), "{shown}");
    project.mutility("corpus show commons-cli-1.3").refuses(2, "has no fault of", "Name a library");

    let before = project.snapshot("corpus");
    project.mutility("corpus extend").exits(0);
    project.mutility("corpus mine").exits(0);
    assert_eq!(project.snapshot("corpus"), before);

    project.mutility("corpus localize --effort 0 --jobs 1").exits(0);
    let stored = zstd::decode_all(&project.read("corpus/localization/commons-cli-1.3.1-1.json.zst")[..]).unwrap();
    let solved = &serde_json::from_slice::<Value>(&stored).unwrap()["release"];
    let methods = solved["evidence"]["methods"].as_array().unwrap();
    assert_eq!(methods[solved["methods"][0].as_u64().unwrap() as usize]["name"], *fault.method);
    assert!(methods.iter().any(|method| method["name"].as_str().unwrap().contains("DefaultParser#parse")));
    assert_eq!(solved["defects"][0]["omission"], true);
    let before = project.snapshot("corpus");
    project.mutility("corpus localize").exits(0);
    assert_eq!(project.snapshot("corpus"), before);

    project.mutility("corpus compare --stored").refuses(2, "holds no comparison", "without --stored");
    let table = project.mutility("corpus compare").exits(0).prints("Compared on 1 of 1 fault.").out;
    let made = |set: &str| -> f64 {
        table.lines().find_map(|line| line.strip_prefix(set)?.split_whitespace().next()?.parse().ok()).unwrap()
    };
    assert!(0.0 < made("pit ") && made("pit ") < made("classic ") && made("classic ") < made("all "), "{table}");
    let before = project.snapshot("corpus");
    assert_eq!(project.mutility("corpus compare").exits(0).out, table);
    assert_eq!(project.snapshot("corpus"), before);
}

#[test]
fn a_release_that_is_mined_late_adds_no_fault_to_a_class_that_a_later_one_has_filled() {
    let shipped = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(STORED)).unwrap();
    let mut later: Value = serde_json::from_slice(&zstd::decode_all(&shipped[..]).unwrap()).unwrap();
    later["release"]["version"] = "1.4".into();
    later["release"]["faults"] = vec![later["release"]["faults"][0].clone(); 5].into();
    let project = Project::empty();
    project.write("corpus/libraries.toml", MANIFEST.replace("'1.3.1'", "'1.3.1', '1.4'"));
    project.write("corpus/commons-cli-1.4.json.zst", zstd::encode_all(later.to_string().as_bytes(), 0).unwrap());
    project.mutility("corpus mine").exits(0).warns("1.3.1: 0 faults").warns("the class has five faults already");
}

#[test]
fn bad_manifests_and_corpus_files_are_refused() {
    let project = Project::empty();
    project.mutility("corpus list").refuses(2, "there is no corpus", "--corpus");
    project.mutility("corpus mine").refuses(2, "no libraries.toml", "--git");
    project.write("corpus/libraries.toml", MANIFEST.replace("versions", "version"));
    project.mutility("corpus mine").refuses(2, "unknown field `version`", "list of `versions`");
    project.write("corpus/libraries.toml", MANIFEST);
    project.mutility("corpus mine commons-clj").refuses(2, "has no library commons-clj", "check the name");
    project.write(STORED, "not compressed");
    project.mutility("corpus list").refuses(2, "is damaged", "delete it");
    project.write(STORED, zstd::encode_all(&br#"{"format": 3, "runner": "", "release": 0}"#[..], 0).unwrap());
    project.mutility("corpus list").refuses(2, "has corpus format 3", "Upgrade");
}

#[test]
fn the_shipped_corpus_has_enough_faults_on_both_sides_of_the_split() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let releases = corpus::load(&folder).unwrap();
    let mut libraries = std::collections::BTreeMap::new();
    for release in releases.iter().filter(|release| !release.faults.is_empty()) {
        *libraries.entry(&release.library).or_insert(0) += release.faults.len();
        assert!(release.faults.iter().all(|fault| fault.tests.iter().any(|test| test.trigger)));
    }
    let all: usize = libraries.values().sum();
    assert!(libraries.len() >= 15 && all >= 400 && libraries.values().all(|&it| 5 * it <= all), "{libraries:?}");
    assert!(fs::read_dir(folder.join("localization")).unwrap().count() >= 200);
    let wholes = releases.iter().filter_map(|release| corpus::Whole::stored(&folder, release).unwrap());
    let with_matrix: std::collections::BTreeSet<_> = wholes.map(|whole| whole.library).collect();
    assert!(with_matrix.iter().eq(libraries.keys().copied()), "{with_matrix:?}");
    // The split is for good.
    let side = |name: &str| libraries.keys().find(|library| library.artifact == name).unwrap().split();
    assert_eq!([side("commons-csv"), side("commons-validator")], [Split::Development, Split::HoldOut]);
}
