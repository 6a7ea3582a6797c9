//! No mistake of an application, and no legal difference, is blamed on the driver.

use serde_json::Value;

use super::{Application, assert_concludes};
use crate::support::*;

#[track_caller]
fn assert_blames_line(result: &Value, part_of_reason: &str, line: usize) {
    assert_concludes(result, "application", part_of_reason);
    assert_eq!(result["kernel"], "k");
    assert_eq!(result["line"]["number"], line, "{result:#}");
}

#[test]
fn a_healthy_application_has_no_fault() {
    let result = Application::new("out[i] = 3 * in[i];", "", RUSTICL).diagnose();
    assert_concludes(&result, "no-fault", "passes on PoCL");
    assert_has(result["evidence"].to_string(), "1 of 1");
    assert_eq!(result["case_file"], Value::Null);
}

#[test]
fn a_race_is_named_with_its_line() {
    let race = "local int box[16];\nbox[me] = in[i]; out[i] = box[15 - me];";
    let meant = "out[i] = in[i + 15 - 2 * me];";
    let result = Application::with_results_of(race, meant, "", RUSTICL).diagnose();
    assert_blames_line(&result, "data race", 4);
}

#[test]
fn a_write_out_of_bounds_is_found_although_the_application_passes() {
    let body = "out[i] = 1;\nif (i == 0) out[in[1023] + 1] = 0;";
    let result = Application::with_results_of(body, "out[i] = 1;", "", RUSTICL).diagnose();
    assert_blames_line(&result, "Invalid write", 4);
}

#[test]
fn a_read_of_unset_private_memory_is_named_with_its_line() {
    let body =
        "int sums[64];\nfor (int n = 0; n < 64; n++) sums[in[n]] += n;\nout[i] = sums[in[me]];";
    let result = Application::with_results_of(body, "out[i] = me;", "", RUSTICL).diagnose();
    assert_blames_line(&result, "memory that nothing has set", 5);
}

#[test]
fn a_read_of_unset_local_memory_is_named_with_its_line() {
    let body =
        "local int box[32];\nbox[me] = 1; barrier(CLK_LOCAL_MEM_FENCE);\nout[i] = box[2 * me];";
    let result = Application::with_results_of(body, "out[i] = 1;", "", RUSTICL).diagnose();
    assert_blames_line(&result, "memory that nothing has set", 5);
}

#[test]
fn a_read_of_an_unset_buffer_is_named_with_its_line() {
    let result = Application::new("out[i] += in[i];", "unset-output", RUSTICL).diagnose();
    assert_blames_line(&result, "a buffer that nothing has set", 3);
}

#[track_caller]
fn assert_is_taken_for_rounding(body: &str) {
    let result = Application::new(body, "", OCLGRIND).diagnose_against_oclgrind();
    assert_concludes(&result, "undecided", "rounding");
    assert_eq!(result["kernel"], "k");
}

#[test]
fn rounding_is_no_fault_even_where_it_grows_large() {
    assert_is_taken_for_rounding(
        "float x = 0.001f * in[i];
        for (int n = 0; n < 60; n++) x = sin(3 * x + 1) * 2.9f;
        out[i] = 1000 * x;",
    );
}

#[test]
#[ignore = "slow"]
fn slow_a_last_bit_contraction_and_native_functions_are_no_fault() {
    assert_is_taken_for_rounding("out[i] = as_int(sin(0.37f * in[i]));");
    assert_is_taken_for_rounding(
        "float x = 0.1f * in[i], square = x * x;
        out[i] = 1e12f * (x * x - square) + 1e9f * native_sin(x);",
    );
}

#[test]
fn the_order_of_atomics_is_no_fault() {
    let body = "local int next;\nif (me == 0) next = 0;\nbarrier(CLK_LOCAL_MEM_FENCE);\n\
                int first = atomic_inc(&next);\nout[i] = 99 * first + atomic_inc(&next);";
    let result = Application::new(body, "", RUSTICL).diagnose();
    assert_concludes(&result, "undecided", "order of atomic operations");
    assert_eq!(result["line"]["number"], 6);
}

#[test]
#[ignore = "slow"]
fn slow_a_local_size_that_the_driver_chose_is_no_fault() {
    let result = Application::with_results_of("out[i] = me;", "", "no-local-size", POCL)
        .diagnose_against_oclgrind();
    assert_concludes(&result, "undecided", "local size");
}

#[test]
#[ignore = "slow"]
fn slow_what_opencl_leaves_to_the_driver_is_no_fault() {
    for (body, cause) in [
        (
            "#ifdef cl_khr_spir\nout[i] = 7;\n#endif",
            "macros of extensions",
        ),
        (
            "out[i] = in[i]; ((global short *)out)[2 * i] = 70; out[i] += 10;",
            "must not alias",
        ),
    ] {
        let result = Application::new(body, "", RUSTICL).diagnose();
        assert_concludes(&result, "undecided", cause);
    }
}

#[test]
#[ignore = "downloads drivers"]
fn slow_an_operand_beyond_24_bits_is_no_fault() {
    let application = Application::new("out[i] = mul24(in[i] << 20, in[9]);", "", POCL);
    let intel = lab_driver("intel-cpu@2026.2.0");
    let result = application.diagnose_with(&["--icd", &intel, "--reference-icd", POCL]);
    assert_concludes(&result, "undecided", "mul24");
}

#[test]
fn a_source_that_other_compilers_refuse_too_is_the_applications() {
    let result = Application::with_results_of("out[i] = missing;", "", "", RUSTICL).diagnose();
    assert_concludes(&result, "application", "undeclared identifier 'missing'");
    assert_eq!(result["line"]["text"], "out[i] = missing;");
}

#[test]
fn a_failure_that_no_kernel_explains_comes_with_the_last_calls() {
    let result = Application::new("out[i] = 1;", "bad-read", RUSTICL).diagnose();
    assert_concludes(&result, "undecided", "no build or launch explains");
    let last_call = result["last_calls"].as_array().unwrap().last().unwrap();
    assert_eq!(last_call, "clEnqueueReadBuffer gave CL_INVALID_VALUE");
}

#[test]
fn a_command_that_never_uses_the_driver_gets_no_all_clear() {
    let arguments = [
        "diagnose", "--json", "--out", "found", "--icd", POCL, "--", "true",
    ];
    let result = Sandbox::new().json(&arguments).pop().unwrap();
    assert_concludes(&result, "undecided", "without ever calling OpenCL");
}
