//! Pages that show nothing from the store, so that a stranger may see them.

use axum::http::StatusCode;

use super::prelude::*;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame,
    status: StatusCode,
    message: &'a str,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame,
    next: &'a str,
    refused: bool,
}

pub fn error_page(status: StatusCode, message: &str) -> askama::Result<String> {
    ErrorPage {
        frame: Frame::default(),
        status,
        message,
    }
    .render()
}

pub fn sign_in_page(next: &str, refused: bool) -> askama::Result<String> {
    SignInPage {
        frame: Frame::default(),
        next,
        refused,
    }
    .render()
}
