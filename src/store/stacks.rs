//! Looks up the rows of `stacks`, each of which holds a stack's identity as JSON.

use rusqlite::{Connection, OptionalExtension};

use super::{
    Result, Store,
    sql_types::{Json, RowExt},
};
use crate::model::{Stack, StackNo};

/// One row of `stacks`.
pub struct StackRow {
    /// The stack has only the fields of its identity, and its driver's name.
    pub stack: Stack,
    pub is_reference: bool,
}

/// What finds a row of `stacks`. Reference results have rows of their own.
pub struct StackKey {
    pub identity: Stack,
    pub is_reference: bool,
}

impl Store {
    /// Returns the stack's number, if one of the user's own runs has been on it.
    pub fn find_stack(&self, stack: &Stack) -> Result<Option<StackNo>> {
        let key = StackKey {
            identity: stack.identity(),
            is_reference: false,
        };
        self.read(|db| find(db, &key))
    }
}

pub fn find(db: &Connection, key: &StackKey) -> Result<Option<StackNo>> {
    let mut query = db.prepare_cached("SELECT id FROM stacks WHERE stack = ? AND reference = ?")?;
    let stack_no = query.query_one((Json(&key.identity), key.is_reference), |row| row.get("id"));
    Ok(stack_no.optional()?)
}

pub fn load(db: &Connection, stack_no: StackNo) -> Result<StackRow> {
    let mut query =
        db.prepare_cached("SELECT stack, driver_name, reference FROM stacks WHERE id = ?")?;
    let stack_row = query.query_one([stack_no], |row| {
        Ok(StackRow {
            stack: Stack {
                driver_name: row.get("driver_name")?,
                ..row.get_json("stack")?
            },
            is_reference: row.get("reference")?,
        })
    })?;
    Ok(stack_row)
}
