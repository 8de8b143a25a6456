//! The processes that another one has started.

use std::fs;

/// The children of a process, their children and so on, parents first. Only Linux tells; elsewhere there are none.
pub(crate) fn descendants(ancestor: u32) -> Vec<u32> {
    let (mut found, mut next) = (children(ancestor), 0);
    while let Some(&process) = found.get(next) {
        found.extend(children(process));
        next += 1;
    }
    found
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}
