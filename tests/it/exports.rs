//! Tests exports of an invented history, whose device name tries to become code in each format.

use assert_cmd::Command;

use crate::{sample_runs::*, support::*};

const DEVICE: &str = "=1+1 <script>\"*/ ??/";

/// Exports the history to the file `out.h` of a new sandbox.
fn sandbox_with_export(format: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(&three_versions().map(|mut run| {
        run["stack"]["device_name"] = DEVICE.into();
        run
    }));
    sandbox.stdout(&["export", "--format", format, "--out", "out.h"]);
    sandbox
}

fn export(format: &str) -> String {
    sandbox_with_export(format).read("out.h")
}

#[test]
fn no_csv_cell_is_a_formula() {
    let text = export("csv");
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        (rows.len(), &rows[0][3]),
        (9, format!("'{DEVICE}").as_str())
    );
    assert_has(export("matrix-csv"), "link/a,,pass,fail,pass");
}

#[test]
fn summaries_list_the_regressions_and_keep_markup_as_text() {
    for (format, part) in [
        ("junit", r#"<failure message="Link failed" type="fail"/>"#),
        ("markdown", "broken by driver 575.1, fixed by driver 580.1"),
        ("html", "broken by driver 575.1, fixed by driver 580.1"),
    ] {
        let text = export(format);
        assert_has(&text, part);
        assert!(
            !text.contains("<script>") && !text.contains("src=") && !text.contains("href="),
            "{format}"
        );
    }
}

#[test]
fn the_blocklist_header_compiles_and_knows_its_ranges() {
    let entries: Vec<_> = serde_json::from_str(&export("blocklist")).unwrap();
    assert_eq!(
        sorted_fields(
            &entries,
            &["/case", "/first_bad/driver", "/fixed_in/driver"]
        ),
        ["link/a 575.1 580.1", "printf/b 580.1 -"]
    );

    let sandbox = sandbox_with_export("blocklist-c");
    let program = "#include <stdio.h>\n#include \"out.h\"\nint main(int n, char **v) {\n\
        for (int i = 2; i < n; i++) printf(\"%d\", clmatrix_lookup(\"link/a\", \"NVIDIA CUDA\", \"\", v[1], v[i]));\n}";
    let flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-o"];
    Command::new("cc")
        .args(flags)
        .arg(sandbox.path("ask"))
        .arg(sandbox.write("ask.c", program))
        .assert()
        .success();

    // The program prints a digit for each version: 0 is not listed, 1 presumed and 2 seen failing.
    Command::new(sandbox.path("ask"))
        .args([DEVICE, "570.1", "575.1 ", "575.10", "580.1", "1000.0"])
        .assert()
        .stdout("02100");
    Command::new(sandbox.path("ask"))
        .args(["another", "575.1"])
        .assert()
        .stdout("0");
}
