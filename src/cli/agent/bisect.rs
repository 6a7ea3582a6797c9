//! Defines `clmatrix bisect`, which finds the version of a driver that broke a case.

mod result;
mod versions;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use itertools::Itertools;
use strum::VariantArray;

use self::{
    result::BisectResult,
    versions::{Repeats, Trials, Version},
};
use super::{
    application_flags::ApplicationFlags, application_id::application_id, driver_flags::DriverFlags,
    install_display::InstallDisplay, lockup_flags::LockupFlags, recording_flags::RecordingFlags,
};
use crate::{
    agent::{
        bisecting::search::{Search, Verdict},
        drivers::release::InstallableFamily,
        installing::Installer,
        service::Service,
    },
    cli::{
        Exit,
        options::{self, DatabaseFlags},
        output, selection,
    },
    corpus::CommandCase,
    model::Case,
};

/// If the first versions are all blocked for one reason, the others are not downloaded.
const MAX_BLOCKED_ALIKE: usize = 3;

const STOPPED: &str = "the search has stopped; run it again to go on from its results";

const EXAMPLES: &str = "\
Examples:
  clmatrix bisect --family pocl --env OPENCV_OPENCL_DEVICE=:CPU: -- python3 blur.py
  clmatrix bisect --family intel-cpu hang/loop-sift-down-in-local-struct
  clmatrix bisect --family rusticl --all my-case.cl";

/// Find the last good and the first bad version of a driver, for a case or an application.
///
/// It starts at the newest version, installs others as it needs them, and takes the results that
/// this machine has recorded already. A version on which the case is skipped or blocked is stepped
/// over, and a flaky result is repeated. Every run is recorded, so the dashboard and `clmatrix
/// report` have the range too.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
#[command(mut_arg("command", |command| command.required(false)))]
#[command(mut_arg("icds", |flag| flag.hide(true)), mut_arg("releases", |flag| flag.hide(true)))]
pub struct BisectCommand {
    /// The case's file, or the id of a built-in or recorded case.
    #[arg(
        value_name = "CASE",
        required_unless_present = "command",
        conflicts_with = "command"
    )]
    case: Option<PathBuf>,

    /// Try the versions of this family of drivers.
    #[arg(
        long,
        value_parser = options::enum_parser(InstallableFamily::VARIANTS, |_| ""),
        conflicts_with_all = ["icds", "releases", "driver_name"]
    )]
    family: InstallableFamily,

    /// Try every version, and not only those that the search needs.
    #[arg(long)]
    all: bool,

    /// Record the command as the case with this id [default: as in `diagnose`].
    #[arg(long, value_name = "ID", value_parser = options::parse_name, conflicts_with = "case")]
    name: Option<String>,

    /// Count this file or folder in the command's revision, as `exec` does.
    #[arg(long = "input", value_name = "PATH", conflicts_with = "case")]
    inputs: Vec<PathBuf>,

    /// Leave this file or folder out of the command's revision, since the command writes it.
    #[arg(long = "output", value_name = "PATH", conflicts_with = "case")]
    outputs: Vec<PathBuf>,

    /// Print the result to stdout as one line of JSON.
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    application: ApplicationFlags,

    #[command(flatten)]
    database: DatabaseFlags,

    #[command(flatten)]
    recording: RecordingFlags,

    #[command(flatten)]
    lockups: LockupFlags,

    #[command(flatten)]
    drivers: DriverFlags,
}

impl BisectCommand {
    pub fn run(self) -> Result<Exit> {
        self.recording
            .with_service(&self.database, |service| self.bisect(service))
    }

    fn load_case(&self, service: &Service) -> Result<Case> {
        if let Some(name) = &self.case {
            return selection::load_trusted_case(name, &self.database);
        }
        let mut command = CommandCase {
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            ..self.application.command_case("application")
        };
        command.id = match &self.name {
            Some(name) => name.as_str().into(),
            None => application_id(&service.store, &command, command.to_case()?.revision())?,
        };
        command.to_case()
    }

    fn bisect(&self, service: &Service) -> Result<Exit> {
        let case = self.load_case(service)?;
        let display = InstallDisplay::default();
        let mut installer = Installer::new(&display);
        let mut versions = Version::all_of(installer.releases(self.family)?);
        ensure!(
            !versions.is_empty(),
            "no version of {} is installed or on offer",
            self.family
        );

        let mut trials = Trials {
            service,
            installer,
            flags: &self.drivers,
            lockup_policy: self.lockups.policy(),
            case: &case,
        };
        for version in &mut versions {
            trials.take_recorded(version)?;
        }
        let search = self.search(&mut trials, &mut versions)?;

        let flags_again = self
            .drivers
            .variables()
            .into_iter()
            .flat_map(|(name, value)| ["--env".to_owned(), format!("{name}={value}")]);
        let result = BisectResult {
            case: &case,
            versions: &versions,
            finding: search.finding(),
            application_flags: flags_again.chain(self.application.as_words()).collect(),
        };
        result.print(self.json)?;
        let has_judged = [Verdict::Good, Verdict::Bad, Verdict::Flaky]
            .into_iter()
            .any(|verdict| search.has(verdict));
        ensure!(has_judged, "no version gave a verdict");
        Ok(Exit::Done)
    }

    fn search(&self, trials: &mut Trials, versions: &mut [Version]) -> Result<Search> {
        loop {
            let search = Search {
                verdicts: versions.iter().map(Version::verdict).collect(),
                installed: versions
                    .iter()
                    .positions(|version| version.is_installed)
                    .collect(),
                tries_all: self.all,
            };
            // One pass or failure may be chance, and the range rests on these.
            let finding = search.finding();
            let has_range = search.next_for_the_range().is_none();
            let repeats = if search.has(Verdict::Flaky) {
                Repeats::NearAFlake
            } else {
                Repeats::OfABound
            };
            let mut bounds = [finding.last_good, finding.first_bad, finding.fixed_in]
                .into_iter()
                .flatten();
            if has_range && let Some(bound) = bounds.find(|&bound| versions[bound].lacks(repeats)) {
                trials
                    .repeat(&mut versions[bound], repeats)
                    .context(STOPPED)?;
                continue;
            }

            let Some(next) = search.next_version() else {
                return Ok(search);
            };
            match trials.try_version(&mut versions[next]) {
                Ok(()) => check_that_it_can_run(versions)?,
                Err(error) if has_range => {
                    output::warning(format_args!("no more versions are tried: {error:#}"));
                    return Ok(search);
                }
                Err(error) => return Err(error.context(STOPPED)),
            }
        }
    }
}

fn check_that_it_can_run(versions: &[Version]) -> Result<()> {
    let tried = versions
        .iter()
        .filter(|version| version.verdict().is_some());
    let reasons = tried.map(Version::reason_for_block).collect_vec();
    if let Ok(Some(reason)) = reasons.iter().all_equal_value()
        && reasons.len() >= MAX_BLOCKED_ALIKE
    {
        bail!("{MAX_BLOCKED_ALIKE} versions are blocked alike: {reason}");
    }
    Ok(())
}
