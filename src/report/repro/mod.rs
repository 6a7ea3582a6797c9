//! Prints a Plan as a C program that does what the worker does, and needs nothing of ours.
//!
//! This module writes the body of `test()`. The functions that it calls are in
//! `templates/report/repro/`, and each is included only where it is called.

mod build;
mod needs;
mod steps;

use std::path::Path;

use askama::Template;
use itertools::Itertools;

use super::{c, privacy};
use crate::{
    model::{
        Case, Plan, Stack, WEAKNESS,
        plan::{ExpectedError, Via},
    },
    text::pattern,
};

#[derive(Template)]
#[template(path = "report/repro/main.c", escape = "none")]
struct Program {
    heading: String,
    is_weakness: bool,
    deadline: u64,
    /// Literals.
    platform: String,
    device: String,
    env: Vec<String>,
    passes: String,
    /// The sources, by their variables' names.
    texts: Vec<(String, String)>,
    memories: Vec<String>,
    /// Statements of `main()` and of `test()`.
    preparations: Vec<String>,
    body: Vec<String>,
    refusal: Option<Refused>,
    uses: Uses,
}

struct Refused {
    /// Joined with `&&` to the test for an expected error.
    condition: String,
    described: String,
    optional: bool,
}

/// What the statements need of the supporting code.
struct Uses {
    /// The statements, without their literals.
    code: String,
    spirv: bool,
    steps: bool,
    data: bool,
    requirements: bool,
    fits_launches: bool,
    /// The sizes of arrays.
    contexts: usize,
    programs: usize,
    kernels: usize,
    scalars: usize,
}

impl Uses {
    fn calls(&self, function: &str) -> bool {
        let call = format!("{function}(");
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        self.code
            .match_indices(&call)
            .any(|(at, _)| !self.code[..at].ends_with(is_word))
    }
}

/// It prefers the device of `stack`, and sets that stack's variables.
pub fn print(case: &Case, stack: &Stack) -> askama::Result<String> {
    let plan = &case.plan;
    // The revision keeps the headers of two reproducers in one working folder apart.
    let folder = (!plan.build.includes.is_empty())
        .then(|| format!("repro-{}/{}", plan.revision(), plan.build.include_folder()));
    let build::Statements {
        texts,
        headers,
        mut body,
    } = build::statements(&plan.build, folder.as_deref());
    let launches = plan.takes_steps();
    let steps = if launches {
        steps::statements(plan)
    } else {
        steps::Statements::default()
    };
    body.extend(steps.body);
    let preparations = needs::statements(plan)
        .into_iter()
        .chain(headers)
        .collect_vec();

    let code = preparations.iter().chain(&body).join("\n");
    let code = pattern!(r#""(\\.|[^"\\])*""#)
        .replace_all(&code, "")
        .into_owned();
    let for_driver = |options: &String| {
        plan.build
            .options_for_driver(options, folder.as_ref().map(Path::new))
    };
    let passes = plan.build.passes().iter().map(for_driver).collect_vec();
    let mut uses = Uses {
        code,
        spirv: plan.build.via == Via::Spirv,
        steps: launches,
        data: steps.scalars > 0,
        requirements: false,
        fits_launches: steps.kernels > 0 && !plan.demands_an_error(),
        contexts: 2 * passes.len(),
        programs: (texts.len() + 3) * passes.len(),
        kernels: steps.kernels,
        scalars: steps.scalars,
    };
    uses.requirements = uses.fits_launches
        || ["require", "reload", "with_language", "image"]
            .iter()
            .any(|it| uses.calls(it));

    let info = case.info();
    let heading = [
        format!("{}: {}", case.id(), info.title),
        info.about.clone(),
        info.spec.clone(),
    ];
    let usable = stack
        .env
        .iter()
        .filter(|(_, value)| !privacy::was_a_private_path(value));
    let env = usable
        .chain(&plan.env)
        .map(|(name, value)| c::string(format!("{name}={value}")));
    let seconds = plan.timeout.unwrap_or(Plan::TIMEOUT)
        + plan.build.timeout.unwrap_or(0.0) * passes.len() as f64;
    let program = Program {
        heading: heading
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| c::comment(it))
            .join("\n *\n"),
        is_weakness: case.has_tag(WEAKNESS),
        deadline: seconds.ceil() as u64,
        platform: c::string(stack.platform_name.trim()),
        device: c::string(stack.device_name.trim()),
        env: env.collect(),
        passes: passes.iter().map(c::string).join(", "),
        texts,
        memories: steps.memories,
        preparations,
        body,
        refusal: plan.refusal.as_ref().map(refused),
        uses,
    };
    program.render()
}

fn refused(refusal: &ExpectedError) -> Refused {
    // By number, since the headers hide the names of newer errors.
    let codes = refusal.errors.iter().filter_map(|name| {
        Some(format!(
            "error == {} /* {name} */",
            crate::model::cl_error::code(name)?
        ))
    });
    let errors = Some(codes.collect_vec())
        .filter(|all| !all.is_empty())
        .map(|all| format!(" && ({})", all.join(" || ")));
    let phase = refusal
        .phase
        .map(|phase| format!(" && !strcmp(phase, \"{phase}\")"));
    Refused {
        condition: errors.into_iter().chain(phase).collect(),
        described: c::string(refusal.describe()),
        optional: refusal.optional,
    }
}
