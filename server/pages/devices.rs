//! `/devices` lists the lineages, each with the results of its newest driver.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    show, stacked_bar,
};
use crate::{
    analysis::History,
    server::{error::Result, links, view::View},
};

#[derive(Template)]
#[template(path = "devices.html")]
struct DevicesPage<'a> {
    frame: &'a Frame,
    history: &'a History,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |_, history, frame| {
        let page = DevicesPage { frame, history };
        Ok(page.render()?)
    })
    .await
}
