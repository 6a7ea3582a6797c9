//! The header, notices and footer around every page, and the links that keep a reader's scope.

use std::fmt::Display;

use axum::{http::Uri, response::Html};
use chrono::Utc;
use itertools::Itertools;

use crate::{
    analysis::{History, RunProgress},
    server::{error::Result, links, params::ScopeQuery, view::View, viewer::Viewer},
    store::Store,
};

const MAX_RUNS_IN_PROGRESS: usize = 3;

/// Loads the history and the frame, and calls `render_page` with them on a thread that may block.
pub async fn render(
    view: View,
    render_page: impl FnOnce(&Store, &History, &Frame) -> Result<String> + Send + 'static,
) -> Result<Html<String>> {
    let state = view.state.clone();
    let html = state.with_store(move |store| {
        // The generation is read first, so that a write in between makes the page load again.
        let generation = store.generation()?;
        let history = view.history(store)?;
        let frame = Frame::new(view, store, &history, generation)?;
        render_page(store, &history, &frame)
    });
    Ok(Html(html.await?))
}

/// What `base.html` shows. The default frame holds nothing from the store.
#[derive(Default)]
pub struct Frame {
    pub scope: ScopeQuery,
    pub viewer: Option<Viewer>,
    /// The page follows changes to the store from this generation on.
    pub generation: Option<i64>,
    /// The page must close when its reader's sign-in ends.
    pub is_private: bool,
    /// The page is for `publish`, and leaves out all that needs a server.
    pub is_static: bool,
    pub webhook_problem: Option<String>,
    pub has_reference_results: bool,
    pub runs_in_progress: Vec<RunInProgress>,
    path: String,
    parameters: Vec<Parameter>,
}

pub struct RunInProgress {
    pub name: String,
    pub link: String,
    pub progress: RunProgress,
}

/// A parameter of the page's query string. Its value is never empty.
pub struct Parameter {
    pub name: String,
    pub value: String,
}

impl Frame {
    /// Returns the paths and names that the navigation bar shows.
    pub fn sections(&self) -> &'static [(&'static str, &'static str)] {
        if self.is_static {
            return &[
                ("/", "Overview"),
                ("/matrix", "Matrix"),
                ("/regressions", "Regressions"),
                ("/devices", "Devices"),
                ("/advice", "Advice"),
            ];
        }
        &[
            ("/", "Overview"),
            ("/matrix", "Matrix"),
            ("/regressions", "Regressions"),
            ("/devices", "Devices"),
            ("/compare", "Compare"),
            ("/advice", "Advice"),
            (links::EXPLAIN, "Explain"),
            ("/runs", "Runs"),
            ("/machines", "Machines"),
        ]
    }

    pub fn in_section(self, path: &str) -> Self {
        Self {
            path: path.to_owned(),
            ..self
        }
    }

    /// Returns a frame that holds nothing from the store, and keeps the scope of another address.
    pub fn with_scope_of(address: &str) -> Self {
        let uri: Uri = address.parse().unwrap_or_default();
        Self {
            scope: serde_html_form::from_str(uri.query().unwrap_or_default()).unwrap_or_default(),
            parameters: parameters_of(&uri),
            path: uri.path().to_owned(),
            ..Self::default()
        }
    }

    /// Returns the frame of the answer to a form, which cannot be fetched again.
    pub fn of_answer(view: View) -> Self {
        Self {
            is_private: view.state.settings().private,
            is_static: view.state.settings().is_static,
            scope: view.scope,
            viewer: view.viewer,
            ..Self::default()
        }
    }

    fn new(view: View, store: &Store, history: &History, generation: i64) -> Result<Self> {
        let runs_in_progress = match view.scope.as_of {
            None => runs_in_progress(history),
            Some(_) => Vec::new(),
        };
        Ok(Self {
            generation: (!view.state.settings().is_static).then_some(generation),
            webhook_problem: view.state.webhook_problem(),
            has_reference_results: has_reference_results(store)?,
            runs_in_progress,
            path: view.uri.path().to_owned(),
            parameters: parameters_of(&view.uri),
            ..Self::of_answer(view)
        })
    }

    pub fn is_in_section(&self, section_path: &str) -> bool {
        first_segment(&self.path) == first_segment(section_path)
    }

    pub fn hides_reference(&self) -> bool {
        !self.scope.includes_reference()
    }

    /// Links to another page, and keeps the reader's date and choice of results.
    pub fn link(&self, address: impl Display) -> String {
        self.scope.link(address)
    }

    /// Links to another path, and keeps all of this page's query.
    pub fn link_with_same_query(&self, path: impl Display) -> String {
        address(path, &self.parameters)
    }

    /// Links to this page with one parameter changed. An empty value removes the parameter.
    pub fn link_with(&self, name: &str, value: impl Display) -> String {
        self.link_to_path_with(&self.path, name, value)
    }

    /// Links to a path, with this page's query and one parameter changed.
    pub fn link_to_path_with(&self, path: &str, name: &str, value: impl Display) -> String {
        let changed = Parameter {
            name: name.to_owned(),
            value: value.to_string(),
        };
        let others = self.parameters.iter().filter(|other| other.name != name);
        if changed.value.is_empty() {
            address(path, others)
        } else {
            address(path, others.chain([&changed]))
        }
    }

    /// Links to the sign-in form, which leads back to this page.
    pub fn sign_in_link(&self) -> String {
        links::sign_in_and_return_to(&address(&self.path, &self.parameters))
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let found = self
            .parameters
            .iter()
            .find(|parameter| parameter.name == name)?;
        Some(&found.value)
    }

    /// Returns all parameters but one, for a form that changes only that one.
    pub fn parameters_except(&self, name: &str) -> Vec<&Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| parameter.name != name)
            .collect()
    }

    /// Returns the parameters that a form passes on as hidden fields. Spaces separate the `names`.
    pub fn parameters_named(&self, names: &str) -> Vec<&Parameter> {
        let is_named = |parameter: &&Parameter| names.split(' ').any(|name| name == parameter.name);
        self.parameters.iter().filter(is_named).collect()
    }
}

/// Looks at the whole store, so that a reader who hides the reference results can bring them back.
fn has_reference_results(store: &Store) -> Result<bool> {
    let history = store.history()?;
    Ok(history
        .lineages
        .iter()
        .any(|lineage| lineage.key.is_reference))
}

fn runs_in_progress(history: &History) -> Vec<RunInProgress> {
    let now = Utc::now();
    let runs = history.lineage_columns().filter_map(|stack| {
        let progress = stack.column.run_in_progress(now)?;
        Some(RunInProgress {
            name: stack.full_name(),
            link: links::runs_on(stack.column),
            progress,
        })
    });
    runs.take(MAX_RUNS_IN_PROGRESS).collect()
}

fn parameters_of(uri: &Uri) -> Vec<Parameter> {
    let query = uri.query().unwrap_or_default();
    let pairs: Vec<(String, String)> = serde_html_form::from_str(query).unwrap_or_default();
    pairs
        .into_iter()
        .map(|(name, value)| Parameter { name, value })
        .filter(|parameter| !parameter.value.is_empty())
        .collect()
}

fn address<'a>(path: impl Display, parameters: impl IntoIterator<Item = &'a Parameter>) -> String {
    let mut fields = parameters.into_iter().map(|parameter| {
        let name = links::escape_for_query(&parameter.name);
        let value = links::escape_for_query(&parameter.value);
        format!("{name}={value}")
    });
    let query = fields.join("&");
    if query.is_empty() {
        path.to_string()
    } else {
        format!("{path}?{query}")
    }
}

fn first_segment(path: &str) -> Option<&str> {
    path.split('/').nth(1)
}
