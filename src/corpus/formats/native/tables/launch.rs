//! Reads a `[[launch]]` table, which runs a kernel and checks what it writes and prints.

use serde::Deserialize;
use toml::Spanned;

use super::{
    argument::{Argument, ArgumentTable},
    buffers::NamedBuffers,
};
use crate::{
    corpus::{
        case_files::CaseFiles,
        formats::{
            launch_steps::LaunchSteps,
            native::{
                key_error::{KeyError, Locate},
                values::{
                    settings,
                    text::{TextExpander, TextValue},
                },
            },
        },
        validate::{RangeKey, range_error},
    },
    model::{
        Plan, limits,
        plan::{Arg, ExpectedStdout, Launch, StdoutMatching, Step},
    },
    opencl_c::source,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a `[[launch]]` table")]
pub struct LaunchTable {
    kernel: Spanned<String>,
    global: Spanned<Vec<usize>>,
    local: Option<Spanned<Vec<usize>>>,
    offset: Option<Spanned<Vec<usize>>>,
    #[serde(default)]
    args: Vec<Spanned<ArgumentTable>>,
    repeat: Option<Spanned<u32>>,
    stdout: Option<TextValue>,
    stdout_any: Option<Vec<TextValue>>,
    stdout_match: Option<StdoutMatching>,
}

impl LaunchTable {
    /// Returns the steps that create the launch's own memory, launch the kernel, and compare.
    ///
    /// `plan` needs no steps yet. Its requirements and options decide which ranges are legal.
    pub fn to_steps(
        &self,
        plan: &Plan,
        buffers: &NamedBuffers,
        texts: &mut TextExpander,
    ) -> Result<Vec<Step>, KeyError> {
        self.check_kernel_name()?;
        self.check_dimensions()?;

        let mut steps = LaunchSteps::default();
        let launch = Launch {
            kernel: self.kernel.get_ref().clone(),
            global: self.global.get_ref().clone(),
            local: self.local.clone().map(Spanned::into_inner),
            offset: self.offset.clone().map(Spanned::into_inner),
            args: self.arguments(buffers, &mut steps, texts.files())?,
            repeats: settings::repeats(&self.repeat)?,
            stdout: self.expected_stdout(texts)?,
        };

        self.check_range(&launch, plan)?;
        Ok(steps.around(launch))
    }

    fn check_kernel_name(&self) -> Result<(), KeyError> {
        let name = self.kernel.get_ref();
        if !source::is_identifier(name) {
            let message =
                format!("`{name}` is not the name of a kernel; give the function's name alone");
            return Err(KeyError::at(&self.kernel, message));
        }
        Ok(())
    }

    fn check_dimensions(&self) -> Result<(), KeyError> {
        let dimensions = self.global.get_ref().len();
        if !(1..=3).contains(&dimensions) {
            let message = "`global` must have one, two or three sizes";
            return Err(KeyError::at(&self.global, message));
        }

        for (key, sizes) in [("local", &self.local), ("offset", &self.offset)] {
            if let Some(sizes) = sizes
                && sizes.get_ref().len() != dimensions
            {
                let message =
                    format!("`{key}` must have as many sizes as `global`, which has {dimensions}");
                return Err(KeyError::at(sizes, message));
            }
        }
        Ok(())
    }

    /// Refuses a range that every driver must refuse, unless the case expects an error.
    ///
    /// `validate` would find it too, but could not name its line.
    fn check_range(&self, launch: &Launch, plan: &Plan) -> Result<(), KeyError> {
        if plan.expected_error.is_some() {
            return Ok(());
        }
        let Some(error) = range_error(launch, plan) else {
            return Ok(());
        };

        let sizes = match (error.key, &self.local) {
            (RangeKey::Local, Some(local)) => local,
            _ => &self.global,
        };
        Err(KeyError::at(sizes, error.message))
    }

    /// Returns the kernel's arguments, and adds the steps that create and compare their memory.
    fn arguments(
        &self,
        buffers: &NamedBuffers,
        steps: &mut LaunchSteps,
        files: &mut CaseFiles,
    ) -> Result<Vec<Arg>, KeyError> {
        let mut arguments = Vec::new();
        for (index, table) in self.args.iter().enumerate() {
            let (name, comparison) = match table.get_ref().to_argument(buffers, files).at(table)? {
                Argument::Plain(plain) => {
                    arguments.push(plain);
                    continue;
                }
                Argument::NamedBuffer { name, comparison } => (name, comparison),
                Argument::NewMemory { memory, comparison } => {
                    (steps.create_argument(index, memory), comparison)
                }
            };

            if let Some(comparison) = comparison {
                steps.add_check(Step::Check {
                    name: name.clone(),
                    subject: format!("argument {index} of {}", self.kernel.get_ref()),
                    offset: comparison.byte_offset,
                    expected: comparison.expected,
                    map: false,
                });
            }
            arguments.push(Arg::Memory(name));
        }
        Ok(arguments)
    }

    fn expected_stdout(
        &self,
        texts: &mut TextExpander,
    ) -> Result<Option<ExpectedStdout>, KeyError> {
        let legal_outputs = match (&self.stdout, &self.stdout_any) {
            (None, None) if self.stdout_match.is_some() => {
                return Err("`stdout_match` needs `stdout` or `stdout_any`".into());
            }
            (None, None) => return Ok(None),
            (Some(output), None) => vec![texts.expand(output)?],
            (None, Some(outputs)) if !outputs.is_empty() => texts.expand_each(outputs)?,
            _ => return Err("give either `stdout`, or at least one output in `stdout_any`".into()),
        };

        let is_too_large = legal_outputs
            .iter()
            .any(|output| output.len() > limits::EXPECTED_OUTPUT);
        if is_too_large {
            let limit = limits::describe_size(limits::EXPECTED_OUTPUT);
            return Err(format!(
                "the expected output is larger than {limit}; let the kernel print less"
            )
            .into());
        }

        Ok(Some(ExpectedStdout {
            any_of: legal_outputs,
            matching: self.stdout_match.unwrap_or_default(),
        }))
    }
}
