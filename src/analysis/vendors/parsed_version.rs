//! Defines the form on to which every family maps its versions, and reads the common dotted scheme.

use super::device_name::slug;
use crate::text::pattern;

/// What a family's rules make of the text of a version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ParsedVersion {
    /// This is the short form that people read.
    pub label: String,
    /// This is `None` if the text does not tell where the version stands among others.
    pub rank: Option<Rank>,
}

/// A place in the order of release. The fields are compared from first to last.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank {
    /// Versions of different series have no order. A family's main series has an empty name.
    pub series: String,
    /// Counts the times that the vendor has begun to number anew.
    pub epoch: u8,
    pub numbers: Vec<u64>,
    pub stage: Stage,
    /// Orders the builds of one release.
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

impl Stage {
    fn from_suffix(suffix: &str) -> Self {
        match suffix.to_lowercase().as_str() {
            "" => Self::Release,
            "alpha" => Self::Alpha,
            "beta" => Self::Beta,
            "rc" => Self::Candidate,
            _ => Self::Development,
        }
    }
}

impl ParsedVersion {
    pub fn unordered(text: &str) -> Self {
        Self {
            label: text.to_owned(),
            rank: None,
        }
    }

    pub fn ranked(label: impl Into<String>, series: &str, numbers: Vec<u64>) -> Self {
        let rank = Rank {
            series: series.to_owned(),
            numbers,
            ..Rank::default()
        };
        Self {
            label: label.into(),
            rank: Some(rank),
        }
    }

    /// Reads the common scheme, as in `Name 1.2.3-rc1`, `25.2.6-1` or `6.0+debian`. A name before
    /// the numbers becomes the series.
    pub fn dotted(text: &str) -> Self {
        // A lone run of digits is not matched if it is long or runs into letters, since it may be
        // the hash of a commit.
        let scheme = pattern!(
            r"(?xi) ^
              (?: (?<name> [^0-9]*? ) [\ _-] )?? v?
              (?<version>
                (?<numbers> [0-9]+ (?: \.[0-9]+ )+ | [0-9]{1,6} \b )
                (?: [-~.]? (?<stage> devel|dev|pre|alpha|beta|rc ) )?
                (?<rest> \S* )
              )"
        );
        let Some(found) = scheme.captures(text) else {
            return Self::unordered(text);
        };
        let part = |name| found.name(name).map(|part| part.as_str()).unwrap_or("");

        let rank = Rank {
            series: slug(part("name")),
            epoch: 0,
            numbers: release_numbers(part("numbers")),
            stage: Stage::from_suffix(part("stage")),
            build: build_numbers(part("rest")),
        };
        let without_packager = part("version").split('+').next().unwrap_or_default();
        Self {
            label: without_packager.trim_end_matches(',').to_owned(),
            rank: Some(rank),
        }
    }

    /// Adjusts the rank, if there is one.
    pub fn adjust_rank(mut self, adjust: impl FnOnce(&mut Rank)) -> Self {
        if let Some(rank) = &mut self.rank {
            adjust(rank);
        }
        self
    }

    pub fn with_epoch(self, epoch: u8) -> Self {
        self.adjust_rank(|rank| rank.epoch = epoch)
    }

    pub fn with_label(self, label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }
}

/// Returns the numbers without trailing zeros, so that `1.3` equals `1.3.0`.
fn release_numbers(text: &str) -> Vec<u64> {
    let mut release = numbers(text);
    while release.last() == Some(&0) {
        release.pop();
    }
    release
}

/// Returns the numbers of a suffix such as `-2` or `@6345021`. One such as `+debian12` has none.
fn build_numbers(suffix: &str) -> Vec<u64> {
    if pattern!("^[-_.@]?[0-9]").is_match(suffix) {
        numbers(suffix)
    } else {
        Vec::new()
    }
}

/// Returns each run of digits in the text as a number. One that is too large becomes `u64::MAX`.
pub fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map(|digits| digits.parse().unwrap_or(u64::MAX))
        .collect()
}
