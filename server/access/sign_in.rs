//! Trades a token for a session cookie, so that the token itself never rests in a browser.

use axum::{
    Form,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use crate::{
    server::{AppState, Error, Result, pages},
    store::tokens::{SESSION_LIFETIME, Secret},
};

pub const PATH: &str = "/sign-in";
const COOKIE: &str = "clmatrix_session";

#[derive(Deserialize)]
pub struct Destination {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Submission {
    token: String,
    #[serde(default)]
    next: String,
}

pub async fn form(Query(destination): Query<Destination>) -> Result<Html<String>> {
    Ok(Html(pages::sign_in_page(
        on_this_site(&destination.next),
        false,
    )?))
}

pub async fn submit(
    State(state): State<AppState>,
    headers: HeaderMap,
    Form(submission): Form<Submission>,
) -> Result<Response> {
    let next = on_this_site(&submission.next);
    let token = Secret::from(submission.token.as_str());
    let Some(session) = state
        .query(move |store| store.start_session(&token))
        .await?
    else {
        let page = Html(pages::sign_in_page(next, true)?);
        return Ok((StatusCode::FORBIDDEN, page).into_response());
    };
    // TLS ends at a proxy, so only the browser knows whether there is any.
    let over_tls = headers
        .get(header::ORIGIN)
        .is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = Cookie::build((COOKIE, session.reveal().to_owned()))
        .path("/")
        .http_only(true)
        .secure(over_tls)
        // `Strict` would sign out whoever follows a link from a chat message.
        .same_site(SameSite::Lax)
        .max_age(SESSION_LIFETIME.try_into().map_err(Error::internal)?);
    Ok((CookieJar::new().add(cookie), Redirect::to(next)).into_response())
}

pub async fn sign_out(State(state): State<AppState>, headers: HeaderMap) -> Result<Response> {
    if let Some(session) = session(&headers) {
        state
            .query(move |store| store.end_session(&session))
            .await?;
    }
    let cookies = CookieJar::from_headers(&headers).remove(Cookie::build(COOKIE).path("/"));
    Ok((cookies, Redirect::to("/")).into_response())
}

pub fn session(headers: &HeaderMap) -> Option<Secret> {
    CookieJar::from_headers(headers)
        .get(COOKIE)
        .map(|cookie| cookie.value().into())
}

pub fn and_return_to(page: &str) -> Redirect {
    Redirect::to(&format!(
        "{PATH}?next={}",
        utf8_percent_encode(page, NON_ALPHANUMERIC)
    ))
}

/// `next` if it is a path here, and else the home page. Browsers read `//host` and `/\host` as other
/// sites, and drop tabs and line ends before they look.
fn on_this_site(next: &str) -> &str {
    let local = next.starts_with('/')
        && !next[1..].starts_with(['/', '\\'])
        && next.bytes().all(|byte| byte.is_ascii_graphic());
    if local { next } else { "/" }
}
