//! Tags a response by its content, and answers 304 to a client that has that content already.
//!
//! A hash of the content stays right when another process writes to the database, and for pages
//! that differ from reader to reader.

use std::hash::{DefaultHasher, Hasher};

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::Request,
    http::{StatusCode, header},
    middleware::Next,
    response::Response,
};
use axum_extra::headers::{ETag, HeaderMapExt, IfNoneMatch};

use crate::server::error::{Error, Result};

pub async fn tag_and_revalidate(request: Request, next: Next) -> Result<Response> {
    let is_read = request.method().is_safe();
    let cached_tags = request.headers().typed_get::<IfNoneMatch>();
    let response = next.run(request).await;
    if !is_read || response.status() != StatusCode::OK || is_streamed(&response) {
        return Ok(response);
    }

    let (mut head, body) = response.into_parts();
    let content = to_bytes(body, usize::MAX).await.map_err(Error::internal)?;
    let tag = head.headers.typed_get().unwrap_or_else(|| tag_of(&content));
    let is_cached = cached_tags.is_some_and(|tags| !tags.precondition_passes(&tag));
    head.headers.typed_insert(tag);

    if is_cached {
        head.status = StatusCode::NOT_MODIFIED;
        head.headers.remove(header::CONTENT_LENGTH);
        return Ok(Response::from_parts(head, Body::empty()));
    }
    Ok(Response::from_parts(head, content.into()))
}

fn is_streamed(response: &Response) -> bool {
    response.size_hint().exact().is_none()
}

/// Returns a weak tag, because the same tag also stands for the compressed content.
fn tag_of(content: &[u8]) -> ETag {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    let tag = format!("W/\"{:016x}\"", hasher.finish());
    tag.parse().expect("hex digits make a valid tag")
}
