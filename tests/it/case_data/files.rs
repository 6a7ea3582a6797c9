//! Tests values from raw and NumPy files. NumPy itself wrote the files in `tests/fixtures/npy`.

use std::fs::{self, File};

use super::reproducer::{compile_and_run, printed, reproduce};
use crate::support::*;

fn sandbox_with_arrays() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in fs::read_dir(project_file("tests/fixtures/npy")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        sandbox.write(&format!("cases/{name}"), fs::read(&path).unwrap());
    }
    sandbox
}

fn write_case(sandbox: &Sandbox, global: usize, args: &str, kernel: &str) {
    let launch = format!("launch = [{{ kernel = 'k', global = [{global}], args = [{args}] }}]");
    sandbox.write("cases/a.cl", format!("/*+++\n{launch}\n+++*/\n{kernel}\n"));
}

fn raw_ints(values: impl Iterator<Item = i32>) -> Vec<u8> {
    values.flat_map(i32::to_le_bytes).collect()
}

#[test]
fn every_form_of_an_array_gives_the_same_values_to_the_agent_and_the_reproducer() {
    let sandbox = sandbox_with_arrays();
    sandbox.write("cases/raw.bin", raw_ints(0..6));
    let in_order = "expect = [0, 1, 2, 3, 4, 5]";
    let args = [
        format!("{{ buffer = 'int3', data = {{ file = 'int32-2x3.npy' }}, {in_order} }}"),
        format!("{{ buffer = 'int', data = {{ file = 'big-endian.npy' }}, {in_order} }}"),
        format!("{{ buffer = 'half2', data = {{ file = 'float16-version-2.npy' }}, {in_order} }}"),
        "{ buffer = 'int', data = [0, 1, 2, 3, 4, 5], expect = { file = 'raw.bin' } }".into(),
        format!(
            "{{ image = 'signed_int32', order = 'r', size = [3, 2], access = 'read-only', \
             data = {{ file = 'int32-2x3.npy' }}, {in_order} }}"
        ),
    ];
    let kernel = "kernel void k(global int3 *a, global int *b, global half *c, global int *d, read_only image2d_t e) {}";
    write_case(&sandbox, 1, &args.join(", "), kernel);

    let results = sandbox.run_cases(POCL, &[]);
    assert_eq!(sorted_fields(&results, &["/status", "/message"]), ["pass "]);
    reproduce(&sandbox, "a").success();
}

#[test]
fn a_file_that_does_not_fit_is_refused_with_its_name_and_the_cause() {
    let sandbox = sandbox_with_arrays();
    let array = fs::read(sandbox.path("cases/int32-2x3.npy")).unwrap();
    sandbox.write("cases/cut.npy", &array[..array.len() - 4]);
    sandbox.write("cases/no-header.npy", &array[..20]);
    sandbox.write("cases/renamed.bin", &array);
    sandbox.write("cases/raw.npy", raw_ints(0..6));
    sandbox.write("cases/raw.bin", raw_ints(0..6));
    sandbox.write("cases/empty.bin", "");
    sandbox.write("cases/list.csv", "1,2\n");

    let image = "image = 'signed_int32', order = 'r', size = [2, 3], data";
    for (keys, file, cause) in [
        (
            "buffer = 'float', data",
            "int32-2x3.npy",
            "holds int32, but `float` needs float32",
        ),
        (
            "buffer = 'int2', data",
            "int32-2x3.npy",
            "has the shape (2, 3), but `int2` needs",
        ),
        (
            image,
            "int32-2x3.npy",
            "has the shape (2, 3), but the image needs (3, 2)",
        ),
        ("buffer = 'int', data", "fortran.npy", "is in Fortran order"),
        ("buffer = 'int', data", "records.npy", "holds records"),
        ("buffer = 'int', data", "cut.npy", "is cut off"),
        ("buffer = 'int', data", "no-header.npy", "is cut off"),
        ("buffer = 'int', data", "renamed.bin", "is a NumPy file"),
        ("buffer = 'int', data", "raw.npy", "is no NumPy file"),
        ("buffer = 'int', data", "empty.bin", "holds no values"),
        ("buffer = 'int', data", "list.csv", "is named as text"),
        (
            "buffer = 'int3', data",
            "raw.bin",
            "has 24 bytes, which make no whole items of 16",
        ),
        (
            "buffer = 'int', len = 7, expect",
            "raw.bin",
            "holds 6 items, but 7 are needed",
        ),
    ] {
        let argument = format!("{{ {keys} = {{ file = '{file}' }} }}");
        write_case(&sandbox, 1, &argument, "kernel void k(global int *v) {}");
        let error = sandbox.error_message(&["cases", "--check", "cases"]);
        assert_has(error, &format!("a.cl:2: `{file}` {cause}"));
    }
}

#[test]
fn the_revision_follows_the_values_and_not_the_name_or_the_format_of_their_file() {
    let sandbox = sandbox_with_arrays();
    sandbox.write("cases/same.bin", raw_ints(0..6));
    sandbox.write("cases/other.bin", raw_ints(1..7));
    let revision = |file: &str| {
        let argument = format!("{{ buffer = 'int', data = {{ file = '{file}' }} }}");
        write_case(&sandbox, 1, &argument, "kernel void k(global int *v) {}");
        sandbox.json(&["cases", "cases", "--json"])[0]["revision"].clone()
    };
    assert_eq!(revision("big-endian.npy"), revision("same.bin"));
    assert_ne!(revision("other.bin"), revision("same.bin"));
}

#[test]
fn data_travels_with_a_run_and_reaches_the_vendor_unscrubbed_while_comments_are_scrubbed() {
    let agent = Sandbox::new();
    let text = "// /home/someone/private/picture\n".repeat(8192);
    agent.write("cases/data/text.bin", &text);
    let file = "{ file = 'data/text.bin' }";
    write_case(
        &agent,
        1,
        &format!("{{ buffer = 'uchar', data = {file}, expect = {file} }}"),
        "// /home/someone/private/kernel\nkernel void k(global uchar *v) { v[200000] = 7; }",
    );
    agent.run_cases(POCL, &[]);

    let elsewhere = Sandbox::new();
    elsewhere.import(&agent.exported_runs());
    elsewhere.stdout(&["report", "a", "--out", "out.zip"]);
    let mut zip = zip::ZipArchive::new(File::open(elsewhere.path("out.zip")).unwrap()).unwrap();
    zip.extract(elsewhere.path("zip")).unwrap();

    assert!(elsewhere.read("zip/kernel/data/text.bin") == text);
    assert!(!elsewhere.read("zip/kernel/a.cl").contains("someone"));
    let output = printed(compile_and_run(&elsewhere, "zip/repro.c").code(1));
    let expected = text.as_bytes()[200_000];
    assert_has(
        &output,
        &format!("element 200000: expected {expected}, actual 7"),
    );
    assert_has(&output, &format!("1 of {} wrong", text.len()));
}

#[test]
fn a_reduced_case_has_the_data_that_it_still_needs_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("cases/in.bin", raw_ints(10..14));
    sandbox.write("cases/out.bin", raw_ints(11..15));
    write_case(
        &sandbox,
        4,
        "{ buffer = 'int', data = { file = 'in.bin' }, expect = { file = 'out.bin' } }",
        "#ifndef POCL_DEVICE_ADDRESS_BITS\n#define POCL_DEVICE_ADDRESS_BITS 1\n#endif\n\
         kernel void k(global int *v) { v[get_global_id(0)] += POCL_DEVICE_ADDRESS_BITS; }",
    );
    let mut args = vec![
        "reduce",
        "cases/a.cl",
        "--icd",
        POCL,
        "--reference-icd",
        OCLGRIND,
    ];
    args.extend(["--no-oclgrind", "--out", "small/a.cl"]);
    sandbox.stdout(&args);

    let names = fs::read_dir(sandbox.path("small")).unwrap();
    let paths = names.map(|entry| entry.unwrap().path());
    let data_files = paths.filter(|path| !path.ends_with("a.cl"));
    let contents: Vec<_> = data_files.map(|path| fs::read(path).unwrap()).collect();
    assert_eq!(contents, [raw_ints(10..14)]);

    let results = sandbox.json(&["run", "small", "--json", "--icd", OCLGRIND]);
    assert_eq!(sorted_fields(&results, &["/status"]), ["pass"]);
}
