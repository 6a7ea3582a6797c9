//! What people add to the history: exclusions, marks and device rules.

use std::collections::HashMap;

use rusqlite::Connection;

use super::{Error, Result, RunSummary, Store, cells, generation, values::At};
use crate::{
    analysis::{DeviceRule, Fault, Mark},
    model::{CaseId, CaseMark, StackNo},
};

impl Store {
    /// With a reason the run stops counting; with `None` it counts again. Its results stay.
    pub fn exclude(&self, run: &RunSummary, reason: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.execute(
                "UPDATE runs SET excluded = ? WHERE id = ?",
                (reason, run.no),
            )?;
            cells::rebuild(db, run.stack_no)
        })
    }

    /// Takes the place of the fault's earlier marks. A blank one removes them.
    pub fn mark(&self, fault: &Fault, mark: &Mark) -> Result<()> {
        let new = for_case(fault.case(), mark.clone());
        new.validate().map_err(Error::Invalid)?;
        // A blank row stays where a mark was removed, so that an older export cannot bring it back.
        let blank = for_case(fault.case(), Mark::blank(mark.stack, mark.updated));
        self.write(|db| {
            for bad in &fault.bad {
                if mark.is_blank() || has_mark(db, fault.case(), bad.column.no)? {
                    replace_mark(db, bad.column.no, &blank)?;
                }
            }
            replace_mark(db, mark.stack, &new)?;
            generation::touch_catalog(db)
        })
    }

    /// All marks, with the blank ones that stand for removed marks.
    pub fn marks(&self) -> Result<HashMap<StackNo, HashMap<CaseId, CaseMark>>> {
        self.read(|db| {
            let mut all = db.prepare(
                "SELECT stack, c.name, known, ticket, note, promised, updated
                 FROM marks JOIN cases c ON c.id = case_id",
            )?;
            let mut marks: HashMap<_, HashMap<_, _>> = HashMap::new();
            for row in all.query_map([], |row| row.try_into())? {
                let (stack, case, known, ticket, note, promised, At(updated)) = row?;
                let mark = CaseMark {
                    case,
                    known,
                    ticket,
                    note,
                    promised,
                    updated,
                };
                marks
                    .entry(stack)
                    .or_default()
                    .insert(mark.case.clone(), mark);
            }
            Ok(marks)
        })
    }

    pub fn add_device_rule(&self, rule: DeviceRule) -> Result<()> {
        let values = match rule {
            DeviceRule::Merge(stack, same_as) => (stack, Some(same_as)),
            DeviceRule::Split(stack) => (stack, None),
        };
        self.write(|db| {
            db.execute("INSERT INTO device_rules VALUES (NULL, ?, ?)", values)?;
            generation::touch_catalog(db)
        })
    }

    /// Whether there was one.
    pub fn undo_device_rule(&self) -> Result<bool> {
        self.write(|db| {
            let removed = db.execute(
                "DELETE FROM device_rules WHERE id = (SELECT max(id) FROM device_rules)",
                [],
            )?;
            generation::touch_catalog(db).map(|()| removed > 0)
        })
    }
}

fn for_case(case: &CaseId, mark: Mark) -> CaseMark {
    let Mark {
        known,
        ticket,
        note,
        promised,
        updated,
        ..
    } = mark;
    CaseMark {
        case: case.clone(),
        known,
        ticket,
        note,
        promised,
        updated,
    }
}

fn has_mark(db: &Connection, case: &CaseId, stack: StackNo) -> Result<bool> {
    let mut find = db.prepare_cached(
        "SELECT 1 FROM marks JOIN cases c ON c.id = case_id WHERE c.name = ? AND stack = ?",
    )?;
    Ok(find.exists((case, stack))?)
}

/// The new mark is dated after the old one, even if that came from a clock that is ahead.
fn replace_mark(db: &Connection, stack: StackNo, mark: &CaseMark) -> Result<()> {
    let CaseMark {
        case,
        known,
        ticket,
        note,
        promised,
        updated,
    } = mark;
    db.execute(
        "INSERT INTO marks (case_id, stack, known, ticket, note, promised, updated)
         VALUES ((SELECT id FROM cases WHERE name = ?1), ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT DO UPDATE
         SET known = ?3, ticket = ?4, note = ?5, promised = ?6, updated = max(?7, updated + 1)",
        (case, stack, known, ticket, note, promised, At(*updated)),
    )?;
    Ok(())
}
