//! Test classes that share a port or a file take turns, so that `--jobs` changes no verdict.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use crate::common::mutants;
use crate::shop::{Shop, result};
use crate::system::System;

/// Two classes with these members, whose tests pass with any of several mutants, unless they are disturbed.
fn assert_undisturbed(system: System, port: u16, members: [&str; 2]) {
    let [one, other] = members.map(|members| {
        format!("static final int PORT = {port}; @Before public void reach() {{ Code.hint(1); }} {members}")
    });
    let shop = Shop::new(&[("OneTest", &one), ("OtherTest", &other)]);
    let code = "package shop; public class Code { public static int hint(int a) { return a + 1 + a + 2 + a; } }";
    shop.top.write("shop/src/shop/Code.java", code);
    shop.top.write("outside/settings", "usual");
    let result = result(&mut shop.command(system, "run --jobs 2"));
    let verdicts =
        mutants(&result).iter().map(|it| (it["status"].as_str().unwrap(), it["covered_by"].as_array().unwrap().len()));
    assert_eq!(verdicts.collect::<Vec<_>>(), [("survived", 2); 4]);
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

#[test]
fn a_fixed_port() {
    let test = "@Test public void listens() throws Exception {
        try (ServerSocket server = new ServerSocket(PORT, 1, InetAddress.getLoopbackAddress())) { Thread.sleep(150); } }";
    for system in [System::Whole, System::Bare] {
        assert_undisturbed(system, free_port(), [test; 2]);
    }
}

#[test]
fn a_server_that_is_never_closed() {
    let test = "static ServerSocket server;
        @Test public void listens() throws Exception {
            if (server == null) server = new ServerSocket(PORT, 1, InetAddress.getLoopbackAddress());
            assertEquals(PORT, server.getLocalPort()); }";
    assert_undisturbed(System::Whole, free_port(), [test; 2]);
}

#[test]
fn a_file_that_stays_locked() {
    let test = "static java.nio.channels.FileLock lock;
        @Test public void opens() throws Exception {
            if (lock == null) lock = new RandomAccessFile(OUTSIDE + \"/shop.db\", \"rw\").getChannel().tryLock();
            assertNotNull(lock); }";
    assert_undisturbed(System::Whole, 0, [test; 2]);
}

#[test]
fn a_fixed_file() {
    let test = "@Test public void readsBack() throws Exception {
        String order = UUID.randomUUID().toString();
        Files.writeString(OUTSIDE.resolve(\"export\"), order);
        Thread.sleep(150);
        assertEquals(order, Files.readString(OUTSIDE.resolve(\"export\"))); }";
    assert_undisturbed(System::Whole, 0, [test; 2]);
}

#[test]
fn a_fixed_file_that_one_class_changes_and_another_only_reads() {
    let writes = "@Test public void overrides() throws Exception {
        Files.writeString(OUTSIDE.resolve(\"settings\"), \"special\");
        Thread.sleep(150);
        Files.writeString(OUTSIDE.resolve(\"settings\"), \"usual\"); }";
    let reads = "@Test public void reads() throws Exception {
        Thread.sleep(100);
        assertEquals(\"usual\", Files.readString(OUTSIDE.resolve(\"settings\"))); }";
    assert_undisturbed(System::Whole, 0, [writes, reads]);
}

/// The port of a server that stores the first byte of two, and answers the second with what is stored.
fn database() -> u16 {
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, value) = (database.local_addr().unwrap().port(), Arc::new(AtomicUsize::new(0)));
    thread::spawn(move || {
        for mut client in database.incoming().flatten() {
            let (value, mut byte) = (Arc::clone(&value), [0]);
            thread::spawn(move || -> std::io::Result<()> {
                loop {
                    client.read_exact(&mut byte)?;
                    value.store(byte[0].into(), SeqCst);
                    client.read_exact(&mut byte)?;
                    client.write_all(&[value.load(SeqCst) as u8])?;
                }
            });
        }
    });
    port
}

#[test]
fn a_connection_that_a_library_keeps_open() {
    // The map of a JDK class stands for a pool, which outlives the project's classes.
    let test = "@Test public void stores() throws Exception {
        Map<Object, Object> pool = java.security.Security.getProviders()[0];
        if (!pool.containsKey(PORT)) pool.put(PORT, new Socket(InetAddress.getLoopbackAddress(), PORT));
        Socket database = (Socket) pool.get(PORT);
        int row = new Random().nextInt(256);
        database.getOutputStream().write(row);
        Thread.sleep(150);
        database.getOutputStream().write(0);
        assertEquals(row, database.getInputStream().read()); }";
    assert_undisturbed(System::Whole, database(), [test; 2]);
}

#[test]
fn a_local_database() {
    let test = "@Test public void stores() throws Exception {
        try (Socket database = new Socket(InetAddress.getLoopbackAddress(), PORT)) {
            int row = new Random().nextInt(256);
            database.getOutputStream().write(row);
            Thread.sleep(150);
            database.getOutputStream().write(0);
            assertEquals(row, database.getInputStream().read()); } }";
    assert_undisturbed(System::Whole, database(), [test; 2]);
}
