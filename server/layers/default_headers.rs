//! The headers that tell browsers what a page may load and how long to keep it.

use axum::{
    http::{HeaderName, HeaderValue, header},
    response::Response,
};
use tower_http::set_header::response::SetMultipleResponseHeadersLayer;

use crate::server::state::Settings;

const OPENER_POLICY: HeaderName = HeaderName::from_static("cross-origin-opener-policy");
const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

const DEFAULT_HEADERS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // Under `no-referrer`, browsers would hide the origin of this site's own forms too.
    (header::REFERRER_POLICY, "same-origin"),
    (OPENER_POLICY, "same-origin"),
    (RESOURCE_POLICY, "same-origin"),
];

/// Returns a layer that adds each of these headers unless the handler has set it.
pub fn layer(settings: &Settings) -> SetMultipleResponseHeadersLayer<Response> {
    let cache_control = if settings.private {
        // Back would show a page that the browser has kept, without asking for a token.
        "private, no-store"
    } else {
        // A browser keeps the page, and asks each time whether it is still current.
        "private, no-cache"
    };
    let headers = DEFAULT_HEADERS
        .into_iter()
        .chain([(header::CACHE_CONTROL, cache_control)])
        .map(|(name, value)| (name, HeaderValue::from_static(value)).into());
    SetMultipleResponseHeadersLayer::if_not_present(headers.collect())
}
