//! The `build` and `expect` tables.

use toml::Spanned;

use super::{
    At, Mistake, ensure,
    header::{self, BuildExpect, Free, Header},
    seconds,
    text::Texts,
};
use crate::{
    corpus::error::unknown,
    model::{
        Bytes, cl_error,
        plan::{Build, ExpectedError, Via},
    },
    opencl_c::source,
};

pub fn build(
    stated: &header::Build,
    body: &[u8],
    lines_before_body: usize,
    texts: &mut Texts,
) -> Result<Build, Mistake> {
    let way = stated
        .via
        .as_ref()
        .map_or(header::Via::Source, |via| *via.get_ref());
    let for_linker = stated
        .units
        .iter()
        .chain(&stated.library)
        .chain(stated.headers.values())
        .map(Spanned::span);
    if let Some(span) = for_linker
        .chain(stated.link_options.iter().map(Spanned::span))
        .next()
    {
        ensure(
            way == header::Via::Link,
            "`units`, `library`, `headers` and `link_options` need `via = \"link\"`",
        )
        .at(span)?;
    }
    let mut expanded = |text: &Option<Free>| {
        text.as_ref()
            .map_or(Ok(Bytes::default()), |text| texts.expand(text))
    };
    let (source, lines_before) = match (way, &stated.spirv, &stated.via) {
        (header::Via::Spirv, Some(_), _) => (expanded(&stated.spirv)?, 0),
        (_, Some(module), _) => {
            return Err("`spirv` needs `via = \"spirv\"`".to_owned()).at(module.span());
        }
        (header::Via::Spirv, None, Some(via)) => {
            return Err("`via = \"spirv\"` needs the module in `spirv`".to_owned()).at(via.span());
        }
        _ => {
            let (code, blank_lines) = if stated.exact {
                (Bytes(body.to_vec()), 0)
            } else {
                source::tidy(body)
            };
            let whole = [
                expanded(&stated.prepend)?.0,
                code.0,
                expanded(&stated.append)?.0,
            ]
            .concat();
            (
                Bytes(whole),
                if stated.exact {
                    0
                } else {
                    lines_before_body + blank_lines
                },
            )
        }
    };
    ensure(!source.is_empty(), "the file has no source").at(0..0)?;
    let mut headers = std::collections::BTreeMap::new();
    for (name, text) in &stated.headers {
        ensure(!name.contains('\0'), "a header's name cannot hold a NUL").at(text.span())?;
        headers.insert(name.clone(), texts.expand(text)?);
    }
    Ok(Build {
        source,
        lines_before,
        via: match way {
            header::Via::Source | header::Via::Binary => Via::Source,
            header::Via::Link => Via::Link,
            header::Via::Spirv => Via::Spirv,
        },
        options: options(&stated.options)?,
        option_sets: stated
            .option_sets
            .iter()
            .map(checked_options)
            .collect::<Result<_, _>>()?,
        units: texts.expand_each(&stated.units)?,
        library: texts.expand_each(&stated.library)?,
        headers,
        link_options: options(&stated.link_options)?,
        reload: stated.reload || way == header::Via::Binary,
        timeout: seconds(&stated.timeout)?,
        ..Build::default()
    })
}

pub fn options(stated: &Option<Spanned<String>>) -> Result<String, Mistake> {
    stated.as_ref().map_or(Ok(String::new()), checked_options)
}

fn checked_options(options: &Spanned<String>) -> Result<String, Mistake> {
    ensure(
        !options.get_ref().contains('\0'),
        "options cannot hold a NUL",
    )
    .at(options.span())?;
    Ok(options.get_ref().clone())
}

pub fn refusal(header: &Header) -> Result<Option<ExpectedError>, Mistake> {
    let of_build = header
        .build
        .expect
        .as_ref()
        .filter(|expect| *expect.get_ref() != BuildExpect::Ok);
    match (of_build, &header.expect) {
        (None, None) => Ok(None),
        (Some(expect), None) => Ok(Some(ExpectedError {
            optional: *expect.get_ref() == BuildExpect::Either,
            ..ExpectedError::of_build()
        })),
        (Some(expect), Some(_)) => {
            Err("give either `build.expect` or an `expect` table".to_owned()).at(expect.span())
        }
        (None, Some(expect)) => {
            let known = |name: &Spanned<String>| {
                ensure(
                    cl_error::code(name.get_ref()).is_some(),
                    unknown("OpenCL error", name.get_ref(), cl_error::names()),
                )
                .at(name.span())?;
                Ok(name.get_ref().clone())
            };
            let errors = expect.errors.iter().map(known).collect::<Result<_, _>>()?;
            Ok(Some(ExpectedError {
                errors,
                phase: expect.phase,
                optional: expect.optional,
            }))
        }
    }
}
