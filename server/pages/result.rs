//! `/runs/{run}/{case}` shows one result with all its evidence, and what to send to the vendor.

use askama::Template;
use axum::{extract::Path, response::Html};
use strum::VariantArray;

use super::{
    assets,
    excerpt::Excerpt,
    frame::{Frame, render},
    show,
    ticket_form::TicketForm,
};
use crate::{
    analysis::{
        Column, Fault, History, LineageColumn, NewestVerdict,
        logs::diff::{self, DiffLine},
        queries::{blame_caveats::BlameCaveat, fault_description},
    },
    model::{CaseId, CaseResult, Mismatch, Outcome, RunNo, Status, Workaround},
    report::{self, FullResult, PrivateNames, ReportData, VendorForm},
    server::{
        error::Result,
        find, links,
        params::{Query, ReportOptions},
        view::View,
    },
    store::{RunSummary, Store},
};

/// The logs of the result share this many bytes of the page, and those of each attempt the next.
const LOG_BYTES: usize = 600_000;
const ATTEMPT_LOG_BYTES: usize = 40_000;
const OUTPUT_BYTES: usize = 100_000;
const REPORT_BYTES: usize = 200_000;
const MAX_ATTEMPTS: usize = 5;
const MAX_DIFF_LINES: usize = 200;
const MAX_VERDICTS_ELSEWHERE: usize = 30;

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

struct NamedLog {
    name: String,
    excerpt: Excerpt,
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
                run,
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
    let cell = column.cell_of_revision(&result.case, &result.revision);
    result.outcome.status.is_failure() && cell.is_some_and(|cell| cell.failures > 0)
}

impl<'a> Failure<'a> {
    fn gather(
        store: &Store,
        history: &'a History,
        stack: LineageColumn<'a>,
        run: RunNo,
        result: &CaseResult,
        vendor: Option<VendorForm>,
    ) -> Result<Self> {
        let LineageColumn { lineage, column } = stack;
        let fault = lineage.fault_at(&result.case, &result.revision, column.no);
        let log_diff = diff_against_last_pass(store, stack, fault, result)?;

        let failure = FullResult::load(store, run, &result.case)?;
        let report = ReportData::of_failure(store, history, stack, failure, PrivateNames::Remove)?;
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
            Some(stack) => stack.driver_name(),
            None => self.run.stack.driver().to_owned(),
        }
    }

    fn is_outdated(&self) -> bool {
        let current = self
            .stack
            .and_then(|stack| stack.lineage.current_revisions.get(&self.result.case));
        current.is_some_and(|current| *current != self.result.revision)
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

    fn blame_caveat(&self) -> Option<String> {
        let caveat = self.failure.as_ref()?.blame_caveat?;
        Some(show::capitalized(show::plain(caveat)))
    }

    fn workarounds(&self) -> &[Workaround] {
        match &self.failure {
            Some(failure) => &failure.workarounds,
            None => &[],
        }
    }

    fn log_diff(&self) -> Option<&LogDiff> {
        self.failure.as_ref()?.log_diff.as_ref()
    }

    fn logs(outcome: &Outcome, max_bytes: usize) -> Vec<NamedLog> {
        let log_count = outcome.logs().count();
        let named_log = |(name, log)| NamedLog {
            name: show::capitalized(name),
            excerpt: Excerpt::new(log, max_bytes / log_count),
        };
        outcome.logs().map(named_log).collect()
    }

    fn json_link(&self) -> String {
        format!("/api/v1{}", links::result(&self.run.no, &self.result.case))
    }

    fn bundle_link(&self) -> String {
        let bundle = links::bundle(&self.run.stack_no, &self.result.case);
        self.frame.link_to_path_with(&bundle, "run", self.run.no)
    }

    /// Returns the newest verdict of each lineage on this revision, unless it is this stack's own.
    fn verdicts_elsewhere(&self) -> Vec<NewestVerdict<'_>> {
        self.history
            .newest_verdicts(&self.result.case, &self.result.revision)
            .filter(|verdict| verdict.column.no != self.run.stack_no)
            .collect()
    }

    fn ticket_form(&self, fault: &Fault) -> TicketForm {
        TicketForm::filled_from(self.history.mark_of(fault), self.run.no, &self.result.case)
    }

    fn promise_warning(&self, fault: &Fault) -> Option<String> {
        let warning = self.history.mark_of(fault)?.promise_warning(fault)?;
        Some(warning.replace('`', "\""))
    }
}
