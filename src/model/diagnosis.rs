//! What `diagnose` has found out about an application. It is stored as JSON.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{CaseId, Revision};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Driver,
    Application,
    NoFault,
    Undecided,
}

impl Conclusion {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Driver => "The driver is at fault.",
            Self::Application => "The application is at fault.",
            Self::NoFault => "No fault was found.",
            Self::Undecided => "Undecided.",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnosis {
    pub application: CaseId,
    pub revision: Revision,
    pub made: DateTime<Utc>,
    /// This names the driver and the device that the application ran on.
    pub device: String,
    pub conclusion: Conclusion,
    pub reason: String,
    pub kernel: Option<String>,
    /// This quotes the line of source that the reason is about.
    pub line: Option<String>,
    pub evidence: Vec<String>,
    pub workaround: Option<String>,
    /// The fault has been stored as this case.
    pub case: Option<CaseId>,
}
