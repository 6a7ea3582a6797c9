//! The files that a case includes or names, and what else is known of where it stands.

use std::{collections::BTreeMap, io};

use super::headers::{Relocation, SearchScope};
use crate::model::{Bytes, UnresolvedInclude, header_path, limits};

/// Reads a path, which is absolute or from the case's folder. `None` where there is no such file.
pub type Reader<'a> = &'a dyn Fn(&str) -> io::Result<Option<Vec<u8>>>;

/// Remembers what was read, since those files travel with the case.
pub struct CaseFiles<'a> {
    reader: Reader<'a>,
    /// Build options from the command line, which are added to the case's own.
    pub more_options: String,
    /// The way from the case's folder to the working folder, if the case is a file.
    pub working_folder: Option<String>,
    pub reach: SearchScope,
    pub used: BTreeMap<String, Bytes>,
    used_bytes: usize,
    /// The search for headers leaves these two.
    pub relocation: Relocation,
    pub unresolved: Vec<UnresolvedInclude>,
}

impl<'a> CaseFiles<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            more_options: String::new(),
            working_folder: None,
            reach: SearchScope::Everywhere,
            used: BTreeMap::new(),
            used_bytes: 0,
            relocation: Relocation::default(),
            unresolved: Vec::new(),
        }
    }

    /// A file that the case names, and so must be there.
    pub fn file(&mut self, name: &str) -> Result<Bytes, String> {
        if header_path::is_absolute(name) || name.contains([':', '\0']) {
            return Err(format!("`{name}` must be a path from the case's folder"));
        }
        let file = self.read(&header_path::plain(name))?;
        file.ok_or_else(|| format!("there is no file `{name}` beside the case"))
    }

    /// Whether a file is there. It does not become part of the case.
    pub fn exists(&self, path: &str) -> bool {
        matches!((self.reader)(path), Ok(Some(_)))
    }

    pub fn read(&mut self, path: &str) -> Result<Option<Bytes>, String> {
        if let Some(known) = self.used.get(path) {
            return Ok(Some(known.clone()));
        }
        let Some(bytes) =
            (self.reader)(path).map_err(|error| format!("cannot read `{path}`: {error}"))?
        else {
            return Ok(None);
        };
        self.used_bytes += bytes.len();
        if self.used_bytes > limits::CASE_SOURCES {
            return Err(format!(
                "with `{path}`, the case's files are larger than {}",
                limits::describe(limits::CASE_SOURCES)
            ));
        }
        self.used.insert(path.to_owned(), Bytes(bytes.clone()));
        Ok(Some(Bytes(bytes)))
    }
}
