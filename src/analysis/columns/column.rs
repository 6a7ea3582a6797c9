//! Holds one stack with all its cells, which make a column of the matrix.
//!
//! The methods that compare two columns are in `differences.rs`.

use chrono::{DateTime, TimeDelta, Utc};
use itertools::Itertools;
use serde::Serialize;

use super::cell::Cell;
use crate::{
    analysis::vendors::{self, ParsedStack},
    model::{CaseId, Revision, Stack, StackNo},
};

/// An unfinished run no longer counts as running once its agent has been silent for this long.
pub const SILENCE_TIMEOUT: TimeDelta = TimeDelta::minutes(15);

/// One stack, with everything that is known of it.
#[derive(Debug)]
pub struct Column {
    pub no: StackNo,
    /// The device's limits and extensions are left out here, since each run has its own.
    pub stack: Stack,
    pub parsed_stack: ParsedStack,
    /// The results are among those that ship with clmatrix.
    pub is_reference: bool,
    pub first_seen: DateTime<Utc>,
    pub last_seen: DateTime<Utc>,
    pub machines: Vec<MachineRuns>,
    /// Says how far the latest unfinished run has come.
    pub progress: Option<RunProgress>,
    /// The cells are sorted by case. Among those of one case, the revision that ran last is last.
    cells: Vec<Cell>,
}

/// A machine that has run a stack, with the start of its first and its last run on it.
#[derive(Debug)]
pub struct MachineRuns {
    pub name: String,
    pub first_run: DateTime<Utc>,
    pub last_run: DateTime<Utc>,
}

/// How far an unfinished run has come, counted in results.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RunProgress {
    pub done: usize,
    pub planned: Option<usize>,
    /// Says when the run's agent last reported.
    #[serde(rename = "heard")]
    pub last_report: DateTime<Utc>,
}

impl Column {
    pub fn new(
        no: StackNo,
        stack: Stack,
        [first_seen, last_seen]: [DateTime<Utc>; 2],
        mut cells: Vec<Cell>,
    ) -> Self {
        cells.sort_by(|a, b| a.case.cmp(&b.case).then(a.cmp_by_time(b)));

        Self {
            no,
            parsed_stack: vendors::parse_stack(&stack),
            stack,
            is_reference: false,
            first_seen,
            last_seen,
            machines: Vec::new(),
            progress: None,
            cells,
        }
    }

    pub fn machine_names(&self) -> impl Iterator<Item = &str> {
        self.machines.iter().map(|machine| machine.name.as_str())
    }

    /// Returns the cells of all revisions, sorted by case.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Returns one slice for each case, which holds the cells of all its revisions.
    pub fn cells_by_case(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.case == b.case)
    }

    /// Returns one cell for each case: that of the revision which ran last on this stack.
    fn latest_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells_by_case().filter_map(|cells| cells.last())
    }

    /// Returns the cells of all revisions of the case, starting with the one that ran last.
    pub fn cells_of_case(&self, case: &CaseId) -> impl Iterator<Item = &Cell> {
        let end = self.cells.partition_point(|cell| cell.case <= *case);
        self.cells[..end]
            .iter()
            .rev()
            .take_while(move |cell| cell.case == *case)
    }

    /// Returns the cell of the case's revision that ran last on this stack.
    pub fn latest_cell(&self, case: &CaseId) -> Option<&Cell> {
        self.cells_of_case(case).next()
    }

    pub fn cell_of_revision(&self, case: &CaseId, revision: &Revision) -> Option<&Cell> {
        self.cells_of_case(case)
            .find(|cell| cell.revision == *revision)
    }

    /// Returns the cells of the cases whose latest result is blamed for taking the machine down.
    pub fn lockups(&self) -> impl Iterator<Item = &Cell> {
        self.latest_cells().filter(|cell| cell.lockup.is_some())
    }

    /// Returns the progress of the unfinished run, unless its agent has been silent for too long.
    pub fn run_in_progress(&self, now: DateTime<Utc>) -> Option<RunProgress> {
        self.progress
            .filter(|progress| now - progress.last_report < SILENCE_TIMEOUT)
    }

    /// Returns the name of the SDK, even if it only ships inside the driver.
    pub fn sdk(&self) -> Option<&str> {
        let sdk = self.parsed_stack.sdk.as_ref()?;
        Some(&sdk.name)
    }

    /// Returns the name of the SDK, if that can change while the driver stays the same.
    pub fn separate_sdk(&self) -> Option<&str> {
        match &self.parsed_stack.sdk {
            Some(sdk) if !sdk.bundled => Some(&sdk.name),
            _ => None,
        }
    }

    /// Returns the name that people know the driver by, or else its version, such as `7.1`.
    pub fn version_label(&self) -> String {
        match &self.stack.driver_name {
            Some(name) => name.clone(),
            None => self.parsed_stack.driver.to_string(),
        }
    }

    /// Returns the name that people know the driver by, or else its family and version, such as
    /// `PoCL 7.1`.
    pub fn driver_label(&self) -> String {
        match &self.stack.driver_name {
            Some(name) => name.clone(),
            None => format!(
                "{} {}",
                self.parsed_stack.family.name(),
                self.parsed_stack.driver
            ),
        }
    }

    /// Returns the name of the OS, followed by its kernel and the GPU's kernel module.
    pub fn os_description(&self) -> String {
        let stack = &self.stack;
        let kernel = stack
            .kernel
            .as_ref()
            .map(|release| format!("kernel {release}"));
        let parts = [
            Some(&stack.os),
            kernel.as_ref(),
            stack.kernel_module.as_ref(),
        ];
        parts.into_iter().flatten().join(", ")
    }
}
