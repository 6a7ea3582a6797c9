//! `/runs/{run}/{case}` shows one result with all its evidence, and what to send to the vendor.

use askama::Template;
use axum::{extract::Path, response::Html};
use strum::VariantArray;

use super::{
    assets,
    frame::{Frame, render},
    show,
};
use crate::{
    analysis::{
        Column, Fault, History, LineageColumn, Mark, NewestVerdict,
        logs::diff::{self, DiffLine},
        queries::{blame_caveats::BlameCaveat, fault_description},
    },
    model::{CaseId, CaseResult, Mismatch, Outcome, RunNo, Status, Workaround},
    report::{self, PrivateNames, ReportData, VendorForm},
    server::{
        error::Result,
        find, links,
        params::{Query, ReportOptions},
        view::View,
    },
    store::{RunSummary, Store},
};

#[derive(Template)]
#[template(path = "result.html")]
struct ResultPage<'a> {
    frame: &'a Frame,
    history: &'a History,
    run: RunSummary,
    result: CaseResult,
    /// A run that is excluded, or hidden from this view, has no place in the history.
    stack: Option<LineageColumn<'a>>,
    /// This is `Some` for a failure that counts in the history.
    failure: Option<Failure<'a>>,
}

/// All that the page shows only of a failure.
struct Failure<'a> {
    fault: Option<&'a Fault>,
    log_diff: Option<LogDiff>,
    report_form: VendorForm,
    report_text: String,
    blame_caveat: Option<BlameCaveat>,
    workarounds: Vec<Workaround>,
}

/// The difference between the logs of the last pass and those of this failure.
struct LogDiff {
    good_version: String,
    lines: Vec<DiffLine>,
}

/// The fields of the ticket form, filled in from the fault's mark.
#[derive(Default)]
struct TicketFields<'a> {
    ticket: &'a str,
    promised: &'a str,
    note: &'a str,
    known: bool,
}

pub async fn page(
    view: View,
    Path((run, case)): Path<(RunNo, CaseId)>,
    Query(options): Query<ReportOptions>,
) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let result_run = find::run(store, run)?;
        let result = find::result(store, run, &case)?;
        let stack = match result_run.excluded {
            None => find::stack(history, result_run.stack_no).ok(),
            Some(_) => None,
        };
        let failure = match stack {
            Some(stack) if counts_as_failure(&result, stack.column) => Some(Failure::gather(
                store,
                history,
                stack,
                &result,
                options.vendor,
            )?),
            _ => None,
        };

        let page = ResultPage {
            frame,
            history,
            run: result_run,
            result,
            stack,
            failure,
        };
        Ok(page.render()?)
    })
    .await
}

/// The column may lack the failure, as when the view's date lies before the run.
fn counts_as_failure(result: &CaseResult, column: &Column) -> bool {
    let mut cells = column.cells_of_case(&result.case);
    result.outcome.status.is_failure() && cells.any(|cell| cell.failures > 0)
}

impl<'a> Failure<'a> {
    fn gather(
        store: &Store,
        history: &'a History,
        stack: LineageColumn<'a>,
        result: &CaseResult,
        vendor: Option<VendorForm>,
    ) -> Result<Self> {
        let LineageColumn { lineage, column } = stack;
        let fault = lineage.fault_at(&result.case, &result.revision, column.no);
        let log_diff = diff_against_last_pass(store, stack, fault, result)?;

        let report = ReportData::gather(store, history, stack, &result.case, PrivateNames::Remove)?;
        let report_form = vendor.unwrap_or(VendorForm::for_family(column.parsed_stack.family));
        Ok(Self {
            fault,
            log_diff,
            report_form,
            report_text: report::render_report(&report, Some(report_form))?,
            blame_caveat: report.blame_caveat(),
            workarounds: report.workarounds,
        })
    }
}

/// Compares with the last pass on the fault's last good stack, or else on the failing stack itself.
fn diff_against_last_pass(
    store: &Store,
    stack: LineageColumn,
    fault: Option<&Fault>,
    failure: &CaseResult,
) -> Result<Option<LogDiff>> {
    let good_column = match fault.and_then(|fault| fault.last_good.as_ref()) {
        Some(last_good) => &last_good.column,
        None => stack.column,
    };
    let good_cell = good_column.cell_of_revision(&failure.case, &failure.revision);
    let Some(last_pass) = good_cell.and_then(|cell| cell.last_pass) else {
        return Ok(None);
    };

    let pass = find::result(store, last_pass.run, &failure.case)?;
    Ok(Some(LogDiff {
        good_version: stack.lineage.column_label(good_column),
        lines: diff::diff(&all_logs(&pass.outcome), &all_logs(&failure.outcome)),
    }))
}

fn all_logs(outcome: &Outcome) -> String {
    let logs = outcome.logs();
    logs.map(|(name, log)| format!("[{name}]\n{}\n", log.trim_end()))
        .collect()
}

impl ResultPage<'_> {
    fn driver(&self) -> String {
        match self.stack {
            Some(stack) => stack.column.driver_label(),
            None => self.run.stack.driver().to_owned(),
        }
    }

    /// Returns the fault that this failure is part of.
    fn fault(&self) -> Option<&Fault> {
        self.failure.as_ref()?.fault
    }

    /// Returns the fault that this pass ends.
    fn fixed_fault(&self) -> Option<&Fault> {
        if self.result.outcome.status != Status::Pass {
            return None;
        }
        let LineageColumn { lineage, column } = self.stack?;
        lineage.fault_fixed_at(&self.result.case, &self.result.revision, column.no)
    }

    /// Words the caveat as a sentence, without the backticks that are meant for a terminal.
    fn blame_caveat(&self) -> Option<String> {
        let caveat = self.failure.as_ref()?.blame_caveat?;
        Some(show::capitalized(caveat.to_string().replace('`', "")))
    }

    fn workarounds(&self) -> &[Workaround] {
        match &self.failure {
            Some(failure) => &failure.workarounds,
            None => &[],
        }
    }

    fn log_diff(&self) -> Option<&LogDiff> {
        let log_diff = self.failure.as_ref()?.log_diff.as_ref();
        log_diff.filter(|log_diff| !log_diff.lines.is_empty())
    }

    /// Returns the newest verdict of each lineage on this revision, unless it is this stack's own.
    fn verdicts_elsewhere(&self) -> Vec<NewestVerdict<'_>> {
        self.history
            .newest_verdicts(&self.result.case, &self.result.revision)
            .filter(|verdict| verdict.column.no != self.run.stack_no)
            .collect()
    }

    fn ticket_fields(&self) -> TicketFields<'_> {
        let mark = self.fault().and_then(|fault| self.history.mark_of(fault));
        mark.map(TicketFields::new).unwrap_or_default()
    }
}

impl<'a> TicketFields<'a> {
    fn new(mark: &'a Mark) -> Self {
        Self {
            ticket: mark.ticket.as_deref().unwrap_or_default(),
            promised: mark.promised.as_deref().unwrap_or_default(),
            note: mark.note.as_deref().unwrap_or_default(),
            known: mark.known,
        }
    }
}
