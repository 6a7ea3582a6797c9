//! Steps that reach outside their memory, copy onto themselves, or need more than a case may have.

use std::{collections::HashMap, ops::Range};

use super::Violation;
use crate::model::{
    Phase, Plan, limits,
    plan::{Memory, Step},
};

/// Some bytes of a buffer or an image. Those of a sub-buffer are its parent's.
struct Region<'a> {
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

/// The memory objects that exist at one step, by name.
#[derive(Default)]
struct Objects<'a>(HashMap<&'a str, Region<'a>>);

pub fn violations(plan: &Plan) -> Vec<Violation> {
    let mut objects = Objects::default();
    let steps = plan.setup.iter().chain(&plan.steps);
    let mut violations: Vec<_> = steps.filter_map(|step| objects.take(step).err()).collect();
    let needed = plan.memory_at_once();
    if needed > limits::CASE_MEMORY {
        violations.push(never_expected(format!(
            "its buffers and images take {} at once, and the limit is {}",
            limits::describe(needed),
            limits::describe(limits::CASE_MEMORY)
        )));
    }
    violations
}

fn never_expected(message: String) -> Violation {
    Violation {
        message,
        errors: &[],
        phase: Phase::Launch,
    }
}

impl<'a> Objects<'a> {
    fn take(&mut self, step: &'a Step) -> Result<(), Violation> {
        match step {
            Step::Create { name, memory } => {
                let region = match memory {
                    Memory::SubBuffer {
                        parent,
                        offset,
                        size,
                    } => self.part(parent, *offset, *size)?,
                    _ => Region {
                        owner: name,
                        bytes: 0..memory.own_size(),
                    },
                };
                self.0.insert(name, region);
            }
            Step::Write {
                name, offset, data, ..
            } => {
                self.part(name, *offset, data.size())?;
            }
            Step::Fill {
                name, offset, size, ..
            } => {
                self.part(name, *offset, *size)?;
            }
            Step::Check {
                name,
                offset,
                expected,
                ..
            } => {
                self.part(name, *offset, expected.data.size())?;
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let source = self.part(from, *from_offset, *size)?;
                let target = self.part(to, *to_offset, *size)?;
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

    fn part(&self, name: &str, offset: usize, size: usize) -> Result<Region<'a>, Violation> {
        let Some(whole) = self.0.get(name) else {
            return Err(never_expected(format!("there is no buffer `{name}`")));
        };
        if offset.saturating_add(size) > whole.bytes.len() {
            let message = format!("{size} bytes from byte {offset} do not fit in `{name}`");
            return Err(never_expected(message));
        }
        let start = whole.bytes.start + offset;
        Ok(Region {
            owner: whole.owner,
            bytes: start..start + size,
        })
    }
}
