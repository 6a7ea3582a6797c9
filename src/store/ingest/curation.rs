//! The marks and the device rules that a document carries.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension};

use crate::{
    analysis::Mark,
    model::{CaseMark, RunDeviceRule, RunId, StackNo},
    store::{Result, generation, values::At},
};

/// Returns how many of the marks are later than the stored ones, which they replace.
pub fn add_marks(db: &Connection, stack: StackNo, marks: &[CaseMark]) -> Result<usize> {
    let mut added = 0;
    for CaseMark {
        case,
        known,
        ticket,
        note,
        promised,
        updated,
    } in marks
    {
        let [ticket, note, promised] =
            [ticket, note, promised].map(|text| text.as_deref().and_then(Mark::field));
        db.prepare_cached("INSERT OR IGNORE INTO cases (name) VALUES (?)")?
            .execute([case])?;
        let mut keep_later = db.prepare_cached(
            "INSERT INTO marks (case_id, stack, known, ticket, note, promised, updated)
             VALUES ((SELECT id FROM cases WHERE name = ?1), ?2, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT DO UPDATE SET known = ?3, ticket = ?4, note = ?5, promised = ?6, updated = ?7
             WHERE updated < ?7",
        )?;
        added += keep_later.execute((case, stack, known, ticket, note, promised, At(*updated)))?;
    }
    if added > 0 {
        generation::touch_catalog(db)?;
    }
    Ok(added)
}

/// Returns how many of the rules are new. A rule about a run that is not stored has no effect.
pub fn add_device_rules(db: &Connection, rules: &[RunDeviceRule]) -> Result<usize> {
    let mut added = 0;
    // A merge that is repeated after a split is a rule of its own, so repeats are counted.
    let mut repeats: HashMap<_, u32> = HashMap::new();
    for rule in rules {
        let Some(stack) = stack_of(db, &rule.run)? else {
            continue;
        };
        let same_as = rule
            .same_as
            .as_ref()
            .map(|run| stack_of(db, run))
            .transpose()?
            .flatten();
        if rule.same_as.is_some() && same_as.is_none() {
            continue;
        }
        let wanted = repeats.entry((stack, same_as)).or_default();
        *wanted += 1;
        added += db.execute(
            "INSERT INTO device_rules (stack, same_as) SELECT ?1, ?2
             WHERE (SELECT count(*) FROM device_rules WHERE stack = ?1 AND same_as IS ?2) < ?3",
            (stack, same_as, *wanted),
        )?;
    }
    if added > 0 {
        generation::touch_catalog(db)?;
    }
    Ok(added)
}

fn stack_of(db: &Connection, run: &RunId) -> Result<Option<StackNo>> {
    let mut find = db.prepare_cached("SELECT stack FROM runs WHERE uid = ?")?;
    Ok(find.query_one([run], |row| row.get("stack")).optional()?)
}
