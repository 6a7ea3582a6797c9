//! `/devices` lists the lineages, each with the results of its newest driver.

use askama::Template;
use axum::response::Html;

use super::{
    assets,
    frame::{Frame, render},
    paging::Paging,
    show, stacked_bar,
};
use crate::{
    analysis::History,
    server::{error::Result, links, view::View},
};

const DEVICES_PER_PAGE: usize = 200;

#[derive(Template)]
#[template(path = "devices.html")]
struct DevicesPage<'a> {
    frame: &'a Frame,
    history: &'a History,
    paging: Paging,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |_, history, frame| {
        let paging = Paging::new(frame, history.lineages.len(), DEVICES_PER_PAGE);
        let page = DevicesPage {
            frame,
            history,
            paging,
        };
        Ok(page.render()?)
    })
    .await
}
