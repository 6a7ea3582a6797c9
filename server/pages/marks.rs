//! `POST /marks` saves the ticket form. A form that cannot be saved comes back with its text.

use askama::Template;
use axum::{
    Form,
    response::{Html, IntoResponse, Redirect, Response},
};

use super::{assets, frame::Frame, show, ticket_form::TicketForm};
use crate::{
    server::{
        error::{Error, Result},
        find, links,
        view::View,
    },
    store::Store,
};

#[derive(Template)]
#[template(path = "marks.html")]
struct NotSavedPage {
    frame: Frame,
    problem: String,
    draft: TicketForm,
    /// Someone else has saved this since the draft was begun.
    newer: Option<TicketForm>,
}

enum Saving {
    Done,
    /// The fault's mark is no longer the one that the form was filled from, but this one.
    Overtaken(TicketForm),
}

pub async fn submit(view: View, Form(mut draft): Form<TicketForm>) -> Result<Response> {
    // The permit keeps another save from coming between the check and the write.
    let permit = view.state.wait_for_upload_permit().await;
    let form = draft.clone();
    let saving = view.state.with_store(move |store| save(store, &form)).await;
    drop(permit);

    let mut newer = None;
    let error = match saving {
        Ok(Saving::Done) => {
            let result_page = view.scope.link(links::result(&draft.run, &draft.case));
            return Ok(Redirect::to(&format!("{result_page}#saved")).into_response());
        }
        Ok(Saving::Overtaken(stored)) => {
            draft.seen = stored.seen.clone();
            newer = Some(stored);
            Error::Conflict("Someone else changed this ticket while you were editing it.".into())
        }
        Err(error) => error,
    };
    let page = NotSavedPage {
        frame: Frame::of_answer(view),
        problem: error.to_string(),
        draft,
        newer,
    };
    let status = error.into_response().status();
    Ok((status, Html(page.render()?)).into_response())
}

fn save(store: &Store, form: &TicketForm) -> Result<Saving> {
    let history = store.history()?;
    let stack = find::run(store, form.run)?.stack_no;
    let revision = find::result(store, form.run, &form.case)?.revision;
    let lineage = find::stack(&history, stack)?.lineage;
    let Some(fault) = lineage.fault_at(&form.case, &revision, stack) else {
        let message = "This result is not part of a fault, so it cannot take a ticket.";
        return Err(Error::NotFound(message.into()));
    };

    let stored = TicketForm::filled_from(history.mark_of(fault), form.run, &form.case);
    if form.seen.is_some() && form.seen != stored.seen {
        return Ok(Saving::Overtaken(stored));
    }
    store.set_mark(&history, fault, &form.to_mark(stack))?;
    Ok(Saving::Done)
}
