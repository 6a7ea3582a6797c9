//! `/sign-in` trades a token for a session cookie, so that no browser keeps the token itself.
//!
//! The page shows nothing from the store, so a stranger may see it.

use askama::Template;
use axum::{
    extract::{Query, RawForm, State},
    http::{HeaderMap, StatusCode, Uri},
    response::{Html, IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::{assets, frame::Frame, ticket_form::TicketForm};
use crate::{
    server::{
        error::{Error, Result},
        links, session,
        state::AppState,
    },
    store::tokens::Secret,
};

#[derive(Default, Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame,
    next_page: &'a str,
    token_was_refused: bool,
    /// The reader's sign-in ended before this was saved. Signing in saves it.
    draft: Option<TicketForm>,
}

/// Returns the sign-in form with the text of a ticket form that came without a valid session.
pub fn page_with_draft(target: &Uri, body: &[u8]) -> Option<Response> {
    let page = SignInPage {
        next_page: target.path_and_query()?.as_str(),
        draft: Some(TicketForm::draft_in(body)?),
        ..SignInPage::default()
    };
    Some((StatusCode::FORBIDDEN, Html(page.render().ok()?)).into_response())
}

#[derive(Deserialize)]
pub struct SignInQuery {
    #[serde(default)]
    next: String,
}

pub async fn page(Query(query): Query<SignInQuery>) -> Result<Html<String>> {
    let page = SignInPage {
        frame: Frame::with_scope_of(local_path_or_home(&query.next)),
        next_page: local_path_or_home(&query.next),
        ..SignInPage::default()
    };
    Ok(Html(page.render()?))
}

#[derive(Deserialize)]
pub struct SignInForm {
    token: String,
    #[serde(default)]
    next: String,
}

pub async fn submit(
    State(state): State<AppState>,
    headers: HeaderMap,
    RawForm(body): RawForm,
) -> Result<Response> {
    let form: SignInForm = serde_html_form::from_bytes(&body)
        .map_err(|error| Error::BadRequest(format!("The form is incomplete: {error}.")))?;
    let draft = TicketForm::draft_in(&body);
    let next_page = local_path_or_home(&form.next);
    let token = Secret::from(form.token.as_str());
    let session = state.with_store(move |store| store.start_session(&token));

    let Some(session) = session.await? else {
        let page = SignInPage {
            next_page,
            token_was_refused: true,
            draft,
            ..SignInPage::default()
        };
        return Ok((StatusCode::FORBIDDEN, Html(page.render()?)).into_response());
    };
    let cookie = session::set_cookie(&session, &headers)?;
    let redirect = if draft.is_some() && next_page.split('?').next() == Some(links::MARKS) {
        // On this status, the browser sends the same form on to the next address.
        Redirect::temporary(next_page)
    } else {
        Redirect::to(next_page)
    };
    Ok((cookie, redirect).into_response())
}

pub async fn sign_out(State(state): State<AppState>, headers: HeaderMap) -> Result<Response> {
    if let Some(session) = session::from_cookie(&headers) {
        state
            .with_store(move |store| store.end_session(&session))
            .await?;
    }
    Ok((session::remove_cookie(&headers), Redirect::to("/")).into_response())
}

/// Keeps a link to the sign-in from leading on to another site.
fn local_path_or_home(address: &str) -> &str {
    if is_local_path(address) { address } else { "/" }
}

fn is_local_path(address: &str) -> bool {
    let Some(after_slash) = address.strip_prefix('/') else {
        return false;
    };
    // Browsers read `//host` and `/\host` as other sites, and drop tabs and line ends before they look.
    let names_a_host = after_slash.starts_with(['/', '\\']);
    let is_all_visible = address.bytes().all(|byte| byte.is_ascii_graphic());
    !names_a_host && is_all_visible
}
