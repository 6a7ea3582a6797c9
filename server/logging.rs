//! Sets up the server's log on stderr.

use std::io::{self, IsTerminal};

use tracing_subscriber::EnvFilter;

/// `RUST_LOG` overrides this filter.
const DEFAULT_FILTER: &str = "clmatrix=info";

#[derive(Clone, Copy)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn start_logging(format: LogFormat) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| DEFAULT_FILTER.into());
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_target(false)
        // A full disk must not take the server down through its log.
        .log_internal_errors(false);

    match format {
        LogFormat::Text => logger.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
}
