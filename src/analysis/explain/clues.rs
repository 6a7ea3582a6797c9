//! What a text must hold to point to one recorded failure.

use serde::Serialize;

use super::{
    frames::{self, Frame},
    phrases::{self, Phrase},
    words::Words,
};
use crate::model::Outcome;

/// The part of a text that points to a fault. The more telling one is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MatchedBy {
    Clinfo,
    KernelLog,
    Message,
    Backtrace,
    Report,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Clue {
    KernelLog(Phrase),
    Message(Phrase),
    Backtrace(Vec<Frame>),
    /// This is the address of a public report of the fault.
    Report(String),
}

pub struct PastedText<'a> {
    pub raw: &'a str,
    pub words: Words,
    frames: Vec<Frame>,
}

impl<'a> PastedText<'a> {
    pub fn new(raw: &'a str) -> Self {
        Self {
            raw,
            words: Words::of(raw),
            frames: frames::parse(raw),
        }
    }

    /// The address of issue 12 is not that of issue 123.
    fn has_address(&self, address: &str) -> bool {
        let mut rests = self.raw.split(address).skip(1);
        rests.any(|rest| !rest.starts_with(char::is_alphanumeric))
    }
}

impl Clue {
    pub fn all_of(failure: &Outcome) -> Vec<Self> {
        let logs = [&failure.log, &failure.stderr].into_iter().flatten();
        let messages = logs.flat_map(|log| phrases::of_log(log));
        let mut clues = Vec::from_iter(messages.map(Self::Message));

        // All aborts with a message go through the same few functions.
        if clues.is_empty()
            && let Some(backtrace) = &failure.backtrace
        {
            clues.extend(frames::telling_frames(backtrace).map(Self::Backtrace));
        }
        if let Some(log) = &failure.kernel_log {
            clues.extend(phrases::of_kernel_log(log).into_iter().map(Self::KernelLog));
        }
        clues
    }

    pub fn is_in(&self, text: &PastedText) -> bool {
        match self {
            Self::KernelLog(phrase) | Self::Message(phrase) => phrase.is_in(&text.words),
            Self::Backtrace(telling) => frames::are_among(telling, &text.frames),
            Self::Report(address) => text.has_address(address),
        }
    }

    pub fn matched_by(&self) -> MatchedBy {
        match self {
            Self::KernelLog(_) => MatchedBy::KernelLog,
            Self::Message(_) => MatchedBy::Message,
            Self::Backtrace(_) => MatchedBy::Backtrace,
            Self::Report(_) => MatchedBy::Report,
        }
    }

    /// Of two messages, the longer is less likely to be there by chance.
    pub fn word_count(&self) -> usize {
        match self {
            Self::KernelLog(phrase) | Self::Message(phrase) => phrase.word_count(),
            Self::Backtrace(_) | Self::Report(_) => 0,
        }
    }

    /// Says why a text that has the clue matches.
    pub fn describe(&self) -> String {
        match self {
            Self::KernelLog(phrase) => format!(
                "The same line of the kernel's log, which a mistake in a kernel can cause too: {}",
                phrase.quote
            ),
            Self::Message(phrase) if phrase.is_about_source => format!(
                "The same error as the fault's, which a mistake in the source can cause too: {}",
                phrase.quote
            ),
            Self::Message(phrase) => format!("The same message as the fault's: {}", phrase.quote),
            Self::Backtrace(telling) => {
                format!(
                    "The same top of the backtrace, in {}",
                    frames::describe(telling)
                )
            }
            Self::Report(address) => format!("The text links to its report, {address}"),
        }
    }
}
