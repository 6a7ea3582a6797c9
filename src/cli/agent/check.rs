//! Defines `clmatrix check`, which says whether a kernel or a driver is at fault.

use std::{cmp::Reverse, path::PathBuf};

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    driver_flags::{DriverChoice, DriverFlags},
    lockup_flags::LockupFlags,
    recording_flags::with_local_service,
};
use crate::{
    agent::{
        drivers::{Device, installed, release::InstallableFamily},
        investigating::{
            InvestigationRequest,
            check::{BlindSpot, CheckReport, check},
            conclusion::{Conclusion, Trial},
            oclgrind, quote,
        },
    },
    analysis::logs::diagnostic::Diagnostic,
    cli::{Exit, options::DatabaseFlags, output, selection},
    model::CaseSource,
};

const EXAMPLES: &str = "\
Examples:
  clmatrix check blur.cl                     Try a kernel on every installed driver
  clmatrix check blur.cl --options '-DK=12'  Build it as your program does";

/// Say whether a kernel or a driver is at fault.
///
/// The kernel runs on every driver. If Oclgrind is installed, it runs there first, to find bad
/// addresses, data races and divergent barriers. A kernel with such undefined behaviour is not run
/// on a GPU.
///
/// There are four conclusions: your kernel is invalid, one driver is the odd one out, there is no
/// fault, or it is undecided. A driver is blamed only if all failures are in its family, and drivers
/// of two families pass. Oclgrind counts as one, and so does another version of the failing driver.
///
/// A plain kernel is only built. To have it run too, turn it into a case with `clmatrix new`. No
/// verdicts are recorded.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct CheckCommand {
    /// The kernel or case file to check, or the id of a built-in or recorded case.
    #[arg(value_name = "FILE.cl")]
    file: PathBuf,

    /// Add these build options to the case's own, as in '-DK=12'.
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<String>,

    /// Do not look for undefined behaviour with Oclgrind, even if it is installed.
    ///
    /// Oclgrind has bugs of its own. Use this flag if it rejects a kernel that you know is valid.
    #[arg(long)]
    no_oclgrind: bool,

    /// Print the conclusion and each driver's result as JSON.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    database: DatabaseFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl CheckCommand {
    pub fn run(self) -> Result<Exit> {
        let build_options = self.options.as_deref().unwrap_or_default();
        let case = selection::load_kernel_case(&self.file, &self.database, build_options)?;
        let mut devices = self.drivers.devices()?;
        if !self.no_oclgrind && !devices.iter().any(Device::is_oclgrind) {
            devices.extend(oclgrind::find_device()?);
        }
        self.add_installed_families(&mut devices)?;

        let request = InvestigationRequest {
            case: &case,
            devices: &devices,
            lockup_policy: self.lockups.policy(),
            timeout: self.drivers.timeout,
        };
        let report = with_local_service(&self.database, |service| {
            service.investigate(&request, |investigation| check(investigation, print_trial))
        })?;

        if let Some(blind_spot) = report.blind_spot(&case) {
            output::note(describe_blind_spot(blind_spot));
        }
        if !self.no_oclgrind && !devices.iter().any(Device::is_oclgrind) {
            output::note("`clmatrix drivers install oclgrind` gets that simulator.");
        }
        if self.json {
            output::json(&report_as_json(&report))?;
        } else {
            let conclusion = describe_conclusion(&report.conclusion, &case.source);
            output::note("");
            output::line(output::printable(&conclusion))?;
        }
        Ok(Exit::Done)
    }

    /// Makes up for too few drivers with the newest that clmatrix has installed of other families.
    fn add_installed_families(&self, devices: &mut Vec<Device>) -> Result<()> {
        const ENOUGH_DRIVERS: usize = 3;

        let mut releases = installed::releases();
        releases.sort_by_key(|release| (release.family, Reverse(release.clone())));
        for release in releases {
            let is_new = devices
                .iter()
                .all(|device| device.family() != release.family.family());
            let is_witness = !matches!(
                release.family,
                InstallableFamily::Clover | InstallableFamily::Oclgrind
            );
            if devices.len() < ENOUGH_DRIVERS && is_new && is_witness {
                let flags = self
                    .drivers
                    .only_variables()
                    .for_driver(DriverChoice::Release((&release).into()));
                devices.extend(
                    flags
                        .discover()?
                        .devices
                        .into_iter()
                        .find(|device| !device.is_gpu()),
                );
            }
        }
        Ok(())
    }
}

fn print_trial(trial: &Trial) {
    let text = match &trial.outcome.message {
        Some(message) => format!("{}\n        {message}", trial.device),
        None => trial.device.clone(),
    };
    let status = output::colored_status(trial.outcome.status);
    output::note(format_args!("{status} {}", output::printable(&text)));
}

fn report_as_json(report: &CheckReport) -> Value {
    let trial_as_json = |trial: &Trial| {
        json!({
            "device": trial.device,
            "status": trial.outcome.status,
            "message": trial.outcome.message,
        })
    };
    let mut object = json!(report.conclusion);
    object["trials"] = report.trials.iter().map(trial_as_json).collect();
    object
}

fn describe_blind_spot(blind_spot: BlindSpot) -> &'static str {
    match blind_spot {
        BlindSpot::OnlyBuilt => {
            "It was only built. `clmatrix new` adds launches, so that it is run too."
        }
        BlindSpot::NothingCompared => {
            "It expects no values or output, so wrong ones would go unnoticed."
        }
        BlindSpot::NoVerdictFromOclgrind => {
            "Nothing watched for undefined behaviour; that takes a verdict from Oclgrind."
        }
    }
}

fn describe_conclusion(conclusion: &Conclusion, source: &CaseSource) -> String {
    match conclusion {
        Conclusion::InvalidKernel {
            according_to,
            problems,
        } => {
            let problems = problems
                .iter()
                .map(|problem| describe_problem(problem, source))
                .join("\n");
            format!("Your kernel is invalid, according to {according_to}:\n{problems}")
        }
        Conclusion::OddOneOut { drivers } => {
            format!("This driver is the odd one out: {}", drivers.join("; "))
        }
        Conclusion::NoFault => "No fault: it passes on every driver that can run it.".into(),
        Conclusion::Undecided { reason } => format!("Undecided: {reason}."),
    }
}

/// Gives the place and the message as a compiler would, and quotes the line if it can be found.
fn describe_problem(problem: &Diagnostic, source: &CaseSource) -> String {
    let file = problem.file.as_ref().unwrap_or(&source.file_name);
    let message = &problem.message;
    let heading = match problem.line {
        Some(line) => format!("  {file}:{line}: {message}"),
        None => format!("  {file}: {message}"),
    };

    match quote::source_line(source, problem) {
        Some(code) => format!("{heading}\n      {code}"),
        None => heading,
    }
}
