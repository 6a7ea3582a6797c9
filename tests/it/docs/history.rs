//! Turns a table of invented results into run documents.
//!
//! A table is a history if its last column is headed `invented results`. Its rows are in the order
//! of time, and each result is a run of its own. The other columns are these:
//!
//! | column | holds |
//! |---|---|
//! | `driver`, `SDK`, `OS`, `label` | That part of the stack |
//! | `conditions` | `X=1`, `stack limit 8 MiB`, `libclc A`, `none` or `not recorded` |
//! | `case`, `revision`, `message` | That part of the result |
//! | `build time` | Seconds, as in `0.2 s` |

use chrono::{DateTime, TimeDelta};
use serde_json::{Value, json};

/// Returns the run documents of a Markdown table, one on each line.
pub fn run_documents(table: &str) -> String {
    let mut rows = table.lines().map(cells);
    let headings = rows.next().unwrap();
    let rows_after_the_rule = rows.skip(1);

    let mut documents = String::new();
    let mut started = DateTime::parse_from_rfc3339("2026-03-01T10:00:00Z").unwrap();
    for row in rows_after_the_rule {
        let (results, settings) = row.split_last().unwrap();
        let mut run = plain_run();
        for (heading, cell) in headings.iter().zip(settings) {
            if !cell.is_empty() {
                apply_cell(&mut run, heading, cell);
            }
        }

        for status in statuses(results) {
            started += TimeDelta::hours(1);
            run["id"] = json!(format!("run-{}", started.timestamp()));
            run["started"] = json!(started.to_rfc3339());
            run["results"][0]["status"] = json!(status);
            documents += &format!("{run}\n");
        }
    }
    documents
}

fn cells(row: &str) -> Vec<&str> {
    row.trim_matches('|')
        .split('|')
        .map(|cell| cell.trim().trim_matches('`'))
        .collect()
}

/// Spells `pass, 2 × fail` out as `pass`, `fail`, `fail`.
fn statuses(results: &str) -> Vec<&str> {
    let mut statuses = Vec::new();
    for part in results.split(", ") {
        let (count, status) = part.split_once(" × ").unwrap_or(("1", part));
        statuses.extend(vec![status; count.parse().unwrap()]);
    }
    statuses
}

fn plain_run() -> Value {
    json!({
        "format": 1,
        "machine": "bench-1",
        "stack": {
            "platform_name": "Acme",
            "platform_version": "OpenCL 3.0",
            "device_name": "Acme GPU",
            "device_version": "OpenCL 3.0",
            "os": "Debian 12"
        },
        "results": [{ "case": "blur", "revision": "1" }]
    })
}

fn apply_cell(run: &mut Value, heading: &str, cell: &str) {
    match heading {
        "driver" => run["stack"]["driver_version"] = json!(cell),
        "SDK" => run["stack"]["sdk"] = json!(cell),
        "OS" => run["stack"]["os"] = json!(cell),
        "label" => run["stack"]["label"] = json!(cell),
        "conditions" => run["stack"]["conditions"] = conditions(cell),
        "case" | "revision" | "message" => run["results"][0][heading] = json!(cell),
        "build time" => {
            let seconds: f64 = cell.trim_end_matches(" s").parse().unwrap();
            run["results"][0]["build_seconds"] = json!(seconds);
        }
        _ => panic!("a history has no column `{heading}`"),
    }
}

fn conditions(cell: &str) -> Value {
    if let Some((name, value)) = cell.split_once('=') {
        return json!({ "variables": { name: value } });
    }

    let words: Vec<&str> = cell.split(' ').collect();
    match words[..] {
        ["not", "recorded"] => Value::Null,
        ["none"] => json!({}),
        ["stack", "limit", mebibytes, "MiB"] => {
            let bytes = mebibytes.parse::<u64>().unwrap() * 1024 * 1024;
            json!({ "limits": { "stack": bytes } })
        }
        [file, fingerprint] => json!({ "files": { file: fingerprint } }),
        _ => panic!("`{cell}` names no conditions"),
    }
}
