//! Defines `clmatrix capture`, which writes an application's builds and launches as cases.

use std::{
    fs,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Result, bail, ensure};
use clap::Args;
use itertools::Itertools;

use super::{
    driver_flags::DriverFlags, lockup_flags::LockupFlags, recording_flags::with_local_service,
};
use crate::{
    agent::{
        capturing::{self, Capture, CapturedStep, Selection, StepEnd},
        drivers::Device,
        investigating::InvestigationRequest,
        recording::recorder::CaseForm,
    },
    cli::{Exit, files, options::DatabaseFlags, output},
    corpus::CommandCase,
    model::{CAPTURED_TAG, Case, CaseInfo, plan::Step},
    text,
};

const EXAMPLES: &str = "\
Examples:
  clmatrix capture --out blur -- python3 blur.py
  clmatrix capture --out blur --icd old.icd --kernel row_filter -- python3 blur.py
  clmatrix capture --out solver --launch 5000-5010 -- build/solver";

/// Run your application, and write its builds and launches as cases.
///
/// Each case has the application's source, headers, options and data, and expects what the driver
/// has computed. It is written before its step happens, so a crash or a hang leaves its cause behind.
///
/// Of a kernel that is launched often, only a sample is captured. Nothing is recorded or uploaded.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct CaptureCommand {
    /// Write the cases into this folder, which must be new or empty.
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    /// Capture only launches of this kernel. Repeat the flag to add more.
    #[arg(long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,

    /// Capture this launch, or these, instead of a sample: 7, 10-20, or 1- for all.
    ///
    /// The launches of all kernels are counted together, from 1. Repeat the flag to add more.
    #[arg(long = "launch", value_name = "NUMBERS", value_parser = parse_numbers)]
    launches: Vec<RangeInclusive<u64>>,

    /// The program and its arguments. No shell reads them.
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    database: DatabaseFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

fn parse_numbers(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = match last {
        "" => Ok(u64::MAX),
        number => number.parse(),
    };
    match (first.parse(), last) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a number from 1 up, or a range such as 10-20 or 10-"),
    }
}

impl CaptureCommand {
    pub fn run(self) -> Result<Exit> {
        ensure_new_or_empty(&self.out)?;
        let case = self.application_case()?;
        let device = self.drivers.only_device()?;

        let capture = self.capture(&case, &device)?;
        let mut builds = capture.builds.iter().collect_vec();
        if self.has_selection() {
            builds.retain(|build| build.end != StepEnd::Succeeded);
            for build in &builds {
                write_step(build, &self.out)?;
            }
        }
        self.print_summary(&capture, &builds, &device)
    }

    fn application_case(&self) -> Result<Case> {
        let command = CommandCase {
            id: "capture".into(),
            words: self.command.clone(),
            folder: PathBuf::new(),
            env: Default::default(),
            timeout: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            must_print: None,
            must_not_print: None,
            allows_errors: true,
            must_launch: false,
            junit_file: None,
        };
        command.to_case()
    }

    fn has_selection(&self) -> bool {
        !self.kernels.is_empty() || !self.launches.is_empty()
    }

    fn capture(&self, case: &Case, device: &Device) -> Result<Capture> {
        let request = InvestigationRequest {
            case,
            devices: slice::from_ref(device),
            lockup_policy: self.lockups.policy(),
            timeout: self.drivers.timeout,
        };
        let selection = Selection {
            kernels: self.kernels.clone(),
            launches: self.launches.clone(),
        };
        let write_if_wanted = |step: &CapturedStep| match step.kernel {
            None if self.has_selection() => Ok(()),
            _ => write_step(step, &self.out),
        };
        with_local_service(&self.database, |service| {
            service.investigate(&request, |investigation| {
                let mut session = investigation.open_session(0, CaseForm::AsWritten)?;
                capturing::capture_with_listener(
                    &mut session,
                    &case.plan,
                    &selection,
                    write_if_wanted,
                )
            })
        })
    }

    fn print_summary(
        &self,
        capture: &Capture,
        builds: &[&CapturedStep],
        device: &Device,
    ) -> Result<Exit> {
        let outcome = &capture.outcome;
        let message = outcome.message.as_ref().map(|text| format!(": {text}"));
        let verdict = output::printable(&format!("{device}{}", message.unwrap_or_default()));
        output::line(format_args!(
            "{} {verdict}",
            output::colored_status(outcome.status)
        ))?;

        for step in builds.iter().copied().chain(&capture.launches) {
            let path = case_path(step, &self.out);
            match &step.end {
                StepEnd::Succeeded => {}
                StepEnd::Failed(error) => {
                    output::line(format_args!("{} gave {error}.", path.display()))?
                }
                StepEnd::Unfinished => {
                    output::line(format_args!("{} never ended.", path.display()))?
                }
            }
        }
        for omission in &capture.omissions {
            output::line(format_args!(
                "Not captured: {}.",
                output::printable(&omission.to_string())
            ))?;
        }
        self.warn_of_missing_kernels(capture);

        if builds.is_empty() && capture.launches.is_empty() {
            if self.has_selection() && capture.omissions.is_empty() {
                let count = capture.launch_count;
                bail!(
                    "nothing was captured: none of the application's launches is selected, of {count} in all"
                );
            }
            bail!("nothing was captured");
        }
        let noun = if capture.launch_count == 1 {
            "launch"
        } else {
            "launches"
        };
        output::line(format_args!(
            "Wrote {} and {} of {} {noun} to {}. They hold the application's source and data.",
            text::count(builds.len(), "build"),
            capture.launches.len(),
            capture.launch_count,
            self.out.display()
        ))?;
        Ok(Exit::Done)
    }

    fn warn_of_missing_kernels(&self, capture: &Capture) {
        let Some(activity) = &capture.outcome.activity else {
            return;
        };
        let launched = activity
            .kernels
            .iter()
            .map(|kernel| &kernel.name)
            .collect_vec();
        let is_captured = |name: &String| {
            let mut launches = capture.launches.iter();
            launches.any(|step| step.kernel.as_ref() == Some(name))
        };
        for name in &self.kernels {
            if !launched.contains(&name) && !is_captured(name) {
                let others = match launched.as_slice() {
                    [] => "nothing".to_owned(),
                    names => text::list_at_most(names, 10),
                };
                let warning =
                    format!("`{name}` was never launched; the application launched {others}");
                output::warning(output::printable(&warning));
            }
        }
    }
}

/// The cases of two captures would be taken for those of one.
fn ensure_new_or_empty(folder: &Path) -> Result<()> {
    let is_empty_folder = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_empty_folder || !folder.exists(),
        "{} is not an empty folder; give --out a new one",
        folder.display()
    );
    Ok(())
}

fn case_path(step: &CapturedStep, folder: &Path) -> PathBuf {
    folder.join(format!("{}.cl", step.name))
}

fn write_step(step: &CapturedStep, folder: &Path) -> Result<()> {
    let mut plan = step.plan()?;
    if step.end != StepEnd::Succeeded {
        // The driver has given no results, so a healthy one passes by ending the launch.
        plan.steps
            .retain(|step| !matches!(step, Step::Check { .. }));
    }
    let number = step.number;
    let info = CaseInfo {
        title: match &step.kernel {
            Some(kernel) => {
                format!("Launch {number} of an application, of {kernel}, is done right")
            }
            None => format!("Program {number} of an application builds"),
        },
        tags: vec![CAPTURED_TAG.to_owned()],
        ..CaseInfo::default()
    };
    files::write_case(&plan, &info, &case_path(step, folder))?;
    Ok(())
}
