//! The search page of a static site. A script fills it in, since no server answers there.

use askama::Template;

use super::{assets, frame::Frame};
use crate::server::error::Result;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    frame: Frame,
}

pub fn render() -> Result<String> {
    let mut frame = Frame::default().in_section("/search");
    frame.is_static = true;
    Ok(SearchPage { frame }.render()?)
}
