//! Reads the resource limits that a worker inherits from the agent.

use std::collections::BTreeMap;

use crate::model::ProcessLimit;

/// Returns the limits that are set, by the names under which they are recorded.
///
/// The limits on processes, open files and locked memory are left out. They vary with the machine's
/// memory and with the way in which the agent was started.
pub fn process_limits() -> BTreeMap<String, u64> {
    let resources = [
        (ProcessLimit::Stack, libc::RLIMIT_STACK),
        (ProcessLimit::AddressSpace, libc::RLIMIT_AS),
        (ProcessLimit::Data, libc::RLIMIT_DATA),
        (ProcessLimit::FileSize, libc::RLIMIT_FSIZE),
        (ProcessLimit::ProcessorTime, libc::RLIMIT_CPU),
    ];

    let mut limits = BTreeMap::new();
    for (name, resource) in resources {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: `getrlimit` only fills the struct.
        let status = unsafe { libc::getrlimit(resource, &raw mut limit) };

        if status == 0 && limit.rlim_cur != libc::RLIM_INFINITY {
            #[allow(clippy::useless_conversion, reason = "it has 32 bits on some systems")]
            let soft_limit = u64::from(limit.rlim_cur);
            limits.insert(name.to_string(), soft_limit);
        }
    }
    limits
}
