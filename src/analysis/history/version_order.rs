//! Orders the stacks of a lineage by the version of the driver, then of the SDK, then of the OS.

use std::{cmp::Ordering, sync::Arc};

use itertools::Itertools;

use crate::analysis::Column;

/// If driver 2 fails today and driver 1 passes tomorrow, the order is still 1, 2. So the rollback is
/// no fix, and driver 2 has a regression. The time first seen decides only where versions have no
/// order, as between `zebra` and `apple`.
pub fn in_version_order(mut columns: Vec<Arc<Column>>) -> Vec<Arc<Column>> {
    columns.sort_by_cached_key(|column| {
        let names = [column.stack.driver().to_owned(), column.os_description()];
        (column.first_seen, names, column.no)
    });

    let has_order_with_first = |column: &Arc<Column>| driver_order(column, &columns[0]).is_some();
    if !columns.iter().all(has_order_with_first) {
        return sorted_topologically(&columns);
    }

    // The slow sort then only has to order the stacks of each driver.
    columns.sort_by(|a, b| driver_order(a, b).unwrap_or(Ordering::Equal));
    columns
        .chunk_by(|a, b| driver_order(a, b) == Some(Ordering::Equal))
        .flat_map(sorted_topologically)
        .collect()
}

fn driver_order(a: &Column, b: &Column) -> Option<Ordering> {
    a.parsed_stack.driver.compare(&b.parsed_stack.driver)
}

/// A plain sort needs an order between any two. Where there is none, this keeps the given one.
fn sorted_topologically(columns: &[Arc<Column>]) -> Vec<Arc<Column>> {
    struct Unplaced<'a> {
        column: &'a Arc<Column>,
        /// Counts the older versions that have to be placed first.
        waits_for: usize,
    }

    let mut unplaced = Vec::new();
    for column in columns {
        let older = columns.iter().filter(|other| other.is_older_than(column));
        let waits_for = older.count();
        unplaced.push(Unplaced { column, waits_for });
    }

    let mut ordered = Vec::new();
    while let Some(index) = unplaced.iter().position_min_by_key(|next| next.waits_for) {
        let placed = unplaced.remove(index).column;
        for other in &mut unplaced {
            if placed.is_older_than(other.column) {
                other.waits_for -= 1;
            }
        }
        ordered.push(Arc::clone(placed));
    }
    ordered
}
