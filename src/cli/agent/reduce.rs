//! Defines `clmatrix reduce`, which shrinks a failing case.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{
    driver_flags::DriverFlags, lockup_flags::LockupFlags, progress::progress_bar,
    recording_flags::with_local_service,
};
use crate::{
    agent::{
        drivers::Device,
        investigating::{
            Investigation, InvestigationRequest, oclgrind,
            reduce::{self, ReduceListener},
            reduction::{Reduction, ReductionEnd, ReductionSettings, arrange_devices},
        },
    },
    cli::{
        Exit, files,
        options::{self, DatabaseFlags},
        output, selection,
    },
    corpus,
    model::{Case, Plan},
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
/// which it passes, given with --reference-icd.
///
/// Launches, arguments, options, functions and statements are removed for as long as the case fails
/// in the same way on the first driver and passes on the second. If Oclgrind is installed, it
/// rejects cuts that would bring in undefined behaviour. No verdicts are recorded.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ReduceCommand {
    /// The failing case file, or the id of a built-in or recorded case.
    #[arg(value_name = "FILE.cl")]
    file: PathBuf,

    /// Compare with this driver, on which the case passes.
    ///
    /// FILE is an ICD file or the driver's library. Its first device is used.
    #[arg(long, value_name = "FILE")]
    reference_icd: PathBuf,

    /// Write the smaller case to this file.
    ///
    /// The file always holds the smallest case so far, so you can stop with Ctrl-C at any time.
    #[arg(long, value_name = "FILE.cl")]
    out: PathBuf,

    /// Stop after this many seconds, with the smallest case so far.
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
    /// used only together with Oclgrind, and only if ten or more lines are left.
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
        let candidates = self.drivers.devices()?.into_iter();
        let failing = candidates.exactly_one().map_err(|candidates| {
            let names = candidates.format("; ");
            anyhow!("pick one device with --icd or --device: {names}")
        })?;

        let reference_flags = DriverFlags::for_icd(self.reference_icd.clone());
        let reference = reference_flags.devices()?.remove(0);

        let oclgrind = if self.no_oclgrind {
            None
        } else {
            oclgrind::find_device()?
        };
        Ok(arrange_devices(failing, reference, oclgrind))
    }

    fn reduce(&self, investigation: &Investigation, started: Instant) -> Result<()> {
        let reduction = Reduction::prepare(investigation)?;
        print_failure(&reduction);
        if reduction.makes_only_cautious_cuts() {
            output::note("Oclgrind is not watching this kernel, so only cautious cuts are made.");
        }

        let mut writer = CaseWriter {
            case: investigation.case,
            path: &self.out,
            bar: progress_bar("{elapsed:>4} {pos} tries, {prefix} left: {msg}"),
            line_count: 0,
            new_data_files: Vec::new(),
        };
        writer.improved(&reduction.original)?;
        let lines_before = writer.line_count;

        let settings = ReductionSettings {
            deadline: started + Duration::from_secs_f64(self.budget),
            may_use_cvise: !self.no_cvise,
        };
        let reduction_result = reduction.run(&settings, &mut writer);
        writer.bar.finish_and_clear();
        let remark = match reduction_result? {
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

/// Writes each smaller case to `--out`, and shows the progress.
struct CaseWriter<'a> {
    case: &'a Case,
    path: &'a Path,
    bar: ProgressBar,
    /// The case that was written last has this many lines of source.
    line_count: usize,
    /// These data files were not there before the reduction.
    new_data_files: Vec<PathBuf>,
}

impl CaseWriter<'_> {
    /// Removes the data files that were written for a larger case, and that this one does not name.
    fn remove_unused_data_files(&mut self, plan: &Plan) -> Result<()> {
        let names = plan.data_files().into_keys();
        let used = names
            .map(|name| self.path.with_file_name(name))
            .collect_vec();
        for path in self
            .new_data_files
            .extract_if(.., |path| !used.contains(path))
        {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}

impl ReduceListener for CaseWriter<'_> {
    fn tried(&mut self, stage: &str) {
        self.bar.inc(1);
        self.bar.set_message(stage.to_owned());
    }

    fn improved(&mut self, plan: &Plan) -> Result<()> {
        let contents =
            corpus::write_case_file(plan, self.case.info()).map_err(|error| anyhow!(error))?;
        files::write_headers(&plan.build, self.path)?;
        let new_data_files = files::write_data_files(plan, self.path)?;
        self.new_data_files.extend(new_data_files);
        files::write(self.path, |file| Ok(file.write_all(&contents)?))?;
        self.remove_unused_data_files(plan)?;

        let line_count = reduce::count_source_lines(plan);
        let lines_left = text::count(line_count, "line");
        // Without a terminal there is no bar, so each step is printed instead.
        if self.bar.is_hidden() && line_count < self.line_count {
            output::note(&lines_left);
        }
        self.bar.set_prefix(lines_left);
        self.line_count = line_count;
        Ok(())
    }
}
