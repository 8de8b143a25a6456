//! Arguments, JDKs and classpaths.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Jdk, arguments, outside, paths, processors};
use crate::Error;

/// A folder that holds `files`, all executable, and its real path.
pub(super) fn folder(files: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let root = dir.path().canonicalize().unwrap();
    for (name, text) in files {
        let file = root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    (dir, root)
}

fn kept(filter: fn(&[String]) -> Vec<String>, line: &str) -> String {
    filter(&arguments::split(line)).join(" ")
}

#[test]
fn javac_keeps_what_decides_meaning_and_loses_lint_and_folders() {
    let line = "--release 17 -Werror -Xlint:all -d out -encoding UTF-8 -parameters -Xmaxerrs 5 --class-path=x \
        '-Xplugin:ErrorProne -Xep:A:OFF' -XDcompilePolicy=simple -J--add-opens=a -Xplugin:Manifold \
        -Amap=x --enable-preview";
    assert_eq!(kept(arguments::for_javac, line), "--release 17 -parameters -Xplugin:Manifold -Amap=x --enable-preview");
}

#[test]
fn lombok_is_the_only_processor_that_runs_unless_the_user_names_others() {
    let (_dir, root) = folder(&[("lib/lombok/launch/AnnotationProcessorHider$AnnotationProcessor.class", "")]);
    let lib = root.join("lib").display().to_string();
    let chosen = |build: &str, user: &str, classpath: &[PathBuf]| {
        let options =
            processors::only_lombok(arguments::split(&build.replace("LIB", &lib)), arguments::split(user), classpath);
        options.join(" ").replace(&lib, "LIB").replace(".launch.AnnotationProcessorHider$AnnotationProcessor", "")
    };
    let with_lombok = [root.join("lib")];
    assert_eq!(chosen("-g -proc:full", "-Aa", &with_lombok), "-g -processor lombok -Aa");
    assert_eq!(chosen("--processor-path=maker.jar:LIB", "", &[]), "-processorpath maker.jar:LIB -processor lombok");
    for build in ["-proc:none", "-processorpath maker.jar", "-processor org.checkerframework.Null"] {
        assert_eq!(chosen(build, "", &with_lombok), "-proc:none");
    }
    assert_eq!(chosen("-Xplugin:M -processorpath m.jar", "", &[]), "-Xplugin:M -processorpath m.jar -proc:none");
    assert_eq!(chosen("-processorpath maker.jar", "-proc:full", &[]), "-processorpath maker.jar -proc:full");
}

#[test]
fn paths_that_leave_the_project_name_its_neighbours() {
    let (_dir, top) = folder(&[("a/shop/app/x", ""), ("a/data/x", ""), ("a/docs/x", ""), ("spec.yaml", "")]);
    let named = |text: &str| {
        let found = outside::named_in(text, &top.join("a/shop/app"), &top.join("a/shop"));
        found.iter().map(|path| paths::relative(&top, path)).collect::<Vec<_>>()
    };
    assert_eq!(named("${basedir}/../../data/y.json, docs and '../../../spec.yaml'"), ["a/data", "spec.yaml"]);
    assert_eq!(named("Path.of(\"../..\", \"docs\", \"shop\", data/lang/Object)"), ["a/docs"]);
    assert_eq!(named("../data ../../shop/app ../../missing wait... data .."), [""; 0]);
}

#[test]
fn module_options_are_rewritten_for_the_class_path() {
    let line = "--add-opens java.base/java.lang=shop --add-opens=shop/shop.a=junit --add-reads shop=junit \
        --add-modules shop,jdk.incubator.vector --add-modules=ALL-MODULE-PATH --patch-module=shop=x -ea";
    let expected = "--add-opens=java.base/java.lang=ALL-UNNAMED --add-modules=jdk.incubator.vector -ea";
    assert_eq!(kept(arguments::for_jvm, line), expected);
}

#[test]
fn jacoco_debuggers_and_the_listing_of_tests_are_dropped_and_other_agents_kept() {
    let line = "-javaagent:/m/org.jacoco.agent-runtime.jar=destfile=/t/x.exec -javaagent:/jacoco-demo/mockito.jar \
        -agentlib:jdwp=server=y -Dname=jacoco -Djunit.platform.listeners.uid.tracking.enabled=true";
    assert_eq!(kept(arguments::for_jvm, line), "-javaagent:/jacoco-demo/mockito.jar -Dname=jacoco");
}

#[test]
fn a_line_splits_at_white_space_outside_quotes() {
    assert_eq!(arguments::split(" -a\n\t-Db=\"it's so\" '-Dc=\\ \"' "), ["-a", "-Db=it's so", "-Dc=\\ \""]);
    assert_eq!(arguments::placeholder("-javaagent:${a:b}@{c}"), Some("${a:b}"));
    assert_eq!(arguments::placeholder("-Da={b}${"), None);
}

#[test]
fn java_home_wins_over_the_search_path_and_java_8_may_name_its_runtime() {
    let (_dir, root) = folder(&[
        ("old/bin/java", ""),
        ("old/bin/javac", ""),
        ("old/jre/bin/java", ""),
        ("old/release", "JAVA_VERSION=\"1.8.0_402\""),
        ("new/bin/java", ""),
        ("new/bin/javac", ""),
        ("new/release", "JAVA_VERSION_DATE=\"2026\"\nJAVA_VERSION=\"26-ea\""),
    ]);
    let path = root.join("new/bin").into_os_string();
    let found = |home: &OsStr| Jdk::find_in(Some(home), Some(&path)).unwrap();
    assert_eq!(found(root.join("old/jre").as_os_str()), Jdk { home: root.join("old"), release: 8 });
    assert_eq!(found(OsStr::new("")), Jdk { home: root.join("new"), release: 26 });
}

#[test]
fn a_shim_is_asked_where_its_jdk_is() {
    let jdk = Jdk::find().unwrap();
    let shim = format!("exec '{}' \"$@\"", jdk.tool("java").display());
    let (_dir, root) = folder(&[("shims/java", &shim), ("shims/javac", "")]);
    // Not executable, so the shell reads it: a file just written may still be open in another test's child.
    fs::set_permissions(root.join("shims/java"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(Jdk::find_in(None, Some(root.join("shims").as_os_str())).unwrap(), jdk);
}

#[test]
fn a_runtime_or_nothing_is_not_a_jdk() {
    let (_dir, root) = folder(&[("jre/bin/java", "")]);
    let cause = |home: Option<&str>, path: &str| {
        let (home, path) = (home.map(|home| root.join(home).into_os_string()), root.join(path).into_os_string());
        Jdk::find_in(home.as_deref(), Some(&path)).unwrap_err().cause().replace(root.to_str().unwrap(), "")
    };
    assert_eq!(cause(None, "none"), "no JDK found: JAVA_HOME is not set, and there is no javac on PATH");
    assert_eq!(cause(None, "jre/bin"), "no JDK found: /jre/bin/java is a Java runtime without the compiler javac");
    assert_eq!(cause(Some("none"), "none"), "JAVA_HOME is wrong: there is no JDK in /none");
    assert!(cause(Some("jre"), "none").ends_with("/jre is a Java runtime without the compiler javac, not a JDK"));
}

#[test]
fn a_classpath_is_split_and_its_stars_stand_for_jars() {
    let (_dir, root) = folder(&[("jars/b.jar", ""), ("jars/a.JAR", ""), ("jars/c.txt", ""), ("classes/A.class", "")]);
    let expanded = paths::expand_classpath(&["classes::jars/*".into()], &root).unwrap();
    assert_eq!(expanded, ["classes", "jars/a.JAR", "jars/b.jar"].map(|name| root.join(name)));
    assert!(paths::expand_classpath(&["lost.jar".into()], &root).unwrap_err().cause().contains("lost.jar"));
}

#[test]
fn a_cached_folder_is_made_once_and_never_left_half_made() {
    let (_dir, root) = folder(&[]);
    let cached =
        |key: &[u8], fill: fn(&Path) -> crate::Result<()>| paths::cached_folder(&root, "x", blake3::hash(key), fill);
    let first = cached(b"1", |_| Ok(())).unwrap();
    assert_eq!(cached(b"1", |_| panic!("made again")).unwrap(), first);
    assert!(cached(b"2", |_| Err(Error::interrupted())).is_err());
    let in_use = super::Lock::shared(&first);
    assert!(cached(b"3", |_| Ok(())).is_ok() && first.exists());
    drop(in_use);
    let second = cached(b"2", |_| Ok(())).unwrap();
    assert_eq!(fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>(), [second]);
}
