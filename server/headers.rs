//! What responses tell browsers about safety and caching.

use std::hash::{DefaultHasher, Hasher};

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::Request,
    http::{HeaderName, HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};
use axum_extra::headers::{ETag, HeaderMapExt, IfNoneMatch};

use super::{Error, Result};

const DEFAULTS: [(HeaderName, &str); 6] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // Under `no-referrer`, browsers would hide the origin of this site's own forms too.
    (header::REFERRER_POLICY, "same-origin"),
    (
        HeaderName::from_static("cross-origin-opener-policy"),
        "same-origin",
    ),
    (
        HeaderName::from_static("cross-origin-resource-policy"),
        "same-origin",
    ),
    // A browser keeps the page, and asks each time whether it is still current.
    (header::CACHE_CONTROL, "private, no-cache"),
];

/// Adds each default that the handler has not set itself.
pub async fn secure(mut response: Response) -> Response {
    for (name, value) in DEFAULTS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Tags a response by its content, and answers 304 to a client that has it already.
///
/// A hash of the content stays right when another process writes to the database, and for pages that
/// differ by reader. Streamed responses pass untouched.
pub async fn revalidate(request: Request, next: Next) -> Result<Response> {
    let reads = request.method().is_safe();
    let held = request.headers().typed_get::<IfNoneMatch>();
    let response = next.run(request).await;
    if !reads || response.status() != StatusCode::OK || response.size_hint().exact().is_none() {
        return Ok(response);
    }

    let (mut parts, body) = response.into_parts();
    let content = to_bytes(body, usize::MAX).await.map_err(Error::internal)?;
    let tag = parts
        .headers
        .typed_get()
        .unwrap_or_else(|| tag_of(&content));
    let unchanged = held.is_some_and(|held| !held.precondition_passes(&tag));
    parts.headers.typed_insert(tag);
    if unchanged {
        parts.status = StatusCode::NOT_MODIFIED;
        parts.headers.remove(header::CONTENT_LENGTH);
        return Ok(Response::from_parts(parts, Body::empty()));
    }
    Ok(Response::from_parts(parts, content.into()))
}

/// Weak, because the same tag stands for the compressed form.
fn tag_of(content: &[u8]) -> ETag {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    format!("W/\"{:016x}\"", hasher.finish())
        .parse()
        .expect("hex digits make a valid tag")
}
