//! Gives captured bytes a type, and says how closely another driver has to match them.

use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::model::plan::{
    Build, BuildMethod, Data, Element, ExpectedValues, Layout, RawBytes, Tolerance, ValueType,
    Values,
};

/// Nearly all floats that applications compute with have such a size, and few other bits do.
const USUAL_MAGNITUDES: RangeInclusive<f64> = 1e-12..=1e12;
/// A larger value is a mark such as `FLT_MAX`, and says nothing of the size of the results.
const LARGEST_RESULT: f64 = 1e30;
/// A type is guessed from at most this many values.
const SAMPLE_SIZE: usize = 4096;

/// What a program's text says of its floats.
#[derive(Clone, Copy)]
pub struct FloatUse {
    may_have_floats: bool,
    may_have_doubles: bool,
    /// The program allows results that are much less exact.
    is_relaxed: bool,
}

impl FloatUse {
    pub fn of(build: &Build) -> Self {
        let mentions = |word: &str| {
            build.options.contains(word) || build.texts().any(|text| text.contains_str(word))
        };
        let relaxations = [
            "-cl-fast-relaxed-math",
            "-cl-unsafe-math",
            "native_",
            "half_",
        ];
        Self {
            may_have_floats: build.via == BuildMethod::Spirv || mentions("float"),
            may_have_doubles: mentions("double"),
            is_relaxed: relaxations.into_iter().any(mentions),
        }
    }
}

/// The bytes of one buffer or image around a launch.
pub struct Contents {
    pub before: RawBytes,
    pub after: RawBytes,
}

impl Contents {
    /// Chooses the type of a buffer's items. Its size divides `granule`.
    pub fn layout(&self, declared: Option<ValueType>, granule: usize, floats: FloatUse) -> Layout {
        let fits = |layout: &Layout| granule.is_multiple_of(layout.size());
        let declared = declared.map(|value_type| match value_type.width() {
            // The padding of such a vector must not be compared.
            3 => Layout(vec![value_type]),
            _ => Layout::scalar(value_type.element()),
        });
        let layout = declared
            .filter(fits)
            .unwrap_or(Layout::scalar(Element::Uchar));
        if layout.size() > 1 {
            return layout;
        }

        // Libraries pass floats as bytes, and cast the pointer inside the kernel.
        for (element, is_possible) in [
            (Element::Float, floats.may_have_floats),
            (Element::Double, floats.may_have_doubles),
        ] {
            if is_possible && fits(&Layout::scalar(element)) && self.look_like(element) {
                return Layout::scalar(element);
            }
        }
        layout
    }

    /// What the launch has written counts, since the rest may never have been set.
    fn look_like(&self, element: Element) -> bool {
        let size = element.size();
        let has_changed = self.before != self.after;
        let sample: Vec<u64> = self
            .pairs(size)
            .filter(|(before, after)| !has_changed || before != after)
            .map(|(_, after)| element.bits_at_start_of(after))
            .filter(|&bits| bits != 0)
            .take(SAMPLE_SIZE)
            .collect();

        let share_of_usual = |byte_shift: usize| {
            let is_usual = |bits: &&u64| {
                let value = element.float_of_bits(**bits << (8 * byte_shift));
                USUAL_MAGNITUDES.contains(&value.abs())
            };
            sample.iter().filter(is_usual).count() as f64 / sample.len() as f64
        };
        // The bytes of a grey picture look like floats too, but do so wherever the float starts.
        let looks_so_anywhere = (1..4).all(|byte_shift| share_of_usual(byte_shift) >= 0.9);
        !sample.is_empty() && share_of_usual(0) >= 0.9 && !looks_so_anywhere
    }

    fn pairs(&self, size: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.before
            .chunks_exact(size)
            .zip(self.after.chunks_exact(size))
    }

    pub fn initial_data(&self, layout: &Layout) -> Data {
        data_of(&self.before, layout)
    }

    pub fn expected_values(&self, layout: &Layout, floats: FloatUse) -> ExpectedValues {
        ExpectedValues {
            tolerance: self.tolerance(layout.first_element(), floats),
            ..ExpectedValues::exactly(data_of(&self.after, layout))
        }
    }

    /// Rounding errors follow the size of the terms, also where those cancel out. So the tolerance
    /// is a share of the largest result, and not of each.
    fn tolerance(&self, element: Element, floats: FloatUse) -> Tolerance {
        let share = match element {
            Element::Half => 1e-2,
            Element::Float if floats.is_relaxed => 1e-3,
            Element::Float => 1e-4,
            Element::Double => 1e-10,
            _ => return Tolerance::Exact,
        };
        let has_changed = self.before != self.after;
        let largest = self
            .pairs(element.size())
            .filter(|(before, after)| !has_changed || before != after)
            .map(|(_, after)| element.float_of_bits(element.bits_at_start_of(after)).abs())
            .filter(|magnitude| *magnitude < LARGEST_RESULT)
            .fold(0.0, f64::max);

        // One digit is enough, and reads better in a case.
        match format!("{:.0e}", share * largest).parse() {
            Ok(distance) if distance > 0.0 => Tolerance::Absolute(distance),
            _ => Tolerance::Exact,
        }
    }
}

/// Zeros need no data file.
fn data_of(bytes: &RawBytes, layout: &Layout) -> Data {
    Data {
        layout: layout.clone(),
        len: bytes.len() / layout.size(),
        values: if bytes.iter().all(|&byte| byte == 0) {
            Values::Cycle(Vec::new())
        } else {
            Values::Raw(bytes.clone())
        },
    }
}

/// Returns an argument that is passed by value. One of unknown type stays bytes, since an integer
/// that is given for a float counts as a mistake in a case.
pub fn value_data(bytes: &[u8], declared: Option<ValueType>) -> Data {
    let element = match declared {
        Some(value_type) if Layout(vec![value_type]).size() == bytes.len() => value_type.element(),
        _ => Element::Uchar,
    };
    let scalars = bytes.chunks_exact(element.size());
    Data {
        layout: Layout::scalar(element),
        len: scalars.len(),
        values: Values::Cycle(
            scalars
                .map(|bytes| element.bits_at_start_of(bytes))
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guess(bytes: impl Iterator<Item = u8>) -> Element {
        let after = Vec::from_iter(bytes);
        let contents = Contents {
            before: vec![0xee; after.len()].into(),
            after: after.into(),
        };
        let floats = FloatUse::of(&Build {
            source: "float double".into(),
            ..Build::default()
        });
        contents.layout(None, 8, floats).first_element()
    }

    #[test]
    fn only_bytes_that_look_like_floats_become_floats() {
        let numbers = || (1..=64).map(|number| f64::from(number).sin());
        let floats = numbers().flat_map(|number| (number as f32).to_le_bytes());
        assert_eq!(guess(floats), Element::Float);
        assert_eq!(guess(numbers().flat_map(f64::to_le_bytes)), Element::Double);

        assert_eq!(
            guess((1..=64_i32).flat_map(i32::to_le_bytes)),
            Element::Uchar
        );
        assert_eq!(guess(0..=255), Element::Uchar);
        let grey_picture = numbers().map(|number| (64.0 + 5.0 * number) as u8);
        assert_eq!(guess(grey_picture), Element::Uchar);
    }
}
