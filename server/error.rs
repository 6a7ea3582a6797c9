//! The one error type, and how it reads as JSON and as a page.

use std::{error::Error as StdError, io, iter};

use axum::{
    Json,
    body::{Body, to_bytes},
    extract::Request,
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE, WWW_AUTHENTICATE},
    },
    middleware::Next,
    response::{Html, IntoResponse, Response},
};
use itertools::Itertools;
use serde_json::json;

use super::pages;
use crate::{model::limits, store};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    BadRequest(String),
    #[error(
        "This needs a valid token, sent as `Authorization: Bearer TOKEN`. \
         `clmatrix token create NAME` on the server makes one."
    )]
    NoToken,
    #[error("This request comes from another site's page, so it is refused.")]
    OtherSite,
    #[error("{0}")]
    NotFound(String),
    #[error("The request's body stopped arriving. Send it again.")]
    Stalled,
    #[error("{0}")]
    Conflict(String),
    #[error(
        "A run document may be at most {}, also after decompression. \
         Send its results in several documents with the same id.",
        limits::describe(limits::RUN_DOCUMENT)
    )]
    TooLarge,
    #[error("The only Content-Encoding that this server reads is gzip.")]
    UnknownEncoding,
    #[error("The database is busy. Try again in a moment.")]
    Busy,
    #[error("The server's disk is full, so nothing was stored. Try again once there is room.")]
    DiskFull,
    #[error("The server's database is read-only, so nothing was stored.")]
    ReadOnly,
    /// The cause goes to the log alone, since it can name the server's files.
    #[error("The server failed. Its log has the cause.")]
    Internal(Box<dyn StdError + Send + Sync>),
}

impl Error {
    pub fn internal(cause: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        Self::Internal(cause.into())
    }

    fn status(&self) -> StatusCode {
        match self {
            Self::BadRequest(_) => StatusCode::BAD_REQUEST,
            Self::NoToken => StatusCode::UNAUTHORIZED,
            Self::OtherSite => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::Stalled => StatusCode::REQUEST_TIMEOUT,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::UnknownEncoding => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Busy | Self::ReadOnly => StatusCode::SERVICE_UNAVAILABLE,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Invalid(why) => Self::BadRequest(why),
            store::Error::Conflict(why) => Self::Conflict(why),
            store::Error::Busy => Self::Busy,
            store::Error::ReadOnly => Self::ReadOnly,
            store::Error::Full => Self::DiskFull,
            other => Self::internal(other),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::DiskFull,
            _ => Self::internal(error),
        }
    }
}

impl From<askama::Error> for Error {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}

/// Plain text, like axum's own rejections. [`present`] dresses both.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        match &self {
            Self::Internal(cause) => {
                tracing::error!(cause = with_causes(&**cause), "request failed")
            }
            Self::DiskFull => tracing::error!("the disk is full"),
            _ => {}
        }
        let mut response = (self.status(), self.to_string()).into_response();
        if matches!(self, Self::NoToken) {
            response
                .headers_mut()
                .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// An error and all that led to it, on one line.
pub fn with_causes(error: &(dyn StdError + 'static)) -> String {
    iter::successors(Some(error), |&error| error.source()).join(": ")
}

/// Whether programs read this path, rather than people.
pub fn is_for_programs(path: &str) -> bool {
    path.starts_with("/api/") || matches!(path, "/healthz" | "/metrics" | "/feed.atom")
}

/// Turns a failure in plain text into JSON for a program, or into a page for a person.
pub async fn present(request: Request, next: Next) -> Response {
    let for_program = is_for_programs(request.uri().path());
    let response = next.run(request).await;
    let status = response.status();
    let plain = response
        .headers()
        .get(CONTENT_TYPE)
        .is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if !(plain && (status.is_client_error() || status.is_server_error())) {
        return response;
    }

    let (mut parts, body) = response.into_parts();
    let message = message(status, body).await;
    parts.headers.remove(CONTENT_TYPE);
    parts.headers.remove(CONTENT_LENGTH);
    if for_program {
        return (parts, Json(json!({ "error": message }))).into_response();
    }
    (
        parts,
        pages::error_page(status, &message)
            .map(Html)
            .map_err(Error::from),
    )
        .into_response()
}

async fn message(status: StatusCode, body: Body) -> String {
    /// A message may quote its input, and that can be as long as an upload.
    const LONGEST: usize = 2000;
    match to_bytes(body, usize::MAX).await {
        Ok(text) if !text.is_empty() => {
            String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).into_owned()
        }
        _ => status.to_string(),
    }
}
