//! Makes a case of a command, and describes that case in a file that can be stored.
//!
//! The description is only ever read to show or report a result. Nothing runs a stored command.

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    io::{self, Read},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::{CaseError, case_names::with_slashes};
use crate::model::{
    APPLICATION_TAG, Bytes, Case, CaseId, CaseInfo, CaseSource, Plan,
    plan::{Application, CommandLine, Program},
};

/// A stored case whose file has this name is a command.
pub const COMMAND_FILE_NAME: &str = "command.clmatrix.toml";

const HASH_BYTES: usize = 16;
/// This leaves room for the name of a test within the limit of an id.
const MAX_SUITE_ID_BYTES: usize = 256;

/// A command as the user gives it.
pub struct CommandCase {
    pub id: CaseId,
    pub words: Vec<String>,
    /// The command runs in this folder, and its paths start there. It is empty for the working folder.
    pub folder: PathBuf,
    /// The command depends on these files and folders too.
    pub inputs: Vec<PathBuf>,
    /// The command writes these files, so they do not count although it names them.
    pub outputs: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub timeout: Option<f64>,
    pub must_print: Option<String>,
    pub must_not_print: Option<String>,
    pub allows_errors: bool,
    pub must_launch: bool,
    /// The command writes JUnit XML to this file, which is therefore an output too.
    pub junit_file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Description {
    command: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    must_print: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    must_not_print: Option<String>,
    allow_errors: bool,
    must_launch: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    junit: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    env: BTreeMap<String, String>,
    file_hashes: BTreeMap<String, String>,
}

impl CommandCase {
    /// Reads every file that counts in the revision.
    pub fn to_case(&self) -> Result<Case> {
        let description = Description {
            command: self.words.clone(),
            must_print: self.must_print.clone(),
            must_not_print: self.must_not_print.clone(),
            allow_errors: self.allows_errors,
            must_launch: self.must_launch,
            junit: self.junit_file.clone(),
            env: self.env.clone(),
            file_hashes: self.hash_files()?,
        };
        let text = Bytes(toml::to_string(&description)?.into_bytes());
        let mut case = description.into_case(self.id.clone(), text, &self.folder);
        case.plan.timeout = self.timeout;
        Ok(case)
    }

    /// Returns a hash of each file and folder that counts, by its path as the user wrote it.
    pub fn hash_files(&self) -> Result<BTreeMap<String, String>> {
        let program = &self.words[0];
        let executable = which::which_in(
            program,
            env::var_os("PATH"),
            path::absolute(self.folder.join("."))?,
        )
        .ok()
        .with_context(|| format!("there is no program `{program}` that can be run"))?;

        let mut paths = vec![(program.clone(), executable)];
        for word in &self.words[1..] {
            let name = CommandLine::path_in(word);
            let path = self.folder.join(name);
            // A folder that is named is as often a place for output, or `.`, so it has to be declared.
            if path.is_file() && !self.is_output(&path) {
                paths.push((name.to_owned(), path));
            }
        }
        for input in &self.inputs {
            paths.push((input.display().to_string(), self.folder.join(input)));
        }

        let mut hashes = BTreeMap::new();
        for (name, path) in paths {
            let hash = self
                .hash_tree(&path)
                .with_context(|| format!("cannot read {name}"))?;
            hashes.insert(name, hash);
        }
        Ok(hashes)
    }

    /// Returns the folders that the command names, and that the user has declared as neither input nor output.
    pub fn undeclared_folders(&self) -> Vec<&str> {
        let is_undeclared_folder = |name: &&str| {
            let path = self.folder.join(name);
            !name.is_empty()
                && path.is_dir()
                && !self.is_output(&path)
                && !self.is_within(&path, &self.inputs)
        };
        let names = self.words[1..]
            .iter()
            .map(|word| CommandLine::path_in(word));
        names.filter(is_undeclared_folder).collect()
    }

    fn is_output(&self, path: &Path) -> bool {
        self.is_within(path, &self.outputs) || self.is_within(path, self.junit_file.as_slice())
    }

    fn is_within(&self, path: &Path, declared_paths: &[PathBuf]) -> bool {
        let Ok(path) = path.canonicalize() else {
            return false;
        };
        declared_paths
            .iter()
            .filter_map(|declared| self.folder.join(declared).canonicalize().ok())
            .any(|declared| path.starts_with(declared))
    }

    /// Hashes a file, or all files under a folder with their paths.
    fn hash_tree(&self, root: &Path) -> Result<String> {
        let mut hash = Sha256::new();
        let entries = WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !self.is_left_out(entry.path()));
        for entry in entries {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = with_slashes(entry.path().strip_prefix(root)?);
                hash.update(format!("{name}\0{}\0", entry.metadata()?.len()));
                add_contents(&mut hash, entry.path())?;
            }
        }
        Ok(hex::encode(&hash.finalize()[..HASH_BYTES]))
    }

    /// Hidden files and Python's caches change without any change to the application.
    fn is_left_out(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with('.') || name == "__pycache__" || self.is_output(path)
    }
}

/// Reads the file in pieces, since an application's data can be larger than memory.
fn add_contents(hash: &mut Sha256, path: &Path) -> io::Result<()> {
    let mut file = File::open(path)?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(()),
            length => hash.update(&buffer[..length]),
        }
    }
}

/// Returns the source that is stored with one test of a command. It describes the whole command.
pub fn source_of_test(command: &CaseSource, test: &CaseId) -> CaseSource {
    let mut source = command.clone();
    source.case = test.clone();
    source.info.title = format!("A test of {} passes", command.case);
    source
}

/// Refuses a command whose tests could get an id that is too long, or that another case has.
pub fn check_ids_of_tests(cases: &[Case]) -> Result<()> {
    let suites = cases.iter().filter(|case| case.plan.junit_path().is_some());
    for suite in suites.map(Case::id) {
        ensure!(
            suite.as_str().len() <= MAX_SUITE_ID_BYTES,
            "the name of a command with a JUnit report is limited to {MAX_SUITE_ID_BYTES} bytes"
        );
        if let Some(other) = cases.iter().map(Case::id).find(|id| id.is_under(suite)) {
            bail!("the ids under {suite}/ are for its tests, so {other} needs another name");
        }
    }
    Ok(())
}

/// Makes the case again from its stored description.
pub fn restore(source: &CaseSource) -> Result<Case, CaseError> {
    let description: Description = toml::from_slice(&source.text)
        .map_err(|error| CaseError::of_file(&source.file_name, error.message()))?;
    Ok(description.into_case(source.case.clone(), source.text.clone(), Path::new("")))
}

impl Description {
    fn into_case(self, id: CaseId, text: Bytes, folder: &Path) -> Case {
        let application = Application {
            program: Program::Command(CommandLine {
                words: self.command,
                folder: folder.to_owned(),
                file_hashes: self.file_hashes,
                junit_file: self.junit,
            }),
            must_print: self.must_print,
            must_not_print: self.must_not_print,
            allows_errors: self.allow_errors,
            must_launch: self.must_launch,
        };
        let plan = Plan {
            env: self.env,
            application: Some(application),
            ..Plan::default()
        };
        let source = CaseSource {
            info: CaseInfo {
                title: format!("The application {id} succeeds"),
                tags: vec![APPLICATION_TAG.to_owned()],
                ..CaseInfo::default()
            },
            case: id,
            revision: plan.revision(),
            file_name: COMMAND_FILE_NAME.to_owned(),
            text,
            files: BTreeMap::new(),
        };
        Case {
            source,
            plan,
            workarounds: Vec::new(),
            unresolved_includes: Vec::new(),
        }
    }
}
