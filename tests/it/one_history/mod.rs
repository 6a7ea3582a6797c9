//! Tests that pages, the API, commands and exports tell one story. All histories here are invented.

mod agreement;
mod evidence;
mod names;
mod news;
mod revisions;
mod size;
mod tickets;
mod view;
