//! `clmatrix compare` lists the cases that differ between two stacks.

use anyhow::Result;
use clap::Args;
use itertools::Itertools;

use crate::{
    analysis::{
        Cell, ComparisonEntry, History, Lineage, LineageColumn, StackStep,
        queries::{
            compare::{Change, ChangeKind, Comparison},
            stack_lookup,
        },
    },
    cli::{
        output,
        scope::{CaseFilterFlags, ScopeFlags},
    },
};

const EXAMPLES: &str = "\
Examples:
    See what an upgrade from PoCL 6.0 to 7.1 does:
        clmatrix compare 6.0 7.1 --device pocl

    Compare any two stacks by their numbers:
        clmatrix compare @3 @8 --all";

/// Say what moving from one stack to another breaks and fixes
///
/// A stack is a device with its driver, SDK and operating system. Name one by its driver's version or
/// name, by the beginning of either, or as @NUMBER. `clmatrix stacks` lists them.
#[derive(Args)]
#[command(after_long_help = EXAMPLES)]
pub struct CompareArgs {
    /// The stack to move from
    #[arg(value_name = "A")]
    from: String,
    /// The stack to move to
    #[arg(value_name = "B")]
    to: String,
    /// Also list the cases that fail on both stacks, are flaky or cannot be compared
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    case_filter: CaseFilterFlags,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl CompareArgs {
    pub fn run(self) -> Result<()> {
        let store = self.scope.open_store()?;
        let history = self.scope.history(&store)?;
        let [from, to] = self.find_stacks(&history)?;
        let lineages = [from.lineage, to.lineage];
        self.case_filter.check_matches(&history, &lineages)?;
        let cases = self.case_filter.asked_cases(&history, &lineages).cases;
        let comparison = Comparison::new(from, to, &cases);

        let is_listed = |change: &&Change| self.all || change.kind.is_change();
        let (listed, left_out): (Vec<_>, Vec<_>) = comparison.changes.iter().partition(is_listed);
        if self.json {
            let entry = |change| ComparisonEntry::new(&history, comparison.step(), change);
            output::json_lines(listed.into_iter().map(entry))?;
            print_undecided(left_out);
        } else {
            print_summary(&comparison, &listed);
            print_undecided(left_out);
            let rows = listed
                .iter()
                .map(|change| table_row(&history, &comparison, change));
            output::table(["change", "case", "before", "after"], rows)?;
        }
        Ok(())
    }

    /// Looks for the first stack in the lineage of the second, and only then among all stacks.
    fn find_stacks<'a>(&self, history: &'a History) -> Result<[LineageColumn<'a>; 2]> {
        let all_stacks = history.lineage_columns().collect_vec();
        let to = stack_lookup::find(&all_stacks, &self.to)?;

        let mut same_lineage = all_stacks.clone();
        same_lineage.retain(|stack| stack.lineage.no() == to.lineage.no());
        let is_on_its_platform = |stack: &LineageColumn| stack.column.same_platform(to.column);
        let from = stack_lookup::find_preferring(&same_lineage, &self.from, is_on_its_platform)
            .or_else(|_| stack_lookup::find(&all_stacks, &self.from))?;
        Ok([from, to])
    }
}

fn print_summary(comparison: &Comparison, changes: &[&Change]) {
    let StackStep { from, to } = comparison.step();
    let names = comparison.names();
    let counts = if changes.is_empty() && comparison.compared_count == 0 {
        "no case has a verdict on both".to_owned()
    } else {
        count_by_kind(changes)
    };
    let summary = format!(
        "From {} (@{}) to {} (@{}): {counts}",
        names.of(from),
        from.no,
        names.of(to),
        to.no,
    );
    output::note(output::printable(&summary));

    if let Some(changed_conditions) = from.describe_conditions_to_blame(to) {
        let remark = format!("The conditions differ: {changed_conditions}");
        output::note(output::printable(&remark));
    }

    let lineage = comparison.to.lineage;
    let beside = lineage
        .columns
        .iter()
        .filter(|other| other.same_driver(to) && !other.same_platform(to));
    for other in beside {
        let label = lineage.column_label(other);
        let remark = format!(
            "That driver has also run as {label}, which may differ. Name it as @{}.",
            other.no
        );
        output::note(output::printable(&remark));
    }
}

/// Without this, a comparison that could judge nothing would read as an all-clear.
fn print_undecided(mut left_out: Vec<&Change>) {
    left_out.retain(|change| matches!(change.kind, ChangeKind::Flaky | ChangeKind::NotComparable));
    if !left_out.is_empty() {
        let counts = count_by_kind(&left_out);
        output::note(format_args!("Undecided: {counts}. --all lists them."));
    }
}

/// Counts changes that are sorted by kind, as in `2 broke, 5 fixed`.
fn count_by_kind(changes: &[&Change]) -> String {
    if changes.is_empty() {
        return "no change".to_owned();
    }
    let counts = changes.iter().map(|change| change.kind).dedup_with_count();
    counts
        .map(|(count, kind)| format!("{count} {kind}"))
        .join(", ")
}

fn table_row(history: &History, comparison: &Comparison, change: &Change) -> [String; 4] {
    let mut case = change.case.to_string();
    if history.is_weakness(change.case) {
        case += " (weakness)";
    }
    [
        change.kind.to_string(),
        case,
        status(comparison.from.lineage, change.from),
        status(comparison.to.lineage, change.to),
    ]
}

fn status(lineage: &Lineage, cell: Option<&Cell>) -> String {
    match cell {
        Some(cell) if lineage.is_outdated(cell) => {
            format!("{} (older revision)", cell.status_word())
        }
        Some(cell) => cell.status_word().to_owned(),
        None => "not run".to_owned(),
    }
}
