//! The limits that a worker inherits from the agent.

use crate::model::ProcessLimit;

/// The limits that are set. Those on processes, open files and locked memory are left out, since
/// they follow the machine's memory and the way in which the agent was started.
pub fn process_limits() -> Vec<(ProcessLimit, u64)> {
    let resources = [
        (ProcessLimit::Stack, libc::RLIMIT_STACK),
        (ProcessLimit::AddressSpace, libc::RLIMIT_AS),
        (ProcessLimit::Data, libc::RLIMIT_DATA),
        (ProcessLimit::FileSize, libc::RLIMIT_FSIZE),
        (ProcessLimit::ProcessorTime, libc::RLIMIT_CPU),
    ];
    let set = resources.into_iter().filter_map(|(name, resource)| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: `getrlimit` only fills the struct.
        let is_known = unsafe { libc::getrlimit(resource, &raw mut limit) } == 0;
        #[allow(
            clippy::useless_conversion,
            reason = "the type has 32 bits on some systems"
        )]
        let value = u64::from(limit.rlim_cur);
        (is_known && limit.rlim_cur != libc::RLIM_INFINITY).then_some((name, value))
    });
    set.collect()
}
