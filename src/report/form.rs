//! `report.md`, laid out to answer a vendor's form. The layouts are in `templates/report/forms/`.

use askama::Template;
use itertools::Itertools;
use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use super::{ReportData, markdown as md};
use crate::{
    analysis::{
        ColumnCell,
        columns::condition_changes::settings_in_words,
        queries::fault_groups,
        vendors::{Family, Vendor},
    },
    model::{Case, Mismatch, Phase, Stack, Status},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Form {
    Intel,
    Amd,
    Nvidia,
    Mesa,
    Pocl,
    Plain,
}

impl Form {
    pub fn name(self) -> String {
        self.to_string()
            .parse()
            .map_or("Plain".into(), |vendor: Vendor| vendor.to_string())
    }

    pub fn of(family: Family) -> Self {
        match family {
            // Intel's form is that of its GPU driver.
            Family::IntelCpu | Family::IntelFpga => Self::Plain,
            _ => family.vendor().to_string().parse().unwrap_or(Self::Plain),
        }
    }
}

/// Each field is Markdown.
#[derive(Template)]
#[template(path = "report/forms/report.md", escape = "none")]
struct Answers<'a> {
    form: Form,
    dossier: &'a ReportData<'a>,
    stack: &'a Stack,
    case: Option<&'a Case>,
    heading: String,
    last_good: String,
    first_bad: String,
    fixed_in: String,
    rate: String,
}

/// In the form of the driver's vendor, unless another is asked for.
pub fn write_up(dossier: &ReportData, form: Option<Form>) -> askama::Result<String> {
    let ReportData {
        cell,
        column,
        fault,
        ..
    } = *dossier;
    let version = |point: &ColumnCell| {
        let sdk = point
            .column
            .own_sdk()
            .map(|sdk| format!(" with {}", md::text(&dossier.public(sdk))));
        format!(
            "{}{}",
            md::code(&dossier.public(point.column.stack.driver())),
            sdk.unwrap_or_default()
        )
    };
    let attempts = &dossier.bad.result().attempts;
    let failed = 1 + attempts
        .iter()
        .filter(|it| it.outcome.status.is_failure())
        .count();
    let answers = Answers {
        form: form.unwrap_or(Form::of(column.identity.family)),
        dossier,
        stack: &dossier.bad.0.stack,
        case: dossier.case.as_ref(),
        heading: md::text(&format!(
            "{}: {} on {}",
            dossier.id(),
            dossier.verdict(),
            dossier.public(&column.driver())
        )),
        last_good: fault
            .and_then(|it| it.last_good.as_ref())
            .map_or("none is known".into(), version),
        first_bad: fault.map_or(md::code(dossier.bad.0.stack.driver()), |it| {
            version(it.first_bad())
        }),
        fixed_in: fault
            .and_then(|it| it.fixed_in.as_ref())
            .map_or("no fix has been seen".into(), version),
        rate: format!(
            "{} of {} runs on this stack; in the last of them, {failed} of {} attempts",
            cell.failures,
            cell.failures + cell.passes,
            attempts.len() + 1
        ),
    };
    answers
        .render()
        .map(|text| text.trim_end().to_owned() + "\n")
}

/// The fault's history in one line of Markdown.
pub fn story(dossier: &ReportData) -> String {
    let story = dossier
        .fault
        .map(|fault| fault_groups::story(dossier.lineage, fault));
    md::text(&dossier.public(story.as_deref().unwrap_or("it fails only now and then")))
}

impl Answers<'_> {
    fn known(&self, fact: &Option<String>) -> String {
        fact.as_deref().map_or("not recorded".into(), md::text)
    }

    /// Prose that comes from the history, which still has its names and folders.
    fn public(&self, text: impl AsRef<str>) -> String {
        md::text(&self.dossier.public(text.as_ref()))
    }

    fn story(&self) -> String {
        story(self.dossier)
    }

    /// The harness that ran the case, unless it was this program or is not known.
    fn other_harness(&self) -> Option<&str> {
        self.dossier
            .bad
            .0
            .agent
            .as_deref()
            .filter(|agent| !agent.starts_with("clmatrix"))
    }

    fn options(&self) -> String {
        let passes = self.case.iter().flat_map(|case| case.plan.build.passes());
        passes
            .map(|options| {
                if options.is_empty() {
                    "none".into()
                } else {
                    md::code(&options)
                }
            })
            .join(", then ")
    }

    fn environment(&self) -> String {
        let all = self
            .stack
            .env
            .iter()
            .chain(self.case.iter().flat_map(|case| &case.plan.env));
        let variables = all.map(|(name, value)| format!("{name}={value}"));
        let settings = self.stack.conditions.iter().flat_map(settings_in_words);
        let listed = variables.chain(settings).map(|it| md::code(&it)).join(", ");
        if listed.is_empty() {
            "none".into()
        } else {
            listed
        }
    }

    fn difference(&self) -> Option<String> {
        Some(match self.dossier.bad.outcome().mismatch.as_ref()? {
            Mismatch::Values { first, .. } => {
                let rows = first.iter().map(|it| {
                    format!(
                        "| {} | {} | {} |",
                        it.index,
                        md::code(&it.expected),
                        md::code(&it.actual)
                    )
                });
                format!(
                    "| element | expected | actual |\n|---|---|---|\n{}",
                    rows.format("\n")
                )
            }
            Mismatch::Stdout { expected, actual } => {
                format!(
                    "Expected output:\n\n{}\n\nActual output:\n\n{}",
                    md::block("", expected, 20),
                    md::block("", actual, 20)
                )
            }
        })
    }

    fn kernel(&self) -> Option<String> {
        let build = &self.case?.plan.build;
        Some(md::block(
            "c",
            str::from_utf8(&build.source)
                .ok()
                .filter(|text| !text.contains('\0'))?,
            80,
        ))
    }
}
