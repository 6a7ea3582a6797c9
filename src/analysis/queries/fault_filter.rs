//! Which faults a reader wants: on the page, in the API and in the terminal.

use serde::Deserialize;

use super::matrix::MatrixFilter;
use crate::{
    analysis::{Fault, History, Lineage},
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FaultFilter {
    /// Also those with no good version before them.
    pub all: bool,
    pub state: FaultState,
    /// Only those with nothing attached.
    pub untriaged: bool,
    /// Only those with something attached, whether or not they have a good version before them.
    pub triaged: bool,
    /// The lineage of this stack.
    pub device: Option<StackNo>,
    /// Words that must all be in the case's id, title or tags.
    pub q: String,
}

impl FaultFilter {
    pub fn takes_device(&self, lineage: &Lineage) -> bool {
        self.device.is_none() || lineage.has(self.device)
    }

    pub fn faults<'a>(
        &self,
        history: &'a History,
    ) -> impl Iterator<Item = (&'a Lineage, &'a Fault)> {
        let search = MatrixFilter {
            q: self.q.clone(),
            ..MatrixFilter::default()
        };
        history.faults().filter(move |(lineage, fault)| {
            (self.all || self.triaged || fault.is_regression())
                && (self.state == FaultState::Any
                    || fault.is_open() == (self.state == FaultState::Open))
                && (!self.untriaged || history.mark(fault).is_none())
                && (!self.triaged || history.mark(fault).is_some())
                && self.takes_device(lineage)
                && search.takes_case(history, fault.case())
        })
    }
}
