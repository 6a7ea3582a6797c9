//! Who may read and write. Programs send a token; people trade one for a cookie.

pub mod sign_in;

use std::convert::Infallible;

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, Uri, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Bearer};

use super::{AppState, Error, Result, error::is_for_programs};
use crate::store::tokens::Secret;

/// The name of the token behind a request, if there is a valid one.
#[derive(Clone, Debug, Default)]
pub struct Viewer(pub Option<String>);

impl<S: Sync> FromRequestParts<S> for Viewer {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.get().cloned().unwrap_or_default())
    }
}

/// Finds out who is asking, before any of the body is read. Every write is checked here, so that a
/// handler cannot forget to.
pub async fn guard(
    State(state): State<AppState>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let viewer = identify(&state, &parts.headers).await?;
    let needs_token = state.settings().private || !parts.method.is_safe();
    if viewer.0.is_none() && needs_token && !is_always_open(parts.uri.path()) {
        return Ok(turn_away(&parts));
    }
    parts.extensions.insert(viewer.clone());
    let mut response = next.run(Request::from_parts(parts, body)).await;
    response.extensions_mut().insert(viewer);
    Ok(response)
}

/// What a stranger needs in order to sign in, and a probe to see that the server is up.
fn is_always_open(path: &str) -> bool {
    matches!(path, sign_in::PATH | "/sign-out" | "/healthz") || path.starts_with("/static/")
}

async fn identify(state: &AppState, headers: &HeaderMap) -> Result<Viewer> {
    let name = if let Some(bearer) = headers.typed_get::<Authorization<Bearer>>() {
        let token = Secret::from(bearer.token());
        state.query(move |store| store.token_name(&token)).await?
    } else if let Some(session) = sign_in::session(headers) {
        state
            .query(move |store| store.session_name(&session))
            .await?
    } else {
        None
    };
    Ok(Viewer(name))
}

/// A program is told what it lacks. A person is sent to sign in, and from there back.
fn turn_away(request: &Parts) -> Response {
    if is_for_programs(request.uri.path()) {
        return Error::NoToken.into_response();
    }
    let page = if request.method.is_safe() {
        Some(request.uri.clone())
    } else {
        request
            .headers
            .get(header::REFERER)
            .and_then(|page| Uri::try_from(page.as_bytes()).ok())
    };
    let page = page
        .as_ref()
        .and_then(Uri::path_and_query)
        .map_or("/", |page| page.as_str());
    sign_in::and_return_to(page).into_response()
}

/// Refuses a write that a browser makes for another site's page.
pub async fn refuse_other_sites(request: Request, next: Next) -> Result<Response> {
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let own = match (text("sec-fetch-site"), text("origin")) {
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin
            .split_once("://")
            .is_some_and(|(_, host)| Some(host) == text("host")),
        (None, None) => true,
    };
    if !own && !request.method().is_safe() {
        return Err(Error::OtherSite);
    }
    Ok(next.run(request).await)
}
