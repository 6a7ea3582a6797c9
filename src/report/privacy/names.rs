//! Finds the names of hosts and users in text, however they are spelled.

use std::borrow::Cow;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::{model::Stack, text::pattern};

/// Many machines and accounts have these names. They identify nobody, and logs need the words.
const COMMON_NAMES: &[&str] = &[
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

// A shorter name cannot be told from other text, and stays. A word is a name of letters alone.
const MIN_WORD_LEN: usize = 4;
const MIN_OTHER_NAME_LEN: usize = 3;

// A shorter name, such as `atom`, is also a part of other words by chance.
const MIN_DISTINCTIVE_WORD_LEN: usize = 7;
const MIN_DISTINCTIVE_OTHER_NAME_LEN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameKind {
    Host,
    User,
}

pub struct PrivateName {
    pub kind: NameKind,
    spellings: Regex,
    /// A distinctive name is replaced even inside a longer word.
    is_distinctive: bool,
}

impl PrivateName {
    /// Returns `None` for a name that cannot be told from other words, such as `gpu`, or `ubuntu`
    /// where one of the stacks is on Ubuntu.
    pub fn new(name: &str, kind: NameKind, stacks: &[&Stack]) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let is_word = name.chars().all(char::is_alphabetic);
        let (min_len, min_distinctive_len) = if is_word {
            (MIN_WORD_LEN, MIN_DISTINCTIVE_WORD_LEN)
        } else {
            (MIN_OTHER_NAME_LEN, MIN_DISTINCTIVE_OTHER_NAME_LEN)
        };

        let is_too_short = name.len() < min_len;
        let is_number = name.chars().all(char::is_numeric);
        let is_product = stacks.iter().any(|stack| is_product_name(&name, stack));
        let is_common = COMMON_NAMES.contains(&name.as_str());
        if is_too_short || is_number || is_product || is_common {
            return None;
        }

        Some(Self {
            kind,
            spellings: spellings_of(&name)?,
            is_distinctive: name.len() >= min_distinctive_len,
        })
    }

    pub fn replace_in<'a>(&self, text: &'a str, placeholder: &str) -> Cow<'a, str> {
        self.spellings.replace_all(text, |found: &Captures| {
            let found = found.get_match();
            let is_inside_a_word = text[..found.start()].ends_with(char::is_alphabetic)
                || text[found.end()..].starts_with(char::is_alphabetic);

            if is_inside_a_word && !self.is_distinctive {
                found.as_str().to_owned()
            } else {
                placeholder.to_owned()
            }
        })
    }
}

/// Returns a pattern that ignores case and separators, so `render-07` also matches `RENDER07`.
fn spellings_of(name: &str) -> Option<Regex> {
    // An address such as `10.0.0.5` needs its separators, or it would match the number 10005.
    let has_letters = name.chars().any(char::is_alphabetic);
    let separator = if has_letters { "[-_. ]?" } else { "[-_.]" };

    let pattern = name
        .split(['-', '_', '.', ' '])
        .filter(|part| !part.is_empty())
        .map(regex::escape)
        .join(separator);
    if pattern.is_empty() {
        return None;
    }
    Regex::new(&format!("(?i){pattern}")).ok()
}

/// Returns whether the name is a word in the stack's platform, device, OS or CPU.
fn is_product_name(name: &str, stack: &Stack) -> bool {
    let is_one_word = name.chars().all(char::is_alphanumeric);
    if !is_one_word {
        return false;
    }

    let products = [
        &stack.platform_name,
        &stack.platform_version,
        &stack.device_name,
        &stack.os,
    ];
    products
        .into_iter()
        .chain(&stack.cpu)
        .flat_map(|product| product.split([' ', '(', ')', '/', ',']))
        .any(|word| word.eq_ignore_ascii_case(name))
}

/// Returns the names that give a machine away: its whole name, its host part and its domain.
pub fn host_names(machine: &str) -> Vec<&str> {
    let is_ip_address = pattern!(r"^[\d.]+$").is_match(machine);
    if is_ip_address {
        return vec![machine];
    }

    match machine.split_once('.') {
        Some((host, domain)) if domain.contains('.') => vec![machine, host, domain],
        Some((host, _)) => vec![machine, host],
        None => vec![machine],
    }
}
