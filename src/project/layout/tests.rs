//! Finding projects and their sources.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::{BuildTool, Layout, locate};
use crate::project::BuildOptions;
use crate::project::tests::folder;

fn located(path: &Path) -> Layout {
    locate(path, &BuildOptions::default()).unwrap()
}

fn cause(path: &Path) -> String {
    locate(path, &BuildOptions::default()).unwrap_err().cause().to_owned()
}

/// Each source as `module:path`.
fn listed(layout: &Layout) -> Vec<String> {
    layout.read_sources().0.iter().map(|(module, source)| format!("{module}:{}", source.path())).collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name).canonicalize().unwrap()
}

#[test]
fn a_reactor_has_the_main_sources_of_all_its_modules() {
    let root = fixture("maven-reactor");
    let layout = located(&root);
    assert_eq!((layout.tool, &layout.state_dir), (BuildTool::Maven, &root.join("target/mutility")));
    let expected = [
        "app:app/src/main/java/shop/app/Order.java",
        "core:core/src/main/java/module-info.java",
        "core:core/src/main/java/shop/core/Price.java",
        "legacy:legacy/code/shop/legacy/Tax.java",
    ];
    assert_eq!(listed(&layout), expected);
    assert_eq!(listed(&located(&root.join("pom.xml"))), expected);
    assert!(layout.read_context().is_empty());
}

#[test]
fn a_part_of_a_project_keeps_its_paths_and_has_the_rest_as_context() {
    let root = fixture("maven-reactor");
    for part in ["legacy", "legacy/code/shop", "legacy/code/shop/legacy/Tax.java"] {
        let layout = located(&root.join(part));
        assert_eq!(layout.root, root);
        assert_eq!(listed(&layout), ["legacy:legacy/code/shop/legacy/Tax.java"]);
        assert_eq!(layout.read_context().len(), 3);
    }
    assert!(cause(&root.join("app/src/test/java/shop")).ends_with("holds tests, and only main sources are mutated"));
}

#[test]
fn a_pom_names_folders_and_the_encoding_through_properties_and_its_parent() {
    let parent = "<project><artifactId>top</artifactId><packaging>pom</packaging><name>Jos&eacute;</name>
        <modules><module>m/pom.xml</module></modules>
        <properties><cyrillic>windows-1251</cyrillic>
        <project.build.sourceEncoding>${cyrillic}</project.build.sourceEncoding>
        </properties><build><sourceDirectory>${project.basedir}/${code}</sourceDirectory></build></project>";
    let child = "<project><parent><artifactId>top</artifactId></parent><properties><code>src</code></properties>
        <build><testSourceDirectory>src/checks</testSourceDirectory><plugins><plugin>
        <artifactId>build-helper-maven-plugin</artifactId><executions><execution><goals><goal>add-source</goal></goals>
        <configuration><sources><source>more</source><source>${project.build.directory}/made</source></sources>
        </configuration></execution></executions></plugin></plugins></build></project>";
    let sources =
        ["m/src/A.java", "m/src/checks/T.java", "m/more/B.java", "m/target/made/C.java"].map(|name| (name, ""));
    let (_dir, root) = folder(&[&sources[..], &[("pom.xml", parent), ("m/pom.xml", child)]].concat());
    fs::write(root.join("m/more/B.java"), b"// \xe4\xe0").unwrap();
    let layout = located(&root);
    assert_eq!(listed(&layout), ["m:m/more/B.java", "m:m/src/A.java"]);
    assert_eq!(layout.read_sources().0[0].1.text(), "// да");

    let options = BuildOptions { encoding: Some("ISO-8859-1".into()), ..BuildOptions::default() };
    assert_eq!(locate(&root, &options).unwrap().read_sources().0[0].1.text(), "// äà");
}

#[test]
fn modules_come_from_active_profiles_and_from_outside_the_root() {
    let top = "<project><modules><module>../beside</module></modules>
        <profiles><profile><id>more</id><modules><module>extra</module></modules></profile></profiles></project>";
    let (_dir, root) = folder(&[
        ("top/pom.xml", top),
        ("top/extra/pom.xml", "<project/>"),
        ("top/extra/src/main/java/E.java", ""),
        ("beside/pom.xml", "<project/>"),
        ("beside/src/main/java/B.java", ""),
    ]);
    let layout = located(&root.join("top"));
    assert_eq!(listed(&layout), ["../beside:../beside/src/main/java/B.java"]);
    let compiled = layout.spelling(&root.join("beside/src/main/java"));
    assert!(layout.root.join("../beside/src/main/java/B.java").starts_with(&compiled));
    assert!(layout.differences_from(&[&compiled]).is_empty());

    let options = BuildOptions { build_args: vec!["-Pa,more".into()], ..BuildOptions::default() };
    assert_eq!(listed(&locate(&root.join("top"), &options).unwrap())[1], "extra:extra/src/main/java/E.java");
    assert_eq!(located(&root.join("top/extra")).root, root.join("top/extra"));
}

#[test]
fn a_broken_or_circular_pom_leaves_the_defaults() {
    let circular = "<project><artifactId>a</artifactId><modules><module>.</module></modules>
        <parent><artifactId>a</artifactId><relativePath>.</relativePath></parent>
        <properties><a>${a}${a}</a></properties><build><sourceDirectory>${a}</sourceDirectory></build></project>";
    for pom in ["<project><build>", circular] {
        let (_dir, root) = folder(&[("pom.xml", pom), ("src/main/java/A.java", "")]);
        assert_eq!(listed(&located(&root)), [":src/main/java/A.java"]);
    }
}

#[test]
fn differences_between_ranked_and_compiled_sources_are_named() {
    let (_dir, root) = folder(&[("pom.xml", "<project/>"), ("src/main/java/A.java", ""), ("odd/B.java", "")]);
    let expected = [
        "the build does not compile all sources in the root folder, so no test can reach their mutants",
        "odd is not mutated, as only running the build reveals it",
    ];
    assert_eq!(located(&root).differences_from(&[&root.join("odd")]), expected);
}

#[test]
fn a_gradle_build_has_its_subprojects_but_no_other_builds() {
    let root = fixture("gradle-projects");
    let layout = located(&root.join("libs"));
    assert_eq!((layout.tool, &layout.root), (BuildTool::Gradle, &root));
    assert_eq!(listed(&layout), ["libs/core:libs/core/src/main/java/shop/core/Price.java"]);

    let (_dir, root) = folder(&[
        ("settings.gradle.kts", "include(\"old\")"),
        ("old/build.gradle", "sourceSets.main.java.srcDirs = ['src']"),
        ("old/src/A.java", ""),
        ("old/test/B.java", ""),
        ("buildSrc/src/main/java/C.java", ""),
        ("demo/settings.gradle", ""),
        ("demo/src/main/java/D.java", ""),
    ]);
    assert_eq!(listed(&located(&root)), ["old:old/src/A.java"]);
}

#[test]
fn a_plain_folder_leaves_out_tests_and_output_but_not_packages_of_those_names() {
    let (_dir, root) = folder(&[
        ("src/a/build/Kept.java", "/* c */\npackage a.build;"),
        ("src/a/LoadTest.java", "package a;"),
        ("src/a/KeptTest.java", "package a; import org.junit.Test;"),
        ("src/test/java/a/Helper.java", "package a;"),
        ("build/a/build/Made.java", "package a.build;"),
        ("target/Made.java", ""),
        (".hidden/A.java", ""),
        ("src/notes.txt", ""),
    ]);
    let layout = located(&root);
    assert_eq!((layout.tool, &layout.state_dir), (BuildTool::Javac, &root.join(".mutility")));
    assert_eq!(listed(&layout), [":src/a/LoadTest.java", ":src/a/build/Kept.java"]);
    assert_eq!(listed(&located(&root.join("target/Made.java"))), [":Made.java"]);
}

#[test]
fn a_folder_that_the_build_does_not_compile_stands_on_its_own() {
    let (_dir, root) = folder(&[("pom.xml", "<project/>"), ("samples/A.java", "")]);
    assert_eq!(listed(&located(&root.join("samples"))), [":A.java"]);
    assert!(cause(&root).starts_with("no Java sources found in"));
}

#[test]
fn named_sources_win_over_the_build() {
    let (_dir, root) =
        folder(&[("p/pom.xml", "<project/>"), ("p/code/A.java", ""), ("p/code/t/B.java", ""), ("q/x", "")]);
    let (sources, tests) = (vec![root.join("p/code")], vec![root.join("p/code/t")]);
    let options = BuildOptions { sources, tests, ..BuildOptions::default() };
    let layout = locate(&root.join("p"), &options).unwrap();
    assert_eq!((layout.tool, listed(&layout)), (BuildTool::Javac, vec![":code/A.java".to_owned()]));
    assert_eq!(locate(&root.join("q"), &options).unwrap().root, root.join("p/code"));
}

#[test]
fn unreadable_files_are_named_and_loops_of_links_do_no_harm() {
    let (_dir, root) = folder(&[("a/A.java", "")]);
    symlink("nowhere", root.join("a/Lost.java")).unwrap();
    symlink(&root, root.join("a/loop")).unwrap();
    let (sources, skipped) = located(&root).read_sources();
    assert_eq!(sources.len(), 1);
    assert_eq!(skipped.iter().map(|file| &file.path).collect::<Vec<_>>(), ["a/Lost.java"]);
}

#[test]
fn a_path_without_sources_is_an_error() {
    let (_dir, root) = folder(&[("notes.txt", "")]);
    assert!(cause(&root).starts_with("no Java sources found in"));
    assert!(cause(&root.join("notes.txt")).ends_with("is not a Java source file"));
    assert!(cause(&root.join("lost")).starts_with("cannot find"));
}

#[test]
fn a_formatter_is_found_in_a_pom_or_a_script() {
    let command = |name, text| {
        let (_dir, root) = folder(&[(name, text), ("src/main/java/A.java", "class A {}")]);
        located(&root).format_command()
    };
    let pom =
        "<project><build><plugins><plugin><groupId>io.spring.javaformat</groupId></plugin></plugins></build></project>";
    assert_eq!(command("pom.xml", pom).unwrap(), "mvn spring-javaformat:apply");
    assert_eq!(command("build.gradle", "plugins { id 'com.diffplug.spotless' }").unwrap(), "gradle spotlessApply");
    assert_eq!(command("build.gradle", "// No spotless here.\napply plugin: 'java'"), None);
}
