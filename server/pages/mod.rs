//! The dashboard. Each page has a file here, and a template of the same name in `templates/`.
//!
//! A template sees the names that its page's file imports. So a file also imports what `base.html`
//! and the macros of `parts.html` use, such as `assets`, `links` and `show`.

pub mod advice;
pub mod assets;
pub mod case;
pub mod compare;
pub mod device;
pub mod devices;
pub mod error;
mod excerpt;
pub mod explain;
mod fault_entry;
mod frame;
mod highlight;
pub mod home;
pub mod machines;
pub mod marks;
pub mod matrix;
mod menu;
mod paging;
pub mod regressions;
pub mod result;
pub mod run;
pub mod runs;
pub mod search;
mod show;
pub mod sign_in;
mod stack_cell;
mod stacked_bar;
mod ticket_form;
mod upgrade;
