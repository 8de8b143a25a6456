//! The extension's sources, and reading Maven's output.

use std::env;

use super::{extension, extensions_in, failure};
use crate::Stop;
use crate::project::{Jdk, paths};

#[test]
fn the_extension_compiles_without_a_warning() {
    let (dir, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let maven = paths::program("mvn", env::var_os("PATH").as_deref()).unwrap();
    let home = extension::home(&maven, dir.path(), &stop).unwrap();
    // Those two are about Maven's jars and the age of Java 8, not about our code.
    let lint = ["-Xlint:all,-path,-options", "-Werror"];
    extension::compile(&home, dir.path(), &lint, &Jdk::find().unwrap(), &stop).unwrap();
}

#[test]
fn a_failure_is_quoted_without_repeats_or_advice() {
    let output = "[INFO] Building\n[ERROR] A.java:[1,2] bad\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal\n\
        [ERROR] A.java:[1,2] bad\n[ERROR] last -> [Help 1]\n[ERROR] \n[ERROR] To see the full stack trace, re-run\n";
    assert_eq!(failure(output), "  A.java:[1,2] bad\n  Failed to execute goal\n  last");
    let crash = "[ERROR] An API incompatibility\n[ERROR] ---------------------------\n[ERROR] urls[0] = file:/a.jar\n";
    assert_eq!(failure(crash), "  An API incompatibility");
    assert_eq!(failure("Unrecognized option: --x\n"), "  Unrecognized option: --x");
}

#[test]
fn the_users_extensions_are_the_last_that_no_comment_hides() {
    let found = [
        "-B\n-Dmaven.ext.class.path=my tools/a.jar\n# -Dmaven.ext.class.path=old.jar",
        "-Dmaven.ext.class.path=old.jar -Dmaven.ext.class.path='a.jar:b.jar' -Xmx1g",
        "-Xmx1g",
    ];
    assert_eq!(found.map(extensions_in), [Some("my tools/a.jar".into()), Some("a.jar:b.jar".into()), None]);
}
