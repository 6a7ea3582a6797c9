//! Gathers all that is known of one case failing on one stack.

use itertools::Itertools;

use super::{full_result::FullResult, privacy::Scrubber};
use crate::{
    analysis::{
        Cell, Column, Fault, History, Lineage, LineageColumn, NewestVerdict,
        queries::blame_caveats::BlameCaveat,
    },
    corpus::{self, validate::validate},
    model::{Case, CaseId, CaseSource, Outcome, Revision, Stack, WEAKNESS_TAG, Workaround},
    store::{Error, Result, Store},
};

/// The facts of one report.
///
/// The two results, the source and the case are already scrubbed of private names and folders. Any
/// other text must go through [`Self::scrub`] before a vendor sees it.
pub struct ReportData<'a> {
    pub history: &'a History,
    pub lineage: &'a Lineage,
    pub column: &'a Column,
    pub cell: &'a Cell,
    /// A flaky case has no fault.
    pub fault: Option<&'a Fault>,
    /// The report is about this result.
    pub failure: FullResult,
    /// This is the last pass on the fault's last good version.
    pub last_pass: Option<FullResult>,
    /// Another tool's results come without a source.
    pub source: Option<CaseSource>,
    /// The case is only there if the stored files give the very Plan that was run.
    pub case: Option<Case>,
    pub workarounds: Vec<Workaround>,
    blame_caveat: Option<BlameCaveat>,
    /// A private report has no scrubber.
    scrubber: Option<Scrubber>,
}

/// What a report does with host names, user names and private folders.
#[derive(Clone, Copy)]
pub enum PrivateNames {
    Remove,
    Keep,
}

impl PrivateNames {
    /// Reads `--private`, or the query parameter of that name.
    pub fn from_private_flag(is_set: bool) -> Self {
        if is_set { Self::Keep } else { Self::Remove }
    }
}

impl<'a> ReportData<'a> {
    /// Gathers the facts of the case's last failure in this column. That of the current revision
    /// goes first.
    pub fn gather(
        store: &Store,
        history: &'a History,
        stack: LineageColumn<'a>,
        id: &CaseId,
        private_names: PrivateNames,
    ) -> Result<Self> {
        let current_cell = stack.lineage.current_cell(stack.column, id);
        let mut cells = current_cell
            .into_iter()
            .chain(stack.column.cells_of_case(id));
        let Some(failure) = cells.find_map(|cell| cell.last_failure) else {
            return Err(Error::Invalid(format!(
                "{id} has not failed on {}, so there is nothing to report",
                stack.column.driver_label()
            )));
        };
        let failure = FullResult::load(store, failure.run, id)?;
        Self::of_failure(store, history, stack, failure, private_names)
    }

    /// Gathers the facts of one failure, which must be from a run on this stack.
    pub fn of_failure(
        store: &Store,
        history: &'a History,
        LineageColumn { lineage, column }: LineageColumn<'a>,
        failure: FullResult,
        private_names: PrivateNames,
    ) -> Result<Self> {
        let result = failure.result();
        let cell = column.cell_of_revision(&result.case, &result.revision);
        let Some(cell) =
            cell.filter(|cell| cell.failures > 0 && result.outcome.status.is_failure())
        else {
            let message = "that result is no failure that counts, so there is nothing to report";
            return Err(Error::Invalid(message.into()));
        };
        let id = &cell.case;
        let revision = &cell.revision;
        let fault = lineage.fault_at(id, revision, column.no);

        let source = corpus::stored_or_builtin_source(store.source(id, revision)?, id, revision);
        let case = source
            .as_ref()
            .and_then(|source| restore_revision(source, revision));
        let blame_caveat = match &case {
            Some(case) => find_blame_caveat(store, history, cell, case, failure.outcome())?,
            None => None,
        };

        let last_pass = load_last_pass(store, fault)?;
        let mut workarounds_by_stack = store.workarounds(id, revision)?;

        let report = Self {
            history,
            lineage,
            column,
            cell,
            fault,
            failure,
            last_pass,
            source: source.as_ref().map(corpus::with_includes_relocated),
            case,
            workarounds: workarounds_by_stack.remove(&column.no).unwrap_or_default(),
            blame_caveat,
            scrubber: None,
        };
        match private_names {
            PrivateNames::Keep => Ok(report),
            PrivateNames::Remove => Ok(report.into_scrubbed()),
        }
    }

    fn into_scrubbed(mut self) -> Self {
        let scrubber = self.new_scrubber();
        let id = scrubber.scrub_case_id(&self.cell.case);

        let scrub_result = |result: FullResult| {
            let mut run = scrubber.scrub_run(result.run);
            run.results[0].case = id.clone();
            FullResult { run, ..result }
        };
        self.last_pass = self.last_pass.map(scrub_result);
        self.failure = scrub_result(self.failure);

        self.source = self.source.map(|source| CaseSource {
            case: id,
            ..scrubber.scrub_source(&source)
        });
        self.case = match (self.case, &self.source) {
            (Some(_), Some(scrubbed_source)) => restore_scrubbed(scrubbed_source),
            _ => None,
        };

        self.scrubber = Some(scrubber);
        self
    }

    /// Makes a scrubber that knows the names in this report and all machines of its lineage.
    fn new_scrubber(&self) -> Scrubber {
        let results = self.last_pass.iter().chain([&self.failure]);
        let runs = results.map(|result| &result.run).collect_vec();

        let columns = self.lineage.columns.iter();
        let machines = columns
            .flat_map(|column| column.machine_names())
            .collect_vec();

        // Only the case still has the source as it was stored, with the folders that name users.
        let stored_source = self.case.iter().map(|case| &case.source);
        let sources = stored_source.chain(&self.source).collect_vec();

        let mut scrubber = Scrubber::new(&runs, &sources, &machines);
        if let Some(case) = &self.case {
            scrubber.expected_output = case.plan.expected_output();
        }
        scrubber
    }

    /// Returns a text as the vendor may read it.
    pub fn scrub(&self, text: &str) -> String {
        match &self.scrubber {
            Some(scrubber) => scrubber.scrub_text(text),
            None => text.to_owned(),
        }
    }

    /// Returns the case's id as the vendor may read it.
    pub fn case_id(&self) -> &CaseId {
        &self.failure.result().case
    }

    /// Returns the stack of the failure as the vendor may read it.
    pub fn stack(&self) -> &Stack {
        &self.failure.run.stack
    }

    /// Returns the case's files that still name a host or a user, because the code needs the name.
    pub fn files_with_private_names(&self) -> Vec<&str> {
        let (Some(scrubber), Some(source)) = (&self.scrubber, &self.source) else {
            return Vec::new();
        };
        if corpus::builtin_source(self.case_id()).is_some() {
            return Vec::new();
        }
        scrubber.files_with_private_names(source)
    }

    pub fn is_weakness(&self) -> bool {
        match &self.source {
            Some(source) => source.info.has_tag(WEAKNESS_TAG),
            None => self.history.has_tag(&self.cell.case, WEAKNESS_TAG),
        }
    }

    /// Returns the verdict in words, such as `hang` or `weakness (hang)`.
    pub fn verdict(&self) -> String {
        let status = self.failure.outcome().status;
        if self.is_weakness() {
            format!("{WEAKNESS_TAG} ({status})")
        } else {
            status.to_string()
        }
    }

    /// Returns a reason to think that the driver is not to blame, to settle before reporting it.
    pub fn blame_caveat(&self) -> Option<BlameCaveat> {
        self.blame_caveat
    }

    /// Returns the newest verdict on this revision in each other lineage.
    pub fn other_verdicts(&self) -> impl Iterator<Item = NewestVerdict<'a>> {
        let own_lineage = self.lineage.no();
        let cell = self.cell;
        self.history
            .newest_verdicts(&cell.case, &cell.revision)
            .filter(move |verdict| verdict.lineage.no() != own_lineage)
    }
}

/// Restores a case from its stored files, unless they no longer give that revision.
fn restore_revision(source: &CaseSource, revision: &Revision) -> Option<Case> {
    let case = corpus::restore(source).ok()?;
    if case.revision() == revision {
        Some(case)
    } else {
        None
    }
}

/// Restores a case from scrubbed files. It keeps the revision that they state.
fn restore_scrubbed(source: &CaseSource) -> Option<Case> {
    let case = corpus::restore(source).ok()?;
    Some(Case {
        source: source.clone(),
        ..case
    })
}

fn load_last_pass(store: &Store, fault: Option<&Fault>) -> Result<Option<FullResult>> {
    if let Some(fault) = fault
        && let Some(last_good) = &fault.last_good
        && let Some(pass) = last_good.cell().last_pass
    {
        return FullResult::load(store, pass.run, fault.case()).map(Some);
    }
    Ok(None)
}

fn find_blame_caveat(
    store: &Store,
    history: &History,
    cell: &Cell,
    case: &Case,
    failure: &Outcome,
) -> Result<Option<BlameCaveat>> {
    if validate(&case.plan).is_err() {
        return Ok(Some(BlameCaveat::InvalidCase));
    }

    let latest_result = store.result(cell.latest.run, &cell.case)?;
    if latest_result.is_some_and(|result| result.outcome.is_skip_for_missing_capability()) {
        return Ok(Some(BlameCaveat::SkippedSince));
    }

    let is_builtin = corpus::is_unedited_builtin(case);
    Ok(BlameCaveat::of(history, case, failure, is_builtin))
}
