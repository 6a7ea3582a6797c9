//! The extractor that gives a handler the part of the history that its request asks for.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{Uri, request::Parts},
};
use chrono::Utc;

use super::{
    error::{Error, Result},
    params::{Query, ScopeQuery, SearchQuery},
    state::AppState,
    viewer::Viewer,
};
use crate::{
    analysis::{History, news::NewsEntry},
    store::Store,
};

/// A request to read the history, as of some date and with or without the reference results.
#[derive(Clone)]
pub struct View {
    pub state: AppState,
    pub scope: ScopeQuery,
    pub viewer: Option<Viewer>,
    pub uri: Uri,
    search: String,
}

impl FromRequestParts<AppState> for View {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self> {
        let Query(scope) = Query::from_request_parts(request, state).await?;
        let Query(SearchQuery { q: search }) = Query::from_request_parts(request, state).await?;
        Ok(Self {
            search,
            state: state.clone(),
            scope,
            viewer: Viewer::from_extensions(&request.extensions).cloned(),
            uri: request.uri.clone(),
        })
    }
}

impl View {
    /// Returns the log of news on the view's date, with the oldest entry first.
    pub fn news(&self, store: &Store) -> Result<Arc<Vec<NewsEntry>>> {
        // A site is made from a new store each time, and must date its entries by their runs.
        let is_static = self.state.settings().is_static;
        let today = is_static.then(|| Utc::now().date_naive());
        match self.scope.as_of.or(today) {
            Some(day) => Ok(Arc::new(store.news_on(day)?)),
            None => Ok(store.news()?),
        }
    }

    pub fn history(&self, store: &Store) -> Result<History> {
        let history = store.history_on(self.scope.as_of)?;
        let mut history = if self.scope.includes_reference() {
            History::clone(&history)
        } else {
            history.without_reference()
        };
        if !self.search.trim().is_empty() {
            history.cases_found_in_logs = store.search_logs(&history, &self.search)?;
        }
        Ok(history)
    }

    /// Loads the history and runs `work` with it, on a thread that may block.
    pub async fn with_history<T: Send + 'static>(
        self,
        work: impl FnOnce(&Store, &History) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let state = self.state.clone();
        state
            .with_store(move |store| {
                let history = self.history(store)?;
                work(store, &history)
            })
            .await
    }
}
