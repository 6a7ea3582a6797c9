//! What every reading request says about the history that it wants: as of when, and whose.

use std::sync::Arc;

use axum::{
    Json,
    extract::FromRequestParts,
    http::{Uri, header, request::Parts},
    response::{IntoResponse, Response},
};
use chrono::NaiveDate;
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{AppState, Error, Result, Viewer};
use crate::{
    analysis::{Column, History, Lineage},
    corpus::{self, Only},
    model::{CaseId, StackNo},
    store::Store,
};

/// A query string. An empty field of a form is as good as none.
pub struct Query<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let filled = parts
            .uri
            .query()
            .unwrap_or_default()
            .split('&')
            .filter(|pair| !pair.ends_with('='))
            .join("&");
        let read = serde_html_form::from_str(&filled);
        read.map(Self).map_err(|error| {
            Error::BadRequest(format!("The address has a bad parameter: {error}."))
        })
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Scope {
    pub as_of: Option<NaiveDate>,
    /// `false` hides the reference results.
    pub reference: Option<bool>,
}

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
        Ok(Self { state: state.clone(), scope, viewer, uri: parts.uri.clone() })
    }
}

impl View {
    pub fn history(&self, store: &Store) -> Result<Arc<History>> {
        Ok(Arc::new(store.view(self.scope.as_of, self.scope.reference != Some(false))?))
    }

    /// Runs `work` on a thread that may block.
    pub async fn with<T: Send + 'static>(
        self,
        work: impl FnOnce(&Store, &History) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.state.clone().query(move |store| work(store, &*self.history(store)?)).await
    }
}

/// Serialises at once, so that the value may borrow from the history.
pub fn json(value: impl Serialize) -> Result<Response> {
    Ok(Json(value).into_response())
}

pub fn attachment(name: &str, media_type: &str) -> [(header::HeaderName, String); 2] {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-");
    [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ]
}

pub fn stack(history: &History, no: StackNo) -> Result<(&Lineage, &Column)> {
    let found = history.find(no).map(|(lineage, column)| (lineage, &**column));
    found.ok_or_else(|| Error::NotFound(format!("Stack {no} has no results in this view.")))
}

/// The cases that a reader cares about: globs and tags, each with spaces or commas between them.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Interest {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub only: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
}

impl Interest {
    pub fn test<'a>(&self, history: &'a History) -> Result<impl Fn(&CaseId) -> bool + use<'a>> {
        let words = |text: &str| {
            text.split([' ', ',']).filter(|it| !it.is_empty()).map(String::from).collect_vec()
        };
        let only: Result<Vec<Only>, _> =
            words(&self.only).iter().map(|glob| glob.parse()).collect();
        let (only, tags) =
            (only.map_err(|error| Error::BadRequest(format!("{error}.")))?, words(&self.tag));
        Ok(move |case: &CaseId| {
            corpus::is_picked(&only, &tags, case, |tag| history.has_tag(case, tag))
        })
    }
}
