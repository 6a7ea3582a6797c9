//! `check`

use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use super::{drivers::Drivers, lockups::Lockups, reporting};
use crate::{
    agent::{
        investigating::{
            blame::{self, Conclusion, Trial},
            oclgrind,
        },
        service::InvestigationRequest,
    },
    analysis::{logs::diagnostic::Diagnostic, vendors::Family},
    cli::{Exit, options::Database, output, selection},
    model::{Bytes, Case, CaseSource},
};

#[derive(Args)]
pub struct Check {
    /// A kernel or a case file, or the id of a built-in or recorded case
    #[arg(value_name = "FILE.cl")]
    file: PathBuf,
    /// Added to the case's build options, as in '-DK=12'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    options: Option<String>,
    /// Do not look for undefined behaviour with Oclgrind, even where it is installed
    #[arg(long)]
    no_oclgrind: bool,
    /// Print the conclusion as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lockups: Lockups,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    drivers: Drivers,
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let options = self.options.as_deref().unwrap_or_default();
        let case = selection::one_with_options(&self.file, &self.database, options)?;
        let mut devices = self.drivers.find()?;
        if !self.no_oclgrind && !devices.iter().any(|device| device.is_oclgrind()) {
            devices.extend(oclgrind::find()?);
        }
        let tell = |Trial {
                        device, outcome, ..
                    }: &Trial| {
            let message = outcome
                .message
                .as_ref()
                .map(|it| format!("\n        {it}"))
                .unwrap_or_default();
            output::note(format_args!(
                "{} {}",
                output::status(outcome.status),
                output::printable(&format!("{device}{message}"))
            ));
        };
        let daring = self.lockups.daring();
        let inquiry = InvestigationRequest {
            case: &case,
            devices: &devices,
            daring,
            timeout: self.drivers.timeout,
        };
        let (trials, conclusion) = reporting::with_local_service(&self.database, |service| {
            service.investigate(&inquiry, |investigation| {
                blame::examine(investigation, tell)
            })
        })?;
        if let Some(caveat) = caveat(&case, &trials) {
            output::note(caveat);
        }
        if self.json {
            let trials = trials.iter().map(|it| json!({ "device": it.device, "status": it.outcome.status, "message": it.outcome.message }));
            let mut line = json!(conclusion);
            line["trials"] = trials.collect();
            output::json(&line)?;
        } else {
            output::note("");
            output::line(output::printable(&in_words(&case, &conclusion)))?;
        }
        Ok(Exit::Done)
    }
}

/// What the trials could not have shown.
fn caveat(case: &Case, trials: &[Trial]) -> Option<&'static str> {
    let mut verdicts = trials
        .iter()
        .filter(|trial| trial.outcome.status.is_verdict())
        .peekable();
    verdicts.peek()?;
    if case.plan.only_builds() {
        Some("It was only built. `clmatrix new` adds launches, so that it is run too.")
    } else if !case.plan.compares() {
        Some("It expects no values or output, so wrong ones would go unnoticed.")
    } else if !verdicts.any(|trial| trial.family == Family::Oclgrind) {
        Some("Nothing watched for undefined behaviour; that takes a verdict from Oclgrind.")
    } else {
        None
    }
}

fn in_words(case: &Case, conclusion: &Conclusion) -> String {
    match conclusion {
        Conclusion::InvalidKernel { by, problems } => {
            let places = problems.iter().map(|problem| place(case, problem));
            format!(
                "Your kernel is invalid, according to {by}:{}",
                places.collect::<String>()
            )
        }
        Conclusion::OddOneOut { drivers } => {
            format!("This driver is the odd one out: {}", drivers.join("; "))
        }
        Conclusion::NoFault => "No fault: it passes on every driver that can run it.".into(),
        Conclusion::Undecided { why } => format!("Undecided: {why}."),
    }
}

fn place(
    case: &Case,
    Diagnostic {
        file,
        line,
        message,
    }: &Diagnostic,
) -> String {
    let (source, name) = (&case.source, file.as_ref().unwrap_or(&case.source.file));
    let Some(line) = line else {
        return format!("\n  {name}: {message}");
    };
    let text = match file {
        Some(file) => header_named(source, file),
        None => Some(&source.text),
    };
    let text = text
        .map(|text| crate::opencl_c::source::plain(text))
        .unwrap_or_default();
    let quoted = text
        .lines()
        .nth(line.saturating_sub(1))
        .map(|it| format!("\n      {}", it.trim().as_bstr()));
    format!("\n  {name}:{line}: {message}{}", quoted.unwrap_or_default())
}

/// A compiler's path leads into a temporary folder, so only a header's own name is known.
fn header_named<'a>(source: &'a CaseSource, name: &str) -> Option<&'a Bytes> {
    let named = source
        .files
        .iter()
        .filter(|(path, _)| path.rsplit('/').next() == Some(name));
    named.map(|(_, text)| text).exactly_one().ok()
}
