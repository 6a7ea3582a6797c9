//! Lets the statements that handle every cell or every result use names without being slow.
//!
//! rusqlite searches for a column's or a parameter's name each time it is used. The helpers here
//! search once for each statement. All other SQL uses `row.get("name")` and `named_params!`
//! directly.

use rusqlite::{BindIndex, CachedStatement, Connection, Result, ToSql};

/// Declares a struct that holds the position of each of these columns in a statement's rows.
///
/// `Name::of(&statement)` looks the positions up, and `row.get(columns.status)` then reads the
/// column that is named `status`.
macro_rules! column_indexes {
    ($visibility:vis struct $name:ident { $($column:ident),* $(,)? }) => {
        $visibility struct $name {
            $($column: usize,)*
        }

        impl $name {
            $visibility fn of(statement: &rusqlite::Statement) -> rusqlite::Result<Self> {
                Ok(Self {
                    $($column: statement.column_index(stringify!($column))?,)*
                })
            }
        }
    };
}
pub(super) use column_indexes;

/// A statement with named parameters that is executed for many rows.
pub struct BulkStatement<'db> {
    statement: CachedStatement<'db>,
    /// The first execution fills this with the position of each parameter that it is given.
    parameter_indexes: Vec<usize>,
}

impl<'db> BulkStatement<'db> {
    pub fn prepare(db: &'db Connection, sql: &str) -> Result<Self> {
        Ok(Self {
            statement: db.prepare_cached(sql)?,
            parameter_indexes: Vec::new(),
        })
    }

    /// Returns how many rows were changed. Every call must list the same names in the same order,
    /// so execute each statement from one place.
    pub fn execute(&mut self, parameters: &[(&str, &dyn ToSql)]) -> Result<usize> {
        if self.parameter_indexes.is_empty() {
            self.parameter_indexes = parameters
                .iter()
                .map(|(name, _)| name.idx(&self.statement))
                .collect::<Result<_>>()?;
        }

        for (index, (_, value)) in self.parameter_indexes.iter().zip(parameters) {
            self.statement.raw_bind_parameter(*index, value)?;
        }
        self.statement.raw_execute()
    }
}
