//! Turns the bytes of a case file into a [`Case`], whatever their format and origin.

use std::mem;

use super::{
    CaseError,
    case_files::{CaseFiles, Reader},
    formats::{self, ParsedCase},
};
use crate::model::{Bytes, Case, CaseId, CaseSource, Plan};

/// A case file that has been read but not yet parsed.
pub struct UnparsedCase<'a> {
    pub id: CaseId,
    pub path_for_errors: &'a str,
    /// The name has no folder. Its extension helps to tell the format.
    pub file_name: &'a str,
    pub text: Vec<u8>,
}

impl UnparsedCase<'_> {
    /// Parses the case. The other files that it reads move from `files` into the case.
    pub fn parse(self, files: &mut CaseFiles) -> Result<Case, CaseError> {
        let ParsedCase {
            mut info,
            plan,
            workarounds,
        } = formats::parse(self.file_name, &self.text, files)
            .map_err(|error| error.in_file(self.path_for_errors))?;

        if info.title.is_empty() {
            info.title = default_title(&self.id, &plan);
        }

        let source = CaseSource {
            case: self.id,
            revision: plan.revision(),
            info,
            file_name: self.file_name.to_owned(),
            text: Bytes(self.text),
            files: mem::take(&mut files.used),
        };
        Ok(Case {
            source,
            plan,
            workarounds,
            unresolved_includes: mem::take(&mut files.unresolved),
        })
    }
}

fn default_title(id: &CaseId, plan: &Plan) -> String {
    if plan.application.is_some() {
        format!("The program {id} succeeds")
    } else if plan.is_build_only() {
        format!("{id} builds")
    } else {
        format!("{id} does what it expects")
    }
}

/// Parses a case that gets its other files from `reader`, and no options from the command line.
pub fn parse_with_reader(
    id: CaseId,
    path_for_errors: &str,
    file_name: &str,
    text: Vec<u8>,
    reader: Reader,
) -> Result<Case, CaseError> {
    let unparsed = UnparsedCase {
        id,
        path_for_errors,
        file_name,
        text,
    };
    unparsed.parse(&mut CaseFiles::new(reader))
}

/// Parses a case that needs no other file.
pub fn parse_standalone(file_name: &str, text: &[u8]) -> Result<Case, CaseError> {
    let id = file_name.trim_end_matches(".cl").into();
    let no_files: Reader = &|_| Ok(None);
    parse_with_reader(id, file_name, file_name, text.to_vec(), no_files)
}
