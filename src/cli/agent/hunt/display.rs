//! Shows a hunt on one device while it goes on, and hands its findings to the folder.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use parking_lot::Mutex;
use serde::Serialize;

use super::folder::HuntFolder;
use crate::{
    agent::{
        drivers::Device,
        hunting::{Finding, HuntListener, HuntRequest, Tally},
    },
    cli::{
        agent::{progress::progress_bar, wording::DeviceNames},
        output,
    },
    model::{CaseId, Plan, Status},
    text,
};

/// Without a terminal, the progress is printed this often.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
const MAX_SEEDS_LISTED: usize = 3;

pub struct HuntDisplay<'a> {
    device: &'a Device,
    folder: &'a HuntFolder<'a>,
    prints_json: bool,
    reduces: bool,
    bar: ProgressBar,
    last_logged: Mutex<Instant>,
}

#[derive(Serialize)]
struct FindingLine<'a> {
    case_file: &'a Path,
    status: Status,
    #[serde(flatten)]
    device: DeviceNames,
    seed: u64,
    message: &'a str,
    lines: usize,
    fully_reduced: bool,
    known: Option<&'a CaseId>,
    passes_on: Vec<&'a str>,
    also_fails_on: Vec<&'a str>,
}

impl<'a> HuntDisplay<'a> {
    pub fn start(request: &HuntRequest<'a>, folder: &'a HuntFolder, prints_json: bool) -> Self {
        let device = output::printable(&request.device.to_string());
        output::note(format_args!(
            "Hunting on {device}, from seed {}.",
            request.seed
        ));
        Self {
            device: request.device,
            folder,
            prints_json,
            reduces: request.reduces,
            bar: progress_bar("{elapsed:>4} {wide_msg}"),
            last_logged: Mutex::new(Instant::now()),
        }
    }

    pub fn finish(self, tally: &Tally) {
        self.bar.finish_and_clear();
        let device = output::printable(&self.device.to_string());
        output::note(format_args!("{device}: {}.", self.describe(tally)));
        if tally.skipped > 0 {
            let kernels = text::count(tally.skipped, "more kernel");
            output::note(format_args!(
                "  {kernels} needed something that the device lacks."
            ));
        }
        if tally.unconfirmed > 0 {
            let count = tally.unconfirmed;
            output::note(format_args!(
                "  {count} of the wrong ones did not fail again by themselves."
            ));
        }
        if !tally.unexamined_seeds.is_empty() {
            output::note(format_args!(
                "  {} of the wrong ones were not examined, and may show other faults. For one of \
                 them, give --kernels 1 and its --seed: {}.",
                tally.unexamined_seeds.len(),
                text::list_at_most(&tally.unexamined_seeds, MAX_SEEDS_LISTED)
            ));
        }
        if let Some(obstacle) = &tally.obstacle {
            output::warning(format_args!(
                "a worker has given up: {}",
                output::printable(obstacle)
            ));
        }
    }

    fn describe(&self, tally: &Tally) -> String {
        let kernels = text::count(tally.tried, "kernel");
        let findings = text::count(tally.findings, "distinct finding");
        match tally.wrong {
            0 => format!("{kernels}, none wrong"),
            wrong if !self.reduces => format!("{kernels}, {wrong} wrong"),
            wrong => format!(
                "{kernels}, {wrong} wrong, {findings}, {} of them known",
                tally.known
            ),
        }
    }

    fn print(&self, line: &FindingLine) -> Result<()> {
        if self.prints_json {
            return Ok(output::json(line)?);
        }
        let status = output::colored_status(line.status);
        let lines = text::count(line.lines, "line");
        let remark = if line.fully_reduced {
            ""
        } else {
            ", not fully reduced"
        };
        output::line(format_args!(
            "{status} {} ({lines}{remark})",
            line.case_file.display()
        ))?;

        let mut details = vec![line.message.to_owned()];
        if !line.passes_on.is_empty() {
            details.push(format!(
                "It passes on {}.",
                line.passes_on.join(", and on ")
            ));
        }
        if !line.also_fails_on.is_empty() {
            details.push(format!(
                "It also fails on {}.",
                line.also_fails_on.join(", and on ")
            ));
        }
        details.push(match line.known {
            Some(case) => format!("Likely known: {case} is built alike, and fails here in the same way."),
            None if !line.fully_reduced => format!(
                "From seed {}, and not compared with known cases. `clmatrix reduce` can go on with it.",
                line.seed
            ),
            None => format!("New, from seed {}.", line.seed),
        });
        for detail in details {
            output::line(format_args!("        {}", output::printable(&detail)))?;
        }
        Ok(())
    }
}

impl HuntListener for HuntDisplay<'_> {
    fn progress(&self, tally: &Tally) {
        self.bar.set_message(self.describe(tally));
        let mut last_logged = self.last_logged.lock();
        if self.bar.is_hidden() && last_logged.elapsed() >= LOG_INTERVAL {
            output::note(format_args!("So far: {}.", self.describe(tally)));
            *last_logged = Instant::now();
        }
    }

    fn before_launch(&self, plan: &Plan) -> Result<()> {
        self.folder.write_running_kernel(plan)
    }

    fn went_wrong(&self, seed: u64, plan: &Plan) -> Result<()> {
        self.folder.write_generated(seed, plan)
    }

    fn found(&self, finding: &Finding) -> Result<()> {
        let case_file = self.folder.write_finding(finding, self.device)?;
        if let Some(doubt) = &finding.doubt {
            let warning = format!(
                "{} fails, but the kernel may be at fault. {doubt}",
                case_file.display()
            );
            self.bar
                .suspend(|| output::warning(output::printable(&warning)));
            return Ok(());
        }

        let witnesses_where = |is_wanted: fn(Status) -> bool| {
            let wanted = finding
                .witnesses
                .iter()
                .filter(|witness| is_wanted(witness.status));
            wanted.map(|witness| witness.device.as_str()).collect_vec()
        };
        let line = FindingLine {
            case_file: &case_file,
            status: finding.outcome.status,
            device: DeviceNames::of(&self.device.stack),
            seed: finding.seed,
            message: finding.outcome.message.as_deref().unwrap_or_default(),
            lines: finding.line_count,
            fully_reduced: finding.is_fully_reduced,
            known: finding.known_case.as_ref(),
            passes_on: witnesses_where(|status| status == Status::Pass),
            also_fails_on: witnesses_where(Status::is_failure),
        };
        self.bar.suspend(|| self.print(&line))
    }
}
