//! Mutants of awkward code, given to the real javac.

use std::fs;
use std::process::Command;

use super::{Config, HAZARDS, config, edit, file, generated};

#[test]
fn every_mutant_compiles_both_spliced_and_behind_a_switch() {
    let (programs, failed) = compile(&config(&["classic", "mix-ups"], &["arid", "equivalent", "duplicate"]), 1);
    assert!(programs > 500, "only {programs} programs");
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn nearly_all_learned_mutants_compile_even_in_awkward_code() {
    let (programs, failed) = compile(&config(&["learned"], &[]), 4);
    assert!(programs > 300, "only {programs} programs");
    assert!(20 * failed.len() < programs, "{} of {programs}: {failed:#?}", failed.len());
}

/// Compiles every `step`th mutant. Gives the number of programs, and the error of each that fails.
fn compile(config: &Config, step: usize) -> (usize, Vec<String>) {
    let (imports, classes) = HAZARDS.split_once("\n\n").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut names = Vec::new();
    for class in classes.split("\n\n") {
        let source = file(&format!("{imports}\n{class}\n"));
        for mutant in generated(&source, config).mutants.into_iter().step_by(step) {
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
    let output = Command::new("javac")
        .current_dir(folder.path())
        .args([
            "-J-XX:TieredStopAtLevel=1",
            "-XDshould-stop.ifError=FLOW",
            "-proc:none",
            "-nowarn",
            "-Xmaxerrs",
            "9999",
            "-d",
            ".",
        ])
        .args(names.iter().map(|(name, _)| name))
        .output()
        .expect("javac is on the PATH");
    let errors = String::from_utf8_lossy(&output.stderr);
    let error =
        |(name, what): &(String, String)| Some(format!("{what}: {}", errors.lines().find(|it| it.starts_with(name))?));
    let failed: Vec<String> = names.iter().filter_map(error).collect();
    assert_eq!(output.status.success(), failed.is_empty(), "{errors}");
    // A syntax error would stop javac before it looks at types.
    assert!(
        !errors.contains("expected\n") && !errors.contains("illegal start") && !errors.contains("not a statement"),
        "{errors}"
    );
    (names.len(), failed)
}
