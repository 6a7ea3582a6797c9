//! Cleans up the name of a device, both to show it and to compare it.

use itertools::Itertools;

use crate::text::pattern;

pub struct DeviceName {
    /// Two stacks of a family have the same device if their keys are equal.
    pub key: String,
    /// This is the name that people read.
    pub shown: String,
}

impl DeviceName {
    pub fn new(reported: &str) -> Self {
        let shown = tidy(reported);

        // Drivers add and drop the maker's name from one version to the next.
        let maker = pattern!("(?i)^(nvidia|amd|ati|intel|qualcomm) ");
        let key = slug(&maker.replace(&shown, ""));
        Self { key, shown }
    }

    /// Adds a detail that tells apart models with the same name.
    pub fn with_detail(self, detail: &str) -> Self {
        Self {
            key: format!("{}-{}", self.key, slug(detail)),
            shown: format!("{} ({detail})", self.shown),
        }
    }
}

/// Removes trade marks and padding.
pub fn tidy(text: &str) -> String {
    pattern!(r"(?i)\((r|tm)\)|[®™\x00]")
        .replace_all(text, " ")
        .split_whitespace()
        .join(" ")
}

/// Joins the words of the text with hyphens, in lower case. A `+` counts as part of a word.
pub fn slug(text: &str) -> String {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '+';
    text.to_lowercase()
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .join("-")
}
