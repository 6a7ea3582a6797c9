//! The page that explains an error. It shows nothing from the store, so a stranger may see it.

use askama::Template;
use axum::{http::StatusCode, response::Html};

use super::{assets, frame::Frame};
use crate::server::error::Result;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame,
    status: StatusCode,
    message: &'a str,
}

pub fn page(status: StatusCode, message: &str) -> Result<Html<String>> {
    let page = ErrorPage {
        frame: Frame::default(),
        status,
        message,
    };
    Ok(Html(page.render()?))
}
