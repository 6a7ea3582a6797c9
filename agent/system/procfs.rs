//! What Linux tells about a process. Elsewhere the files are missing, and the answer is `None`.

use std::{collections::HashMap, fs, path::Path, time::Duration};

/// What the scheduler knows of one thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadTimes {
    pub ran: Duration,
    /// A wait for a processor is added here only once it has ended.
    pub waited: Duration,
    /// It has a processor or wants one, or somebody has stopped it.
    pub is_ready: bool,
}

/// The threads of a process and of its descendants, such as a linker, by their ids.
pub fn thread_times(pid: u32) -> HashMap<u32, ThreadTimes> {
    let mut times = HashMap::new();
    let mut processes = vec![pid];
    while let Some(process) = processes.pop() {
        for thread in fs::read_dir(format!("/proc/{process}/task"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let id = thread
                .file_name()
                .to_str()
                .and_then(|name| name.parse::<u32>().ok());
            times.extend(id.zip(times_of(&thread.path())));
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            processes.extend(
                children
                    .split_whitespace()
                    .filter_map(|it| it.parse::<u32>().ok()),
            );
        }
    }
    times
}

fn times_of(thread: &Path) -> Option<ThreadTimes> {
    let figures = fs::read_to_string(thread.join("schedstat")).ok()?;
    let mut figures = figures
        .split_whitespace()
        .map(|it| it.parse().map(Duration::from_nanos));
    let stat = fs::read_to_string(thread.join("stat")).ok()?;
    let (_, state) = stat.rsplit_once(") ")?;
    Some(ThreadTimes {
        ran: figures.next()?.ok()?,
        waited: figures.next()?.ok()?,
        is_ready: state.starts_with(['R', 'T']),
    })
}

/// How much more the process may map, if `ulimit -v` has set a limit.
pub fn address_space_left(pid: u32) -> Option<u64> {
    let limits = fs::read_to_string(format!("/proc/{pid}/limits")).ok()?;
    let line = limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?;
    let limit: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(limit.saturating_sub(status_bytes(pid, "VmSize:")?))
}

pub fn resident_bytes(pid: u32) -> Option<u64> {
    status_bytes(pid, "RssAnon:")
}

fn status_bytes(pid: u32, key: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(kib.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The processes whose environment holds this text.
#[cfg(unix)]
pub fn marked_with(text: &str) -> Vec<i32> {
    use bstr::ByteSlice;
    let processes = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .filter_map(|process| {
            let process = process.ok()?;
            let pid = process.file_name().to_str()?.parse().ok()?;
            fs::read(process.path().join("environ"))
                .ok()?
                .contains_str(text)
                .then_some(pid)
        });
    processes.collect()
}
