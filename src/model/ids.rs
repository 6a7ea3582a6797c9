//! Names that must not be mixed up with each other.

use std::{fmt, num::ParseIntError, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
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

macro_rules! number_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub i64);

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.trim_start_matches('@').parse().map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

number_id! {
    /// A stack's number in one database.
    StackNo
}
number_id! {
    /// A run's number in one database.
    RunNo
}

impl CaseId {
    /// The first folder of the id, by which the matrix groups its rows.
    pub fn kind(&self) -> &str {
        self.0.split_once('/').map_or("other", |(kind, _)| kind)
    }

    /// The id without its kind.
    pub fn name(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(_, name)| name)
    }
}

impl RunId {
    pub fn random() -> Self {
        uuid::Uuid::new_v4().to_string().into()
    }
}
