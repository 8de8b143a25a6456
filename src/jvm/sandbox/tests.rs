use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use super::policy::{Caller, Policy};
use super::resource::Resource;
use super::turns::{CONNECTION_POLL, Turns};
use crate::Stop;
use crate::sys::access::{Access, Action};

/// A disk with a checkout, a worker's copy within it, and a home folder. Nothing here deletes but the policy's sweep.
struct Disk {
    top: PathBuf,
    scratch: PathBuf,
    policy: Policy,
    _dir: tempfile::TempDir,
}

impl Disk {
    fn new(allowed: &[&str]) -> Self {
        let _dir = tempfile::tempdir().unwrap();
        let top = _dir.path().canonicalize().unwrap();
        for file in ["work/shop/Main.java", "work/shop/copy/own", "home/notes", "home/app.log", "home/photos/one"] {
            fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
            fs::write(top.join(file), "").unwrap();
        }
        let policy = Policy::new(vec![top.join("work/shop")], allowed.iter().map(|path| top.join(path)).collect());
        Self { scratch: top.join("work/shop/copy"), top, policy, _dir }
    }

    fn asks(&mut self, access: Access) -> bool {
        let caller = Caller { id: 1, worker: 0, scratch: &self.scratch };
        let is_permitted = self.policy.objection(&access, caller).is_none();
        if is_permitted {
            self.policy.record(&access, caller);
        }
        is_permitted
    }

    fn may(&mut self, action: Action, path: &str) -> bool {
        self.asks(Access::File(action, self.top.join(path)))
    }

    fn makes_folder(&mut self, path: &str) -> bool {
        self.may(Action::Create, path) && fs::create_dir(self.top.join(path)).is_ok()
    }

    fn moves(&mut self, from: &str, to: &str) -> bool {
        let (from, to) = (self.top.join(from), self.top.join(to));
        self.asks(Access::Move { from: from.clone(), to: to.clone() }) && fs::rename(from, to).is_ok()
    }

    fn unmutated(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        self.policy.learning = true;
        let result = work(self);
        self.policy.learning = false;
        result
    }
}

#[test]
fn a_mutant_may_change_what_the_unmutated_tests_did_and_nothing_beside_it() {
    let mut disk = Disk::new(&[]);
    assert!(!disk.may(Action::OVERWRITE, "home/app.log") && !disk.may(Action::Create, "home/cache"));
    assert!(disk.unmutated(|disk| disk.may(Action::OVERWRITE, "home/app.log") && disk.makes_folder("home/cache")));

    assert!(disk.may(Action::Delete, "home/app.log") && disk.makes_folder("home/cache/any"));
    assert!(disk.may(Action::Delete, "work/shop/copy/own"));
    for action in [Action::OVERWRITE, Action::Delete, Action::SetAttributes, Action::HardLink] {
        assert!(!disk.may(action, "home/notes") && !disk.may(action, "home/photos/one"));
    }
    assert!(!disk.may(Action::Create, "home/photos/new") && !disk.may(Action::SetAttributes, "home"));
    assert!(!disk.moves("home/app.log", "home/notes") && !disk.moves("home/photos", "home/cache/photos"));
}

#[test]
fn what_fails_by_itself_is_left_to_the_system() {
    let mut disk = Disk::new(&[]);
    assert!(disk.may(Action::Create, "home") && disk.may(Action::Delete, "home/missing"));
    assert!(disk.may(Action::Create, "home/missing/inner") && disk.may(Action::OVERWRITE, "work/shop"));
    // To make sure of a folder is not to change it.
    assert!(disk.unmutated(|disk| disk.may(Action::Create, "home/photos")));
    assert!(!disk.may(Action::Delete, "home/photos/one") && !disk.may(Action::Create, "home/new"));
}

#[test]
fn the_checkout_is_out_of_bounds_unless_a_path_within_it_is_allowed() {
    let mut disk = Disk::new(&["", "work/shop/logs"]);
    assert!(!disk.unmutated(|disk| disk.may(Action::OVERWRITE, "work/shop/Main.java")));
    assert!(!disk.unmutated(|disk| disk.may(Action::Create, "work/shop/new") || disk.moves("work", "elsewhere")));
    assert!(disk.makes_folder("work/shop/logs") && disk.may(Action::Delete, "home/notes"));
}

#[test]
fn a_folder_that_tests_move_away_and_back_stays_the_users() {
    let mut disk = Disk::new(&[]);
    let there_and_back =
        |disk: &mut Disk| disk.moves("home/photos", "home/old") && disk.moves("home/old", "home/photos");
    assert!(disk.unmutated(there_and_back) && there_and_back(&mut disk));
    assert!(!disk.may(Action::Delete, "home/photos/one"));
}

#[test]
fn what_a_mutant_leaves_out_of_place_is_guarded_and_put_back() {
    for (users, aside) in
        [("home/photos", "work/shop/copy/kept"), ("home/photos", "home/old"), ("home/notes", "home/old")]
    {
        let mut disk = Disk::new(&[]);
        let inner = |path: &str| if users == "home/photos" { format!("{path}/one") } else { path.to_owned() };
        fs::write(disk.top.join(inner(users)), "a day's work").unwrap();
        assert!(disk.unmutated(|disk| disk.moves(users, aside) && disk.moves(aside, users)));
        assert!(!disk.policy.displaced.remains(0));

        assert!(disk.moves(users, aside) && disk.makes_folder(users) && disk.policy.displaced.remains(0));
        assert!(!disk.may(Action::Delete, &inner(aside)) && !disk.may(Action::OVERWRITE, &inner(aside)));
        assert!(!disk.asks(Access::Move { from: disk.top.join(users), to: disk.top.join(aside) }));
        disk.policy.displaced.put_back(1);
        assert_eq!(fs::read_to_string(disk.top.join(inner(users))).unwrap(), "a day's work");
        assert!(!disk.top.join(aside).exists());
    }
}

#[test]
fn a_move_that_fails_leaves_nothing_to_put_back() {
    let mut disk = Disk::new(&[]);
    assert!(!disk.unmutated(|disk| disk.moves("home/notes", "home/photos")) && !disk.policy.displaced.remains(0));
    disk.policy.displaced.put_back(1);
    assert!(disk.top.join("home/notes").is_file() && disk.top.join("home/photos/one").is_file());
}

#[test]
fn a_hard_link_by_the_unmutated_tests_lets_a_mutant_change_the_file_under_neither_name() {
    let mut disk = Disk::new(&[]);
    assert!(
        disk.unmutated(|disk| disk.may(Action::HardLink, "home/notes")) && disk.may(Action::HardLink, "home/notes")
    );
    fs::hard_link(disk.top.join("home/notes"), disk.top.join("work/shop/copy/link")).unwrap();
    assert!(!disk.may(Action::Delete, "home/notes") && !disk.may(Action::OVERWRITE, "home/notes"));
    assert!(!disk.may(Action::OVERWRITE, "work/shop/copy/link") && disk.may(Action::Delete, "work/shop/copy/link"));
}

#[test]
fn a_sweep_removes_only_what_a_mutant_made() {
    let mut disk = Disk::new(&[]);
    assert!(disk.unmutated(|disk| disk.makes_folder("home/usual") && disk.may(Action::OVERWRITE, "home/app.log")));
    assert!(
        disk.makes_folder("home/draft")
            && disk.makes_folder("home/draft/inner")
            && disk.moves("home/draft", "home/odd")
    );
    assert!(disk.makes_folder("home/shared") && disk.moves("home/app.log", "home/renamed.log"));
    fs::write(disk.top.join("home/shared/saved by the user"), "").unwrap();

    disk.policy.sweep(2);
    assert!(disk.top.join("home/odd/inner").exists());
    disk.policy.sweep(1);
    let mut left: Vec<_> = fs::read_dir(disk.top.join("home")).unwrap().map(|it| it.unwrap().file_name()).collect();
    left.sort();
    assert_eq!(left, ["notes", "photos", "renamed.log", "shared", "usual"]);
}

fn run(turns: &Turns, worker: usize, class: &str, resource: &Resource) {
    assert!(turns.begin(worker, class, false, &Stop::default()).unwrap() && turns.claim(worker, resource, || false));
    turns.end(worker, true);
}

/// Whether the class could start now. It is not left running.
fn can_start(turns: &Turns, worker: usize, class: &str) -> bool {
    let began = turns.begin(worker, class, false, &Stop::default().with_deadline(Instant::now())).is_ok();
    turns.end(worker, true);
    began
}

#[test]
fn only_classes_that_share_something_fixed_wait_for_each_other() {
    let turns = Turns::new(2);
    let file = |name: &str| Resource::Path(Path::new("/nowhere").join(name));
    for round in 0..2 {
        run(&turns, 0, "Database", &Resource::Local(5432));
        run(&turns, 0, "Cache", &Resource::Local(6379));
        run(&turns, 0, "Random", &file(&format!("temporary-{round}")));
        run(&turns, 0, "Settings", &file("settings"));
    }
    turns.release(0);
    let startable = || ["Database", "Cache", "Random", "Settings"].map(|class| can_start(&turns, 1, class));
    assert!(turns.begin(0, "Database", false, &Stop::default()).unwrap());
    assert_eq!(startable(), [false, true, true, false]);
    turns.end(0, false);
    assert!(turns.begin(0, "Settings", false, &Stop::default()).unwrap());
    assert_eq!(startable(), [false; 4]);
}

#[test]
fn a_connection_that_stays_open_is_claimed_by_every_class_until_it_closes() {
    let (turns, server) = (Turns::new(2), TcpListener::bind("127.0.0.1:0").unwrap());
    let pooled = TcpStream::connect(server.local_addr().unwrap()).unwrap();
    let database = Resource::Local(server.local_addr().unwrap().port());
    run(&turns, 0, "First", &database);
    run(&turns, 1, "Second", &database);
    assert!(turns.begin(0, "Third", false, &Stop::default()).unwrap() && !can_start(&turns, 1, "Fourth"));
    drop(pooled);
    thread::sleep(CONNECTION_POLL);
    turns.end(0, false);
    assert!(turns.begin(0, "Third", false, &Stop::default()).unwrap() && can_start(&turns, 1, "Fourth"));
}

#[test]
fn a_worker_that_waits_goes_before_one_that_has_just_had_its_turn() {
    let (turns, has_asked) = (Turns::new(2), AtomicBool::new(false));
    (0..2).for_each(|_| run(&turns, 0, "Server", &Resource::Listening(1)));
    assert!(turns.begin(0, "Server", false, &Stop::default()).unwrap());
    assert!(turns.begin(1, "Other", false, &Stop::default()).unwrap());
    thread::scope(|scope| {
        scope.spawn(|| {
            turns.claim(1, &Resource::Listening(1), || {
                has_asked.store(true, SeqCst);
                false
            })
        });
        while !has_asked.load(SeqCst) {
            thread::sleep(Duration::from_millis(1));
        }
        turns.end(0, false);
        assert!(!can_start(&turns, 0, "Server"));
    });
}

#[test]
fn two_runs_that_want_each_others_ports_do_not_wait_for_ever() {
    let (turns, stop, has_asked) = (Turns::new(2), Stop::default(), AtomicBool::new(false));
    let ports = [Resource::Local(1), Resource::Local(2)];
    for (worker, port) in ports.iter().enumerate() {
        assert!(turns.begin(worker, &worker.to_string(), false, &stop).unwrap());
        assert!(turns.claim(worker, port, || false));
    }
    thread::scope(|scope| {
        let first = scope.spawn(|| {
            turns.claim(0, &ports[1], || {
                has_asked.store(true, SeqCst);
                false
            })
        });
        while !has_asked.load(SeqCst) {
            thread::sleep(Duration::from_millis(1));
        }
        assert!(!turns.claim(1, &ports[0], || false));
        assert!(turns.end(1, true).delayed && first.join().unwrap() && turns.end(0, true).delayed);
    });
}
