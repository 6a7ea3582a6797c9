//! `ticket`

use anyhow::{Context, Result};
use chrono::Utc;
use clap::Args;

use super::{output, scope::Failure, selection};
use crate::analysis::{Mark, vendors::numbers};

#[derive(Args)]
pub struct Ticket {
    /// The case's id or file
    case: String,
    #[command(flatten)]
    failure: Failure,
    /// The vendor's ticket number, or a URL. An empty text removes it, as for the next two
    #[arg(long, value_name = "TEXT", visible_alias = "url")]
    ticket: Option<String>,
    /// Anything worth keeping
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The version that is to fix it: a driver's, or "SDK 2.1"
    #[arg(long, value_name = "VERSION")]
    promised: Option<String>,
    /// Have `run --fail-on` leave it out
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    known: Option<bool>,
    /// Remove all that is attached
    #[arg(long, conflicts_with_all = ["ticket", "note", "promised", "known"])]
    clear: bool,
}

impl Ticket {
    pub fn run(self) -> Result<()> {
        let (store, history) = self.failure.scope.open()?;
        let case = selection::recorded_id(&self.case, &history)?;
        let (lineage, column) = self.failure.pick(&history, Some(&case))?;
        let fault = column
            .revisions(&case)
            .find_map(|cell| lineage.fault_at(&case, &cell.revision, column.no));
        let fault = fault.with_context(|| format!("{case} has no fault on {}", column.driver()))?;

        let blank = Mark::blank(column.no, Utc::now());
        let old = history
            .mark(fault)
            .filter(|_| !self.clear)
            .cloned()
            .unwrap_or(blank.clone());
        let text = |new: Option<String>, old| new.map_or(old, |new| Mark::field(&new));
        let mark = Mark {
            known: self.known.unwrap_or(old.known),
            ticket: text(self.ticket, old.ticket),
            note: text(self.note, old.note),
            promised: text(self.promised, old.promised),
            ..blank
        };
        if let Some(promised) = mark.promised.as_ref().filter(|it| numbers(it).is_empty()) {
            output::warning(format_args!(
                "`{promised}` has no version number, so a fix will be noticed, but no broken promise"
            ));
        }
        store.mark(fault, &mark)?;
        Ok(output::line(output::printable(&format!(
            "{case}, {}: {}",
            lineage.name(),
            mark.summary(lineage, fault)
        )))?)
    }
}
