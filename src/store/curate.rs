//! What people add to the history: exclusions, marks and device rules.

use super::{Error, Result, RunSummary, Store, cells, generation, values::At};
use crate::{
    analysis::{DeviceRule, Fault, Mark},
    model::limits,
};

impl Store {
    /// With a reason the run stops counting; with `None` it counts again. Its results stay.
    pub fn exclude(&self, run: &RunSummary, reason: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.execute("UPDATE runs SET excluded = ? WHERE id = ?", (reason, run.no))?;
            cells::rebuild(db, run.stack_no)
        })
    }

    /// Takes the place of the fault's earlier marks. A blank one removes them.
    pub fn mark(&self, fault: &Fault, mark: &Mark) -> Result<()> {
        let Mark { stack, known, ticket, note, promised, updated } = mark;
        if [ticket, note, promised].into_iter().flatten().any(|text| text.len() > limits::LINE) {
            let limit = limits::describe(limits::LINE);
            return Err(Error::Invalid(format!(
                "a ticket, a note or a version may be at most {limit}"
            )));
        }
        self.write(|db| {
            let case: i64 =
                db.query_one("SELECT id FROM cases WHERE name = ?", [fault.case()], |row| {
                    row.get(0)
                })?;
            for bad in &fault.bad {
                db.execute(
                    "DELETE FROM marks WHERE case_id = ? AND stack = ?",
                    (case, bad.column.no),
                )?;
            }
            if !mark.is_blank() {
                let values = (case, stack, known, ticket, note, promised, At(*updated));
                db.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
            }
            generation::touch_catalog(db)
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
