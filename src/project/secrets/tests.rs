//! What is hidden in messages, and what is left readable.

use super::{Secrets, settings, slow_hash};
use crate::project::tests::folder;
use crate::project::{self, BuildOptions};

#[test]
fn values_and_their_parts_give_way_to_their_names() {
    let named = [
        ("-Ddb.login", "hünter22"),
        ("-Dpin", "907"),
        ("URL", "db://me:sword[fish]@here/x?mode=tiger-lily&a=1"),
        ("MAVEN_ARGS", "-q -Dother='open-sesame'"),
        ("PEM", "-----BEGIN-----\nMIIEvQIBADANBgkq\n-----END-----\n"),
        ("-Dretries", "3"),
        ("-Duse.keys", "true"),
        ("group", "com.shop"),
        ("HOME", "/usr/bin"),
    ];
    let secrets = Secrets::new(named.map(|(name, value)| (name.into(), value.into())).into_iter(), "com.shop.ATest");
    for (text, redacted) in [
        ("expected: <907> but was: <hünter22>", "expected: <${pin}> but was: <${db.login}>"),
        ("expected:<hün[dchen]> but was:<hün[ter22]>", "expected:<hün[dchen]> but was:<${db.login}]>"),
        ("no db://me:sword[fish]@here/x?mode=tiger-lily&a=1.", "no ${URL}."),
        ("tiger-lily, open-sesame, sword[fish]!", "${mode}, ${other}, ${URL}]!"),
        ("bad key xMIIEvQIBADANBgkqx", "bad key x${PEM}x"),
    ] {
        assert_eq!(secrets.redact(text), redacted);
    }
    let harmless = "com.shop.ATest: [3] of 19070 in /usr/bin is true";
    assert_eq!(secrets.redact(harmless), harmless);
    assert_eq!(format!("{secrets:?}"), "Secrets { .. }");
}

#[test]
fn the_settings_of_maven_and_gradle_are_read_as_those_read_them() {
    let settings = "\u{feff}<settings xmlns='http://maven.apache.org/SETTINGS/1.0.0'>
        <servers><server><id>ours</id><password>a&amp;b</password></server></servers>
        <profiles><profile><properties><mail>swordfish</mail></properties></profile></profiles></settings>";
    let (_dir, top) = folder(&[
        ("maven/pom.xml", "<project/>"),
        ("maven/.mvn/maven.config", "--settings=ci.xml"),
        ("maven/ci.xml", settings),
        ("maven/src/main/java/A.java", "class A {}"),
        ("gradle/build.gradle", ""),
        ("gradle/gradle.properties", "# a=b\r\nmail = sword\\:fish\r\nother: a\\\\b"),
        ("gradle/src/main/java/A.java", "class A {}"),
    ]);
    for (name, expected) in [
        ("maven", [("password", "a&b"), ("mail", "swordfish")]),
        ("gradle", [("mail", "sword:fish"), ("other", "a\\b")]),
    ] {
        let options = BuildOptions::default();
        let values = settings::values(&project::locate(&top.join(name), &options).unwrap(), &options);
        assert!(expected.iter().all(|&(name, value)| values.contains(&(name.into(), value.into()))), "{name}");
    }
}

#[test]
fn a_slow_hash_depends_on_its_content_and_its_salt_alone() {
    let first = slow_hash(b"1234", b"shop");
    assert_eq!(slow_hash(b"1234", b"shop"), first);
    assert!(slow_hash(b"1235", b"shop") != first && slow_hash(b"1234", b"bank") != first);
}
