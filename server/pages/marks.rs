//! `POST /marks` takes the form that attaches a ticket, a note or a promise to a fault.

use axum::{Form, extract::State, response::Redirect};
use chrono::Utc;
use serde::Deserialize;

use crate::{
    analysis::Mark,
    model::{CaseId, RunNo},
    server::{
        error::{Error, Result},
        find, links,
        state::AppState,
    },
    store::Store,
};

/// The form names its fault by one of the fault's results.
#[derive(Deserialize)]
pub struct MarkForm {
    run: RunNo,
    case: CaseId,
    #[serde(default)]
    known: bool,
    #[serde(default)]
    ticket: String,
    #[serde(default)]
    note: String,
    #[serde(default)]
    promised: String,
}

pub async fn submit(State(state): State<AppState>, Form(form): Form<MarkForm>) -> Result<Redirect> {
    let result_page = links::result(&form.run, &form.case);
    state.with_store(move |store| save(store, &form)).await?;
    Ok(Redirect::to(&format!("{result_page}#ticket")))
}

fn save(store: &Store, form: &MarkForm) -> Result<()> {
    let history = store.history()?;
    let stack = find::run(store, form.run)?.stack_no;
    let revision = find::result(store, form.run, &form.case)?.revision;
    let lineage = find::stack(&history, stack)?.lineage;
    let Some(fault) = lineage.fault_at(&form.case, &revision, stack) else {
        let message = "This result is not part of a fault, so it cannot take a ticket.";
        return Err(Error::NotFound(message.into()));
    };

    let mark = Mark {
        stack,
        known: form.known,
        ticket: Mark::clean_field(&form.ticket),
        note: Mark::clean_field(&form.note),
        promised: Mark::clean_field(&form.promised),
        updated: Utc::now(),
    };
    Ok(store.set_mark(fault, &mark)?)
}
