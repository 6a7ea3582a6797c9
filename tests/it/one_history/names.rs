//! Tests that stacks which stand together can be told apart.

use itertools::Itertools;

use crate::{sample_runs::*, server::Server, support::*};

#[test]
fn two_systems_two_cards_and_the_reference_have_names_of_their_own() {
    let same_driver = |id, day, results| sample_run(id, day, "560.1", results);
    let mut reference = same_driver("r4", 4, "k/a:fail");
    reference["reference"] = true.into();
    let (sandbox, server) = Server::with_runs(&[
        same_driver("r1", 1, "k/a:pass"),
        with_stack_field(same_driver("r2", 2, "k/a:fail"), "os", "Ubuntu 26.04"),
        with_stack_field(same_driver("r3", 3, "k/a:fail"), "device_name", "NVIDIA L4"),
        reference,
    ]);

    let heading = |query: &str| {
        server
            .get(&format!("/compare?{query}"))
            .find_all("<h1>(.*)</h1>")
    };
    assert_eq!(
        heading("from=1&to=2"),
        ["From NVIDIA 560.1 · Ubuntu 24.04 to NVIDIA 560.1 · Ubuntu 26.04"]
    );
    assert_has(&heading("from=1&to=3")[0], "to NVIDIA 560.1 on NVIDIA L4");
    assert_has(&heading("from=1&to=4")[0], "to NVIDIA 560.1 (reference)");
    let options = server.get("/compare").find_all("<option[^>]*>([^<]*)");
    assert_eq!(options.iter().unique().count(), 4);

    let advice = server.get("/advice?device=1").text();
    assert_has(
        advice,
        "NVIDIA 560.1 · Ubuntu 24.04 is the newest that passes",
    );
    assert_has(
        server.get("/runs").text(),
        "NVIDIA 560.1 · Ubuntu 26.04 on NVIDIA H200",
    );
    let report = &server
        .get("/runs/2/k/a")
        .find_all(r#"(?s)id="report">(.*?)</section>"#)[0];
    assert_has(report, "Last good | `560.1` on Ubuntu 24.04");
    assert_has(report, "NVIDIA H200 (reference results");

    let csv = sandbox.stdout(&["export", "--format", "matrix-csv"]);
    assert!(csv.lines().next().unwrap().split(',').all_unique());
    for format in ["matrix-csv", "junit", "markdown", "html"] {
        assert_has(sandbox.stdout(&["export", "--format", format]), "reference");
    }
}

#[test]
fn a_number_that_is_also_a_runs_id_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.import(&[
        sample_run("2", 1, "570.1", "k/a:pass"),
        sample_run("second", 2, "580.1", "k/a:fail"),
    ]);
    assert_has(
        sandbox.error_message(&["runs", "exclude", "2"]),
        "write `number:2` or `id:2`",
    );
}
