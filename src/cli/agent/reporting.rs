//! The flags with which commands send their results to a server.

use std::{env, path::Path};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    agent::{
        beside, system,
        upload::{self, Uploader},
    },
    cli::{options, output},
    http::Url,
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

pub fn start(database: &Path, url: &Url) -> Result<Uploader> {
    let token = env::var(upload::TOKEN_VARIABLE).unwrap_or_default();
    Ok(Uploader::start(&beside::spool(database), url.clone(), &token)?)
}
