//! Reads what Linux tells about a process. On other systems the files are missing, and every answer
//! is `None` or empty.

use std::{
    collections::HashMap,
    fs::{self, DirEntry},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use itertools::Itertools;

/// What the scheduler knows of one thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadTimes {
    /// The thread has had a processor for this long.
    pub ran: Duration,
    /// The thread has waited this long for a processor. A wait is added only once it has ended.
    pub waited: Duration,
    /// The thread has a processor or wants one, or somebody has stopped it.
    pub is_runnable_or_stopped: bool,
}

/// Returns the times of every thread of a process and of its descendants, such as a linker.
/// The keys are the ids of the threads.
pub fn thread_times(pid: u32) -> HashMap<u32, ThreadTimes> {
    let mut times_by_thread = HashMap::new();
    let mut pending_pids = vec![pid];

    while let Some(pid) = pending_pids.pop() {
        for thread in entries_of(format!("/proc/{pid}/task")) {
            let thread_folder = thread.path();
            if let Some(thread_id) = id_of(&thread)
                && let Some(times) = read_thread_times(&thread_folder)
            {
                times_by_thread.insert(thread_id, times);
            }
            pending_pids.extend(child_pids(&thread_folder));
        }
    }
    times_by_thread
}

fn read_thread_times(thread_folder: &Path) -> Option<ThreadTimes> {
    let schedstat = fs::read_to_string(thread_folder.join("schedstat")).ok()?;
    let mut fields = schedstat.split_whitespace();
    let ran_nanoseconds = fields.next()?.parse().ok()?;
    let waited_nanoseconds = fields.next()?.parse().ok()?;

    // The state follows the thread's name, which is in brackets and may itself hold brackets.
    let stat = fs::read_to_string(thread_folder.join("stat")).ok()?;
    let (_, state) = stat.rsplit_once(") ")?;

    Some(ThreadTimes {
        ran: Duration::from_nanos(ran_nanoseconds),
        waited: Duration::from_nanos(waited_nanoseconds),
        is_runnable_or_stopped: state.starts_with(['R', 'T']),
    })
}

fn child_pids(thread_folder: &Path) -> Vec<u32> {
    let children = fs::read_to_string(thread_folder.join("children")).unwrap_or_default();
    let pids = children.split_whitespace();
    pids.filter_map(|pid| pid.parse().ok()).collect()
}

/// Returns how many more bytes the process may map, if `ulimit -v` has set a limit.
pub fn address_space_left(pid: u32) -> Option<u64> {
    let limits = fs::read_to_string(format!("/proc/{pid}/limits")).ok()?;
    let soft_and_hard_limit = value_after(&limits, "Max address space")?;
    let soft_limit = soft_and_hard_limit.split_whitespace().next()?;
    let limit: u64 = soft_limit.parse().ok()?;

    let mapped = status_bytes(pid, "VmSize:")?;
    Some(limit.saturating_sub(mapped))
}

/// Returns how many bytes this process can still fill without swapping, by what the machine has
/// free and what its control groups allow.
pub fn available_memory() -> Option<u64> {
    let on_machine = bytes_in_file("/proc/meminfo", "MemAvailable:")?;

    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own_group = Path::new(value_after(&groups, "0::/").unwrap_or_default());
    let in_groups = own_group.ancestors().filter_map(memory_left_in_group);
    in_groups.chain([on_machine]).min()
}

/// Returns `None` for a control group without a limit. Cached files give way, so they count as free.
fn memory_left_in_group(group: &Path) -> Option<u64> {
    let folder = Path::new("/sys/fs/cgroup").join(group);
    let limit = fs::read_to_string(folder.join("memory.max")).ok()?;
    let limit: u64 = limit.trim().parse().ok()?;

    let usage = fs::read_to_string(folder.join("memory.stat")).ok()?;
    let held: u64 = value_after(&usage, "anon ")?.parse().ok()?;
    Some(limit.saturating_sub(held))
}

/// Returns the memory that the process holds, not counting the files that it has mapped.
pub fn resident_bytes(pid: u32) -> Option<u64> {
    status_bytes(pid, "RssAnon:")
}

fn status_bytes(pid: u32, key: &str) -> Option<u64> {
    bytes_in_file(&format!("/proc/{pid}/status"), key)
}

fn bytes_in_file(path: &str, key: &str) -> Option<u64> {
    let text = fs::read_to_string(path).ok()?;
    let value = value_after(&text, key)?;
    let kibibytes: u64 = value.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes * 1024)
}

/// Returns the ids of the processes whose environment holds this text.
#[cfg(unix)]
pub fn find_by_environment(text: &str) -> Vec<libc::pid_t> {
    use bstr::ByteSlice;

    let mut pids = Vec::new();
    for process in entries_of("/proc") {
        if let Some(pid) = id_of(&process)
            && let Ok(environment) = fs::read(process.path().join("environ"))
            && environment.contains_str(text)
        {
            pids.push(pid);
        }
    }
    pids
}

/// Returns the rest of the first line that starts with `key`.
fn value_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.trim())
}

/// A process can end at any moment, so what cannot be read is left out.
fn entries_of(folder: impl AsRef<Path>) -> impl Iterator<Item = DirEntry> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(Result::ok)
}

/// The folder of a process or a thread is named after its id.
fn id_of<Id: FromStr>(folder: &DirEntry) -> Option<Id> {
    folder.file_name().to_str()?.parse().ok()
}

/// Returns the files that a process has mapped. The list is empty on every system but Linux.
pub fn mapped_files(pid: u32) -> Vec<PathBuf> {
    let maps = fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    String::from_utf8_lossy(&maps)
        .lines()
        .filter_map(path_of_mapping)
        .unique()
        .map(PathBuf::from)
        .collect()
}

/// The path is the last field of a line of `maps`, and no earlier field has a slash.
fn path_of_mapping(line: &str) -> Option<&str> {
    let start = line.find('/')?;
    Some(&line[start..])
}
