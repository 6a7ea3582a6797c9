//! The cookie that keeps a person signed in.

use axum::http::{HeaderMap, header};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};

use super::error::{Error, Result};
use crate::store::tokens::{SESSION_LIFETIME, Secret};

const COOKIE_NAME: &str = "clmatrix_session";

/// Returns the session that a request claims to have, which may not be valid.
pub fn from_cookie(request_headers: &HeaderMap) -> Option<Secret> {
    let cookies = CookieJar::from_headers(request_headers);
    let cookie = cookies.get(COOKIE_NAME)?;
    Some(Secret::from(cookie.value()))
}

pub fn set_cookie(session: &Secret, request_headers: &HeaderMap) -> Result<CookieJar> {
    let lifetime = SESSION_LIFETIME.try_into().map_err(Error::internal)?;
    let cookie = Cookie::build((COOKIE_NAME, session.reveal().to_owned()))
        .path("/")
        .http_only(true)
        .secure(browser_uses_tls(request_headers))
        // `Strict` would sign out whoever follows a link from a chat message.
        .same_site(SameSite::Lax)
        .max_age(lifetime);
    Ok(CookieJar::new().add(cookie))
}

pub fn remove_cookie(request_headers: &HeaderMap) -> CookieJar {
    CookieJar::from_headers(request_headers).remove(Cookie::build(COOKIE_NAME).path("/"))
}

/// TLS ends at a proxy, so only the browser's `Origin` header tells whether there is any.
fn browser_uses_tls(request_headers: &HeaderMap) -> bool {
    let origin = request_headers.get(header::ORIGIN);
    origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:"))
}
