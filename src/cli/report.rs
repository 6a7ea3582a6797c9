//! `report`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use strum::VariantArray;

use super::{files, options, output, scope::Failure, selection};
use crate::report::{Dossier, Form, bundle};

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
    /// Keep host names, user names and home folders
    #[arg(long)]
    private: bool,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let (store, history) = self.failure.scope.open()?;
        let case = self.case.map(|name| selection::recorded_id(&name, &history)).transpose()?;
        let (lineage, column) = self.failure.pick(&history, case.as_ref())?;
        let zip = match &case {
            Some(case) => {
                let dossier =
                    Dossier::gather(&store, &history, (lineage, column), case, self.private)?;
                if dossier.case().is_none() {
                    output::warning(
                        "the case's source was not recorded, so the zip has no reproducer",
                    );
                }
                dossier.doubt().into_iter().for_each(output::warning);
                bundle::of_case(&dossier, self.vendor)?
            }
            None => {
                bundle::of_stack(&store, &history, (lineage, column), self.vendor, self.private)?
            }
        };
        files::write(&self.out, |file| Ok(file.write_all(&zip)?))?;
        let about = output::printable(&format!("{} on {}", column.driver(), lineage.device()));
        output::note(format_args!("Wrote {}, about {about}.", self.out.display()));
        Ok(())
    }
}
