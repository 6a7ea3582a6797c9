//! Writes what a diagnosis has found. A driver's fault is reduced, stored and packed for its vendor.

use std::{
    path::{Path, PathBuf},
    slice,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::{
    agent::{
        diagnosing::{Finding, Suspect},
        drivers::Device,
        interrupt,
        investigating::{
            InvestigationRequest,
            reduce::{self, ReduceListener},
            reduction::{
                Reduction, ReductionEnd, ReductionReport, ReductionSettings, arrange_devices,
            },
        },
        running::{lockup_policy::LockupPolicy, runner::RunSettings},
        service::{RunListener, RunRecord, RunRequest, Service},
    },
    cli::{
        agent::case_writer::CaseWriter, files, output, report_warnings::warn_of_problems_with_files,
    },
    corpus,
    model::{CAPTURED_TAG, Case, CaseId, CaseInfo, CaseResult, Conclusion},
    report::{PrivateNames, ReportData, bundle},
    text,
};

/// Running the small case on each driver and writing the zip take about this long.
const TIME_FOR_REPORT: Duration = Duration::from_secs(8);
/// A fault may not show in every run. The report says in how many it did.
const MAX_RUNS_FOR_A_FAILURE: usize = 5;

#[derive(Default)]
pub struct WrittenFiles {
    pub case_file: Option<PathBuf>,
    pub report: Option<PathBuf>,
    /// The report is about this stored case.
    pub case: Option<CaseId>,
    /// These sentences say what could not be done.
    pub remarks: Vec<String>,
}

pub struct Handover<'a> {
    pub service: &'a Service,
    pub finding: &'a Finding,
    pub devices: &'a [Device],
    pub oclgrind: Option<usize>,
    pub lockup_policy: LockupPolicy,
    pub folder: &'a Path,
    pub deadline: Instant,
}

impl Handover<'_> {
    pub fn write_files(&self) -> Result<WrittenFiles> {
        let Some(suspect) = &self.finding.suspect else {
            return Ok(WrittenFiles::default());
        };
        let name = self.unused_name(suspect);
        let file_name = format!("{name}.cl");
        let captured_file = self
            .folder
            .join(format!("{name}-captured"))
            .join(&file_name);
        let info = self.case_info(suspect);
        files::write_case(&suspect.plan, &info, &captured_file)?;

        let mut written = WrittenFiles {
            case_file: Some(captured_file.clone()),
            ..WrittenFiles::default()
        };
        if self.finding.conclusion != Conclusion::Driver {
            return Ok(written);
        }

        let reduced_file = self.folder.join(file_name);
        let captured = corpus::load_file(&captured_file)?;
        match self.reduce(suspect, &captured, &reduced_file) {
            Ok(remarks) => {
                written.case_file = Some(reduced_file);
                written.remarks = remarks;
            }
            Err(error) => written
                .remarks
                .push(format!("The case was not reduced: {error:#}.")),
        }

        // After one Ctrl-C the report is still written. A second one ends that too.
        interrupt::resume();
        let case_file = written.case_file.as_ref().unwrap_or(&captured_file);
        let zip_file = self.folder.join(format!("{name}.zip"));
        let mut result = self.report(suspect, case_file, &zip_file);
        // A reduction that was cut short has not confirmed its case.
        if result.is_err() && *case_file != captured_file {
            result = self.report(suspect, &captured_file, &zip_file);
            written.case_file = Some(captured_file);
            written.remarks =
                vec!["The reduced case did not hold, so this is the whole launch.".to_owned()];
        }
        match result {
            Ok(case) => {
                written.case = Some(case);
                written.report = Some(zip_file);
            }
            Err(error) => written
                .remarks
                .push(format!("No report was written: {error:#}.")),
        }
        Ok(written)
    }

    /// The files of an earlier diagnosis stay.
    fn unused_name(&self, suspect: &Suspect) -> String {
        let kernel = suspect.kernel.as_deref().unwrap_or("build");
        let stem = kernel.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let is_unused = |name: &String| {
            let has_file = |ending: &&str| self.folder.join(format!("{name}{ending}")).exists();
            ![".cl", ".zip", "-captured"].iter().any(has_file)
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        names.find(is_unused).expect("the numbers do not end")
    }

    fn case_info(&self, suspect: &Suspect) -> CaseInfo {
        let title = match &suspect.kernel {
            Some(kernel) => {
                format!("The kernel {kernel} gives the results that other drivers give")
            }
            None => "The program builds".to_owned(),
        };
        CaseInfo {
            title,
            tags: vec![CAPTURED_TAG.to_owned()],
            ..CaseInfo::default()
        }
    }

    /// Returns remarks on the reduction.
    fn reduce(&self, suspect: &Suspect, case: &Case, path: &Path) -> Result<Vec<String>> {
        interrupt::check()?;
        let device = |index: usize| self.devices[index].clone();
        let reference = suspect.witnesses.first();
        let reference = reference.context("that takes a reference on which it passes")?;
        let devices = arrange_devices(
            device(suspect.device_index),
            device(*reference),
            self.oclgrind.map(device),
        );
        let request = InvestigationRequest {
            case,
            devices: &devices,
            lockup_policy: self.lockup_policy,
            timeout: None,
        };

        output::note("Reducing the case. Ctrl-C stops with the smallest so far.");
        let mut writer = CaseWriter::new(case, path);
        // Only a case that hangs has a timeout, and it takes two attempts to record that.
        let time_for_hangs = Duration::from_secs_f64(2.0 * case.plan.timeout.unwrap_or(0.0));
        let deadline = self.deadline - TIME_FOR_REPORT - time_for_hangs;
        let result = self.service.investigate(&request, |investigation| {
            let reduction = Reduction::prepare(investigation, deadline)?;
            writer.improved(&reduction.original)?;
            let settings = ReductionSettings {
                may_use_cvise: false,
            };
            reduction.run(&settings, &mut writer)
        });
        writer.bar.finish_and_clear();
        let ReductionReport { end, unchecked } = result?;

        let lines_before = reduce::count_source_lines(&case.plan);
        let lines_after = text::count(writer.line_count, "line");
        let remark = match end {
            ReductionEnd::Complete => "",
            ReductionEnd::OutOfTime => " The time was up; `clmatrix reduce` can go on.",
            ReductionEnd::Interrupted => " Interrupted; `clmatrix reduce` can go on.",
        };
        let mut remarks = vec![format!(
            "The case went from {lines_before} to {lines_after} of source.{remark}"
        )];
        remarks.extend(
            unchecked
                .iter()
                .map(|check| format!("Read the case before you send it: {check}.")),
        );
        Ok(remarks)
    }

    /// Stores the case's results on the driver and its witnesses, and writes the zip from those.
    fn report(&self, suspect: &Suspect, case_file: &Path, zip_file: &Path) -> Result<CaseId> {
        let mut case = corpus::load_file(case_file)?;
        let mut sentences = vec![
            "It comes from an application that was captured.".to_owned(),
            self.finding.reason.clone(),
        ];
        sentences.extend(self.finding.evidence.iter().cloned());
        sentences.extend(self.finding.describe_workaround());
        case.source.info.about = sentences.join("\n\n");

        let subject = &self.devices[suspect.device_index];
        let witnesses = suspect.witnesses.iter().map(|index| &self.devices[*index]);
        self.record(&case, &witnesses.cloned().collect_vec())?;
        for _ in 0..MAX_RUNS_FOR_A_FAILURE {
            let record = self.record(&case, slice::from_ref(subject))?;
            let mut results = record.device_runs.iter().flat_map(|run| &run.results);
            if results.any(|result| result.status.is_failure()) {
                break;
            }
        }

        let store = &self.service.store;
        let history = store.history()?;
        let stack = store.find_stack(&subject.stack)?;
        let column = stack.and_then(|stack| history.find_column(stack));
        let column = column.context("the result was not stored")?;
        let report = ReportData::gather(store, &history, column, case.id(), PrivateNames::Remove)?;
        warn_of_problems_with_files(&report);
        let zip = bundle::zip_case(&report, None)?;
        files::write(zip_file, |file| Ok(file.write_all(&zip)?))?;
        Ok(case.id().clone())
    }

    fn record<'run>(&self, case: &'run Case, devices: &'run [Device]) -> Result<RunRecord<'run>> {
        let request = RunRequest {
            devices,
            cases: slice::from_ref(case),
            lockup_policy: self.lockup_policy,
            settings: RunSettings::default(),
            only_if_changed: false,
            find_workarounds: false,
        };
        self.service.run(&request, &Silence)
    }
}

struct Silence;

impl RunListener for Silence {
    fn case_finished(&self, _: &Device, _: &CaseResult) -> Result<()> {
        Ok(())
    }
}
