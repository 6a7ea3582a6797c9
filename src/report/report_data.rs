//! All that is known of one case failing on one stack.

use itertools::Itertools;

use super::privacy::Scrubber;
use crate::{
    analysis::{Cell, Column, Fault, History, Lineage, queries::blame_caveats::BlameCaveat},
    corpus::{self, validate::validate},
    model::{Case, CaseId, CaseResult, CaseSource, Outcome, Run, RunNo, WEAKNESS, Workaround},
    store::{Error, Result, Store},
};

/// One result, in a document with its run's stack.
pub struct FullResult(pub Run);

impl FullResult {
    fn load(store: &Store, run: RunNo, case: &CaseId) -> Result<Self> {
        let (summary, result) = store
            .run(run)?
            .zip(store.result(run, case)?)
            .ok_or(Error::Damaged)?;
        let run = summary.into_document();
        Ok(Self(Run {
            results: vec![result],
            planned: None,
            finished: true,
            ..run
        }))
    }

    pub fn result(&self) -> &CaseResult {
        &self.0.results[0]
    }

    pub fn outcome(&self) -> &Outcome {
        &self.result().outcome
    }
}

/// The witnesses, the source and the case are fit to send. Other text has to pass [`Self::public`].
pub struct ReportData<'a> {
    pub history: &'a History,
    pub lineage: &'a Lineage,
    pub column: &'a Column,
    pub cell: &'a Cell,
    /// A flaky case has none.
    pub fault: Option<&'a Fault>,
    pub bad: FullResult,
    pub good: Option<FullResult>,
    /// Another harness's results come without it.
    pub source: Option<CaseSource>,
    /// It is there only if the stored files make the very Plan that was run.
    pub case: Option<Case>,
    pub workarounds: Vec<Workaround>,
    doubt: Option<BlameCaveat>,
    scrubber: Option<Scrubber>,
}

impl<'a> ReportData<'a> {
    /// From the last failure there. `private` keeps host names, user names and private folders.
    pub fn gather(
        store: &Store,
        history: &'a History,
        (lineage, column): (&'a Lineage, &'a Column),
        id: &CaseId,
        private: bool,
    ) -> Result<Self> {
        let failed = column
            .revisions(id)
            .find_map(|cell| Some((cell, cell.last_failure?)));
        let (cell, failure) = failed.ok_or_else(|| {
            Error::Invalid(format!(
                "{id} has not failed on {}, so there is nothing to report",
                column.driver()
            ))
        })?;
        let fault = lineage.fault_at(id, &cell.revision, column.no);
        let last_pass = fault.and_then(|fault| fault.last_good.as_ref()?.cell().last_pass);
        let bad = FullResult::load(store, failure.run, id)?;
        let source = corpus::or_builtin(store.source(id, &cell.revision)?, id, &cell.revision);
        let case = source
            .as_ref()
            .and_then(|source| corpus::restore(source).ok())
            .filter(|case| *case.revision() == cell.revision);
        let latest = store
            .result(cell.latest.run, id)?
            .map(|result| result.outcome);
        let lacks_something = latest.is_some_and(|outcome| outcome.is_for_a_lack());
        let doubt = case.as_ref().and_then(|case| match validate(&case.plan) {
            Ok(()) if lacks_something => Some(BlameCaveat::SkippedSince),
            Ok(()) => BlameCaveat::of(history, case, bad.outcome(), corpus::is_builtin(case)),
            Err(_) => Some(BlameCaveat::InvalidCase),
        });
        let dossier = Self {
            history,
            lineage,
            column,
            cell,
            fault,
            bad,
            good: last_pass
                .map(|pass| FullResult::load(store, pass.run, id))
                .transpose()?,
            source: source.as_ref().map(corpus::relocated),
            case,
            workarounds: store
                .workarounds(id, &cell.revision)?
                .remove(&column.no)
                .unwrap_or_default(),
            doubt,
            scrubber: None,
        };
        Ok(if private { dossier } else { dossier.scrubbed() })
    }

    fn scrubbed(mut self) -> Self {
        let runs = self
            .good
            .iter()
            .chain([&self.bad])
            .map(|witness| &witness.0)
            .collect_vec();
        let machines = self
            .lineage
            .columns
            .iter()
            .flat_map(|column| &column.machines);
        let machines = machines.map(String::as_str).collect_vec();
        // Only the case still has the source as it was stored, with the folders that name users.
        let sources = self
            .case
            .iter()
            .map(|case| &case.source)
            .chain(&self.source)
            .collect_vec();
        let mut scrubber = Scrubber::new(&runs, &sources, &machines);
        if let Some(case) = &self.case {
            scrubber.expected_output = case.plan.expected_output();
        }
        let id = scrubber.case_id(&self.cell.case);
        let scrub = |FullResult(run)| {
            let mut run = scrubber.run(run);
            run.results[0].case = id.clone();
            FullResult(run)
        };
        self.good = self.good.map(scrub);
        self.bad = scrub(self.bad);
        self.source = self.source.map(|it| CaseSource {
            case: id,
            ..scrubber.source(&it)
        });
        self.case = self.case.and(self.source.clone()).and_then(|source| {
            let case = corpus::restore(&source).ok()?;
            Some(Case { source, ..case })
        });
        self.scrubber = Some(scrubber);
        self
    }

    /// A text as the vendor may read it.
    pub fn public(&self, text: &str) -> String {
        self.scrubber
            .as_ref()
            .map_or_else(|| text.to_owned(), |scrubber| scrubber.text(text))
    }

    /// The case's id as the vendor may read it.
    pub fn id(&self) -> &CaseId {
        &self.bad.result().case
    }

    /// The case's files that name a host or a user in a place where the code needs the name.
    pub fn telling_files(&self) -> Vec<&str> {
        match (&self.scrubber, &self.source) {
            (Some(scrubber), Some(source)) if corpus::builtin_source(self.id()).is_none() => {
                scrubber.telling_files(source)
            }
            _ => Vec::new(),
        }
    }

    pub fn is_weakness(&self) -> bool {
        match &self.source {
            Some(source) => source.info.has_tag(WEAKNESS),
            None => self.history.has_tag(&self.cell.case, WEAKNESS),
        }
    }

    /// `hang`, or `weakness (hang)`
    pub fn verdict(&self) -> String {
        let status = self.bad.outcome().status;
        if self.is_weakness() {
            format!("{WEAKNESS} ({status})")
        } else {
            status.to_string()
        }
    }

    /// What to settle before a vendor is told.
    pub fn doubt(&self) -> Option<BlameCaveat> {
        self.doubt
    }

    /// The newest verdict on this revision in each other lineage.
    pub fn elsewhere(&self) -> impl Iterator<Item = (&'a Lineage, &'a Column, &'a Cell)> {
        let (own, cell) = (self.lineage.no(), self.cell);
        self.history
            .newest_verdicts(&cell.case, &cell.revision)
            .filter(move |it| it.0.no() != own)
    }
}
