//! Exports JUnit XML for CI systems, with a test suite for each stack.

use std::io::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{
    analysis::{Cell, LineageColumn, queries::matrix::Matrix},
    model::Status,
};

pub fn write(matrix: &Matrix, out: impl Write) -> Result<()> {
    let mut report = Report::new("clmatrix");

    for (column_index, LineageColumn { lineage, column }) in matrix.columns().enumerate() {
        let suite_name = format!("{}: {}", lineage.name(), lineage.column_label(column));
        let mut suite = TestSuite::new(&suite_name);
        suite.set_timestamp(column.last_seen);
        suite.add_properties([
            ("device", column.stack.device_name.trim()),
            ("driver", column.stack.driver()),
        ]);

        for row in &matrix.rows {
            if let Some(matrix_cell) = row.entries[column_index] {
                suite.add_test_case(test_case(matrix_cell.cell, &suite_name));
            }
        }
        report.add_test_suite(suite);
    }

    Ok(report.serialize(out)?)
}

fn test_case(cell: &Cell, suite_name: &str) -> TestCase {
    let mut test_case = TestCase::new(cell.case.as_str(), junit_status(cell));
    test_case.set_classname(suite_name);
    test_case
}

fn junit_status(cell: &Cell) -> TestCaseStatus {
    let status = cell.shown_result().status;
    let mut junit_status = match status {
        Status::Pass => return TestCaseStatus::success(),
        Status::Skip => TestCaseStatus::skipped(),
        Status::Blocked => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Fail | Status::Hang | Status::Crash => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
    };

    let message = cell.message.as_deref().unwrap_or(status.into());
    junit_status
        .set_type(cell.status_word())
        .set_message(message);
    junit_status
}
