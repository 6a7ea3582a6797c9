//! Reads the `[build]` table, which says how the sources become a program.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::expect::BuildExpect;
use crate::{
    corpus::formats::native::{
        key_error::KeyError,
        split::Code,
        values::{
            log_texts::{self, LogTexts},
            settings,
            text::{TextExpander, TextValue},
        },
    },
    model::{
        Bytes,
        plan::{Build, BuildMethod},
    },
    opencl_c::source,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct BuildTable {
    options: Option<Spanned<String>>,
    option_sets: Vec<Spanned<String>>,
    via: Option<Spanned<ViaValue>>,
    units: Vec<TextValue>,
    library: Vec<TextValue>,
    /// These are the header programs of `clCompileProgram`, by the name that includes them.
    headers: BTreeMap<String, TextValue>,
    link_options: Option<Spanned<String>>,
    reload: bool,
    spirv: Option<TextValue>,
    prepend: Option<TextValue>,
    append: Option<TextValue>,
    pub exact: bool,
    pub expect: Option<Spanned<BuildExpect>>,
    log_has: Option<LogTexts>,
    log_lacks: Option<LogTexts>,
    timeout: Option<Spanned<f64>>,
}

/// The value of `build.via`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ViaValue {
    Source,
    /// This is short for `via = "source"` with `reload = true`.
    Binary,
    Link,
    Spirv,
}

/// The OpenCL C or the SPIR-V module that the driver is given first.
struct MainSource {
    bytes: Bytes,
    /// The driver gets this many empty lines first, so that its line numbers are the file's.
    lines_before: usize,
}

impl BuildTable {
    pub fn to_build(&self, code: &Code, texts: &mut TextExpander) -> Result<Build, KeyError> {
        self.check_linker_keys()?;

        let main_source = self.main_source(code, texts)?;
        if main_source.bytes.is_empty() {
            return Err("the file has no source; write the OpenCL C under the header".into());
        }

        Ok(Build {
            source: main_source.bytes,
            lines_before: main_source.lines_before,
            via: match self.via() {
                ViaValue::Source | ViaValue::Binary => BuildMethod::Source,
                ViaValue::Link => BuildMethod::Link,
                ViaValue::Spirv => BuildMethod::Spirv,
            },
            headers: self.header_programs(texts)?,
            options: settings::options_or_empty(&self.options)?,
            option_sets: self
                .option_sets
                .iter()
                .map(settings::options)
                .try_collect()?,
            units: texts.expand_each(&self.units)?,
            library: texts.expand_each(&self.library)?,
            link_options: settings::options_or_empty(&self.link_options)?,
            reload: self.reload || self.via() == ViaValue::Binary,
            timeout: settings::timeout(&self.timeout)?,
            expected_log: log_texts::expected_log(&self.log_has, &self.log_lacks)?,
            ..Build::default()
        })
    }

    fn via(&self) -> ViaValue {
        match &self.via {
            Some(via) => *via.get_ref(),
            None => ViaValue::Source,
        }
    }

    /// Refuses the keys that only a linked program can use, unless the program is linked.
    fn check_linker_keys(&self) -> Result<(), KeyError> {
        if self.via() == ViaValue::Link {
            return Ok(());
        }

        let message = "`units`, `library`, `headers` and `link_options` need `via = \"link\"`";
        let mut sources = self
            .units
            .iter()
            .chain(&self.library)
            .chain(self.headers.values());
        if let Some(source) = sources.next() {
            return Err(KeyError::at(source, message));
        }
        if let Some(link_options) = &self.link_options {
            return Err(KeyError::at(link_options, message));
        }
        Ok(())
    }

    fn main_source(&self, code: &Code, texts: &mut TextExpander) -> Result<MainSource, KeyError> {
        let via_spirv = self
            .via
            .as_ref()
            .filter(|via| *via.get_ref() == ViaValue::Spirv);

        match (via_spirv, &self.spirv) {
            (None, None) => self.opencl_c_source(code, texts),
            (Some(_), Some(module)) => Ok(MainSource {
                bytes: texts.expand(module)?,
                lines_before: 0,
            }),
            (None, Some(module)) => Err(KeyError::at(module, "`spirv` needs `via = \"spirv\"`")),
            (Some(via), None) => {
                let message = "`via = \"spirv\"` needs the module in `spirv`, \
                               such as `spirv = { file = \"name.spv\" }`";
                Err(KeyError::at(via, message))
            }
        }
    }

    /// Returns the code under the case header, between `prepend` and `append`.
    fn opencl_c_source(
        &self,
        code: &Code,
        texts: &mut TextExpander,
    ) -> Result<MainSource, KeyError> {
        let mut bytes = Vec::new();
        if let Some(prepend) = &self.prepend {
            bytes.extend_from_slice(&texts.expand(prepend)?);
        }

        let lines_before = if self.exact {
            bytes.extend_from_slice(code.bytes);
            0
        } else {
            let tidy = source::tidy(code.bytes);
            bytes.extend_from_slice(&tidy.code);
            code.lines_before + tidy.blank_lines_before
        };

        if let Some(append) = &self.append {
            bytes.extend_from_slice(&texts.expand(append)?);
        }
        Ok(MainSource {
            bytes: Bytes(bytes),
            lines_before,
        })
    }

    fn header_programs(
        &self,
        texts: &mut TextExpander,
    ) -> Result<BTreeMap<String, Bytes>, KeyError> {
        let mut programs = BTreeMap::new();
        for (name, text) in &self.headers {
            if name.contains('\0') {
                let message = "a name in `build.headers` cannot hold a NUL; remove that character";
                return Err(KeyError::at(text, message));
            }
            programs.insert(name.clone(), texts.expand(text)?);
        }
        Ok(programs)
    }
}
