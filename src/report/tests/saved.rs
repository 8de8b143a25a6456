//! Results and accepted lists as earlier versions wrote them, and as editors and shells save them.

use std::fs;

use serde_json::Value;

use super::written;
use crate::execute::Status;
use crate::report::{Accepted, Report};
use crate::samples;

const SURVIVOR: &str = "39c26eaff7a60cb1";

fn last_run() -> Report {
    Report::load(&samples::path("run-1")).unwrap().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_samples_of_a_run_and_of_its_shards_are_read_and_agree() {
    let (dir, run) = (tempfile::tempdir().unwrap(), last_run());
    let [survivor] = run.undetected()[..] else { panic!("one mutant survives") };
    assert_eq!((&*survivor.id.to_string(), survivor.file, survivor.line), (SURVIVOR, "src/shop/Price.java", 6));
    assert_eq!((survivor.original, survivor.replacement), ("cents > 100", "cents >= 100"));
    assert_eq!(run.mutants().filter(|row| row.status() == Some(Status::Killed)).count(), 6);

    // PowerShell's `>` writes UTF-16.
    let [first, second] = ["run-1/shard-1.json", "run-1/shard-2.json"].map(samples::path);
    let resaved = dir.path().join("2.json");
    fs::write(&resaved, utf16(&fs::read_to_string(&second).unwrap().replace('\n', "\r\n"))).unwrap();
    let json = |report: &Report| written(|out| report.write_json(out));
    for second in [second, resaved] {
        assert_eq!(json(&Report::merge(&[first.clone(), second]).unwrap()), json(&run));
    }
}

#[test]
fn json_still_has_every_field_of_the_sample() {
    let sample: Value = serde_json::from_slice(&fs::read(samples::path("run-1/shard-2.json")).unwrap()).unwrap();
    let report: Report = serde_json::from_value(sample["merge"].clone()).unwrap();
    let now: Value = serde_json::from_str(&written(|out| report.write_json(out))).unwrap();
    for part in ["/summary", "/tests/0", "/mutants/0", "/mutants/5"] {
        for (key, value) in sample.pointer(part).unwrap().as_object().unwrap() {
            assert_eq!(&now.pointer(part).unwrap()[key], value, "{part}/{key}");
        }
    }
}

#[test]
fn the_sample_of_a_run_is_compared_with_a_checkout_by_its_sources() {
    let (dir, run) = (tempfile::tempdir().unwrap(), last_run());
    let (source, file) = (&run.sources[0], dir.path().join(run.sources[0].path()));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    for (text, changed) in [(source.text(), None), ("class Price {}", Some(source.path()))] {
        fs::write(&file, text).unwrap();
        assert_eq!(run.changed_file(dir.path(), dir.path()).as_deref(), changed);
    }
}

#[test]
fn the_sample_of_an_accepted_list_is_read() {
    let mut run = last_run();
    run.accept(&Accepted::load(&samples::path("accepted-1.txt")).unwrap());
    assert_eq!(Vec::from_iter(run.mutants().filter(|row| row.accepted).map(|row| row.id.to_string())), [SURVIVOR]);
}

#[test]
fn adding_to_an_accepted_list_leaves_its_bytes_as_they_were() {
    let (dir, run) = (tempfile::tempdir().unwrap(), last_run());
    let (file, shift_jis) = (dir.path().join("list.txt"), b"# \x93\xfa\x96\x7b\n".to_vec());
    for before in [utf16("# Größe\r\n"), "\u{feff}# Größe\n".into(), shift_jis] {
        fs::write(&file, &before).unwrap();
        let mut list = Accepted::load(&file).unwrap();
        list.add(run.undetected(), Some("5 €"));
        list.save(&file).unwrap();
        assert!(fs::read(&file).unwrap().starts_with(&before));
        assert_eq!(Accepted::load(&file).unwrap().ids(), [SURVIVOR.parse().unwrap()].into_iter().collect());
    }
}
