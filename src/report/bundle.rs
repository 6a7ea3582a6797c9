//! The zip for a vendor.

use std::io::{Cursor, Write};

use anyhow::Result;
use chrono::{Datelike, Timelike};
use itertools::Itertools;
use zip::{DateTime, ZipWriter, write::SimpleFileOptions};

use super::{Dossier, Form, Witness, markdown, repro, write_up};
use crate::{
    analysis::{Column, History, Lineage},
    model::{Case, Run},
    store::{Error, Store},
};

type Files = Vec<(String, Vec<u8>)>;

pub fn of_case(dossier: &Dossier, form: Option<Form>) -> Result<Vec<u8>> {
    zip(files(dossier, form)?, dossier.column)
}

/// A folder for each fault that the stack has, and a page that lists them.
pub fn of_stack(
    store: &Store,
    history: &History,
    place @ (lineage, column): (&Lineage, &Column),
    form: Option<Form>,
    private: bool,
) -> Result<Vec<u8>> {
    let open =
        lineage.faults.iter().filter(|it| it.includes(column.no) && it.is_open() && !it.outdated);
    let heading =
        markdown::text(&format!("Open faults of {} on {}", column.driver(), lineage.device()));
    let mut index = format!("# {heading}\n\n| case | verdict | versions |\n|---|---|---|\n");
    let mut all = Files::new();
    for fault in open {
        let (dossier, folder) = (
            Dossier::gather(store, history, place, fault.case(), private)?,
            path(fault.case().as_str()),
        );
        let story = markdown::text(&crate::analysis::group::story(lineage, fault));
        index += &format!(
            "| [{}]({folder}/report.md) | {} | {story} |\n",
            markdown::text(&folder),
            dossier.bad.outcome().status
        );
        all.extend(
            files(&dossier, form)?
                .into_iter()
                .map(|(name, bytes)| (format!("{folder}/{name}"), bytes)),
        );
    }
    if all.is_empty() {
        return Err(
            Error::Invalid(format!("{} has no open fault to report", column.driver())).into()
        );
    }
    all.insert(0, ("report.md".into(), index.into()));
    zip(all, column)
}

/// A name from a run document, as a path that stays inside the zip on any system.
pub fn path(name: &str) -> String {
    let part = |part: &str| {
        let plain = part.replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_");
        if plain.trim_matches('.').is_empty() { "_".into() } else { plain }
    };
    name.split('/').map(part).join("/")
}

fn files(dossier: &Dossier, form: Option<Form>) -> Result<Files> {
    let stack = &dossier.bad.0.stack;
    let mut files: Files = vec![("report.md".into(), write_up(dossier, form)?.into())];
    if let Some(case) = dossier.case() {
        files.push(("repro.c".into(), repro::print(&case, stack)?.into()));
        files.push(("options.txt".into(), options(&case, &dossier.bad.0).into()));
    }
    if let Some(source) = &dossier.source {
        let all = [(&source.file, &source.text)].into_iter().chain(&source.files);
        files.extend(all.map(|(name, bytes)| (format!("kernel/{}", path(name)), bytes.to_vec())));
    }
    files.push(("system.json".into(), serde_json::to_vec_pretty(stack)?));
    let witnesses = [("bad", Some(&dossier.bad)), ("last-good", dossier.good.as_ref())];
    let witnesses =
        witnesses.into_iter().filter_map(|(name, witness)| Some((name, witness?))).collect_vec();
    files.extend(
        witnesses.iter().map(|(name, witness)| (format!("logs/{name}.log"), log(witness).into())),
    );
    let runs = witnesses.iter().map(|(_, witness)| &witness.0).collect_vec();
    files.push(("results.json".into(), serde_json::to_vec_pretty(&runs)?));
    Ok(files)
}

fn options(case: &Case, run: &Run) -> String {
    let build = &case.plan.build;
    let passes = build.passes().into_iter().map(|options| format!("build options: {options}\n"));
    let link = Some(&build.link_options)
        .filter(|it| !it.is_empty())
        .map(|it| format!("link options: {it}\n"));
    let env = run
        .stack
        .env
        .iter()
        .chain(&case.plan.env)
        .map(|(name, value)| format!("environment: {name}={value}\n"));
    passes.chain(link).chain(env).collect()
}

fn log(witness: &Witness) -> String {
    let (run, outcome) = (&witness.0, witness.outcome());
    let message = outcome.message.as_deref().unwrap_or_default();
    let head = format!(
        "driver {}, {}\n{} {message}\n",
        run.stack.driver(),
        run.started.to_rfc3339(),
        outcome.status
    );
    outcome.logs().fold(head, |all, (name, text)| format!("{all}\n---- {name}\n{text}\n"))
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
