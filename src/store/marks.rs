//! The table `marks`: what people note on a fault, such as a ticket or that it is known.
//!
//! A mark that is removed leaves a blank row behind, so that importing an older export cannot bring
//! it back.

use std::collections::HashMap;

use chrono::TimeDelta;
use itertools::Itertools;
use rusqlite::{Connection, named_params};

use super::{
    Error, Result, Store, generation,
    sql_types::{RowExt, Timestamp},
};
use crate::{
    analysis::{Fault, History, Mark},
    model::{CaseId, CaseMark, StackNo},
};

impl Store {
    /// Stores a mark in place of the one that the fault shows. A blank mark removes all its marks.
    ///
    /// A fault that has grown together from two keeps its hidden mark, in case it splits again.
    pub fn set_mark(&self, history: &History, fault: &Fault, mark: &Mark) -> Result<()> {
        let mut stacks = vec![mark.stack];
        let mut new_mark = to_case_mark(fault.case(), mark.clone());
        new_mark.validate().map_err(Error::Invalid)?;
        if let Some(shown) = history.mark_of(fault) {
            new_mark.updated = mark.updated.max(shown.updated + TimeDelta::microseconds(1));
            if fault.fails_on(shown.stack) {
                stacks = vec![shown.stack];
            }
        }
        if mark.is_blank() {
            stacks.extend(fault.bad.iter().map(|bad| bad.column.no));
            stacks.extend(history.marks_of(fault).map(|earlier| earlier.stack));
        }

        self.write(|db| {
            for stack in stacks.into_iter().unique() {
                replace_mark(db, stack, &new_mark)?;
            }
            generation::note_catalog_changed(db)
        })
    }

    /// Returns all marks by stack and case, including the blank ones that stand for removed marks.
    pub fn marks(&self) -> Result<HashMap<StackNo, HashMap<CaseId, CaseMark>>> {
        self.read(|db| {
            let mut query = db.prepare(
                "SELECT stack, cases.name AS case_name, known, ticket, note, promised, updated
                 FROM marks
                 JOIN cases ON cases.id = marks.case_id",
            )?;

            let mut marks: HashMap<StackNo, HashMap<CaseId, CaseMark>> = HashMap::new();
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let mark = CaseMark {
                    case: row.get("case_name")?,
                    known: row.get("known")?,
                    ticket: row.get("ticket")?,
                    note: row.get("note")?,
                    promised: row.get("promised")?,
                    updated: row.get_time("updated")?,
                };
                let marks_of_stack = marks.entry(row.get("stack")?).or_default();
                marks_of_stack.insert(mark.case.clone(), mark);
            }
            Ok(marks)
        })
    }
}

pub fn to_case_mark(case: &CaseId, mark: Mark) -> CaseMark {
    CaseMark {
        case: case.clone(),
        known: mark.known,
        ticket: mark.ticket,
        note: mark.note,
        promised: mark.promised,
        updated: mark.updated,
    }
}

/// Dates the new mark after the old one, even if that came from a clock that is ahead.
fn replace_mark(db: &Connection, stack: StackNo, mark: &CaseMark) -> Result<()> {
    db.execute(
        "INSERT INTO marks (case_id, stack, known, ticket, note, promised, updated)
         VALUES (
             (SELECT id FROM cases WHERE name = :case),
             :stack, :known, :ticket, :note, :promised, :updated
         )
         ON CONFLICT DO UPDATE
         SET known = :known, ticket = :ticket, note = :note, promised = :promised,
             updated = max(:updated, updated + 1)",
        named_params! {
            ":case": mark.case,
            ":stack": stack,
            ":known": mark.known,
            ":ticket": mark.ticket,
            ":note": mark.note,
            ":promised": mark.promised,
            ":updated": Timestamp(mark.updated),
        },
    )?;
    Ok(())
}
