//! `POST /marks`: the form that attaches a ticket to a fault.

use axum::{Form, extract::State, response::Redirect};
use chrono::Utc;
use serde::Deserialize;

use super::prelude::*;
use crate::{
    analysis::Mark,
    model::{CaseId, RunNo},
    server::AppState,
};

#[derive(Deserialize)]
pub struct Submission {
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

pub async fn submit(
    State(state): State<AppState>,
    Form(form): Form<Submission>,
) -> Result<Redirect> {
    let back = Redirect::to(&format!("{}#ticket", links::result(&form.run, &form.case)));
    let stored = state.query(move |store| {
        let (history, stack) = (store.history()?, find::run(store, form.run)?.stack_no);
        let revision = find::result(store, form.run, &form.case)?.revision;
        let fault = find::stack(&history, stack)?
            .0
            .fault_at(&form.case, &revision, stack);
        let fault =
            fault.ok_or_else(|| Error::NotFound("This result is not part of a fault.".into()))?;
        let [ticket, note, promised] =
            [form.ticket, form.note, form.promised].map(|text| Mark::field(&text));
        Ok::<_, Error>(store.mark(
            fault,
            &Mark {
                stack,
                known: form.known,
                ticket,
                note,
                promised,
                updated: Utc::now(),
            },
        )?)
    });
    stored.await.map(|()| back)
}
