//! The table `logs`, which holds each distinct log once, compressed.

use rusqlite::{Connection, OptionalExtension};

use super::{
    Result,
    sql_types::{compress, content_hash, decompress},
};
use crate::model::limits;

/// Returns the row id of a log, if there is a log. One that is too long loses its middle.
pub fn find_or_insert(db: &Connection, log: Option<&str>) -> Result<Option<i64>> {
    let Some(log) = log else {
        return Ok(None);
    };
    let text = limits::clip_log(log.as_bytes());
    let hash = content_hash(text.as_bytes());

    let mut query = db.prepare_cached("SELECT id FROM logs WHERE hash = ?")?;
    if let Some(id) = query.query_one([hash], |row| row.get("id")).optional()? {
        return Ok(Some(id));
    }

    let mut insert = db.prepare_cached("INSERT INTO logs (hash, text) VALUES (?, ?)")?;
    let id = insert.insert((hash, compress(text.as_bytes())?))?;
    Ok(Some(id))
}

/// Returns the log with this row id, if there is an id.
pub fn load(db: &Connection, id: Option<i64>) -> Result<Option<String>> {
    let Some(id) = id else {
        return Ok(None);
    };
    let mut query = db.prepare_cached("SELECT text FROM logs WHERE id = ?")?;
    let compressed: Vec<u8> = query.query_one([id], |row| row.get("text"))?;

    let text = decompress(&compressed)?;
    Ok(Some(String::from_utf8_lossy(&text).into_owned()))
}
