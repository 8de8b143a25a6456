//! When a stored record holds, and what it may contain.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Built, Kept};
use crate::project::tests::folder;
use crate::project::{self, BuildOptions, Compilation, JUnit, Jdk, Layout, Module, Project, TestSuite};

const SOURCE: &str = "shop/src/main/java/A.java";

/// A project as a build leaves it, with what the build read from outside.
struct Shop {
    _dir: TempDir,
    top: PathBuf,
    layout: Layout,
    options: BuildOptions,
    built: Built,
}

impl Shop {
    fn new() -> Self {
        let (_dir, top) = folder(&[
            (
                "shop/pom.xml",
                "<project><mode>open-sesame</mode><url>db://me:${env.PASSWORD}@here</url>\
                <spec>${basedir}/../api/shop.yaml</spec></project>",
            ),
            (SOURCE, "class A {}"),
            ("shop/src/test/resources/.git/config", ""),
            ("shop/target/classes/A.class", "1"),
            ("shop/.git/index", ""),
            ("api/shop.yaml", ""),
            ("parent/pom.xml", "<mail>tiger&amp;lily-of-the-valley</mail> a b 1 ! /reports"),
            ("repository/1-SNAPSHOT/lib.jar", ""),
            ("repository/1-SNAPSHOT/lib.pom", ""),
            ("repository/lombok.jar", ""),
            ("unrelated/notes", ""),
        ]);
        let (reports, build_args) = (vec![top.join("shop/result.json")], vec!["-Dgiven=rosebud".into()]);
        let options = BuildOptions { reports, build_args, ..BuildOptions::default() };
        let layout = project::locate(&top.join("shop"), &options).unwrap();
        let (jdk, classes) = (Jdk::find().unwrap(), top.join("shop/target/classes"));
        let main = Compilation {
            jdk: jdk.clone(),
            source_roots: vec![top.join("shop/src/main/java")],
            classes: classes.clone(),
            classpath: vec![top.join("repository/1-SNAPSHOT/lib.jar")],
            encoding: None,
            options: vec!["-processorpath".into(), top.join("repository/lombok.jar").display().to_string()],
        };
        let tests = TestSuite {
            jdk,
            junit: Some(JUnit::Four),
            testng: false,
            classes: vec!["ATest".into()],
            classpath: vec![classes],
            jvm_args: [
                "-Durl=db://me:hünter2@here",
                "-Dpin=907",
                "-Dkey=swordfish",
                "-Dgiven=rosebud",
                "-Duser.country=NZ",
                "-Dquick=true",
            ]
            .map(String::from)
            .into_iter()
            .chain(["-Dmail=tiger&lily-of-the-valley".into(), format!("-Dout={}/shop/target/reports", top.display())])
            .collect(),
            environment: vec![("MODE".into(), "open-sesame".into()), ("PASSED".into(), "hünter2".into())],
            working_dir: layout.root.clone(),
            included_tags: Vec::new(),
            excluded_tags: Vec::new(),
            is_integration: false,
            forks_for_classes: false,
            is_modular: false,
        };
        let project = Project::new(&layout, vec![Module { name: String::new(), main: Some(main), tests: Some(tests) }]);
        let built = Built { project, inputs: vec![top.join("parent/pom.xml")], outputs: vec![top.join("shop/target")] };
        Self { _dir, top, layout, options, built }
    }

    fn kept(&self) -> Kept<'_> {
        let variables = [("PASSWORD", "hünter2"), ("PIN", "907"), ("MAVEN_ARGS", "-q -Dkey=swordfish")];
        let environment = variables.map(|(name, value)| (name.into(), value.into())).into();
        Kept { layout: &self.layout, options: &self.options, environment, day: 1 }
    }

    /// Whether the record of a build is stored if `meanwhile` happens during it.
    fn build(&self, meanwhile: impl FnOnce()) -> bool {
        let before = self.kept().before_build();
        meanwhile();
        self.kept().store(&self.built, &before).is_some()
    }

    fn write(&self, name: &str) {
        let file = self.top.join(name);
        fs::write(&file, fs::read_to_string(&file).unwrap_or_default() + " ").unwrap();
    }
}

fn holds(kept: &Kept<'_>) -> bool {
    kept.read().is_some_and(|bytes| kept.check(&bytes).unwrap().is_some())
}

#[test]
fn a_record_comes_back_whole_and_holds_no_value() {
    let mut shop = Shop::new();
    assert!(shop.build(|| shop.write("shop/target/classes/B.class")));
    let bytes = shop.kept().read().unwrap();
    for secret in ["nter2", "=907", "swordfish", "open-sesame", "rosebud", "tiger", "lily"] {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{secret}");
    }
    assert_eq!(format!("{:?}", shop.kept().check(&bytes).unwrap().unwrap()), format!("{:?}", shop.built.project));

    // The second could be spelled with references to single characters.
    for computed in ["computed by the build", "a!b!1"] {
        shop.built.project.modules[0].tests.as_mut().unwrap().jvm_args[0] = format!("-Dvault={computed}");
        assert!(!shop.build(|| {}), "{computed}");
    }
}

#[test]
fn a_change_to_any_file_that_the_build_read_or_wrote_ends_the_record() {
    let read = ["shop/pom.xml", "shop/src/test/resources/.git/config", "shop/.git/HEAD", "api/shop.yaml"];
    let outside = ["parent/pom.xml", "repository/1-SNAPSHOT/lib.pom", "repository/lombok.jar", "lombok.config"];
    let other = [SOURCE, "shop/src/main/java/New.java", "shop/target/classes/A.class"];
    for name in read.into_iter().chain(outside).chain(other) {
        let shop = Shop::new();
        assert!(shop.build(|| {}));
        for harmless in ["shop/.git/index", "shop/result.json", "shop/target/mutility/x", "unrelated/notes"] {
            shop.write(harmless);
        }
        assert!(holds(&shop.kept()));
        shop.write(name);
        assert!(!holds(&shop.kept()), "{name} was written");
        assert!(shop.build(|| {}) && holds(&shop.kept()));
        fs::remove_file(shop.top.join(name)).unwrap();
        assert!(!holds(&shop.kept()), "{name} was removed");
    }
}

#[test]
fn a_file_replaced_by_one_of_the_same_size_and_age_ends_the_record() {
    let shop = Shop::new();
    assert!(shop.build(|| {}));
    let (source, copy) = (shop.top.join(SOURCE), shop.top.join("copy"));
    fs::write(&copy, "class B {}").unwrap();
    File::open(&copy).unwrap().set_modified(source.metadata().unwrap().modified().unwrap()).unwrap();
    fs::rename(copy, source).unwrap();
    assert!(!holds(&shop.kept()));
}

#[test]
fn other_options_another_environment_or_another_day_end_the_record() {
    let shop = Shop::new();
    assert!(shop.build(|| {}));
    let (same, words) = (|| shop.options.clone(), |word: &str| vec![word.to_owned()]);
    for options in [
        BuildOptions { build_args: words("-Pfast"), ..same() },
        BuildOptions { jvm_args: words("-Xss1m"), ..same() },
        BuildOptions { javac_args: words("-parameters"), ..same() },
        BuildOptions { classpath: vec![shop.top.join("api")], ..same() },
        BuildOptions { encoding: Some("UTF-16".into()), ..same() },
        BuildOptions { rebuild: true, ..same() },
    ] {
        assert!(!holds(&Kept { options: &options, ..shop.kept() }), "{options:?}");
    }
    let mut kept = shop.kept();
    kept.environment.insert("CI".into(), "true".into());
    assert!(!holds(&kept) && !holds(&Kept { day: 2, ..shop.kept() }) && holds(&shop.kept()));
}

#[test]
fn a_build_during_which_a_source_was_saved_is_not_kept() {
    let shop = Shop::new();
    assert!(!shop.build(|| shop.write(SOURCE)));
    assert!(!shop.build(|| shop.write("shop/src/main/java/New.java")));
    assert!(!shop.build(|| fs::remove_file(shop.top.join(SOURCE)).unwrap()));
}

#[test]
fn a_damaged_or_newer_record_is_named_and_never_used() {
    let shop = Shop::new();
    assert!(shop.build(|| {}));
    let text = String::from_utf8(shop.kept().read().unwrap()).unwrap();
    let check = |text: &str| shop.kept().check(text.as_bytes()).map(|project| project.is_some());
    let file = Path::new("target/mutility/build.json").display();
    assert!(check(&text[..99]).unwrap_err().ends_with(&format!("{file} is damaged, so Maven ran again")));
    assert!(check("{\"version\": 1}").unwrap_err().contains("another version"));
    assert_eq!((check(&text.replace("ATest", "BTest")), check(&text)), (Ok(false), Ok(true)));
}
