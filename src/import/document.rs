//! The syntaxes of imported files, and what can be told of a document without knowing its format.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::de::IgnoredAny;
use serde_json::Value;
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::junit;

#[derive(Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Syntax {
    Json,
    Xml,
    /// This is any other text, such as what a program has printed.
    Text,
}

impl Syntax {
    /// Tells the syntax from the first bytes of a file's text.
    pub fn of_text(start: &[u8]) -> Self {
        match start.trim_ascii_start() {
            [b'<', ..] => Self::Xml,
            [] | [b'{', ..] => Self::Json,
            // A line of a log may begin with a bracket too.
            [b'[', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'{' | b']', ..]) => {
                Self::Json
            }
            _ => Self::Text,
        }
    }

    /// Tells the syntax from a name such as `runs.jsonl` or `results.xml.bz2`.
    pub fn of_file_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let mut syntaxes = Self::VARIANTS.iter().copied();
        syntaxes.find(|syntax| syntax.extensions().iter().any(|end| name.contains(end)))
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Json => &[".json"],
            Self::Xml => &[".xml"],
            Self::Text => &[".csv", ".log", ".txt"],
        }
    }
}

/// The text of one run.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub syntax: Syntax,
    pub text: &'a str,
}

impl Document<'_> {
    /// Returns the keys of a JSON object, or the name of the root element of XML.
    pub fn top_level_names(self) -> Result<Vec<String>> {
        match self.syntax {
            Syntax::Json => {
                let object: HashMap<String, IgnoredAny> = serde_json::from_str(self.text)?;
                Ok(object.into_keys().collect())
            }
            Syntax::Xml => {
                let root = junit::root_element(self.text);
                Ok(vec![root.context("it is cut off, or it is not XML")?])
            }
            Syntax::Text => Ok(Vec::new()),
        }
    }

    /// Returns what stands for the document in its run's id. Indentation and line ends are no part
    /// of it.
    ///
    /// This must never change, or a file that is imported again would be a second run.
    pub fn identity(self) -> Result<Value> {
        match self.syntax {
            Syntax::Json => Ok(serde_json::from_str(self.text)?),
            Syntax::Xml | Syntax::Text => {
                let mut hash = Sha256::new();
                for word in self.text.split_ascii_whitespace() {
                    hash.update(word);
                    hash.update(" ");
                }
                Ok(hex::encode(hash.finalize()).into())
            }
        }
    }
}
