//! Works out which files an `#include` of a macro may name.
//!
//! No `#if` is evaluated, since its outcome can depend on the driver. Instead each definition that
//! a macro has anywhere is tried in turn, and so is leaving the macro undefined.

mod expander;
pub mod table;

use std::collections::BTreeMap;

use expander::{Choices, Definition, Definitions, Expander, Stop};
use itertools::Itertools;

use crate::opencl_c::directives::{HeaderName, leading_word};

/// All expansions for one case may handle this many tokens. A few macros can grow without bound.
const TOKEN_BUDGET: usize = 2_000_000;

pub struct Macros {
    definitions: Definitions,
    tokens_left: usize,
}

/// One thing that an operand may turn into.
pub struct Expansion {
    pub header: Option<HeaderName>,
    /// The body of each macro that took part, by its name.
    pub bodies: BTreeMap<String, String>,
}

pub struct TooComplex;

impl Macros {
    pub fn new() -> Self {
        Self {
            definitions: Definitions::new(),
            tokens_left: TOKEN_BUDGET,
        }
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, operand: &str) {
        let name = leading_word(operand);
        let definition = Definition::parse(&operand[name.len()..]);
        let known = self.definitions.entry(name.to_owned()).or_default();
        if known.last() != Some(&definition) {
            known.push(definition);
        }
    }

    /// Takes what follows `-D`. Drivers differ in which quotes they strip, so each way counts.
    pub fn define_by_option(&mut self, value: &str) {
        let unescaped = value.replace("\\\"", "\"");
        let as_a_shell_reads_it = value
            .split("\\\"")
            .map(|part| part.replace('"', ""))
            .join("\"");
        let readings = [
            unescaped.replace('\'', ""),
            unescaped.replace('"', ""),
            as_a_shell_reads_it,
        ];
        for reading in readings.iter().unique() {
            let (name, body) = reading.split_once('=').unwrap_or((reading, "1"));
            self.define(&format!("{name} {body}"));
        }
    }

    pub fn expansions(&mut self, operand: &str) -> Result<Vec<Expansion>, TooComplex> {
        let mut expansions = Vec::new();
        let mut untried = vec![Choices::new()];
        while let Some(choices) = untried.pop() {
            let mut expander = Expander {
                definitions: &self.definitions,
                choices: Some(&choices),
                tokens_left: &mut self.tokens_left,
            };
            match expander.expand_text(operand) {
                Ok(expanded) => expansions.push(Expansion {
                    header: HeaderName::parse(&expanded),
                    bodies: chosen_bodies(&choices),
                }),
                Err(Stop::TooComplex) => return Err(TooComplex),
                Err(Stop::NeedsChoice { name, definitions }) => {
                    for choice in definitions.iter().map(Some).chain([None]) {
                        let tokens_left = self.tokens_left.checked_sub(choices.len());
                        self.tokens_left = tokens_left.ok_or(TooComplex)?;
                        let mut with_choice = choices.clone();
                        with_choice.insert(name, choice);
                        untried.push(with_choice);
                    }
                }
            }
        }
        Ok(expansions)
    }
}

fn chosen_bodies(choices: &Choices) -> BTreeMap<String, String> {
    let mut bodies = BTreeMap::new();
    for (&name, choice) in choices {
        if let Some(definition) = choice {
            bodies.insert(name.to_owned(), definition.body.clone());
        }
    }
    bodies
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(definitions: &str, operand: &str) -> Result<Vec<String>, TooComplex> {
        let mut macros = Macros::new();
        for definition in definitions.split(';') {
            macros.define(definition.trim());
        }
        let headers = macros
            .expansions(operand)?
            .into_iter()
            .filter_map(|expansion| expansion.header);
        Ok(headers.map(|header| header.path).sorted().dedup().collect())
    }

    #[test]
    fn every_name_that_the_macros_can_form_is_found() {
        for (definitions, operand, expected) in [
            (r#"H "a.h"; H <b.h>"#, "H", "a.h b.h"),
            ("X(x) #x; S(x) X(x); P in/c", "S(P/a.h)", "P/a.h in/c/a.h"),
            ("X(x) #x; P inc", "X(P/a.h)", "P/a.h"),
            (
                "X(x) #x; S(x) X(x); N(v, w) v ## w.h; H S(N(sm, 70))",
                "H",
                "N(sm, 70) sm70.h",
            ),
            (
                "X(...) #__VA_ARGS__; S X; N(v, w) S(d/v##w)",
                "N(, a.h)",
                "d/a.h",
            ),
            ("H <D/a.h>; D inc", "H", "D/a.h inc/a.h"),
            ("A B; B A", "A", ""),
        ] {
            assert_eq!(
                paths(definitions, operand).ok().unwrap().join(" "),
                expected,
                "{operand}"
            );
        }
    }

    #[test]
    fn macros_that_explode_are_given_up() {
        let doubling = (0..40)
            .map(|number| format!("M{number} M{0} M{0}", number + 1))
            .join(";");
        assert!(paths(&doubling, "M0").is_err());
        assert!(
            paths(
                "F(x) x",
                &format!("{}a{}", "F(".repeat(999), ")".repeat(999))
            )
            .is_err()
        );
    }
}
