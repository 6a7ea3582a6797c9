//! `clmatrix report` writes the zip for a vendor.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use crate::{
    analysis::LineageColumn,
    cli::{
        failing_stack::FailingStackFlags,
        files, options, output,
        report_warnings::{warn_of_a_weak_report, warn_of_problems_with_files},
        scope::ScopeFlags,
        selection,
    },
    report::{PrivateNames, ReportData, VendorForm, bundle},
};

const EXAMPLES: &str = "\
Examples:
    Report one case:
        clmatrix report printf/flags-that-override --device pocl --out report.zip

    Report all open faults of one version:
        clmatrix report --device pocl --driver 7.1 --out faults.zip";

/// Write the zip for a vendor: report, reproducer, kernel, logs and system
///
/// The report is laid out for the vendor's bug form. The reproducer is a C program that needs nothing
/// but OpenCL. Host names, user names and private folders are left out, unless you pass --private.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ReportArgs {
    /// The id or the file of the case to report [default: all open faults of the stack]
    case: Option<String>,
    #[command(flatten)]
    failing_stack: FailingStackFlags,
    #[command(flatten)]
    scope: ScopeFlags,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
    /// Lay the report out for this vendor's form [default: that of the driver]
    #[arg(long, ignore_case = true, value_parser = options::enum_parser(VendorForm::VARIANTS, |_| ""))]
    vendor: Option<VendorForm>,
    /// Keep host names, user names and private folders in the zip
    #[arg(long)]
    private: bool,
}

impl ReportArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let case = match &self.case {
            Some(name) => Some(selection::recorded_id(name, &history)?),
            None => None,
        };
        let stack = self.failing_stack.find(&history, case.as_ref())?;
        let private_names = PrivateNames::from_private_flag(self.private);

        // `--device` picks the stack to report. What the other devices did is still evidence.
        let evidence = self.scope.history_of_all_devices(&store)?;
        let zip = match &case {
            Some(case) => {
                let report = ReportData::gather(&store, &evidence, stack, case, private_names)?;
                warn_of_a_weak_report(&report);
                warn_of_problems_with_files(&report);
                bundle::zip_case(&report, self.vendor)?
            }
            None => {
                let reports = bundle::gather_open_faults(&store, &evidence, stack, private_names)?;
                let reports =
                    reports.inspect(|report| report.iter().for_each(warn_of_problems_with_files));
                bundle::zip_reports(reports, self.vendor)?
            }
        };
        files::write(&self.out, |file| Ok(file.write_all(&zip)?))?;

        let LineageColumn { lineage, column } = stack;
        let subject = output::printable(&format!(
            "{} on {}",
            column.driver_label(),
            lineage.device_name()
        ));
        output::note(format_args!(
            "Wrote {}, about {subject}.",
            self.out.display()
        ));
        Ok(())
    }
}
