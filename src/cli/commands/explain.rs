//! `clmatrix explain` finds the known faults that a log or the output of `clinfo` points to.

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use crate::{
    analysis::explain::{Answer, Knowledge, MatchGroup, Outlook},
    cli::{options::DatabaseFlags, output},
    import::{self, clinfo},
    model::Stack,
    text,
};

const MAX_CASES_LISTED: usize = 4;

const EXAMPLES: &str = "\
Examples:
    Ask whether an error is known:
        clmatrix explain build.log

    Ask what is broken on this machine's drivers, and which upgrade fixes it:
        clinfo | clmatrix explain";

/// Say whether a log shows a known fault, and which version fixes it
///
/// The text may be a build log, an error message, a backtrace, lines of the kernel's log, the output
/// of clinfo, or a whole post with any of those in it. It is compared with the reference results that
/// ship with clmatrix, and with your own results if you have any. It is not stored or sent anywhere.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct ExplainArgs {
    /// The files to read together, of at most 1 MiB each. `-` is stdin [default: -]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    database: DatabaseFlags,
    /// Leave out the reference results that ship with clmatrix
    #[arg(long)]
    no_reference: bool,
    /// Print one line of JSON for each known fault that matches, the likeliest first
    #[arg(long)]
    json: bool,
}

impl ExplainArgs {
    pub fn run(self) -> Result<()> {
        let texts = self.read_texts()?;
        let stacks: Vec<Stack> = texts
            .iter()
            .flat_map(|text| clinfo::parse_stacks(text))
            .collect();
        let text = texts.join("\n");
        ensure!(!text.trim().is_empty(), "there is no text to explain");
        if stacks.is_empty() && clinfo::is_short_list(&text) {
            output::warning(clinfo::SHORT_LIST_PROBLEM);
        }

        let sources = self.load_knowledge()?;
        let answer = Answer::new(&sources.iter().collect_vec(), &text, &stacks);
        if self.json {
            output::json_lines(answer.entries())?;
            for outlook in answer
                .outlooks
                .iter()
                .filter(|outlook| outlook.faults.is_empty())
            {
                output::note(output::printable(&format!(
                    "{}: {}",
                    outlook.name, outlook.basis
                )));
            }
            if answer.outlooks.is_empty() && answer.matches.is_empty() {
                output::note(describe_no_match(&answer));
            }
            return Ok(());
        }
        print_answer(&answer)
    }

    fn read_texts(&self) -> Result<Vec<String>> {
        if self.files.is_empty() {
            return Ok(vec![read_text(Path::new("-"))?]);
        }
        self.files.iter().map(|path| read_text(path)).collect()
    }

    fn load_knowledge(&self) -> Result<Vec<Knowledge>> {
        let mut sources = Vec::new();
        if let Some(store) = self.database.open_if_any()? {
            sources.push(store.knowledge(store.history()?.without_reference())?);
        }
        if !self.no_reference {
            sources.push(import::reference::knowledge()?);
        }
        ensure!(
            !sources.is_empty(),
            "without a database, --no-reference leaves nothing to look in"
        );
        Ok(sources)
    }
}

fn read_text(path: &Path) -> Result<String> {
    if path != "-" {
        let read = || import::read_pasted_text(File::open(path)?);
        return read().with_context(|| format!("cannot read {}", path.display()));
    }
    if io::stdin().is_terminal() {
        output::note("Paste the text, and end it with Ctrl-D (on Windows, with Ctrl-Z and Enter).");
    }
    import::read_pasted_text(io::stdin())
}

fn print_answer(answer: &Answer) -> Result<()> {
    let mut paragraphs = Vec::new();
    for (number, group) in (1..).zip(&answer.matches) {
        paragraphs.push(format!("{number}. {}", describe_match(answer, group)));
    }
    paragraphs.extend(answer.outlooks.iter().map(describe_outlook));
    if answer.matches.is_empty() {
        paragraphs.push(describe_no_match(answer));
    }
    Ok(output::line(output::printable(&paragraphs.join("\n\n")))?)
}

fn describe_no_match(answer: &Answer) -> String {
    let steps = answer.next_steps.iter().map(|step| format!("- {step}"));
    let heading = if answer.outlooks.is_empty() {
        "No known fault matches this text."
    } else {
        "No message in the text points to one of the known faults."
    };
    [heading.to_owned()].into_iter().chain(steps).join("\n")
}

fn describe_match(answer: &Answer, group: &MatchGroup) -> String {
    let first = group.first();
    let cases = group.faults.iter().map(|known| known.case()).collect_vec();
    let mut lines = vec![
        format!("{}: {}", first.lineage.name(), first.describe_versions()),
        group.why(),
    ];
    lines.extend(answer.doubt_about(group));

    lines.push(match cases.as_slice() {
        [case] => format!("Case: {case}. {}", first.info.title),
        _ => format!("Cases: {}", text::list_at_most(&cases, MAX_CASES_LISTED)),
    });
    if let Some(warning) = &first.driver_warning {
        lines.push(format!("The driver also said: {warning}"));
    }
    for workaround in group.workarounds() {
        lines.push(format!(
            "Tested workaround: {}",
            workaround.describe_change()
        ));
    }
    for found in group.reports() {
        lines.push(format!("Report behind {}: {}", found.case, found.report));
    }
    lines.join("\n   ")
}

fn describe_outlook(outlook: &Outlook) -> String {
    let mut parts = vec![format!("{}\n{}", outlook.name, outlook.basis)];
    if outlook.lineage.is_none() {
        return parts.remove(0);
    }
    for warning in outlook.driver_warnings() {
        parts[0] +=
            &format!("\nThe driver said this there, which may be the cause of some: {warning}");
    }
    parts[0] += &format!("\n{}.", text::count(outlook.faults.len(), "known fault"));

    let upgrades = outlook.upgrades.iter().map(|upgrade| {
        [
            upgrade.version.clone(),
            upgrade.fixed_count.to_string(),
            upgrade.broken_count.to_string(),
        ]
    });
    parts.extend(output::format_table(
        ["upgrade to", "fixes", "breaks"],
        upgrades,
    ));

    let faults = outlook.faults.iter().map(|expected| {
        let known = expected.known;
        let workarounds = known
            .workarounds
            .iter()
            .map(|workaround| workaround.describe_change());
        [
            known.case().to_string(),
            expected.seen_on.clone(),
            known.fixed_label().unwrap_or_else(|| "-".into()),
            workarounds.take(1).collect(),
        ]
    });
    parts.extend(output::format_table(
        ["case", "seen on", "fixed in", "workaround"],
        faults,
    ));
    parts.join("\n\n")
}
