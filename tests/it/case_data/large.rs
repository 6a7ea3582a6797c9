//! Tests buffers and images that are larger than what the host holds whole.

use assert_cmd::Command;

use super::reproducer::{printed, reproduce};
use crate::support::*;

fn write_case(sandbox: &Sandbox, id: &str, argument: &str, kernel: &str) {
    let launch = format!("launch = [{{ kernel = 'k', global = [1], args = [{argument}] }}]");
    let text = format!("/*+++\n{launch}\n+++*/\n{kernel}\n");
    sandbox.write(&format!("cases/{id}.cl"), text);
}

#[test]
fn large_memory_is_filled_and_compared_to_its_end_by_the_agent_and_the_reproducer() {
    let sandbox = Sandbox::new();
    let series = "{ repeat = [1, 2, 3] }";
    write_case(
        &sandbox,
        "buffer",
        &format!("{{ buffer = 'ulong', len = 34000000, data = {series}, expect = {series} }}"),
        "kernel void k(global ulong *v) { v[33999999] = 9; }",
    );
    // The pieces end inside the slices, and inside the series.
    write_case(
        &sandbox,
        "image",
        &format!(
            "{{ image = 'float', size = [1000, 1000, 17], access = 'read-only', data = {series}, expect = {series} }}"
        ),
        "kernel void k(read_only image3d_t v) {}",
    );

    let results = sandbox.run_cases(POCL, &[]);
    let expected = [
        "fail argument 0 of k: element 33999999 is 9, expected 1 (1 of 34000000 wrong)",
        "pass ",
    ];
    assert_eq!(sorted_fields(&results, &["/status", "/message"]), expected);

    let output = printed(reproduce(&sandbox, "buffer").code(1));
    assert_has(
        output,
        "element 33999999: expected 1, actual 9\n  1 of 34000000 wrong",
    );
    reproduce(&sandbox, "image").success();
}

#[test]
fn too_large_for_the_device_is_a_skip_and_too_large_for_the_machine_is_blocked() {
    let sandbox = Sandbox::new();
    let kernel = "kernel void k(global uchar *v) {}";
    write_case(
        &sandbox,
        "device",
        "{ buffer = 'uchar', len = 500000000000 }",
        kernel,
    );
    write_case(
        &sandbox,
        "machine",
        "{ buffer = 'uchar', len = 1000000000 }",
        kernel,
    );

    let finished = Command::new("sh")
        .args(["-c", "ulimit -v 1500000; exec \"$0\" \"$@\""])
        .arg(env!("CARGO_BIN_EXE_clmatrix"))
        .args(["run", "cases", "--json", "--db", "clmatrix.db"])
        .args(["--icd", misbehaving_driver(), "--env", "MISBEHAVE=roomy"])
        .current_dir(sandbox.path(""))
        .env_remove("CLMATRIX_SERVER")
        .assert();
    let results = json_lines(finished.get_output());
    let statuses = sorted_fields(&results, &["/case", "/status"]);
    assert_eq!(statuses, ["device skip", "machine blocked"]);
    assert_has(
        &sorted_fields(&results, &["/case", "/message"])[1],
        "too little free memory",
    );
}
