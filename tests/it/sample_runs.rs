//! Sample run documents for tests to import. They are invented: no driver made these results.

use serde_json::{Value, json};

/// Returns a run on an NVIDIA H200 on that day of March 2026. `results` is `case:status case:status`.
pub fn sample_run(id: &str, day: u32, driver: &str, results: &str) -> Value {
    let results = results.split_whitespace().map(|result| {
        let (case, status) = result.split_once(':').unwrap();
        json!({ "case": case, "revision": "1", "status": status })
    });
    json!({
        "format": 1,
        "id": id,
        "machine": "bench-1",
        "started": format!("2026-03-{day:02}T10:00:00Z"),
        "stack": {
            "platform_name": "NVIDIA CUDA",
            "platform_version": "OpenCL 3.0 CUDA 13.0.100",
            "device_name": "NVIDIA H200",
            "device_version": "OpenCL 3.0 CUDA",
            "driver_version": driver,
            "os": "Ubuntu 24.04"
        },
        "results": results.collect::<Vec<_>>()
    })
}

/// Returns the run as a newer agent records it, with the conditions around the driver.
pub fn with_conditions(mut run: Value, conditions: Value) -> Value {
    run["stack"]["conditions"] = conditions;
    run
}

/// Returns three runs. `link/a` breaks in 575.1 and is fixed in 580.1; `printf/b` hangs from 580.1 on.
pub fn three_versions() -> [Value; 3] {
    let mut bad = sample_run("r2", 2, "575.1", "link/a:fail printf/b:pass hang/c:pass");
    bad["results"][0]["message"] = "Link failed".into();
    bad["results"][0]["log"] = "/home/tester/k.cl:1: <b>no</b> on bench-1".into();
    [
        sample_run("r1", 1, "570.1", "link/a:pass printf/b:pass hang/c:pass"),
        bad,
        sample_run("r3", 3, "580.1", "link/a:pass printf/b:hang hang/c:pass"),
    ]
}

/// Returns the run with one field of its stack changed, such as `device_name` or `os`.
pub fn with_stack_field(mut run: Value, field: &str, value: &str) -> Value {
    run["stack"][field] = value.into();
    run
}

/// Returns the run as if all its cases had been edited into this revision.
pub fn with_revision(mut run: Value, revision: &str) -> Value {
    for result in run["results"].as_array_mut().unwrap() {
        result["revision"] = revision.into();
    }
    run
}
