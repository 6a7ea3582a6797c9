//! Picks GPU faults and resets out of the operating system's log.

use std::{
    io::Read,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use itertools::Itertools;

use crate::{
    analysis::vendors::Vendor,
    model::{Stack, limits},
    text::pattern,
};

/// The GPU that a case runs on, as far as it is known.
#[derive(Clone, Copy, Default)]
pub struct Card<'a> {
    /// `0000:01:00.0`
    pub pci_address: Option<&'a str>,
    /// `CL_DEVICE_VENDOR`
    pub vendor: Option<&'a str>,
}

impl<'a> Card<'a> {
    pub fn of(stack: &'a Stack, pci_address: Option<&'a str>) -> Self {
        Self {
            pci_address,
            vendor: stack.device_vendor.as_deref(),
        }
    }
}

/// The lines that tell of this card's trouble, if there are any.
pub fn faults(log: &str, card: Card) -> Option<String> {
    let fault = pattern!(r"NVRM: Xid|amdgpu.*(page fault|GPU fault|VM_L2_PROTECTION_FAULT)");
    let own_maker = card.vendor.and_then(maker);
    let lines = log
        .lines()
        .filter(|line| fault.is_match(line) || tells_of_a_hang(line))
        .filter(|line| {
            own_maker
                .zip(maker(line))
                .is_none_or(|(own, named)| own == named)
        })
        .collect_vec();
    let own_slot = card.pci_address.and_then(slot);
    let is_anothers = |line: &str| own_slot.zip(slot(line)).is_some_and(|(own, it)| own != it);
    // A line without an address is about the card that the lines around it name.
    let mut addressed = lines.iter().filter(|line| slot(line).is_some()).peekable();
    if addressed.peek().is_some() && addressed.all(|line| is_anothers(line)) {
        return None;
    }
    let own = lines
        .into_iter()
        .filter(|line| !is_anothers(line))
        .join("\n");
    (!own.is_empty()).then(|| limits::clip(own.as_bytes()))
}

/// A PCI address without its function, which NVIDIA's lines leave out.
fn slot(text: &str) -> Option<&str> {
    pattern!(r"\b[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\b")
        .find(text)
        .map(|found| found.as_str())
}

/// The maker that a vendor's name, or the name of a kernel's driver, stands for.
fn maker(text: &str) -> Option<Vendor> {
    let makers = [
        (pattern!("NVIDIA|NVRM|nvlddmkm"), Vendor::Nvidia),
        (
            pattern!("Advanced Micro|AMD|amdgpu|radeon|amdkmd|amdwddmg"),
            Vendor::Amd,
        ),
        (pattern!(r"Intel|i915|\bxe |igfx"), Vendor::Intel),
    ];
    makers
        .into_iter()
        .find(|(names, _)| names.is_match(text))
        .map(|(_, maker)| maker)
}

/// Whether a GPU stopped making progress. A fault alone, such as a bad address, is no hang.
pub fn tells_of_a_hang(log: &str) -> bool {
    pattern!(
        r"(?x)
          NVRM:\ Xid\ \(.*\):\ (8|109),           # GPU stopped processing; context switch timeout
        | amdgpu.*(ring\ \S+\ timeout|GPU\ reset\ begin)
        | radeon.*GPU\ lockup
        | i915.*(GPU\ HANG|Resetting\ \S+\ for)
        | Fence\ expiration\ time\ out\ i915
        | \bxe\ .*(Engine\ reset|Timedout\ job)
        | <EventID[^>]*>4101<                     # Windows reset the display driver (TDR)"
    )
    .is_match(log)
}

/// What a log reader prints in ten seconds. Where there is none, or it may not read, that is nothing.
pub fn output_of(mut command: Command) -> String {
    let spawned = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let Ok(mut reader) = spawned else {
        return String::new();
    };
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
            (
                "NVRM: Xid (PCI:0000:01:00): 8, pid=7, Channel 00000010",
                true,
                true,
            ),
            (
                "NVRM: Xid (PCI:0000:01:00): 109, pid=7, errorString CTX SWITCH TIMEOUT",
                true,
                true,
            ),
            (
                "NVRM: Xid (PCI:0000:01:00): 31, pid=7, MMU Fault",
                true,
                false,
            ),
            (
                "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout, seq=4",
                true,
                true,
            ),
            (
                "amdgpu 0000:03:00.0: amdgpu: [gfxhub] page fault (src_id:0)",
                true,
                false,
            ),
            (
                "i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:85dffffb",
                true,
                true,
            ),
            (
                "Fence expiration time out i915-0000:00:02.0:worker[7]:2!",
                true,
                true,
            ),
            (
                "xe 0000:03:00.0: [drm] GT0: Engine reset: engine_class=ccs",
                true,
                true,
            ),
            (
                "<Event><System><EventID Qualifiers='0'>4101</EventID></System></Event>",
                true,
                true,
            ),
            (
                "usb 1-1: reset high-speed USB device number 2",
                false,
                false,
            ),
        ];
        for (line, is_fault, is_hang) in lines {
            assert_eq!(
                (
                    faults(line, Card::default()).is_some(),
                    tells_of_a_hang(line)
                ),
                (is_fault, is_hang),
                "{line}"
            );
        }
    }

    #[test]
    fn another_cards_trouble_is_left_out() {
        let first = "NVRM: Xid (PCI:0000:01:00): 8, pid=7";
        let second = "NVRM: Xid (PCI:0000:02:00): 31, pid=9";
        let nvidia = |address| Card {
            pci_address: address,
            vendor: Some("NVIDIA Corporation"),
        };
        let both = format!("{first}\n{second}");
        assert_eq!(
            faults(&both, nvidia(Some("0000:02:00.0"))).as_deref(),
            Some(second)
        );
        assert_eq!(faults(&both, nvidia(Some("0000:03:00.0"))), None);
        assert_eq!(faults(&both, nvidia(None)), Some(both));

        let timeout = "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout";
        let reset = format!("{timeout}\namdgpu 0000:03:00.0: amdgpu: GPU reset begin!");
        let amd = |address| Card {
            pci_address: Some(address),
            vendor: Some("AMD"),
        };
        assert_eq!(faults(timeout, nvidia(None)), None);
        assert_eq!(
            faults(timeout, amd("0000:04:00.0")).as_deref(),
            Some(timeout)
        );
        assert_eq!(faults(&reset, amd("0000:04:00.0")), None);
        assert_eq!(faults(&reset, amd("0000:03:00.0")), Some(reset));
    }
}
