//! Defines `clmatrix reduce`, which shrinks a failing case.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{
    case_writer::CaseWriter,
    driver_flags::{DriverChoice, DriverFlags},
    lockup_flags::LockupFlags,
    recording_flags::with_local_service,
};
use crate::{
    agent::{
        drivers::{Device, release::ReleaseName},
        investigating::{
            Investigation, InvestigationRequest, oclgrind,
            reduce::ReduceListener,
            reduction::{Reduction, ReductionEnd, ReductionSettings, arrange_devices},
        },
    },
    cli::{
        Exit, files,
        options::{self, DatabaseFlags},
        output, selection,
    },
    text,
};

const EXAMPLES: &str = "\
Example, from a large failing case to a report for the vendor:
  clmatrix reduce big.cl --icd bad.icd --reference-icd good.icd --out small.cl
  clmatrix run small.cl --icd bad.icd --icd good.icd
  clmatrix report small.cl --out small.zip";

/// Shrink a failing case, so that a vendor can see the bug at a glance.
///
/// You need two drivers: one on which the case fails, picked with --icd or --device, and one on
/// which it passes, given with --reference-icd or --reference-with.
///
/// Code, launches, arguments, options and data are removed for as long as the case fails in the same
/// way on the first driver and passes on the second. If Oclgrind is installed, it rejects cuts that
/// would bring in undefined behaviour, and a case with wrong values takes its expected ones from the
/// second driver, which lets it shrink much further. No verdicts are recorded.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ReduceCommand {
    /// The failing case file, or the id of a built-in or recorded case.
    #[arg(value_name = "FILE.cl")]
    file: PathBuf,

    /// Compare with this driver, on which the case passes.
    ///
    /// FILE is an ICD file or the driver's library. Its first device is used.
    #[arg(long, value_name = "FILE", conflicts_with = "reference_with")]
    reference_icd: Option<PathBuf>,

    /// Compare with this version of a driver, such as pocl@6.0. It is downloaded if need be.
    #[arg(long, value_name = "FAMILY@VERSION")]
    reference_with: Option<ReleaseName>,

    /// Write the smaller case to this file.
    ///
    /// The file always holds the smallest case so far, so you can stop with Ctrl-C at any time.
    #[arg(long, value_name = "FILE.cl")]
    out: PathBuf,

    /// End the whole command within this many seconds, with the smallest case so far.
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = options::parse_seconds)]
    budget: f64,

    /// Do not check the cuts with Oclgrind, even if it is installed.
    ///
    /// Only cautious cuts are then made. They can still bring in undefined behaviour, so read the
    /// result before you report it.
    #[arg(long)]
    no_oclgrind: bool,

    /// Do not hand the result on to C-Vise, even if it is installed.
    ///
    /// C-Vise shrinks a kernel further, but it takes minutes and garbles names and layout. It is
    /// used only together with Oclgrind, and only if ten or more lines are left
    /// of a case whose values do not come from the reference.
    #[arg(long)]
    no_cvise: bool,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    database: DatabaseFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl ReduceCommand {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        let case = selection::load_kernel_case(&self.file, &self.database, "")?;
        ensure!(
            !files::is_same_file(&self.out, &self.file),
            "--out names the case itself, which would be lost; name another file"
        );

        let request = InvestigationRequest {
            case: &case,
            devices: &self.find_devices()?,
            lockup_policy: self.lockups.policy(),
            timeout: self.drivers.timeout,
        };
        with_local_service(&self.database, |service| {
            service.investigate(&request, |investigation| {
                self.reduce(investigation, started)
            })
        })?;
        Ok(Exit::Done)
    }

    fn find_devices(&self) -> Result<Vec<Device>> {
        let failing = self.drivers.only_device()?;

        let choice = DriverChoice::all_of(&self.reference_icd, &self.reference_with).pop();
        let choice = choice.context(
            "name a driver on which the case passes: --reference-icd FILE, or one that clmatrix \
             downloads, as with `--reference-with intel-cpu@latest`",
        )?;
        let reference_flags = DriverFlags::default().for_driver(choice);
        let reference = reference_flags.devices()?.remove(0);

        let oclgrind = if self.no_oclgrind {
            None
        } else {
            oclgrind::find_device()?
        };
        Ok(arrange_devices(failing, reference, oclgrind))
    }

    fn reduce(&self, investigation: &Investigation, started: Instant) -> Result<()> {
        let deadline = started + Duration::from_secs_f64(self.budget);
        let reduction = Reduction::prepare(investigation, deadline)?;
        print_failure(&reduction);
        if reduction.makes_only_cautious_cuts() {
            output::note("Oclgrind is not watching this kernel, so only cautious cuts are made.");
        }

        let mut writer = CaseWriter::new(investigation.case, &self.out);
        writer.improved(&reduction.original)?;
        let lines_before = writer.line_count;

        let settings = ReductionSettings {
            may_use_cvise: !self.no_cvise,
        };
        let reduction_result = reduction.run(&settings, &mut writer);
        writer.bar.finish_and_clear();
        let report = reduction_result?;
        let remark = match report.end {
            ReductionEnd::Complete => "",
            ReductionEnd::OutOfTime => " The time was up; --budget gives more.",
            ReductionEnd::Interrupted => " Interrupted; that is the smallest so far.",
        };

        let lines_after = text::count(writer.line_count, "line");
        let elapsed = started.elapsed();
        let out = self.out.display();
        output::note(format_args!(
            "From {lines_before} to {lines_after} of source in {elapsed:.0?}: {out}.{remark}"
        ));
        for unchecked in &report.unchecked {
            output::note(format_args!("Read it before you report it: {unchecked}."));
        }
        output::note(format_args!(
            "To report it: `clmatrix run {out}` on both drivers, then `clmatrix report {out}`."
        ));
        Ok(())
    }
}

fn print_failure(reduction: &Reduction) {
    let failure = reduction.failure();
    let message = failure.message.as_deref().unwrap_or_default();
    let text = output::printable(&format!("{}: {message}", reduction.failing_device));
    output::note(format_args!(
        "{} {text}",
        output::colored_status(failure.status)
    ));
}
