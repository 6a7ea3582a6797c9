//! Works out which files an `#include` of a macro may name.
//!
//! No `#if` is evaluated, since its outcome can depend on the driver. Instead each definition that
//! a macro has anywhere is tried in turn, and so is leaving the macro undefined.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use itertools::Itertools;

use crate::{
    opencl_c::directives::{HeaderName, split_word},
    text::pattern,
};

/// The tokens that all expansions for one case may handle. A few macros can grow without bound.
const BUDGET: usize = 2_000_000;
/// How deep calls may stand in each other's arguments, and macros in each other's bodies.
const DEPTH: usize = 64;

#[derive(PartialEq)]
struct Definition {
    /// `None` for a macro without parentheses.
    parameters: Option<Vec<String>>,
    body: String,
}

pub struct Macros {
    definitions: HashMap<String, Vec<Definition>>,
    budget: usize,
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
            definitions: HashMap::new(),
            budget: BUDGET,
        }
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, operand: &str) {
        let (name, rest) = split_word(operand);
        let definition = match rest.strip_prefix('(').and_then(|it| it.split_once(')')) {
            Some((parameters, body)) => {
                let parameters = parameters
                    .split(',')
                    .map(|it| it.trim().to_owned())
                    .collect();
                Definition {
                    parameters: Some(parameters),
                    body: body.trim().to_owned(),
                }
            }
            None => Definition {
                parameters: None,
                body: rest.trim().to_owned(),
            },
        };
        let known = self.definitions.entry(name.to_owned()).or_default();
        if known.last() != Some(&definition) {
            known.push(definition);
        }
    }

    /// Takes what follows `-D`. Drivers differ in which quotes they strip, so each way counts.
    pub fn define_by_option(&mut self, value: &str) {
        let escapes_read = value.replace("\\\"", "\"");
        let shell_read = value
            .split("\\\"")
            .map(|part| part.replace('"', ""))
            .join("\"");
        let readings = [
            escapes_read.replace('\'', ""),
            escapes_read.replace('"', ""),
            shell_read,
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
                all: &self.definitions,
                choices: &choices,
                budget: &mut self.budget,
            };
            match expander.expand(tokens(operand), 0) {
                Ok(expanded) => expansions.push(Expansion {
                    header: HeaderName::parse(&spelling(&expanded)),
                    bodies: bodies(&choices),
                }),
                Err(Stop::TooComplex) => return Err(TooComplex),
                Err(Stop::Unchosen(name, definitions)) => {
                    for choice in definitions.iter().map(Some).chain([None]) {
                        self.budget = self.budget.checked_sub(choices.len()).ok_or(TooComplex)?;
                        let mut more = choices.clone();
                        more.insert(name, choice);
                        untried.push(more);
                    }
                }
            }
        }
        Ok(expansions)
    }
}

/// The definition that each macro has in one try. `None` leaves it undefined.
type Choices<'a> = BTreeMap<&'a str, Option<&'a Definition>>;

fn bodies(choices: &Choices) -> BTreeMap<String, String> {
    let defined = choices
        .iter()
        .filter_map(|(name, choice)| Some((*name, (*choice)?)));
    defined
        .map(|(name, definition)| (name.to_owned(), definition.body.clone()))
        .collect()
}

#[derive(Clone, Default)]
struct Token {
    text: String,
    after_space: bool,
    /// The macros that it came out of, which it cannot call again.
    hidden: BTreeSet<String>,
}

fn tokens(text: &str) -> Vec<Token> {
    let token = pattern!(r#"(\s*)("[^"]*"|##|\w+|\S)"#);
    let found = token.captures_iter(text).map(|found| Token {
        text: found[2].to_owned(),
        after_space: !found[1].is_empty(),
        hidden: BTreeSet::new(),
    });
    found.collect()
}

fn spelling(tokens: &[Token]) -> String {
    let pieces = tokens
        .iter()
        .flat_map(|it| [if it.after_space { " " } else { "" }, &it.text]);
    pieces.collect::<String>().trim().to_owned()
}

enum Stop<'a> {
    /// The try has to be made again with each definition of this macro.
    Unchosen(&'a str, &'a [Definition]),
    TooComplex,
}

/// Replaces macros as C99 6.10.3 says, under one choice of definitions.
struct Expander<'a, 'b> {
    all: &'a HashMap<String, Vec<Definition>>,
    choices: &'b Choices<'a>,
    budget: &'b mut usize,
}

impl<'a> Expander<'a, '_> {
    fn spend(&mut self, cost: usize) -> Result<(), Stop<'a>> {
        *self.budget = self.budget.checked_sub(cost).ok_or(Stop::TooComplex)?;
        Ok(())
    }

    fn expand(&mut self, input: Vec<Token>, depth: usize) -> Result<Vec<Token>, Stop<'a>> {
        self.spend(1 + input.len())?;
        let mut input = VecDeque::from(input);
        let mut output = Vec::new();
        while let Some(token) = input.pop_front() {
            if depth.max(token.hidden.len()) > DEPTH {
                return Err(Stop::TooComplex);
            }
            let is_called = input.front().is_some_and(|next| next.text == "(");
            let definition = self.definition(&token)?;
            let Some(definition) = definition.filter(|it| it.parameters.is_none() || is_called)
            else {
                output.push(token);
                continue;
            };
            let arguments = match &definition.parameters {
                Some(parameters) => take_arguments(&mut input, parameters),
                None => HashMap::new(),
            };
            let mut replacement = self.substitute(&definition.body, &arguments, depth)?;
            if let Some(first) = replacement.first_mut() {
                first.after_space = token.after_space;
            }
            for mut new in replacement.into_iter().rev() {
                self.spend(token.hidden.len())?;
                new.hidden
                    .extend(token.hidden.iter().chain([&token.text]).cloned());
                input.push_front(new);
            }
        }
        Ok(output)
    }

    fn definition(&self, token: &Token) -> Result<Option<&'a Definition>, Stop<'a>> {
        match self.all.get_key_value(&token.text) {
            Some((name, definitions)) if !token.hidden.contains(name) => self
                .choices
                .get(name.as_str())
                .copied()
                .ok_or(Stop::Unchosen(name, definitions)),
            _ => Ok(None),
        }
    }

    /// A macro's body with its arguments in place, and `#` and `##` carried out.
    fn substitute(
        &mut self,
        body: &str,
        arguments: &Arguments,
        depth: usize,
    ) -> Result<Vec<Token>, Stop<'a>> {
        let mut body = tokens(body).into_iter().peekable();
        let mut output: Vec<Token> = Vec::new();
        let mut is_pasted = false;
        while let Some(token) = body.next() {
            let after_space = token.after_space;
            let stringised =
                body.next_if(|next| token.text == "#" && arguments.contains_key(&*next.text));
            let pastes_next = body.next_if(|next| next.text == "##").is_some();
            let mut piece = match (stringised, arguments.get(&*token.text)) {
                (Some(parameter), _) => {
                    let text = format!("\"{}\"", spelling(&arguments[&*parameter.text]));
                    vec![Token {
                        text,
                        ..Token::default()
                    }]
                }
                (None, Some(argument)) if is_pasted || pastes_next => argument.clone(),
                (None, Some(argument)) => self.expand(argument.clone(), depth + 1)?,
                (None, None) => vec![token],
            };
            self.spend(piece.iter().map(|it| it.text.len() + it.hidden.len()).sum())?;
            // An empty argument is an empty side of `##`.
            if piece.is_empty() && pastes_next {
                piece.push(Token::default());
            }
            let mut piece = piece.into_iter();
            match (piece.next(), output.last_mut()) {
                (Some(first), Some(last)) if is_pasted => last.text += &first.text,
                (Some(first), _) => output.push(Token {
                    after_space,
                    ..first
                }),
                (None, _) => {}
            }
            output.extend(piece);
            is_pasted = pastes_next;
        }
        Ok(output)
    }
}

/// By the names of the parameters.
type Arguments<'a> = HashMap<&'a str, Vec<Token>>;

/// Takes a call's parentheses, and what is between them, from the start of `input`.
fn take_arguments<'a>(input: &mut VecDeque<Token>, parameters: &'a [String]) -> Arguments<'a> {
    let mut arguments = vec![Vec::new(); parameters.len()];
    let (mut index, mut open) = (0, 0);
    input.pop_front();
    while let Some(token) = input.pop_front() {
        match token.text.as_str() {
            ")" if open == 0 => break,
            // The last parameter may be `...`, so it takes the commas that are left.
            "," if open == 0 && index + 1 < parameters.len() => {
                index += 1;
                continue;
            }
            "(" => open += 1,
            ")" => open -= 1,
            _ => {}
        }
        arguments[index].push(token);
    }
    let name = |parameter: &'a String| {
        if parameter == "..." {
            "__VA_ARGS__"
        } else {
            parameter
        }
    };
    parameters.iter().map(name).zip(arguments).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(definitions: &str, operand: &str) -> Result<Vec<String>, TooComplex> {
        let mut macros = Macros::new();
        definitions
            .split(';')
            .for_each(|it| macros.define(it.trim()));
        let headers = macros
            .expansions(operand)?
            .into_iter()
            .filter_map(|it| it.header);
        Ok(headers.map(|it| it.path).sorted().dedup().collect())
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
            .map(|it| format!("M{it} M{0} M{0}", it + 1))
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
