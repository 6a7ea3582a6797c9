//! Keeps the cells that an ingest changes in memory, so that many runs cost one write of each.

use std::collections::{BTreeSet, HashMap, HashSet};

use rusqlite::Connection;

use crate::{
    analysis::ResultSummary,
    model::StackNo,
    store::{
        Result,
        cells::{self, CaseScope, StackCells},
        revisions::{RevisionRow, RevisionsById},
        sql_types::{CaseRowId, END_OF_TIME, RevisionRowId},
    },
};

/// The cells are written once this many stacks are pending, which bounds the memory of an import.
const MAX_PENDING_STACKS: usize = 128;
/// Cells are loaded in blocks, so a small part of a run costs little, and a whole run few queries.
const REVISIONS_PER_BLOCK: i64 = 32;

/// Cells that have changed and are not written yet. They must be flushed before the commit.
pub struct PendingCells<'db> {
    db: &'db Connection,
    revisions: RevisionsById,
    stacks: HashMap<StackNo, PendingStack>,
}

#[derive(Default)]
struct PendingStack {
    /// These are the cells of the loaded blocks, whether or not they have changed.
    cells: StackCells,
    loaded_blocks: HashSet<i64>,
    changed: BTreeSet<RevisionRowId>,
    /// These cases got a result out of order, so their cells have to be derived again.
    out_of_order: BTreeSet<CaseRowId>,
}

impl<'db> PendingCells<'db> {
    pub fn new(db: &'db Connection) -> Self {
        Self {
            db,
            revisions: RevisionsById::default(),
            stacks: HashMap::new(),
        }
    }

    /// Adds a result, which must be stored already, to its cell.
    pub fn add(
        &mut self,
        stack: StackNo,
        revision: &RevisionRow,
        result: ResultSummary,
    ) -> Result<()> {
        let pending = self.stacks.entry(stack).or_default();
        let block = revision.id.0 / REVISIONS_PER_BLOCK;
        if pending.loaded_blocks.insert(block) {
            let first = block * REVISIONS_PER_BLOCK;
            let range = RevisionRowId(first)..=RevisionRowId(first + REVISIONS_PER_BLOCK - 1);
            cells::load_range(
                self.db,
                &mut self.revisions,
                stack,
                range,
                &mut pending.cells,
            )?;
        }

        pending.changed.insert(revision.id);
        let is_cell_right = cells::add_result(&mut pending.cells, revision, result);
        if !is_cell_right {
            pending.out_of_order.insert(revision.case_row_id);
        }
        Ok(())
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.stacks.len() >= MAX_PENDING_STACKS {
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the changed cells, and forgets all of them.
    pub fn flush(&mut self) -> Result<()> {
        let db = self.db;
        let revisions = &mut self.revisions;
        for (stack, mut pending) in self.stacks.drain() {
            for case in pending.out_of_order {
                let scope = CaseScope::Only(case);
                let derived = cells::derive_from_results(db, revisions, stack, scope, END_OF_TIME)?;
                pending.cells.extend(derived);
            }
            cells::save(db, stack, &pending.cells, &pending.changed)?;
        }
        Ok(())
    }
}
