//! Tests get their passwords, and nothing that mutility writes holds them.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use crate::common::files;
use crate::scratch::{Scratch, assert_killed, ended};

/// Java that checks that the tests got their passwords.
pub const SYSTEM_PROPERTIES: &str = r#"for (String name : "mail db token".split(" ")) {
    assertTrue(name, System.getProperty(name).matches("pw[0-9a-f]{16}"));
}"#;
const ZSTD: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// A new password for each way in which a build can get one.
pub struct Passwords {
    pub settings: String,
    pub filtered: String,
    pub argument: String,
    pub variable: String,
}

impl Passwords {
    pub fn new() -> Self {
        let [settings, filtered, argument, variable] = [0; 4].map(|_| format!("pw{:016x}", rand::random::<u64>()));
        Self { settings, filtered, argument, variable }
    }

    #[track_caller]
    fn assert_hidden(&self, text: &str, place: &str) {
        for password in [&self.settings, &self.filtered, &self.argument, &self.variable] {
            assert!(!text.contains(&password[2..]), "{password} is in {place}");
        }
    }

    /// Also unpacks whatever is compressed. Gives how many files were.
    #[track_caller]
    pub fn assert_not_in(&self, files: impl IntoIterator<Item = PathBuf>) -> usize {
        let mut packed = 0;
        for file in files {
            let mut bytes = fs::read(&file).unwrap();
            if let Some(start) = bytes.windows(ZSTD.len()).position(|window| window == ZSTD) {
                let frame = bytes[start..].to_vec();
                packed += usize::from(zstd::Decoder::new(&*frame).unwrap().read_to_end(&mut bytes).is_ok());
            }
            self.assert_hidden(&String::from_utf8_lossy(&bytes), &file.to_string_lossy());
        }
        packed
    }
}

#[test]
fn the_passwords_of_a_maven_build_reach_its_tests_and_no_file_or_message() {
    let (scratch, passwords) = (Scratch::of("shop"), Passwords::new());
    let Passwords { settings, filtered, argument, variable } = &passwords;
    let profile = format!("<id>ci</id><properties><mail>{settings}</mail><filtered>{filtered}</filtered></properties>");
    scratch
        .write("../settings.xml", &format!("<settings><profiles><profile>{profile}</profile></profiles></settings>"));
    let properties =
        "<systemPropertyVariables><mail>${mail}</mail><token>${env.TOKEN}</token></systemPropertyVariables>";
    scratch.edit("pom.xml", "3.5.2</version>", &format!("3.5.2</version><configuration>{properties}</configuration>"));
    let resource = "<directory>src/test/resources</directory><filtering>true</filtering>";
    scratch.edit(
        "pom.xml",
        "<build>",
        &format!("<build><testResources><testResource>{resource}</testResource></testResources>"),
    );
    scratch.write("src/test/resources/login", "${filtered}");

    // Files beside the project tell the wrapper and the test what to do, so that the project itself never changes.
    let beside = |name: &str| scratch.root.with_file_name(name);
    let leak = format!(
        r#"{SYSTEM_PROPERTIES}
        String all = new String(getClass().getResourceAsStream("/login").readAllBytes());
        for (String name : "mail db token".split(" ")) all += " " + System.getProperty(name);
        if (new java.io.File({:?}).exists()) assertEquals("pw" + Price.total(1, 1) + "x", all);
        assertEquals"#,
        beside("fail")
    );
    scratch.edit("src/test/java/shop/PriceTest.java", "assertEquals", &leak);
    scratch.write(
        "mvnw",
        r#"test -e ../refuse && exit 1
        mvn "$@" || exit
        case "$*" in *process-test-classes) test ! -e ../kill || kill -9 $PPID; esac"#,
    );
    ["tmp", "out"].iter().for_each(|name| fs::create_dir(beside(name)).unwrap());
    let mutility = |words: &str| {
        let mut command = scratch.mutility(words);
        command.args(
            ["--settings", "../settings.xml", "-Pci", &format!("-Ddb={argument}")]
                .map(|it| format!("--build-arg={it}")),
        );
        let ended = ended(command.env("TOKEN", variable).env("TMPDIR", beside("tmp")));
        passwords.assert_hidden(&ended.out, &ended.out);
        passwords.assert_hidden(&ended.err, &ended.err);
        let folders = [scratch.root.join("target/mutility"), beside("tmp"), beside("out")];
        (ended, passwords.assert_not_in(folders.iter().flat_map(|folder| files(folder))))
    };

    // Version 1 of the record held passwords. This run is killed when Maven has told all that it knows.
    scratch.write("target/mutility/build.json", &format!(r#"{{"version": 1, "jvm_args": ["-Dmail={settings}"]}}"#));
    scratch.write("../kill", "");
    assert_eq!(mutility("run --operators=math").0.code, None);
    fs::remove_file(beside("kill")).unwrap();

    let (first, packed) = mutility("run --operators=math --shard=1/1 --format=html=../out/run.html");
    assert_killed(first);
    assert_eq!(packed, 1, "the stored verdicts were searched");
    scratch.write("../refuse", "");
    assert_killed(mutility("run --operators=math --no-store").0);

    scratch.write("../fail", "");
    let redacted = "${filtered} ${mail} ${db} ${token}";
    mutility("run --operators=math --no-store").0.exits(3).warns(redacted);
    mutility("localize --technique=ochiai --format=html=../out/faults.html").0.exits(0).prints(redacted);
}
