//! `import` and `reference`

use std::{path::PathBuf, sync::mpsc, thread};

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};
use clap::Args;

use super::{
    options::{self, Database},
    output,
};
use crate::{
    import::{self, Told},
    model::{Run, Stack},
    store::{Store, Taken},
    text,
};

#[derive(Args)]
pub struct Import {
    /// Files, which may be compressed, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    told: ToldFlags,
}

#[derive(Args)]
#[command(next_help_heading = "What piglit's or the OpenCL-CTS's file does not say")]
struct ToldFlags {
    /// The output of `clinfo` on that machine
    #[arg(long, value_name = "FILE")]
    clinfo: Option<PathBuf>,
    /// The device of clinfo's output with this in its name
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// CL_PLATFORM_NAME
    #[arg(long, value_name = "TEXT")]
    platform_name: Option<String>,
    /// CL_PLATFORM_VERSION
    #[arg(long, value_name = "TEXT")]
    platform_version: Option<String>,
    /// CL_DEVICE_NAME
    #[arg(long, value_name = "TEXT")]
    device_name: Option<String>,
    /// CL_DRIVER_VERSION
    #[arg(long, value_name = "TEXT")]
    driver_version: Option<String>,
    /// Such as "Ubuntu 24.04"
    #[arg(long, value_name = "NAME")]
    os: Option<String>,
    /// The SDK's name and version
    #[arg(long, value_name = "NAME")]
    sdk: Option<String>,
    /// Keeps these results apart from others of the device
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// The machine's name
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// When the tests ran [default: now]
    #[arg(long, value_name = "DATE", value_parser = options::moment)]
    date: Option<DateTime<Utc>>,
}

impl ToldFlags {
    fn into_told(self) -> Result<Told> {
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
        let clinfo = self.clinfo.as_deref().map(import::read_text).transpose()?;
        Ok(Told { clinfo, device: self.device, stack, machine: self.machine, started: self.date })
    }
}

impl Import {
    /// One thread reads while the other stores.
    pub fn run(self) -> Result<()> {
        let (told, store) = (self.told.into_told()?, Store::open(&self.database.path()?)?);
        let (sender, runs) = mpsc::sync_channel(2);
        let dated = |mut run: Run| {
            if run.started == import::UNDATED {
                run.started = store.run_with_id(&run.id)?.map_or(Utc::now(), |it| it.started);
            }
            anyhow::Ok(run)
        };
        let taken = thread::scope(|scope| {
            scope.spawn(move || {
                let read = import::read(&self.paths, &told, |run| {
                    sender.send(Ok(dated(run)?)).map_err(|_| anyhow!("stopped"))
                });
                // If nobody listens any more, the store has its own error to tell.
                if let Err(error) = read {
                    sender.send(Err(error)).ok();
                }
            });
            store.ingest_all(runs).map_err(|error| anyhow!("{error:#}; nothing was imported"))
        })?;
        tell(&taken);
        Ok(())
    }
}

pub fn reference(database: &Database) -> Result<()> {
    let runs = import::reference::runs()?.into_iter().map(anyhow::Ok);
    tell(&Store::open(&database.path()?)?.ingest_all(runs)?);
    Ok(())
}

fn tell(taken: &Taken) {
    let Taken { documents, new_runs, new_results, .. } = *taken;
    let [documents, runs, results] =
        [(documents, "document"), (new_runs, "new run"), (new_results, "new result")]
            .map(|it| text::count(it.0, it.1));
    output::note(format_args!("Read {documents}: {runs}, {results}."));
}
