//! Tests a server and its agents together.

mod access;
mod chaos;
mod lockups;
mod uploads;
mod webhook;
