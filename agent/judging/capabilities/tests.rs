//! Invented devices, each lacking something.

use opencl_sys::{CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO};

use super::{fit, lack_behind};
use crate::{
    agent::{
        drivers::{Device, Driver},
        protocol::{Capabilities, DeviceIndex, ImageLimits},
    },
    corpus,
    model::{Difference, Mismatch, Outcome, Phase, Plan, Stack, Status, plan::ClVersion},
};

/// A device of OpenCL 3.0 and the full profile, with no optional feature but images and SPIR-V 1.2.
pub fn device() -> Device {
    let limits = [
        ("address_bits", 64),
        ("global_mem_size", 6000),
        ("image_support", 1),
        ("local_mem_size", 64),
        ("max_constant_buffer_size", 16),
        ("max_mem_alloc_size", 4000),
        ("max_work_group_size", 8),
    ];
    Device {
        driver: Driver::built_in(),
        place: DeviceIndex {
            platform: 0,
            device: 0,
        },
        stack: Stack {
            device_version: "OpenCL 3.0 ".into(),
            opencl_c_version: Some("OpenCL C 1.2 ".into()),
            limits: limits.map(|(name, value)| (name.into(), value)).into(),
            ..Stack::default()
        },
        capabilities: Capabilities {
            linker: true,
            spirv: Some(ClVersion(1, 2)),
            little_endian: true,
            languages: vec![ClVersion(1, 2), ClVersion(3, 0)],
            uneven_groups: Some(false),
            float_config: Some(CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST),
            image_limits: ImageLimits {
                plane: [Some(4); 2],
                ..ImageLimits::default()
            },
            ..Capabilities::default()
        },
        pci_address: None,
    }
}

pub fn plan(header: &str, source: &str) -> Plan {
    corpus::from_text(
        "a.cl",
        format!("/*+++\n{header}\n+++*/\n{source}").as_bytes(),
    )
    .unwrap()
    .plan
}

fn launch(args: &str) -> String {
    format!("launch = [{{ kernel = 'k', global = [1], args = [{args}] }}]")
}

/// The reason for the skip, or "runs".
fn lack(device: &Device, header: &str, source: &str) -> String {
    fit(&plan(header, source), device)
        .err()
        .unwrap_or("runs".into())
}

/// A module of this version, with one capability and pointers of 64 bits.
fn spirv(minor: u32, capability: u32) -> String {
    let words = [
        0x0723_0203,
        0x1_0000 | minor << 8,
        0,
        1,
        0,
        0x2_0011,
        capability,
        0x3_000e,
        2,
        2_u32,
    ];
    let bytes = words.map(u32::to_le_bytes).concat();
    format!(
        "build = {{ via = 'spirv', spirv = {{ hex = '{}' }} }}",
        hex::encode(bytes)
    )
}

#[test]
fn what_a_device_may_lack_is_required_without_being_stated() {
    let big = "{ buffer = 'int', len = 1000 },";
    let uneven =
        "build.options = '-cl-std=CL3.0'\nlaunch = [{ kernel = 'k', global = [3], local = [2] }]";
    for (header, source, expected) in [
        (
            launch("{ buffer = 'double', len = 1 }").as_str(),
            "int a;",
            "needs cl_khr_fp64",
        ),
        ("", "double4 a;", "needs cl_khr_fp64"),
        (
            "",
            "// double\n#ifdef cl_khr_fp64\ndouble a;\n#endif\nint doubled;",
            "runs",
        ),
        ("build.expect = 'error'", "double a;", "runs"),
        (
            "",
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf a;",
            "needs cl_khr_fp16",
        ),
        (
            &launch("{ buffer = 'half', len = 1 }"),
            "void f(global half *p);",
            "runs",
        ),
        ("", "long a;", "runs"),
        (
            "",
            "#ifndef cl_khr_fp64\n#define double float\n#endif\ndouble a;",
            "runs",
        ),
        (
            "build.options = '-cl-fp32-correctly-rounded-divide-sqrt'",
            "int a;",
            "needs correctly",
        ),
        (
            "build.options = '-cl-std=CL2.0'",
            "int a;",
            "needs OpenCL C 2.0",
        ),
        (&spirv(2, 11), "", "runs"),
        (&spirv(3, 11), "", "needs SPIR-V 1.3; the device has 1.2"),
        (&spirv(0, 10), "", "needs cl_khr_fp64"),
        (&spirv(0, 9), "", "needs cl_khr_fp16"),
        (
            &launch("{ image = 'float', size = [4, 5] }"),
            "int a;",
            "needs an image side of 5",
        ),
        (
            &launch("{ image = 'float', size = [4, 4] }"),
            "int a;",
            "runs",
        ),
        (&launch(big), "int a;", "runs"),
        (
            &launch(&big.repeat(2)),
            "int a;",
            "needs global_mem_size of 8000",
        ),
        (uneven, "int a;", "needs work-groups of uneven sizes"),
    ] {
        let found = lack(&device(), header, source);
        assert!(
            found.starts_with(expected),
            "{header}\n{source}\ngives: {found}"
        );
    }
}

#[test]
fn an_embedded_device_may_lack_long_integers_infinities_and_rounding() {
    let mut small = device();
    small.capabilities.embedded_profile = true;
    small.capabilities.float_config = Some(CL_FP_ROUND_TO_ZERO);
    small.stack.limits.insert("address_bits".into(), 32);
    for (header, source, expected) in [
        ("", "ulong2 a;", "needs 64-bit integers"),
        (
            &*launch("{ value = 'long', data = [1] }"),
            "int a;",
            "needs 64-bit integers",
        ),
        (
            &launch("{ buffer = 'float', data = [1, inf] }"),
            "int a;",
            "needs infinities and NaNs",
        ),
        (
            &launch("{ buffer = 'float', expect = [0.1] }"),
            "int a;",
            "needs rounding to nearest",
        ),
        (&spirv(0, 6), "", "needs addresses of 64 bits"),
        (
            &launch("{ buffer = 'int', expect = [2139095040] }"),
            "int belong;",
            "runs",
        ),
    ] {
        assert_eq!(lack(&small, header, source), expected, "{header}\n{source}");
    }
    small.stack.extensions.push("cles_khr_int64".into());
    assert_eq!(lack(&small, "", "long a;"), "runs");
}

fn refusal(complaint: &str) -> Outcome {
    Outcome {
        error: Some("CL_BUILD_PROGRAM_FAILURE".into()),
        log: Some(format!("a.cl:1:1: error: {complaint}")),
        ..Outcome::new(Status::Fail, Phase::Build, "")
    }
}

#[test]
fn a_refused_build_is_skipped_only_for_what_the_device_really_lacks() {
    let atomics = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable";
    for (complaint, source, feature) in [
        (
            "use of type 'double' requires cl_khr_fp64 support",
            "T a;",
            "cl_khr_fp64",
        ),
        (
            "declaring variable of type '__private half' is not allowed",
            "T a;",
            "cl_khr_fp16",
        ),
        (
            "use of undeclared identifier 'get_sub_group_size'",
            "T a;",
            "cl_khr_subgroups",
        ),
        (
            "use of type 'x' requires cl_khr_depth_images support",
            "T a;",
            "cl_khr_depth_images",
        ),
        (
            "no matching function for call to 'atom_add'",
            atomics,
            "cl_khr_int64_base_atomics",
        ),
        (
            "call to 'atom_max' is ambiguous",
            "long a;",
            "cl_khr_int64_extended_atomics",
        ),
        (
            "\"No doubles\"",
            "#ifndef cl_khr_fp64\n# error \"No doubles\"\n#endif",
            "cl_khr_fp64",
        ),
    ] {
        let mut device = device();
        let explained =
            |device: &Device| lack_behind(&refusal(complaint), &plan("", source), device);
        assert_eq!(explained(&device), Some(format!("needs {feature}")));
        device.stack.extensions.push(feature.into());
        assert_eq!(explained(&device), None, "{complaint}");
    }
    let printing = plan("", "#pragma OPENCL EXTENSION cl_amd_printf : enable");
    assert_eq!(
        lack_behind(&refusal("expected ';'"), &printing, &device()),
        None
    );

    let mut old = device();
    old.stack.device_version = "OpenCL 1.2 ".into();
    let debugging = plan("build.options = '-g'", "int a;");
    assert_eq!(
        lack_behind(&refusal("no"), &debugging, &old).unwrap(),
        "needs OpenCL 2.0 for `-g`"
    );
    assert_eq!(lack_behind(&refusal("no"), &debugging, &device()), None);
}

#[test]
fn a_feature_of_opencl_c_3_excuses_only_a_case_that_asks_for_that_language() {
    for (complaint, feature) in [
        (
            "program scope variable must reside in constant address space",
            "program_scope_global_variables",
        ),
        (
            "passing 'a' to parameter of type 'b' changes address space of pointer",
            "generic_address_space",
        ),
        (
            "use of undeclared identifier 'atomic_fetch_add'",
            "atomic_order_seq_cst",
        ),
        (
            "no 'read_write' without __opencl_c_read_write_images feature",
            "read_write_images",
        ),
    ] {
        let explained =
            |header| lack_behind(&refusal(complaint), &plan(header, "int a;"), &device());
        let needs = format!("needs __opencl_c_{feature}");
        assert_eq!(explained("build.options = '-cl-std=CL3.0'"), Some(needs));
        assert_eq!(explained(""), None, "{complaint}");
    }
}

#[test]
fn an_error_directive_about_something_else_is_no_lack() {
    let source = "#ifdef cl_khr_fp64\n#endif\n#if __OPENCL_VERSION__ < 120\n#error old\n#endif";
    assert_eq!(
        lack_behind(&refusal("old"), &plan("", source), &device()),
        None
    );
}

#[test]
fn a_refused_launch_is_skipped_if_its_constants_are_past_the_limit() {
    let explained = |len: usize| {
        let header = launch(&format!("{{ buffer = 'int', len = {len} }}"));
        let plan = plan(&header, "kernel void k(constant int *table) {}");
        lack_behind(
            &Outcome {
                phase: Some(Phase::Launch),
                ..refusal("")
            },
            &plan,
            &device(),
        )
    };
    assert_eq!(explained(4), None);
    assert!(
        explained(5)
            .unwrap()
            .starts_with("needs max_constant_buffer_size of 20")
    );
}

#[test]
fn a_flushed_denormal_is_no_fault_of_a_device_without_them() {
    let plan = plan(
        &launch("{ buffer = 'float', expect = [1e-40, 1] }"),
        "int a;",
    );
    let wrong = |expected: &str, actual: &str| {
        let first = vec![Difference {
            index: 0,
            expected: expected.into(),
            actual: actual.into(),
        }];
        let subject = "argument 0 of k".into();
        Outcome::of_mismatch(Mismatch::Values {
            subject,
            compared: 2,
            wrong: 1,
            first,
        })
    };
    let mut device = device();
    assert_eq!(
        lack_behind(&wrong("1e-40", "0.0"), &plan, &device).unwrap(),
        "needs denormal floats"
    );
    assert_eq!(lack_behind(&wrong("1.0", "2.0"), &plan, &device), None);
    device.capabilities.float_config = Some(CL_FP_DENORM);
    assert_eq!(lack_behind(&wrong("1e-40", "0.0"), &plan, &device), None);
}
