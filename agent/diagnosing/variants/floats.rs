//! Takes away a driver's freedom in rounding, or uses that freedom on purpose.

use itertools::Itertools;

use super::insertions::{self, Insertion};
use crate::{
    model::{
        Bytes, Plan,
        plan::{Arg, BuildMethod, Data, Element, Memory, Step, Values, options},
    },
    opencl_c::{lexer, statements::after_brackets},
    text::pattern,
};

const RELAXING_OPTIONS: [&str; 5] = [
    "-cl-mad-enable",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
];

/// These are the exact counterparts of the built-ins that are no function without their prefix.
const STRICT_PRELUDE: &str = "\
#pragma OPENCL FP_CONTRACT OFF
#define clmatrix_divide(x, y) ((x) / (y))
#define clmatrix_recip(x) (1.0f / (x))
#line 1
";

/// A float moves this many representable values away from zero.
const DISTURBANCE_ULP: u64 = 2;
/// This moves the result of a built-in by about 4 ulp of a float, which most may be off by.
const DISTURBING_FACTOR: &str = "1.0000005f";

/// Returns the Plan without contraction, relaxed maths and the built-ins of open precision.
pub fn with_strict_floats(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    let build = &mut plan.build;
    for options in [&mut build.options, &mut build.link_options] {
        let mut kept = options::split(options).filter(|option| !RELAXING_OPTIONS.contains(option));
        let strict_options = kept.join(" ");
        drop(kept);
        *options = strict_options;
    }
    if build.via == BuildMethod::Spirv {
        return plan;
    }

    for text in build.texts_mut() {
        let exact = with_exact_builtins(text);
        *text = Bytes([STRICT_PRELUDE.as_bytes(), &exact].concat());
    }
    plan
}

fn with_exact_builtins(source: &[u8]) -> Vec<u8> {
    let without_counterpart = pattern!(bytes r"\b(?:native|half)_(divide|recip)\b");
    let with_counterpart = pattern!(bytes
        r"\b(?:(?:native|half)_(cos|sin|tan|exp|exp2|exp10|log|log2|log10|powr|r?sqrt)|fast_(distance|length|normalize))\b"
    );
    let source = without_counterpart.replace_all(source, b"clmatrix_$1");
    let source = with_counterpart.replace_all(&source, b"$1$2");
    let source = pattern!(bytes r"\bmad\b").replace_all(&source, b"fma");
    let contraction = pattern!(bytes r"FP_CONTRACT\s+(ON|DEFAULT)");
    contraction.replace_all(&source, b"FP_CONTRACT OFF").into()
}

/// Returns the Plan with its float inputs and the results of its inexact built-ins a little off.
/// A kernel whose results then change greatly cannot be compared between drivers.
pub fn with_disturbed_floats(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    for step in plan.setup.iter_mut().chain(&mut plan.steps) {
        inputs_of(step).into_iter().for_each(disturb_data);
    }
    if plan.build.via != BuildMethod::Spirv {
        plan.build.add_options("-cl-denorms-are-zero");
        for text in plan.build.texts_mut() {
            *text = Bytes(with_disturbed_builtins(text));
        }
    }
    plan
}

fn inputs_of(step: &mut Step) -> Vec<&mut Data> {
    match step {
        Step::Create { memory, .. } => match memory {
            Memory::Buffer { data, .. } => vec![data],
            Memory::Image(image) => vec![&mut image.data],
            Memory::SubBuffer { .. } => Vec::new(),
        },
        Step::Launch(launch) => {
            let values = launch.args.iter_mut().filter_map(|arg| match arg {
                Arg::Value(data) => Some(data),
                _ => None,
            });
            values.collect()
        }
        _ => Vec::new(),
    }
}

/// Every other value stays, since equal moves would cancel in a difference.
fn disturb_data(data: &mut Data) {
    if !data.has_element(Element::Float) && !data.has_element(Element::Double) {
        return;
    }
    let mut bytes = data.to_bytes();
    for scalar in data.scalars().step_by(2) {
        let element = scalar.element;
        if element.is_float() && element.float_of_bits(scalar.bits).is_normal() {
            let moved = (scalar.bits + DISTURBANCE_ULP).to_le_bytes();
            bytes[scalar.offset..][..element.size()].copy_from_slice(&moved[..element.size()]);
        }
    }
    data.values = Values::Raw(bytes.into());
}

fn with_disturbed_builtins(source: &[u8]) -> Vec<u8> {
    let inexact = pattern!(bytes
        r"(?x)^(native_|half_|fast_)?(a?(sin|cos|tan)(h|pi)?|atan2(pi)?|exp(2|10|m1)?|log(2|10|1p)?
        |pow[nr]?|rootn|r?sqrt|cbrt|hypot|erfc?|[tl]gamma|divide|recip|dot|length|distance|normalize)$"
    );
    let tokens = lexer::raw_tokens(source).collect_vec();
    let mut insertions = Vec::new();
    for (index, (name, next)) in tokens.iter().tuple_windows().enumerate() {
        if inexact.is_match(name.text) && next.is("(") {
            let close = &tokens[after_brackets(&tokens, index + 1) - 1];
            insertions.push(Insertion::new(
                name.span.start,
                format!("({DISTURBING_FACTOR} * "),
            ));
            insertions.push(Insertion::new(close.span.end, ")".to_owned()));
        }
    }
    insertions::apply(source, insertions)
}

#[test]
fn builtins_are_made_exact_or_disturbed_in_place() {
    use bstr::ByteSlice;

    let strict = with_exact_builtins(b"mad(native_sin(x), half_recip(y), madness)");
    assert_eq!(strict.as_bstr(), "fma(sin(x), clmatrix_recip(y), madness)");

    let disturbed = with_disturbed_builtins(b"1 / exp(sin(x)) + length");
    let expected = "1 / (1.0000005f * exp((1.0000005f * sin(x)))) + length";
    assert_eq!(disturbed.as_bstr(), expected);
}
