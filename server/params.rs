//! The query strings that several routes take. The names of their fields are part of the API.

use axum::{extract::FromRequestParts, http::request::Parts};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::error::{Error, Result};
use crate::{
    analysis::History,
    corpus::{self, CaseGlob},
    model::{CaseId, StackNo},
    report::VendorForm,
    store::RunFilter,
};

const DEFAULT_RUN_LIMIT: u32 = 50;
const MAX_RUN_LIMIT: u32 = 1000;

/// Extracts a query string. Unlike axum's extractor, it ignores the fields that a form left empty.
pub struct Query<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self> {
        let fields = request.uri.query().unwrap_or_default().split('&');
        let filled_fields = fields.filter(|field| !field.ends_with('=')).join("&");
        match serde_html_form::from_str(&filled_fields) {
            Ok(query) => Ok(Self(query)),
            Err(error) => Err(Error::BadRequest(format!(
                "The address has a bad parameter: {error}."
            ))),
        }
    }
}

/// The part of the history that a request reads.
#[derive(Default, Deserialize, Serialize)]
pub struct ScopeQuery {
    /// Only the runs that had started by the end of this day count.
    pub as_of: Option<NaiveDate>,
    reference: Option<bool>,
}

impl ScopeQuery {
    /// The reference results are shown unless the query has `reference=false`.
    pub fn includes_reference(&self) -> bool {
        self.reference.unwrap_or(true)
    }

    /// Returns the midnight at which the day of `as_of` ends.
    fn end(&self) -> Option<DateTime<Utc>> {
        let next_day = self.as_of?.succ_opt()?;
        Some(next_day.and_time(NaiveTime::MIN).and_utc())
    }
}

/// The cases that a reader cares about. Each field is a list with spaces or commas in between.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct CaseFilter {
    #[serde(rename = "only", skip_serializing_if = "String::is_empty")]
    pub globs: String,
    #[serde(rename = "tag", skip_serializing_if = "String::is_empty")]
    pub tags: String,
}

impl CaseFilter {
    /// Returns a function that says whether the filter selects a case. Fails on an invalid glob.
    pub fn predicate<'a>(
        &self,
        history: &'a History,
    ) -> Result<impl Fn(&CaseId) -> bool + use<'a>> {
        let globs: Vec<CaseGlob> = split_list(&self.globs)
            .map(str::parse)
            .try_collect()
            .map_err(|error| Error::BadRequest(format!("{error}.")))?;
        let tags = split_list(&self.tags).map(String::from).collect_vec();

        Ok(move |case: &CaseId| {
            corpus::is_selected(&globs, &tags, case, |tag| history.has_tag(case, tag))
        })
    }
}

fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', ',']).filter(|item| !item.is_empty())
}

/// The two stacks of a comparison.
#[derive(Deserialize)]
pub struct StackPair {
    pub from: Option<StackNo>,
    pub to: Option<StackNo>,
}

/// The runs that a list shows.
#[derive(Deserialize)]
pub struct RunListQuery {
    stack: Option<StackNo>,
    /// Only the runs that started before this time are listed.
    before: Option<DateTime<Utc>>,
    limit: Option<u32>,
}

impl RunListQuery {
    pub fn to_filter(&self, scope: &ScopeQuery) -> RunFilter {
        let time_limits = [self.before, scope.end()];
        RunFilter {
            stack: self.stack,
            before: time_limits.into_iter().flatten().min(),
            with_reference: scope.includes_reference(),
            limit: self.limit.unwrap_or(DEFAULT_RUN_LIMIT).min(MAX_RUN_LIMIT),
        }
    }
}

/// The choices that a reader has about a report for a vendor.
#[derive(Deserialize)]
pub struct ReportOptions {
    /// The report is laid out for this vendor's form.
    pub vendor: Option<VendorForm>,
    /// A private report keeps host names, user names and home folders.
    #[serde(default)]
    pub private: bool,
}
