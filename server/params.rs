//! The query strings that several routes take. The names of their fields are part of the API.

use std::fmt::Display;

use axum::{extract::FromRequestParts, http::request::Parts};
use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::error::{Error, Result};
use crate::{
    analysis::{History, Lineage},
    corpus::{AskedCases, CaseQuestion},
    model::{RunNo, StackNo},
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
#[derive(Clone, Copy, Default, Deserialize)]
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

    /// Adds this scope to an address.
    pub fn link(&self, address: impl Display) -> String {
        let mut address = address.to_string();
        let day = self.as_of.map(|day| format!("as_of={day}"));
        let reference = self.reference.map(|shown| format!("reference={shown}"));
        for field in day.iter().chain(&reference) {
            address.push(if address.contains('?') { '&' } else { '?' });
            address += field;
        }
        address
    }

    /// Returns the midnight at which the day of `as_of` ends.
    pub fn end(&self) -> Option<DateTime<Utc>> {
        let next_day = self.as_of?.succ_opt()?;
        Some(next_day.and_time(NaiveTime::MIN).and_utc())
    }
}

#[derive(Deserialize)]
pub struct SearchQuery {
    #[serde(default)]
    pub q: String,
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
    /// Returns the cases that the filter asks about in these lineages. Fails on an invalid glob.
    pub fn cases(&self, history: &History, lineages: &[&Lineage]) -> Result<AskedCases> {
        let globs = split_list(&self.globs).map(str::parse).try_collect();
        let question = CaseQuestion {
            globs: globs.map_err(|error| Error::BadRequest(format!("{error}.")))?,
            tags: split_list(&self.tags).map(String::from).collect(),
        };
        Ok(question.cases(history, lineages))
    }

    /// Takes an invalid glob for one that matches nothing, so that a page can keep its form.
    pub fn cases_for_form(&self, history: &History, lineages: &[&Lineage]) -> AskedCases {
        self.cases(history, lineages)
            .unwrap_or_else(|error| AskedCases {
                cases: Vec::new(),
                mismatch: Some(error.to_string().trim_end_matches('.').to_owned()),
            })
    }

    pub fn is_set(&self) -> bool {
        !self.globs.is_empty() || !self.tags.is_empty()
    }

    /// Adds this filter to an address that has a query.
    pub fn add_to(&self, address: String) -> String {
        match serde_html_form::to_string(self)
            .unwrap_or_default()
            .as_str()
        {
            "" => address,
            query => format!("{address}&{query}"),
        }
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
    /// Runs that started exactly at `before` are listed too, if their number is below this one.
    before_run: Option<RunNo>,
    limit: Option<u32>,
}

impl RunListQuery {
    pub fn to_filter(&self, scope: &ScopeQuery) -> RunFilter {
        let before = [self.before, scope.end()].into_iter().flatten().min();
        RunFilter {
            stack: self.stack,
            before,
            before_run: if before == self.before {
                self.before_run
            } else {
                None
            },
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
    /// The report is about the case's failure in this run, and not about its last one.
    pub run: Option<RunNo>,
}
