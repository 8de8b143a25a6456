//! Mutants of awkward code, given to the real javac.

use std::fs;
use std::process::Command;

use super::{HAZARDS, config, edit, file, generated};

#[test]
fn every_mutant_compiles_both_spliced_and_behind_a_switch() {
    let (imports, classes) = HAZARDS.split_once("\n\n").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut names = Vec::new();
    for class in classes.split("\n\n") {
        let source = file(&format!("{imports}\n{class}\n"));
        for mutant in generated(&source, &config(&["classic"], &["arid", "equivalent", "duplicate"])).mutants {
            let original = &source.text()[mutant.span.range()];
            let woven =
                mutant.keeps_type.then(|| format!("(Thread.interrupted() ? ({}) : ({original}))", mutant.replacement));
            for replacement in std::iter::once(mutant.replacement.to_string()).chain(woven) {
                let name = format!("M{}.java", names.len());
                let text = format!("package m{}; {}", names.len(), source.spliced(mutant.span, &replacement));
                fs::write(folder.path().join(&name), text).unwrap();
                names.push((name, format!("{} in {}: {replacement}", edit(&source, &mutant), mutant.method)));
            }
        }
    }
    assert!(names.len() > 500, "only {} programs", names.len());
    let output = Command::new("javac")
        .current_dir(folder.path())
        .args(["-J-XX:TieredStopAtLevel=1", "-XDshould-stop.ifError=FLOW", "-proc:none", "-nowarn", "-d", "."])
        .args(names.iter().map(|(name, _)| name))
        .output()
        .expect("javac is on the PATH");
    let errors = String::from_utf8_lossy(&output.stderr);
    let failed: Vec<_> = names.iter().filter(|(name, _)| errors.contains(name)).collect();
    assert!(output.status.success(), "{failed:#?}\n{errors}");
}
