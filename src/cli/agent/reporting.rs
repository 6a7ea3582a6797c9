//! How a command opens the agent's service, and sends its results to a server.

use std::{env, path::Path};

use anyhow::{Result, ensure};
use clap::Args;

use super::summary;
use crate::{
    agent::{
        recording::{
            folders,
            upload::{self, Uploader},
        },
        service::Service,
        system,
    },
    cli::{
        options::{self, Database},
        output,
    },
    http::Url,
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
    /// If there is a server, the results go there too. What cannot be sent waits in the spool.
    pub fn with_service<T>(
        &self,
        database: &Database,
        work: impl FnOnce(&Service) -> Result<T>,
    ) -> Result<T> {
        let machine = self.machine.clone().unwrap_or_else(system::machine_name);
        let mut service = open(&database.path()?, &machine)?;
        if let Some(url) = &self.server {
            service
                .uploader
                .insert(start(service.store.path(), url)?)
                .heartbeat(&machine);
        }
        let done = work(&service);
        let Some(uploader) = service.uploader.take() else {
            return done;
        };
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

/// For a command that records nothing but a lock-up, and so also works where no database can be made.
pub fn with_local_service<T>(
    database: &Database,
    work: impl FnOnce(&Service) -> Result<T>,
) -> Result<T> {
    let machine = env::var("CLMATRIX_MACHINE").unwrap_or_else(|_| system::machine_name());
    let path = database.path()?;
    match open(&path, &machine) {
        Ok(service) => work(&service),
        Err(error) if path.exists() => Err(error),
        Err(error) => {
            output::warning(format_args!("a lock-up would not be remembered: {error:#}"));
            let folder = tempfile::tempdir()?;
            work(&open(&folder.path().join("clmatrix.db"), &machine)?)
        }
    }
}

fn open(database: &Path, machine: &str) -> Result<Service> {
    let service = Service::open(database, machine.to_owned())?;
    summary::recovered(&service.recovered);
    Ok(service)
}

pub fn start(database: &Path, url: &Url) -> Result<Uploader> {
    let token = env::var(crate::http::TOKEN_VARIABLE).unwrap_or_default();
    Ok(Uploader::start(
        &folders::spool(database),
        url.clone(),
        &token,
    )?)
}
