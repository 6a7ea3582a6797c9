//! Finds steps that reach outside their memory, copy onto themselves, or need too much memory.

use std::{collections::HashMap, ops::Range};

use super::violation::Violation;
use crate::model::{
    Phase, Plan, limits,
    plan::{Memory, Step},
};

pub fn violations(plan: &Plan) -> Vec<Violation> {
    let mut violations = Vec::new();

    let mut objects = MemoryObjects::default();
    for step in plan.setup.iter().chain(&plan.steps) {
        if let Err(violation) = objects.simulate(step) {
            violations.push(violation);
        }
    }

    // Large memory is limited by the device, and by what the machine has free when it is created.
    let needed_bytes = plan.peak_memory_of(|memory| !memory.is_large());
    if needed_bytes > limits::CASE_MEMORY {
        violations.push(never_expected(format!(
            "its buffers and images take {} at once, and the limit is {}",
            limits::describe_size(needed_bytes),
            limits::describe_size(limits::CASE_MEMORY)
        )));
    }
    violations
}

/// Makes a violation that stays a mistake whatever error the case expects.
fn never_expected(message: String) -> Violation {
    Violation {
        message,
        errors: &[],
        phase: Phase::Launch,
    }
}

/// Some bytes of a buffer or an image.
struct Region<'a> {
    /// This object holds the bytes. For a sub-buffer, it is the parent.
    owner: &'a str,
    bytes: Range<usize>,
}

impl Region<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.owner == other.owner
            && self.bytes.start < other.bytes.end
            && other.bytes.start < self.bytes.end
    }
}

/// The buffers and images that exist at one step of a Plan.
#[derive(Default)]
struct MemoryObjects<'a> {
    by_name: HashMap<&'a str, Region<'a>>,
}

impl<'a> MemoryObjects<'a> {
    /// Checks the bytes that a step touches, and remembers the object if it creates one.
    fn simulate(&mut self, step: &'a Step) -> Result<(), Violation> {
        match step {
            Step::Create { name, memory } => self.create(name, memory)?,
            Step::Write {
                name, offset, data, ..
            } => {
                self.checked_region(name, *offset, data.size())?;
            }
            Step::Fill {
                name, offset, size, ..
            } => {
                self.checked_region(name, *offset, *size)?;
            }
            Step::Check {
                name,
                offset,
                expected,
                ..
            } => {
                self.checked_region(name, *offset, expected.data.size())?;
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let source = self.checked_region(from, *from_offset, *size)?;
                let target = self.checked_region(to, *to_offset, *size)?;
                if source.overlaps(&target) {
                    return Err(Violation {
                        message: format!("the copy from `{from}` to `{to}` overlaps itself"),
                        errors: &["CL_MEM_COPY_OVERLAP"],
                        phase: Phase::Launch,
                    });
                }
            }
            Step::Launch(_) => {}
        }
        Ok(())
    }

    fn create(&mut self, name: &'a str, memory: &Memory) -> Result<(), Violation> {
        let region = match memory {
            Memory::SubBuffer {
                parent,
                offset,
                size,
            } => self.checked_region(parent, *offset, *size)?,
            Memory::Buffer { .. } | Memory::Image(_) => Region {
                owner: name,
                bytes: 0..memory.allocated_size(),
            },
        };
        self.by_name.insert(name, region);
        Ok(())
    }

    /// Returns `size` bytes from `offset` of an object, which must exist and hold them.
    fn checked_region(
        &self,
        name: &str,
        offset: usize,
        size: usize,
    ) -> Result<Region<'a>, Violation> {
        let Some(object) = self.by_name.get(name) else {
            return Err(never_expected(format!("there is no buffer `{name}`")));
        };
        if offset.saturating_add(size) > object.bytes.len() {
            let message = format!("{size} bytes from byte {offset} do not fit in `{name}`");
            return Err(never_expected(message));
        }

        let start = object.bytes.start + offset;
        Ok(Region {
            owner: object.owner,
            bytes: start..start + size,
        })
    }
}
