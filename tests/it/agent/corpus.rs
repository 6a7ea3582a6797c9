//! Tests the built-in corpus, users' own cases, and piglit's.

use crate::support::*;

#[test]
fn the_corpus_is_large_and_explained() {
    let cases = Sandbox::new().json(&["cases", "--json"]);
    assert!(cases.len() >= 250);
    for kind in ["link/", "hang/", "constant/", "printf/"] {
        let of_kind = cases
            .iter()
            .filter(|case| case["case"].as_str().unwrap().starts_with(kind));
        assert!(of_kind.count() >= 40, "{kind}");
    }
    for case in &cases {
        assert!(
            case["about"].is_string() && case["spec"].is_string(),
            "{}",
            case["case"]
        );
    }
    let mut revisions = sorted_fields(&cases, &["/revision"]);
    revisions.dedup();
    assert_eq!(revisions.len(), cases.len());
}

#[test]
fn the_reference_results_are_of_the_corpus_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.stdout(&["reference"]);
    let cases = sorted_fields(&sandbox.json(&["cases", "--json"]), &["/case", "/revision"]);
    let runs = sandbox.exported_runs();
    let stacks = sandbox.json(&["stacks", "--json"]);
    assert_eq!(stacks.len(), 24);
    for stack in &stacks {
        assert!(stack["tally"]["pass"].as_u64().unwrap() >= 100, "{stack}");
    }

    let top_level_folder = regex::Regex::new(r#"(?:[ "]|\\n)/(\w+)/"#).unwrap();
    for run in &runs {
        let recorded = sorted_fields(run["results"].as_array().unwrap(), &["/case", "/revision"]);
        // A new case has no reference result until `scripts/record-reference` is run.
        // An edit must not go unnoticed.
        let is_of_applications = recorded.iter().all(|case| case.starts_with("application/"));
        let is_of_the_corpus = recorded.iter().all(|case| cases.contains(case));
        assert!(
            is_of_applications || is_of_the_corpus,
            "{}",
            run["stack"]["driver_version"]
        );
        assert!(run["reference"] == true && run["machine"] == "anonymous");
        let text = run["results"].to_string();
        assert!(
            top_level_folder
                .captures_iter(&text)
                .all(|found| ["usr", "lib"].contains(&&found[1]))
        );
        // An attempt that was late beside other cases is blocked, but no result may be.
        // Only Debian's Oclgrind 19.10 is blocked on some, since it lacks a header of its own.
        let statuses = sorted_fields(run["results"].as_array().unwrap(), &["/status"]);
        let lacks_a_header = run["stack"]["driver_version"] == "Oclgrind 19.10";
        assert!(lacks_a_header || !statuses.contains(&"blocked".to_owned()));
    }
    assert!(
        sandbox
            .json(&["regressions", "--all", "--json", "--no-reference"])
            .is_empty()
    );
}

#[test]
fn oclgrind_can_judge_every_case_and_sees_no_race() {
    let sandbox = Sandbox::new();
    let mut cases = sorted_fields(&sandbox.json(&["cases", "--json"]), &["/case"]);
    // Oclgrind is not thread-safe, so what it reports of these differs from run to run.
    cases.retain(|case| !case.starts_with("host/thread-"));

    let mut args = vec![
        "run",
        "--json",
        "--icd",
        OCLGRIND,
        "--env",
        "OCLGRIND_DATA_RACES=1",
    ];
    args.extend(cases.iter().map(String::as_str));
    let results = sandbox.json(&args);
    assert_eq!(
        results.iter().find(|result| result["status"] == "blocked"),
        None
    );

    for result in sandbox.stored_results() {
        let stderr = result["stderr"].as_str().unwrap_or_default();
        assert!(
            !stderr.contains("data race") && !stderr.contains("divergence"),
            "{result}"
        );
        assert!(
            !stderr.contains("Invalid ") || stderr.contains("Unsupported constant pointer"),
            "{result}"
        );
    }
}

#[test]
fn a_bad_case_file_is_named_with_its_line_and_nothing_runs() {
    let sandbox = Sandbox::new();
    sandbox.write_case("a", "titel = 'x'", "");
    for command in [&["cases", "--check"][..], &["run"]] {
        let error = sandbox.error_message(&[command, &["--cases", "cases"]].concat());
        assert_has(
            error,
            "cases/a.cl:2: unknown key `titel`; did you mean `title`?",
        );
    }
    sandbox.write_cases(&[("a", "")]);
    let error = sandbox.error_message(&["cases", "--cases", "cases", "--cases", "cases/a.cl"]);
    assert_has(error, "two cases have the id `a`");
}

#[test]
fn a_new_case_from_a_kernel_runs_beside_the_corpus() {
    let sandbox = Sandbox::new();
    sandbox.write("blur.cl", "kernel void blur(global float *out, int n, local int *part) { out[get_global_id(0)] = n; }");
    sandbox.stdout(&["new", "blur.cl", "--out", "cases/blur.cl"]);
    let results = sandbox.run_cases(
        OCLGRIND,
        &[
            "--with-builtin",
            "--only",
            "blur",
            "--only",
            "invalid/error-directive",
        ],
    );
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["blur pass", "invalid/error-directive pass"]
    );
}

#[test]
fn a_piglit_file_runs_unchanged() {
    let sandbox = Sandbox::new();
    let description = |sum| {
        format!(
            "[config]\nkernel_name: add\n[test]\narg_out: 0 buffer int[1] {sum}\narg_in: 1 int2 2 3\n"
        )
    };
    let kernel = "kernel void add(global int *out, int2 in) { *out = in.x + in.y; }";
    sandbox.write(
        "cases/right.cl",
        format!("/*!\n{}!*/\n{kernel}", description(5)),
    );
    sandbox.write(
        "cases/wrong.program_test",
        description(6).replace("[test]", "program_source_file: add.inc\n[test]"),
    );
    sandbox.write("cases/add.inc", kernel);
    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(
        sorted_fields(&results, &["/case", "/status"]),
        ["right pass", "wrong fail"]
    );
}
