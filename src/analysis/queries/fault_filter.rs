//! Picks the faults that a reader asks for, on the page, in the API or in the terminal.

use serde::Deserialize;

use super::case_search;
use crate::{
    analysis::{Fault, History, Lineage, Slowdown},
    model::StackNo,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultState {
    #[default]
    Any,
    Open,
    Fixed,
}

/// Which faults to keep. The default keeps every regression, and no other fault.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FaultFilter {
    /// Also keeps the faults that are no regressions.
    pub all: bool,
    pub state: FaultState,
    /// Keeps only the faults without a mark.
    pub untriaged: bool,
    /// Keeps only the faults with a mark, whether or not they are regressions.
    pub triaged: bool,
    /// Keeps the lineage of this stack.
    pub device: Option<StackNo>,
    /// Keeps the cases that `case_search` finds for these words.
    #[serde(rename = "q")]
    pub search: String,
}

impl FaultFilter {
    /// Returns the faults that the filter keeps.
    pub fn faults<'a>(
        &self,
        history: &'a History,
    ) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
        history.faults().filter(move |(lineage, fault)| {
            self.keeps_kind_of(fault)
                && self.keeps_state_of(fault)
                && self.keeps_triage_of(history, fault)
                && self.keeps_lineage(lineage)
                && case_search::matches(history, fault.case(), &self.search)
        })
    }

    pub fn slowdowns<'a>(
        &self,
        history: &'a History,
    ) -> impl Iterator<Item = (&'a Lineage, &'a Slowdown)> {
        history.slowdowns().filter(move |(lineage, slowdown)| {
            let case = &slowdown.after.cell().case;
            self.keeps_lineage(lineage) && case_search::matches(history, case, &self.search)
        })
    }

    /// Returns whether the filter hides a regression that the default shows.
    pub fn is_narrowed(&self) -> bool {
        let has_search = !self.search.trim().is_empty();
        let is_about_marks = self.untriaged || self.triaged;
        has_search || is_about_marks || self.device.is_some() || self.state != FaultState::Any
    }

    fn keeps_lineage(&self, lineage: &Lineage) -> bool {
        self.device.is_none() || lineage.has_stack(self.device)
    }

    fn keeps_kind_of(&self, fault: &Fault) -> bool {
        fault.is_regression() || self.all || self.triaged
    }

    fn keeps_state_of(&self, fault: &Fault) -> bool {
        match self.state {
            FaultState::Any => true,
            FaultState::Open => fault.is_open(),
            FaultState::Fixed => !fault.is_open(),
        }
    }

    fn keeps_triage_of(&self, history: &History, fault: &Fault) -> bool {
        if self.untriaged && history.mark_of(fault).is_some() {
            return false;
        }
        if self.triaged && history.mark_of(fault).is_none() {
            return false;
        }
        true
    }
}
