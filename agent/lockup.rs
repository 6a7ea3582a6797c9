//! Cases that may take the machine down: who is blamed after a reboot, and what is not run again.

use super::{
    discovery::Device,
    journal::{Remains, Starting},
    system::{kernel_log, os},
};
use crate::model::{Case, CaseResult, Lockup, Outcome, Phase, Run, Status};

/// The tags of cases that have taken machines down, or may do anything at all.
const TAGS: [&str; 2] = ["locks-machine", "undefined"];

/// What the user has allowed.
#[derive(Clone, Copy, Default)]
pub struct Daring {
    pub tagged: bool,
    pub blamed: bool,
}

/// The runs of a dead agent, finished. If the machine has booted since, what was running is blamed.
pub fn settle(remains: Remains) -> Vec<Run> {
    let Remains { boot, mut runs, running, .. } = remains;
    let earlier_boot = boot.filter(|then| os::boot_id().is_some_and(|now| now != *then));
    if let Some(boot) = earlier_boot {
        let any_on_gpu = running.values().any(|start| start.on_gpu);
        let suspects: Vec<_> = running.into_values().filter(|it| it.on_gpu == any_on_gpu).collect();
        let alone = suspects.len() == 1;
        for start in suspects {
            let log = kernel_log::output_of(os::earlier_log(&boot, start.at));
            if let Some(run) = runs.get_mut(start.run) {
                run.results.push(blame(&start, alone, &log));
                run.cases.push(start.source);
            }
        }
    }
    runs.into_iter().map(|run| Run { finished: true, ..run }).collect()
}

fn blame(start: &Starting, alone: bool, log: &str) -> CaseResult {
    let confirmation = match alone {
        true if start.retry => Some("it did so again when it was retried"),
        true if start.on_gpu && kernel_log::tells_of_a_hang(log) => {
            Some("the kernel logged a GPU hang")
        }
        _ => None,
    };
    let (lockup, status, message) = match confirmation {
        Some(how) => (Lockup::Confirmed, Status::Hang, format!("it took the machine down: {how}")),
        None => (Lockup::Suspected, Status::Blocked, held_back(Lockup::Suspected)),
    };
    let outcome = Outcome {
        message: Some(message),
        kernel_log: kernel_log::faults(log),
        ..Outcome::bare(status)
    };
    let result = CaseResult::new(start.source.case.clone(), start.source.revision.clone(), outcome);
    CaseResult { lockup: Some(lockup), ..result }
}

fn held_back(lockup: Lockup) -> String {
    let why = match lockup {
        Lockup::Suspected => "suspected lock-up: the machine went down while this case ran",
        Lockup::Confirmed => "not run, since it takes this machine down",
    };
    format!("{why}; --retry-lockups runs it again")
}

/// The result of a case that is not to run here. `blamed` is what earlier runs on the stack found.
pub fn withhold(
    case: &Case,
    device: &Device,
    blamed: Option<Lockup>,
    daring: Daring,
) -> Option<CaseResult> {
    let outcome = match blamed {
        Some(lockup) if !daring.blamed => {
            Outcome::new(Status::Blocked, Phase::Setup, held_back(lockup))
        }
        None if device.is_gpu() && TAGS.iter().any(|tag| case.has_tag(tag)) && !daring.tagged => {
            Outcome::new(
                Status::Skip,
                Phase::Setup,
                "it can lock a machine; --allow-lockups runs it on a GPU",
            )
        }
        _ => return None,
    };
    let result = CaseResult::new(case.id().clone(), case.revision().clone(), outcome);
    Some(CaseResult { lockup: blamed, ..result })
}
