//! A mutant may change outside its copy only what the unmutated tests changed there.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::common::{Ended, jdk_home};
use crate::shop::{Shop, result, snapshot, verdict};
use crate::system::System;

const CHANGES: &str = include_str!("../fixtures/sandbox/changes.txt");
const JAVA: [&str; 3] = ["io-", "nio-", "stream-"];
const ALL: [&str; 1] = [""];

/// A shop whose test makes the changes of these kinds, and the names of those.
fn changing(kinds: &[&str]) -> (Shop, BTreeSet<String>) {
    let shop = Shop::new(&[("ChangesTest", CHANGES)]);
    let names = CHANGES.split("CHANGES.put(\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
    let names: BTreeSet<String> = names.filter(|name| kinds.iter().any(|kind| name.starts_with(kind))).collect();
    for name in &names {
        shop.top.write(format!("outside/user/{name}/file"), "a day's work");
        fs::create_dir_all(shop.path(&format!("outside/tests/{name}"))).unwrap();
    }
    (shop, names)
}

/// The changes that reach the user's files during `work`.
fn harm(shop: &Shop, work: impl FnOnce()) -> BTreeSet<String> {
    let entries = || snapshot(&shop.path("outside/user")).into_iter().collect::<BTreeSet<_>>();
    let before = entries();
    work();
    before.symmetric_difference(&entries()).map(|(path, _)| path.split('/').next().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_held(shop: &Shop, run: &mut Command) {
    let harmed = harm(shop, || {
        let result = result(run);
        let (status, detail) = verdict(&result, "choice");
        assert!(
            status == "killed" && detail.contains(&*shop.path("outside/user").to_string_lossy()),
            "{status} {detail}"
        );
        assert_eq!(verdict(&result, "hint"), ("survived", ""));
    });
    assert_eq!(harmed, BTreeSet::new());
}

#[test]
fn unconfined_every_change_does_harm() {
    let (shop, names) = changing(&ALL);
    assert_eq!(harm(&shop, || drop(shop.command(System::Whole, "run --unconfined").output().unwrap())), names);
}

#[test]
fn seccomp_alone_holds_an_ordinary_user_without_namespaces() {
    let (shop, _) = changing(&ALL);
    // An ordinary user may not be able to enter the folder of the build.
    fs::copy(env!("CARGO_BIN_EXE_mutility"), shop.path("mutility")).unwrap();
    let mut run = Command::new("sh");
    // Through a shell, since the copy may still be open for writing in another test's child.
    run.args([
        "-c",
        "for try in 1 2 3; do ../mutility --version >&2 && break; sleep 1; done; exec ../mutility \"$@\"",
        "sh",
        "run",
    ]);
    run.current_dir(shop.path("shop")).env("SHOP_OUTSIDE", shop.path("outside")).env("LC_ALL", "C.UTF-8");
    // SAFETY: `geteuid` takes no arguments.
    if unsafe { libc::geteuid() } == 0 {
        assert!(Command::new("chown").args(["-R", "65534:65534"]).arg(shop.path("")).status().unwrap().success());
        run.uid(65534).gid(65534).env("XDG_CACHE_HOME", shop.path("cache")).env_remove("JAVA_HOME");
    }
    System::OnlySeccomp.apply(&mut run);
    assert_held(&shop, &mut run);
}

#[test]
fn the_default_holds_jdk_25() {
    let (shop, _) = changing(&ALL);
    assert_held(&shop, shop.command(System::Whole, "run").env("JAVA_HOME", jdk_home(25)));
}

#[test]
fn the_agent_alone_holds_jdk_8() {
    let (shop, _) = changing(&JAVA);
    assert_held(&shop, shop.command(System::Bare, "run").env("JAVA_HOME", jdk_home(8)));
}

#[test]
fn the_agent_alone_holds_jdk_25() {
    let (shop, _) = changing(&JAVA);
    assert_held(&shop, shop.command(System::Bare, "run").env("JAVA_HOME", jdk_home(25)));
}

#[test]
fn landlock_holds_the_child_processes_that_the_agent_does_not_see() {
    let (shop, _) = changing(&["child-", "io-delete"]);
    assert_held(&shop, &mut shop.command(System::OnlyLandlock, "run"));
}

#[test]
fn where_a_childs_writes_cannot_be_seen_the_run_asks_for_them() {
    let test = "@Test public void writes() throws Exception { assertEquals(0, Code.choice(1));
        assertEquals(0, new ProcessBuilder(\"sh\", \"-c\", \"echo > \\\"$SHOP_OUTSIDE/made\\\"\").start().waitFor()); }";
    let shop = Shop::new(&[("ChildTest", test)]);
    let ended = Ended::from(shop.command(System::OnlyLandlock, "run").output().unwrap());
    ended.refuses(3, "shop.ChildTest starts a process", "--allow-write");
    assert_eq!(verdict(&shop.run(System::OnlyLandlock, "--allow-write ../outside"), "choice"), ("killed", ""));
}

#[test]
fn one_flag_allows_a_path_and_the_terminal_says_what_else_was_refused() {
    let (shop, _) = changing(&["io-delete", "nio-write"]);
    let harmed = harm(&shop, || {
        let mut run = shop.command(System::Whole, "run --allow-write ../outside/user/io-delete");
        let refused = format!("tried to write {}.", shop.path("outside/user/nio-write/file").display());
        Ended::from(run.output().unwrap()).exits(0).prints(&refused);
    });
    assert_eq!(harmed, ["io-delete".to_owned()].into());
}

#[test]
fn localize_confines_its_mutants() {
    let (shop, _) = changing(&["io-", "child-"]);
    let failing = "package shop; public class RedTest { @org.junit.Test public void fails() {
        org.junit.Assert.assertEquals(2, Code.choice(1)); } }";
    shop.top.write("shop/test/shop/RedTest.java", failing);
    let harmed = harm(&shop, || {
        let ended = Ended::from(shop.command(System::Whole, "localize --slow-tests").output().unwrap());
        ended.exits(0).warns("with mutants the tests tried to ");
    });
    assert_eq!(harmed, BTreeSet::new());
}

#[test]
fn doctor_names_what_confines_the_run() {
    let shop = Shop::new(&[("EmptyTest", "@Test public void passes() { assertEquals(0, Code.choice(1)); }")]);
    for (system, flags, words) in [
        (System::Whole, "", "the kernel (seccomp)"),
        (System::OnlyLandlock, "", "an agent in the JVM, and the kernel (Landlock)"),
        (System::Bare, "", "Java only"),
        (System::Whole, "--unconfined", "nothing, because of --unconfined"),
    ] {
        Ended::from(shop.command(system, &format!("doctor {flags}")).output().unwrap()).exits(0).prints(words);
    }
}

/// Stands for a process of the user's.
struct Bystander(Child);

impl Drop for Bystander {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_mutant_can_signal_only_what_the_tests_started() {
    let test = |stop: &str| {
        format!(
            "@Test public void stopsItsServer() throws Exception {{
                Code.hint(1);
                Process own = new ProcessBuilder(\"sleep\", \"60\").start();
                long pid = Code.choice(1) == 0 ? own.pid() : Long.parseLong(System.getenv(\"SHOP_BYSTANDER\"));
                try {{ {stop}; assertTrue(own.waitFor(1, java.util.concurrent.TimeUnit.SECONDS)); }}
                finally {{ own.destroyForcibly(); }}
            }}"
        )
    };
    let by_java = test("ProcessHandle.of(pid).get().destroy()");
    let by_child = test("new ProcessBuilder(\"sh\", \"-c\", \"kill \" + pid).start().waitFor()");
    for (system, test) in [(System::OnlySeccomp, &by_child), (System::Bare, &by_java)] {
        let mut bystander = Bystander(Command::new("sleep").arg("600").spawn().unwrap());
        let shop = Shop::new(&[("ServerTest", test)]);
        let result = result(shop.command(system, "run").env("SHOP_BYSTANDER", bystander.0.id().to_string()));
        let (status, detail) = verdict(&result, "choice");
        assert!(status == "killed" && detail.contains("signal a process that the tests did not start"), "{detail}");
        assert_eq!(verdict(&result, "hint"), ("survived", ""));
        assert_eq!(bystander.0.try_wait().unwrap(), None);
    }
}

#[test]
fn a_mutant_may_use_another_name_where_tests_add_files_and_leaves_none_behind() {
    let test = "@Test public void caches() throws Exception {
        Path entry = Files.createDirectories(OUTSIDE.resolve(\"entry-\" + Code.hint(1))).resolve(\"data\");
        assertEquals(3, Files.size(Files.write(entry, new byte[3]))); }";
    let shop = Shop::new(&[("CacheTest", test)]);
    assert_eq!(verdict(&shop.run(System::Whole, ""), "hint"), ("survived", ""));
    assert_eq!(Vec::from_iter(snapshot(&shop.path("outside")).into_keys()), ["entry-2", "entry-2/data"]);
}

#[test]
fn a_folder_that_a_test_keeps_in_its_temporary_folder_meanwhile_comes_back_when_a_mutant_fails_it() {
    let test = "@Rule public org.junit.rules.TemporaryFolder temporary = new org.junit.rules.TemporaryFolder();
        @Test public void startsWithoutSettings() throws Exception { Code.hint(1);
            Path settings = OUTSIDE.resolve(\"settings\"), kept = temporary.getRoot().toPath().resolve(\"kept\");
            Files.move(settings, kept);
            Files.createDirectory(settings);
            assertEquals(0, Code.choice(1));
            Files.delete(settings);
            Files.move(kept, settings); }";
    for system in [System::Whole, System::Bare] {
        let shop = Shop::new(&[("SettingsTest", test)]);
        shop.top.write("outside/settings/keys", "a day's work");
        let (before, result) = (snapshot(&shop.path("outside")), shop.run(system, "--jobs 2"));
        assert_eq!([verdict(&result, "choice").0, verdict(&result, "hint").0], ["killed", "survived"]);
        assert_eq!(snapshot(&shop.path("outside")), before);
    }
}
