//! Writes `report.md`, the text that answers a vendor's bug form.
//!
//! `templates/report/forms/report.md` defines the sections, and each form's template arranges them.

use askama::Template;
use itertools::Itertools;

use super::{captured::captured_contents, form::VendorForm, markdown, report_data::ReportData};
use crate::{
    analysis::{
        Cause, ColumnCell, NewestVerdict,
        columns::condition_changes::describe_settings,
        queries::{blame_caveats::BlameCaveat, fault_description},
    },
    model::{Case, Difference, Mismatch, Outcome, Phase, Stack, Status, plan::Program},
};

// The report shows the first lines of long texts. The bundle has them whole.
const MAX_OUTPUT_LINES: usize = 20;
const MAX_LOG_LINES: usize = 30;
const MAX_KERNEL_LINES: usize = 80;

/// Writes the report in the given form, or else in that of the driver's vendor.
pub fn render_report(report: &ReportData, form: Option<VendorForm>) -> askama::Result<String> {
    let template = ReportTemplate {
        form: form.unwrap_or(VendorForm::for_family(report.column.parsed_stack.family)),
        report,
        stack: report.stack(),
        outcome: report.failure.outcome(),
        case: report.case.as_ref(),
        blame_caveat: report.blame_caveat(),
        captured_contents: captured_contents(report),
    };
    let text = template.render()?;
    Ok(format!("{}\n", text.trim_end()))
}

/// Returns the fault's history in one line of Markdown.
pub fn fault_summary(report: &ReportData) -> String {
    let summary = match report.fault {
        Some(fault) => fault_description::describe_fault(report.lineage, fault),
        None => "it fails only now and then".to_owned(),
    };
    markdown::text(&report.scrub(&summary))
}

#[derive(Template)]
#[template(path = "report/forms/report.md", escape = "none")]
struct ReportTemplate<'a> {
    form: VendorForm,
    report: &'a ReportData<'a>,
    stack: &'a Stack,
    outcome: &'a Outcome,
    case: Option<&'a Case>,
    blame_caveat: Option<BlameCaveat>,
    captured_contents: Option<String>,
}

/// The templates call these methods. Each `String` that they return is Markdown.
impl ReportTemplate<'_> {
    fn heading(&self) -> String {
        let report = self.report;
        let driver = report.scrub(&report.column.driver_label());
        let heading = format!("{}: {} on {driver}", report.case_id(), report.verdict());
        markdown::text(&heading)
    }

    fn last_good(&self) -> String {
        match self.report.fault.and_then(|fault| fault.last_good.as_ref()) {
            Some(last_good) => self.driver_and_sdk(last_good),
            None => "none is known".into(),
        }
    }

    fn first_bad(&self) -> String {
        match self.report.fault {
            Some(fault) => self.driver_and_sdk(fault.first_bad()),
            None => markdown::code(self.stack.driver()),
        }
    }

    fn fixed_in(&self) -> String {
        match self.report.fault.and_then(|fault| fault.fixed_in.as_ref()) {
            Some(fixed_in) => self.driver_and_sdk(fixed_in),
            None => "no fix has been seen".into(),
        }
    }

    fn driver_and_sdk(&self, cell: &ColumnCell) -> String {
        let driver = self.scrubbed_code(cell.column.stack.driver());
        let mut text = match cell.column.separate_sdk() {
            Some(sdk) => format!("{driver} with {}", self.scrubbed_text(sdk)),
            None => driver,
        };

        // The versions alone may be the same on both sides of the fault.
        let fault = self.report.fault;
        let causes = fault.map(|fault| [fault.broken_by(), fault.fixed_by()].concat());
        if causes.is_some_and(|causes| causes.contains(&Cause::Os)) {
            text += &format!(" on {}", self.scrubbed_text(cell.column.os_description()));
        }
        if let Some(conditions) = self.report.lineage.conditions_label(&cell.column) {
            text += &format!(" ({})", self.scrubbed_text(conditions));
        }
        text
    }

    fn fault_summary(&self) -> String {
        fault_summary(self.report)
    }

    fn failure_rate(&self) -> String {
        let cell = self.report.cell;
        let failed_runs = cell.failures;
        let runs = cell.failures + cell.passes;

        // The reported failure is an attempt too, but is not in this list.
        let other_attempts = &self.report.failure.result().attempts;
        let other_failures = other_attempts
            .iter()
            .filter(|attempt| attempt.outcome.status.is_failure());
        let failed_attempts = 1 + other_failures.count();
        let attempts = 1 + other_attempts.len();

        let last_failed_run = cell.last_failure.map(|failure| failure.run);
        let which = if last_failed_run == Some(self.report.failure.run_no) {
            "the last of them"
        } else {
            "this one"
        };
        format!(
            "{failed_runs} of {runs} runs on this stack; \
             in {which}, {failed_attempts} of {attempts} attempts"
        )
    }

    fn or_not_recorded(&self, fact: &Option<String>) -> String {
        match fact {
            Some(fact) => markdown::text(fact),
            None => "not recorded".into(),
        }
    }

    /// Scrubs prose that comes from the history, which still has its private names and folders.
    fn scrubbed_text(&self, text: impl AsRef<str>) -> String {
        markdown::text(&self.report.scrub(text.as_ref()))
    }

    fn scrubbed_code(&self, code: impl AsRef<str>) -> String {
        markdown::code(&self.report.scrub(code.as_ref()))
    }

    /// Returns the tool that ran the case, unless it was clmatrix or is not known.
    fn other_tool(&self) -> Option<&str> {
        let agent = self.report.failure.run.agent.as_deref();
        agent.filter(|agent| !agent.starts_with("clmatrix"))
    }

    fn build_options(&self) -> String {
        let describe_pass = |options: String| {
            if options.is_empty() {
                "none".into()
            } else {
                markdown::code(&options)
            }
        };
        let passes = self
            .case
            .iter()
            .flat_map(|case| case.plan.build.options_of_each_pass());
        passes.map(describe_pass).join(", then ")
    }

    fn environment(&self) -> String {
        let case_env = self.case.iter().flat_map(|case| &case.plan.env);
        let variables = self.stack.env.iter().chain(case_env);
        let mut settings = variables
            .map(|(name, value)| format!("{name}={value}"))
            .collect_vec();
        if let Some(conditions) = &self.stack.conditions {
            settings.extend(describe_settings(conditions));
        }

        if settings.is_empty() {
            return "none".into();
        }
        settings
            .iter()
            .map(|setting| markdown::code(setting))
            .join(", ")
    }

    fn expected_and_actual(&self) -> Option<String> {
        let comparison = match self.outcome.mismatch.as_ref()? {
            Mismatch::Values { first, .. } => table_of_differences(first),
            Mismatch::Stdout { expected, actual } => {
                let expected = markdown::block("", expected, MAX_OUTPUT_LINES);
                let actual = markdown::block("", actual, MAX_OUTPUT_LINES);
                format!("Expected output:\n\n{expected}\n\nActual output:\n\n{actual}")
            }
        };
        Some(comparison)
    }

    /// Returns `None` for a source that is not text, such as a SPIR-V module.
    fn command_block(&self) -> Option<String> {
        let words = self.case?.plan.command_line()?.words.iter();
        // Only a word with a zero byte cannot be quoted, and no command has one.
        let command = shlex::try_join(words.map(String::as_str)).ok()?;
        Some(markdown::block("sh", &command, MAX_KERNEL_LINES))
    }

    fn is_c_program(&self) -> bool {
        let application = self.case.and_then(|case| case.plan.application.as_ref());
        application.is_some_and(|application| application.program == Program::C)
    }

    fn kernel_block(&self) -> Option<String> {
        let source = str::from_utf8(&self.case?.plan.build.source).ok()?;
        if source.contains('\0') {
            return None;
        }
        Some(markdown::block("c", source, MAX_KERNEL_LINES))
    }

    fn log_block(&self, log: &str) -> String {
        markdown::block("", log, MAX_LOG_LINES)
    }
}

fn table_of_differences(differences: &[Difference]) -> String {
    let row = |difference: &Difference| {
        let expected = markdown::code(&difference.expected);
        let actual = markdown::code(&difference.actual);
        format!("| {} | {expected} | {actual} |", difference.index)
    };
    let rows = differences.iter().map(row).join("\n");
    format!("| element | expected | actual |\n|---|---|---|\n{rows}")
}
