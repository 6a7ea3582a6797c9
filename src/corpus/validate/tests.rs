//! Tests which Plans count as mistakes of the case.

use super::validate;
use crate::corpus;

/// Returns the mistake of the case, or "valid" if it has none.
fn mistake(case_header: &str, source: &str) -> String {
    let text = format!("/*+++\n{case_header}\n+++*/\n{source}");
    let case = corpus::parse_standalone("a.cl", text.as_bytes()).unwrap();
    validate(&case.plan).err().unwrap_or("valid".into())
}

#[track_caller]
fn assert_mistake(case_header: &str, source: &str, expected: &str) {
    let found = mistake(case_header, source);
    assert!(
        found.contains(expected),
        "{case_header}\n{source}\ngives: {found}"
    );
}

#[test]
fn every_built_in_case_is_valid() {
    for case in corpus::builtin_cases().unwrap() {
        assert_eq!(validate(&case.plan), Ok(()), "{}", case.id());
    }
}

#[test]
fn an_option_goes_to_the_call_that_takes_it() {
    let launch = "launch = [{ kernel = 'k', global = [1] }]";
    for (build, expected) in [
        ("options = '-cl-std=CL1.0'", "names no language"),
        ("options = '-cl-std=CL2.1'", "names no language"),
        ("options = '-cl-std=c99'", "names no language"),
        (
            "option_sets = ['', '-create-library']",
            "an option of the linker",
        ),
        ("options = '-w -D'", "nothing follows"),
        (
            "via = 'link', link_options = '-cl-mad-enable'",
            "an option of the compiler",
        ),
        (
            "via = 'link', link_options = '-DN=4'",
            "an option of the compiler",
        ),
        (
            "via = 'link', link_options = '-enable-link-options'",
            "needs `-create-library`",
        ),
        (
            "via = 'link', link_options = '-create-library'",
            "no kernel of one",
        ),
        ("via = 'spirv', spirv = 'text'", "no SPIR-V module"),
        (
            "via = 'link', link_options = '-cl-fast-relaxed-math -vendor'",
            "valid",
        ),
        (
            "options = '-cl-std=CL3.1 -D A=-create-library -O3'",
            "valid",
        ),
        ("options = '-cl-std=CLC++2021'", "valid"),
        ("options = '-cl-std=CL1.0', expect = 'error'", "valid"),
    ] {
        assert_mistake(
            &format!("build = {{ {build} }}\n{launch}"),
            "kernel void k() {}",
            expected,
        );
    }
}

#[test]
fn a_copy_must_not_overlap_itself_unless_the_error_is_expected() {
    let buffers = "buffers.a = { type = 'int', len = 8 }\nbuffers.b = { type = 'int', len = 8 }\n\
                   buffers.tail = { parent = 'a', offset = 4 }";
    for (copy, expect, expected) in [
        ("from = 'a', to = 'a', to_offset = 3", "", "overlaps"),
        ("from = 'a', from_offset = 3, to = 'a'", "", "overlaps"),
        ("from = 'tail', to = 'a', to_offset = 1", "", "overlaps"),
        ("from = 'a', to = 'a', to_offset = 4", "", "valid"),
        ("from = 'tail', to = 'a'", "", "valid"),
        ("from = 'a', to = 'b'", "", "valid"),
        (
            "from = 'a', to = 'a'",
            "expect.errors = ['CL_MEM_COPY_OVERLAP']",
            "valid",
        ),
        (
            "from = 'a', to = 'a'",
            "expect.errors = ['CL_OUT_OF_RESOURCES']",
            "overlaps",
        ),
    ] {
        let case_header = format!("{expect}\n{buffers}\ncopy = [{{ {copy}, len = 4 }}]");
        assert_mistake(&case_header, "kernel void k() {}", expected);
    }
}

#[test]
fn an_argument_is_of_the_kind_that_the_kernel_takes() {
    let buffer = "buffer = 'int', len = 1";
    let long = "value = 'ulong', data = [16]";
    let image = "image = 'float', size = [1, 1]";
    for (parameter, arg, expected) in [
        (
            "global int *p",
            long,
            "takes a buffer as argument 0, and the case gives a value of 8",
        ),
        (
            "const long n",
            buffer,
            "takes a value of type long as argument 0, and the case gives a b",
        ),
        ("int n", long, "a value of 8 bytes"),
        ("struct S s", buffer, "takes a value as"),
        ("long n", "null = true", "a null pointer"),
        ("__local int *p", buffer, "takes local memory"),
        ("global int *p", "local = 8", "gives local memory"),
        ("global int *p", image, "gives a read-only 2D image"),
        ("image3d_t i", image, "takes a read-only 3D image"),
        (
            "write_only image2d_t i",
            image,
            "takes a write-only 2D image",
        ),
        ("sampler_t s", long, "takes a sampler"),
        (
            "sampler_t s",
            "sampler = 'linear', addressing = 'repeat'",
            "`normalized = true`",
        ),
        ("constant int p[4]", buffer, "valid"),
        ("local int *p", "null = true", "valid"),
        ("float3 v", "value = 'float', data = [1, 2, 3]", "valid"),
        ("unsigned long n", long, "valid"),
        (
            "write_only image2d_t i",
            &format!("{image}, access = 'read-write'"),
            "valid",
        ),
        // Only a compiler knows what these are.
        ("Pointer p", buffer, "valid"),
        ("float x", long, "valid"),
    ] {
        let case_header =
            format!("launch = [{{ kernel = 'k', global = [1], args = [{{ {arg} }}] }}]");
        let source = format!("#define float double\nkernel void k({parameter}) {{}}");
        assert_mistake(&case_header, &source, expected);
    }
}

#[test]
fn the_memory_that_exists_at_once_has_a_limit() {
    let launch = |buffers: usize| {
        let args = "{ buffer = 'uchar', len = 268435456 },".repeat(buffers);
        format!("[[launch]]\nkernel = 'k'\nglobal = [1]\nargs = [{args}]\n")
    };
    assert_mistake(
        &launch(9),
        "int a;",
        "take 2304 MiB at once, and the limit is 2048 MiB",
    );
    assert_mistake(&launch(8).repeat(3), "int a;", "valid");
}

#[test]
fn a_piglit_file_meets_the_same_rules() {
    for (keys, expected) in [
        (
            "clc_version_max: 12\n[test]\nglobal_size: 3 0 0\nlocal_size: 2 0 0",
            "must divide",
        ),
        ("[test]\narg_in: 0 long 16", "takes a buffer"),
        ("build_options: -create-library", "an option of the linker"),
    ] {
        let text = format!(
            "/*!\n[config]\nkernel_name: k\n{keys}\n!*/\nkernel void k(global int *p) {{}}"
        );
        let case = corpus::parse_standalone("a.cl", text.as_bytes()).unwrap();
        assert!(
            validate(&case.plan).unwrap_err().contains(expected),
            "{keys}"
        );
    }
}
