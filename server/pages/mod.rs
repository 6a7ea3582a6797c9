//! One file for each page, with its template of the same name in `templates/`.

pub mod advice;
pub mod assets;
pub mod case;
pub mod compare;
pub mod device;
pub mod devices;
mod frame;
mod highlight;
pub mod home;
pub mod machines;
pub mod marks;
pub mod matrix;
mod notices;
pub mod regressions;
pub mod result;
pub mod run;
pub mod runs;
mod show;

pub use notices::{error_page, sign_in_page};

/// What every page's file and template uses.
mod prelude {
    pub use askama::Template;
    pub use axum::response::Html;
    pub use itertools::Itertools;

    pub use super::frame::{Frame, render};
    pub(super) use super::{assets, show};
    pub use crate::analysis::{
        Column, History, Lineage,
        queries::fault_groups::{self, FaultGroup},
    };
    pub(super) use crate::server::{Error, Result, find, links, params::Query, view::View};
}
