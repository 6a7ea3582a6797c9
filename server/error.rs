//! The one error type of all handlers, with the status and the message of each error.

use std::{error::Error as StdError, io, iter};

use axum::{
    http::{StatusCode, header::WWW_AUTHENTICATE},
    response::{IntoResponse, Response},
};
use itertools::Itertools;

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
    #[error(
        "This request comes from another site's page, so it is refused. If you sent it from \
         this dashboard, have the reverse proxy pass on the Host header."
    )]
    CrossSite,
    #[error("{0}")]
    NotFound(String),
    #[error("The request's body stopped arriving. Send it again.")]
    BodyStalled,
    #[error("{0}")]
    Conflict(String),
    #[error(
        "A run document may be at most {}, also after decompression. \
         Send its results in several documents with the same id.",
        limits::describe_size(limits::RUN_DOCUMENT)
    )]
    TooLarge,
    #[error("Nothing was looked up: {}.", limits::describe_too_large_a_paste())]
    PasteTooLarge,
    #[error(
        "The only Content-Encoding that this server reads is gzip. \
         Send the body with gzip or uncompressed."
    )]
    UnknownEncoding,
    #[error("The database is busy. Try again in a moment.")]
    Busy,
    #[error("The server's disk is full, so nothing was stored. Try again once there is room.")]
    DiskFull,
    #[error("The server's database is read-only, so nothing was stored.")]
    ReadOnly,
    /// The cause goes only to the log, since it can name the server's files.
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
            Self::CrossSite => StatusCode::FORBIDDEN,
            Self::NotFound(_) => StatusCode::NOT_FOUND,
            Self::BodyStalled => StatusCode::REQUEST_TIMEOUT,
            Self::Conflict(_) => StatusCode::CONFLICT,
            Self::TooLarge | Self::PasteTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::UnknownEncoding => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Busy | Self::ReadOnly => StatusCode::SERVICE_UNAVAILABLE,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    /// Logs the errors that whoever runs the server has to mend.
    fn log(&self) {
        match self {
            Self::Internal(cause) => {
                tracing::error!(cause = with_causes(cause.as_ref()), "request failed");
            }
            Self::DiskFull => tracing::error!("the disk is full"),
            _ => {}
        }
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Invalid(reason) => Self::BadRequest(reason),
            store::Error::Conflict(reason) => Self::Conflict(reason),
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

/// The response is plain text, like axum's own rejections. The `error_format` layer turns both into
/// JSON or a page.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        self.log();

        let status = self.status();
        let message = self.to_string();
        match self {
            Self::NoToken => (status, [(WWW_AUTHENTICATE, "Bearer")], message).into_response(),
            _ => (status, message).into_response(),
        }
    }
}

/// Returns an error and all that led to it, on one line.
fn with_causes(error: &(dyn StdError + 'static)) -> String {
    iter::successors(Some(error), |&error| error.source()).join(": ")
}
