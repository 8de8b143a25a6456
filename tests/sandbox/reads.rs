//! A stored verdict is reused only while the files and variables that its tests read are unchanged.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::thread;

use crate::common::Ended;
use crate::shop::{Shop, verdict};
use crate::system::System;

/// The mutant is killed if the test reads a tolerance of 0, and survives with 1.
fn reading(tolerance: &str) -> Shop {
    let test = format!(
        "static String name(String backwards) {{ return new StringBuilder(backwards).reverse().toString(); }}
        @Test public void reads() throws Exception {{ assertTrue(Code.choice(1) <= 2 * ({tolerance})); }}"
    );
    Shop::new(&[("ReadingTest", &test)])
}

/// The mutant's status, and whether that came from the store.
fn run(shop: &Shop, system: System, variable: &str) -> (String, bool) {
    let mut command = shop.command(system, "run --format json");
    let ended = Ended::from(command.env("SHOP_TOLERANCE", variable).output().unwrap()).exits(0);
    (verdict(&ended.json(), "choice").0.to_owned(), ended.err.contains("reusing 2 stored"))
}

#[test]
fn a_change_to_what_a_test_read_has_its_mutants_run_again() {
    let content = |path: &str| format!("Integer.parseInt(Files.readString({path}))");
    let cases = [
        (content("Paths.get(name(\"atad\"), \"limit\")"), "shop/data/limit", "shop/data/limit"),
        (content("OUTSIDE.resolve(\"limit\")"), "outside/limit", "outside/limit"),
        ("(new File(name(\"galf\")).exists() ? 1 : 0)".to_owned(), "outside/other", "shop/flag"),
        ("OUTSIDE.toFile().list().length - 1".to_owned(), "outside/one", "outside/two"),
        ("Integer.parseInt(System.getenv(\"SHOP_\" + name(\"ECNARELOT\")))".to_owned(), "outside/other", ""),
    ];
    for (number, (tolerance, first, changed)) in cases.iter().enumerate() {
        for system in [System::Whole, System::Bare].into_iter().take(if number == 0 || number == 4 { 1 } else { 2 }) {
            let shop = reading(tolerance);
            shop.top.write(first, "0");
            assert_eq!(run(&shop, system, "0"), ("killed".to_owned(), false), "{tolerance}");
            shop.top.write("shop/unread", "1");
            let unread_variable = if changed.is_empty() { "0" } else { "7" };
            assert_eq!(run(&shop, system, unread_variable), ("killed".to_owned(), true), "{tolerance}");
            shop.top.write(if changed.is_empty() { "shop/unread" } else { changed }, "1");
            assert_eq!(run(&shop, system, "1"), ("survived".to_owned(), false), "{tolerance}");
        }
    }
}

#[test]
fn what_a_child_process_reads_counts_too() {
    for system in [System::Whole, System::Bare] {
        let shop =
            reading("new ProcessBuilder(\"sh\", \"-c\", \"exit $(cat \" + name(\"timil\") + \")\").start().waitFor()");
        shop.top.write("shop/limit", "0");
        assert_eq!(run(&shop, system, "0").0, "killed");
        shop.top.write("shop/limit", "1");
        assert_eq!(run(&shop, system, "0").0, "survived");
    }
}

/// The port of a server that answers with many bytes of one value, and that value.
fn server() -> (u16, Arc<AtomicU8>) {
    let (server, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicU8::new(0)));
    let (port, given) = (server.local_addr().unwrap().port(), Arc::clone(&answer));
    let serve = move |mut test: TcpStream| test.write_all(&[given.load(SeqCst); 100]).map(|()| test);
    // The connections stay open.
    thread::spawn(move || server.incoming().flatten().map(serve).collect::<Vec<_>>());
    (port, answer)
}

#[test]
fn a_verdict_that_rests_on_the_answer_of_a_server_is_never_reused() {
    let (port, answer) = server();
    let shop = reading(&format!("new Socket(InetAddress.getLoopbackAddress(), {port}).getInputStream().read()"));
    assert_eq!(run(&shop, System::Whole, "0").0, "killed");
    answer.store(1, SeqCst);
    assert_eq!(run(&shop, System::Whole, "0").0, "survived");
}

#[test]
fn what_a_library_keeps_from_one_test_class_counts_for_the_next() {
    let (port, answer) = server();
    let file = "Integer.parseInt(Files.readString(OUTSIDE.resolve(\"limit\")))".to_owned();
    let socket = format!("new Socket(InetAddress.getLoopbackAddress(), {port})");
    for (first, tolerance) in [(file, "(Integer) kept"), (socket, "((Socket) kept).getInputStream().read()")] {
        // The map of a JDK class stands for a library's cache or pool.
        let keep = format!(
            "Map<Object, Object> library = java.security.Security.getProviders()[0];
            if (!library.containsKey(7)) library.put(7, {first});
            Object kept = library.get(7);"
        );
        let early = format!("@Test public void starts() throws Exception {{ {keep} }}");
        let late = format!(
            "@Test public void reads() throws Exception {{ {keep} assertTrue(Code.choice(1) <= 2 * {tolerance}); }}"
        );
        let shop = Shop::new(&[("EarlyTest", &early), ("LateTest", &late)]);
        for (value, status) in [(0, "killed"), (1, "survived")] {
            shop.top.write("outside/limit", value.to_string());
            answer.store(value, SeqCst);
            assert_eq!(verdict(&shop.run(System::Whole, "--jobs 1"), "choice").0, status, "{tolerance}");
        }
    }
}

#[test]
fn a_link_that_is_led_elsewhere_is_a_change() {
    for system in [System::Whole, System::Bare] {
        let shop = reading("Integer.parseInt(Files.readString(Paths.get(\"current/limit\")))");
        for (version, status) in [("0", "killed"), ("1", "survived")] {
            shop.top.write(format!("shop/v{version}/limit"), version);
            _ = std::fs::remove_file(shop.path("shop/current"));
            std::os::unix::fs::symlink(format!("v{version}"), shop.path("shop/current")).unwrap();
            assert_eq!(run(&shop, system, "0").0, status);
        }
    }
}

#[test]
fn a_tests_own_output_is_no_input() {
    let shop =
        reading("Files.readString(Files.writeString(OUTSIDE.resolve(\"out\"), \"\" + Math.random())).length() * 0");
    assert_eq!([run(&shop, System::Whole, "0").1, run(&shop, System::Whole, "0").1], [false, true]);
}

#[test]
fn verdicts_are_not_kept_if_a_file_is_edited_while_the_tests_first_read_it() {
    let editor = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = editor.local_addr().unwrap().port();
    // To listen on a port of its own makes the test's connection count as one to itself.
    let waits = format!(
        "new ServerSocket(0).getReceiveBufferSize() * 0 + 1 + new Socket(\"127.0.0.1\", {port}).getInputStream().read()"
    );
    let shop = reading(&format!("Integer.parseInt(Files.readString(Paths.get(\"limit\"))) + {waits}"));
    shop.top.write("shop/limit", "0");
    let limit = shop.path("shop/limit");
    thread::spawn(move || {
        for (number, _test) in editor.incoming().enumerate() {
            (number == 0).then(|| std::fs::write(&limit, "1").unwrap());
        }
    });
    let ended = Ended::from(shop.command(System::Whole, "run --jobs 1").output().unwrap());
    ended.exits(0).warns("the project changed during the run");
    assert_eq!(run(&shop, System::Whole, "0"), ("survived".to_owned(), false));
}
