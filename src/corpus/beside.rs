//! The files beside a case that it includes or names.

use std::{collections::BTreeMap, io};

use bstr::ByteSlice;

use super::source;
use crate::{
    model::{Bytes, limits},
    text::pattern,
};

/// Reads a path from the case's folder. `None` where there is no such file.
pub type Reader<'a> = &'a dyn Fn(&str) -> io::Result<Option<Vec<u8>>>;

/// Remembers what was read, since those files travel with the case.
pub struct Beside<'a> {
    reader: Reader<'a>,
    pub used: BTreeMap<String, Bytes>,
}

/// What a source's `#include` lines lead to.
#[derive(Default)]
pub struct Includes {
    /// By their path from the case's folder.
    pub found: BTreeMap<String, Bytes>,
    /// Quoted names in the source itself, outside any `#if`, that no file answers to, with their line in it.
    pub missing: Vec<(usize, String)>,
}

impl<'a> Beside<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, used: BTreeMap::new() }
    }

    /// A file that the case names, and so must be there.
    pub fn file(&mut self, name: &str) -> Result<Bytes, String> {
        let path = joined("", name)
            .ok_or_else(|| format!("`{name}` must be a path from the case's folder"))?;
        self.read(&path)?.ok_or_else(|| format!("there is no file `{name}` beside the case"))
    }

    fn read(&mut self, path: &str) -> Result<Option<Bytes>, String> {
        if let Some(known) = self.used.get(path) {
            return Ok(Some(known.clone()));
        }
        let Some(bytes) =
            (self.reader)(path).map_err(|error| format!("cannot read `{path}`: {error}"))?
        else {
            return Ok(None);
        };
        if bytes.len() + self.used.values().map(|file| file.len()).sum::<usize>()
            > limits::CASE_SOURCES
        {
            return Err(format!(
                "with `{path}`, the case's files are larger than {}",
                limits::describe(limits::CASE_SOURCES)
            ));
        }
        self.used.insert(path.to_owned(), Bytes(bytes.clone()));
        Ok(Some(Bytes(bytes)))
    }

    /// Follows `#include` as a compiler does: from the including file's folder, then from the case's.
    pub fn includes(&mut self, text: &[u8], exact: bool) -> Result<Includes, String> {
        let mut includes = Includes::default();
        let mut pending = vec![(None, Bytes(text.to_vec()))];
        while let Some((includer, text)) = pending.pop() {
            let folder = includer
                .as_deref()
                .and_then(|path: &str| path.rsplit_once('/'))
                .map_or("", |(folder, _)| folder);
            'directives: for directive in directives(&text) {
                for path in
                    [folder, ""].into_iter().filter_map(|folder| joined(folder, &directive.name))
                {
                    if includes.found.contains_key(&path) {
                        continue 'directives;
                    }
                    if let Some(file) = self.read(&path)? {
                        let file = if exact {
                            file
                        } else {
                            Bytes([source::plain(&file).trim_ascii_end(), b"\n"].concat())
                        };
                        includes.found.insert(path.clone(), file.clone());
                        pending.push((Some(path), file));
                        continue 'directives;
                    }
                }
                if includer.is_none() && directive.needed && joined("", &directive.name).is_some() {
                    includes.missing.push((directive.line, directive.name));
                }
            }
        }
        Ok(includes)
    }
}

struct Directive {
    line: usize,
    name: String,
    /// Quoted, and outside any `#if`.
    needed: bool,
}

fn directives(text: &[u8]) -> Vec<Directive> {
    if !text.contains_str("include") {
        return Vec::new();
    }
    let directive = pattern!(bytes r#"(?-u)^\s*#\s*(?:(if)|(endif)|include\s*(["<])([^">]+)[">])"#);
    let mut depth = 0_usize;
    let mut found = Vec::new();
    for (index, line) in source::without_comments(&source::plain(text)).lines().enumerate() {
        let Some(parts) = directive.captures(line) else { continue };
        match parts.get(4) {
            Some(name) => found.push(Directive {
                line: index + 1,
                name: name.as_bytes().to_str_lossy().into_owned(),
                needed: depth == 0 && &parts[3] == b"\"",
            }),
            None if parts.get(1).is_some() => depth += 1,
            None => depth = depth.saturating_sub(1),
        }
    }
    found
}

/// `name` from `folder`, with `..` only at the start. `None` for an absolute path.
pub fn joined(folder: &str, name: &str) -> Option<String> {
    if name.starts_with(['/', '\\']) || name.contains([':', '\0']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
