//! One request to the server, and what its answer means for the document.

use std::io;

use serde::Deserialize;
use serde_json::json;
use ureq::{
    Agent,
    http::{HeaderValue, StatusCode, header},
};

use super::Error;
use crate::http::{self, Url};

/// Past this size the server is asked first, so that its refusal is not lost to a broken pipe.
const ASK_FIRST: usize = 16 * 1024;
const LONGEST_ANSWER: u64 = 64 * 1024;

/// Why the server does not have a document.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// It will never take this one.
    #[error("{0}")]
    Refused(String),
    /// It failed on this one, and may take others.
    #[error("{0}")]
    Choked(String),
    /// It takes none for now.
    #[error("{0}")]
    Unavailable(String),
    /// It takes none until somebody mends the address, the token or the certificate.
    #[error("{0}")]
    Misconfigured(String),
}

/// What a clmatrix server answers. A proxy or a sign-in portal has neither field.
#[derive(Default, Deserialize)]
struct Answer {
    #[serde(default)]
    stored: bool,
    error: Option<String>,
}

pub struct Remote {
    client: Agent,
    url: Url,
    authorization: HeaderValue,
}

impl Remote {
    pub fn new(url: Url, token: &str) -> Result<Self, Error> {
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::NoToken);
        }
        let mut authorization =
            HeaderValue::try_from(format!("Bearer {token}")).map_err(|_| Error::NoToken)?;
        authorization.set_sensitive(true);
        Ok(Self {
            client: http::client(),
            url,
            authorization,
        })
    }

    pub fn send_run(&self, gzip: &[u8]) -> Result<(), Failure> {
        self.post("/api/v1/runs", "gzip", gzip)
    }

    pub fn send_heartbeat(&self, machine: &str) -> Result<(), Failure> {
        let body = json!({ "machine": machine }).to_string();
        self.post("/api/v1/heartbeats", "identity", body.as_bytes())
    }

    fn post(&self, path: &str, encoding: &str, body: &[u8]) -> Result<(), Failure> {
        let mut request = self
            .client
            .post(self.url.join(path))
            .header(header::AUTHORIZATION, &self.authorization)
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::CONTENT_ENCODING, encoding);
        if body.len() > ASK_FIRST {
            request = request.header(header::EXPECT, "100-continue");
        }
        let (head, body) = request
            .send(body)
            .map_err(|error| self.unreachable(error))?
            .into_parts();
        let answer = match body.into_with_config().limit(LONGEST_ANSWER).read_to_vec() {
            Ok(text) => serde_json::from_slice(&text).unwrap_or_default(),
            Err(ureq::Error::BodyExceedsLimit(_)) => Answer::default(),
            Err(error) => return Err(self.unreachable(error)),
        };
        match head
            .headers
            .get(header::LOCATION)
            .filter(|_| head.status.is_redirection())
        {
            Some(location) => Err(Failure::Misconfigured(format!(
                "{} redirects to {}; give --server the server's own address",
                self.url,
                String::from_utf8_lossy(location.as_bytes())
            ))),
            None => self.judge(head.status, answer),
        }
    }

    fn judge(&self, status: StatusCode, answer: Answer) -> Result<(), Failure> {
        let answered = format!("{} answers {status}", self.url);
        Err(match (status.as_u16(), answer.error) {
            (200..300, _) if answer.stored => return Ok(()),
            (401, Some(_)) => Failure::Misconfigured(format!(
                "{} does not accept the token in CLMATRIX_TOKEN; \
                 `clmatrix token create NAME` on the server makes a new one",
                self.url
            )),
            (400 | 409 | 413 | 415 | 422, Some(why)) => Failure::Refused(why),
            (413, None) => Failure::Refused(format!("{answered}; raise the limit of its proxy")),
            (500, _) => Failure::Choked(format!("{answered}; its log has the cause")),
            (408 | 429 | 501.., Some(why)) => Failure::Unavailable(format!("{answered}: {why}")),
            (408 | 429 | 501.., None) => Failure::Unavailable(answered),
            (_, Some(why)) => Failure::Misconfigured(format!("{answered}: {why} Check --server")),
            (_, None) => Failure::Misconfigured(format!(
                "{answered}, but not as a clmatrix server does; check --server"
            )),
        })
    }

    fn unreachable(&self, error: ureq::Error) -> Failure {
        let error = error.into_io();
        match tls_error(&error) {
            Some(tls) => Failure::Misconfigured(format!(
                "no secure connection to {}: {tls}. If its certificate is from your own authority, \
                 add that to the ones this system trusts",
                self.url
            )),
            None => Failure::Unavailable(format!("cannot reach {}: {error}", self.url)),
        }
    }
}

fn tls_error(error: &io::Error) -> Option<&rustls::Error> {
    let inner = error.get_ref()?;
    match inner.downcast_ref() {
        Some(ureq::Error::Rustls(tls)) => Some(tls),
        _ => inner.downcast_ref(),
    }
}
