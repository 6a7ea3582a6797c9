//! Makes one request to the server, and works out what its answer means for the document.

use std::io;

use serde::Deserialize;
use serde_json::json;
use ureq::{
    Agent, Body,
    http::{HeaderValue, StatusCode, header},
};

use super::error::UploadError;
use crate::http::{self, Url};

/// Before a larger body is sent the server is asked, so that a refusal is not lost to a broken pipe.
const MAX_UNANNOUNCED_BYTES: usize = 16 * 1024;
const MAX_ANSWER_BYTES: u64 = 64 * 1024;

/// Why the server does not have a document. Each variant holds the message for the user.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SendFailure {
    /// The server will never take this document.
    #[error("{0}")]
    DocumentRefused(String),
    /// The server or the spool had an error with this document. Others may get through, and so may
    /// this one later.
    #[error("{0}")]
    DocumentFailed(String),
    /// The server takes no documents for now.
    #[error("{0}")]
    ServerUnavailable(String),
    /// The server takes no documents until somebody corrects the address, token or certificate.
    #[error("{0}")]
    Misconfigured(String),
}

impl SendFailure {
    pub fn is_temporary(&self) -> bool {
        match self {
            Self::DocumentFailed(_) | Self::ServerUnavailable(_) => true,
            Self::DocumentRefused(_) | Self::Misconfigured(_) => false,
        }
    }
}

/// What a clmatrix server answers. The answer of a proxy or a sign-in portal has neither field.
#[derive(Default, Deserialize)]
struct Answer {
    #[serde(default)]
    stored: bool,
    error: Option<String>,
}

/// A clmatrix server, with the token that allows writing to it.
pub struct Remote {
    client: Agent,
    url: Url,
    authorization: HeaderValue,
}

impl Remote {
    pub fn new(url: Url, token: &str) -> Result<Self, UploadError> {
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(UploadError::NoToken);
        }
        let mut authorization =
            HeaderValue::try_from(format!("Bearer {token}")).map_err(|_| UploadError::NoToken)?;
        authorization.set_sensitive(true);

        Ok(Self {
            client: http::client(),
            url,
            authorization,
        })
    }

    pub fn send_run(&self, gzipped_document: &[u8]) -> Result<(), SendFailure> {
        self.post("/api/v1/runs", "gzip", gzipped_document)
    }

    pub fn send_heartbeat(&self, machine: &str) -> Result<(), SendFailure> {
        let body = json!({ "machine": machine }).to_string();
        self.post("/api/v1/heartbeats", "identity", body.as_bytes())
    }

    fn post(&self, path: &str, encoding: &str, body: &[u8]) -> Result<(), SendFailure> {
        let mut request = self
            .client
            .post(self.url.join(path))
            .header(header::AUTHORIZATION, &self.authorization)
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::CONTENT_ENCODING, encoding);
        if body.len() > MAX_UNANNOUNCED_BYTES {
            request = request.header(header::EXPECT, "100-continue");
        }

        let response = request
            .send(body)
            .map_err(|error| self.connection_failure(error))?;
        let (head, response_body) = response.into_parts();
        let answer = read_answer(response_body).map_err(|error| self.connection_failure(error))?;

        if head.status.is_redirection()
            && let Some(location) = head.headers.get(header::LOCATION)
        {
            return Err(SendFailure::Misconfigured(format!(
                "{} redirects to {}; give --server the server's own address",
                self.url,
                String::from_utf8_lossy(location.as_bytes())
            )));
        }
        if head.status.is_success() && answer.stored {
            return Ok(());
        }
        Err(self.status_failure(head.status, answer.error))
    }

    /// Only an answer of clmatrix itself has a `reason`.
    fn status_failure(&self, status: StatusCode, reason: Option<String>) -> SendFailure {
        use SendFailure::{DocumentFailed, DocumentRefused, Misconfigured, ServerUnavailable};

        let url = &self.url;
        let answered = format!("{url} answers {status}");
        match (status, reason) {
            (StatusCode::UNAUTHORIZED, Some(_)) => Misconfigured(format!(
                "{url} does not accept the token in CLMATRIX_TOKEN; \
                 `clmatrix token create NAME` on the server makes a new one"
            )),
            (_, Some(reason)) if blames_the_document(status) => DocumentRefused(reason),
            (StatusCode::PAYLOAD_TOO_LARGE, None) => {
                DocumentRefused(format!("{answered}; raise the limit of its proxy"))
            }
            (StatusCode::INTERNAL_SERVER_ERROR, _) => {
                DocumentFailed(format!("{answered}; its log has the cause"))
            }
            (_, Some(reason)) if means_try_later(status) => {
                ServerUnavailable(format!("{answered}: {reason}"))
            }
            (_, None) if means_try_later(status) => ServerUnavailable(answered),
            (_, Some(reason)) => Misconfigured(format!("{answered}: {reason} Check --server")),
            (_, None) => Misconfigured(format!(
                "{answered}, but not as a clmatrix server does; check --server"
            )),
        }
    }

    fn connection_failure(&self, error: ureq::Error) -> SendFailure {
        let url = &self.url;
        let error = error.into_io();
        match as_tls_error(&error) {
            Some(tls_error) => SendFailure::Misconfigured(format!(
                "no secure connection to {url}: {tls_error}. If its certificate is from your own \
                 authority, add that to the ones this system trusts"
            )),
            None => SendFailure::ServerUnavailable(format!("cannot reach {url}: {error}")),
        }
    }
}

/// A body that is too long or is not JSON did not come from clmatrix, and reads as an empty answer.
fn read_answer(body: Body) -> Result<Answer, ureq::Error> {
    let limited_body = body.into_with_config().limit(MAX_ANSWER_BYTES);
    match limited_body.read_to_vec() {
        Ok(json) => Ok(serde_json::from_slice(&json).unwrap_or_default()),
        Err(ureq::Error::BodyExceedsLimit(_)) => Ok(Answer::default()),
        Err(error) => Err(error),
    }
}

fn blames_the_document(status: StatusCode) -> bool {
    matches!(
        status,
        StatusCode::BAD_REQUEST
            | StatusCode::CONFLICT
            | StatusCode::PAYLOAD_TOO_LARGE
            | StatusCode::UNSUPPORTED_MEDIA_TYPE
            | StatusCode::UNPROCESSABLE_ENTITY
    )
}

fn means_try_later(status: StatusCode) -> bool {
    status == StatusCode::REQUEST_TIMEOUT
        || status == StatusCode::TOO_MANY_REQUESTS
        || status > StatusCode::INTERNAL_SERVER_ERROR
}

/// An error of TLS arrives either wrapped in one of ureq's, or by itself.
fn as_tls_error(error: &io::Error) -> Option<&rustls::Error> {
    let inner = error.get_ref()?;
    match inner.downcast_ref() {
        Some(ureq::Error::Rustls(tls_error)) => Some(tls_error),
        _ => inner.downcast_ref(),
    }
}
