//! Writes a Plan's values and expectations as the C expressions that `data.c` understands.

use itertools::Itertools;

use crate::{
    model::plan::{Data, Element, ExpectedValues, RawBytes, Tolerance, Values},
    report::c,
};

/// A longer string goes on lines of its own.
const MAX_INLINE_BYTES: usize = 60;

/// A line of Base64 has this many characters. It is a multiple of four, so a line holds whole bytes.
const BASE64_LINE_WIDTH: usize = 116;

#[derive(Default)]
pub struct DataWriter {
    /// No item of the data written so far has more scalars than this.
    pub max_scalars_per_item: usize,
    /// The expressions refer to these as `file_0`, `file_1` and so on.
    pub files: Vec<RawBytes>,
}

impl DataWriter {
    /// Returns an expression of the C type `Data`.
    pub fn expression(&mut self, data: &Data) -> String {
        let types = self.type_names(data);
        let len = data.len;
        match &data.values {
            Values::Cycle(cycle) if cycle.is_empty() => format!("zeros(\"{types}\", {len})"),
            Values::Cycle(cycle) => {
                let numbers = numbers_argument(data, cycle.len());
                format!("values(\"{types}\", {len}, {numbers})")
            }
            Values::Ramp { start, step } => format!("ramp(\"{types}\", {len}, {start}, {step})"),
            Values::Raw(bytes) => {
                let index = self.file_index(bytes);
                format!("decoded(\"{types}\", {len}, file_{index})")
            }
        }
    }

    /// Returns an expression for one piece of large data: `count` items from the item `at`.
    pub fn piece_expression(&mut self, data: &Data) -> String {
        let types = self.type_names(data);
        let first_scalar = format!("at * {}", data.layout.scalar_count());
        match &data.values {
            Values::Cycle(cycle) if cycle.is_empty() => format!("zeros(\"{types}\", count)"),
            Values::Cycle(cycle) => {
                let period = cycle.len();
                let numbers = numbers_argument(data, period);
                format!("values(\"{types}\", count, rotated({numbers}, {first_scalar} % {period}))")
            }
            Values::Ramp { start, step } => {
                let start = format!("(int64_t)({start} + (uint64_t){step} * {first_scalar})");
                format!("ramp(\"{types}\", count, {start}, {step})")
            }
            Values::Raw(_) => unreachable!("a data file is smaller than large data"),
        }
    }

    /// Returns the members of the data's type, and notes how many scalars they have.
    fn type_names(&mut self, data: &Data) -> String {
        self.max_scalars_per_item = self.max_scalars_per_item.max(data.layout.scalar_count());
        data.layout.0.iter().join(" ")
    }

    fn file_index(&mut self, bytes: &RawBytes) -> usize {
        if let Some(index) = self.files.iter().position(|known| known == bytes) {
            return index;
        }
        self.files.push(bytes.clone());
        self.files.len() - 1
    }
}

/// Returns the entries of an array of strings. Compilers limit the length of a single string.
pub fn base64_lines(bytes: &RawBytes) -> String {
    let text = bytes.to_base64();
    let mut lines = String::new();
    for start in (0..text.len()).step_by(BASE64_LINE_WIDTH) {
        let end = text.len().min(start + BASE64_LINE_WIDTH);
        lines.extend(["\"", &text[start..end], "\",\n"]);
    }
    lines
}

/// Returns a string literal with the first `count` scalars.
fn numbers_argument(data: &Data, count: usize) -> String {
    let numbers = data
        .scalars()
        .take(count)
        .map(|scalar| number_text(scalar.element, scalar.bits))
        .join(" ");
    string_argument(numbers.as_bytes())
}

/// Writes a number so that `strtod` or `strtoull` reads it.
fn number_text(element: Element, bits: u64) -> String {
    if element.is_float() {
        let value = element.float_of_bits(bits);
        if value.is_nan() {
            let sign = if value.is_sign_negative() { "-" } else { "" };
            return format!("{sign}nan");
        }
    }
    element.format_value(bits)
}

/// Returns a string literal for use as an argument of a call.
pub fn string_argument(bytes: &[u8]) -> String {
    if bytes.len() <= MAX_INLINE_BYTES {
        return c::string(bytes);
    }
    let indented = c::multiline_string(bytes).replace('\n', "\n    ");
    format!("\n    {indented}")
}

/// Returns an array of `size_t`, or `NULL` for none.
pub fn size_array(sizes: Option<&[usize]>) -> String {
    match sizes {
        Some(sizes) => format!("SIZES({})", sizes.iter().join(", ")),
        None => "NULL".into(),
    }
}

/// Returns the C `Rule` by which to compare memory that is read from `byte_offset` on.
pub fn comparison_rule(expected: &ExpectedValues, byte_offset: usize) -> String {
    // C has no literal for infinity, so the largest finite number stands in for it.
    let mut fields = match expected.tolerance {
        Tolerance::Exact => ".ulp = 0".to_owned(),
        Tolerance::Ulp(ulp) => format!(".ulp = {ulp}u"),
        Tolerance::Gaps(gaps) => format!(".gaps = {:?}", gaps.min(f64::MAX)),
        Tolerance::Absolute(distance) => format!(".absolute = {:?}", distance.min(f64::MAX)),
    };
    if expected.any_order {
        fields += ", .any_order = 1";
    }
    if expected.inverted {
        fields += ", .inverted = 1";
    }

    let layout = &expected.data.layout;
    let first_scalar = byte_offset / layout.size() * layout.scalar_count();
    if first_scalar > 0 {
        fields += &format!(", .first = {first_scalar}");
    }
    format!("(Rule){{{fields}}}")
}
