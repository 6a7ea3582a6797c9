//! The zip for a vendor.

use std::{
    collections::HashSet,
    io::{Cursor, Write},
};

use anyhow::Result;
use chrono::{Datelike, Timelike};
use itertools::Itertools;
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

use super::{Form, FullResult, ReportData, form, markdown, repro, write_up};
use crate::{
    analysis::{Column, History, Lineage},
    model::{Case, CaseSource, Run, header_path, plan::preprocessor},
    store::{Error, Store},
};

type Files = Vec<(String, Vec<u8>)>;

pub fn of_case(dossier: &ReportData, form: Option<Form>) -> Result<Vec<u8>> {
    zip(files(dossier, form)?, dossier.column)
}

/// A folder for each fault that the stack has, and a page that lists them.
pub fn of_stack(
    store: &Store,
    history: &History,
    place: (&Lineage, &Column),
    form: Option<Form>,
    private: bool,
) -> Result<Vec<u8>> {
    of_faults(&open_faults(store, history, place, private)?, form)
}

/// There is at least one.
pub fn open_faults<'a>(
    store: &Store,
    history: &'a History,
    place @ (lineage, column): (&'a Lineage, &'a Column),
    private: bool,
) -> Result<Vec<ReportData<'a>>> {
    let open = lineage
        .faults
        .iter()
        .filter(|it| it.includes(column.no) && it.is_open() && !it.outdated);
    let dossiers: Vec<_> = open
        .map(|fault| ReportData::gather(store, history, place, fault.case(), private))
        .try_collect()?;
    if dossiers.is_empty() {
        return Err(
            Error::Invalid(format!("{} has no open fault to report", column.driver())).into(),
        );
    }
    Ok(dossiers)
}

/// Takes what [`open_faults`] gives.
pub fn of_faults(dossiers: &[ReportData], form: Option<Form>) -> Result<Vec<u8>> {
    let first @ ReportData {
        lineage, column, ..
    } = &dossiers[0];
    let heading = format!("Open faults of {} on {}", column.driver(), lineage.device());
    let heading = markdown::text(&first.public(&heading));
    let mut index = format!("# {heading}\n\n| case | verdict | versions |\n|---|---|---|\n");
    let mut all = Files::new();
    let mut folders = HashSet::new();
    for dossier in dossiers {
        // Two ids can be the same once names and odd characters are out of them.
        let mut folder = path(dossier.id().as_str());
        while !folders.insert(folder.clone()) {
            folder.push('_');
        }
        index += &format!(
            "| [{}]({folder}/report.md) | {} | {} |\n",
            markdown::text(&folder),
            dossier.verdict(),
            form::story(dossier)
        );
        let files = files(dossier, form)?.into_iter();
        all.extend(files.map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    }
    all.insert(0, ("report.md".into(), index.into()));
    zip(all, column)
}

/// A name from a run document, as a path that stays inside the zip on any system.
pub fn path(name: &str) -> String {
    let part = |part: &str| {
        let plain = part.replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_");
        if plain.trim_matches('.').is_empty() {
            "_".into()
        } else {
            plain
        }
    };
    name.split('/').map(part).join("/")
}

fn files(dossier: &ReportData, form: Option<Form>) -> Result<Files> {
    let stack = &dossier.bad.0.stack;
    let mut files: Files = vec![("report.md".into(), write_up(dossier, form)?.into())];
    if let Some(case) = &dossier.case {
        files.push(("repro.c".into(), repro::print(case, stack)?.into()));
        files.push(("options.txt".into(), options(case, &dossier.bad.0).into()));
    }
    files.extend(dossier.source.iter().flat_map(kernel_files));
    files.push(("system.json".into(), serde_json::to_vec_pretty(stack)?));
    let witnesses = [
        ("bad", Some(&dossier.bad)),
        ("last-good", dossier.good.as_ref()),
    ];
    let witnesses = witnesses
        .into_iter()
        .filter_map(|(name, witness)| Some((name, witness?)))
        .collect_vec();
    files.extend(
        witnesses
            .iter()
            .map(|(name, witness)| (format!("logs/{name}.log"), log(witness).into())),
    );
    let runs = witnesses
        .iter()
        .map(|(_, witness)| &witness.0)
        .collect_vec();
    files.push(("results.json".into(), serde_json::to_vec_pretty(&runs)?));
    Ok(files)
}

/// The case's files as they lay, so that it runs from there. It is deep enough for each `../`.
fn kernel_files(source: &CaseSource) -> Files {
    let climbs = source
        .files
        .keys()
        .map(|path| header_path::climbs(path))
        .max()
        .unwrap_or(0);
    let folder = format!("kernel{}", "/_".repeat(climbs));
    let place = |name: &str| {
        // A document from elsewhere can name any file, and none may land outside `kernel/`.
        let name = name.replace(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c), "_");
        header_path::joined(&folder, name.trim_start_matches(['/', '\\']))
    };
    let all = [(&source.file, &source.text)]
        .into_iter()
        .chain(&source.files);
    let placed = all.map(|(name, bytes)| match place(name) {
        inside if inside.starts_with("kernel/") => (inside, bytes.to_vec()),
        _ => (format!("kernel/{}", path(name)), bytes.to_vec()),
    });
    placed.collect()
}

fn options(case: &Case, run: &Run) -> String {
    let build = &case.plan.build;
    let passes = build
        .passes()
        .into_iter()
        .map(|options| format!("build options: {options}\n"));
    let link = Some(&build.link_options)
        .filter(|it| !it.is_empty())
        .map(|it| format!("link options: {it}\n"));
    let env = run
        .stack
        .env
        .iter()
        .chain(&case.plan.env)
        .map(|(name, value)| format!("environment: {name}={value}\n"));
    let has_folders =
        preprocessor::options(&build.passes().join(" ")).any(|it| it.path().is_some());
    let headers = (has_folders && !build.includes.is_empty())
        .then(|| "paths start from the case file's folder, which is the last -I\n".to_owned());
    passes.chain(headers).chain(link).chain(env).collect()
}

fn log(witness: &FullResult) -> String {
    let (run, outcome) = (&witness.0, witness.outcome());
    let message = outcome.message.as_deref().unwrap_or_default();
    let head = format!(
        "driver {}, {}\n{} {message}\n",
        run.stack.driver(),
        run.started.to_rfc3339(),
        outcome.status
    );
    outcome.logs().fold(head, |all, (name, text)| {
        format!("{all}\n---- {name}\n{text}\n")
    })
}

fn zip(files: Files, column: &Column) -> Result<Vec<u8>> {
    let at = column.last_seen;
    let [month, day, hour, minute] =
        [at.month(), at.day(), at.hour(), at.minute()].map(|part| part as u8);
    let dated = DateTime::from_date_and_time(at.year() as u16, month, day, hour, minute, 0)
        .unwrap_or_default();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files.into_iter().unique_by(|file| file.0.clone()) {
        zip.start_file(name, SimpleFileOptions::default().last_modified_time(dated))?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
