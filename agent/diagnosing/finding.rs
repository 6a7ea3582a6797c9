//! What a diagnosis ends with.

use std::fmt;

use bstr::ByteSlice;
use serde::Serialize;

use crate::{
    analysis::logs::diagnostic::Diagnostic,
    model::{Conclusion, Plan, Workaround, limits, plan::Build},
};

#[derive(Clone)]
pub struct Finding {
    pub conclusion: Conclusion,
    /// The reason is one or two whole sentences.
    pub reason: String,
    pub suspect: Option<Suspect>,
    pub line: Option<SourceLine>,
    /// Each of these sentences tells of something that was tried.
    pub evidence: Vec<String>,
    /// The application itself has passed with this.
    pub workaround: Option<Workaround>,
    /// If nothing explains a failure, these are the application's last OpenCL calls.
    pub last_calls: Vec<String>,
}

/// A build or a launch of the application, as a case.
#[derive(Clone)]
pub struct Suspect {
    /// A build has no kernel.
    pub kernel: Option<String>,
    pub plan: Plan,
    /// It goes wrong on the device with this index.
    pub device_index: usize,
    /// It passes on the devices with these indices, of which the first is the reference.
    pub witnesses: Vec<usize>,
}

/// A line of the source as the application gave it to the driver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceLine {
    /// The line is in this header, if it is not in the program's own source.
    pub file: Option<String>,
    pub number: usize,
    pub text: String,
}

impl Finding {
    pub fn new(conclusion: Conclusion, reason: impl Into<String>) -> Self {
        Self {
            conclusion,
            reason: reason.into(),
            suspect: None,
            line: None,
            evidence: Vec::new(),
            workaround: None,
            last_calls: Vec::new(),
        }
    }

    pub fn undecided(reason: impl Into<String>) -> Self {
        Self::new(Conclusion::Undecided, reason)
    }

    pub fn about(mut self, suspect: &Suspect) -> Self {
        self.suspect = Some(suspect.clone());
        self
    }

    pub fn at(mut self, line: Option<SourceLine>) -> Self {
        self.line = line;
        self
    }

    pub fn describe_workaround(&self) -> Option<String> {
        let workaround = self.workaround.as_ref()?;
        let kind = if workaround.env.is_empty() {
            "the build option"
        } else {
            "the variable"
        };
        let change = workaround.describe_change();
        Some(format!(
            "Workaround: the application passes with {kind} {change}."
        ))
    }

    pub fn kernel(&self) -> Option<&str> {
        self.suspect.as_ref()?.kernel.as_deref()
    }
}

impl Suspect {
    /// Returns words such as `the kernel row_filter`.
    pub fn name(&self) -> String {
        match &self.kernel {
            Some(kernel) => format!("the kernel {kernel}"),
            None => "a program".to_owned(),
        }
    }
}

impl SourceLine {
    pub fn of(diagnostic: &Diagnostic, build: &Build) -> Option<Self> {
        let source = match &diagnostic.file {
            Some(file_name) => header_named(build, file_name),
            None => &build.source,
        };
        Some(Self::in_source(
            source,
            diagnostic.file.clone(),
            diagnostic.line?,
        ))
    }

    pub fn in_source(source: &[u8], file: Option<String>, number: usize) -> Self {
        let line = source.lines().nth(number.saturating_sub(1));
        let text = line.unwrap_or_default().trim().to_str_lossy();
        Self {
            file,
            number,
            text: text.chars().take(limits::NAME).collect(),
        }
    }
}

/// A compiler's path leads into a temporary folder, so only the header's own name is known.
fn header_named<'a>(build: &'a Build, file_name: &str) -> &'a [u8] {
    let mut headers = build.includes.iter().chain(&build.headers);
    let header = headers.find(|(path, _)| path.rsplit('/').next() == Some(file_name));
    header.map_or(&[], |(_, text)| text)
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.as_deref().unwrap_or("the program's source");
        write!(f, "Line {} of {file}: {}", self.number, self.text)
    }
}
