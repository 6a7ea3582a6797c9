//! Picks the lines about one GPU's faults and hangs out of a log.

use itertools::Itertools;

use crate::{
    analysis::vendors::Vendor,
    model::{Stack, limits},
    text::pattern,
};

/// The GPU that a case runs on, as far as it is known.
#[derive(Clone, Copy, Default)]
pub struct Gpu<'a> {
    /// The address has the form `0000:01:00.0`.
    pci_address: Option<&'a str>,
    /// This is the text of `CL_DEVICE_VENDOR`.
    vendor: Option<&'a str>,
}

impl<'a> Gpu<'a> {
    pub fn of(stack: &'a Stack, pci_address: Option<&'a str>) -> Self {
        Self {
            pci_address,
            vendor: stack.device_vendor.as_deref(),
        }
    }

    fn is_other_vendor_named_in(self, line: &str) -> bool {
        match (self.vendor.and_then(vendor_in), vendor_in(line)) {
            (Some(own), Some(named)) => own != named,
            _ => false,
        }
    }

    fn is_other_slot_named_in(self, line: &str) -> bool {
        match (self.pci_address.and_then(pci_slot_in), pci_slot_in(line)) {
            (Some(own), Some(named)) => own != named,
            _ => false,
        }
    }
}

/// Returns the lines that report a fault or a hang of this card, if there are any.
pub fn gpu_fault_lines(log: &str, card: Gpu) -> Option<String> {
    let mut lines = log
        .lines()
        .filter(|line| reports_gpu_fault(line) || reports_gpu_hang(line))
        .filter(|line| !card.is_other_vendor_named_in(line))
        .collect_vec();

    let names_other_card = lines.iter().any(|line| card.is_other_slot_named_in(line));
    lines.retain(|line| !card.is_other_slot_named_in(line));
    let names_this_card = lines.iter().any(|line| pci_slot_in(line).is_some());

    // A line without an address is about the card that the lines around it name.
    let is_all_about_other_cards = names_other_card && !names_this_card;
    if lines.is_empty() || is_all_about_other_cards {
        return None;
    }
    Some(limits::clip_log(lines.join("\n").as_bytes()))
}

/// Returns whether a GPU stopped making progress. A fault alone, such as a bad address, is no hang.
pub fn reports_gpu_hang(log: &str) -> bool {
    let hang = pattern!(
        r"(?x)
          NVRM:\ Xid\ \(.*\):\ (8|109),  # The GPU stopped, or a context switch timed out.
        | amdgpu.*(ring\ \S+\ timeout|GPU\ reset\ begin)
        | radeon.*GPU\ lockup
        | i915.*(GPU\ HANG|Resetting\ \S+\ for)
        | Fence\ expiration\ time\ out\ i915
        | \bxe\ .*(Engine\ reset|Timedout\ job)
        | <EventID[^>]*>4101<            # Windows reset the display driver (TDR)."
    );
    hang.is_match(log)
}

fn reports_gpu_fault(line: &str) -> bool {
    pattern!(r"NVRM: Xid|amdgpu.*(page fault|GPU fault|VM_L2_PROTECTION_FAULT)").is_match(line)
}

/// Finds a PCI address, and returns it without its function, which NVIDIA's lines leave out.
fn pci_slot_in(text: &str) -> Option<&str> {
    let slot = pattern!(r"\b[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\b").find(text)?;
    Some(slot.as_str())
}

/// Recognises a vendor by its own name, or by the name of its kernel driver.
fn vendor_in(text: &str) -> Option<Vendor> {
    if pattern!("NVIDIA|NVRM|nvlddmkm").is_match(text) {
        Some(Vendor::Nvidia)
    } else if pattern!("Advanced Micro|AMD|amdgpu|radeon|amdkmd|amdwddmg").is_match(text) {
        Some(Vendor::Amd)
    } else if pattern!(r"Intel|i915|\bxe |igfx").is_match(text) {
        Some(Vendor::Intel)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_kept(line: &str) -> bool {
        gpu_fault_lines(line, Gpu::default()).is_some()
    }

    #[test]
    fn hangs_faults_and_other_lines_are_told_apart() {
        for hang in [
            "NVRM: Xid (PCI:0000:01:00): 8, pid=7, Channel 00000010",
            "NVRM: Xid (PCI:0000:01:00): 109, pid=7, errorString CTX SWITCH TIMEOUT",
            "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout, seq=4",
            "i915 0000:00:02.0: [drm] GPU HANG: ecode 12:1:85dffffb",
            "Fence expiration time out i915-0000:00:02.0:worker[7]:2!",
            "xe 0000:03:00.0: [drm] GT0: Engine reset: engine_class=ccs",
            "<Event><System><EventID Qualifiers='0'>4101</EventID></System></Event>",
        ] {
            assert!(is_kept(hang), "{hang}");
            assert!(reports_gpu_hang(hang), "{hang}");
        }

        for fault in [
            "NVRM: Xid (PCI:0000:01:00): 31, pid=7, MMU Fault",
            "amdgpu 0000:03:00.0: amdgpu: [gfxhub] page fault (src_id:0)",
        ] {
            assert!(is_kept(fault), "{fault}");
            assert!(!reports_gpu_hang(fault), "{fault}");
        }

        let unrelated = "usb 1-1: reset high-speed USB device number 2";
        assert!(!is_kept(unrelated));
        assert!(!reports_gpu_hang(unrelated));
    }

    #[test]
    fn another_cards_trouble_is_left_out() {
        let nvidia = |pci_address| Gpu {
            pci_address,
            vendor: Some("NVIDIA Corporation"),
        };
        let amd = |pci_address| Gpu {
            pci_address: Some(pci_address),
            vendor: Some("AMD"),
        };

        let first = "NVRM: Xid (PCI:0000:01:00): 8, pid=7";
        let second = "NVRM: Xid (PCI:0000:02:00): 31, pid=9";
        let both = format!("{first}\n{second}");
        assert_eq!(
            gpu_fault_lines(&both, nvidia(Some("0000:02:00.0"))).unwrap(),
            second
        );
        assert_eq!(gpu_fault_lines(&both, nvidia(Some("0000:03:00.0"))), None);
        assert_eq!(gpu_fault_lines(&both, nvidia(None)), Some(both));

        let timeout = "[drm:amdgpu_job_timedout [amdgpu]] *ERROR* ring comp_1.0.0 timeout";
        let reset = format!("{timeout}\namdgpu 0000:03:00.0: amdgpu: GPU reset begin!");
        assert_eq!(gpu_fault_lines(timeout, nvidia(None)), None);
        assert_eq!(
            gpu_fault_lines(timeout, amd("0000:04:00.0")).unwrap(),
            timeout
        );
        assert_eq!(gpu_fault_lines(&reset, amd("0000:04:00.0")), None);
        assert_eq!(gpu_fault_lines(&reset, amd("0000:03:00.0")), Some(reset));
    }
}
