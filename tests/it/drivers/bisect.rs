//! Bisects over the invented drivers of the test's own mirror. `search.rs` has the other shapes of history.

use super::mirror::{Answer, BROKEN_VERSION, Mirror};
use crate::support::*;

#[test]
fn the_range_is_found_recorded_reported_and_not_searched_twice() {
    let mirror = Mirror::with_versions(&[
        "1.0",
        "1.1",
        "1.2",
        "1.3",
        "1.5",
        BROKEN_VERSION,
        "2.0",
        "3.0",
    ]);
    mirror
        .sandbox
        .write_case("a", "", "*v = 2; // wrong_from_2");
    let found = mirror.json("bisect --family intel-cpu --json cases/a.cl");
    let fields = ["/last_good/driver", "/first_bad/driver"];
    assert_eq!(sorted_fields(&found, &fields), ["1.5 2.0"]);
    assert_eq!(found[0]["conclusion"], "regression");
    assert_eq!(mirror.download_count("1.0"), 0);

    let regressions = mirror.json("regressions --json");
    assert_eq!(sorted_fields(&regressions, &fields), ["1.5 2.0"]);

    let run_count = mirror.json("runs --json").len();
    mirror.output("drivers remove intel-cpu@1.5 intel-cpu@2.0", 0);
    let again = mirror.output("bisect --family intel-cpu cases/a.cl", 0);
    assert_has(&again, "a: last good Intel CPU 1.5, first bad 2.0.");
    assert_has(&again, "stepped over: 1.7");
    assert_eq!(mirror.json("runs --json").len(), run_count);
    assert_eq!(mirror.download_count(BROKEN_VERSION), 1);

    // Results under other variables say nothing of these.
    mirror.output("bisect --family intel-cpu --env OTHER=1 cases/a.cl", 0);
    assert_eq!(mirror.download_count("2.0"), 2);
}

#[test]
fn a_command_that_never_reaches_the_driver_gives_no_range() {
    let mirror = Mirror::with_versions(&["1.0", "2.0", "3.0", "4.0"]);
    let error = mirror.output("bisect --family intel-cpu -- false", 2);
    assert_has(error, "3 versions are blocked alike");
    assert_eq!(mirror.download_count("1.0"), 0);
}

#[test]
fn a_range_that_is_known_outlasts_a_damaged_download_of_an_older_version() {
    let mirror = Mirror::with_versions(&["1.0", "1.5", "2.0"]);
    mirror.set_answer("1.0", Answer::File(b"other bytes".to_vec()));
    mirror
        .sandbox
        .write_case("a", "", "*v = 2; // wrong_from_2");
    let output = mirror.output("bisect --family intel-cpu cases/a.cl", 0);
    assert_has(&output, "intel-cpu@1.5, with a failure in 0 of 3 runs");
    assert_has(&output, "last good Intel CPU 1.5, first bad 2.0");

    let report = output.lines().last().unwrap().trim();
    mirror.output(report.strip_prefix("clmatrix ").unwrap(), 0);
}
