//! Our own format: OpenCL C under a header of TOML. `docs/cases.md` describes it.

mod build;
mod header;
mod launch;
mod memory;
mod steps;
mod text;
mod values;
pub mod write;

use std::{collections::BTreeMap, ops::Range};

use bstr::ByteSlice;
use header::Header;
use toml::Spanned;

use super::{
    case_files::CaseFiles,
    error::{Problem, unknown},
    headers::gather_includes,
    parse::Parsed,
};
use crate::{
    model::{CaseInfo, Plan, Workaround, plan::Requires},
    opencl_c::source,
};

pub const OPEN: &str = "/*+++";
pub const CLOSE: &str = "+++*/";

/// A mistake at an offset into the header's text.
struct Mistake {
    at: usize,
    message: String,
}

trait At<T> {
    fn at(self, span: Range<usize>) -> Result<T, Mistake>;
}

impl<T> At<T> for Result<T, String> {
    fn at(self, span: Range<usize>) -> Result<T, Mistake> {
        self.map_err(|message| Mistake {
            at: span.start,
            message,
        })
    }
}

fn ensure(holds: bool, otherwise: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// A file without a header reads as one with an empty header.
pub fn parse(file: &[u8], beside: &mut CaseFiles) -> Result<Parsed, Problem> {
    let parts = split(file)?;
    let located = |Mistake { at, message }| {
        Problem::new(
            parts.header_line + source::line_ends(&parts.header.as_bytes()[..at]),
            message,
        )
    };
    let header: Header =
        toml::from_str(&parts.header).map_err(|error| located(toml_mistake(&error)))?;
    let mut texts = text::Texts::new(beside);
    let mut plan = plan(&header, &parts, &mut texts).map_err(located)?;
    gather_includes(&mut plan, header.build.exact, beside)?;
    let workarounds = header
        .workaround
        .iter()
        .map(workaround)
        .collect::<Result<_, _>>()
        .map_err(located)?;
    let Header {
        title,
        about,
        spec,
        tags,
        refs,
        ..
    } = header;
    let info = CaseInfo {
        title: title.trim().to_owned(),
        about: about.trim().to_owned(),
        spec: spec.trim().to_owned(),
        tags,
        refs,
    };
    Ok(Parsed {
        info,
        plan,
        workarounds,
    })
}

struct Parts<'a> {
    header: String,
    header_line: usize,
    /// As it is in the file.
    body: &'a [u8],
    lines_before_body: usize,
}

fn split(file: &[u8]) -> Result<Parts<'_>, Problem> {
    let line_of =
        |rest: &[u8]| 1 + source::line_ends(&source::plain(&file[..file.len() - rest.len()]));
    let start = file
        .strip_prefix(source::BOM)
        .unwrap_or(file)
        .trim_ascii_start();
    let Some(inside) = start.strip_prefix(OPEN.as_bytes()) else {
        // Taking such a file for one that only has to build would hide all that it expects.
        if let Some(late) = file.find(OPEN).filter(|late| {
            file[*late..].contains_str(CLOSE) && file[*late + OPEN.len()].is_ascii_whitespace()
        }) {
            return Err(Problem::new(
                line_of(&file[late..]),
                format!("the `{OPEN}` header must come first in the file"),
            ));
        }
        return Ok(Parts {
            header: String::new(),
            header_line: 1,
            body: file,
            lines_before_body: 0,
        });
    };
    let header_line = line_of(inside);
    let (header, after) = inside
        .split_once_str(CLOSE)
        .ok_or_else(|| Problem::new(header_line, format!("the header has no closing `{CLOSE}`")))?;
    let header = String::from_utf8(source::plain(header)).map_err(|error| {
        let line =
            header_line + source::line_ends(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Problem::new(line, "the header is not UTF-8; save the file as UTF-8")
    })?;
    let body = after
        .strip_prefix(b"\r\n")
        .or(after.strip_prefix(b"\n"))
        .unwrap_or(after);
    Ok(Parts {
        header,
        header_line,
        body,
        lines_before_body: line_of(body) - 1,
    })
}

fn toml_mistake(error: &toml::de::Error) -> Mistake {
    let message = error.message().trim();
    let mut quoted = message.split('`').skip(1).step_by(2);
    let message = match quoted.next() {
        Some(key) if message.starts_with("unknown field") => match table_with(key) {
            Some(table) => {
                format!("unknown key `{key}`; did you mean `{table}.{key}`, at the top?")
            }
            None => unknown("key", key, quoted),
        },
        _ => message
            .replace("missing field", "missing key")
            .replace("unknown variant", "unknown value"),
    };
    Mistake {
        at: error.span().map_or(0, |span| span.start),
        message,
    }
}

/// The table that has a key which was written outside it.
fn table_with(key: &str) -> Option<&'static str> {
    ["build", "requires"].into_iter().find(|table| {
        let tried = toml::from_str::<Header>(&format!("{table}.{} = 0", toml::Value::from(key)));
        !tried.is_err_and(|error| error.message().starts_with("unknown field"))
    })
}

fn plan(header: &Header, parts: &Parts, texts: &mut text::Texts) -> Result<Plan, Mistake> {
    let mut plan = Plan {
        requires: requires(&header.requires)?,
        env: environment(&header.env)?,
        timeout: seconds(&header.timeout)?,
        build: build::build(&header.build, parts.body, parts.lines_before_body, texts)?,
        repeats: repeats(&header.repeat)?,
        refusal: build::refusal(header)?,
        ..Plan::default()
    };
    steps::add(header, &mut plan, texts)?;
    Ok(plan)
}

fn requires(stated: &header::Requires) -> Result<Requires, Mistake> {
    let pattern = |pattern: &Option<Spanned<String>>| {
        let checked = |text: &Spanned<String>| {
            regex::Regex::new(text.get_ref())
                .map(|valid| valid.to_string())
                .map_err(|error| error.to_string())
                .at(text.span())
        };
        pattern.as_ref().map(checked).transpose()
    };
    Ok(Requires {
        opencl: stated.opencl,
        extensions: stated.extensions.clone(),
        limits: stated.limits.clone(),
        platform: pattern(&stated.platform)?,
        device: pattern(&stated.device)?,
    })
}

fn workaround(stated: &header::Workaround) -> Result<Workaround, Mistake> {
    Ok(Workaround {
        name: stated.name.clone(),
        options: build::options(&stated.options)?,
        env: environment(&stated.env)?,
    })
}

fn environment(
    stated: &BTreeMap<String, Spanned<String>>,
) -> Result<BTreeMap<String, String>, Mistake> {
    let checked = |(name, value): (&String, &Spanned<String>)| {
        ensure(
            source::is_identifier(name) && !value.get_ref().contains('\0'),
            format!("`{name}` cannot be set as an environment variable"),
        )
        .at(value.span())?;
        Ok((name.clone(), value.get_ref().clone()))
    };
    stated.iter().map(checked).collect()
}

fn seconds(stated: &Option<Spanned<f64>>) -> Result<Option<f64>, Mistake> {
    stated
        .as_ref()
        .map(|seconds| crate::model::limits::timeout(*seconds.get_ref()).at(seconds.span()))
        .transpose()
}

/// `repeat = 3` is two repeats.
fn repeats(stated: &Option<Spanned<u32>>) -> Result<u32, Mistake> {
    let Some(times) = stated else { return Ok(0) };
    ensure(
        (1..=1_000_000).contains(times.get_ref()),
        "`repeat` must be from 1 to 1000000",
    )
    .at(times.span())?;
    Ok(times.get_ref() - 1)
}

#[cfg(test)]
mod tests;
