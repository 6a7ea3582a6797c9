//! The ids of cases, revisions, runs and stacks, each with its own type so that none is mixed up.

use std::{fmt, num::ParseIntError, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

/// Defines an id that is text. Its clones share that text.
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
    /// A hash of what a case does and expects. Only results of one revision are compared.
    Revision
}
text_id! {
    /// A run's id in every database. Whoever makes the run chooses it, so a run that is sent twice
    /// is stored once.
    RunId
}

/// Defines an id that is a row number. It is parsed from `7` or from `@7`.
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
    /// Returns the first folder of the id, by which the matrix groups its rows.
    pub fn kind(&self) -> &str {
        match self.as_str().split_once('/') {
            Some((kind, _)) => kind,
            None => "other",
        }
    }

    /// Returns the id of one test of the command that has this id.
    pub fn of_test(&self, test_name: &str) -> Self {
        format!("{self}/{test_name}").into()
    }

    /// Tells whether the id is like those of a command's tests.
    pub fn is_under(&self, command: &Self) -> bool {
        let rest = self.as_str().strip_prefix(command.as_str());
        rest.is_some_and(|rest| rest.starts_with('/'))
    }

    /// Returns the id without its first folder.
    pub fn name(&self) -> &str {
        match self.as_str().split_once('/') {
            Some((_, name)) => name,
            None => self.as_str(),
        }
    }
}

impl RunId {
    pub fn random() -> Self {
        uuid::Uuid::new_v4().to_string().into()
    }
}
