//! `/explain` has a box to paste a log or `clinfo` into, and says which known faults that points to.

use askama::Template;
use axum::{body::Body, response::Html};
use serde::Deserialize;

use super::{assets, frame::Frame, show};
use crate::{
    analysis::{
        Column,
        explain::{Answer, KnownFault, MatchGroup},
    },
    corpus,
    import::clinfo,
    model::limits,
    server::{
        error::{Error, Result},
        links, pasted,
        view::View,
    },
};

const MAX_MATCHES: usize = 20;
const MAX_CASES_PER_MATCH: usize = 40;
const MAX_FAULTS_PER_DRIVER: usize = 200;

#[derive(Deserialize)]
struct PasteForm {
    #[serde(default)]
    text: String,
}

#[derive(Template)]
#[template(path = "explain.html")]
struct ExplainPage<'a> {
    frame: Frame,
    text: &'a str,
    answer: Option<&'a Answer<'a>>,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, "", None)
}

pub async fn submit(view: View, body: Body) -> Result<Html<String>> {
    let form = pasted::read_body(body, pasted::MAX_FORM_BYTES).await?;
    let PasteForm { text } = serde_html_form::from_bytes(&form)
        .map_err(|error| Error::BadRequest(format!("The form cannot be read: {error}.")))?;
    if text.trim().is_empty() {
        return page(view).await;
    }

    let state = view.state.clone();
    let answering = state.with_store(move |store| {
        pasted::with_answer(&view, store, &text, |answer| {
            render(view.clone(), &text, Some(answer))
        })
    });
    answering.await
}

fn render(view: View, text: &str, answer: Option<&Answer>) -> Result<Html<String>> {
    let frame = Frame::of_answer(view).in_section(links::EXPLAIN);
    Ok(Html(
        ExplainPage {
            frame,
            text,
            answer,
        }
        .render()?,
    ))
}

impl ExplainPage<'_> {
    /// The store need not have the reference results, and then has no page for their applications.
    fn case_link(&self, known: &KnownFault) -> Option<String> {
        let is_own = !known.lineage.key.is_reference;
        let has_page = is_own || corpus::is_builtin_id(known.case());
        has_page.then(|| self.frame.link(links::case(known.case())))
    }

    fn label(group: &MatchGroup, column: &Column) -> String {
        group.first().lineage.column_label(column)
    }

    fn is_short_list(&self, answer: &Answer) -> bool {
        answer.outlooks.is_empty() && clinfo::is_short_list(self.text)
    }
}
