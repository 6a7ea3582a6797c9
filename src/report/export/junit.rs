//! Exports JUnit XML for CI systems, with a test suite for each stack. It is written as it is made.

use std::io::{self, Write};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::{
    analysis::{
        LineageColumn, StackNames, Tally,
        queries::matrix::{Matrix, MatrixCell},
    },
    model::Status,
    text::valid_in_xml,
};

const INDENT: usize = 4;

pub fn write(matrix: &Matrix, out: impl Write) -> io::Result<()> {
    let names = StackNames::with(matrix.columns(), LineageColumn::export_name);
    let all_cells = matrix.rows.iter().flat_map(|row| &row.cells);

    let mut xml = Writer::new_with_indent(out, b' ', INDENT);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attribute(("name", "clmatrix"))
        .with_attributes(borrowed(&counts(all_cells)))
        .write_inner_content(|xml| {
            for (stack, cells) in matrix.columns().zip(matrix.cells_by_column()) {
                write_suite(xml, stack, &valid_in_xml(names.of(stack.column)), &cells)?;
            }
            Ok(())
        })?;
    writeln!(xml.into_inner())
}

fn write_suite(
    xml: &mut Writer<impl Write>,
    LineageColumn { column, .. }: LineageColumn,
    name: &str,
    cells: &[&MatrixCell],
) -> io::Result<()> {
    let properties = [
        ("device", valid_in_xml(column.stack.device_name.trim())),
        ("driver", valid_in_xml(column.stack.driver())),
        ("reference", column.is_reference.to_string()),
    ];
    let timestamp = column.last_seen.format("%Y-%m-%dT%H:%M:%S%.3f%:z");

    xml.create_element("testsuite")
        .with_attribute(("name", name))
        .with_attributes(borrowed(&counts(cells.iter().copied())))
        .with_attribute(("timestamp", timestamp.to_string().as_str()))
        .write_inner_content(|xml| {
            xml.create_element("properties")
                .write_inner_content(|xml| {
                    for (name, value) in borrowed(&properties) {
                        let attributes = [("name", name), ("value", value)];
                        xml.create_element("property")
                            .with_attributes(attributes)
                            .write_empty()?;
                    }
                    Ok(())
                })?;
            cells
                .iter()
                .try_for_each(|cell| write_test(xml, cell, name))
        })?;
    Ok(())
}

fn write_test(xml: &mut Writer<impl Write>, entry: &MatrixCell, suite: &str) -> io::Result<()> {
    let cell = entry.cell;
    let word = cell.status_word();
    let element = match word.parse() {
        Ok(Status::Pass) => None,
        Ok(Status::Skip) => Some("skipped"),
        Ok(Status::Blocked) => Some("error"),
        // A flaky cell is no pass, whichever way its last run went.
        Ok(Status::Fail | Status::Hang | Status::Crash) | Err(_) => Some("failure"),
    };

    let name = valid_in_xml(cell.case.as_str());
    let test = xml
        .create_element("testcase")
        .with_attributes([("name", name.as_str()), ("classname", suite)]);
    if element.is_none() && !entry.is_outdated {
        return test.write_empty().map(drop);
    }
    test.write_inner_content(|xml| {
        if let Some(element) = element {
            let message = valid_in_xml(cell.message.as_deref().unwrap_or(word));
            let attributes = [("message", message.as_str()), ("type", word)];
            xml.create_element(element)
                .with_attributes(attributes)
                .write_empty()?;
        }
        if entry.is_outdated {
            let remark = BytesText::new("This stack has run only an older revision of the case.");
            xml.create_element("system-out")
                .write_text_content(remark)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn counts<'a>(cells: impl Iterator<Item = &'a MatrixCell<'a>>) -> [(&'static str, String); 4] {
    let tally = Tally::of_cells(cells.map(|entry| entry.cell));
    let counts = [
        ("tests", tally.total()),
        ("skipped", tally.skip),
        ("errors", tally.blocked),
        ("failures", tally.failures() + tally.flaky),
    ];
    counts.map(|(name, count)| (name, count.to_string()))
}

fn borrowed<'a>(attributes: &'a [(&str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes
        .iter()
        .map(|(name, value)| (*name, value.as_str()))
}
