//! The files that a case includes or names, and what else is known of where it stands.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use super::header_relocation::Relocation;
use crate::model::{Bytes, UnresolvedInclude, header_path, limits};

/// Reads a path, which is absolute or from the case's folder. It gives `None` where there is no such file.
pub type Reader<'a> = &'a dyn Fn(&str) -> io::Result<Option<Vec<u8>>>;

/// How far the search for included files goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchScope {
    Everywhere,
    /// Only plain names in the case's folder are followed, as for the revisions that release 0.1 stored.
    CaseFolderOnly,
}

/// Reads files for a case, and remembers them, since they travel with it.
pub struct CaseFiles<'a> {
    reader: Reader<'a>,
    /// These build options come from the command line, and are added to the case's own.
    pub extra_options: String,
    /// The way from the case's folder to the working folder, if the case is a file.
    pub working_folder: Option<String>,
    pub search_scope: SearchScope,
    /// Each file that has been read, by its path.
    pub used: BTreeMap<String, Bytes>,
    used_bytes: usize,
    /// These of the used files hold values and no code, so nothing may rewrite them.
    pub data_paths: BTreeSet<String>,
    /// The Plan has taken this many bytes of values from those files so far.
    pub data_bytes: usize,
    /// The search for included files says here where it moved those with absolute paths.
    pub relocation: Relocation,
    /// The search for included files lists here those that it did not find.
    pub unresolved: Vec<UnresolvedInclude>,
}

impl<'a> CaseFiles<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            extra_options: String::new(),
            working_folder: None,
            search_scope: SearchScope::Everywhere,
            used: BTreeMap::new(),
            used_bytes: 0,
            data_paths: BTreeSet::new(),
            data_bytes: 0,
            relocation: Relocation::default(),
            unresolved: Vec::new(),
        }
    }

    /// Reads a file that the case names, and that must therefore be there.
    pub fn read_required(&mut self, name: &str) -> Result<Bytes, String> {
        if header_path::is_absolute(name) || name.contains([':', '\0']) {
            return Err(format!("`{name}` must be a path from the case's folder"));
        }
        let file = self.read(&header_path::normalize(name))?;
        file.ok_or_else(|| format!("there is no file `{name}` beside the case"))
    }

    /// Works like [`Self::read_required`], for a file of values.
    pub fn read_data(&mut self, name: &str) -> Result<Bytes, String> {
        let contents = self.read_required(name)?;
        self.data_paths.insert(header_path::normalize(name));
        Ok(contents)
    }

    /// Whether a file is there. It does not become part of the case.
    pub fn exists(&self, path: &str) -> bool {
        matches!((self.reader)(path), Ok(Some(_)))
    }

    /// Reads a file and makes it part of the case, if it is there.
    pub fn read(&mut self, path: &str) -> Result<Option<Bytes>, String> {
        if let Some(known) = self.used.get(path) {
            return Ok(Some(known.clone()));
        }
        let bytes = match (self.reader)(path) {
            Ok(Some(bytes)) => Bytes(bytes),
            Ok(None) => return Ok(None),
            Err(error) => return Err(format!("cannot read `{path}`: {error}")),
        };

        self.used_bytes += bytes.len();
        if self.used_bytes > limits::CASE_SOURCES {
            let limit = limits::describe_size(limits::CASE_SOURCES);
            return Err(format!(
                "with `{path}`, the case's files are larger than {limit}"
            ));
        }
        self.used.insert(path.to_owned(), bytes.clone());
        Ok(Some(bytes))
    }
}
