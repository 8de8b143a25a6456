//! The real checkout is never written to, and a worker's copy of it holds only what tests use.

use std::collections::BTreeMap;
use std::process::Command;

use crate::common::Ended;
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

#[test]
fn large_ignored_folders_can_be_read_walked_and_written_and_are_not_copied() {
    let test = "@Test public void uses() throws Exception {
        assertEquals(5 << 20, Files.size(Paths.get(\".venv/lib/blob\")));
        assertEquals(2, Files.walk(Paths.get(\"samples\")).filter(Files::isRegularFile).count());
        Files.write(Paths.get(\"out/blob\"), new byte[1]);
        assertEquals(0, new ProcessBuilder(\"sh\", \"-c\", \"echo > made/new\").start().waitFor());
        long copied = Files.walk(Paths.get(\"\")).filter(it -> Files.isRegularFile(it, LinkOption.NOFOLLOW_LINKS))
            .mapToLong(it -> it.toFile().length()).sum();
        assertEquals(System.getenv(\"SHOP_LINKS\") != null, copied < 2 << 20);
        assertEquals(0, Code.choice(1)); }";
    let shop = Shop::new(&[("DataTest", test)]);
    shop.top.write("shop/.gitignore", ".venv/\n/samples\nout\nmade\n");
    shop.top.write("shop/samples/small", "");
    for large in [".venv/lib/blob", "samples/blob", "out/blob", "made/blob"] {
        shop.top.write(format!("shop/{large}"), vec![0; 5 << 20]);
    }
    let before = checkout(&shop);
    let linked = result(shop.command(System::Whole, "run --no-store").env("SHOP_LINKS", "1"));
    // Here a child process could write through a link, so there are none.
    let copied = shop.run(System::Bare, "--no-store");
    assert_eq!([verdict(&linked, "choice"), verdict(&copied, "choice")], [("killed", ""); 2]);
    assert_eq!(checkout(&shop), before);
}
