//! Follows `#include` through folders, macros and other headers.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{
    includes::{Include, Origin, Text, Unresolved},
    macros::{Expansion, Macros, TooComplex},
};
use crate::{
    corpus::{
        case_files::{CaseFiles, SearchScope},
        header_relocation::AbsolutePaths,
    },
    model::{
        Bytes, UnresolvedCause, header_path,
        plan::{
            Build,
            preprocessor::{self, OptionKind},
        },
    },
    opencl_c::{
        directives::{HeaderName, directives},
        source,
    },
    text::pattern,
};

/// Paths are absolute or from the case's folder, so that folder's own path is empty.
const CASE_FOLDER: &str = "";

/// How an included file is kept in the Plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeaderText {
    /// Its line ends and its last blank lines make no difference.
    Normalised,
    /// It is kept byte for byte, as `build.exact` asks.
    Exact,
}

#[derive(Default)]
pub struct Found {
    pub headers: BTreeMap<String, Bytes>,
    pub absolute_paths: AbsolutePaths,
    pub unresolved: Vec<Unresolved>,
}

pub struct Search<'a, 'b> {
    files: &'a mut CaseFiles<'b>,
    build: &'a Build,
    header_text: HeaderText,
    /// Each list has the `-I` folders of one pass, as they are spelled, and last the case's own.
    folder_lists: Vec<Vec<String>>,
    macros: Macros,
    texts_to_follow: Vec<Text>,
    /// Most cases never need their macros, so those are read only when an include asks for them.
    texts_with_unread_macros: Vec<Text>,
    includes_of_macros: Vec<Include>,
    found: Found,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(build: &'a Build, header_text: HeaderText, files: &'a mut CaseFiles<'b>) -> Self {
        let mut search = Self {
            files,
            build,
            header_text,
            folder_lists: Vec::new(),
            macros: Macros::new(),
            texts_to_follow: Vec::new(),
            texts_with_unread_macros: Vec::new(),
            includes_of_macros: Vec::new(),
            found: Found::default(),
        };
        if search.looks_everywhere() {
            for options in build.options_of_each_pass() {
                search.read_options(&options);
            }
            for header in build.headers.values() {
                search.add_text(Text::conditional(Origin::Given, header));
            }
        }
        for unit in build.units.iter().chain(&build.library) {
            search.add_text(Text::unconditional(Origin::Unit, unit));
        }
        let origin = Origin::Source {
            lines_before: build.lines_before,
        };
        search.add_text(Text::unconditional(origin, &build.source));
        search
    }

    pub fn run(mut self) -> Result<Found, String> {
        // A header that a macro leads to may define more macros, which lead to more headers.
        loop {
            while let Some(text) = self.texts_to_follow.pop() {
                self.follow_text(text)?;
            }
            let unresolved = self.follow_includes_of_macros()?;
            if self.texts_to_follow.is_empty() {
                self.found.unresolved.extend(unresolved);
                return Ok(self.found);
            }
        }
    }

    fn looks_everywhere(&self) -> bool {
        self.files.search_scope == SearchScope::Everywhere
    }

    fn add_text(&mut self, text: Text) {
        self.texts_to_follow.push(text);
    }

    fn read_options(&mut self, options: &str) {
        let mut folders = Vec::new();
        for option in preprocessor::options(options) {
            match (option.kind, option.path()) {
                (OptionKind::Folder, Some(folder)) => folders.push(folder),
                (OptionKind::File, Some(file)) => {
                    let directive = format!("#include \"{file}\"");
                    self.add_text(Text::unconditional(Origin::Given, directive.as_bytes()));
                }
                _ => self.macros.define_by_option(option.value),
            }
        }
        folders.push(CASE_FOLDER.to_owned());
        if !self.folder_lists.contains(&folders) {
            self.folder_lists.push(folders);
        }
    }

    fn follow_text(&mut self, text: Text) -> Result<(), String> {
        for include in text.includes() {
            if let Some(name) = HeaderName::parse(&include.operand) {
                self.follow_written_name(&include, &name)?;
            } else if self.looks_everywhere() {
                self.includes_of_macros.push(include);
            }
        }
        self.texts_with_unread_macros.push(text);
        Ok(())
    }

    fn follow_written_name(&mut self, include: &Include, name: &HeaderName) -> Result<(), String> {
        let is_absolute = header_path::is_absolute(&name.path);
        let mut is_found = false;

        // The file beside the includer or the case counts even where a compiler takes another.
        // Revisions that are stored already have it in their hash.
        if !is_absolute && !matches!(include.origin, Origin::Given) {
            let nearby_folders = [&include.origin.folder(), CASE_FOLDER];
            is_found |= self.take_from_folders(&nearby_folders, include, name)?;
        }
        is_found |= self.take_as_a_compiler_would(include, name)?;

        if is_found {
            if is_absolute {
                self.note_absolute_path(&name.path, &name.path);
            }
        } else if let Some(cause) = self.why_not_found(include, name) {
            let unresolved = include.unresolved(&name.path, cause);
            self.found.unresolved.push(unresolved);
        }
        Ok(())
    }

    /// Returns `None` where the lack of the file is nothing to warn of.
    fn why_not_found(&self, include: &Include, name: &HeaderName) -> Option<UnresolvedCause> {
        if let Some(cause) = self.find_in_working_folder(name) {
            return Some(cause);
        }
        let has_folder_options = self.folder_lists.iter().any(|folders| folders.len() > 1);
        let may_be_the_drivers =
            !name.is_quoted && !header_path::is_absolute(&name.path) && !has_folder_options;
        if may_be_the_drivers || include.is_conditional {
            return None;
        }
        Some(UnresolvedCause::Missing)
    }

    /// Takes the file that a compiler finds in each pass, and says whether there is any.
    fn take_as_a_compiler_would(
        &mut self,
        include: &Include,
        name: &HeaderName,
    ) -> Result<bool, String> {
        if self.build.headers.contains_key(&name.path) {
            return Ok(true);
        }
        let mut is_found = false;
        for mut folders in self.folder_lists.clone() {
            if name.is_quoted && matches!(include.origin, Origin::Header { .. }) {
                folders.insert(0, include.origin.folder());
            }
            let folders = folders.iter().map(String::as_str).collect_vec();
            is_found |= self.take_from_folders(&folders, include, name)?;
        }
        Ok(is_found)
    }

    /// Takes the file from the first folder that has it, and says whether one does.
    fn take_from_folders(
        &mut self,
        folders: &[&str],
        include: &Include,
        name: &HeaderName,
    ) -> Result<bool, String> {
        let mut is_found = false;
        for folder in folders {
            if !self.take_file(header_path::join(folder, &name.path), include)? {
                continue;
            }
            is_found = true;
            if header_path::is_absolute(folder) && !header_path::is_absolute(&name.path) {
                self.note_absolute_folder(folder, &name.path);
            }
            if !include.takes_any_match {
                break;
            }
        }
        Ok(is_found)
    }

    /// Makes a file part of the case, and says whether there is one at that path.
    fn take_file(&mut self, path: String, include: &Include) -> Result<bool, String> {
        if self.found.headers.contains_key(&path) {
            return Ok(true);
        }
        // On Windows, a colon would lead out of the folder that the copies are written to.
        if has_colon_after_drive(&path) {
            return Ok(false);
        }
        let Some(mut file) = self.files.read(&path)? else {
            return Ok(false);
        };
        if self.header_text == HeaderText::Normalised {
            file = Bytes([source::normalised(&file).trim_ascii_end(), b"\n"].concat());
        }

        let origin = Origin::Header { path: path.clone() };
        self.add_text(if include.is_conditional {
            Text::conditional(origin, &file)
        } else {
            Text::unconditional(origin, &file)
        });
        self.found.headers.insert(path, file);
        Ok(true)
    }

    /// `spelled` is the start of the header's `path` that is written out somewhere, or all of it.
    fn note_absolute_path(&mut self, path: &str, spelled: &str) {
        if spelled == path {
            let paths = &mut self.found.absolute_paths;
            paths.folders.insert(header_path::parent(path));
            paths.spellings.insert(path.to_owned());
        } else {
            let rest = path[spelled.len()..].trim_start_matches(['/', '\\']);
            self.note_absolute_folder(spelled, rest);
        }
    }

    /// A path such as `../a.h` leaves its folder, so that a higher one has to move.
    fn note_absolute_folder(&mut self, folder: &str, path_from_folder: &str) {
        let way_up = "../".repeat(header_path::levels_up(path_from_folder));
        let paths = &mut self.found.absolute_paths;
        paths.folders.insert(header_path::join(folder, &way_up));
        paths.spellings.insert(folder.to_owned());
    }

    /// Follows each `#include` of a macro with the macros known so far, and returns those left open.
    fn follow_includes_of_macros(&mut self) -> Result<Vec<Unresolved>, String> {
        if self.includes_of_macros.is_empty() {
            return Ok(Vec::new());
        }
        for text in self.texts_with_unread_macros.drain(..) {
            for directive in directives(&text.code) {
                if directive.defined_macro().is_some() {
                    self.macros.define(&directive.operand);
                }
            }
        }

        let mut unresolved = Vec::new();
        for include in self.includes_of_macros.clone() {
            let cause = match self.macros.expansions(&include.operand) {
                Ok(expansions) => self.follow_expansions(&include, &expansions)?,
                Err(TooComplex) => Some(UnresolvedCause::Macro),
            };
            if let Some(cause) = cause {
                unresolved.push(include.unresolved(&include.operand, cause));
            }
        }
        Ok(unresolved)
    }

    /// Takes each file that the macros may name. It returns a cause if the include stays unresolved.
    fn follow_expansions(
        &mut self,
        include: &Include,
        expansions: &[Expansion],
    ) -> Result<Option<UnresolvedCause>, String> {
        let mut is_found = false;
        for Expansion { header, bodies } in expansions {
            let Some(name) = header else { continue };
            if !header_path::is_absolute(&name.path) {
                is_found |= self.take_as_a_compiler_would(include, name)?;
                continue;
            }

            // An absolute path that is written out nowhere cannot be replaced by a relative one.
            let texts = bodies.values().chain([&include.operand]).collect_vec();
            let Some(spelled) = longest_spelled_start(&name.path, &texts) else {
                return Ok(Some(UnresolvedCause::Macro));
            };
            if self.take_as_a_compiler_would(include, name)? {
                is_found = true;
                self.note_absolute_path(&name.path, spelled);
                let path_macros = &mut self.found.absolute_paths.macros;
                path_macros.extend(bodies.keys().cloned());
            }
        }
        if is_found || is_never_read(include, expansions) {
            return Ok(None);
        }

        let names: BTreeSet<&HeaderName> = expansions
            .iter()
            .filter_map(|expansion| expansion.header.as_ref())
            .collect();
        let in_working_folder = names
            .iter()
            .find_map(|name| self.find_in_working_folder(name));
        Ok(Some(in_working_folder.unwrap_or(UnresolvedCause::Macro)))
    }

    /// A compiler that the application starts looks there, so the author may count on it.
    fn find_in_working_folder(&self, name: &HeaderName) -> Option<UnresolvedCause> {
        let working_folder = self.files.working_folder.as_ref()?;
        let folder = self
            .folder_lists
            .iter()
            .flatten()
            .map(|folder| header_path::join(working_folder, folder))
            .find(|folder| self.files.exists(&header_path::join(folder, &name.path)))?;
        Some(UnresolvedCause::InWorkingFolder { folder })
    }
}

/// `#ifdef EXTRA` around `#include EXTRA` reads nothing, unless the driver defines the macro.
fn is_never_read(include: &Include, expansions: &[Expansion]) -> bool {
    let name_of_a_driver = pattern!(r"\b(?:__|cl_|CL_)");
    let driver_may_define_it = expansions
        .iter()
        .flat_map(|expansion| expansion.bodies.values())
        .chain([&include.operand])
        .any(|text| name_of_a_driver.is_match(text));
    let names_a_header = expansions
        .iter()
        .any(|expansion| expansion.header.is_some());
    include.is_conditional && !names_a_header && !driver_may_define_it
}

fn has_colon_after_drive(path: &str) -> bool {
    let drive_length = if header_path::is_absolute(path) {
        "C:".len()
    } else {
        0
    };
    path.chars().skip(drive_length).contains(&':')
}

/// Returns the longest start of a path, in whole folders, that one of the texts holds.
fn longest_spelled_start<'a>(path: &'a str, texts: &[&String]) -> Option<&'a str> {
    let folders = path
        .rmatch_indices(['/', '\\'])
        .map(|(end, _)| &path[..end]);
    std::iter::once(path)
        .chain(folders)
        .filter(|start| header_path::is_absolute(start))
        .find(|start| texts.iter().any(|text| text.contains(start)))
}
