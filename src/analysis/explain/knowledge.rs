//! The faults of one history, with all that is needed of their logs. It outlives its store.

use std::sync::Arc;

use itertools::Itertools;

use super::clues::Clue;
use crate::{
    analysis::{Fault, History, Lineage},
    model::{CaseId, CaseInfo, Outcome, Workaround},
    text::{pattern, shortened},
};

const MAX_WARNING_BYTES: usize = 200;

pub struct Knowledge {
    pub history: History,
    pub faults: Vec<KnownFault>,
}

pub struct KnownFault {
    pub lineage: Arc<Lineage>,
    pub fault: Fault,
    pub info: CaseInfo,
    /// The case has passed with each of these, on a version that has the fault.
    pub workarounds: Vec<Workaround>,
    /// The driver said this of its own set-up, which may be what the fault takes.
    pub driver_warning: Option<String>,
    /// These are of the fault's reports, and of its first bad version.
    pub(super) first_clues: Vec<Clue>,
    /// Only later versions gave these, so another fault may have come on top.
    pub(super) later_clues: Vec<Clue>,
}

impl KnownFault {
    /// `failures` are those of the fault's bad versions.
    pub fn new(
        history: &History,
        lineage: &Arc<Lineage>,
        fault: &Fault,
        failures: &[Outcome],
        workarounds: Vec<Workaround>,
    ) -> Self {
        let info = history.catalog.cases.get(fault.case());
        let info = info.cloned().unwrap_or_default();
        let addresses = info.refs.iter().filter(|text| text.contains("://"));
        let reports = addresses.cloned().map(Clue::Report);
        let mut clues_by_version = failures.iter().map(Clue::all_of);
        let mut first_clues = clues_by_version.next().unwrap_or_default();
        first_clues.extend(reports);
        let later_clues = clues_by_version
            .flatten()
            .filter(|clue| !first_clues.contains(clue));
        Self {
            lineage: Arc::clone(lineage),
            fault: fault.clone(),
            later_clues: later_clues.unique().collect(),
            first_clues,
            driver_warning: related_warning(fault, failures),
            workarounds,
            info,
        }
    }

    pub fn case(&self) -> &CaseId {
        self.fault.case()
    }

    pub fn first_bad_label(&self) -> String {
        self.lineage.column_label(&self.fault.first_bad().column)
    }

    pub fn fixed_label(&self) -> Option<String> {
        let fixed = self.fault.fixed_in.as_ref()?;
        Some(self.lineage.column_label(&fixed.column))
    }

    /// Returns words such as `last good 6.0, first bad 7.1; no fix is known`.
    pub fn describe_versions(&self) -> String {
        let first_bad = self.first_bad_label();
        let start = match &self.fault.last_good {
            Some(good) => {
                let last_good = self.lineage.column_label(&good.column);
                format!("last good {last_good}, first bad {first_bad}")
            }
            None => format!("first bad {first_bad}, with no good version before it"),
        };
        let last_bad = self.lineage.column_label(&self.fault.last_bad().column);
        match self.fixed_label() {
            Some(fixed) => format!("{start}; fixed in {fixed}"),
            None if self.fault.bad.len() == 1 => format!("{start}; no fix is known"),
            None => format!("{start}; still broken in {last_bad}, and no fix is known"),
        }
    }
}

/// Returns a warning that came with each failure, or one that ended together with the fault.
fn related_warning(fault: &Fault, failures: &[Outcome]) -> Option<String> {
    let warning = pattern!(r"(?:SYCL CPU RT|Rusticl) [Ww]arning: [^.\n]*");
    let warning_of = |failure: &Outcome| {
        let found = warning.find(failure.stderr.as_deref()?)?;
        Some(shortened(found.as_str(), MAX_WARNING_BYTES))
    };
    let came_with_each = failures.iter().all(|failure| warning_of(failure).is_some());
    if fault.is_open() && !came_with_each {
        return None;
    }
    warning_of(failures.last()?)
}
