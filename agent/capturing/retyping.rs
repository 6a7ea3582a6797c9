//! Guesses the types of a captured launch's buffers again, from the values of a sound driver.

use super::contents::{Contents, FloatUse};
use crate::model::plan::{Memory, Plan, Step};

/// Turns a buffer of bytes into one of floats, if that is what the Plan expects in it.
///
/// A capture goes by the output of the driver under test. If that is garbage, the floats stay
/// bytes, and each difference in their rounding would count as a wrong value.
pub fn find_floats_among_bytes(plan: &mut Plan) {
    let floats = FloatUse::of(&plan.build);
    let mut creations = Vec::new();
    for step in plan.setup.iter_mut().chain(&mut plan.steps) {
        match step {
            Step::Create {
                name,
                memory: Memory::Buffer { data, .. },
            } if data.layout.size() == 1 => creations.push((name, data)),
            Step::Check { name, expected, .. } => {
                let creation = creations.iter_mut().rfind(|(created, _)| *created == name);
                let Some((_, initial)) = creation else {
                    continue;
                };
                if initial.size() != expected.data.size() {
                    continue;
                }
                let contents = Contents {
                    before: initial.to_bytes().into(),
                    after: expected.data.to_bytes().into(),
                };
                let layout = contents.layout(None, initial.size(), floats);
                if layout.size() > 1 {
                    **initial = contents.initial_data(&layout);
                    *expected = contents.expected_values(&layout, floats);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{corpus, model::plan::Element};

    #[test]
    fn bytes_become_floats_once_a_reference_has_filled_them() {
        let text = r#"/*+++
launch = [{ kernel = "k", global = [1], args = [{ buffer = "uchar", len = 256, expect = { start = 0, step = 0, len = 256 } }] }]
+++*/
kernel void k(global uchar *out) { *(global float *)out = 1; }"#;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bytes.cl");
        std::fs::write(&path, text).unwrap();
        let floats = (1..=64_u8).flat_map(|number| f32::from(number).sin().to_le_bytes());

        let captured = corpus::load_file(&path).unwrap().plan;
        let mut plan = captured.expecting(&[Vec::from_iter(floats).into()]);
        find_floats_among_bytes(&mut plan);

        let elements = Vec::from_iter(plan.data().map(|data| data.layout.first_element()));
        assert_eq!(elements, [Element::Float, Element::Float]);
    }
}
