//! Tests what holds for every generated kernel.

use std::collections::HashSet;

use super::*;
use crate::{
    agent::hunting::finding::case_info,
    corpus::{self, validate},
};

#[test]
fn a_seed_gives_one_kernel_and_no_two_hunts_share_their_kernels() {
    let revisions = |first| -> Vec<_> {
        let seeds = seeds_from(first).take(10);
        seeds.map(|seed| generate(seed).plan.revision()).collect()
    };
    assert_eq!(revisions(1), revisions(1));
    let distinct: HashSet<_> = [revisions(1), revisions(2)].concat().into_iter().collect();
    assert_eq!(distinct.len(), 20);
}

#[test]
fn every_kernel_is_a_valid_case_and_together_they_cover_the_language() {
    let mut all_sources = String::new();
    for seed in seeds_from(3).take(150) {
        let plan = generate(seed).plan;
        let file = corpus::write_case_file(&plan, &case_info(seed)).unwrap();
        let case = corpus::parse_standalone("kernel.cl", &file).unwrap();
        assert_eq!(validate::validate(&case.plan), Ok(()), "seed {seed}");
        assert!(case.plan.has_expectations(), "seed {seed}");
        all_sources += str::from_utf8(&file).unwrap();
    }

    let constructs = [
        "char3",
        "long16",
        "double",
        "convert_",
        "_sat",
        "_rt",
        "fma(",
        "for (",
        "do {",
        "switch (",
        "helper0(",
        "struct {",
        "union {",
        "constant ",
        "local ",
        "barrier(",
        "atomic_",
        "units =",
        "printf(",
        "vload",
        "return;",
        "break;",
        "offset =",
    ];
    for construct in constructs {
        assert!(all_sources.contains(construct), "{construct}");
    }
}
