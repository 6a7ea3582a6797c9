//! Decides who may read and write. Programs send a token, and people trade one for a cookie.

use axum::{
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{HeaderMap, Uri, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Bearer};

use crate::{
    server::{
        error::{Error, Result},
        links,
        pages::sign_in,
        session,
        state::{AppState, Settings},
        viewer::Viewer,
    },
    store::tokens::Secret,
};

/// The ticket form is read up to this size, so that its text outlasts the end of a sign-in.
const MAX_DRAFT_BYTES: usize = 256 * 1024;

/// Finds out who is asking, and refuses a stranger where a token is needed.
///
/// This happens before an upload is read. Every write is checked here, so that no handler can
/// forget the check.
pub async fn require_token(
    State(state): State<AppState>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let (mut head, body) = request.into_parts();
    let Some(token_name) = token_name(&state, &head.headers).await? else {
        if needs_token(state.settings(), &head) {
            return Ok(refuse(&head, body).await);
        }
        return Ok(next.run(Request::from_parts(head, body)).await);
    };

    let viewer = Viewer { token_name };
    head.extensions.insert(viewer.clone());
    let mut response = next.run(Request::from_parts(head, body)).await;
    response.extensions_mut().insert(viewer);
    Ok(response)
}

/// Returns the name of the valid token that the request sends, or that its session was started with.
async fn token_name(state: &AppState, headers: &HeaderMap) -> Result<Option<String>> {
    if let Some(bearer) = headers.typed_get::<Authorization<Bearer>>() {
        let token = Secret::from(bearer.token());
        state
            .with_store(move |store| store.token_name(&token))
            .await
    } else if let Some(session) = session::from_cookie(headers) {
        state
            .with_store(move |store| store.session_token_name(&session))
            .await
    } else {
        Ok(None)
    }
}

fn needs_token(settings: &Settings, request: &Parts) -> bool {
    if is_always_open(request.uri.path()) {
        return false;
    }
    // A pasted text comes by POST only to stay out of logs.
    let is_question = matches!(request.uri.path(), links::EXPLAIN | links::EXPLAIN_API);
    let is_write = !request.method.is_safe() && !is_question;
    is_write || settings.private
}

/// A stranger needs these paths to sign in, and a probe needs `/healthz` to see that the server is up.
fn is_always_open(path: &str) -> bool {
    matches!(path, links::SIGN_IN | links::SIGN_OUT | "/healthz") || path.starts_with("/static/")
}

/// Tells a program what it lacks, and sends a person to the sign-in form.
async fn refuse(request: &Parts, body: Body) -> Response {
    if links::is_for_programs(request.uri.path()) {
        return Error::NoToken.into_response();
    }
    if request.uri.path() == links::MARKS
        && let Ok(form) = to_bytes(body, MAX_DRAFT_BYTES).await
        && let Some(page) = sign_in::page_with_draft(&request.uri, &form)
    {
        return page;
    }
    let page = page_to_return_to(request).unwrap_or_else(|| "/".to_owned());
    Redirect::to(&links::sign_in_and_return_to(&page)).into_response()
}

/// Returns the page that was asked for, or the page whose form was submitted.
fn page_to_return_to(request: &Parts) -> Option<String> {
    let page = if request.method.is_safe() {
        request.uri.clone()
    } else {
        let referer = request.headers.get(header::REFERER)?;
        Uri::try_from(referer.as_bytes()).ok()?
    };
    Some(page.path_and_query()?.as_str().to_owned())
}
