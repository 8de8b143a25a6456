//! Runs a command, and measures it together with all the processes that it starts.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::common::Usage;
use crate::libraries::Result;

const BETWEEN_SAMPLES: Duration = Duration::from_millis(200);
/// How `mutility run` says that the baseline begins, that it is done, and that a mutant has survived.
const MARKS: [&str; 3] = ["Running the tests without", "Testing ", "Survived so far"];

/// Times are in seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    /// The most resident memory of all its processes at one time.
    pub megabytes: u64,
    /// Wall time after compile and baseline, for mutility.
    pub judging: f64,
    /// When mutility's baseline began, and when it named a first survivor, if it did.
    pub baseline_at: Option<f64>,
    pub survivor_at: Option<f64>,
}

/// The command's standard error goes to `log`.
pub fn measure(command: &mut Command, log: &Path) -> Result<Cost> {
    let (before, started) = (Usage::of(libc::RUSAGE_CHILDREN)?.cpu, Instant::now());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (root, (running, ended)) = (child.id(), mpsc::channel::<()>());
    let sampler = std::thread::spawn(move || {
        let mut most = 0;
        while ended.recv_timeout(BETWEEN_SAMPLES) == Err(RecvTimeoutError::Timeout) {
            most = most.max(resident_bytes(root));
        }
        most
    });
    let (mut file, mut marks) = (File::create(log)?, [None; 3]);
    for line in BufReader::new(child.stderr.take().ok_or("no standard error")?).split(b'\n') {
        let line = line?;
        if let Some(mark) = MARKS.iter().position(|mark| line.starts_with(mark.as_bytes())) {
            marks[mark].get_or_insert(started.elapsed().as_secs_f64());
        }
        file.write_all(&[&line, &b"\n"[..]].concat())?;
    }
    if !child.wait()?.success() {
        return Err(format!("the command failed; see {}", log.display()).into());
    }
    let (wall, [baseline_at, testing_at, survivor_at]) = (started.elapsed().as_secs_f64(), marks);
    drop(running);
    let megabytes = sampler.join().map_err(|_| "sampling failed")? / 1_000_000;
    let cpu = (Usage::of(libc::RUSAGE_CHILDREN)?.cpu - before).as_secs_f64();
    Ok(Cost { wall, cpu, megabytes, judging: wall - testing_at.unwrap_or(wall), baseline_at, survivor_at })
}

/// Of `root` and its descendants, from Linux's `/proc`.
fn resident_bytes(root: u32) -> u64 {
    let parent_and_pages = |id: u32| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        Some((id, (fields.get(1)?.parse::<u32>().ok()?, fields.get(21)?.parse::<u64>().ok()?)))
    };
    let ids =
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|it| it.file_name().to_str()?.parse().ok());
    let processes: BTreeMap<u32, (u32, u64)> = ids.filter_map(parent_and_pages).collect();
    let descends = |id: u32| std::iter::successors(Some(id), |id| Some(processes.get(id)?.0)).any(|id| id == root);
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    processes.iter().filter(|(id, _)| descends(**id)).map(|(_, (_, pages))| pages * page).sum()
}
