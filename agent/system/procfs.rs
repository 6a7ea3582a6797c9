//! What Linux tells about a process. Elsewhere the files are missing, and the answer is `None`.

use std::{collections::HashMap, fs, time::Duration};

/// How long each thread has waited for a processor, by its id.
pub struct Waits(HashMap<String, u64>);

impl Waits {
    pub fn of(pid: u32) -> Option<Self> {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).ok()?.filter_map(|thread| {
            let thread = thread.ok()?;
            let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            let waited = figures.split_whitespace().nth(1)?.parse().ok()?;
            Some((thread.file_name().into_string().ok()?, waited))
        });
        Some(Self(threads.collect())).filter(|waits| !waits.0.is_empty())
    }

    /// The longest that one thread has waited since `earlier`.
    pub fn since(&self, earlier: &Self) -> Duration {
        let before = |thread| earlier.0.get(thread).copied().unwrap_or(0);
        let waits = self.0.iter().map(|(thread, now)| now.saturating_sub(before(thread)));
        Duration::from_nanos(waits.max().unwrap_or(0))
    }
}

pub fn resident_bytes(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(kib.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The processes whose environment holds this text.
#[cfg(unix)]
pub fn marked_with(text: &str) -> Vec<i32> {
    use bstr::ByteSlice;
    let processes = fs::read_dir("/proc").into_iter().flatten().filter_map(|process| {
        let process = process.ok()?;
        let pid = process.file_name().to_str()?.parse().ok()?;
        fs::read(process.path().join("environ")).ok()?.contains_str(text).then_some(pid)
    });
    processes.collect()
}
