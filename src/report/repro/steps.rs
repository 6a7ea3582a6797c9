//! The statements that create memory, launch kernels and compare.

use std::collections::HashMap;

use itertools::Itertools;

use crate::{
    model::{
        Plan,
        plan::{
            Access, Arg, Data, Element, Expected, HostMemory, Image, ImageKind, Launch, Matching,
            Memory, Step, Tolerance, Values,
        },
    },
    report::c,
};

#[derive(Default)]
pub struct Statements {
    pub body: Vec<String>,
    /// The variables that hold memory objects.
    pub memories: Vec<String>,
    pub kernels: usize,
    /// The most that one item of any data has.
    pub scalars: usize,
}

#[derive(Default)]
struct Writer<'a> {
    out: Statements,
    kernels: Vec<&'a str>,
    /// Each memory that is an image at this point.
    images: HashMap<&'a str, &'a Image>,
}

pub fn statements(plan: &Plan) -> Statements {
    let mut writer = Writer::default();
    let mut body = vec![String::new(), "open_queue();".into()];
    body.extend(plan.setup.iter().flat_map(|step| writer.step(step)));
    let round = plan
        .steps
        .iter()
        .flat_map(|step| writer.step(step))
        .collect_vec();
    if plan.repeats == 0 {
        body.extend(round);
    } else {
        body.push(format!(
            "for (int round = 0; round < {}; round++) {{",
            plan.repeats + 1
        ));
        body.extend(
            round
                .iter()
                .map(|line| format!("    {}", line.replace('\n', "\n    "))),
        );
        body.push("}".into());
    }
    Statements {
        body,
        kernels: writer.kernels.len(),
        ..writer.out
    }
}

fn variable(name: &str) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c.into()
        } else {
            format!("_{:x}", u32::from(c))
        }
    };
    format!("mem_{}", name.chars().map(plain).collect::<String>())
}

fn sizes(sizes: Option<&[usize]>) -> String {
    sizes.map_or("NULL".into(), |sizes| {
        format!("SIZES({})", sizes.iter().join(", "))
    })
}

fn access(access: Access) -> &'static str {
    match access {
        Access::ReadWrite => "CL_MEM_READ_WRITE",
        Access::ReadOnly => "CL_MEM_READ_ONLY",
        Access::WriteOnly => "CL_MEM_WRITE_ONLY",
    }
}

/// As `strtod` and `strtoull` read it.
fn number(element: Element, bits: u64) -> String {
    match element.is_float().then(|| element.float(bits)) {
        Some(value) if value.is_nan() => if value.is_sign_negative() {
            "-nan"
        } else {
            "nan"
        }
        .into(),
        _ => element.show(bits),
    }
}

/// On one line if it is short.
fn literal(bytes: &[u8]) -> String {
    if bytes.len() <= 60 {
        c::string(bytes)
    } else {
        format!("\n    {}", c::lines(bytes).replace('\n', "\n    "))
    }
}

impl<'a> Writer<'a> {
    fn data(&mut self, data: &Data) -> String {
        self.out.scalars = self.out.scalars.max(data.layout.scalars());
        let (kind, len) = (data.layout.0.iter().join(" "), data.len);
        match &data.values {
            Values::Cycle(cycle) if cycle.is_empty() => format!("zeros(\"{kind}\", {len})"),
            Values::Cycle(cycle) => {
                let numbers = data
                    .scalars()
                    .take(cycle.len())
                    .map(|(element, _, bits)| number(element, bits))
                    .join(" ");
                format!("values(\"{kind}\", {len}, {})", literal(numbers.as_bytes()))
            }
            Values::Ramp { start, step } => format!("ramp(\"{kind}\", {len}, {start}, {step})"),
        }
    }

    fn step(&mut self, step: &'a Step) -> Vec<String> {
        match step {
            Step::Create { name, memory } => vec![self.create(name, memory)],
            Step::Write {
                name,
                offset,
                data,
                map,
            } => {
                let write = if *map { "write_mapped" } else { "write_buffer" };
                vec![format!(
                    "{write}({}, {offset}, {});",
                    variable(name),
                    self.data(data)
                )]
            }
            Step::Fill {
                name,
                offset,
                size,
                pattern,
            } => {
                vec![format!(
                    "fill({}, {offset}, {size}, {});",
                    variable(name),
                    self.data(pattern)
                )]
            }
            Step::Copy {
                from,
                from_offset,
                to,
                to_offset,
                size,
            } => {
                let (from, to) = (variable(from), variable(to));
                let copy = format!(
                    "CALL(clEnqueueCopyBuffer, queue, {from}, {to}, {from_offset}, {to_offset}, {size}, 0, NULL, NULL);"
                );
                vec![copy, "CALL(clFinish, queue);".into()]
            }
            Step::Launch(launch) => self.launch(launch),
            Step::Check {
                name,
                subject,
                offset,
                expected,
                map,
            } => {
                let (memory, size) = (variable(name), expected.data.size());
                let read = match self.images.get(name.as_str()) {
                    // The whole image is read, however few of its pixels are compared.
                    Some(image) => {
                        let size = image.data.size().max(size);
                        format!("read_image({memory}, {}, {size})", sizes(Some(&image.size)))
                    }
                    None if *map => format!("read_mapped({memory}, {offset}, {size})"),
                    None => format!("read_buffer({memory}, {offset}, {size})"),
                };
                let legal = [&expected.data]
                    .into_iter()
                    .chain(&expected.alternatives)
                    .map(|it| self.data(it))
                    .collect_vec();
                let (subject, rule, count) =
                    (c::string(subject), rule(expected, *offset), legal.len());
                vec![format!(
                    "expect({subject}, {read}, {rule},\n           {count}, (Data[]){{{}}});",
                    legal.join(", ")
                )]
            }
        }
    }

    fn create(&mut self, name: &'a str, memory: &'a Memory) -> String {
        let target = variable(name);
        if !self.out.memories.contains(&target) {
            self.out.memories.push(target.clone());
        }
        self.images.remove(name);
        match memory {
            Memory::Buffer {
                data,
                access: allowed,
                host,
            } => {
                let host = match host {
                    HostMemory::Copy => "CL_MEM_COPY_HOST_PTR",
                    HostMemory::Use => "CL_MEM_USE_HOST_PTR",
                    HostMemory::Alloc => "CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR",
                };
                format!(
                    "buffer(&{target}, {} | {host}, {});",
                    access(*allowed),
                    self.data(data)
                )
            }
            Memory::SubBuffer {
                parent,
                offset,
                size,
            } => {
                format!(
                    "sub_buffer(&{target}, {}, {offset}, {size});",
                    variable(parent)
                )
            }
            Memory::Image(image) => {
                self.images.insert(name, image);
                let format = format!(
                    "(cl_image_format){{CL_{}, CL_{}}}",
                    image.order, image.channel
                );
                let (allowed, shape, data) =
                    (access(image.access), shape(image), self.data(&image.data));
                format!(
                    "image(&{target}, {allowed}, {format},\n          {shape},\n          {data});"
                )
            }
        }
    }

    fn launch(&mut self, launch: &'a Launch) -> Vec<String> {
        if !self.kernels.contains(&launch.kernel.as_str()) {
            self.kernels.push(&launch.kernel);
        }
        let slot = self
            .kernels
            .iter()
            .take_while(|name| **name != launch.kernel)
            .count();
        let mut lines = vec![format!(
            "use_kernel({slot}, {});",
            c::string(&launch.kernel)
        )];
        lines.extend(
            launch
                .args
                .iter()
                .enumerate()
                .map(|(index, arg)| match arg {
                    Arg::Value(data) => format!("set_value({index}, {});", self.data(data)),
                    Arg::Local(size) => {
                        format!("CALL(clSetKernelArg, kernel, {index}, {size}, NULL);")
                    }
                    Arg::Memory(name) => format!(
                        "CALL(clSetKernelArg, kernel, {index}, sizeof(cl_mem), &{});",
                        variable(name)
                    ),
                    Arg::Null => {
                        format!("CALL(clSetKernelArg, kernel, {index}, sizeof(cl_mem), NULL);")
                    }
                    Arg::Sampler(it) => {
                        let normalized = if it.normalized { "CL_TRUE" } else { "CL_FALSE" };
                        format!(
                            "set_sampler({index}, {normalized}, CL_ADDRESS_{}, CL_FILTER_{});",
                            it.addressing, it.filter
                        )
                    }
                }),
        );
        lines.extend(
            launch
                .stdout
                .as_ref()
                .map(|_| "capture_stdout();".to_owned()),
        );
        let [global, local, offset] = [
            Some(&launch.global[..]),
            launch.local.as_deref(),
            launch.offset.as_deref(),
        ]
        .map(sizes);
        lines.push(format!(
            "launch({}, {global}, {local}, {offset}, {});",
            launch.global.len(),
            launch.repeats + 1
        ));
        lines.extend(launch.stdout.as_ref().map(|printed| {
            let matching = match printed.matching {
                Matching::Exact => "EXACTLY",
                Matching::AnyOrder => "LINES_IN_ANY_ORDER",
                Matching::Interleaved => "BYTES_IN_ANY_ORDER",
            };
            let legal = printed
                .any_of
                .iter()
                .map(|text| format!("OUTPUT({})", literal(text)))
                .join(", ");
            format!(
                "expect_stdout({matching}, {}, (Output[]){{{legal}}});",
                printed.any_of.len()
            )
        }));
        lines
    }
}

fn rule(expected: &Expected, offset: usize) -> String {
    let tolerance = match expected.tolerance {
        Tolerance::Exact => ".ulp = 0".into(),
        Tolerance::Ulp(most) => format!(".ulp = {most}u"),
        Tolerance::Gaps(most) => format!(".gaps = {:?}", most.min(f64::MAX)),
        Tolerance::Absolute(most) => format!(".absolute = {:?}", most.min(f64::MAX)),
    };
    let layout = &expected.data.layout;
    let numbers = [
        ("any_order", usize::from(expected.any_order)),
        ("inverted", usize::from(expected.inverted)),
        ("first", offset / layout.size() * layout.scalars()),
    ];
    let others = numbers
        .iter()
        .filter(|it| it.1 > 0)
        .map(|(name, value)| format!(", .{name} = {value}"));
    format!("(Rule){{{tolerance}{}}}", others.collect::<String>())
}

fn shape(image: &Image) -> String {
    let kind = match image.kind {
        ImageKind::Line => "1D",
        ImageKind::LineArray => "1D_ARRAY",
        ImageKind::Plane => "2D",
        ImageKind::PlaneArray => "2D_ARRAY",
        ImageKind::Volume => "3D",
    };
    let names = ["width", "height", "depth", "array_size"]
        .into_iter()
        .zip(image.dimensions());
    let sizes = names
        .filter(|it| it.1 > 0)
        .map(|(name, size)| format!(".image_{name} = {size}"))
        .join(", ");
    format!("(cl_image_desc){{.image_type = CL_MEM_OBJECT_IMAGE{kind}, {sizes}}}")
}
