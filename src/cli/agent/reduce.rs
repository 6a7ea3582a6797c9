//! `reduce`

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{drivers::Drivers, lockups::Lockups, progress, reporting};
use crate::{
    agent::{
        interrupt::Interrupted,
        investigating::{
            oclgrind,
            reduce::{self, Oracle, OutOfTime, ReduceListener, Reducer},
        },
        judging::capabilities,
        service::{CaseForm, Investigation, InvestigationRequest},
    },
    cli::{
        Exit, files,
        options::{self, Database},
        output, selection,
    },
    corpus,
    model::{Case, Plan},
    text,
};

#[derive(Args)]
pub struct Reduce {
    /// A failing case file, or the id of a built-in or recorded case
    #[arg(value_name = "FILE.cl")]
    file: PathBuf,
    /// A driver on which the case passes
    #[arg(long, value_name = "FILE")]
    reference_icd: PathBuf,
    /// The case file to write. It always holds the smallest case so far
    #[arg(long, value_name = "FILE.cl")]
    out: PathBuf,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = options::seconds)]
    budget: f64,
    /// Do not have Oclgrind watch for undefined behaviour; make only cautious cuts
    #[arg(long)]
    no_oclgrind: bool,
    /// Do not hand what is left to C-Vise
    #[arg(long)]
    no_cvise: bool,
    #[command(flatten)]
    lockups: Lockups,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    drivers: Drivers,
}

impl Reduce {
    pub fn run(self) -> Result<Exit> {
        let began = Instant::now();
        let case = selection::one(&self.file, &self.database)?;
        let is_the_input = files::is_same(&self.out, &self.file);
        ensure!(
            !is_the_input,
            "--out names the case itself, which would be lost"
        );
        let bad = self.drivers.find()?.into_iter().exactly_one();
        let bad = bad.map_err(|all| {
            anyhow!(
                "pick one device with --icd or --device: {}",
                all.format("; ")
            )
        })?;
        let mut other = Drivers::default();
        other.icd.push(self.reference_icd.clone());
        let reference = other.find()?.remove(0);
        let watcher = if self.no_oclgrind {
            None
        } else {
            oclgrind::find()?
        };
        let devices = Vec::from_iter([bad, reference].into_iter().chain(watcher));
        let daring = self.lockups.daring();
        let inquiry = InvestigationRequest {
            case: &case,
            devices: &devices,
            daring,
            timeout: self.drivers.timeout,
        };
        reporting::with_local_service(&self.database, |service| {
            service.investigate(&inquiry, |investigation| self.reduce(investigation, began))
        })
    }

    /// The investigation's devices are the bad one, the reference, and Oclgrind if it watches.
    fn reduce(&self, investigation: &Investigation, began: Instant) -> Result<Exit> {
        let (case, devices) = (investigation.inquiry.case, investigation.inquiry.devices);
        let bad = &devices[0];
        let session = |index| investigation.enter(index, CaseForm::Variant);
        let drivers = reduce::Drivers {
            bad: session(0)?,
            reference: session(1)?,
            oclgrind: devices.get(2).map(|_| session(2)).transpose()?,
        };
        let plan = capabilities::fit(&case.plan, bad)
            .map_err(|lack| anyhow!("{bad} skips the case: it {lack}"))?;
        let oracle = Oracle::new(drivers, &plan, bad.is_gpu())?;
        let failure = oracle.failure();
        let said = output::printable(&format!(
            "{bad}: {}",
            failure.message.as_deref().unwrap_or_default()
        ));
        output::note(format_args!("{} {said}", output::status(failure.status)));
        if !oracle.is_watched() && !plan.steps.is_empty() {
            output::note("Oclgrind is not watching this kernel, so only cautious cuts are made.");
        }

        let bar = progress::bar(0, "{elapsed:>4} {pos} tries, {prefix} left: {msg}");
        let mut saver = Saver {
            case,
            out: &self.out,
            bar,
            lines: 0,
        };
        saver.improved(&plan)?;
        let before = saver.lines;
        let mut reducer = Reducer::new(
            oracle,
            plan,
            &mut saver,
            began + Duration::from_secs_f64(self.budget),
        );
        let (smallest, stopped) = match reducer.shrink(!self.no_cvise) {
            Ok(()) => (reducer.confirmed(), ""),
            Err(error) if error.is::<OutOfTime>() => (
                reducer.confirmed(),
                " The time was up; --budget gives more.",
            ),
            Err(error) => (Err(error), " Interrupted; that is the smallest so far."),
        };
        let saved = smallest.and_then(|plan| saver.improved(&plan));
        saver.bar.finish_and_clear();
        saved.or_else(|error| {
            if error.is::<Interrupted>() {
                Ok(())
            } else {
                Err(error)
            }
        })?;
        let (after, out) = (text::count(saver.lines, "line"), self.out.display());
        output::note(format_args!(
            "From {before} to {after} of source in {:.0?}: {out}.{stopped}",
            began.elapsed()
        ));
        output::note(format_args!(
            "To report it: `clmatrix run {out}` on both drivers, then `clmatrix report {out}`."
        ));
        Ok(Exit::Done)
    }
}

struct Saver<'a> {
    case: &'a Case,
    out: &'a Path,
    bar: ProgressBar,
    lines: usize,
}

impl ReduceListener for Saver<'_> {
    fn tried(&mut self, stage: &str) {
        self.bar.inc(1);
        self.bar.set_message(stage.to_owned());
    }

    fn improved(&mut self, plan: &Plan) -> Result<()> {
        let text = corpus::write(plan, self.case.info()).map_err(|why| anyhow!(why))?;
        files::write_headers(&plan.build, self.out)?;
        files::write(self.out, |file| Ok(file.write_all(&text)?))?;
        let lines = reduce::lines(plan);
        if self.bar.is_hidden() && lines < self.lines {
            output::note(text::count(lines, "line"));
        }
        self.lines = lines;
        self.bar.set_prefix(text::count(lines, "line"));
        Ok(())
    }
}
