use super::history::{Age, TestHistory, recency};
use super::{Labeller, Library, MutantRow, TestColumn, reversion, store, workbench};
use crate::execute::Status;
use crate::java::SourceFile;
use crate::{packed, samples};

fn class(name: &str, members: &str) -> SourceFile {
    SourceFile::from_text(format!("{name}.java"), format!("class {name} {{\n{members}\n}}"))
}

#[test]
fn only_bodies_that_changed_in_substance_are_put_back() {
    let old =
        class("A", "int same() { int x = 1; return x; }\nint fixed(int n) {\n  n++;\n  return n;\n}\nvoid gone() {}");
    let new =
        class("A", "int same() {\nfinal int x = 1; // one\nreturn x; }\nint fixed(int n) {\n  n++;\n  return -n;\n}");
    let [reversion] = &reversion::between((&new, &old))[..] else { panic!("one method changed") };
    assert_eq!((&*reversion.method, reversion.exceptions_only, reversion.lines()), ("A#fixed(int)", false, vec![7]));
    assert_eq!(reversion.faulty_source().text(), new.text().replace("-n", "n"));
}

#[test]
fn another_exception_or_message_is_told_from_other_behaviour() {
    let exceptions_only = |old: &str, new: &str| {
        let [old, new] = [old, new].map(|body| class("A", &format!("void f(T t) {{ {body} }}")));
        reversion::between((&new, &old))[0].exceptions_only
    };
    assert!(exceptions_only("throw new E(\"bad\");", "throw new E(\"bad \" + t);"));
    assert!(exceptions_only("Objects.requireNonNull(t, \"T\");", "Objects.requireNonNull(t, \"t\");"));
    assert!(!exceptions_only("if (a) throw new E();", "if (b) throw new F();"));
    assert!(exceptions_only("throw new E(\"bad\");", "throw new F(\"bad\");"));
    assert!(exceptions_only("if (t == null) { throw new E(); }", "Objects.requireNonNull(t, \"t\");"));
    assert!(exceptions_only("Validate.isTrue(t != null, \"no\");", "Validate.notNull(t);"));
    assert!(!exceptions_only("if (t == null) { return; }", "Validate.notNull(t);"));
    assert!(!exceptions_only("Validate.notNull(u);", "Validate.notNull(t);"));
    assert!(!exceptions_only("t.put(\"a\");", "t.put(\"b\");"));
}

#[test]
fn tests_are_new_changed_or_unchanged_whichever_class_declares_them() {
    let old = [
        class("Base", "void inherited() { a(); }"),
        class("OldTest", "void moved() { b(); }"),
        class("ATest", "void edited() { c(); }"),
    ];
    let new = [
        class("Base", "void inherited() { a(); }"),
        class("ATest", "void moved() { b(); } void edited() { d(); } void added() {}"),
    ];
    let history = TestHistory::new(&new, &old);
    let ages = ["inherited", "moved", "edited", "added"].map(|method| history.age(&format!("ATest#{method}")));
    assert_eq!(ages, [Age::Unchanged, Age::Unchanged, Age::Changed, Age::New]);
}

#[test]
fn recency_counts_back_from_the_version_before_the_fix() {
    let version = |[a, b]: [u8; 2]| Some(class("A", &format!("int a = {a}; int b = {b}; int c = 0;")));
    let ages = |versions: &[Option<SourceFile>]| recency(versions).map(|it| Vec::from_iter(it.into_values()));
    assert_eq!(ages(&[version([2, 1]), version([1, 1]), version([0, 0])]), Some(vec![0, 1]));
    assert_eq!(ages(&[version([2, 1]), version([1, 1]), None, None]), Some(vec![0, 1, 1]));
    assert_eq!(ages(&[version([2, 1])]), None);
}

#[test]
fn rows_must_name_listed_tests_and_a_history_must_have_features() {
    let fits = |group: &str, killer| {
        let row = MutantRow { killed_by: vec![killer], ..MutantRow::bare(0, Status::Killed) };
        super::file::fits(
            &Library { group: group.into(), artifact: "a".into() },
            &[TestColumn::default()],
            &[row],
            None,
        )
    };
    assert_eq!([fits("g", 0), fits("g", 1), fits("", 0)], [true, false, false]);
}

#[test]
fn only_test_sources_that_javac_blames_are_left_out() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(root.path().join("src/test/java")).unwrap();
    let files = ["Main.java", "src/test/java/Bad.java", "src/test/java/Good.java"].map(|it| root.path().join(it));
    files.iter().for_each(|file| std::fs::write(file, "").unwrap());
    let [main, bad, good] = files.each_ref().map(|file| file.display());
    let error =
        crate::Error::project(format!("no:\n  {main}:1: error: a\n  {bad}:2: error: b\n  {good}:3: warning: c"), "");
    assert_eq!(
        [0; 2].map(|_| workbench::remove_blamed_tests(&error, |file| file.starts_with(root.path().join("src/test")))),
        [true, false]
    );
    assert_eq!(files.map(|file| file.exists()), [true, false, true]);
}

#[test]
fn the_samples_of_formats_1_and_2_are_read() {
    let [old, new] = ["release-1.json.zst", "release-2.json.zst"].map(|it| store::read(&samples::path(it)).unwrap());
    for (release, name, trigger, line, counts) in [
        (&old, "commons-validator 1.5.1", "#testValidator359", 202, (31, 115, 98)),
        (&new, "shop ddfceabb5a47", "#bound", 6, (3, 16, 13)),
    ] {
        let [fault] = &release.faults[..] else { panic!("{name} has one fault") };
        let killed = fault.mutants.iter().filter(|row| row.status == Status::Killed).count();
        assert_eq!((&*release.name(), &fault.lines[..]), (name, &[line][..]));
        assert_eq!((fault.tests.len(), fault.mutants.len(), killed), counts);
        assert!(fault.tests.iter().all(|test| test.trigger == test.name.ends_with(trigger)));
    }
    assert_eq!([&old, &new].map(|release| release.faults[0].mutants[0].micros), [None, Some(1400)]);
    let case = Labeller::new(&new).unwrap().faults().unwrap().remove(0);
    assert_eq!((case.mutants[0].id.to_string(), case.matrix.fault_share(0)), ("39c26eaff7a60cb1".into(), 1.0));
    assert_eq!((case.rows().len(), case.features[0]), (16, 6.0));
}

#[test]
fn a_newer_or_damaged_file_is_refused_with_a_remedy() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("one.json.zst");
    // So short a text is stored as it is, and only the checksum shows a changed digit.
    super::file::encode(&path, &7).unwrap();
    let whole = std::fs::read(&path).unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        super::file::decode::<u8>(&path, "mine").map_err(|error| error.to_string())
    };
    for at in 0..whole.len() {
        let altered = [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat();
        for result in [read(&whole[..at]), read(&altered)].into_iter().filter(|result| *result != Ok(7)) {
            assert!(result.unwrap_err().ends_with("\nRestore it, or delete it and run `mutility corpus mine`."));
        }
    }
    let newer = read(&packed::pack(r#"{"format": 3, "laid out": "anew"}"#, 1).unwrap()).unwrap_err();
    assert!(newer.ends_with("has corpus format 3, and this mutility reads up to 2\nUpgrade mutility."), "{newer}");
}
