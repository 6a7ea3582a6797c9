//! Keeps of a failing kernel's constructs those that tell one cause from another.

use std::collections::BTreeSet;

use super::{
    constructs::{Construct, constructs_of},
    symptom::Symptom,
};
use crate::model::Plan;

#[derive(Clone, Debug)]
pub struct Cause {
    pub symptom: Symptom,
    /// These are the constructs that count.
    pub constructs: BTreeSet<Construct>,
    all_constructs: BTreeSet<Construct>,
}

impl Cause {
    pub fn new(plan: &Plan, symptom: Symptom) -> Self {
        let all_constructs = constructs_of(plan);
        Self {
            symptom,
            constructs: telling_constructs(&all_constructs),
            all_constructs,
        }
    }

    /// The more a symptom says by itself, the less the constructs have to agree.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let (own, others) = (&self.constructs, &other.constructs);
        let are_alike = match self.symptom {
            Symptom::Complaint(_) => true,
            Symptom::Silent { .. } => own.is_subset(others) || others.is_subset(own),
            Symptom::WrongCode | Symptom::WrongOutput | Symptom::Hang => own == others,
        };
        self.symptom == other.symptom && are_alike
    }

    /// Returns whether the kernel of `larger` might be reduced to one with this cause.
    pub fn could_explain(&self, larger: &Self) -> bool {
        self.symptom == larger.symptom && self.constructs.is_subset(&larger.all_constructs)
    }

    /// If a case with these constructs is built like this cause's kernel, returns in how many they differ.
    pub(super) fn distance_to(&self, constructs: &BTreeSet<Construct>) -> Option<usize> {
        let has_other_shape = telling_constructs(constructs)
            .iter()
            .any(|construct| shapes_kernel(construct) && !self.constructs.contains(construct));
        let is_alike = self.constructs.is_subset(constructs) && !has_other_shape;
        is_alike.then(|| {
            constructs
                .symmetric_difference(&self.all_constructs)
                .count()
        })
    }
}

fn shapes_kernel(construct: &Construct) -> bool {
    use Construct::*;
    matches!(
        construct,
        Barrier | BarrierInLoop | BarrierInBranch | Printf | Guard | Offset | Return | Jump | Units
    )
}

fn is_logical_operator(construct: &Construct) -> bool {
    matches!(construct, Construct::Operator(operator) if operator == "&&" || operator == "||")
}

/// The most delicate construct decides which others count. A fault of barriers, for one, may need
/// some arithmetic to show, but any would do.
fn telling_constructs(all: &BTreeSet<Construct>) -> BTreeSet<Construct> {
    use Construct::*;
    let has_function = all.iter().any(|construct| matches!(construct, Function(_)));
    let counts: fn(&Construct) -> bool = if all.contains(&Barrier) {
        |construct| {
            matches!(
                construct,
                Barrier | BarrierInLoop | BarrierInBranch | Return | Jump | Printf | Units
            )
        }
    } else if all.contains(&Printf) {
        |construct| {
            matches!(
                construct,
                Printf | FormatPart(_) | Vector | ThreeLanes | Float | NarrowInteger | Units
            )
        }
    } else if all.contains(&Guard) && !all.contains(&Loop) {
        |construct| {
            matches!(
                construct,
                Guard | Equality | Offset | Function(_) | Operator(_) | NarrowInteger | Atomic
            )
        }
    } else if all.iter().any(is_logical_operator) && all.contains(&Vector) {
        |construct| *construct == Vector || is_logical_operator(construct)
    } else if has_function {
        |construct| matches!(construct, Function(_) | Float)
    } else if all.contains(&Switch) {
        |construct| matches!(construct, Switch | Loop)
    } else {
        |construct| {
            !matches!(
                construct,
                Equality | Float | SignedInteger | Long | NarrowInteger
            )
        }
    };
    all.iter()
        .filter(|construct| counts(construct))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus;

    fn telling(body: &str) -> Vec<String> {
        let source = format!("kernel void k(global int *out, int n) {{ {body} }}");
        let plan = corpus::parse_standalone("k.cl", source.as_bytes())
            .unwrap()
            .plan;
        let cause = Cause::new(&plan, Symptom::WrongCode);
        cause.constructs.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_barrier_is_told_by_where_it_stands() {
        assert_eq!(telling("if (n) out[0] = n * 2; barrier(1);"), ["a barrier"]);
        assert_eq!(
            telling("for (int i = 0; i < n; i++) { if (out[i]) break; barrier(1); }"),
            ["a barrier", "a barrier in a loop", "a break or continue"]
        );
        assert_eq!(
            telling("if (n) {} else barrier(1); if (out[0]) return;"),
            ["a barrier", "a barrier in a branch", "a return"]
        );
    }

    #[test]
    fn what_only_makes_a_fault_show_does_not_count() {
        assert_eq!(
            telling("switch (n) { case 1: atomic_inc(out); case 2: return; }"),
            ["a switch"]
        );
        assert_eq!(
            telling("vstore2(-((int2)(n) && (int2)(1)), 0, out);"),
            ["the operator &&", "vectors"]
        );
        assert_eq!(telling("uint v[5] = {0}; out[0] = v[4];"), ["an array"]);
    }

    #[test]
    fn a_guard_is_a_test_of_an_id_also_through_a_variable() {
        let guard = ["a guard on an id", "narrow integers"];
        assert_eq!(
            telling("if ((uchar)get_global_id(0) < n) out[0] = 1;"),
            guard
        );
        assert_eq!(
            telling("uchar i = (uchar)get_global_id(0); if (i < n) return;"),
            guard
        );
        assert_eq!(
            telling("if (out[get_global_id(0)]) out[0] = abs(n);"),
            ["abs"]
        );
    }
}
