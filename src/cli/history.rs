//! Commands that say what the recorded history means.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::json;

use super::{Exit, options::Scope, output};
use crate::{
    analysis::{
        Cell, Fault, History, Lineage, Regression, SlowdownEntry,
        advice::{self, Advice},
        compare::{self, Change},
        group::{self, Group},
        pick,
    },
    corpus::Only,
    model::CaseId,
};

#[derive(Subcommand)]
pub enum Command {
    /// List what broke, since which version, and whether the driver or the SDK did it
    Regressions(Regressions),
    /// Say what moving from one stack to another breaks and fixes
    Compare(Compare),
    /// Say which recorded versions are safe for the cases that you care about
    Advise(Advise),
    /// List the build and kernel times that grew severalfold across a version
    Slowdowns(Common),
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    scope: Scope,
    /// Only the cases whose id matches, as in 'printf/*'
    #[arg(long, value_name = "GLOB")]
    only: Vec<Only>,
    /// Only the cases with this tag
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Common {
    fn cares(&self, history: &History, case: &CaseId) -> bool {
        crate::corpus::is_picked(&self.only, &self.tag, case, |tag| history.has_tag(case, tag))
    }
}

#[derive(Args)]
pub struct Regressions {
    #[command(flatten)]
    common: Common,
    /// Also faults with no good version before them
    #[arg(long)]
    all: bool,
    /// Only those with no fix seen
    #[arg(long)]
    open: bool,
    /// Only those with no ticket, note or known mark
    #[arg(long)]
    untriaged: bool,
}

#[derive(Args)]
pub struct Compare {
    /// A driver's version or name, or the beginning of one; or @ and a number from `stacks`
    #[arg(value_name = "A")]
    from: String,
    /// The stack to move to, named likewise
    #[arg(value_name = "B")]
    to: String,
    /// Also the cases that fail on both, are flaky or cannot be compared
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Advise {
    #[command(flatten)]
    common: Common,
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Regressions(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Advise(command) => command.run(),
            Self::Slowdowns(common) => slowdowns(&common),
        }
        .map(|()| Exit::Done)
    }
}

impl Regressions {
    fn run(self) -> Result<()> {
        let (_, history) = self.common.scope.open()?;
        let wanted = |(_, fault): &(&Lineage, &Fault)| {
            (self.all || fault.is_regression())
                && (!self.open || fault.is_open())
                && (!self.untriaged || history.mark(fault).is_none())
                && self.common.cares(&history, fault.case())
        };
        let mut faults = history.faults().filter(wanted);
        if self.common.json {
            return Ok(faults.try_for_each(|(lineage, fault)| {
                output::json(&Regression::new(&history, lineage, fault))
            })?);
        }
        let groups = group::group(faults);
        if groups.is_empty() {
            output::note(if self.all {
                "No faults."
            } else {
                "No regressions. --all lists faults with no good version before them."
            });
        }
        Ok(groups
            .iter()
            .try_for_each(|group| output::line(output::printable(&entry(&history, group))))?)
    }
}

fn entry(history: &History, group: &Group) -> String {
    let (lineage, first) = (group.lineage, group.first());
    let notes = [
        (lineage.key.reference, "reference results"),
        (first.outdated, "an older revision"),
        (first.ordered_by_time(), "versions in the order first seen"),
    ];
    let notes = notes.iter().filter(|note| note.0).map(|note| format!(" [{}]", note.1)).join("");
    let state = if first.is_open() { "open " } else { "fixed" };
    let mut text =
        format!("{state}  {}: {}{notes}\n", lineage.name(), group::story(lineage, first));
    for fault in &group.faults {
        let mark = history.mark(fault).map(|mark| format!("  ({})", mark.summary(lineage, fault)));
        text +=
            &format!("       {:<5} {}{}\n", fault.status(), fault.case(), mark.unwrap_or_default());
    }
    let message = first.message().lines().next().map(|line| format!("             {line}\n"));
    text + &message.unwrap_or_default()
}

impl Compare {
    fn run(self) -> Result<()> {
        let (_, history) = self.common.scope.open()?;
        let (lineage, to) = pick::stack(history.columns().collect(), &self.to)?;
        let kin = lineage.columns.iter().map(|column| (lineage, column)).collect();
        let (_, from) = pick::stack(kin, &self.from)
            .or_else(|_| pick::stack(history.columns().collect(), &self.from))?;
        let wanted = |it: &Change| {
            (self.all || it.shift.is_change()) && self.common.cares(&history, it.case)
        };
        let changes = compare::compare(from, to).into_iter().filter(wanted).collect_vec();
        if self.common.json {
            return Ok(changes.iter().try_for_each(output::json)?);
        }
        let counts = changes
            .iter()
            .map(|it| it.shift)
            .dedup_with_count()
            .map(|(count, shift)| format!("{count} {shift}"))
            .join(", ");
        let counts = if counts.is_empty() { "no change" } else { &counts };
        output::note(output::printable(&format!(
            "From {} (@{}) to {} (@{}): {counts}",
            from.driver(),
            from.no,
            to.driver(),
            to.no
        )));
        let look = |cell: Option<&Cell>| cell.map_or("not run", Cell::look).to_owned();
        let rows = changes
            .iter()
            .map(|it| [it.shift.to_string(), it.case.to_string(), look(it.from), look(it.to)]);
        Ok(output::table(["change", "case", "before", "after"], rows)?)
    }
}

impl Advise {
    fn run(self) -> Result<()> {
        let (_, history) = self.common.scope.open()?;
        let cares = |case: &CaseId| self.common.cares(&history, case);
        ensure!(
            history.cases().into_iter().any(cares),
            "no recorded case matches; `clmatrix cases` lists the ids"
        );
        for lineage in &history.lineages {
            let advice = advice::advise(lineage, cares);
            if self.common.json {
                let mut lines = advice
                    .iter()
                    .map(|advice| json!(advice))
                    .update(|line| line["lineage"] = lineage.name().into());
                lines.try_for_each(|line| output::json(&line))?;
                continue;
            }
            let origin = if lineage.key.reference { " [reference results]" } else { "" };
            output::line(output::printable(&format!("{}{origin}", lineage.name())))?;
            let rows = advice.iter().map(
                |Advice { column, safety, passing, failing, untested, .. }| {
                    [
                        lineage.label(column),
                        safety.to_string(),
                        passing.to_string(),
                        untested.len().to_string(),
                        output::some_of(failing, 3),
                    ]
                },
            );
            output::table(["version", "advice", "pass", "untested", "failing"], rows)?;
            output::line("")?;
        }
        Ok(())
    }
}

fn slowdowns(common: &Common) -> Result<()> {
    let (_, history) = common.scope.open()?;
    let mut all =
        history.slowdowns().filter(|(_, it)| common.cares(&history, &it.after.cell().case));
    if common.json {
        return Ok(
            all.try_for_each(|(lineage, it)| output::json(&SlowdownEntry::new(lineage, it)))?
        );
    }
    let rows = all.map(|(lineage, it)| {
        let step =
            format!("{} to {}", lineage.label(&it.before.column), lineage.label(&it.after.column));
        let times = format!(
            "{:.3} s to {:.3} s ({:.1}x)",
            it.seconds_before,
            it.seconds_after,
            it.factor()
        );
        [it.after.cell().case.to_string(), lineage.name(), step, it.measure.to_string(), times]
    });
    Ok(output::table(["case", "device", "versions", "time of", "change"], rows)?)
}
