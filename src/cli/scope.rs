//! The flags that narrow the history to some devices, dates and cases.

use anyhow::{Result, bail};
use chrono::NaiveDate;
use clap::Args;
use itertools::Itertools;

use super::{
    options::{self, DatabaseFlags},
    output,
};
use crate::{
    analysis::{History, Lineage, queries::stack_lookup},
    corpus::{self, AskedCases, CaseGlob, CaseQuestion},
    model::CaseId,
    store::Store,
};

/// The part of the history that a command looks at.
#[derive(Args)]
pub struct ScopeFlags {
    #[command(flatten)]
    database: DatabaseFlags,
    /// Look only at the devices whose name, or whose driver's name, contains this text
    #[arg(long, value_name = "TEXT")]
    device: Option<String>,
    /// Leave out the reference results that ship with clmatrix
    #[arg(long)]
    no_reference: bool,
    /// Look only at the runs that had started by the end of this day (UTC), such as 2026-03-02
    #[arg(long, value_name = "DATE", value_parser = options::parse_date)]
    as_of: Option<NaiveDate>,
}

impl ScopeFlags {
    pub fn open_store(&self) -> Result<Store> {
        self.database.open_existing()
    }

    /// Loads the history that the flags select. A `--device` that matches nothing is an error.
    pub fn history(&self, store: &Store) -> Result<History> {
        let mut history = self.history_of_all_devices(store)?;
        if let Some(device) = &self.device {
            keep_only_device(&mut history, device)?;
        }
        Ok(history)
    }

    /// Loads the history as if `--device` were not given.
    pub fn history_of_all_devices(&self, store: &Store) -> Result<History> {
        let history = store.history_on(self.as_of)?;
        if self.no_reference {
            Ok(history.without_reference())
        } else {
            Ok(History::clone(&history))
        }
    }
}

fn keep_only_device(history: &mut History, device: &str) -> Result<()> {
    let names = history.lineages.iter().map(|lineage| lineage.name());
    let recorded_devices = names.unique().join("\n  ");

    let lineages = &mut history.lineages;
    lineages.retain(|lineage| stack_lookup::matches_device(lineage, device));
    if lineages.is_empty() {
        bail!("no recorded device matches `{device}`; there are:\n  {recorded_devices}");
    }
    Ok(())
}

/// The recorded cases that a command looks at.
#[derive(Args)]
pub struct CaseFilterFlags {
    /// Look only at the cases whose id matches, such as 'printf/*'. Repeat the flag to add more
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<CaseGlob>,
    /// Look only at the cases with this tag. Repeat the flag to add more
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
}

impl CaseFilterFlags {
    /// Returns the cases that are asked about, whether or not they have run in these lineages.
    pub fn asked_cases(&self, history: &History, lineages: &[&Lineage]) -> AskedCases {
        let question = CaseQuestion {
            globs: self.only.clone(),
            tags: self.tag.clone(),
        };
        question.cases(history, lineages)
    }

    /// Warns of a glob or a tag that matches no case. If none is left to ask about, that is an error.
    pub fn check_matches(&self, history: &History, lineages: &[&Lineage]) -> Result<()> {
        let asked = self.asked_cases(history, lineages);
        if asked.cases.is_empty() {
            let mismatch = asked.mismatch.as_deref().unwrap_or("no case has run");
            bail!("{mismatch}; `clmatrix cases` lists the ids");
        }
        asked.mismatch.iter().for_each(output::warning);
        Ok(())
    }

    pub fn selects(&self, history: &History, case: &CaseId) -> bool {
        let has_tag = |tag: &str| history.has_tag(case, tag);
        corpus::is_selected(&self.only, &self.tag, case, has_tag)
    }
}
