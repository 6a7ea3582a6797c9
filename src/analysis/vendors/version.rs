//! Versions, and the one comparison that every family's numbering is mapped on to.

use std::{cmp::Ordering, fmt};

use super::{Family, names::slug};
use crate::text::pattern;

/// Longer labels do not fit a column's head.
const LABEL_CHARS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    family: Family,
    reading: Reading,
}

impl Version {
    /// Reads a `CL_DRIVER_VERSION`.
    pub fn parse(family: Family, text: &str) -> Self {
        Self::new(family, (family.rules().version)(text.trim()))
    }

    /// The first driver that surely has what a vendor has promised for this version.
    pub fn promised(family: Family, text: &str) -> Self {
        let release = (family.rules().promised)(text);
        release.map_or_else(
            || Self::parse(family, text),
            |reading| Self::new(family, reading),
        )
    }

    pub(super) fn new(family: Family, reading: Reading) -> Self {
        Self { family, reading }
    }

    /// The order of release, or `None` where the text does not tell. Two builds of one release,
    /// such as `6.0` and `6.0+debian`, are equal.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if self.family != other.family {
            return None;
        }
        match (&self.reading.rank, &other.reading.rank) {
            (Some(ours), Some(theirs)) if ours.line == theirs.line => Some(ours.cmp(theirs)),
            _ => (self == other).then_some(Ordering::Equal),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = &self.reading.label;
        match label.char_indices().nth(LABEL_CHARS) {
            Some((end, _)) => f.pad(&format!("{}…", &label[..end])),
            None if label.is_empty() => f.pad("unknown"),
            None => f.pad(label),
        }
    }
}

/// What a family's rules make of a version's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub label: String,
    pub rank: Option<Rank>,
}

/// A place in the order of release. The fields are compared from first to last.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank {
    /// Versions of different lines have no order.
    pub line: String,
    /// Counts the times that the vendor began to number anew.
    pub era: u8,
    pub numbers: Vec<u64>,
    pub stage: Stage,
    /// Orders builds of one release.
    pub build: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Development,
    Alpha,
    Beta,
    Candidate,
    #[default]
    Release,
}

impl Reading {
    pub fn unordered(text: &str) -> Self {
        Self {
            label: text.to_owned(),
            rank: None,
        }
    }

    pub fn ranked(label: impl Into<String>, line: &str, numbers: Vec<u64>) -> Self {
        let rank = Rank {
            line: line.to_owned(),
            numbers,
            ..Rank::default()
        };
        Self {
            label: label.into(),
            rank: Some(rank),
        }
    }

    /// The common scheme: `Name 1.2.3-rc1`, `25.2.6-1`, `6.0+debian`. The name is the line.
    pub fn dotted(text: &str) -> Self {
        // A lone run of digits that is long, or runs into letters, may be a commit's hash.
        let scheme = pattern!(
            r"(?xi) ^ (?: (?<name> [^0-9]*? ) [\ _-] )?? v?
              (?<all> (?<numbers> [0-9]+ (?: \.[0-9]+ )+ | [0-9]{1,6} \b )
                (?: [-~.]? (?<stage> devel|dev|pre|alpha|beta|rc ) )? (?<rest> \S* ) )"
        );
        let Some(found) = scheme.captures(text) else {
            return Self::unordered(text);
        };
        let stage = match found
            .name("stage")
            .map(|stage| stage.as_str().to_lowercase())
            .as_deref()
        {
            None => Stage::Release,
            Some("alpha") => Stage::Alpha,
            Some("beta") => Stage::Beta,
            Some("rc") => Stage::Candidate,
            Some(_) => Stage::Development,
        };
        let is_build = pattern!("^[-_.@]?[0-9]").is_match(&found["rest"]);
        let mut release = numbers(&found["numbers"]);
        while release.last() == Some(&0) {
            release.pop();
        }
        let rank = Rank {
            line: found
                .name("name")
                .map(|name| slug(name.as_str()))
                .unwrap_or_default(),
            era: 0,
            numbers: release,
            stage,
            build: if is_build {
                numbers(&found["rest"])
            } else {
                Vec::new()
            },
        };
        let label = found["all"].split('+').next().unwrap_or_default();
        Self {
            label: label.trim_end_matches(',').to_owned(),
            rank: Some(rank),
        }
    }

    /// Adjusts the rank, if there is one.
    pub fn with(mut self, adjust: impl FnOnce(&mut Rank)) -> Self {
        self.rank.as_mut().map(adjust);
        self
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }
}

/// Each run of digits in the text.
pub fn numbers(text: &str) -> Vec<u64> {
    let runs = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|run| !run.is_empty());
    runs.map(|run| run.parse().unwrap_or(u64::MAX)).collect()
}
