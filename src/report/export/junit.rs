//! JUnit XML, for CI systems: a suite for each stack.

use std::io::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{
    analysis::{Cell, queries::matrix::Matrix},
    model::Status,
};

pub fn write(matrix: &Matrix, out: impl Write) -> Result<()> {
    let mut report = Report::new("clmatrix");
    for (index, (lineage, column)) in matrix.columns().enumerate() {
        let name = format!("{}: {}", lineage.name(), lineage.label(column));
        let mut suite = TestSuite::new(&name);
        suite.set_timestamp(column.last_seen);
        suite.add_properties([
            ("device", column.stack.device_name.trim()),
            ("driver", column.stack.driver()),
        ]);
        suite.add_test_cases(
            matrix
                .rows
                .iter()
                .filter_map(|row| row.spots[index])
                .map(|spot| {
                    let mut case = TestCase::new(spot.cell.case.as_str(), status(spot.cell));
                    case.set_classname(&name);
                    case
                }),
        );
        report.add_test_suite(suite);
    }
    Ok(report.serialize(out)?)
}

fn status(cell: &Cell) -> TestCaseStatus {
    let shown = cell.shown().status;
    let mut status = match shown {
        Status::Pass => return TestCaseStatus::success(),
        Status::Skip => TestCaseStatus::skipped(),
        Status::Blocked => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Fail | Status::Hang | Status::Crash => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
    };
    status
        .set_type(cell.look())
        .set_message(cell.message.as_deref().unwrap_or(shown.into()));
    status
}
