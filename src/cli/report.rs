//! `report`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use super::{files, options, output, scope::Failure, selection};
use crate::{
    report::{Form, ReportData, bundle},
    text,
};

#[derive(Args)]
pub struct Report {
    /// The case's id or file [default: all open faults of the stack]
    case: Option<String>,
    #[command(flatten)]
    failure: Failure,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
    /// Lay the report out for this vendor's form [default: that of the driver]
    #[arg(long, ignore_case = true, value_parser = options::choice(Form::VARIANTS, |_| ""))]
    vendor: Option<Form>,
    /// Keep host names, user names and private folders
    #[arg(long)]
    private: bool,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let (store, history) = self.failure.scope.open()?;
        let case = self
            .case
            .map(|name| selection::recorded_id(&name, &history))
            .transpose()?;
        let (lineage, column) = self.failure.pick(&history, case.as_ref())?;
        // `--device` picks the stack to report. What the other devices did is still evidence.
        let evidence = self.failure.scope.whole_history(&store)?;
        let place = (lineage, column);
        let zip = match &case {
            Some(case) => {
                let dossier = ReportData::gather(&store, &evidence, place, case, self.private)?;
                if dossier.case.is_none() {
                    output::warning(
                        "the case's source was not recorded, so the zip has no reproducer",
                    );
                }
                dossier.doubt().into_iter().for_each(output::warning);
                warn_of_files(&dossier);
                bundle::of_case(&dossier, self.vendor)?
            }
            None => {
                let dossiers = bundle::open_faults(&store, &evidence, place, self.private)?;
                dossiers.iter().for_each(warn_of_files);
                bundle::of_faults(&dossiers, self.vendor)?
            }
        };
        files::write(&self.out, |file| Ok(file.write_all(&zip)?))?;
        let about = output::printable(&format!("{} on {}", column.driver(), lineage.device()));
        output::note(format_args!("Wrote {}, about {about}.", self.out.display()));
        Ok(())
    }
}

fn warn_of_files(dossier: &ReportData) {
    let warn = |what: String| {
        output::warning(output::printable(&format!("{}: {what}", dossier.cell.case)));
    };
    if let Some(include) = dossier.case.iter().flat_map(|case| &case.unresolved).next() {
        warn(format!(
            "the reproducer may not build, since `{}` was not recorded with the case; \
             run the case again where that header is found",
            include.name
        ));
    }
    let telling = dossier.telling_files();
    if !telling.is_empty() {
        warn(format!(
            "the code needs a user's or a host's name in {}, so the zip has it too",
            text::some_of(&telling, 5)
        ));
    }
}
