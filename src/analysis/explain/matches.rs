//! Finds the known faults whose clues a text has, and puts the likeliest first.

use std::{cmp::Reverse, collections::HashMap, ptr};

use itertools::Itertools;

use super::{
    clues::{Clue, PastedText},
    knowledge::KnownFault,
};
use crate::{analysis::vendors::Family, model::Workaround};

/// The faults of one driver that match for the same reason, and began and ended together.
pub struct MatchGroup<'a> {
    /// There is at least one.
    pub faults: Vec<&'a KnownFault>,
    pub(super) clue: &'a Clue,
    /// The text names the driver that has these faults.
    pub names_driver: bool,
}

impl<'a> MatchGroup<'a> {
    pub fn first(&self) -> &'a KnownFault {
        self.faults[0]
    }

    pub fn why(&self) -> String {
        self.clue.describe()
    }

    /// Returns each workaround of any of the faults once.
    pub fn workarounds(&self) -> Vec<&'a Workaround> {
        let all = self.faults.iter().flat_map(|known| &known.workarounds);
        all.unique_by(|workaround| workaround.describe_change())
            .collect()
    }

    pub fn reports(&self) -> Vec<&'a String> {
        let all = self.faults.iter().flat_map(|known| &known.info.refs);
        all.unique().collect()
    }

    fn takes(&self, known: &KnownFault, clue: &Clue) -> bool {
        let first = self.first();
        self.clue == clue
            && ptr::eq(&*first.lineage, &*known.lineage)
            && first.describe_versions() == known.describe_versions()
    }
}

pub fn find<'a>(faults: impl Iterator<Item = &'a KnownFault>, text: &str) -> Vec<MatchGroup<'a>> {
    let text = PastedText::new(text);
    // Many faults share a clue, and the text may be long.
    let mut is_in_text: HashMap<&Clue, bool> = HashMap::new();
    let mut is_named: HashMap<Family, bool> = HashMap::new();

    let mut groups: Vec<MatchGroup> = Vec::new();
    for known in faults {
        let found = known
            .clues
            .iter()
            .filter(|&clue| *is_in_text.entry(clue).or_insert_with(|| clue.is_in(&text)));
        let Some(clue) = found.max_by_key(|clue| (clue.matched_by(), clue.word_count())) else {
            continue;
        };
        match groups.iter_mut().find(|group| group.takes(known, clue)) {
            Some(group) => group.faults.push(known),
            None => {
                let family = known.lineage.family();
                groups.push(MatchGroup {
                    faults: vec![known],
                    clue,
                    names_driver: *is_named
                        .entry(family)
                        .or_insert_with(|| names(&text, family)),
                });
            }
        }
    }

    groups.sort_by_key(|group| {
        let clue = group.clue;
        Reverse((
            group.names_driver,
            clue.matched_by(),
            clue.word_count(),
            group.faults.len(),
        ))
    });
    groups
}

fn names(text: &PastedText, family: Family) -> bool {
    let own_name = family.key().split('-').next().unwrap_or_default();
    let other_signs: &[&str] = match family {
        Family::Nvidia => &["ptxas", "nvrm"],
        Family::Pocl => &["portable computing language"],
        Family::Clover => &["libmesaopencl"],
        Family::IntelCpu => &["oclcpubackend", "compilation started"],
        _ => &[],
    };
    // A folder's name counts too, so this looks at the whole text as well as at its words.
    let is_in_text = |name: &str| text.words.mentions(name) || text.raw.contains(name);
    is_in_text(own_name) || other_signs.iter().any(|sign| is_in_text(sign))
}
