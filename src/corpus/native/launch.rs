//! A `[[launch]]` and its arguments.

use std::ops::Range;

use toml::Spanned;

use super::{
    At, Mistake, ensure, header,
    memory::{Shape, Wanted, contents},
    repeats,
    steps::Buffers,
    text::Texts,
    values,
};
use crate::{
    corpus::validate::{RangeKey, wrong_range},
    model::{
        Plan, limits,
        plan::{
            Access, Addressing, Arg, ChannelOrder, ChannelType, ExpectedStdout, Image, ImageKind,
            Launch, Layout, Memory, Sampler, Step,
        },
    },
    opencl_c::source,
};

/// Creates the launch's own memory, launches, and checks.
pub fn steps(
    stated: &Spanned<header::Launch>,
    buffers: &Buffers,
    plan: &Plan,
    texts: &mut Texts,
) -> Result<Vec<Step>, Mistake> {
    let (span, stated) = (stated.span(), stated.get_ref());
    let kernel = stated.kernel.get_ref();
    ensure(
        source::is_identifier(kernel),
        format!("`{kernel}` is not the name of a kernel"),
    )
    .at(stated.kernel.span())?;
    check_dimensions(stated)?;
    let (mut creates, mut args, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for (index, arg) in stated.args.iter().enumerate() {
        let (span, arg) = (arg.span(), arg.get_ref());
        check_keys(arg).at(span.clone())?;
        let header::Arg {
            expect,
            expect_any,
            read_offset,
            ulp,
            tolerance,
            any_order,
            ..
        } = arg;
        let wanted = Wanted {
            expect,
            expect_any,
            offset: *read_offset,
            ulp: *ulp,
            tolerance: *tolerance,
            any_order: *any_order,
        };
        let shape = if let Some(name) = &arg.r#use {
            buffers.get(name).at(span.clone())?.clone()
        } else if let Some((memory, layout, len)) = new_memory(arg, &wanted, span.clone())? {
            let name = format!("arg{index}");
            creates.push(Step::Create {
                name: name.clone(),
                memory,
            });
            Shape { name, layout, len }
        } else {
            args.push(plain(arg, span)?);
            continue;
        };
        checks.extend(wanted.check(
            &shape,
            format!("argument {index} of {kernel}"),
            false,
            span,
        )?);
        args.push(Arg::Memory(shape.name));
    }
    let launch = Launch {
        kernel: kernel.clone(),
        global: stated.global.get_ref().clone(),
        local: stated.local.clone().map(Spanned::into_inner),
        offset: stated.offset.clone().map(Spanned::into_inner),
        args,
        repeats: repeats(&stated.repeat)?,
        stdout: printed(stated, span, texts)?,
    };
    check_range(&launch, stated, plan)?;
    Ok(creates
        .into_iter()
        .chain([Step::Launch(launch)])
        .chain(checks)
        .collect())
}

fn check_dimensions(stated: &header::Launch) -> Result<(), Mistake> {
    let global = stated.global.get_ref();
    ensure(
        (1..=3).contains(&global.len()),
        "`global` has one, two or three sizes",
    )
    .at(stated.global.span())?;
    for sizes in [&stated.local, &stated.offset].into_iter().flatten() {
        ensure(
            sizes.get_ref().len() == global.len(),
            "`local` and `offset` have as many sizes as `global`",
        )
        .at(sizes.span())?;
    }
    Ok(())
}

/// A range that every driver must refuse is named at its line, unless the case expects an error.
fn check_range(launch: &Launch, stated: &header::Launch, plan: &Plan) -> Result<(), Mistake> {
    let Some(wrong) = wrong_range(launch, plan).filter(|_| plan.refusal.is_none()) else {
        return Ok(());
    };
    let span = match (wrong.key, &stated.local) {
        (RangeKey::Local, Some(local)) => local.span(),
        _ => stated.global.span(),
    };
    Err(wrong.message.to_owned()).at(span)
}

/// Each form of argument, with the keys that go with it.
const FORMS: [(&str, &str); 7] = [
    ("value", "data"),
    ("local", ""),
    (
        "buffer",
        "data len access host expect expect_any read_offset ulp tolerance any_order",
    ),
    (
        "use",
        "expect expect_any read_offset ulp tolerance any_order",
    ),
    ("null", ""),
    (
        "image",
        "data size order kind access expect expect_any ulp tolerance any_order",
    ),
    ("sampler", "addressing normalized"),
];

fn check_keys(arg: &header::Arg) -> Result<(), String> {
    let given = toml::Table::try_from(arg).map_err(|error| error.to_string())?;
    let (form, others) = FORMS.iter().find(|(form, _)| given.contains_key(*form)).ok_or(
        "an argument needs one of `value`, `local`, `buffer`, `use`, `null`, `image` and `sampler`",
    )?;
    match given
        .keys()
        .find(|key| key != form && !others.split(' ').any(|other| other == *key))
    {
        Some(key) => Err(format!("`{key}` does not go with `{form}`")),
        None => Ok(()),
    }
}

fn plain(arg: &header::Arg, span: Range<usize>) -> Result<Arg, Mistake> {
    match arg {
        header::Arg {
            value: Some(layout),
            data: Some(data),
            ..
        } => Ok(Arg::Value(values::data(
            &values::layout(layout)?,
            data,
            None,
        )?)),
        header::Arg { value: Some(_), .. } => Err("a `value` needs `data`".to_owned()).at(span),
        header::Arg {
            local: Some(size), ..
        } => ensure(*size > 0, "`local` must be at least 1 byte")
            .map(|()| Arg::Local(*size))
            .at(span),
        header::Arg {
            sampler: Some(filter),
            addressing,
            normalized,
            ..
        } => Ok(Arg::Sampler(Sampler {
            normalized: normalized.unwrap_or(false),
            addressing: addressing.unwrap_or(Addressing::ClampToEdge),
            filter: *filter,
        })),
        _ => ensure(arg.null == Some(true), "`null` can only be true")
            .map(|()| Arg::Null)
            .at(span),
    }
}

fn new_memory(
    arg: &header::Arg,
    wanted: &Wanted,
    span: Range<usize>,
) -> Result<Option<(Memory, Layout, usize)>, Mistake> {
    if let Some(channel) = arg.image {
        let image = image(arg, channel, wanted, span)?;
        let (layout, len) = (image.data.layout.clone(), image.data.len);
        return Ok(Some((Memory::Image(image), layout, len)));
    }
    let Some(layout) = &arg.buffer else {
        return Ok(None);
    };
    let layout = values::layout(layout)?;
    let len = match (arg.len, &arg.data, &arg.expect) {
        (None, None, Some(expect)) => Some(
            values::data(&layout, expect, None)?
                .len
                .saturating_add(arg.read_offset.unwrap_or(0)),
        ),
        _ => arg.len,
    };
    let data = contents(&layout, len, &arg.data, span)?;
    let len = data.len;
    Ok(Some((
        Memory::Buffer {
            data,
            access: arg.access.unwrap_or_default(),
            host: arg.host.unwrap_or_default(),
        },
        layout,
        len,
    )))
}

fn image(
    arg: &header::Arg,
    channel: ChannelType,
    wanted: &Wanted,
    span: Range<usize>,
) -> Result<Image, Mistake> {
    let (kind, size) = match (arg.kind, arg.size.as_deref().unwrap_or_default()) {
        (None | Some(ImageKind::Line), &[width]) => (ImageKind::Line, [width, 1, 1]),
        (None | Some(ImageKind::Plane), &[width, height]) => (ImageKind::Plane, [width, height, 1]),
        (Some(ImageKind::LineArray), &[width, lines]) => (ImageKind::LineArray, [width, lines, 1]),
        (None | Some(ImageKind::Volume), &[width, height, depth]) => {
            (ImageKind::Volume, [width, height, depth])
        }
        (Some(ImageKind::PlaneArray), &[width, height, planes]) => {
            (ImageKind::PlaneArray, [width, height, planes])
        }
        _ => {
            return Err(
                "an image needs a `size` with one number for each dimension of its `kind`"
                    .to_owned(),
            )
            .at(span);
        }
    };
    let order = arg.order.unwrap_or(ChannelOrder::Rgba);
    let len = size
        .iter()
        .fold(order.channels(), |len, size| len.saturating_mul(*size));
    let limit = limits::describe(limits::BUFFER);
    let fits = len <= limits::BUFFER / channel.element().size();
    ensure(
        fits,
        format!("the image is larger than the limit of {limit}"),
    )
    .at(span.clone())?;
    let data = contents(
        &Layout::scalar(channel.element()),
        Some(len),
        &arg.data,
        span,
    )?;
    let access = arg.access.unwrap_or(if wanted.is_stated() {
        Access::WriteOnly
    } else {
        Access::ReadOnly
    });
    Ok(Image {
        kind,
        size,
        order,
        channel,
        access,
        data,
    })
}

fn printed(
    stated: &header::Launch,
    span: Range<usize>,
    texts: &mut Texts,
) -> Result<Option<ExpectedStdout>, Mistake> {
    let any_of = match (&stated.stdout, &stated.stdout_any) {
        (Some(only), None) => vec![texts.expand(only)?],
        (None, Some(several)) if !several.is_empty() => texts.expand_each(several)?,
        (None, None) => {
            return ensure(
                stated.stdout_match.is_none(),
                "`stdout_match` needs `stdout`",
            )
            .map(|()| None)
            .at(span);
        }
        _ => {
            return Err("give either `stdout`, or at least one output in `stdout_any`".to_owned())
                .at(span);
        }
    };
    let fits = any_of
        .iter()
        .all(|output| output.len() <= limits::EXPECTED_OUTPUT);
    ensure(
        fits,
        format!(
            "the expected output is larger than {}",
            limits::describe(limits::EXPECTED_OUTPUT)
        ),
    )
    .at(span)?;
    Ok(Some(ExpectedStdout {
        any_of,
        matching: stated.stdout_match.unwrap_or_default(),
    }))
}
