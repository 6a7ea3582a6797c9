//! Defines `clmatrix diagnose`, which takes a broken application to a vendor's report.

mod devices;
mod handover;
mod record;
mod wording;

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::Args;

use super::{
    application_flags::ApplicationFlags,
    application_id::application_id,
    driver_flags::{DriverChoice, DriverFlags},
    lockup_flags::LockupFlags,
    recording_flags::with_local_service,
};
use crate::{
    agent::{diagnosing, drivers::release::ReleaseName, investigating::InvestigationRequest},
    cli::{
        Exit,
        options::{self, DatabaseFlags},
        output,
    },
};
use handover::Handover;

const EXAMPLES: &str = "\
Examples:
  clmatrix diagnose --out found -- ./render scene.obj
  clmatrix diagnose --out found --with pocl@7.1 --reference-with pocl@6.0 -- python3 blur.py";

/// Unless --timeout says otherwise, an application hangs if it takes this share of the budget.
const HANG_SHARE: f64 = 0.2;
/// The search for the fault may take this share of the budget. The rest is for storing what it finds.
const SEARCH_SHARE: f64 = 0.9;

/// Find out why an application fails, and write the vendor's report if a driver is at fault.
///
/// The application is run and captured. The build or launch that goes wrong is replayed on other
/// drivers, checked for undefined behaviour with Oclgrind, and reduced to a small case. The
/// conclusion is driver, application, no-fault or undecided, and the exit status is 0 for each.
///
/// The case holds some of the application's source and data. It is stored here, and never uploaded
/// by this command. Ctrl-C keeps what has been found.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct DiagnoseCommand {
    /// Write the case and the vendor's zip into this folder.
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    /// Show the diagnosis on the dashboard's page of this application.
    ///
    /// The default is the id that `exec` has recorded the same command under, or else the name of
    /// its script or program.
    #[arg(long, value_name = "ID", value_parser = options::parse_name)]
    name: Option<String>,

    /// Compare with this driver [default: the other installed drivers for the CPU].
    ///
    /// FILE is an ICD file or the driver's library. Repeat the flag to add more. Oclgrind takes part
    /// whenever it is installed.
    #[arg(long = "reference-icd", value_name = "FILE")]
    reference_icds: Vec<PathBuf>,

    /// Compare with this version of a driver, such as pocl@6.0. It is downloaded if need be.
    #[arg(long = "reference-with", value_name = "FAMILY@VERSION")]
    reference_releases: Vec<ReleaseName>,

    /// End within this many seconds.
    ///
    /// Without --timeout, an application that takes a fifth of this counts as hanging.
    #[arg(long, value_name = "SECONDS", default_value = "280", value_parser = options::parse_seconds)]
    budget: f64,

    /// Print the result to stdout as one line of JSON.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    application: ApplicationFlags,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    database: DatabaseFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl DiagnoseCommand {
    pub fn run(self) -> Result<Exit> {
        let started = Instant::now();
        let budget = Duration::from_secs_f64(self.budget);
        let command = self.application.command_case("application");
        let mut application = command.to_case()?;
        application.plan.timeout = Some(self.drivers.timeout.unwrap_or(self.budget * HANG_SHARE));
        fs::create_dir_all(&self.out)
            .with_context(|| format!("cannot create {}", self.out.display()))?;

        let references = DriverChoice::all_of(&self.reference_icds, &self.reference_releases);
        let (devices, roles) = devices::find(&self.drivers, references)?;
        let request = InvestigationRequest {
            case: &application,
            devices: &devices,
            lockup_policy: self.lockups.policy(),
            timeout: None,
        };
        with_local_service(&self.database, |service| {
            let search_deadline = started + budget.mul_f64(SEARCH_SHARE);
            let show_progress = |text: &str| output::note(output::printable(text));
            let finding = service.investigate(&request, |investigation| {
                diagnosing::diagnose(investigation, &roles, search_deadline, &show_progress)
            })?;

            let handover = Handover {
                service,
                finding: &finding,
                devices: &devices,
                oclgrind: roles.oclgrind,
                lockup_policy: self.lockups.policy(),
                folder: &self.out,
                deadline: started + budget,
            };
            let files = handover.write_files()?;
            if self.json {
                output::json(&wording::ResultLine::new(&finding, &files))?;
            } else {
                output::line(output::printable(&wording::closing_text(&finding, &files)))?;
            }

            let revision = application.revision().clone();
            let id = match &self.name {
                Some(name) => name.as_str().into(),
                None => application_id(&service.store, &command, &revision)?,
            };
            let suspect_index = finding.suspect.as_ref().map(|suspect| suspect.device_index);
            let device = &devices[suspect_index.unwrap_or(roles.candidates[0])];
            let diagnosis = record::diagnosis(id, revision, device, &finding, &files);
            service.store.add_diagnosis(&diagnosis)?;
            Ok(Exit::Done)
        })
    }
}
