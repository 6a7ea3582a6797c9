//! `/devices`

use super::prelude::*;

#[derive(Template)]
#[template(path = "devices.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
}

pub async fn page(view: View) -> Result<Html<String>> {
    render(view, |_, history, frame| {
        Ok(Page { frame, history }.render()?)
    })
    .await
}
