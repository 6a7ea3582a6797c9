//! Tests that piglit's files are read as piglit reads them.

use proptest::prelude::*;

use crate::{
    corpus::parse_standalone,
    fuzz,
    model::{
        Plan,
        plan::{Arg, Memory, Step, Tolerance},
    },
};

const FILE: &str = r"/*!
[config]
name: Doubles   # and a comment
clc_version_min: 11
kernel_name: twice
global_size: 2 0 0

[test]
arg_in:  0 buffer char[4] 010 0x10 255 \ # joined
                          -1
arg_out: 0 buffer char[4] repeat 16 32
arg_out: 1 buffer float3[1] 0x10 0x1.8p1 -INFINITY tolerance 2 ulp
arg_in:  2 half 1.0009
arg_in:  3 buffer int[1] NULL
!*/
kernel void twice() {}
";

fn plan(text: &str) -> Plan {
    parse_standalone("a.cl", text.as_bytes()).unwrap().plan
}

fn error_message(text: &str) -> String {
    parse_standalone("a.cl", text.as_bytes())
        .unwrap_err()
        .to_string()
}

#[test]
fn numbers_and_defaults_are_read_as_piglit_reads_them() {
    let plan = plan(FILE);
    let [
        Step::Create {
            memory: Memory::Buffer { data, .. },
            ..
        },
        _,
        Step::Launch(launch),
        _,
        Step::Check { expected, .. },
    ] = &plan.steps[..]
    else {
        panic!("{:?}", plan.steps)
    };
    assert_eq!(data.to_bytes(), [8, 16, 255, 255]);
    assert_eq!(launch.global, [2]);
    assert_eq!(launch.local, Some(vec![1]));

    let floats: Vec<_> = expected
        .data
        .scalars()
        .map(|scalar| scalar.element.float_of_bits(scalar.bits))
        .collect();
    assert_eq!(floats, [16.0, 3.0, f64::NEG_INFINITY]);
    assert_eq!(expected.tolerance, Tolerance::Gaps(2.0));

    let Arg::Value(half) = &launch.args[2] else {
        panic!("argument 2 is no value")
    };
    assert_eq!(half.to_bytes(), 0x3c00_u16.to_le_bytes());
    assert_eq!(plan.build.lines_before, 15);
}

#[test]
fn the_way_a_file_is_saved_changes_no_revision() {
    let saved = format!(
        "\u{feff}\n{}",
        FILE.replace("[config]", "[Config]").replace('\n', "\r\n")
    );
    assert_eq!(plan(&saved).revision(), plan(FILE).revision());
}

#[test]
fn a_description_may_hold_its_source() {
    let case = parse_standalone(
        "a.program_test",
        b"[config]\n[program source]\n#define A\nkernel void k() {}",
    );
    assert_eq!(
        *case.unwrap().plan.build.source,
        *b"#define A\nkernel void k() {}\n"
    );
}

#[test]
fn a_doxygen_comment_is_no_description() {
    assert_eq!(plan("/*! Adds. */ kernel void k() {}").build.standard, None);
}

#[test]
fn mistakes_name_their_line() {
    let error_after_edit = |old, new| error_message(&FILE.replace(old, new));
    assert_eq!(
        error_after_edit("global_size", "globl_size"),
        "a.cl:6: unknown key `globl_size`; did you mean `global_size`?"
    );
    assert_eq!(
        error_after_edit("255 ", ""),
        "a.cl:9: expected 4 values, and there are 3"
    );
    assert_eq!(
        error_after_edit("0 buffer char[4] 010", "0 buffer uchar[4] 010"),
        "a.cl:9: `-1` is not a value of type uchar"
    );
    assert_eq!(
        error_after_edit("3 buffer", "4 buffer"),
        "a.cl:8: the test has no argument 3"
    );
}

proptest! {
    #![proptest_config(fuzz::config())]

    #[test]
    fn no_damage_to_a_piglit_file_panics(text in fuzz::damaged(FILE)) {
        if let Err(error) = parse_standalone("a.cl", &text) {
            prop_assert!(error.line.is_some());
        }
    }
}
