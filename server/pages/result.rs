//! `/runs/{run}/{case}`: one result with all its evidence, and what to send the vendor.

use axum::extract::Path;
use strum::VariantArray;

use super::prelude::*;
use crate::{
    analysis::{
        Cell, Fault, Mark,
        logs::diff::{self, DiffLine},
        queries::blame_caveats::BlameCaveat,
    },
    model::{CaseId, CaseResult, Mismatch, Outcome, RunNo, Status, Workaround},
    report::{self, Form, ReportData},
    server::params::ReportOptions,
    store::RunSummary,
};

#[derive(Template)]
#[template(path = "result.html")]
struct Page<'a> {
    frame: &'a Frame,
    history: &'a History,
    run: RunSummary,
    result: &'a CaseResult,
    /// None for a run that is excluded or hidden.
    place: Option<(&'a Lineage, &'a Column)>,
    fault: Option<&'a Fault>,
    /// The fault that this pass ends.
    fixes: Option<&'a Fault>,
    mark: Option<&'a Mark>,
    doubt: Option<BlameCaveat>,
    /// With the version of the last good result.
    diff: Option<(String, Vec<DiffLine>)>,
    report: Option<(Form, String)>,
    workarounds: Vec<Workaround>,
    elsewhere: Vec<(&'a Lineage, &'a Column, &'a Cell)>,
}

fn all_logs(outcome: &Outcome) -> String {
    outcome
        .logs()
        .map(|(name, log)| format!("[{name}]\n{}\n", log.trim_end()))
        .collect()
}

pub async fn page(
    view: View,
    Path((no, case)): Path<(RunNo, CaseId)>,
    Query(wishes): Query<ReportOptions>,
) -> Result<Html<String>> {
    render(view, move |store, history, frame| {
        let (run, result) = (find::run(store, no)?, &find::result(store, no, &case)?);
        let place = find::stack(history, run.stack_no)
            .ok()
            .filter(|_| run.excluded.is_none());
        let failed = place.filter(|(_, it)| {
            result.outcome.status.is_failure() && it.revisions(&case).any(|it| it.failures > 0)
        });
        let fault = failed
            .and_then(|(lineage, column)| lineage.fault_at(&case, &result.revision, column.no));
        let passed = place.filter(|_| result.outcome.status == Status::Pass);
        let fixes = passed
            .and_then(|(lineage, column)| lineage.fixed_at(&case, &result.revision, column.no));
        let (mut diff, mut report, mut doubt, mut workarounds) = (None, None, None, Vec::new());
        if let Some((lineage, column)) = failed {
            let last_good = fault
                .and_then(|it| it.last_good.as_ref())
                .map_or(column, |it| &it.column);
            if let Some(pass) = last_good
                .cell_of(&case, &result.revision)
                .and_then(|cell| cell.last_pass)
            {
                let good = all_logs(&find::result(store, pass.run, &case)?.outcome);
                diff = Some((
                    lineage.label(last_good),
                    diff::diff(&good, &all_logs(&result.outcome)),
                ));
            }
            let dossier = ReportData::gather(store, history, (lineage, column), &case, false)?;
            let form = wishes.vendor.unwrap_or(Form::of(column.identity.family));
            report = Some((form, report::write_up(&dossier, Some(form))?));
            doubt = dossier.doubt();
            workarounds = dossier.workarounds;
        }
        let others = history
            .newest_verdicts(&case, &result.revision)
            .filter(|it| it.1.no != run.stack_no);
        let (mark, elsewhere) = (
            fault.and_then(|fault| history.mark(fault)),
            others.collect(),
        );
        Ok(Page {
            frame,
            history,
            run,
            result,
            place,
            fault,
            fixes,
            mark,
            doubt,
            diff,
            report,
            workarounds,
            elsewhere,
        }
        .render()?)
    })
    .await
}

impl Page<'_> {
    fn marked(&self, field: fn(&Mark) -> &Option<String>) -> &str {
        self.mark
            .and_then(|mark| field(mark).as_deref())
            .unwrap_or_default()
    }

    /// Ticket, promise and note.
    fn fields(&self) -> [&str; 3] {
        [
            self.marked(|it| &it.ticket),
            self.marked(|it| &it.promised),
            self.marked(|it| &it.note),
        ]
    }
}
