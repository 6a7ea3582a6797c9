//! Names that must not be mixed up with each other.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

text_id! {
    /// A case's path under its corpus folder, without the extension: `printf/percent-sign`.
    CaseId
}
text_id! {
    /// Tells the edits of a case apart. Only results of one revision are compared.
    Revision
}
text_id! {
    /// Chosen by whoever makes the run, so that sending it twice stores it once.
    RunId
}

impl CaseId {
    /// The first folder of the id, by which the matrix groups its rows.
    pub fn kind(&self) -> &str {
        self.0.split_once('/').map_or("other", |(kind, _)| kind)
    }
}

impl RunId {
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().to_string())
    }
}
