//! What every reading request says about the history that it wants: as of when, and whose.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{Uri, request::Parts},
};

use super::{
    AppState, Error, Result, Viewer,
    params::{Query, Scope},
};
use crate::{analysis::History, store::Store};

#[derive(Clone)]
pub struct View {
    pub state: AppState,
    pub scope: Scope,
    pub viewer: Option<String>,
    pub uri: Uri,
}

impl FromRequestParts<AppState> for View {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &AppState) -> Result<Self> {
        let Query(scope) = Query::from_request_parts(parts, state).await?;
        let Ok(Viewer(viewer)) = Viewer::from_request_parts(parts, state).await;
        Ok(Self {
            state: state.clone(),
            scope,
            viewer,
            uri: parts.uri.clone(),
        })
    }
}

impl View {
    pub fn history(&self, store: &Store) -> Result<Arc<History>> {
        Ok(Arc::new(store.view(
            self.scope.as_of,
            self.scope.reference != Some(false),
        )?))
    }

    /// Runs `work` on a thread that may block.
    pub async fn with<T: Send + 'static>(
        self,
        work: impl FnOnce(&Store, &History) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.state
            .clone()
            .query(move |store| work(store, &*self.history(store)?))
            .await
    }
}
