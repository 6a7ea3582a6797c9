//! Finds the results that the history already has for a version, so that it need not be installed.

use std::{collections::BTreeMap, env, sync::Arc};

use anyhow::Result;

use crate::{
    agent::{
        drivers::{conditions, release::Release, switches},
        system,
    },
    analysis::{Column, History, vendors::Family},
    model::{Case, DeviceKind, Stack},
    store::{RunFilter, Store},
};

/// What a new run would be made under. Only results of the same are taken in its place.
pub struct Setting<'a> {
    pub machine: &'a str,
    pub variables: BTreeMap<String, String>,
    pub label: Option<&'a str>,
}

/// Returns the stack on which any build of the release's version has last run the case.
pub fn find(
    store: &Store,
    history: &History,
    setting: &Setting,
    release: &Release,
    case: &Case,
) -> Result<Option<Arc<Column>>> {
    // The user has then picked other devices than the processor.
    if release
        .family
        .settings()
        .iter()
        .any(|(name, _)| env::var_os(name).is_some())
    {
        return Ok(None);
    }

    let mut found = Vec::new();
    for column in history.columns() {
        if column
            .cell_of_revision(case.id(), case.revision())
            .is_some()
            && has_setting(column, setting, release.family.family())
            && has_version(store, column, release)?
        {
            found.push(column);
        }
    }
    Ok(found
        .into_iter()
        .max_by_key(|column| column.last_seen)
        .cloned())
}

fn has_setting(column: &Column, setting: &Setting, family: Family) -> bool {
    let mut variables = switches::inherited_variables(family);
    variables.extend(setting.variables.clone());
    let conditions = conditions::settings(family, &variables);
    let now = system::complete_stack(Stack::default(), None);

    let stack = &column.stack;
    let is_on_the_processor =
        stack.device_kind != Some(DeviceKind::Gpu) || family == Family::Oclgrind;
    let is_on_this_machine =
        !column.is_reference && column.machine_names().any(|name| name == setting.machine);
    let has_same_system = stack.os == now.os && stack.kernel == now.kernel;
    let has_same_flags = stack.env == variables && stack.label.as_deref() == setting.label;
    let has_same_conditions = stack
        .conditions
        .as_ref()
        .is_some_and(|old| old.has_same_settings(&conditions));
    is_on_the_processor
        && is_on_this_machine
        && has_same_system
        && has_same_flags
        && has_same_conditions
}

/// Intel's drivers do not report the number of their release, so a run's packages go first.
fn has_version(store: &Store, column: &Column, release: &Release) -> Result<bool> {
    let last_runs = store.runs(&RunFilter {
        stack: Some(column.no),
        before: None,
        before_run: None,
        with_reference: false,
        limit: 1,
    })?;
    let version = release.upstream_version();
    if let Some(packages) = last_runs
        .first()
        .and_then(|run| run.stack.packages.as_deref())
    {
        let name = packages.split([' ', '+']).next();
        return Ok(name == Some(&format!("{}@{version}", release.family)));
    }

    let parsed = &column.parsed_stack;
    let is_that_version = parsed
        .driver
        .compare_with_release(version)
        .is_some_and(|order| order.is_eq());
    Ok(parsed.family == release.family.family() && is_that_version)
}
