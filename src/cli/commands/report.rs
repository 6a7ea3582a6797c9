//! `clmatrix report` writes the zip for a vendor.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use crate::{
    cli::{failing_stack::FailingStackFlags, files, options, output, scope::ScopeFlags, selection},
    report::{Form, ReportData, bundle},
    text,
};

const MAX_FILES_LISTED: usize = 5;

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
    #[arg(long, ignore_case = true, value_parser = options::enum_parser(Form::VARIANTS, |_| ""))]
    vendor: Option<Form>,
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
        let stack @ (lineage, column) = self.failing_stack.find(&history, case.as_ref())?;

        // `--device` picks the stack to report. What the other devices did is still evidence.
        let evidence = self.scope.history_of_all_devices(&store)?;
        let zip = match &case {
            Some(case) => {
                let report = ReportData::gather(&store, &evidence, stack, case, self.private)?;
                warn_of_a_weak_report(&report);
                warn_of_problems_with_files(&report);
                bundle::of_case(&report, self.vendor)?
            }
            None => {
                let reports = bundle::open_faults(&store, &evidence, stack, self.private)?;
                reports.iter().for_each(warn_of_problems_with_files);
                bundle::of_faults(&reports, self.vendor)?
            }
        };
        files::write(&self.out, |file| Ok(file.write_all(&zip)?))?;

        let subject = output::printable(&format!("{} on {}", column.driver(), lineage.device()));
        output::note(format_args!(
            "Wrote {}, about {subject}.",
            self.out.display()
        ));
        Ok(())
    }
}

fn warn_of_a_weak_report(report: &ReportData) {
    if report.case.is_none() {
        output::warning("the case's source was not recorded, so the zip has no reproducer");
    }
    if let Some(caveat) = report.doubt() {
        output::warning(caveat);
    }
}

fn warn_of_problems_with_files(report: &ReportData) {
    let id = &report.cell.case;
    if let Some(case) = &report.case
        && let Some(header) = case.unresolved.first()
    {
        output::warning(format_args!(
            "{id}: the reproducer may not build, since `{}` was not recorded with the case; \
             run the case again where that header is found",
            header.name
        ));
    }

    let files_with_private_names = report.telling_files();
    if !files_with_private_names.is_empty() {
        output::warning(format_args!(
            "{id}: the code needs a user's or a host's name in {}, so the zip has it too",
            text::some_of(&files_with_private_names, MAX_FILES_LISTED)
        ));
    }
}
