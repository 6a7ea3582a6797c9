//! Makes a run of another tool's results, with what the user tells where the file is silent.

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use itertools::Itertools;
use uuid::Uuid;

use super::clinfo;
use crate::model::{CaseResult, Outcome, Run, Stack, Status};

/// Other tools do not say when a test was edited.
const REVISION: &str = "imported";
/// So many failures without one pass are a broken set-up, and not so many faults.
const HOPELESS: usize = 20;
/// The message of each failure in such a run.
pub const BROKEN_SET_UP: &str = "no test of this run passed, so the set-up was likely broken";

/// What a results file says.
#[derive(Default)]
pub struct ToolResults {
    pub tool: &'static str,
    pub outcomes: Vec<(String, Outcome)>,
    /// Whether the tool writes just these outcomes when it cannot start.
    pub may_not_have_started: bool,
    pub clinfo: Option<String>,
    /// The devices that the tests say they ran on, each with its platform.
    pub ran_on: Vec<(String, String)>,
    pub machine: Option<String>,
    pub os: Option<String>,
    pub kernel: Option<String>,
    pub started: Option<DateTime<Utc>>,
}

/// What the user says. It goes before what the file says.
#[derive(Default)]
pub struct ImportOverrides {
    pub clinfo: Option<String>,
    /// Picks among the devices of `clinfo`.
    pub device: Option<String>,
    /// An empty field overrides nothing.
    pub stack: Stack,
    pub machine: Option<String>,
    pub started: Option<DateTime<Utc>>,
    /// The set-up was sound, so failures count even if no test passed.
    pub trust_failures: bool,
}

/// Whether the run was made of another tool's results.
pub fn is_foreign(run: &Run) -> bool {
    run.results
        .first()
        .is_some_and(|result| result.revision.as_str() == REVISION)
}

impl ToolResults {
    /// The same file with the same stack gets the same id, so importing it again changes nothing.
    pub fn into_run(mut self, json: &str, overrides: &ImportOverrides) -> Result<Run> {
        let stack = self.stack(overrides)?;
        let machine = overrides.machine.clone().or(self.machine.take());
        let machine = machine.unwrap_or_else(|| "imported".into());
        let started = overrides.started.or(self.started);
        let content: serde_json::Value = serde_json::from_str(json)?;
        let mut identity = serde_json::to_vec(&(content, &stack, &machine, started))?;
        if self.looks_like_a_broken_set_up() {
            if overrides.trust_failures {
                // Results are never rewritten, so the other reading of the file is another run.
                identity.extend(b"trusted");
            } else {
                self.block_failures();
            }
        }
        let id = Uuid::new_v5(&Uuid::NAMESPACE_OID, &identity);
        let result = |(name, outcome)| {
            CaseResult::new(
                format!("{}/{name}", self.tool).into(),
                REVISION.into(),
                outcome,
            )
        };
        Ok(Run {
            results: self.outcomes.into_iter().map(result).collect(),
            agent: Some(self.tool.into()),
            ..Run::new(
                id.to_string().into(),
                machine,
                started.unwrap_or(super::UNDATED),
                stack,
            )
        })
    }

    fn looks_like_a_broken_set_up(&self) -> bool {
        let statuses = || self.outcomes.iter().map(|(_, outcome)| outcome.status);
        let failures = statuses().filter(|status| status.is_failure()).count();
        self.may_not_have_started || (failures >= HOPELESS && !statuses().contains(&Status::Pass))
    }

    fn block_failures(&mut self) {
        for (_, outcome) in &mut self.outcomes {
            if outcome.status.is_failure() {
                outcome.status = Status::Blocked;
                outcome.message = Some(BROKEN_SET_UP.into());
            }
        }
    }

    fn stack(&self, overrides: &ImportOverrides) -> Result<Stack> {
        if self.ran_on.len() > 1 {
            let names = self
                .ran_on
                .iter()
                .map(|(platform, device)| format!("{device} ({platform})"))
                .join(", ");
            bail!(
                "the tests ran on several devices, whose outcomes are merged: {names}. Run one device at a time"
            );
        }
        let mut listed = overrides
            .clinfo
            .as_ref()
            .or(self.clinfo.as_ref())
            .map(|it| clinfo::stacks(it))
            .unwrap_or_default();
        if overrides.clinfo.is_some() && listed.is_empty() {
            bail!("the file of --clinfo lists no device");
        }
        let name = |stack: &Stack| {
            format!(
                "{} ({} {})",
                stack.device_name, stack.platform_name, stack.driver_version
            )
        };
        let all = listed.iter().map(name).join(", ");
        match (&overrides.device, self.ran_on.first()) {
            (Some(text), _) => {
                listed.retain(|stack| name(stack).to_lowercase().contains(&text.to_lowercase()))
            }
            (None, Some(ran)) if listed.len() > 1 => {
                listed.retain(|it| (&it.platform_name, &it.device_name) == (&ran.0, &ran.1))
            }
            _ => {}
        }
        let found = match listed.into_iter().dedup().at_most_one() {
            Ok(found) if found.is_some() || all.is_empty() => found.unwrap_or_default(),
            _ => bail!("pick one of clinfo's devices with --device: {all}"),
        };

        let either = |overrides: &String, found: String| {
            if overrides.is_empty() {
                found
            } else {
                overrides.clone()
            }
        };
        let given = &overrides.stack;
        let stack = Stack {
            platform_name: either(&given.platform_name, found.platform_name),
            platform_version: either(&given.platform_version, found.platform_version),
            device_name: either(&given.device_name, found.device_name),
            device_version: either(&given.device_version, found.device_version),
            driver_version: either(&given.driver_version, found.driver_version),
            os: either(
                &given.os,
                self.os.clone().unwrap_or_else(|| "unknown".into()),
            ),
            kernel: self.kernel.clone(),
            device_kind: found.device_kind,
            ..given.clone()
        };
        if [
            &stack.platform_name,
            &stack.device_name,
            &stack.driver_version,
        ]
        .iter()
        .any(|it| it.is_empty())
        {
            bail!(
                "the file does not name its device and driver. Give `clinfo`'s output with --clinfo, \
                 or --platform-name, --device-name and --driver-version"
            );
        }
        Ok(stack)
    }
}
