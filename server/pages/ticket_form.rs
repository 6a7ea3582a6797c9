//! The fields of the form that attaches a ticket, a note or a promise to a fault.

use chrono::Utc;
use serde::Deserialize;

use crate::{
    analysis::Mark,
    model::{CaseId, RunNo, StackNo},
};

/// The form names its fault by one of the fault's results.
#[derive(Clone, Deserialize)]
pub struct TicketForm {
    pub run: RunNo,
    pub case: CaseId,
    /// This stands for the mark that the form was filled from. A program may leave it out, and then
    /// overwrites any mark.
    pub seen: Option<String>,
    #[serde(default)]
    pub known: bool,
    #[serde(default)]
    pub ticket: String,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub promised: String,
}

impl TicketForm {
    pub fn filled_from(mark: Option<&Mark>, run: RunNo, case: &CaseId) -> Self {
        let text = |field: fn(&Mark) -> &Option<String>| {
            mark.and_then(|mark| field(mark).clone())
                .unwrap_or_default()
        };
        Self {
            run,
            case: case.clone(),
            seen: Some(version_of(mark)),
            known: mark.is_some_and(|mark| mark.known),
            ticket: text(|mark| &mark.ticket),
            note: text(|mark| &mark.note),
            promised: text(|mark| &mark.promised),
        }
    }

    /// Reads a body that a person's browser sent, and returns `None` for any other.
    pub fn draft_in(body: &[u8]) -> Option<Self> {
        let form: Self = serde_html_form::from_bytes(body).ok()?;
        form.seen.is_some().then_some(form)
    }

    pub fn to_mark(&self, stack: StackNo) -> Mark {
        Mark {
            stack,
            known: self.known,
            ticket: Mark::clean_field(&self.ticket),
            // Browsers send each line break as CRLF.
            note: Mark::clean_field(&self.note.replace("\r\n", "\n")),
            promised: Mark::clean_field(&self.promised),
            updated: Utc::now(),
        }
    }
}

fn version_of(mark: Option<&Mark>) -> String {
    match mark {
        Some(mark) => format!("{} {}", mark.stack, mark.updated.timestamp_micros()),
        None => "none".to_owned(),
    }
}
