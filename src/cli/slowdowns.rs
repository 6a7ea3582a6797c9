//! `slowdowns`

use anyhow::Result;

use super::{output, scope::Interest};
use crate::analysis::SlowdownEntry;

pub fn run(interest: &Interest) -> Result<()> {
    let (_, history) = interest.scope.open()?;
    let mut all = history
        .slowdowns()
        .filter(|(_, it)| interest.cares(&history, &it.after.cell().case));
    if interest.json {
        return Ok(
            all.try_for_each(|(lineage, it)| output::json(&SlowdownEntry::new(lineage, it)))?
        );
    }
    let rows = all.map(|(lineage, it)| {
        let step = format!(
            "{} to {}",
            lineage.label(&it.before.column),
            lineage.label(&it.after.column)
        );
        let times = format!(
            "{:.3} s to {:.3} s ({:.1}x)",
            it.seconds_before,
            it.seconds_after,
            it.factor()
        );
        [
            it.after.cell().case.to_string(),
            lineage.name(),
            step,
            it.measure.to_string(),
            times,
        ]
    });
    Ok(output::table(
        ["case", "device", "versions", "time of", "change"],
        rows,
    )?)
}
