//! Replaces macros as C99 6.10.3 says, under one choice of definitions.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use crate::opencl_c::lexer;

/// Calls may stand this deep in each other's arguments, and macros in each other's bodies.
const MAX_DEPTH: usize = 64;

#[derive(PartialEq)]
pub struct Definition {
    /// This is `None` for a macro without parentheses.
    parameters: Option<Vec<String>>,
    pub body: String,
}

impl Definition {
    /// Takes what follows the macro's name in a `#define`.
    pub fn parse(text: &str) -> Self {
        if let Some(after_parenthesis) = text.strip_prefix('(')
            && let Some((parameters, body)) = after_parenthesis.split_once(')')
        {
            let parameters = parameters.split(',').map(|name| name.trim().to_owned());
            return Self {
                parameters: Some(parameters.collect()),
                body: body.trim().to_owned(),
            };
        }
        Self {
            parameters: None,
            body: text.trim().to_owned(),
        }
    }
}

/// Every definition that each macro has anywhere.
pub type Definitions = HashMap<String, Vec<Definition>>;

/// The definition that each macro has in one try. `None` leaves it undefined.
pub type Choices<'a> = BTreeMap<&'a str, Option<&'a Definition>>;

/// The arguments of a call, by the names of the parameters.
type Arguments<'a> = HashMap<&'a str, Vec<MacroToken>>;

pub enum Stop<'a> {
    /// The try has to be made again with each definition of this macro.
    NeedsChoice {
        name: &'a str,
        definitions: &'a [Definition],
    },
    TooComplex,
}

#[derive(Clone, Default)]
struct MacroToken {
    text: String,
    follows_space: bool,
    /// It came out of these macros, and so cannot call them again.
    hidden_macros: BTreeSet<String>,
}

fn tokens(text: &str) -> Vec<MacroToken> {
    let mut tokens = Vec::new();
    let mut last_end = 0;
    for token in lexer::raw_tokens(text.as_bytes()) {
        tokens.push(MacroToken {
            text: text[token.span.clone()].to_owned(),
            follows_space: last_end < token.span.start,
            hidden_macros: BTreeSet::new(),
        });
        last_end = token.span.end;
    }
    tokens
}

fn spelling(tokens: &[MacroToken]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space {
            text.push(' ');
        }
        text += &token.text;
    }
    text.trim().to_owned()
}

pub struct Expander<'a, 'b> {
    pub definitions: &'a Definitions,
    /// Without choices, each macro has its last definition.
    pub choices: Option<&'b Choices<'a>>,
    pub tokens_left: &'b mut usize,
}

impl<'a> Expander<'a, '_> {
    pub fn expand_text(&mut self, text: &str) -> Result<String, Stop<'a>> {
        Ok(spelling(&self.expand(tokens(text), 0)?))
    }

    fn spend(&mut self, cost: usize) -> Result<(), Stop<'a>> {
        *self.tokens_left = self.tokens_left.checked_sub(cost).ok_or(Stop::TooComplex)?;
        Ok(())
    }

    fn expand(
        &mut self,
        input: Vec<MacroToken>,
        depth: usize,
    ) -> Result<Vec<MacroToken>, Stop<'a>> {
        self.spend(1 + input.len())?;
        let mut input = VecDeque::from(input);
        let mut output = Vec::new();
        while let Some(token) = input.pop_front() {
            if depth > MAX_DEPTH || token.hidden_macros.len() > MAX_DEPTH {
                return Err(Stop::TooComplex);
            }
            let Some(definition) = self.chosen_definition(&token)? else {
                output.push(token);
                continue;
            };
            let is_called = input.front().is_some_and(|next| next.text == "(");
            let arguments = match &definition.parameters {
                None => Arguments::new(),
                Some(parameters) if is_called => take_arguments(&mut input, parameters),
                // Without a call, such a macro's name is an ordinary word.
                Some(_) => {
                    output.push(token);
                    continue;
                }
            };

            let mut replacement = self.substitute(&definition.body, &arguments, depth)?;
            if let Some(first) = replacement.first_mut() {
                first.follows_space = token.follows_space;
            }
            // The replacement is read again, since it may call other macros.
            for mut new_token in replacement.into_iter().rev() {
                self.spend(token.hidden_macros.len())?;
                let hidden_macros = &mut new_token.hidden_macros;
                hidden_macros.extend(token.hidden_macros.iter().cloned());
                hidden_macros.insert(token.text.clone());
                input.push_front(new_token);
            }
        }
        Ok(output)
    }

    fn chosen_definition(&self, token: &MacroToken) -> Result<Option<&'a Definition>, Stop<'a>> {
        let Some((name, definitions)) = self.definitions.get_key_value(&token.text) else {
            return Ok(None);
        };
        if token.hidden_macros.contains(name) {
            return Ok(None);
        }
        let Some(choices) = self.choices else {
            return Ok(definitions.last());
        };
        match choices.get(name.as_str()) {
            Some(&choice) => Ok(choice),
            None => Err(Stop::NeedsChoice { name, definitions }),
        }
    }

    /// Returns a macro's body with its arguments in place, and `#` and `##` carried out.
    fn substitute(
        &mut self,
        body: &str,
        arguments: &Arguments,
        depth: usize,
    ) -> Result<Vec<MacroToken>, Stop<'a>> {
        let mut body = tokens(body).into_iter().peekable();
        let mut output: Vec<MacroToken> = Vec::new();
        let mut joins_previous = false;
        while let Some(token) = body.next() {
            let follows_space = token.follows_space;
            let quoted_parameter =
                body.next_if(|next| token.text == "#" && arguments.contains_key(&*next.text));
            let joins_next = body.next_if(|next| next.text == "##").is_some();

            let mut piece = match (quoted_parameter, arguments.get(&*token.text)) {
                (Some(parameter), _) => vec![quoted(&arguments[&*parameter.text])],
                (None, Some(argument)) if joins_previous || joins_next => argument.clone(),
                (None, Some(argument)) => self.expand(argument.clone(), depth + 1)?,
                (None, None) => vec![token],
            };
            for token in &piece {
                self.spend(token.text.len() + token.hidden_macros.len())?;
            }
            // An empty argument is an empty side of `##`.
            if piece.is_empty() && joins_next {
                piece.push(MacroToken::default());
            }

            let mut piece = piece.into_iter();
            if let Some(mut first) = piece.next() {
                first.follows_space = follows_space;
                match output.last_mut() {
                    Some(previous) if joins_previous => previous.text += &first.text,
                    _ => output.push(first),
                }
            }
            output.extend(piece);
            joins_previous = joins_next;
        }
        Ok(output)
    }
}

/// Makes a string of an argument, as `#` does.
fn quoted(argument: &[MacroToken]) -> MacroToken {
    MacroToken {
        text: format!("\"{}\"", spelling(argument)),
        ..MacroToken::default()
    }
}

/// Takes a call's parentheses, and what is between them, from the start of `input`.
fn take_arguments<'a>(input: &mut VecDeque<MacroToken>, parameters: &'a [String]) -> Arguments<'a> {
    let mut arguments = vec![Vec::new(); parameters.len()];
    let mut index = 0;
    let mut inner_parentheses = 0;
    input.pop_front();
    while let Some(token) = input.pop_front() {
        // The last parameter may be `...`, so it takes the commas that are left.
        let is_last_argument = index + 1 == parameters.len();
        match token.text.as_str() {
            ")" if inner_parentheses == 0 => break,
            "," if inner_parentheses == 0 && !is_last_argument => {
                index += 1;
                continue;
            }
            "(" => inner_parentheses += 1,
            ")" => inner_parentheses -= 1,
            _ => {}
        }
        arguments[index].push(token);
    }

    let names = parameters.iter().map(|parameter| match parameter.as_str() {
        "..." => "__VA_ARGS__",
        name => name,
    });
    names.zip(arguments).collect()
}
