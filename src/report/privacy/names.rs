//! Finds the names of hosts and users in text, however they are spelled.

use std::borrow::Cow;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::{model::Stack, text::pattern};

/// Many machines and accounts have these names. They identify nobody, and logs need the words.
const COMMON: &[&str] = &[
    "admin",
    "anonymous",
    "build",
    "builder",
    "check",
    "clang",
    "clmatrix",
    "crash",
    "debug",
    "default",
    "device",
    "driver",
    "error",
    "folder",
    "global",
    "home",
    "host",
    "kernel",
    "launch",
    "link",
    "linux",
    "local",
    "localhost",
    "opencl",
    "public",
    "root",
    "runner",
    "server",
    "shared",
    "test",
    "user",
    "worker",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Host,
    User,
}

pub struct Name {
    pub owner: Owner,
    pattern: Regex,
    /// A short word, such as `atom`, is also a part of others by chance.
    only_whole: bool,
}

impl Name {
    /// `None` for a name that cannot be told from other words, such as `gpu`, or `ubuntu` on Ubuntu.
    pub fn new(name: &str, owner: Owner, stacks: &[&Stack]) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let is_word = name.chars().all(char::is_alphabetic);
        let is_too_short = name.len() < if is_word { 4 } else { 3 };
        let is_number = name.chars().all(char::is_numeric);
        let is_product = stacks.iter().any(|stack| names_a_product(&name, stack));
        if is_too_short || is_number || is_product || COMMON.contains(&name.as_str()) {
            return None;
        }
        let parts = name
            .split(['-', '_', '.', ' '])
            .filter(|part| !part.is_empty());
        let has_letters = name.chars().any(char::is_alphabetic);
        let spelled = parts
            .map(regex::escape)
            .join(if has_letters { "[-_. ]?" } else { "[-_.]" });
        let pattern = Regex::new(&format!("(?i){spelled}"))
            .ok()
            .filter(|it| !it.is_match(""))?;
        Some(Self {
            owner,
            pattern,
            only_whole: name.len() < if is_word { 7 } else { 5 },
        })
    }

    pub fn replace<'a>(&self, text: &'a str, blank: &str) -> Cow<'a, str> {
        self.pattern.replace_all(text, |found: &Captures| {
            let span = found.get_match().range();
            let is_inside_a_word = text[..span.start].ends_with(char::is_alphabetic)
                || text[span.end..].starts_with(char::is_alphabetic);
            let is_chance = self.only_whole && is_inside_a_word;
            (if is_chance { &found[0] } else { blank }).to_owned()
        })
    }
}

fn names_a_product(name: &str, stack: &Stack) -> bool {
    let products = [
        &stack.platform_name,
        &stack.platform_version,
        &stack.device_name,
        &stack.os,
    ];
    let products = products.into_iter().chain(&stack.cpu);
    let mut words = products.flat_map(|it| it.split([' ', '(', ')', '/', ',']));
    let is_one_word = name.chars().all(char::is_alphanumeric);
    is_one_word && words.any(|word| word.eq_ignore_ascii_case(name))
}

/// The machine's whole name, its own part, and its domain.
pub fn of_machine(machine: &str) -> Vec<&str> {
    let is_address = pattern!(r"^[\d.]+$").is_match(machine);
    match machine.split_once('.') {
        Some((own, domain)) if !is_address && domain.contains('.') => vec![machine, own, domain],
        Some((own, _)) if !is_address => vec![machine, own],
        _ => vec![machine],
    }
}
