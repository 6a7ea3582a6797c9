//! Tests which stacks and revisions are compared with each other.

use super::*;
use crate::analysis::queries::{
    fault_groups,
    matrix::{Matrix, MatrixFilter},
};

#[test]
fn only_stacks_of_one_lineage_are_compared() {
    let changes: [fn(&mut Stack); 5] = [
        |stack| stack.device_name = "Another".into(),
        |stack| stack.os = "Windows 11".into(),
        |stack| stack.bits = Some(32),
        |stack| stack.label = Some("hot".into()),
        |stack| stack.env = [("A".into(), "1".into())].into(),
    ];
    for change in changes {
        let mut other = stack("2");
        change(&mut other);
        let history = history([
            column(0, stack("1"), cells_of_one_case(&results("P", 0))),
            column(1, other, cells_of_one_case(&results("F", 1))),
        ]);

        assert_eq!(history.lineages.len(), 2);
        assert!(!history.faults().any(|(_, fault)| fault.is_regression()));
    }
}

#[test]
fn an_edit_that_was_taken_back_neither_hides_a_fault_nor_takes_its_ticket() {
    let on_driver_1 = vec![
        cell("a", "real", &results("C", 0)),
        cell("a", "typo", &results("F", 1)),
        cell("a", "tried", &results("P", 2)),
    ];
    let on_driver_2 = vec![cell("a", "real", &results("P", 3))];
    let history = history([
        column(0, stack("1"), on_driver_1),
        column(1, stack("2"), on_driver_2),
    ]);

    let matrix = Matrix::new(&history, &MatrixFilter::default());
    let entries = matrix.rows[0].cells.iter();
    let words = entries.map(|entry| entry.cell.status_word()).collect_vec();
    assert_eq!(words, ["crash", "pass"]);

    let history = with_mark(history, Mark::blank(StackNo(0), DateTime::UNIX_EPOCH));
    let groups = fault_groups::group(history.faults());
    let is_marked_by_revision = groups
        .iter()
        .map(|group| group.first())
        .map(|fault| (fault.revision().as_str(), history.mark_of(fault).is_some()))
        .collect_vec();
    assert_eq!(is_marked_by_revision, [("real", true), ("typo", false)]);
}
