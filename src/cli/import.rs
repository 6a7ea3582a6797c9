//! `import` and `reference`

use std::{collections::HashSet, path::PathBuf, sync::mpsc, thread};

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};
use clap::Args;

use super::{
    options::{self, Database},
    output,
};
use crate::{
    import::{self, ImportOverrides},
    model::{CaseResult, Run, Stack},
    store::{IngestSummary, Store},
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
    overrides: OverrideFlags,
}

#[derive(Args)]
#[command(next_help_heading = "What piglit's or the OpenCL-CTS's file does not say")]
struct OverrideFlags {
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
    /// The set-up was sound: count the failures of a run in which no test passed
    #[arg(long)]
    trust_failures: bool,
}

impl OverrideFlags {
    fn into_overrides(self) -> Result<ImportOverrides> {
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
        Ok(ImportOverrides {
            clinfo,
            device: self.device,
            stack,
            machine: self.machine,
            started: self.date,
            trust_failures: self.trust_failures,
        })
    }
}

impl Import {
    /// One thread reads while the other stores.
    pub fn run(self) -> Result<()> {
        let overrides = self.overrides.into_overrides()?;
        let store = &Store::open(&self.database.path()?)?;
        let (sender, runs) = mpsc::sync_channel(2);
        let taken = thread::scope(|scope| {
            scope.spawn(move || {
                let read = import::read(&self.paths, &overrides, |run| {
                    let run = reconcile(run, store)?;
                    warn_of_a_broken_set_up(&run);
                    sender.send(Ok(run)).map_err(|_| anyhow!("stopped"))
                });
                // If nobody listens any more, the store has its own error to tell.
                if let Err(error) = read {
                    sender.send(Err(error)).ok();
                }
            });
            store
                .ingest_all(runs)
                .map_err(|error| anyhow!("{error:#}; nothing was imported"))
        })?;
        tell(&taken);
        Ok(())
    }
}

/// Fits another tool's results to what an earlier import has made of the same file.
fn reconcile(mut run: Run, store: &Store) -> Result<Run> {
    let is_undated = run.started == import::UNDATED;
    let is_foreign = import::is_foreign(&run);
    let stored = if is_undated || is_foreign {
        store.run_with_id(&run.id)?
    } else {
        None
    };
    if is_undated {
        run.started = stored
            .as_ref()
            .map_or_else(Utc::now, |stored| stored.started);
    }
    if is_foreign && let Some(stored) = stored {
        // An earlier release may have read another status, which would stop the whole import.
        let known: HashSet<_> = store
            .results(stored.no)?
            .into_iter()
            .map(|it| it.case)
            .collect();
        run.results.retain(|result| !known.contains(&result.case));
    }
    Ok(run)
}

fn warn_of_a_broken_set_up(run: &Run) {
    let is_doubted =
        |result: &&CaseResult| result.outcome.message.as_deref() == Some(import::BROKEN_SET_UP);
    if let Some(first) = run.results.iter().find(is_doubted) {
        output::warning(format_args!(
            "no test passed in the run of {}, so its failures are `blocked`. If the set-up was \
             sound, import the tool's file with --trust-failures",
            first.case
        ));
    }
}

pub fn reference(database: &Database) -> Result<()> {
    let runs = import::reference::runs()?.into_iter().map(anyhow::Ok);
    tell(&Store::open(&database.path()?)?.ingest_all(runs)?);
    Ok(())
}

fn tell(taken: &IngestSummary) {
    let mut news = vec![
        text::count(taken.new_runs, "new run"),
        text::count(taken.new_results, "new result"),
    ];
    if taken.new_marks > 0 {
        news.push(text::count(taken.new_marks, "new mark"));
    }
    if taken.new_device_rules > 0 {
        news.push(text::count(taken.new_device_rules, "new device rule"));
    }
    let documents = text::count(taken.documents, "document");
    output::note(format_args!("Read {documents}: {}.", news.join(", ")));
}
