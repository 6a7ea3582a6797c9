//! Checks the skips on invented devices, each of which lacks something.

use opencl_sys::{CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST, CL_FP_ROUND_TO_ZERO};

use super::{adapt_to_device, explain_failure};
use crate::{
    agent::{
        drivers::{Device, Driver},
        protocol::{Capabilities, DeviceIndex, ImageLimits},
    },
    corpus,
    model::{Difference, Mismatch, Outcome, Phase, Plan, Stack, Status, plan::ClVersion},
};

/// Returns a device of OpenCL 3.0 and the full profile, with no optional feature but images and
/// SPIR-V 1.2.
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
        index: DeviceIndex {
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
            has_linker: true,
            newest_spirv: Some(ClVersion(1, 2)),
            is_little_endian: true,
            language_versions: vec![ClVersion(1, 2), ClVersion(3, 0)],
            has_uneven_groups: Some(false),
            float_config: Some(CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST),
            image_limits: ImageLimits {
                size_2d: [Some(4); 2],
                ..ImageLimits::default()
            },
            ..Capabilities::default()
        },
        pci_address: None,
    }
}

pub fn plan(header: &str, source: &str) -> Plan {
    let text = format!("/*+++\n{header}\n+++*/\n{source}");
    corpus::parse_standalone("a.cl", text.as_bytes())
        .unwrap()
        .plan
}

fn launch(args: &str) -> String {
    format!("launch = [{{ kernel = 'k', global = [1], args = [{args}] }}]")
}

/// Returns the reason to skip the case, or "runs".
fn skip_reason(device: &Device, header: &str, source: &str) -> String {
    adapt_to_device(&plan(header, source), device)
        .err()
        .unwrap_or("runs".into())
}

// SPIR-V gives its capabilities these numbers.
const KERNEL: u32 = 6;
const FLOAT16: u32 = 9;
const FLOAT64: u32 = 10;
const INT64: u32 = 11;

/// Returns the header of a case whose module has this version, one capability and 64-bit pointers.
fn spirv(minor_version: u32, capability: u32) -> String {
    let module_header = [0x0723_0203, 0x1_0000 | minor_version << 8, 0, 1, 0];
    let op_capability = [0x2_0011, capability];
    let op_memory_model = [0x3_000e, 2, 2];

    let words = [&module_header[..], &op_capability, &op_memory_model].concat();
    let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    let hex = hex::encode(bytes);
    format!("build = {{ via = 'spirv', spirv = {{ hex = '{hex}' }} }}")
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
        (&spirv(2, INT64), "", "runs"),
        (&spirv(3, INT64), "", "needs SPIR-V 1.3; the device has 1.2"),
        (&spirv(0, FLOAT64), "", "needs cl_khr_fp64"),
        (&spirv(0, FLOAT16), "", "needs cl_khr_fp16"),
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
        let actual = skip_reason(&device(), header, source);
        assert!(
            actual.starts_with(expected),
            "{header}\n{source}\ngives: {actual}"
        );
    }
}

#[test]
fn an_embedded_device_may_lack_long_integers_infinities_and_rounding() {
    let mut embedded = device();
    embedded.capabilities.is_embedded_profile = true;
    embedded.capabilities.float_config = Some(CL_FP_ROUND_TO_ZERO);
    embedded.stack.limits.insert("address_bits".into(), 32);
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
        (&spirv(0, KERNEL), "", "needs addresses of 64 bits"),
        (
            &launch("{ buffer = 'int', expect = [2139095040] }"),
            "int belong;",
            "runs",
        ),
    ] {
        assert_eq!(
            skip_reason(&embedded, header, source),
            expected,
            "{header}\n{source}"
        );
    }
    embedded.stack.extensions.push("cles_khr_int64".into());
    assert_eq!(skip_reason(&embedded, "", "long a;"), "runs");
}

fn failed_build(compiler_error: &str) -> Outcome {
    Outcome {
        error: Some("CL_BUILD_PROGRAM_FAILURE".into()),
        log: Some(format!("a.cl:1:1: error: {compiler_error}")),
        ..Outcome::new(Status::Fail, Phase::Build, "")
    }
}

#[test]
fn a_refused_build_is_skipped_only_for_what_the_device_really_lacks() {
    let atomics = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable";
    for (compiler_error, source, feature) in [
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
        let explained = |device: &Device| {
            explain_failure(&failed_build(compiler_error), &plan("", source), device)
        };
        assert_eq!(explained(&device), Some(format!("needs {feature}")));
        device.stack.extensions.push(feature.into());
        assert_eq!(explained(&device), None, "{compiler_error}");
    }
    let printing = plan("", "#pragma OPENCL EXTENSION cl_amd_printf : enable");
    assert_eq!(
        explain_failure(&failed_build("expected ';'"), &printing, &device()),
        None
    );

    let mut old = device();
    old.stack.device_version = "OpenCL 1.2 ".into();
    let debugging = plan("build.options = '-g'", "int a;");
    assert_eq!(
        explain_failure(&failed_build("no"), &debugging, &old).unwrap(),
        "needs OpenCL 2.0 for `-g`"
    );
    assert_eq!(
        explain_failure(&failed_build("no"), &debugging, &device()),
        None
    );
}

#[test]
fn a_feature_of_opencl_c_3_excuses_only_a_case_that_asks_for_that_language() {
    for (compiler_error, feature) in [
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
        let explained = |header| {
            explain_failure(
                &failed_build(compiler_error),
                &plan(header, "int a;"),
                &device(),
            )
        };
        let needs = format!("needs __opencl_c_{feature}");
        assert_eq!(explained("build.options = '-cl-std=CL3.0'"), Some(needs));
        assert_eq!(explained(""), None, "{compiler_error}");
    }
}

#[test]
fn an_error_directive_about_something_else_is_no_lack() {
    let source = "#ifdef cl_khr_fp64\n#endif\n#if __OPENCL_VERSION__ < 120\n#error old\n#endif";
    assert_eq!(
        explain_failure(&failed_build("old"), &plan("", source), &device()),
        None
    );
}

#[test]
fn a_refused_launch_is_skipped_if_its_constants_are_past_the_limit() {
    let explained = |len: usize| {
        let header = launch(&format!("{{ buffer = 'int', len = {len} }}"));
        let plan = plan(&header, "kernel void k(constant int *table) {}");
        explain_failure(
            &Outcome {
                phase: Some(Phase::Launch),
                ..failed_build("")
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
        Outcome::from_mismatch(Mismatch::Values {
            subject,
            compared: 2,
            wrong: 1,
            first,
        })
    };
    let mut device = device();
    assert_eq!(
        explain_failure(&wrong("1e-40", "0.0"), &plan, &device).unwrap(),
        "needs denormal floats"
    );
    assert_eq!(explain_failure(&wrong("1.0", "2.0"), &plan, &device), None);
    device.capabilities.float_config = Some(CL_FP_DENORM);
    assert_eq!(
        explain_failure(&wrong("1e-40", "0.0"), &plan, &device),
        None
    );

    device.capabilities.is_embedded_profile = true;
    assert_eq!(
        explain_failure(&wrong("1.0", "1.0001"), &plan, &device).unwrap(),
        "needs the accuracy of the full profile"
    );
    assert_eq!(explain_failure(&wrong("inf", "1.0"), &plan, &device), None);
}

#[test]
fn large_memory_lengthens_the_default_timeout_but_not_a_stated_one() {
    let mut device = device();
    for limit in ["global_mem_size", "max_mem_alloc_size"] {
        device.stack.limits.insert(limit.into(), u64::MAX);
    }
    let timeout = |header: &str| {
        adapt_to_device(&plan(header, "int a;"), &device)
            .unwrap()
            .timeout
    };

    let one_gib = launch("{ buffer = 'uchar', len = 1073741824 }");
    assert_eq!(timeout(&one_gib), Some(62.0));
    assert_eq!(timeout(&format!("timeout = 5\n{one_gib}")), Some(5.0));
    assert_eq!(timeout(&launch("{ buffer = 'uchar', len = 4 }")), None);
}
