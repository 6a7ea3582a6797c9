//! `clmatrix import` reads results from files.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use clap::Args;

use crate::{
    cli::{
        importing,
        options::{self, DatabaseFlags},
    },
    import::{self, ImportOverrides},
    model::Stack,
};

const EXAMPLES: &str = "\
Examples:
    Read what `clmatrix export --format runs` wrote on another machine:
        clmatrix import history.jsonl

    Read a folder of OpenCL-CTS results, and describe their stack with the output of clinfo:
        clmatrix import cts-results --clinfo clinfo.txt --date 2026-03-02

    Read the JUnit XML of pytest, CTest or GoogleTest, with a row for each test:
        clmatrix import report.xml --clinfo clinfo.txt";

/// Read run documents, JUnit XML, or the results of piglit, the OpenCL-CTS, clvk or deqp-runner
///
/// Of the OpenCL-CTS it reads a suite's JSON, the golden.json of its CI, and what a suite prints. Of
/// deqp-runner it reads results.csv, failures.csv, and Mesa's lists of expected failures.
///
/// The format of each file is detected. Either all files are stored or none is, and importing a file
/// twice changes nothing.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ImportArgs {
    /// The files to read, or folders of them. They may be compressed with gzip, bzip2, xz or zstd
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    database: DatabaseFlags,
    #[command(flatten)]
    overrides: OverrideFlags,
}

#[derive(Args)]
#[command(next_help_heading = "What another tool's file does not say")]
struct OverrideFlags {
    /// Take the stack from this file, which holds the output of `clinfo` on the tested machine
    #[arg(long, value_name = "FILE")]
    clinfo: Option<PathBuf>,
    /// If clinfo lists several devices, take the one whose name contains this text
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// The platform's name, as CL_PLATFORM_NAME gives it
    #[arg(long, value_name = "TEXT")]
    platform_name: Option<String>,
    /// The platform's version, as CL_PLATFORM_VERSION gives it
    #[arg(long, value_name = "TEXT")]
    platform_version: Option<String>,
    /// The device's name, as CL_DEVICE_NAME gives it
    #[arg(long, value_name = "TEXT")]
    device_name: Option<String>,
    /// The driver's version, as CL_DRIVER_VERSION gives it
    #[arg(long, value_name = "TEXT")]
    driver_version: Option<String>,
    /// The operating system, such as "Ubuntu 24.04"
    #[arg(long, value_name = "NAME")]
    os: Option<String>,
    /// The SDK's name and version
    #[arg(long, value_name = "NAME")]
    sdk: Option<String>,
    /// Keep these results apart from the device's other results, under this label
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// The suite of the OpenCL-CTS that printed this output, such as test_basic
    #[arg(long, value_name = "NAME", value_parser = options::parse_name)]
    suite: Option<String>,
    /// The name of the machine that ran the tests
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The day or time at which the tests ran, such as 2026-03-02 [default: now]
    #[arg(long, value_name = "DATE", value_parser = options::parse_date_or_time)]
    date: Option<DateTime<Utc>>,
    /// Count the failures even of a run in which no test passed
    ///
    /// Such a run is normally taken for a broken set-up, and its failures are stored as `blocked`.
    #[arg(long)]
    trust_failures: bool,
}

impl ImportArgs {
    pub fn run(self) -> Result<()> {
        let overrides = self.overrides.into_overrides()?;
        let store = self.database.open_or_create()?;
        let summary = importing::import_files(&store, &self.paths, &overrides)?;
        importing::print_summary(&summary);
        Ok(())
    }
}

impl OverrideFlags {
    fn into_overrides(self) -> Result<ImportOverrides> {
        let clinfo = match &self.clinfo {
            Some(path) => Some(import::read_text(path)?),
            None => None,
        };
        let stack = Stack {
            platform_name: self.platform_name.unwrap_or_default(),
            platform_version: self.platform_version.unwrap_or_default(),
            device_name: self.device_name.unwrap_or_default(),
            driver_version: self.driver_version.unwrap_or_default(),
            os: self.os.unwrap_or_default(),
            sdk: self.sdk,
            label: self.label,
            ..Stack::default()
        };
        Ok(ImportOverrides {
            clinfo,
            device: self.device,
            stack,
            suite: self.suite,
            machine: self.machine,
            started: self.date,
            trust_failures: self.trust_failures,
        })
    }
}
