//! The dashboard and the HTTP API.

mod pages;
