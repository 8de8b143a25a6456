use std::fs;
use std::os::unix::fs::symlink;
use std::sync::Arc;

use super::{Contents, Scratch};
use crate::project::Project;

#[test]
fn tidying_does_not_follow_a_link_that_a_mutant_put_in_a_folders_place() {
    let dir = tempfile::tempdir().unwrap();
    let top = dir.path().canonicalize().unwrap();
    for file in ["shop/data/prices.csv", "home/prices.csv", "home/notes"] {
        fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
        fs::write(top.join(file), file).unwrap();
    }
    let (root, state_dir) = (top.join("shop"), top.join("state"));
    let (modules, warnings, surroundings, confinement, secrets) = Default::default();
    let project = Project {
        root,
        state_dir,
        modules,
        warnings,
        surroundings,
        test_reports: Vec::new(),
        held_tests: Vec::new(),
        confinement,
        secrets,
    };
    let scratch = Scratch::new(Arc::new(Contents::new(&project, &[].into(), false)), &top).unwrap();
    for folder in [scratch.places.path(&top.join("shop/data")), scratch.places.temp()] {
        fs::rename(&folder, folder.with_extension("old")).unwrap();
        symlink(top.join("home"), folder).unwrap();
    }

    assert!(scratch.files().restore(&[top.join("shop/data/prices.csv")].into()));
    assert!(scratch.files().tidy() && !scratch.places.path(&top.join("shop/data.old")).exists());
    drop(scratch);
    for file in ["home/prices.csv", "home/notes"] {
        assert_eq!(fs::read_to_string(top.join(file)).unwrap(), file);
    }
}
