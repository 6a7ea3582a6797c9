//! How one attempt at a case ended, with the evidence.

use std::fmt;

use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Deserializer, Serialize, de};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Status {
    Pass,
    Fail,
    Hang,
    Crash,
    /// The device lacks what the case requires.
    Skip,
    /// No verdict: the set-up is broken, or the harness failed.
    Blocked,
}

impl Status {
    /// Whether this blames the driver.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Hang | Self::Crash)
    }

    /// Whether this says anything about the driver, good or bad.
    pub fn is_verdict(self) -> bool {
        self == Self::Pass || self.is_failure()
    }
}

/// Where an attempt ended.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Phase {
    Setup,
    Build,
    Link,
    /// Taking a program's binary, and loading and building it in a new context.
    Reload,
    Launch,
    Read,
    Check,
    Release,
}

/// Reads a word in any letter case, as other harnesses write it.
macro_rules! deserialize_word {
    ($kind:ident, $name:literal) => {
        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word = String::deserialize(deserializer)?;
                word.trim().parse().map_err(|_| {
                    let (word, known) =
                        (super::limits::name(&word), Self::VARIANTS.iter().join(", "));
                    de::Error::custom(format!(
                        "unknown {} `{word}`, expected one of {known}",
                        $name
                    ))
                })
            }
        }
    };
}

deserialize_word!(Status, "status");
deserialize_word!(Phase, "phase");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// One line that says what happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The build log, or all that another harness has to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdout: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The name of the OpenCL error: `CL_BUILD_PROGRAM_FAILURE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What ended a crashed worker: `SIGSEGV`, or `exit code 1` where the driver called `exit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build_seconds: Option<f64>,
    /// The sum over all launches, by the device's own clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_seconds: Option<f64>,
    /// GPU resets and faults that the operating system's kernel logged meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel_log: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backtrace: Option<String>,
}

impl Outcome {
    /// An outcome with no evidence yet.
    pub fn bare(status: Status) -> Self {
        Self {
            status,
            phase: None,
            seconds: None,
            message: None,
            log: None,
            stdout: None,
            stderr: None,
            error: None,
            signal: None,
            mismatch: None,
            build_seconds: None,
            kernel_seconds: None,
            kernel_log: None,
            backtrace: None,
        }
    }

    pub fn new(status: Status, phase: Phase, message: impl Into<String>) -> Self {
        Self {
            phase: Some(phase),
            message: Some(message.into()),
            ..Self::bare(status)
        }
    }

    pub fn of_mismatch(mismatch: Mismatch) -> Self {
        let failed = Self::new(Status::Fail, Phase::Check, mismatch.to_string());
        Self {
            mismatch: Some(mismatch),
            ..failed
        }
    }

    /// Whether it is a skip for what the device lacks, and not one out of caution.
    pub fn is_for_a_lack(&self) -> bool {
        let states_a_need = self
            .message
            .as_ref()
            .is_some_and(|text| text.starts_with("needs "));
        self.status == Status::Skip && states_a_need
    }

    /// The logs that it has, each with its name.
    pub fn logs(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("build log", &self.log),
            ("stdout", &self.stdout),
            ("stderr", &self.stderr),
            ("kernel log", &self.kernel_log),
            ("backtrace", &self.backtrace),
        ];
        all.into_iter()
            .filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }
}

/// Expected against actual.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Mismatch {
    Values {
        /// Which memory: `argument 1 of twice`.
        subject: String,
        compared: usize,
        wrong: usize,
        /// The first few of the wrong ones.
        first: Vec<Difference>,
    },
    Stdout {
        expected: String,
        actual: String,
    },
}

/// In one line.
impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values {
                subject,
                compared,
                wrong,
                first,
            } => match first.first() {
                Some(Difference {
                    index,
                    expected,
                    actual,
                }) => write!(
                    f,
                    "{subject}: element {index} is {actual}, expected {expected} \
                     ({wrong} of {compared} wrong)"
                ),
                None => write!(f, "{subject} has the values that it must not have"),
            },
            Self::Stdout { expected, actual } => {
                let mut pairs = expected
                    .split_inclusive('\n')
                    .zip_longest(actual.split_inclusive('\n'));
                let differing = pairs.find(|pair| pair.as_ref().left() != pair.as_ref().right());
                let (expected, actual) =
                    differing.map(EitherOrBoth::or_default).unwrap_or_default();
                let start = |line: &str| line.chars().take(80).collect::<String>();
                write!(
                    f,
                    "printed {:?}, expected {:?}",
                    start(actual),
                    start(expected)
                )
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub index: usize,
    pub expected: String,
    pub actual: String,
}
