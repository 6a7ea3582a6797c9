//! All that is known about one pasted text. The command, the page and the API each show this.

use std::ptr;

use itertools::Itertools;

use super::{
    knowledge::Knowledge,
    matches::{self, MatchGroup},
    next_step,
    outlook::{self, Outlook},
};
use crate::{analysis::vendors::parse_stack, model::Stack};

/// No machine has more, and each costs a walk through the faults.
const MAX_DEVICES: usize = 32;

pub struct Answer<'a> {
    /// The likeliest comes first.
    pub matches: Vec<MatchGroup<'a>>,
    pub outlooks: Vec<Outlook<'a>>,
    /// These sentences say what to try. There are none if something matches.
    pub next_steps: Vec<String>,
}

impl<'a> Answer<'a> {
    /// `stacks` are those of any `clinfo` in the text.
    pub fn new(sources: &[&'a Knowledge], text: &str, stacks: &[Stack]) -> Self {
        let faults = sources.iter().flat_map(|knowledge| &knowledge.faults);
        let mut matches = matches::find(faults, text);
        // A driver that the machine does not have is not to blame.
        if !stacks.is_empty() {
            let families = stacks
                .iter()
                .map(|stack| parse_stack(stack).family)
                .collect_vec();
            let is_listed = |group: &MatchGroup| families.contains(&group.first().lineage.family());
            matches.retain(|group| group.names_driver || is_listed(group));
        }

        let devices = stacks
            .iter()
            .unique_by(|stack| (&stack.platform_name, &stack.device_name, stack.driver()));
        let outlooks = devices
            .take(MAX_DEVICES)
            .flat_map(|stack| outlook::of_stack(sources, stack))
            .collect();
        let next_steps = if matches.is_empty() {
            next_step::for_text(text, !stacks.is_empty())
        } else {
            Vec::new()
        };
        Self {
            matches,
            outlooks,
            next_steps,
        }
    }

    /// Says how a match stands to the driver that the text names, if that casts doubt on it.
    pub fn doubt_about(&self, group: &MatchGroup) -> Option<String> {
        let known = group.first();
        let is_of_its_lineage = |outlook: &&Outlook| {
            outlook
                .lineage
                .is_some_and(|lineage| ptr::eq(lineage, &*known.lineage))
        };
        let outlooks = self.outlooks.iter().filter(is_of_its_lineage).collect_vec();
        let mut expected_faults = outlooks.iter().flat_map(|outlook| &outlook.faults);

        if let Some(outlook) = outlooks.first()
            && !expected_faults.any(|expected| ptr::eq(expected.known, known))
        {
            return Some(format!("{} is not known to have this fault.", outlook.name));
        }
        if group.is_later_symptom {
            let first_bad = known.first_bad_label();
            return Some(format!(
                "On {first_bad} the case failed in another way, so this symptom began later."
            ));
        }
        (!group.names_driver).then(|| {
            let family = known.lineage.family().name();
            format!("The text does not name {family}. With another driver, the cause may differ.")
        })
    }
}
