//! Reads `clmatrix.toml`, in which a project names what `clmatrix run` is to test there.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use serde::Deserialize;
use toml::Spanned;

use super::{
    CaseError, CaseGlob, CommandCase, disk::read_within_limit, error::LineError,
    formats::native::describe_toml_error,
};
use crate::{
    model::{CaseId, limits},
    opencl_c::source,
};

pub const PROJECT_FILE_NAME: &str = "clmatrix.toml";

pub struct Project {
    /// These are case files and folders of cases.
    pub case_paths: Vec<PathBuf>,
    pub commands: Vec<CommandCase>,
    /// These count as if they were given with `--env`.
    pub variables: BTreeMap<String, String>,
    pub known_faults: Vec<KnownFault>,
}

/// A failure that is not to fail the project's CI.
pub struct KnownFault {
    case: CaseGlob,
    /// The name of the driver and the device must hold these words.
    on: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ProjectTable {
    cases: Vec<PathBuf>,
    env: Variables,
    command: Vec<Spanned<CommandTable>>,
    known: Vec<Spanned<KnownTable>>,
}

type Variables = BTreeMap<Spanned<String>, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CommandTable {
    name: String,
    run: Vec<String>,
    #[serde(default)]
    inputs: Vec<PathBuf>,
    #[serde(default)]
    outputs: Vec<PathBuf>,
    #[serde(default)]
    env: Variables,
    timeout: Option<f64>,
    must_print: Option<String>,
    must_not_print: Option<String>,
    #[serde(default)]
    allow_errors: bool,
    #[serde(default)]
    must_launch: bool,
    junit: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownTable {
    case: String,
    on: Option<String>,
}

/// A mistake at this byte of the file.
struct Mistake {
    offset: usize,
    message: String,
}

impl Mistake {
    fn at<T>(place: &Spanned<T>, message: impl ToString) -> Self {
        Self {
            offset: place.span().start,
            message: message.to_string(),
        }
    }
}

impl Project {
    /// Paths in the file start from its folder.
    pub fn load(path: &Path) -> Result<Self, CaseError> {
        let file_error = |message: String| CaseError::of_file(path.display(), message);
        let bytes = read_within_limit(path)
            .map_err(|error| file_error(format!("cannot read it: {error}")))?;
        let bytes = source::normalised(&bytes);
        let text = bytes
            .to_str()
            .map_err(|_| file_error("save it as UTF-8".to_owned()))?;

        let folder = path.parent().unwrap_or(Path::new(""));
        let project = Self::parse(text, folder).map_err(|mistake| {
            let line = 1 + source::count_line_ends(&bytes[..mistake.offset]);
            LineError::new(line, mistake.message).in_file(&path.display().to_string())
        })?;
        if project.case_paths.is_empty() && project.commands.is_empty() {
            return Err(file_error(
                "it names nothing to run; add `cases` or a `[[command]]`".to_owned(),
            ));
        }
        Ok(project)
    }

    fn parse(text: &str, folder: &Path) -> Result<Self, Mistake> {
        let table: ProjectTable = toml::from_str(text).map_err(|error| Mistake {
            offset: error.span().map_or(0, |span| span.start),
            message: describe_toml_error(&error),
        })?;

        let mut commands: Vec<CommandCase> = Vec::new();
        for command_table in &table.command {
            let command = command_case(command_table, folder)?;
            if commands.iter().any(|earlier| earlier.id == command.id) {
                let message = format!("two commands have the name `{}`", command.id);
                return Err(Mistake::at(command_table, message));
            }
            commands.push(command);
        }

        Ok(Self {
            case_paths: table.cases.iter().map(|path| folder.join(path)).collect(),
            commands,
            variables: checked_variables(&table.env)?,
            known_faults: table
                .known
                .iter()
                .map(known_fault)
                .collect::<Result<_, _>>()?,
        })
    }
}

fn command_case(spanned: &Spanned<CommandTable>, folder: &Path) -> Result<CommandCase, Mistake> {
    let table = spanned.get_ref();
    let mistake = |message: String| Mistake::at(spanned, message);

    limits::check_name("name", &table.name).map_err(mistake)?;
    if table.run.is_empty() {
        return Err(mistake(
            "`run` is empty; give the program and its arguments".to_owned(),
        ));
    }
    for pattern in [&table.must_print, &table.must_not_print]
        .into_iter()
        .flatten()
    {
        regex::bytes::Regex::new(pattern).map_err(|error| mistake(error.to_string()))?;
        if table.junit.is_some() {
            return Err(mistake(
                "with `junit` the tests decide, so leave out `must_print` and `must_not_print`"
                    .to_owned(),
            ));
        }
    }

    Ok(CommandCase {
        id: table.name.trim().into(),
        words: table.run.clone(),
        folder: folder.to_owned(),
        inputs: table.inputs.clone(),
        outputs: table.outputs.clone(),
        env: checked_variables(&table.env)?,
        timeout: table
            .timeout
            .map(limits::check_timeout)
            .transpose()
            .map_err(mistake)?,
        must_print: table.must_print.clone(),
        must_not_print: table.must_not_print.clone(),
        allows_errors: table.allow_errors,
        must_launch: table.must_launch,
        junit_file: table.junit.clone(),
    })
}

fn checked_variables(variables: &Variables) -> Result<BTreeMap<String, String>, Mistake> {
    let mut checked = BTreeMap::new();
    for (name, value) in variables {
        if !source::is_identifier(name.get_ref()) || value.contains('\0') {
            return Err(Mistake::at(
                name,
                format!("`{name}` cannot be an environment variable"),
            ));
        }
        checked.insert(name.get_ref().clone(), value.clone());
    }
    Ok(checked)
}

fn known_fault(table: &Spanned<KnownTable>) -> Result<KnownFault, Mistake> {
    let KnownTable { case, on } = table.get_ref();
    Ok(KnownFault {
        case: case.parse().map_err(|error| Mistake::at(table, error))?,
        on: on.clone(),
    })
}

impl KnownFault {
    /// `device_name` is as a run's summary has it, such as `PoCL 7.1 on AMD EPYC`.
    pub fn covers(&self, case: &CaseId, device_name: &str) -> bool {
        // Only whole words count, so that `7.1` does not excuse 7.10.
        let padded_words = |text: &str| {
            let words = text.split([' ', ',']).filter(|word| !word.is_empty());
            format!(" {} ", itertools::join(words, " ").to_lowercase())
        };
        let is_on_device = match &self.on {
            Some(words) => padded_words(device_name).contains(&padded_words(words)),
            None => true,
        };
        is_on_device && self.case.matches(case)
    }
}
