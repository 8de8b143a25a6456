//! The store's folder under killed, concurrent and moved runs.

use std::fs;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::common::{Ended, Project, TEST, gauge_test, mutants};
use crate::reused;

const RUN: &str = "run --jobs 1 --store cache --format json";
const SECRET: &str = "hunter2-hunter2";

/// The names and contents of the stored files.
fn pages(project: &Project) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(project.path("cache")).into_iter().flatten().map(Result::unwrap);
    let names =
        entries.map(|entry| entry.file_name().into_string().unwrap()).filter(|name| name.ends_with(".verdicts"));
    names.filter_map(|name| Some((name.clone(), fs::read(project.path("cache").join(name)).ok()?))).collect()
}

#[test]
fn a_killed_run_resumes_and_leaves_the_store_that_a_whole_run_does_in_another_folder() {
    // While the flag is there, the tests block as soon as one verdict is stored.
    let outside = Project::empty();
    outside.write("flag", "");
    let project = Project::tested();
    let [flag, cache] = [outside.path("flag"), project.path("cache")].map(|path| url_of(&path));
    let test = gauge_test(&format!(
        "static java.io.File file(String uri) {{ return new java.io.File(java.net.URI.create(uri)); }}
        @org.junit.Before public void waits() throws Exception {{
            while (file(\"{flag}\").exists() && file(\"{cache}\").exists()) Thread.sleep(20);
        }}
        @Test public void leaks() {{ fail(System.getenv(\"TOKEN\")); }}"
    ));
    project.write(TEST, &test);
    let command = |project: &Project| {
        let mut command = project.command(&format!("{RUN} --allow-failing-tests --jvm-arg -Dtoken={SECRET}"));
        command.env("TOKEN", SECRET).env("LC_ALL", "C.UTF-8").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let run = |project: &Project| Ended::from(command(project).output().unwrap()).exits(0);

    let mut killed = command(&project).spawn().unwrap();
    while pages(&project).is_empty() && killed.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    killed.kill().unwrap();
    assert_eq!(Ended::from(killed.wait_with_output().unwrap()).code, None);
    fs::remove_file(outside.path("flag")).unwrap();

    let resumed = run(&project);
    let count = mutants(&resumed.json()).len();
    assert!((1..count).contains(&reused(&resumed)), "{}", resumed.err);

    let unchanged = run(&project);
    assert_eq!(reused(&unchanged), count);
    assert!(
        !["warning", "Compiling", "Running", "Testing"].iter().any(|it| unchanged.err.contains(it)),
        "{}",
        unchanged.err
    );

    let elsewhere = Project::tested();
    elsewhere.write(TEST, &test);
    let cold = run(&elsewhere);
    assert_eq!([&resumed.out, &unchanged.out], [&cold.out; 2]);
    assert_eq!(pages(&project), pages(&elsewhere));

    // The later of two runs may take over the other's verdicts, and then measures fewer tests and records wider dependencies.
    let shared = Project::tested();
    shared.write(TEST, &test);
    let both = [0; 2].map(|_| command(&shared).spawn().unwrap());
    let [one, other] = both.map(|run| Ended::from(run.wait_with_output().unwrap()).exits(0));
    let after = run(&shared);
    assert_eq!(([&one.out, &other.out, &after.out], reused(&after)), ([&cold.out; 3], count));

    let [(_, page)] = &pages(&project)[..] else { panic!("the pages are joined into one") };
    let packed = page.splitn(3, |&byte| byte == b'\n').last().unwrap();
    let text = String::from_utf8_lossy(&[page.clone(), zstd::decode_all(packed).unwrap()].concat()).into_owned();
    assert!(text.contains("GaugeTest#leaks") && !text.contains(SECRET));

    // A store that cannot be written to costs no result.
    let ended = project.mutility("run --budget 1 --allow-failing-tests --store mutility.toml/cache --format json");
    assert_eq!(ended.exits(0).warns("cannot store the verdicts").json()["summary"]["complete"], true);
    project.mutility("run --store mutility.toml").refuses(2, "not a folder", "--store");
}

/// In ASCII, whatever the path.
fn url_of(path: &std::path::Path) -> String {
    let escaped = |byte: &u8| if *byte == b'/' { "/".to_owned() } else { format!("%{byte:02X}") };
    format!("file:{}", path.as_os_str().as_encoded_bytes().iter().map(escaped).collect::<String>())
}
