//! Device names: one to show, and one to compare.

use itertools::Itertools;

use crate::text::pattern;

pub struct Device {
    pub key: String,
    pub name: String,
}

impl Device {
    pub fn named(name: &str) -> Self {
        let name = tidy(name);
        // Drivers add and drop the maker's name from one version to the next.
        let model = pattern!("(?i)^(nvidia|amd|ati|intel|qualcomm) ").replace(&name, "");
        Self {
            key: slug(&model),
            name,
        }
    }

    /// Tells apart models that share a name.
    pub fn with_detail(self, detail: &str) -> Self {
        Self {
            key: format!("{}-{}", self.key, slug(detail)),
            name: format!("{} ({detail})", self.name),
        }
    }
}

/// Without trade marks and padding.
pub fn tidy(text: &str) -> String {
    pattern!(r"(?i)\((r|tm)\)|[®™\x00]")
        .replace_all(text, " ")
        .split_whitespace()
        .join(" ")
}

pub fn slug(text: &str) -> String {
    let separates = |c: char| !c.is_alphanumeric() && c != '+';
    text.to_lowercase()
        .split(separates)
        .filter(|word| !word.is_empty())
        .join("-")
}
