//! Reads the keys at the top level of a case header, and puts the Plan together from its tables.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{
    key_error::{KeyError, Locate, describe_toml_error, unknown_key},
    split::Code,
    tables::{
        buffers::{BufferTable, NamedBuffers},
        build::BuildTable,
        expect::{self, ExpectTable},
        launch::LaunchTable,
        requires::RequiresTable,
        transfers::{CopyTable, FillTable, ReadTable, WriteTable},
        workaround::WorkaroundTable,
    },
    values::{settings, text::TextExpander},
};
use crate::{
    corpus::case_files::CaseFiles,
    model::{CaseInfo, Plan, Workaround, plan::Step},
};

/// The TOML at the top of a case file, as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseHeader {
    title: String,
    about: String,
    spec: String,
    tags: Vec<String>,
    refs: Vec<String>,
    timeout: Option<Spanned<f64>>,
    repeat: Option<Spanned<u32>>,
    env: BTreeMap<String, Spanned<String>>,
    requires: RequiresTable,
    build: BuildTable,
    expect: Option<ExpectTable>,
    buffers: BTreeMap<Spanned<String>, BufferTable>,
    launch: Vec<Spanned<LaunchTable>>,
    write: Vec<Spanned<WriteTable>>,
    fill: Vec<Spanned<FillTable>>,
    copy: Vec<Spanned<CopyTable>>,
    read: Vec<Spanned<ReadTable>>,
    workaround: Vec<WorkaroundTable>,
}

impl CaseHeader {
    pub fn from_toml(toml: &str) -> Result<Self, KeyError> {
        toml::from_str(toml).map_err(|error| {
            let message = if let Some(key) = unknown_key(&error)
                && let Some(table) = table_that_has_key(key)
            {
                format!("unknown key `{key}`; did you mean `{table}.{key}`, at the top?")
            } else {
                describe_toml_error(&error)
            };
            KeyError::at_toml_error(&error, message)
        })
    }

    pub fn into_info(self) -> CaseInfo {
        CaseInfo {
            title: self.title.trim().to_owned(),
            about: self.about.trim().to_owned(),
            spec: self.spec.trim().to_owned(),
            tags: self.tags,
            refs: self.refs,
        }
    }

    /// Returns whether `build.exact` asks to keep every byte of the sources.
    pub fn is_exact(&self) -> bool {
        self.build.exact
    }

    pub fn workarounds(&self) -> Result<Vec<Workaround>, KeyError> {
        self.workaround
            .iter()
            .map(WorkaroundTable::to_workaround)
            .collect()
    }

    /// Returns the Plan, still without the files that its sources include.
    pub fn plan(&self, code: &Code, files: &mut CaseFiles) -> Result<Plan, KeyError> {
        let mut texts = TextExpander::new(files);
        let mut plan = Plan {
            requires: self.requires.to_requires()?,
            env: settings::environment(&self.env)?,
            timeout: settings::timeout(&self.timeout)?,
            build: self.build.to_build(code, &mut texts)?,
            repeats: settings::repeats(&self.repeat)?,
            expected_error: expect::expected_error(&self.build.expect, &self.expect)?,
            ..Plan::default()
        };

        let mut buffers = NamedBuffers::default();
        plan.setup = buffers.declare_all(&self.buffers, texts.files())?;
        plan.steps = self.steps_in_file_order(&plan, &buffers, &mut texts)?;
        Ok(plan)
    }

    /// TOML gathers the tables of each kind in a list, so only their places tell the order of all.
    fn steps_in_file_order(
        &self,
        plan: &Plan,
        buffers: &NamedBuffers,
        texts: &mut TextExpander,
    ) -> Result<Vec<Step>, KeyError> {
        let mut steps = Vec::new();
        for table in &self.launch {
            let launch_steps = table.get_ref().to_steps(plan, buffers, texts).at(table)?;
            for step in launch_steps {
                steps.push(Spanned::new(table.span(), step));
            }
        }
        for table in &self.write {
            let step = table.get_ref().to_step(buffers, texts.files()).at(table)?;
            steps.push(Spanned::new(table.span(), step));
        }
        for table in &self.fill {
            let step = table.get_ref().to_step(buffers, texts.files()).at(table)?;
            steps.push(Spanned::new(table.span(), step));
        }
        for table in &self.copy {
            let step = table.get_ref().to_step(buffers).at(table)?;
            steps.push(Spanned::new(table.span(), step));
        }
        for table in &self.read {
            let step = table.get_ref().to_step(buffers, texts.files()).at(table)?;
            steps.push(Spanned::new(table.span(), step));
        }

        // The sort is stable, so the steps of one launch keep their order.
        steps.sort_by_key(|step| step.span().start);
        Ok(steps.into_iter().map(Spanned::into_inner).collect())
    }
}

/// Finds the table that a misplaced key belongs in, by trying to parse the key there.
fn table_that_has_key(key: &str) -> Option<&'static str> {
    let quoted_key = toml::Value::from(key);
    ["build", "requires"].into_iter().find(|table| {
        match toml::from_str::<CaseHeader>(&format!("{table}.{quoted_key} = 0")) {
            Ok(_) => true,
            // An error about the value's type still shows that the table has the key.
            Err(error) => unknown_key(&error).is_none(),
        }
    })
}
