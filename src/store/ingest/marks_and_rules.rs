//! Stores the marks and the device rules that a run document carries.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, named_params};

use crate::{
    analysis::Mark,
    model::{CaseMark, RunDeviceRule, RunId, StackNo},
    store::{Result, generation, sql_types::Timestamp},
};

/// Stores each mark unless the stored one is at least as recent, and returns how many it stored.
pub fn add_marks(db: &Connection, stack: StackNo, marks: &[CaseMark]) -> Result<usize> {
    let mut added = 0;
    for mark in marks {
        added += add_mark_if_later(db, stack, mark)?;
    }

    if added > 0 {
        generation::note_catalog_changed(db)?;
    }
    Ok(added)
}

/// Returns the number of rows that changed, which is 0 or 1.
fn add_mark_if_later(db: &Connection, stack: StackNo, mark: &CaseMark) -> Result<usize> {
    // A mark may arrive before any result of its case.
    db.prepare_cached("INSERT OR IGNORE INTO cases (name) VALUES (?)")?
        .execute([&mark.case])?;

    let mut upsert = db.prepare_cached(
        "INSERT INTO marks (case_id, stack, known, ticket, note, promised, updated)
         VALUES (
             (SELECT id FROM cases WHERE name = :case),
             :stack, :known, :ticket, :note, :promised, :updated
         )
         ON CONFLICT DO UPDATE
         SET known = :known, ticket = :ticket, note = :note, promised = :promised,
             updated = :updated
         WHERE updated < :updated",
    )?;
    let trim_or_drop = |text: &Option<String>| text.as_deref().and_then(Mark::clean_field);
    let changed = upsert.execute(named_params! {
        ":case": mark.case,
        ":stack": stack,
        ":known": mark.known,
        ":ticket": trim_or_drop(&mark.ticket),
        ":note": trim_or_drop(&mark.note),
        ":promised": trim_or_drop(&mark.promised),
        ":updated": Timestamp(mark.updated),
    })?;
    Ok(changed)
}

/// A device rule as a row of `device_rules` holds it. Without `same_as`, it is a split.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RuleRow {
    stack: StackNo,
    same_as: Option<StackNo>,
}

/// Stores the rules that are new, and returns how many. A rule about a run that is not stored has
/// no effect.
pub fn add_device_rules(db: &Connection, rules: &[RunDeviceRule]) -> Result<usize> {
    let mut added = 0;
    // A merge that is repeated after a split is a rule of its own. So a rule is new if the document
    // has it more often than the database.
    let mut occurrences: HashMap<RuleRow, u32> = HashMap::new();
    for rule in rules {
        let Some(rule) = resolve_runs(db, rule)? else {
            continue;
        };
        let count = occurrences.entry(rule).or_default();
        *count += 1;

        added += db.execute(
            "INSERT INTO device_rules (stack, same_as)
             SELECT :stack, :same_as
             WHERE :count > (
                 SELECT count(*) FROM device_rules WHERE stack = :stack AND same_as IS :same_as
             )",
            named_params! { ":stack": rule.stack, ":same_as": rule.same_as, ":count": *count },
        )?;
    }

    if added > 0 {
        generation::note_catalog_changed(db)?;
    }
    Ok(added)
}

/// Replaces the runs that a rule names with their stacks. Returns `None` if a run is not stored.
fn resolve_runs(db: &Connection, rule: &RunDeviceRule) -> Result<Option<RuleRow>> {
    let Some(stack) = stack_of_run(db, &rule.run)? else {
        return Ok(None);
    };
    let same_as = match &rule.same_as {
        None => None,
        Some(other_run) => {
            let Some(other_stack) = stack_of_run(db, other_run)? else {
                return Ok(None);
            };
            Some(other_stack)
        }
    };
    Ok(Some(RuleRow { stack, same_as }))
}

fn stack_of_run(db: &Connection, run: &RunId) -> Result<Option<StackNo>> {
    let mut query = db.prepare_cached("SELECT stack FROM runs WHERE uid = ?")?;
    Ok(query.query_one([run], |row| row.get("stack")).optional()?)
}
