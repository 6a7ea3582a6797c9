//! The dashboard and the HTTP API.
//!
//! Start reading at `routes`, which names the handler of every address. A request passes through
//! the `layers` and reaches a handler in `pages`, `api`, `uploads`, `downloads`, `feed` or
//! `monitoring`. Pages and the API share `view`, `params` and `find`, so that they agree.
//! `publish` asks the same routes for their pages, and writes those to files.

mod api;
mod connections;
mod counters;
mod downloads;
mod error;
mod feed;
mod find;
mod layers;
mod links;
mod logging;
mod monitoring;
mod pages;
mod params;
mod pasted;
pub mod publish;
mod routes;
mod serve;
mod session;
mod state;
mod streaming;
mod uploads;
mod view;
mod viewer;
mod webhook;

pub use logging::{LogFormat, start_logging};
pub use serve::serve;
pub use state::Settings;
