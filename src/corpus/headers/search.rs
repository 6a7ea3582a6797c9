//! Follows `#include` through folders, macros and other headers.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use itertools::Itertools;

use super::{
    SearchScope,
    macros::{Expansion, Macros, TooComplex},
    relocation::AbsolutePaths,
};
use crate::{
    corpus::case_files::CaseFiles,
    model::{
        Bytes, UnresolvedCause, UnresolvedInclude, header_path,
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

pub struct Found {
    /// By their path, which is absolute or from the case's folder.
    pub headers: BTreeMap<String, Bytes>,
    pub absolute: AbsolutePaths,
    pub unresolved: Vec<Unresolved>,
}

pub struct Unresolved {
    pub include: UnresolvedInclude,
    /// Its line in the case file, if it stands in a compiled source outside any `#if`.
    pub line_if_certain: Option<usize>,
    pub quoted: bool,
}

/// Where a text comes from.
#[derive(Clone)]
enum Origin {
    Source {
        lines_before: usize,
    },
    /// A unit, or a member of the library.
    Unit,
    /// A header that is handed to `clCompileProgram`, or an `-include` option.
    Given,
    Header {
        path: String,
    },
}

struct Text {
    origin: Origin,
    code: Bytes,
    /// Some `#if` may keep the compiler from it.
    conditional: bool,
}

#[derive(Clone)]
struct Include {
    origin: Origin,
    line: usize,
    /// `"a.h"`, `<a.h>`, or macros that expand to one of these.
    operand: String,
    conditional: bool,
    /// `#include_next` and `__has_include_next` pass over the first file of that name.
    takes_any_match: bool,
}

pub struct Search<'a, 'b> {
    beside: &'a mut CaseFiles<'b>,
    build: &'a Build,
    exact: bool,
    /// The `-I` folders of each pass, as they are spelled, and last the case's own.
    folder_lists: Vec<Vec<String>>,
    macros: Macros,
    /// Texts whose includes have not been followed yet.
    unread: Vec<Text>,
    /// Texts whose macros have not been noted yet. Most cases never need them.
    undefined: Vec<Bytes>,
    through_macros: Vec<Include>,
    found: Found,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(build: &'a Build, exact: bool, beside: &'a mut CaseFiles<'b>) -> Self {
        let mut search = Self {
            beside,
            build,
            exact,
            folder_lists: Vec::new(),
            macros: Macros::new(),
            unread: Vec::new(),
            undefined: Vec::new(),
            through_macros: Vec::new(),
            found: Found {
                headers: BTreeMap::new(),
                absolute: AbsolutePaths::default(),
                unresolved: Vec::new(),
            },
        };
        if search.beside.reach == SearchScope::Everywhere {
            build
                .passes()
                .iter()
                .for_each(|options| search.note_options(options));
            build
                .headers
                .values()
                .for_each(|code| search.add(Origin::Given, code, true));
        }
        build
            .units
            .iter()
            .chain(&build.library)
            .for_each(|it| search.add(Origin::Unit, it, false));
        search.add(
            Origin::Source {
                lines_before: build.lines_before,
            },
            &build.source,
            false,
        );
        search
    }

    fn note_options(&mut self, options: &str) {
        let mut folders = Vec::new();
        for option in preprocessor::options(options) {
            match (option.kind, option.path()) {
                (OptionKind::Folder, Some(folder)) => folders.push(folder),
                (OptionKind::File, Some(file)) => {
                    self.add(
                        Origin::Given,
                        format!("#include \"{file}\"").as_bytes(),
                        false,
                    );
                }
                _ => self.macros.define_by_option(option.value),
            }
        }
        folders.push(String::new());
        if !self.folder_lists.contains(&folders) {
            self.folder_lists.push(folders);
        }
    }

    fn add(&mut self, origin: Origin, code: &[u8], conditional: bool) {
        self.unread.push(Text {
            origin,
            code: Bytes(source::plain(code)),
            conditional,
        });
    }

    pub fn run(mut self) -> Result<Found, String> {
        // A header that a macro leads to may define more macros, which lead to more headers.
        loop {
            while let Some(text) = self.unread.pop() {
                self.read(text)?;
            }
            let unresolved = self.follow_macros()?;
            if self.unread.is_empty() {
                self.found.unresolved.extend(unresolved);
                return Ok(self.found);
            }
        }
    }

    fn read(&mut self, text: Text) -> Result<(), String> {
        for include in includes(&text) {
            match HeaderName::parse(&include.operand) {
                Some(name) => self.follow_name(&include, &name)?,
                None if self.beside.reach == SearchScope::Everywhere => {
                    self.through_macros.push(include)
                }
                None => {}
            }
        }
        self.undefined.push(text.code);
        Ok(())
    }

    fn follow_name(&mut self, include: &Include, name: &HeaderName) -> Result<(), String> {
        // The file beside the includer or the case counts even where a compiler takes another.
        // Revisions that are stored already have it in their hash.
        let is_beside = !matches!(include.origin, Origin::Given)
            && !header_path::is_absolute(&name.path)
            && self.take_from(&[&include.origin.folder(), ""], include, name)?;
        let is_found = self.follow(include, name)? || is_beside;
        if is_found && header_path::is_absolute(&name.path) {
            self.note_absolute(&name.path, &name.path);
        }
        if is_found {
            return Ok(());
        }
        // A name in angle brackets may be a header of the driver's own.
        let is_the_users = name.quoted
            || header_path::is_absolute(&name.path)
            || self.folder_lists.iter().any(|folders| folders.len() > 1);
        let is_missing = is_the_users && !include.conditional;
        let cause = self
            .in_working_folder(name)
            .or(is_missing.then_some(UnresolvedCause::Missing));
        self.found
            .unresolved
            .extend(cause.map(|cause| include.unresolved(&name.path, cause)));
        Ok(())
    }

    /// Takes the file that a compiler finds in each pass, and says whether there is any.
    fn follow(&mut self, include: &Include, name: &HeaderName) -> Result<bool, String> {
        if self.build.headers.contains_key(&name.path) {
            return Ok(true);
        }
        let own_folder = match include.origin {
            Origin::Header { .. } if name.quoted => Some(include.origin.folder()),
            _ => None,
        };
        let mut is_found = false;
        for folders in self.folder_lists.clone() {
            let folders = own_folder
                .iter()
                .chain(&folders)
                .map(String::as_str)
                .collect_vec();
            is_found |= self.take_from(&folders, include, name)?;
        }
        Ok(is_found)
    }

    fn take_from(
        &mut self,
        folders: &[&str],
        include: &Include,
        name: &HeaderName,
    ) -> Result<bool, String> {
        let mut is_found = false;
        for folder in folders {
            if !self.take(header_path::joined(folder, &name.path), include)? {
                continue;
            }
            if header_path::is_absolute(folder) && !header_path::is_absolute(&name.path) {
                let up = "../".repeat(header_path::climbs(&name.path));
                self.found
                    .absolute
                    .folders
                    .insert(header_path::joined(folder, &up));
                self.found.absolute.spellings.insert((*folder).to_owned());
            }
            is_found = true;
            if !include.takes_any_match {
                break;
            }
        }
        Ok(is_found)
    }

    /// Makes a file part of the case, if there is one at that path.
    fn take(&mut self, path: String, include: &Include) -> Result<bool, String> {
        if self.found.headers.contains_key(&path) {
            return Ok(true);
        }
        // On Windows, a colon would lead out of the folder that the copies are written to.
        let after_drive = path
            .char_indices()
            .skip(2 * usize::from(header_path::is_absolute(&path)));
        if after_drive.map(|(_, c)| c).contains(&':') {
            return Ok(false);
        }
        let Some(mut file) = self.beside.read(&path)? else {
            return Ok(false);
        };
        if !self.exact {
            file = Bytes([source::plain(&file).trim_ascii_end(), b"\n"].concat());
        }
        self.add(
            Origin::Header { path: path.clone() },
            &file,
            include.conditional,
        );
        self.found.headers.insert(path, file);
        Ok(true)
    }

    /// `spelled` is the start of the header's `path` that is written out somewhere, or all of it.
    fn note_absolute(&mut self, path: &str, spelled: &str) {
        let up = header_path::climbs(path[spelled.len()..].trim_start_matches(['/', '\\']));
        let folder = match spelled == path {
            true => header_path::parent(path),
            false => header_path::joined(spelled, &"../".repeat(up)),
        };
        self.found.absolute.folders.insert(folder);
        self.found.absolute.spellings.insert(spelled.to_owned());
    }

    /// Follows each `#include` of a macro with the macros known so far, and returns those left open.
    fn follow_macros(&mut self) -> Result<Vec<Unresolved>, String> {
        if self.through_macros.is_empty() {
            return Ok(Vec::new());
        }
        for code in self.undefined.drain(..) {
            let definitions = directives(&code)
                .into_iter()
                .filter(|it| it.keyword == "define");
            definitions.for_each(|it| self.macros.define(&it.operand));
        }
        let mut unresolved = Vec::new();
        for include in self.through_macros.clone() {
            let cause = match self.macros.expansions(&include.operand) {
                Ok(expansions) => self.follow_expansions(&include, &expansions)?,
                Err(TooComplex) => Some(UnresolvedCause::Macro),
            };
            unresolved.extend(cause.map(|cause| include.unresolved(&include.operand, cause)));
        }
        Ok(unresolved)
    }

    fn follow_expansions(
        &mut self,
        include: &Include,
        expansions: &[Expansion],
    ) -> Result<Option<UnresolvedCause>, String> {
        let mut is_found = false;
        for Expansion { header, bodies } in expansions {
            let Some(name) = header else { continue };
            if !header_path::is_absolute(&name.path) {
                is_found |= self.follow(include, name)?;
                continue;
            }
            let texts = bodies.values().chain([&include.operand]).collect_vec();
            let Some(spelled) = spelled_start(&name.path, &texts) else {
                return Ok(Some(UnresolvedCause::Macro));
            };
            if self.follow(include, name)? {
                self.note_absolute(&name.path, spelled);
                self.found.absolute.macros.extend(bodies.keys().cloned());
                is_found = true;
            }
        }
        if is_found {
            return Ok(None);
        }
        let names: BTreeSet<_> = expansions
            .iter()
            .filter_map(|it| it.header.as_ref())
            .collect();
        if let Some(cause) = names.iter().find_map(|name| self.in_working_folder(name)) {
            return Ok(Some(cause));
        }
        // `#ifdef EXTRA` around `#include EXTRA` reads nothing, unless the driver defines the macro.
        let reserved = pattern!(r"\b(?:__|cl_|CL_)");
        let mut texts = expansions
            .iter()
            .flat_map(|it| it.bodies.values())
            .chain([&include.operand]);
        let is_never_read =
            include.conditional && names.is_empty() && !texts.any(|it| reserved.is_match(it));
        Ok((!is_never_read).then_some(UnresolvedCause::Macro))
    }

    /// A compiler that the application starts looks there, so the author may count on it.
    fn in_working_folder(&self, name: &HeaderName) -> Option<UnresolvedCause> {
        let working_folder = self.beside.working_folder.as_ref()?;
        let folders = self.folder_lists.iter().flatten();
        let mut folders = folders.map(|folder| header_path::joined(working_folder, folder));
        let folder = folders.find(|it| self.beside.exists(&header_path::joined(it, &name.path)))?;
        Some(UnresolvedCause::InWorkingFolder { folder })
    }
}

fn includes(text: &Text) -> Vec<Include> {
    if !text.code.contains_str("include") && !text.code.contains_str("import") {
        return Vec::new();
    }
    let mut includes = Vec::new();
    for directive in directives(&text.code) {
        let include = |operand: &str, conditional: bool| Include {
            origin: text.origin.clone(),
            line: directive.line,
            operand: operand.to_owned(),
            conditional: conditional || text.conditional,
            takes_any_match: directive.keyword == "include_next"
                || directive.operand.contains("__has_include_next"),
        };
        if directive.includes_a_file() {
            includes.push(include(&directive.operand, directive.conditional));
        }
        includes.extend(directive.probes().map(|operand| include(operand, true)));
    }
    includes
}

/// The longest start of a path, in whole folders, that one of the texts holds.
fn spelled_start<'a>(path: &'a str, texts: &[&String]) -> Option<&'a str> {
    let folders = path
        .rmatch_indices(['/', '\\'])
        .map(|(end, _)| &path[..end]);
    let mut starts = std::iter::once(path).chain(folders);
    starts.find(|it| header_path::is_absolute(it) && texts.iter().any(|text| text.contains(it)))
}

impl Origin {
    fn folder(&self) -> String {
        match self {
            Self::Header { path } => header_path::parent(path),
            _ => String::new(),
        }
    }
}

impl Include {
    fn unresolved(&self, name: &str, cause: UnresolvedCause) -> Unresolved {
        let line = match self.origin {
            Origin::Source { lines_before } => Some(lines_before + self.line),
            Origin::Unit => Some(1),
            Origin::Given | Origin::Header { .. } => None,
        };
        Unresolved {
            include: UnresolvedInclude {
                name: name.to_owned(),
                cause,
            },
            line_if_certain: line.filter(|_| !self.conditional),
            quoted: self.operand.starts_with('"'),
        }
    }
}
