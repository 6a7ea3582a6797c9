//! Posts one message, and reads what the receiver wants next.

use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, header::RETRY_AFTER};
use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::http::{self, Url};

const MAX_REQUESTED_PAUSE: Duration = Duration::from_secs(60 * 60);

pub enum Delivery {
    Accepted,
    /// Sending the same message again would not help.
    Refused(StatusCode),
    Postponed {
        /// Strangers may read this, so it holds nothing of the address.
        reason: String,
        requested_pause: Option<Duration>,
    },
}

pub fn post(url: &Url, body: &Value) -> Delivery {
    let response = match http::client().post(url.as_str()).send_json(body) {
        Ok(response) => response,
        Err(error) => {
            tracing::warn!(cause = %error, "the webhook cannot be reached");
            return Delivery::Postponed {
                reason: "cannot be reached".to_owned(),
                requested_pause: None,
            };
        }
    };

    let status = response.status();
    let is_temporary = status.is_server_error()
        || matches!(
            status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT
        );
    if status.is_success() {
        Delivery::Accepted
    } else if is_temporary {
        Delivery::Postponed {
            reason: format!("answers {status}"),
            requested_pause: requested_pause(response.headers()),
        }
    } else {
        Delivery::Refused(status)
    }
}

/// `Retry-After` holds seconds or a date.
fn requested_pause(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let pause = match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
        Err(_) => {
            let date = DateTime::parse_from_rfc2822(value).ok()?;
            (date.to_utc() - Utc::now()).to_std().ok()?
        }
    };
    Some(pause.min(MAX_REQUESTED_PAUSE))
}
