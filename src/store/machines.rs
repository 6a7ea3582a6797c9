//! The table `machines`: which machines report to this database, and when each last did.

use chrono::{DateTime, Utc};
use rusqlite::Connection;

use super::{
    Error, Result, Store,
    sql_types::{RowExt, Timestamp},
};
use crate::model::limits;

pub struct MachineContact {
    pub name: String,
    pub last_contact: DateTime<Utc>,
}

impl Store {
    /// Records that the machine is alive now.
    pub fn record_heartbeat(&self, machine: &str) -> Result<()> {
        limits::check_name("machine", machine).map_err(Error::Invalid)?;
        self.write(|db| record_contact(db, machine, Utc::now()))?;
        Ok(())
    }

    /// Returns each machine's name and the time of its last contact, ordered by name.
    pub fn machines(&self) -> Result<Vec<MachineContact>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT name, heard FROM machines ORDER BY name")?;
            let machines = query.query_and_then([], |row| {
                Ok(MachineContact {
                    name: row.get("name")?,
                    last_contact: row.get_time("heard")?,
                })
            })?;
            machines.collect()
        })
    }
}

/// Adds the machine if it is new, and returns its row id. Its last contact never moves back.
pub fn record_contact(db: &Connection, machine: &str, time: DateTime<Utc>) -> Result<i64> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO machines (name, heard) VALUES (?, ?)
         ON CONFLICT DO UPDATE SET heard = max(heard, excluded.heard)
         RETURNING id",
    )?;
    Ok(upsert.query_one((machine, Timestamp(time)), |row| row.get("id"))?)
}
