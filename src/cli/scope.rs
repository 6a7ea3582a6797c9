//! Flags that pick a part of the history.

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use clap::Args;
use itertools::Itertools;

use super::options::Database;
use crate::{
    analysis::{Column, History, Lineage, queries::stack_lookup},
    corpus::{self, CaseGlob},
    model::CaseId,
    store::Store,
};

/// The part of the history that a command looks at.
#[derive(Args)]
pub struct Scope {
    #[command(flatten)]
    database: Database,
    /// Only the devices with this in their name, or in their driver's
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// Leave out the reference results
    #[arg(long)]
    no_reference: bool,
    /// Only the runs that had started by the end of this date (UTC)
    #[arg(long, value_name = "DATE")]
    as_of: Option<NaiveDate>,
}

impl Scope {
    pub fn open(&self) -> Result<(Store, History)> {
        let store = self.database.open_existing()?;
        let history = self.history(&store)?;
        Ok((store, history))
    }

    /// The history of every device, whatever `--device` says.
    pub fn whole_history(&self, store: &Store) -> Result<History> {
        Ok(store.view(self.as_of, !self.no_reference)?)
    }

    pub fn history(&self, store: &Store) -> Result<History> {
        let mut history = self.whole_history(store)?;
        if let Some(text) = &self.device {
            let all = history
                .lineages
                .iter()
                .map(|lineage| lineage.name())
                .unique()
                .join("\n  ");
            history
                .lineages
                .retain(|lineage| stack_lookup::is_device(lineage, text));
            ensure!(
                !history.lineages.is_empty(),
                "no recorded device matches `{text}`; there are:\n  {all}"
            );
        }
        Ok(history)
    }
}

/// Names the stack on which something fails.
#[derive(Args)]
pub struct Failure {
    /// The driver's version or the beginning of it; or @ and a number from `stacks`
    #[arg(long, value_name = "VERSION")]
    driver: Option<String>,
    #[command(flatten)]
    pub scope: Scope,
}

impl Failure {
    /// Without a version, the newest on which the case fails, if that is on one device only.
    pub fn pick<'a>(
        &self,
        history: &'a History,
        case: Option<&CaseId>,
    ) -> Result<(&'a Lineage, &'a Column)> {
        let ran = history
            .columns()
            .filter(|(_, it)| case.is_none_or(|case| it.cell(case).is_some()))
            .collect_vec();
        if let Some(case) = case {
            ensure!(
                !ran.is_empty(),
                "no case `{case}` is recorded; `clmatrix regressions --all` lists those that fail"
            );
        }
        let fails = |it: &stack_lookup::Candidate| {
            case.is_none_or(|case| it.1.revisions(case).any(|cell| cell.failures > 0))
        };
        let picked = match &self.driver {
            Some(version) => stack_lookup::preferring(ran, version, fails)?,
            None => {
                let newest = ran
                    .into_iter()
                    .filter(fails)
                    .rev()
                    .unique_by(|it| it.0.no())
                    .collect_vec();
                ensure!(!newest.is_empty(), "no failure is recorded for that");
                stack_lookup::stack(newest, "").context("say which with --driver")?
            }
        };
        Ok((picked.0, picked.1))
    }
}

/// The devices and the cases that a reader cares about.
#[derive(Args)]
pub struct Interest {
    #[command(flatten)]
    pub scope: Scope,
    /// Only the cases whose id matches, as in 'printf/*'
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<CaseGlob>,
    /// Only the cases with this tag
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Print JSON Lines
    #[arg(long)]
    pub json: bool,
}

impl Interest {
    pub fn cares(&self, history: &History, case: &CaseId) -> bool {
        corpus::is_picked(&self.only, &self.tag, case, |tag| {
            history.has_tag(case, tag)
        })
    }
}
