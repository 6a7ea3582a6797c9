//! Named buffers, and the host's steps in the order of the file.

use std::{collections::BTreeMap, ops::Range};

use toml::Spanned;

use super::{
    At, Mistake, ensure,
    header::{self, Header},
    launch,
    memory::{Shape, Wanted, contents},
    text::Texts,
    values,
};
use crate::{
    corpus::error::unknown,
    model::{
        Plan,
        plan::{Memory, Step},
    },
};

#[derive(Default)]
pub struct Buffers(BTreeMap<String, Shape>);

impl Buffers {
    pub fn get(&self, name: &str) -> Result<&Shape, String> {
        self.0
            .get(name)
            .ok_or_else(|| unknown("buffer", name, self.0.keys().map(String::as_str)))
    }

    fn declare(&mut self, name: &Spanned<String>, stated: &header::Named) -> Result<Step, Mistake> {
        let (span, name) = (name.span(), name.get_ref().clone());
        let plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let reserved = name
            .strip_prefix("arg")
            .is_some_and(|number| number.parse::<usize>().is_ok());
        ensure(plain && !reserved, format!("`{name}` cannot name a buffer: use letters, digits and `_`, and not arg0, arg1 and so on")).at(span.clone())?;
        let (memory, layout, len) = match stated {
            header::Named {
                r#type: Some(layout),
                parent: None,
                offset: None,
                len,
                data,
                access,
                host,
            } => {
                let data = contents(&values::layout(layout)?, *len, data, span)?;
                let (layout, len) = (data.layout.clone(), data.len);
                (
                    Memory::Buffer {
                        data,
                        access: access.unwrap_or_default(),
                        host: host.unwrap_or_default(),
                    },
                    layout,
                    len,
                )
            }
            header::Named {
                parent: Some(parent),
                offset,
                len,
                r#type: None,
                data: None,
                access: None,
                host: None,
            } => {
                let whole = self.get(parent).at(span.clone())?;
                let len = len.unwrap_or(whole.rest(offset.unwrap_or(0)));
                let (offset, size) = whole.range(offset.unwrap_or(0), len).at(span)?;
                (
                    Memory::SubBuffer {
                        parent: parent.clone(),
                        offset,
                        size,
                    },
                    whole.layout.clone(),
                    len,
                )
            }
            _ => return Err(
                "a named buffer has a `type`; a sub-buffer has only `parent`, `offset` and `len`"
                    .to_owned(),
            )
            .at(span),
        };
        self.0.insert(
            name.clone(),
            Shape {
                name: name.clone(),
                layout,
                len,
            },
        );
        Ok(Step::Create { name, memory })
    }

    fn write(&self, stated: &header::Write, span: Range<usize>) -> Result<Step, Mistake> {
        let shape = self.get(&stated.buffer).at(span.clone())?;
        let data = values::data(&shape.layout, &stated.data, Some(shape.rest(stated.offset)))?;
        let (offset, _) = shape.range(stated.offset, data.len).at(span)?;
        Ok(Step::Write {
            name: shape.name.clone(),
            offset,
            data,
            map: stated.map,
        })
    }

    fn fill(&self, stated: &header::Fill, span: Range<usize>) -> Result<Step, Mistake> {
        let shape = self.get(&stated.buffer).at(span.clone())?;
        let pattern = values::data(&shape.layout, &stated.data, None)?;
        let (offset, size) = shape
            .range(
                stated.offset,
                stated.len.unwrap_or(shape.rest(stated.offset)),
            )
            .at(span.clone())?;
        let unit = pattern.size();
        let legal = unit.is_power_of_two()
            && unit <= 128
            && offset.is_multiple_of(unit)
            && size.is_multiple_of(unit);
        ensure(legal, "a fill's pattern is a power of two of at most 128 bytes, and divides its offset and length").at(span)?;
        Ok(Step::Fill {
            name: shape.name.clone(),
            offset,
            size,
            pattern,
        })
    }

    fn copy(&self, stated: &header::Copy) -> Result<Step, String> {
        let (from, to) = (self.get(&stated.from)?, self.get(&stated.to)?);
        ensure(
            from.layout.size() == to.layout.size(),
            "the two buffers' items differ in size",
        )?;
        let len = stated.len.unwrap_or(from.rest(stated.from_offset));
        let ((from_offset, size), (to_offset, _)) = (
            from.range(stated.from_offset, len)?,
            to.range(stated.to_offset, len)?,
        );
        Ok(Step::Copy {
            from: from.name.clone(),
            from_offset,
            to: to.name.clone(),
            to_offset,
            size,
        })
    }

    fn read(&self, stated: &header::Read, span: Range<usize>) -> Result<Step, Mistake> {
        let shape = self.get(&stated.buffer).at(span.clone())?;
        let header::Read {
            expect,
            expect_any,
            offset,
            ulp,
            tolerance,
            any_order,
            ..
        } = stated;
        let wanted = Wanted {
            expect,
            expect_any,
            offset: *offset,
            ulp: *ulp,
            tolerance: *tolerance,
            any_order: *any_order,
        };
        let check = wanted.check(
            shape,
            format!("buffer {}", shape.name),
            stated.map,
            span.clone(),
        )?;
        check
            .ok_or_else(|| "a `[[read]]` needs `expect`".to_owned())
            .at(span)
    }
}

pub fn add(header: &Header, plan: &mut Plan, texts: &mut Texts) -> Result<(), Mistake> {
    let mut buffers = Buffers::default();
    let (whole, parts): (Vec<_>, Vec<_>) = header
        .buffers
        .iter()
        .partition(|(_, buffer)| buffer.parent.is_none());
    for (name, stated) in &parts {
        let nested = parts
            .iter()
            .any(|(other, _)| Some(other.get_ref()) == stated.parent.as_ref());
        ensure(!nested, "a sub-buffer's parent cannot be a sub-buffer").at(name.span())?;
    }
    for (name, stated) in whole.into_iter().chain(parts) {
        plan.setup.push(buffers.declare(name, stated)?);
    }

    let mut placed = Vec::new();
    for stated in &header.launch {
        placed.push((
            stated.span().start,
            launch::steps(stated, &buffers, plan, texts)?,
        ));
    }
    for stated in &header.write {
        placed.push((
            stated.span().start,
            vec![buffers.write(stated.get_ref(), stated.span())?],
        ));
    }
    for stated in &header.fill {
        placed.push((
            stated.span().start,
            vec![buffers.fill(stated.get_ref(), stated.span())?],
        ));
    }
    for stated in &header.copy {
        placed.push((
            stated.span().start,
            vec![buffers.copy(stated.get_ref()).at(stated.span())?],
        ));
    }
    for stated in &header.read {
        placed.push((
            stated.span().start,
            vec![buffers.read(stated.get_ref(), stated.span())?],
        ));
    }
    placed.sort_by_key(|(start, _)| *start);
    plan.steps = placed.into_iter().flat_map(|(_, steps)| steps).collect();
    Ok(())
}
