//! `upload`, and the flags with which other commands send their results to a server.

use std::{
    env,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    agent::{
        interrupt, recorder, system,
        upload::{self, Uploader},
    },
    cli::{
        Exit,
        options::{self, Database},
        output,
    },
    http::Url,
    import::{self, Told},
    store::Store,
};

#[derive(Args)]
pub struct Reporting {
    /// Also upload the results, with the token in $CLMATRIX_TOKEN
    #[arg(long, value_name = "URL", env = "CLMATRIX_SERVER")]
    server: Option<Url>,
    /// This machine's name in the results [default: its host name]
    #[arg(long, value_name = "NAME", env = "CLMATRIX_MACHINE", value_parser = options::name)]
    machine: Option<String>,
}

impl Reporting {
    pub fn machine(&self) -> String {
        self.machine.clone().unwrap_or_else(system::machine_name)
    }

    /// Does `work` with an uploader, if there is a server. What cannot be sent waits in the spool.
    pub fn with_uploader<T>(
        &self,
        store: &Store,
        work: impl FnOnce(Option<&Uploader>) -> Result<T>,
    ) -> Result<T> {
        let Some(url) = &self.server else { return work(None) };
        let uploader = start(store.path(), url)?;
        uploader.heartbeat(&self.machine());
        let done = work(Some(&uploader));
        let delivery = uploader.finish(upload::PATIENCE)?;
        delivery.warnings().iter().for_each(output::warning);
        let done = done?;
        ensure!(
            !delivery.needs_mending(),
            "the results are stored here, but the server has not taken them"
        );
        Ok(done)
    }
}

fn start(database: &Path, url: &Url) -> Result<Uploader> {
    let token = env::var("CLMATRIX_TOKEN").unwrap_or_default();
    Ok(Uploader::start(&upload::spool_beside(database), url.clone(), &token)?)
}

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
            upload::take_back_refused(&upload::spool_beside(&database))?;
        }
        let uploader = start(&database, &self.server)?;
        import::read(&self.paths, &Told::default(), |run| {
            interrupt::check()?;
            Ok(recorder::parts(&run).try_for_each(|part| uploader.push(&part))?)
        })?;
        let delivery = uploader.finish(Duration::from_secs_f64(self.patience))?;
        delivery.warnings().iter().for_each(output::warning);
        output::note(format_args!("Sent {}.", output::count(delivery.sent, "document")));
        Ok(if delivery.is_complete() { Exit::Done } else { Exit::Failed })
    }
}
