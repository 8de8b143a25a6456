//! Small projects in temporary folders, and the program run in them.

#![allow(dead_code, reason = "each test file uses a part of this")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const SOURCE: &str = "src/demo/Gauge.java";
pub const TEST: &str = "test/demo/GaugeTest.java";

/// The tests of [`gauge_test`] check `sum`, miss the boundary of `isAdult`, and never call `area`.
pub const GAUGE: &str = r#"package demo;

/** Größen und Maße. */
public class Gauge {
    public static int sum(int a, int b) {
        return a + b;
    }

    public static boolean isAdult(int age) {
        return /* Volljährigkeit */ age >= 18;
    }

    public static int area(String unit, int width, int height) {
        if (unit.equals("m²") && width > 0) {
            return width * height;
        }
        return 0;
    }
}
"#;

/// A JUnit 4 class with `more` among its members.
pub fn gauge_test(more: &str) -> String {
    format!(
        "package demo;
import static org.junit.Assert.*;
import org.junit.Test;

public class GaugeTest {{
    @Test public void adds() {{ assertEquals(5, Gauge.sum(2, 3)); }}
    @Test public void addsAgain() {{ assertEquals(9, Gauge.sum(5, 4)); }}
    @Test public void tellsAges() {{ assertTrue(Gauge.isAdult(40)); assertFalse(Gauge.isAdult(4)); }}
    {more}
}}
"
    )
}

/// JUnit 4, as a classpath.
pub static JUNIT: LazyLock<String> = LazyLock::new(|| {
    let jars = mutility::project::resolve(
        &["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"],
        mutility::project::Dependencies::None,
    )
    .expect("Maven fetches JUnit");
    std::env::join_paths(jars).unwrap().into_string().unwrap()
});

/// The folder that `variable` names, or else the first of the `usual` ones, where `.ci/run` would find it.
pub fn installed(variable: &str, usual: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let named = std::env::var_os(variable).map(PathBuf::from);
    named.into_iter().chain(usual).find(|home| home.join("bin").is_dir()).unwrap_or_else(|| panic!("set {variable}"))
}

pub fn in_cache(name: &str) -> PathBuf {
    std::env::home_dir().unwrap().join(".cache/mutility-ci").join(name)
}

pub fn jdk_home(release: u32) -> PathBuf {
    let jvms = Path::new("/usr/lib/jvm").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let system = jvms.filter(|home| home.to_string_lossy().contains(&format!("-{release}-")));
    let cached = in_cache(&format!("jdk-{release}"));
    installed(&format!("JAVA_{release}_HOME"), [cached.join("lib/jvm"), cached].into_iter().chain(system))
}

/// A temporary folder that the program runs in.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("mutility tëst ").tempdir().unwrap())
    }

    /// [`GAUGE`] alone, which is enough to rank.
    pub fn sources() -> Self {
        let project = Self::empty();
        project.write(SOURCE, GAUGE);
        project
    }

    /// [`GAUGE`] with its tests, and a configuration that names the folders, which is quicker than Maven.
    pub fn tested() -> Self {
        let project = Self::sources();
        project.write(TEST, gauge_test(""));
        project.write("mutility.toml", format!("sources = 'src'\ntests = 'test'\nclasspath = '{}'\n", *JUNIT));
        project
    }

    /// A copy of the README's example, at the same relative path.
    pub fn example() -> Self {
        let (project, checkout) = (Self::empty(), Path::new(env!("CARGO_MANIFEST_DIR")));
        let example = checkout.join("examples/checkout");
        for file in files(&example.join("src")).into_iter().chain([example.join("pom.xml")]) {
            project.write(file.strip_prefix(checkout).unwrap(), fs::read(&file).unwrap());
        }
        project
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap()
    }

    /// The content and time of change of every file in a folder.
    pub fn snapshot(&self, relative: &str) -> BTreeMap<PathBuf, (Vec<u8>, std::time::SystemTime)> {
        let state = |file: &Path| (fs::read(file).unwrap(), file.metadata().unwrap().modified().unwrap());
        files(&self.path(relative)).into_iter().map(|file| (file.clone(), state(&file))).collect()
    }

    /// The program with these words, which are split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mutility"));
        command.args(words.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
        command
    }

    pub fn mutility(&self, words: &str) -> Ended {
        self.command(words).output().unwrap().into()
    }

    /// The JSON result of a command that must succeed.
    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        self.mutility(&format!("{words} --format json")).exits(0).json()
    }
}

pub fn git(project: &Project, words: &str) -> Vec<u8> {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words.split(' '));
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(project.path(""));
    Ended::from(git.output().unwrap()).exits(0).bytes
}

pub fn commit(project: &Project) {
    git(project, "init -q -b main");
    git(project, "add -A");
    git(project, "commit -q -m work");
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

/// What a process left behind.
pub struct Ended {
    pub code: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ended {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self { code: status.code(), bytes: stdout, out, err }
    }
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.out, self.err);
        self
    }

    /// Checks for an error that names this cause and this remedy, and for no result.
    #[track_caller]
    pub fn refuses(self, code: i32, cause: &str, remedy: &str) {
        let Self { out, err, .. } = self.exits(code);
        let error = err.split_once("error: ").and_then(|(_, error)| error.rsplit_once("\nhelp: "));
        assert!(error.is_some_and(|error| error.0.contains(cause) && error.1.contains(remedy)), "{err}");
        assert_eq!(out, "");
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no `{text}` in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn warns(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no `{text}` in:\n{}", self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn mutants(result: &Value) -> &[Value] {
    result["mutants"].as_array().unwrap()
}

/// The mutant with this replacement.
#[track_caller]
pub fn mutant<'a>(result: &'a Value, replacement: &str) -> &'a Value {
    mutants(result).iter().find(|mutant| mutant["replacement"] == replacement).expect(replacement)
}

pub fn id(mutant: &Value) -> &str {
    mutant["id"].as_str().unwrap()
}

pub fn selected(result: &Value) -> Vec<&str> {
    mutants(result).iter().filter(|mutant| mutant["selected"] == true).map(id).collect()
}

/// The names of a mutant's `covered_by` or `killed_by` tests, sorted.
pub fn test_names<'a>(result: &'a Value, mutant: &Value, key: &str) -> Vec<&'a str> {
    let positions = mutant[key].as_array().into_iter().flatten().map(|test| test.as_u64().unwrap() as usize);
    let mut names: Vec<_> = positions.map(|test| result["tests"][test]["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

/// A file's content with a mutant spliced in by its JSON offsets, given how the file stores text.
pub fn spliced(stored: &[u8], mutant: &Value, encode: Encode) -> Vec<u8> {
    let [start, end] = ["start", "end"].map(|key| mutant[key].as_u64().unwrap() as usize);
    assert_eq!(stored[start..end], encode(mutant["original"].as_str().unwrap()));
    [&stored[..start], &encode(mutant["replacement"].as_str().unwrap()), &stored[end..]].concat()
}

pub type Encode = fn(&str) -> Vec<u8>;

/// [`GAUGE`] as editors save it: a name, the bytes, and the encoding.
pub fn saved_forms() -> Vec<(&'static str, Vec<u8>, Encode)> {
    let utf8: Encode = |text| text.into();
    let latin1: Encode = |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    let one_line = GAUGE.replace("        return 0;\n    }\n}\n", "        return width - 1; } }");
    vec![
        ("UTF-8", utf8(GAUGE), utf8),
        ("byte-order mark", utf8(&format!("\u{feff}{GAUGE}")), utf8),
        ("Latin-1", latin1(GAUGE), latin1),
        ("CRLF", utf8(&GAUGE.replace('\n', "\r\n")), utf8),
        ("tabs", utf8(&GAUGE.replace("    ", "\t")), utf8),
        ("no final newline", utf8(GAUGE.trim_end()), utf8),
        ("code on an unended last line", latin1(&one_line.replace('\n', "\r\n")), latin1),
    ]
}
