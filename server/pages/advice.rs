//! `/advice`: which versions are safe for the cases that a reader cares about.

use serde::Deserialize;

use super::prelude::*;
use crate::{
    analysis::queries::advice::{Advice, Safety, advise},
    model::StackNo,
    server::params::CaseFilter,
};

#[derive(Deserialize)]
pub struct Device {
    device: Option<StackNo>,
}

#[derive(Template)]
#[template(path = "advice.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    interest: &'a CaseFilter,
    lineage: Option<&'a Lineage>,
    /// The newest first.
    advice: Vec<Advice<'a>>,
}

pub async fn page(
    view: View,
    Query(Device { device }): Query<Device>,
    Query(interest): Query<CaseFilter>,
) -> Result<Html<String>> {
    render(view, move |_, history, frame| {
        let usual = history
            .lineages
            .iter()
            .max_by_key(|it| (!it.key.reference, it.columns.len()))
            .map(|it| it.no());
        let lineage = device
            .or(usual)
            .map(|no| find::stack(history, no))
            .transpose()?
            .map(|found| found.0);
        let cares = interest.test(history)?;
        let advice = lineage
            .iter()
            .flat_map(|lineage| advise(lineage, &cares))
            .rev()
            .collect();
        Ok(Page {
            frame,
            history,
            interest: &interest,
            lineage,
            advice,
        }
        .render()?)
    })
    .await
}

impl Page<'_> {
    /// The newest safe version; or else the newest of those where the most cases pass.
    fn best(&self) -> Option<&Advice<'_>> {
        self.advice
            .iter()
            .rev()
            .filter(|it| it.passing > 0)
            .max_by_key(|it| (it.safety == Safety::Safe, it.passing))
    }

    fn moving(&self, from: &Column, to: &Column) -> String {
        let interest = serde_html_form::to_string(self.interest).unwrap_or_default();
        self.frame
            .to(format!("/compare?from={}&to={}&{interest}", from.no, to.no).trim_end_matches('&'))
    }
}
