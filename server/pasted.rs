//! Reads a text that someone has pasted, and answers it, for the page and the API alike.
//!
//! The text is neither stored nor logged. It comes in the body, since addresses end up in logs.

use axum::body::{Body, Bytes, to_bytes};

use super::{
    error::{Error, Result},
    view::View,
};
use crate::{analysis::explain::Answer, import::clinfo, model::limits, store::Store};

/// A form may spell each byte with three, and a line end with six.
pub const MAX_FORM_BYTES: usize = 6 * limits::PASTED_TEXT;

pub async fn read_body(body: Body, max_bytes: usize) -> Result<Bytes> {
    to_bytes(body, max_bytes)
        .await
        .map_err(|_| Error::PasteTooLarge)
}

/// Calls `show` with the answer. It blocks.
pub fn with_answer<T>(
    view: &View,
    store: &Store,
    text: &str,
    show: impl FnOnce(&Answer) -> Result<T>,
) -> Result<T> {
    if text.len() > limits::PASTED_TEXT {
        return Err(Error::PasteTooLarge);
    }
    let own = store.knowledge(view.history(store)?.without_reference())?;
    let mut sources = vec![&own];
    let reference;
    if view.scope.includes_reference() {
        reference = view.state.reference_knowledge()?;
        sources.push(&reference);
    }
    show(&Answer::new(&sources, text, &clinfo::parse_stacks(text)))
}
