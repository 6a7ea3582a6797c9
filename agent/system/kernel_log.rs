//! Picks GPU faults and resets out of the operating system's log.

use std::{
    io::Read,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use itertools::Itertools;

use crate::{model::limits, text::pattern};

/// The lines that tell of a GPU's trouble, if there are any.
pub fn faults(log: &str) -> Option<String> {
    let fault = pattern!(r"NVRM: Xid|amdgpu.*(page fault|GPU fault|VM_L2_PROTECTION_FAULT)");
    let lines = log.lines().filter(|line| fault.is_match(line) || tells_of_a_hang(line)).join("\n");
    (!lines.is_empty()).then(|| limits::clip(lines.as_bytes()))
}

/// Whether a GPU stopped making progress. A fault alone, such as a bad address, is no hang.
pub fn tells_of_a_hang(log: &str) -> bool {
    pattern!(
        r"(?x)
          NVRM:\ Xid\ \(.*\):\ (8|109),           # GPU stopped processing; context switch timeout
        | amdgpu.*(ring\ \S+\ timeout|GPU\ reset\ begin)
        | radeon.*GPU\ lockup
        | i915.*(GPU\ HANG|Resetting\ \S+\ for|Fence\ expiration\ time\ out)
        | \bxe\ .*(Engine\ reset|Timedout\ job)
        | <EventID[^>]*>4101<                     # Windows reset the display driver (TDR)"
    )
    .is_match(log)
}

/// What a log reader prints in ten seconds. Where there is none, or it may not read, that is nothing.
pub fn output_of(mut command: Command) -> String {
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let Ok(mut reader) = spawned else { return String::new() };
    let (sender, receiver) = mpsc::channel();
    let output = reader.stdout.take().expect("piped");
    thread::spawn(move || {
        let mut log = Vec::new();
        sender.send(output.take(16 << 20).read_to_end(&mut log).map(|_| log))
    });
    let log = receiver.recv_timeout(Duration::from_secs(10));
    reader.kill().and_then(|()| reader.wait()).ok();
    String::from_utf8_lossy(&log.ok().and_then(Result::ok).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hangs_faults_and_other_lines_are_told_apart() {
        let lines = [
            ("NVRM: Xid (PCI:0000:01:00): 8, pid=7, Channel 00000010", true, true),
            ("NVRM: Xid (PCI:0000:01:00): 109, pid=7, errorString CTX SWITCH TIMEOUT", true, true),
            ("NVRM: Xid (PCI:0000:01:00): 31, pid=7, MMU Fault", true, false),
            (
                "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout, seq=4",
                true,
                true,
            ),
            ("amdgpu 0000:03:00.0: amdgpu: [gfxhub] page fault (src_id:0)", true, false),
            ("i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:85dffffb", true, true),
            ("xe 0000:03:00.0: [drm] GT0: Engine reset: engine_class=ccs", true, true),
            ("<Event><System><EventID Qualifiers='0'>4101</EventID></System></Event>", true, true),
            ("usb 1-1: reset high-speed USB device number 2", false, false),
        ];
        for (line, is_fault, is_hang) in lines {
            assert_eq!(
                (faults(line).is_some(), tells_of_a_hang(line)),
                (is_fault, is_hang),
                "{line}"
            );
        }
    }
}
