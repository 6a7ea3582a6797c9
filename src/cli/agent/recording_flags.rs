//! Defines the flags that say where results go, and opens the agent's service accordingly.

use std::{env, path::Path, time::Duration};

use anyhow::{Result, ensure};
use clap::Args;

use crate::{
    agent::{
        recording::{folders, recovery::Recovered, upload::Uploader},
        service::Service,
        system,
    },
    cli::{
        options::{self, DatabaseFlags},
        output,
    },
    http::{self, Url},
    text,
};

const MACHINE_VARIABLE: &str = "CLMATRIX_MACHINE";
/// The end of a run waits for the server until nothing has got through for this long.
const UPLOAD_IDLE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct RecordingFlags {
    /// Also upload the results to this clmatrix server.
    ///
    /// The token is read from $CLMATRIX_TOKEN; `clmatrix token create NAME` on the server makes one.
    /// If the server cannot be reached, the results wait on disk for the next run with this flag, or
    /// for `clmatrix upload`.
    #[arg(long, value_name = "URL", env = "CLMATRIX_SERVER")]
    server: Option<Url>,

    /// Record the results under this name of the machine [default: its host name].
    #[arg(long, value_name = "NAME", env = MACHINE_VARIABLE, value_parser = options::parse_name)]
    machine: Option<String>,
}

impl RecordingFlags {
    /// Calls `work` with a service that stores results, and uploads them if there is a server.
    pub fn with_service<T>(
        &self,
        database: &DatabaseFlags,
        work: impl FnOnce(&Service) -> Result<T>,
    ) -> Result<T> {
        let machine = self.machine.clone().unwrap_or_else(system::machine_name);
        let mut service = open_service(&database.path()?, &machine)?;
        if let Some(url) = &self.server {
            let uploader = start_uploader(service.store.path(), url)?;
            uploader.send_heartbeat(&machine);
            service.uploader = Some(uploader);
        }

        let work_result = work(&service);
        let Some(uploader) = service.uploader.take() else {
            return work_result;
        };

        // What has finished is sent even if the work has failed.
        let delivery = uploader.finish(UPLOAD_IDLE_TIMEOUT)?;
        for warning in delivery.warnings() {
            output::warning(warning);
        }
        let value = work_result?;
        ensure!(
            !delivery.needs_user_action(),
            "the results are stored here, but the server has not taken them"
        );
        Ok(value)
    }
}

/// Calls `work` for a command that records nothing but a lock-up. Such a command also works where no
/// database can be created.
pub fn with_local_service<T>(
    database: &DatabaseFlags,
    work: impl FnOnce(&Service) -> Result<T>,
) -> Result<T> {
    let machine = env::var(MACHINE_VARIABLE).unwrap_or_else(|_| system::machine_name());
    let path = database.path()?;
    match open_service(&path, &machine) {
        Ok(service) => work(&service),
        Err(error) if path.exists() => Err(error),
        Err(error) => {
            output::warning(format_args!("a lock-up would not be remembered: {error:#}"));
            let temporary_folder = tempfile::tempdir()?;
            let service = open_service(&temporary_folder.path().join("clmatrix.db"), &machine)?;
            work(&service)
        }
    }
}

pub fn start_uploader(database: &Path, url: &Url) -> Result<Uploader> {
    let token = env::var(http::TOKEN_VARIABLE).unwrap_or_default();
    let uploader = Uploader::start(&folders::spool(database), url.clone(), &token)?;
    Ok(uploader)
}

fn open_service(database: &Path, machine: &str) -> Result<Service> {
    let service = Service::open(database, machine.to_owned())?;
    print_recovered(&service.recovered);
    Ok(service)
}

fn print_recovered(recovered: &Recovered) {
    for journal in &recovered.refused_journals {
        output::warning(format_args!(
            "the database refuses a journal, which is kept as {}: {}",
            journal.path.display(),
            journal.reason
        ));
    }

    if recovered.has_unexplained_lockup {
        output::warning(
            "the machine went down while several cases were building for a GPU, so none is blamed. \
             If this command is a run, it takes one case at a time, as --jobs 1 does",
        );
    }

    for run in &recovered.runs {
        let results = text::count(run.results.len(), "result");
        output::note(format_args!(
            "Recovered {results} of a run that was cut off."
        ));

        let device = &run.stack.device_name;
        for result in run.results.iter().filter(|result| result.lockup.is_some()) {
            let message = result.outcome.message.as_deref().unwrap_or_default();
            output::warning(format_args!("{} on {device}: {message}", result.case));
        }
    }
}
