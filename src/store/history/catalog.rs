//! Loads the part of the history that is not results: the cases' descriptions, marks and rules.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rusqlite::Connection;

use crate::{
    analysis::{Catalog, Column, DeviceRule, Mark},
    model::{CaseId, CaseInfo, StackNo},
    store::{Result, sql_types::RowExt, stacks},
};

pub fn load(db: &Connection) -> Result<Catalog> {
    let marks = load_marks(db)?;
    Ok(Catalog {
        cases: load_case_infos(db)?,
        marked_stacks: load_marked_stacks(db, &marks)?,
        marks,
        device_rules: load_device_rules(db)?,
    })
}

/// Loads each case's description. The rows come oldest first, so that of the latest run is kept.
fn load_case_infos(db: &Connection) -> Result<BTreeMap<CaseId, CaseInfo>> {
    let mut query = db.prepare(
        "SELECT cases.name, sources.info
         FROM sources
         JOIN revisions ON revisions.id = sources.revision
         JOIN cases ON cases.id = revisions.case_id
         ORDER BY sources.started",
    )?;
    let infos = query.query_and_then([], |row| Ok((row.get("name")?, row.get_json("info")?)))?;
    infos.collect()
}

/// Loads the marks, without the blank ones that stand for removed marks.
fn load_marks(db: &Connection) -> Result<HashMap<CaseId, Vec<Mark>>> {
    let mut query = db.prepare(
        "SELECT cases.name AS case_name, stack, known, ticket, note, promised, updated
         FROM marks
         JOIN cases ON cases.id = marks.case_id
         WHERE known OR coalesce(ticket, note, promised) IS NOT NULL",
    )?;

    let mut marks: HashMap<CaseId, Vec<Mark>> = HashMap::new();
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let mark = Mark {
            stack: row.get("stack")?,
            known: row.get("known")?,
            ticket: row.get("ticket")?,
            note: row.get("note")?,
            promised: row.get("promised")?,
            updated: row.get_time("updated")?,
        };
        marks.entry(row.get("case_name")?).or_default().push(mark);
    }
    Ok(marks)
}

fn load_marked_stacks(
    db: &Connection,
    marks: &HashMap<CaseId, Vec<Mark>>,
) -> Result<HashMap<StackNo, Column>> {
    let mut columns = HashMap::new();
    for no in marks.values().flatten().map(|mark| mark.stack).unique() {
        let stored = stacks::load(db, no)?;
        let mut column = Column::new(no, stored.stack, Default::default(), Vec::new());
        column.is_reference = stored.is_reference;
        columns.insert(no, column);
    }
    Ok(columns)
}

/// Loads the device rules, oldest first.
fn load_device_rules(db: &Connection) -> Result<Vec<DeviceRule>> {
    let mut query = db.prepare("SELECT stack, same_as FROM device_rules ORDER BY id")?;
    let rules = query.query_and_then([], |row| {
        let stack = row.get("stack")?;
        match row.get("same_as")? {
            Some(into) => Ok(DeviceRule::Merge { stack, into }),
            None => Ok(DeviceRule::Split(stack)),
        }
    })?;
    rules.collect()
}
