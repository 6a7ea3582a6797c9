//! `serve`

use std::{io, net::SocketAddr};

use anyhow::Result;
use clap::Args;

use super::{options::Database, output};
use crate::{
    http::Url,
    server::{self, LogFormat, Settings},
    store::Store,
};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    database: Database,
    /// Port 0 takes a free one. The address is printed on stdout
    #[arg(long, value_name = "ADDRESS:PORT", env = "CLMATRIX_LISTEN", default_value = "127.0.0.1:8470", value_parser = address)]
    listen: SocketAddr,
    /// Ask for a token for reading too
    #[arg(long, env = "CLMATRIX_PRIVATE")]
    private: bool,
    /// Post each new regression and fix here, in Slack's format
    #[arg(
        long,
        value_name = "URL",
        env = "CLMATRIX_WEBHOOK",
        hide_env_values = true
    )]
    webhook: Option<Url>,
    /// The address at which people reach this server, for links in the webhook and the feed
    #[arg(long, value_name = "URL", env = "CLMATRIX_PUBLIC_URL")]
    public_url: Option<Url>,
    /// Log a JSON object a line. RUST_LOG=debug adds every request
    #[arg(long, env = "CLMATRIX_LOG_JSON")]
    log_json: bool,
}

fn address(text: &str) -> io::Result<SocketAddr> {
    std::net::ToSocketAddrs::to_socket_addrs(text)?
        .next()
        .ok_or_else(|| io::Error::other("the name has no address"))
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let Self {
            database,
            listen,
            private,
            webhook,
            public_url,
            log_json,
        } = self;
        let path = database.path()?;
        // A read-only database can be shown, but a webhook has to note in it what it has posted.
        let store = if path.exists() && webhook.is_none() {
            Store::open_existing(&path)?
        } else {
            Store::open(&path)?
        };
        let log_format = if log_json {
            LogFormat::Json
        } else {
            LogFormat::Text
        };
        server::start_logging(log_format);
        if store.is_read_only()? {
            tracing::warn!("the database is read-only, so uploads, sign-ins and tickets will fail");
        }
        let settings = Settings {
            listen,
            private,
            webhook,
            public_url,
        };
        server::serve(store, settings, |address| {
            output::line(format_args!("http://{address}"))
        })?;
        Ok(())
    }
}
