//! The real checkout is never written to, and a worker's copy of it holds only what tests use.

use std::collections::{BTreeMap, BTreeSet};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::{fs, thread};

use crate::common::{Ended, Project};
use crate::shop::{Shop, result, snapshot, verdict};
use crate::system::System;

/// Finds the top of the repository as tests commonly do, writes there, and cleans up. The mutant empties the sub-path.
const CLEANS: &str = "@Test public void cleans() throws Exception {
    Code.hint(1);
    Path top = Paths.get(\"\").toAbsolutePath();
    while (!Files.exists(top.resolve(\".git\"))) top = top.getParent();
    assertTrue(top.startsWith(OUTSIDE.getParent()) && Files.exists(top.resolve(\".git/HEAD\")));
    Files.write(Files.createDirectories(top.resolve(\"generated\")).resolve(\"report\"), new byte[1]);
    Path folder = top.resolve(Code.choice(1) == 0 ? \"generated\" : \"\");
    Files.walk(folder).sorted(Comparator.reverseOrder()).forEach(entry -> entry.toFile().delete());
    assertTrue(Files.exists(top) && !Files.exists(folder));
}";

fn checkout(shop: &Shop) -> BTreeMap<String, String> {
    let mut entries = snapshot(&shop.path(""));
    entries.retain(|path, _| !path.starts_with("shop/.mutility"));
    entries
}

fn init(shop: &Shop, folder: &str) {
    assert!(Command::new("git").args(["init", "--quiet"]).arg(shop.path(folder)).status().unwrap().success());
}

#[test]
fn a_test_that_finds_the_top_of_the_repository_finds_the_copy() {
    for (top, system) in [("shop", System::Whole), ("", System::Whole), ("", System::Bare)] {
        let shop = Shop::new(&[("OutputTest", CLEANS)]);
        init(&shop, top);
        let before = checkout(&shop);
        let result = shop.run(system, "");
        assert_eq!([verdict(&result, "choice").0, verdict(&result, "hint").0], ["killed", "survived"], "in `{top}`");
        assert_eq!(checkout(&shop), before);
    }
}

#[test]
fn a_path_of_the_checkout_in_a_resource_or_a_variable_leads_into_the_copy() {
    let test = "@Test public void writes() throws Exception {
        Properties settings = new Properties();
        settings.load(new InputStreamReader(getClass().getResourceAsStream(\"settings.properties\"), \"UTF-8\"));
        Files.write(Paths.get(settings.getProperty(\"log\")), new byte[1]);
        Files.write(Paths.get(System.getenv(\"SHOP_WORKSPACE\"), \"notes.txt\"), new byte[1]);
        Files.write(Paths.get(getClass().getResource(\"settings.properties\").toURI()).resolveSibling(\"new\"), new byte[1]);
        assertEquals(0, Code.choice(1)); }";
    let shop = Shop::new(&[("FilteredTest", test)]);
    shop.top.write("shop/test/shop/settings.properties", format!("log={}\n", shop.path("shop/test.log").display()));
    shop.top.write("shop/notes.txt", "a day's work");
    let before = checkout(&shop);
    let result = result(shop.command(System::Whole, "run").env("SHOP_WORKSPACE", shop.path("shop")));
    assert_eq!(verdict(&result, "choice"), ("killed", ""));
    assert_eq!(checkout(&shop), before);
}

#[test]
fn an_unmutated_test_that_insists_on_the_real_checkout_is_refused_and_named() {
    let test = "@Test public void writes() throws Exception { Code.hint(1);
        Files.write(OUTSIDE.resolveSibling(\"shop\").resolve(\"notes.txt\"), new byte[1]); }";
    let shop = Shop::new(&[("StubbornTest", test)]);
    shop.top.write("shop/notes.txt", "a day's work");
    let before = checkout(&shop);
    let ended = Ended::from(shop.command(System::Whole, "run --allow-write ..").output().unwrap());
    ended.exits(3).warns(&format!("tried to write {}", shop.path("shop/notes.txt").display())).warns("--allow-write");
    assert_eq!(checkout(&shop), before);
}

/// Adds ignored files that are large enough to be deferred.
fn with_ignored_data(test: &str) -> Shop {
    let shop = Shop::new(&[("DataTest", test)]);
    shop.top.write("shop/.gitignore", ".venv/\n*.bin\nout\n");
    shop.top.write("shop/out/deep/small", "small");
    shop.top.write("shop/.venv/lib/blob", vec![0; 40 << 20]);
    for large in ["data/model.bin", "out/blob"] {
        shop.top.write(format!("shop/{large}"), vec![7; 5 << 20]);
    }
    shop
}

#[test]
fn large_ignored_files_look_like_any_others_and_only_those_in_use_are_copied() {
    let test = "@Test public void uses() throws Exception {
        Path model = Files.walk(Paths.get(\"data\")).filter(it -> Files.isRegularFile(it, LinkOption.NOFOLLOW_LINKS)).findAny().get();
        assertEquals(7, Files.readAllBytes(model)[5]);
        assertTrue(new File(\"out/deep/../blob\").getCanonicalPath().startsWith(new File(\"\").getCanonicalPath()));
        assertEquals(5 << 20, Files.size(Paths.get(\"out/blob\")));
        Files.write(Paths.get(\"out/blob\"), new byte[1]);
        Files.move(Paths.get(\"out\"), Paths.get(\"moved\"));
        assertEquals(0, new ProcessBuilder(\"sh\", \"-c\", \"grep small moved/deep/small && mv moved out\").start().waitFor());
        Files.write(Paths.get(\"out/blob\"), new byte[5 << 20]);
        Files.writeString(OUTSIDE.resolve(\"copy\"), new File(\"\").getCanonicalPath());
        try (Socket measurer = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv(\"SHOP_PORT\")))) {
            measurer.getInputStream().read();
        }
        assertEquals(0, Code.choice(1)); }";
    for (system, is_copied) in [(System::Whole, false), (System::Bare, true)] {
        let (shop, measurer) = (with_ignored_data(test), TcpListener::bind("127.0.0.1:0").unwrap());
        let (before, port) = (checkout(&shop), measurer.local_addr().unwrap().port());
        // The test cannot look for itself, since that would have the folder copied.
        let (note, (tell, told)) = (shop.path("outside/copy"), mpsc::channel());
        let has_blob = move || Path::new(&fs::read_to_string(&note).unwrap()).join(".venv/lib/blob").exists();
        thread::spawn(move || measurer.incoming().for_each(|_test| _ = tell.send(has_blob())));
        let result = result(shop.command(system, "run").env("SHOP_PORT", port.to_string()));
        assert_eq!(verdict(&result, "choice"), ("killed", ""));
        assert_eq!(BTreeSet::from_iter(told.try_iter()), [is_copied].into());
        fs::remove_file(shop.path("outside/copy")).unwrap();
        assert_eq!(checkout(&shop), before);
    }
}

#[test]
fn a_mutant_finds_the_ignored_files_that_the_unmutated_tests_never_look_at() {
    let test = "@Test public void reads() throws Exception {
        assertTrue(new File(Code.choice(1) == 0 ? \"data/model.bin\" : \".venv/lib/blob\").length() > 1 << 20); }";
    assert_eq!(verdict(&with_ignored_data(test).run(System::Whole, ""), "choice"), ("survived", ""));
}

#[test]
fn git_works_in_the_copy_and_leaves_the_real_repository_alone() {
    let test = "@Test public void usesGit() throws Exception { Code.hint(1);
        String script = \"git status && git diff --exit-code HEAD && git add --all && git tag -f tested && git gc -q \"
            + \"&& git clone \\\"$(git rev-parse --show-toplevel)\\\" \\\"$1\\\" && git -C \\\"$1\\\" log\";
        Process git = new ProcessBuilder(\"sh\", \"-c\", script, \"sh\", Files.createTempDirectory(\"clone\").toString()).start();
        assertEquals(new String(git.getErrorStream().readAllBytes()), 0, git.waitFor());
        assertEquals(0, Code.choice(1)); }";
    for (top, is_worktree) in [("shop", false), ("", false), ("shop", true), ("", true)] {
        let (shop, main) = (Shop::new(&[("GitTest", test)]), Project::empty());
        shop.top.write(Path::new(top).join(".gitignore"), ".mutility\n");
        let at = |folder: &Path, words: &str| {
            let mut git = Command::new("git");
            git.args(["-c", "user.name=Shop", "-c", "user.email=shop@example.com"]).args(words.split(' '));
            assert!(git.current_dir(folder).output().unwrap().status.success(), "git {words}");
        };
        if is_worktree {
            for words in ["init", "commit --allow-empty -m first", "worktree add side"] {
                at(&main.path(""), words);
            }
            fs::rename(main.path("side/.git"), shop.path(top).join(".git")).unwrap();
            at(&shop.path(top), "worktree repair");
        } else {
            init(&shop, top);
        }
        at(&shop.path(top), "add --all");
        at(&shop.path(top), "commit -m second");
        let before = (checkout(&shop), snapshot(&main.path("")));
        let result = shop.run(System::Whole, "");
        assert_eq!([verdict(&result, "choice"), verdict(&result, "hint")], [("killed", ""), ("survived", "")]);
        assert_eq!((checkout(&shop), snapshot(&main.path(""))), before, "in `{top}`, worktree: {is_worktree}");
    }
}
