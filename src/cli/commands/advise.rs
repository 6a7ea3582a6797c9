//! `clmatrix advise` says which versions are safe.

use anyhow::Result;
use clap::Args;
use itertools::Itertools;
use serde_json::json;

use crate::{
    analysis::{
        Column, Lineage, LineageColumn,
        queries::{
            advice::{self, Advice},
            stack_lookup,
        },
    },
    cli::{
        output,
        scope::{CaseFilterFlags, ScopeFlags},
    },
    text,
};

const MAX_FAILING_CASES_LISTED: usize = 3;

const EXAMPLES: &str = "\
Examples:
    Find the versions of PoCL on which printf works:
        clmatrix advise --device pocl --only 'printf/*'";

/// Say what moving to each recorded version breaks and fixes, and which versions are safe
///
/// Select the cases that stand for your own kernels with --only or --tag. A version is `safe` if they
/// all pass on it, `unsafe` if one fails, and `unproven` if none fails but some have no verdict there.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct AdviseArgs {
    /// Count what breaks and is fixed from this version, or from this stack as @NUMBER
    ///
    /// The default is the stack that ran last. If that has the newest driver, it is the driver before.
    #[arg(long, value_name = "VERSION")]
    from: Option<String>,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    case_filter: CaseFilterFlags,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl AdviseArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let starting_points = match &self.from {
            Some(version) => {
                let stacks = history.lineage_columns().collect_vec();
                vec![stack_lookup::find(&stacks, version)?]
            }
            None => {
                let lineages = history.lineages.iter();
                lineages
                    .map(|lineage| lineage.stack(advice::starting_point(lineage)))
                    .collect()
            }
        };
        let lineages = starting_points
            .iter()
            .map(|from| from.lineage)
            .collect_vec();
        self.case_filter.check_matches(&history, &lineages)?;

        for LineageColumn { lineage, column } in starting_points {
            let cases = self.case_filter.asked_cases(&history, &[lineage]).cases;
            let versions = advice::advise(lineage, column, &cases);
            if self.json {
                print_json(lineage, &versions)?;
            } else {
                print_table(lineage, column, &versions)?;
            }
        }
        Ok(())
    }
}

fn print_json(lineage: &Lineage, versions: &[Advice]) -> Result<()> {
    for version in versions {
        let mut entry = json!(version);
        entry["lineage"] = lineage.name().into();
        output::json(&entry)?;
    }
    Ok(())
}

fn print_table(lineage: &Lineage, from: &Column, versions: &[Advice]) -> Result<()> {
    let title = format!(
        "{}, moving from {}",
        lineage.marked_name(),
        lineage.column_label(from)
    );
    output::line(output::printable(&title))?;

    let rows = versions.iter().map(|version| {
        let [breaks, fixes] = [&version.breaks, &version.fixes].map(|cases| {
            if version.stack == from.no || version.compared_count == 0 {
                "-".to_owned()
            } else {
                cases.len().to_string()
            }
        });
        // What the move breaks matters more than what has always failed.
        let failing = version.breaks.iter().chain(&version.failing).unique();
        [
            lineage.column_label(version.column),
            breaks,
            fixes,
            version.safety.to_string(),
            version.passing.to_string(),
            version.untested.len().to_string(),
            text::list_at_most(&failing.collect_vec(), MAX_FAILING_CASES_LISTED),
        ]
    });
    let headings = [
        "version", "breaks", "fixes", "advice", "pass", "untested", "failing",
    ];
    output::table(headings, rows)?;
    Ok(output::line("")?)
}
