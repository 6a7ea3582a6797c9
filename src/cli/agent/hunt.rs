//! Defines `clmatrix hunt`, which looks for new faults with generated kernels.

mod display;
mod folder;

use std::{
    num::NonZero,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use display::HuntDisplay;
use folder::HuntFolder;

use super::driver_flags::{DriverChoice, DriverFlags};
use crate::{
    agent::{
        drivers::{Device, release::ReleaseName},
        hunting::{self, HuntRequest, KnownCases},
        interrupt,
        investigating::oclgrind,
    },
    cli::{Exit, options, output},
    corpus, text,
};

const EXAMPLES: &str = "\
Examples:
  clmatrix hunt --out found --device gpu --budget 600
  clmatrix hunt --out found --with pocl@7.1 --reference-with intel-cpu@latest
  clmatrix run found --with pocl@7.1 --with pocl@6.0";

/// Look for new faults of a driver with generated kernels.
///
/// The kernels have no undefined behaviour and always end, and their answers are computed on the
/// host. So one driver is enough, and it may be a GPU's. Each distinct fault is confirmed, reduced,
/// and written as a case that you can run, bisect and report. No verdicts are recorded.
///
/// Ctrl-C keeps what has been found.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct HuntCommand {
    /// Write a case for each finding into this folder.
    ///
    /// The cases that it has already count as known, like those of the built-in corpus.
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    /// Also run each finding on this driver.
    ///
    /// FILE is an ICD file or the driver's library. Its first device is used.
    #[arg(long, value_name = "FILE", conflicts_with = "reference_with")]
    reference_icd: Option<PathBuf>,

    /// Also run each finding on this version of a driver, such as pocl@6.0.
    #[arg(long, value_name = "FAMILY@VERSION")]
    reference_with: Option<ReleaseName>,

    /// Start with the kernel of this seed [default: a random one].
    ///
    /// The same seed gives the same kernels. A finding's seed gives the kernel that it came from.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// End the whole command within this many seconds. Several devices share them evenly.
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = options::parse_seconds)]
    budget: f64,

    /// Try no more than N kernels on each device.
    #[arg(long = "kernels", value_name = "N")]
    max_kernels: Option<NonZero<usize>>,

    /// Only write the first N kernels into the folder, as cases. This needs no driver.
    #[arg(long, value_name = "N", conflicts_with_all = ["max_kernels", "budget", "json", "no_reduce"])]
    generate: Option<NonZero<usize>>,

    /// Write every kernel that goes wrong as it was generated, and do not confirm or reduce any.
    #[arg(long, conflicts_with = "json")]
    no_reduce: bool,

    /// Use N workers [default: as for `clmatrix run`].
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    /// Do not check the findings with Oclgrind, even if it is installed.
    #[arg(long)]
    no_oclgrind: bool,

    /// Also reduce a kernel that hangs a GPU, which hangs it many times. Save your work first.
    #[arg(long)]
    allow_lockups: bool,

    /// Print each finding to stdout, as one line of JSON.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl HuntCommand {
    pub fn run(self) -> Result<Exit> {
        let deadline = Instant::now() + Duration::from_secs_f64(self.budget);
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        if let Some(count) = self.generate {
            self.write_kernels(seed, count.get())?;
            return Ok(Exit::Done);
        }

        let devices = self.drivers.devices()?;
        let reference = self.find_reference()?;
        let oclgrind = if self.no_oclgrind {
            None
        } else {
            oclgrind::find_device()?
        };
        let folder = HuntFolder::open(&self.out)?;
        let known_cases =
            KnownCases::new([folder.earlier_cases(), corpus::builtin_cases()?].concat());

        let mut idle_devices = Vec::new();
        let mut finding_count = 0;
        for (position, device) in devices.iter().enumerate() {
            let devices_left = (devices.len() - position) as u32;
            let share = deadline.saturating_duration_since(Instant::now()) / devices_left;
            let is_other = |witness: &&Device| witness.stack != device.stack;
            let request = HuntRequest {
                device,
                reference: reference.as_ref().filter(is_other),
                oclgrind: oclgrind.as_ref().filter(|_| !device.is_oclgrind()),
                known_cases: &known_cases,
                seed,
                deadline: Instant::now() + share,
                max_kernels: self.max_kernels.map(usize::from),
                lane_count: self.jobs,
                timeout: self.drivers.timeout,
                reduces: !self.no_reduce,
                allows_lockups: self.allow_lockups,
            };

            let display = HuntDisplay::start(&request, &folder, self.json);
            let end = hunting::hunt(&request, &display);
            folder.clear_running_kernel();
            let end = end?;
            display.finish(&end.tally);
            finding_count += end.tally.findings;
            if end.was_interrupted {
                output::note("Interrupted; what was found is kept.");
                break;
            }
            if end.tally.tried == 0 {
                idle_devices.push(device.to_string());
            }
        }

        if finding_count > 0 {
            let out = self.out.display();
            output::note(format_args!(
                "To report one: `clmatrix run {out}` with the same driver, then `clmatrix report FILE`."
            ));
        }
        if !idle_devices.is_empty() {
            bail!(
                "no kernel has had a verdict on {}. If the driver works, give a larger --budget",
                idle_devices.join("; ")
            );
        }
        Ok(Exit::Done)
    }

    fn find_reference(&self) -> Result<Option<Device>> {
        let Some(choice) = DriverChoice::all_of(&self.reference_icd, &self.reference_with).pop()
        else {
            return Ok(None);
        };
        let devices = DriverFlags::default().for_driver(choice).devices();
        Ok(Some(devices.context("cannot use the reference")?.remove(0)))
    }

    fn write_kernels(&self, first_seed: u64, count: usize) -> Result<()> {
        let folder = HuntFolder::open(&self.out)?;
        for seed in hunting::seeds_from(first_seed).take(count) {
            interrupt::check()?;
            folder.write_generated(seed, &hunting::generate(seed).plan)?;
        }
        let kernels = text::count(count, "kernel");
        output::note(format_args!(
            "Wrote {kernels} to {}, from seed {first_seed}.",
            self.out.display()
        ));
        Ok(())
    }
}
