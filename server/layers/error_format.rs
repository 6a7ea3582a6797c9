//! Turns an error in plain text into JSON for a program, or into a page for a person.

use axum::{
    Json,
    body::{Body, to_bytes},
    extract::Request,
    http::{
        StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use serde_json::json;

use crate::server::{links, pages};

/// A message may quote its input, and that can be as long as an upload.
const MAX_MESSAGE_BYTES: usize = 2000;

pub async fn as_json_or_page(request: Request, next: Next) -> Response {
    let is_for_program = links::is_for_programs(request.uri().path());
    let response = next.run(request).await;
    if !is_error(response.status()) || !is_plain_text(&response) {
        return response;
    }

    let (mut head, body) = response.into_parts();
    let message = read_message(head.status, body).await;
    head.headers.remove(CONTENT_TYPE);
    head.headers.remove(CONTENT_LENGTH);

    if is_for_program {
        (head, Json(json!({ "error": message }))).into_response()
    } else {
        let page = pages::error::page(head.status, &message);
        (head, page).into_response()
    }
}

fn is_error(status: StatusCode) -> bool {
    status.is_client_error() || status.is_server_error()
}

fn is_plain_text(response: &Response) -> bool {
    match response.headers().get(CONTENT_TYPE) {
        Some(media_type) => media_type.as_bytes().starts_with(b"text/plain"),
        None => true,
    }
}

/// Returns the start of the body, or the name of the status if the body is empty.
async fn read_message(status: StatusCode, body: Body) -> String {
    let mut text = to_bytes(body, usize::MAX).await.unwrap_or_default();
    if text.is_empty() {
        return status.to_string();
    }
    text.truncate(MAX_MESSAGE_BYTES);
    String::from_utf8_lossy(&text).into_owned()
}
