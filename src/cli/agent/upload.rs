//! `upload`

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::Args;

use super::reporting::start;
use crate::{
    agent::{
        interrupt,
        recording::{folders, upload},
    },
    cli::{
        Exit,
        options::{self, Database},
        output,
    },
    http::Url,
    import::{self, ImportOverrides},
    text,
};

#[derive(Args)]
pub struct Upload {
    /// Files of run documents to send as well
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The server; the token is read from $CLMATRIX_TOKEN
    #[arg(long, value_name = "URL", env = "CLMATRIX_SERVER")]
    server: Url,
    /// Offer again the documents that the server has refused
    #[arg(long)]
    retry_refused: bool,
    /// Give up once nothing has got through for this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = options::seconds)]
    patience: f64,
    #[command(flatten)]
    database: Database,
}

impl Upload {
    pub fn run(self) -> Result<Exit> {
        let database = std::path::absolute(self.database.path()?)?;
        if self.retry_refused {
            upload::take_back_refused(&folders::spool(&database))?;
        }
        let uploader = start(&database, &self.server)?;
        import::read(&self.paths, &ImportOverrides::default(), |run| {
            interrupt::check()?;
            Ok(uploader.push(&run)?)
        })?;
        let delivery = uploader.finish(Duration::from_secs_f64(self.patience))?;
        delivery.warnings().iter().for_each(output::warning);
        output::note(format_args!(
            "Sent {}.",
            text::count(delivery.sent, "document")
        ));
        Ok(if delivery.is_complete() {
            Exit::Done
        } else {
            Exit::Failed
        })
    }
}
