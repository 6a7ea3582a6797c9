//! Commands that bring results into the database, and take them out.

use std::{
    io::{self, BufWriter},
    path::PathBuf,
    sync::mpsc,
    thread,
};

use anyhow::{Result, anyhow};
use chrono::{DateTime, Utc};
use clap::{
    Args, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use strum::VariantArray;

use super::{
    Exit,
    options::{self, Database, Failure, Scope},
    output,
};
use crate::{
    analysis::matrix::{Filter, Matrix},
    import::{self, Told},
    model::{Run, Stack},
    report::{
        Dossier, Form, bundle,
        export::{self, Format},
    },
    store::{Store, Taken},
};

#[derive(Subcommand)]
pub enum Command {
    /// Write the zip for a vendor: report, reproducer, kernel, logs and system
    Report(Report),
    /// Write the results as run documents, CSV, JUnit, Markdown, HTML or a blocklist
    Export(Export),
    /// Read run documents, or the results of piglit or the OpenCL-CTS
    Import(Box<Import>),
    /// Load the results of twelve known drivers that ship with clmatrix
    Reference(Database),
}

#[derive(Args)]
pub struct Report {
    /// The case's id [default: all open faults of the stack]
    case: Option<String>,
    #[command(flatten)]
    failure: Failure,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
    /// Lay the report out for this vendor's form [default: that of the driver]
    #[arg(long, ignore_case = true, value_parser = choice(Form::VARIANTS, |_| ""))]
    vendor: Option<Form>,
    /// Keep host names, user names and home folders
    #[arg(long)]
    private: bool,
}

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(long, ignore_case = true, value_parser = choice(Format::VARIANTS, Format::about))]
    format: Format,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
    /// Leave host names, user names and home folders out of runs and csv
    #[arg(long)]
    anonymous: bool,
    /// Leave the cases' sources out of runs
    #[arg(long)]
    no_sources: bool,
}

fn choice<T>(all: &'static [T], about: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + ToString + std::str::FromStr<Err = strum::ParseError> + Send + Sync,
{
    let values = all.iter().map(|it| {
        Some(about(*it))
            .filter(|text| !text.is_empty())
            .into_iter()
            .fold(PossibleValue::new(it.to_string()), PossibleValue::help)
    });
    PossibleValuesParser::new(values).try_map(|word| word.parse())
}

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

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Report(command) => command.run()?,
            Self::Export(command) => command.run()?,
            Self::Import(command) => tell(&command.run()?),
            Self::Reference(database) => {
                let runs = import::reference::runs()?.into_iter().map(anyhow::Ok);
                tell(&Store::open(&database.path()?)?.ingest_all(runs)?);
            }
        }
        Ok(Exit::Done)
    }
}

fn tell(taken: &Taken) {
    let Taken { documents, new_runs, new_results, .. } = *taken;
    let [documents, runs, results] =
        [(documents, "document"), (new_runs, "new run"), (new_results, "new result")]
            .map(|it| output::count(it.0, it.1));
    output::note(format_args!("Read {documents}: {runs}, {results}."));
}

impl Report {
    fn run(self) -> Result<()> {
        let (store, history) = self.failure.scope.open()?;
        let case = self.case.map(Into::into);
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
                bundle::of_case(&dossier, self.vendor)?
            }
            None => {
                bundle::of_stack(&store, &history, (lineage, column), self.vendor, self.private)?
            }
        };
        output::to_file(&self.out, |file| Ok(file.write_all(&zip)?))?;
        let about = output::printable(&format!("{} on {}", column.driver(), lineage.device()));
        output::note(format_args!("Wrote {}, about {about}.", self.out.display()));
        Ok(())
    }
}

impl Export {
    fn run(self) -> Result<()> {
        let (store, history) = self.scope.open()?;
        let matrix = Matrix::new(&history, &Filter::default());
        let export = export::Export {
            store: &store,
            matrix: &matrix,
            anonymous: self.anonymous,
            sources: !self.no_sources,
        };
        match &self.out {
            Some(file) => {
                let is_the_database = output::is_same_file(file, store.path());
                anyhow::ensure!(
                    !is_the_database,
                    "--out names the database itself, which would be lost"
                );
                output::to_file(file, |out| export.write(self.format, out))
            }
            None => export.write(self.format, BufWriter::new(io::stdout().lock())),
        }
    }
}

impl Import {
    /// One thread reads while the other stores.
    fn run(self) -> Result<Taken> {
        let (told, store) = (self.told.into_told()?, Store::open(&self.database.path()?)?);
        let (sender, runs) = mpsc::sync_channel(2);
        let dated = |run: Run| match run.started == import::UNDATED {
            true => Run {
                started: store.run_named(run.id.as_str()).map_or(Utc::now(), |it| it.started),
                ..run
            },
            false => run,
        };
        thread::scope(|scope| {
            scope.spawn(move || {
                let read = import::read(&self.paths, &told, |run| {
                    sender.send(Ok(dated(run))).map_err(|_| anyhow!("stopped"))
                });
                // If nobody listens any more, the store has its own error to tell.
                if let Err(error) = read {
                    sender.send(Err(error)).ok();
                }
            });
            store.ingest_all(runs).map_err(|error| anyhow!("{error:#}; nothing was imported"))
        })
    }
}
