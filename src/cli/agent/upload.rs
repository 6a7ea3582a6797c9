//! Defines `clmatrix upload`, which sends waiting results to a server.

use std::{
    path::{self, PathBuf},
    time::Duration,
};

use anyhow::Result;
use clap::Args;

use super::recording_flags::start_uploader;
use crate::{
    agent::{
        interrupt,
        recording::{folders, upload},
    },
    cli::{
        Exit,
        options::{self, DatabaseFlags},
        output,
    },
    http::Url,
    import::{self, ImportOverrides},
    text,
};

const EXAMPLES: &str = "\
Example, to send every run in this machine's database:
  clmatrix export --format runs --out runs.jsonl
  clmatrix upload runs.jsonl --server https://clmatrix.example.com";

/// Send the results that are waiting for a server.
///
/// When `clmatrix run --server` cannot reach its server, it keeps the results in a spool beside the
/// database. This command sends those, and any files that you name. Sending a run twice does no
/// harm.
///
/// The exit status is 0 if the server has taken everything, and 2 otherwise. What was not sent stays
/// in the spool.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct UploadCommand {
    /// Files of run documents to send as well, as `clmatrix export --format runs` writes them.
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Send to this clmatrix server.
    ///
    /// The token is read from $CLMATRIX_TOKEN; `clmatrix token create NAME` on the server makes one.
    #[arg(long, value_name = "URL", env = "CLMATRIX_SERVER")]
    server: Url,

    /// Also send the documents that the server has refused before.
    ///
    /// A refused document is set aside, so that it does not hold up the others. Use this flag once
    /// the cause is gone, for example after an upgrade of the server.
    #[arg(long)]
    retry_refused: bool,

    /// Give up once nothing has got through for this many seconds.
    #[arg(
        long = "patience",
        value_name = "SECONDS",
        default_value = "60",
        value_parser = options::parse_seconds
    )]
    idle_timeout: f64,

    #[command(flatten)]
    database: DatabaseFlags,
}

impl UploadCommand {
    pub fn run(self) -> Result<Exit> {
        let database = path::absolute(self.database.path()?)?;
        if self.retry_refused {
            upload::requeue_refused(&folders::spool(&database))?;
        }

        let uploader = start_uploader(&database, &self.server)?;
        import::for_each_run(&self.paths, &ImportOverrides::default(), |run| {
            interrupt::check()?;
            uploader.enqueue(&run)?;
            Ok(())
        })?;
        let delivery = uploader.finish(Duration::from_secs_f64(self.idle_timeout))?;

        for warning in delivery.warnings() {
            output::warning(warning);
        }
        let sent = text::count(delivery.sent_count, "document");
        output::note(format_args!("Sent {sent}."));

        if delivery.is_complete() {
            Ok(Exit::Done)
        } else {
            Ok(Exit::Failed)
        }
    }
}
