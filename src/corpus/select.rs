//! Selects cases by their ids and tags.

use std::{fmt, str::FromStr};

use globset::{GlobBuilder, GlobMatcher};

use crate::model::CaseId;

/// A glob over case ids, in which `*` also matches `/`. A folder's name matches all cases in it.
#[derive(Clone, Debug)]
pub struct CaseGlob {
    matcher: GlobMatcher,
}

impl CaseGlob {
    pub fn matches(&self, id: &CaseId) -> bool {
        self.matcher.is_match(id.as_str()) || self.spells_out_id_or_folder(id)
    }

    /// The id of a test may have brackets, which a glob would read as a set of characters.
    fn spells_out_id_or_folder(&self, id: &CaseId) -> bool {
        let pattern = self.matcher.glob().glob();
        id.as_str()
            .strip_prefix(pattern)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

impl FromStr for CaseGlob {
    type Err = globset::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
            .case_insensitive(true)
            .build()?;
        Ok(Self {
            matcher: glob.compile_matcher(),
        })
    }
}

impl fmt::Display for CaseGlob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.matcher.glob().fmt(f)
    }
}

/// Returns whether the case matches one of the globs and has one of the tags.
///
/// An empty list of globs or of tags lets every case through.
pub fn is_selected(
    globs: &[CaseGlob],
    tags: &[String],
    id: &CaseId,
    has_tag: impl Fn(&str) -> bool,
) -> bool {
    let matches_globs = globs.is_empty() || globs.iter().any(|glob| glob.matches(id));
    if !matches_globs {
        return false;
    }
    tags.is_empty() || tags.iter().any(|tag| has_tag(tag))
}
