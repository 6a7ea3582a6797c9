//! The table `device_rules`: the merges and splits of devices that users have asked for.

use super::{Result, Store, generation};
use crate::analysis::DeviceRule;

impl Store {
    pub fn add_device_rule(&self, rule: DeviceRule) -> Result<()> {
        let (stack, same_as) = match rule {
            DeviceRule::Merge { stack, into } => (stack, Some(into)),
            DeviceRule::Split(stack) => (stack, None),
        };
        self.write(|db| {
            db.execute(
                "INSERT INTO device_rules (stack, same_as) VALUES (?, ?)",
                (stack, same_as),
            )?;
            generation::note_catalog_changed(db)
        })
    }

    /// Removes the latest rule, and returns whether there was one.
    pub fn undo_device_rule(&self) -> Result<bool> {
        self.write(|db| {
            let removed = db.execute(
                "DELETE FROM device_rules WHERE id = (SELECT max(id) FROM device_rules)",
                [],
            )?;
            generation::note_catalog_changed(db)?;
            Ok(removed > 0)
        })
    }
}
