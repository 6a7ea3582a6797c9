//! Says who sent a request.

use axum::http::Extensions;

/// The sender of a request that has a valid token or session.
///
/// The `access` layer puts it in the extensions of the request, for the pages, and of the response,
/// for the log.
#[derive(Clone, Debug)]
pub struct Viewer {
    pub token_name: String,
}

impl Viewer {
    /// Returns `None` for a stranger.
    pub fn from_extensions(extensions: &Extensions) -> Option<&Self> {
        extensions.get()
    }
}
