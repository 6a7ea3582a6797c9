//! `clmatrix serve` starts the server.

use std::{
    io,
    net::{SocketAddr, ToSocketAddrs},
};

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{options::DatabaseFlags, output},
    http::Url,
    server::{self, LogFormat, Settings},
    store::Store,
};

const EXAMPLES: &str = "\
Examples:
    Browse your own results at http://127.0.0.1:8470:
        clmatrix serve

    Let another machine send its results here:
        clmatrix token create bench-1
        clmatrix serve --listen 0.0.0.0:8470";

/// Serve the dashboard and the API
///
/// The server prints its address on stdout, and runs until Ctrl-C or SIGTERM. Anyone who can reach it
/// may read, unless you pass --private. Every write needs a token from `clmatrix token create`.
///
/// The server speaks plain HTTP. For TLS, put a reverse proxy in front of it.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ServeArgs {
    #[command(flatten)]
    database: DatabaseFlags,
    /// Listen on this address. With port 0, a free port is chosen
    #[arg(
        long,
        value_name = "ADDRESS:PORT",
        env = "CLMATRIX_LISTEN",
        default_value = "127.0.0.1:8470",
        value_parser = parse_address
    )]
    listen: SocketAddr,
    /// Require a token for reading too
    #[arg(long, env = "CLMATRIX_PRIVATE")]
    private: bool,
    /// Post each new regression and fix to this address, in Slack's format
    #[arg(
        long,
        value_name = "URL",
        env = "CLMATRIX_WEBHOOK",
        hide_env_values = true
    )]
    webhook: Option<Url>,
    /// The address at which people reach this server. The webhook and the feed use it for their links
    #[arg(long, value_name = "URL", env = "CLMATRIX_PUBLIC_URL")]
    public_url: Option<Url>,
    /// Write the log as one JSON object a line
    ///
    /// In either format, set RUST_LOG=debug to log every request.
    #[arg(long, env = "CLMATRIX_LOG_JSON")]
    log_json: bool,
}

impl ServeArgs {
    pub fn run(self) -> Result<()> {
        let store = self.open_store()?;
        let log_format = if self.log_json {
            LogFormat::Json
        } else {
            LogFormat::Text
        };
        server::start_logging(log_format);
        if store.is_read_only()? {
            tracing::warn!("the database is read-only, so uploads, sign-ins and tickets will fail");
        }

        let settings = Settings {
            listen: self.listen,
            private: self.private,
            webhook: self.webhook,
            public_url: self.public_url,
            is_static: false,
        };
        let print_address = |address| output::line(format_args!("http://{address}"));
        Ok(server::serve(store, settings, print_address)?)
    }

    fn open_store(&self) -> Result<Store> {
        // A read-only database can be shown, but a webhook has to record in it what it has posted.
        let must_write = self.webhook.is_some() || !self.database.path()?.exists();
        if must_write {
            self.database.open_or_create()
        } else {
            self.database.open_existing()
        }
    }
}

fn parse_address(text: &str) -> io::Result<SocketAddr> {
    let first_address = text.to_socket_addrs()?.next();
    first_address.ok_or_else(|| io::Error::other("the host name has no address"))
}
