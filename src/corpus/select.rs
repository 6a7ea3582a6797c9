//! Picks cases by their ids.

use globset::{GlobBuilder, GlobMatcher};

use crate::model::CaseId;

/// A glob over case ids, in which `*` also crosses `/`. A folder's name stands for all that is in it.
#[derive(Clone, Debug)]
pub struct CaseGlob(GlobMatcher);

impl std::str::FromStr for CaseGlob {
    type Err = globset::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        Ok(Self(
            GlobBuilder::new(pattern.trim_end_matches('/'))
                .case_insensitive(true)
                .build()?
                .compile_matcher(),
        ))
    }
}

impl std::fmt::Display for CaseGlob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.glob().fmt(f)
    }
}

impl CaseGlob {
    pub fn matches(&self, id: &CaseId) -> bool {
        let id = id.as_str();
        self.0.is_match(id)
            || id
                .match_indices('/')
                .any(|(end, _)| id[..end] == *self.0.glob().glob())
    }
}

/// Whether the case matches one of the globs and has one of the tags. An empty list asks nothing.
pub fn is_picked(
    only: &[CaseGlob],
    tags: &[String],
    case: &CaseId,
    has_tag: impl Fn(&str) -> bool,
) -> bool {
    (only.is_empty() || only.iter().any(|only| only.matches(case)))
        && (tags.is_empty() || tags.iter().any(|tag| has_tag(tag)))
}
