//! `clmatrix ticket` edits the mark on a fault.

use anyhow::{Context, Result};
use chrono::Utc;
use clap::Args;

use crate::{
    analysis::{Column, Fault, Lineage, LineageColumn, Mark},
    cli::{failing_stack::FailingStackFlags, output, scope::ScopeFlags, selection},
    model::CaseId,
};

const EXAMPLES: &str = "\
Examples:
    Record the vendor's ticket and the version that is to fix the fault:
        clmatrix ticket printf/flags-that-override --device pocl --ticket 1234 --promised 7.2

    See later what has become of your tickets:
        clmatrix regressions --triaged";

/// Attach a vendor's ticket, a note or a promise to a fault, or mark it as known
///
/// Each flag changes only its own field, and an empty text removes that field. When a promised version
/// has been run, clmatrix says whether it fixed the fault.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct TicketArgs {
    /// The id or the file of the case that fails
    case: String,
    #[command(flatten)]
    failing_stack: FailingStackFlags,
    #[command(flatten)]
    scope: ScopeFlags,
    /// The number or the URL of the vendor's ticket
    #[arg(long, value_name = "TEXT", visible_alias = "url")]
    ticket: Option<String>,
    /// A note to show beside the fault
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The version that the vendor says will fix it, such as 7.2 for a driver or "SDK 2.1"
    #[arg(long, value_name = "VERSION")]
    promised: Option<String>,
    /// Mark the fault as known, so that `clmatrix run --fail-on` ignores it. --known=false undoes that
    #[arg(
        long,
        value_name = "BOOL",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true"
    )]
    known: Option<bool>,
    /// Remove everything that is attached to the fault
    #[arg(long, conflicts_with_all = ["ticket", "note", "promised", "known"])]
    clear: bool,
}

impl TicketArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let case = selection::recorded_id(&self.case, &history)?;
        let LineageColumn { lineage, column } = self.failing_stack.find(&history, Some(&case))?;
        let fault = find_fault(lineage, column, &case)?;

        let mut mark = Mark::blank(column.no, Utc::now());
        if !self.clear
            && let Some(earlier) = history.mark_of(fault)
        {
            mark = Mark {
                stack: mark.stack,
                updated: mark.updated,
                ..earlier.clone()
            };
        }
        self.edit(&mut mark);
        mark.promise_warning(fault).iter().for_each(output::warning);
        store.set_mark(&history, fault, &mark)?;

        let line = format!(
            "{case}, {}: {}",
            lineage.name(),
            mark.summary(lineage, fault)
        );
        Ok(output::line(output::printable(&line))?)
    }

    fn edit(&self, mark: &mut Mark) {
        if let Some(known) = self.known {
            mark.known = known;
        }
        if let Some(ticket) = &self.ticket {
            mark.ticket = Mark::clean_field(ticket);
        }
        if let Some(note) = &self.note {
            mark.note = Mark::clean_field(note);
        }
        if let Some(promised) = &self.promised {
            mark.promised = Mark::clean_field(promised);
        }
    }
}

fn find_fault<'a>(lineage: &'a Lineage, column: &Column, case: &CaseId) -> Result<&'a Fault> {
    let current_cell = lineage.current_cell(column, case);
    let mut cells = current_cell.into_iter().chain(column.cells_of_case(case));
    let fault = cells.find_map(|cell| lineage.fault_at(case, &cell.revision, column.no));
    fault.with_context(|| {
        let driver = column.driver_label();
        format!("{case} has no fault on {driver}; `clmatrix regressions --all` lists the faults")
    })
}
