//! The query strings that several routes take.

use axum::{extract::FromRequestParts, http::request::Parts};
use chrono::{DateTime, Days, NaiveDate, NaiveTime, Utc};
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Error, Result};
use crate::{
    analysis::History,
    corpus::{self, CaseGlob},
    model::{CaseId, StackNo},
    report::Form,
    store::RunFilter,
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

/// The cases that a reader cares about: globs and tags, each with spaces or commas between them.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CaseFilter {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub only: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
}

impl CaseFilter {
    pub fn test<'a>(&self, history: &'a History) -> Result<impl Fn(&CaseId) -> bool + use<'a>> {
        let words = |text: &str| {
            text.split([' ', ','])
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect_vec()
        };
        let only: Result<Vec<CaseGlob>, _> =
            words(&self.only).iter().map(|glob| glob.parse()).collect();
        let (only, tags) = (
            only.map_err(|error| Error::BadRequest(format!("{error}.")))?,
            words(&self.tag),
        );
        Ok(move |case: &CaseId| {
            corpus::is_picked(&only, &tags, case, |tag| history.has_tag(case, tag))
        })
    }
}

/// Two stacks.
#[derive(Deserialize)]
pub struct StackPair {
    pub from: Option<StackNo>,
    pub to: Option<StackNo>,
}

/// How many runs are listed, unless the reader says.
const RUNS: u32 = 50;

/// Which runs a reader wants.
#[derive(Deserialize)]
pub struct RunListQuery {
    stack: Option<StackNo>,
    /// Those that started before this.
    before: Option<DateTime<Utc>>,
    limit: Option<u32>,
}

impl RunListQuery {
    pub fn filter(&self, scope: &Scope) -> RunFilter {
        let day_end = scope
            .as_of
            .and_then(|day| day.checked_add_days(Days::new(1)));
        RunFilter {
            stack: self.stack,
            before: self
                .before
                .into_iter()
                .chain(day_end.map(|day| day.and_time(NaiveTime::MIN).and_utc()))
                .min(),
            reference: scope.reference != Some(false),
            limit: self.limit.unwrap_or(RUNS).min(1000),
        }
    }
}

/// About a report for a vendor.
#[derive(Deserialize)]
pub struct ReportOptions {
    pub vendor: Option<Form>,
    /// Keeps host names, user names and home folders.
    #[serde(default)]
    pub private: bool,
}
