//! Finds the known faults whose clues a text has, and puts the likeliest first.

use std::{cmp::Reverse, collections::HashMap, ptr};

use itertools::Itertools;

use super::{
    clues::{Clue, PastedText},
    knowledge::KnownFault,
};
use crate::{
    analysis::vendors::Family,
    model::{CaseId, Workaround},
    text::pattern,
};

/// The faults of one driver that match for the same reason, and began and ended together.
pub struct MatchGroup<'a> {
    /// There is at least one.
    pub faults: Vec<&'a KnownFault>,
    pub(super) clue: &'a Clue,
    /// The text names the driver that has these faults.
    pub names_driver: bool,
    /// The faults began with another symptom, so their first bad version need not be this one's.
    pub is_later_symptom: bool,
}

pub struct CaseReport<'a> {
    pub case: &'a CaseId,
    pub report: &'a str,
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

    /// Returns the public reports that the cases were written from. One may be about another driver.
    pub fn reports(&self) -> Vec<CaseReport<'a>> {
        let reports_of = |known: &&'a KnownFault| {
            let case = known.case();
            known
                .info
                .refs
                .iter()
                .map(move |report| CaseReport { case, report })
        };
        let all = self.faults.iter().flat_map(reports_of);
        all.unique_by(|found| found.report).collect()
    }

    fn symptom(&self) -> (Family, &'a Clue) {
        (self.first().lineage.family(), self.clue)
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
        let mut best_of = |clues: &'a [Clue]| {
            let found = clues
                .iter()
                .filter(|&clue| *is_in_text.entry(clue).or_insert_with(|| clue.is_in(&text)));
            found.max_by_key(|clue| (clue.matched_by(), clue.word_count()))
        };
        let first_clue = best_of(&known.first_clues);
        let Some(clue) = first_clue.or_else(|| best_of(&known.later_clues)) else {
            continue;
        };
        match groups.iter_mut().find(|group| group.takes(known, clue)) {
            Some(group) => group.faults.push(known),
            None => {
                let family = known.lineage.family();
                groups.push(MatchGroup {
                    faults: vec![known],
                    is_later_symptom: first_clue.is_none(),
                    clue,
                    names_driver: *is_named
                        .entry(family)
                        .or_insert_with(|| names(&text, family)),
                });
            }
        }
    }

    // Many compilers are built on LLVM, and print its messages.
    if is_about_another_compiler(text.raw) {
        groups.retain(|group| group.names_driver);
    }
    // The faults that began with a symptom say all that there is to say of it.
    let first_symptoms = groups
        .iter()
        .filter(|group| !group.is_later_symptom)
        .map(MatchGroup::symptom)
        .collect_vec();
    groups.retain(|group| !group.is_later_symptom || !first_symptoms.contains(&group.symptom()));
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

fn is_about_another_compiler(text: &str) -> bool {
    let compiler = pattern!(r"(?i)\b(?:clang|llc|opt|rustc|julia|swiftc|zig|flang|nvcc|hipcc)\b");
    let opencl = pattern!(r"(?i:opencl|sycl)|\bcl[A-Z]|\bCL_|\.cl\b");
    compiler.is_match(text) && !opencl.is_match(text)
}

fn names(text: &PastedText, family: Family) -> bool {
    let own_name = family.key().split('-').next().unwrap_or_default();
    let other_signs: &[&str] = match family {
        Family::Nvidia => &["ptxas", "nvrm", "<kernel>:"],
        Family::Pocl => &[
            "portable computing language",
            "failed to build the program",
            "/tempfile_",
        ],
        Family::Rusticl => &["executing llvm compilation action"],
        Family::Clover => &["libmesaopencl"],
        Family::IntelCpu => &["oclcpubackend", "compilation started"],
        _ => &[],
    };
    // A folder's name counts too, so this looks at the whole text as well as at its words.
    let is_in_text = |name: &str| text.words.mentions(name) || text.raw.contains(name);
    is_in_text(own_name) || other_signs.iter().any(|sign| is_in_text(sign))
}
