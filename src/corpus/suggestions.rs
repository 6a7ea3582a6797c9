//! Suggests what the author of a case meant by an unknown name.

use itertools::Itertools;

use crate::{model::limits, text};

/// A longer list of names would bury the error.
const MAX_NAMES_LISTED: usize = 40;

/// A name may have one typo for this many characters. It may always have one.
const CHARACTERS_PER_TYPO: usize = 3;
const MAX_TYPOS: usize = 3;

/// A shorter prefix would be shared by names that have nothing to do with each other.
const MIN_PREFIX_LENGTH: usize = 3;

/// Returns a message such as "unknown key `titel`; did you mean `title`?", where `kind` is "key".
///
/// If no known name is similar, the message lists the known ones.
pub fn unknown_name_message<'a>(
    kind: &str,
    given: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known = known.into_iter().collect_vec();
    let message = format!("unknown {kind} `{given}`");
    if known.is_empty() {
        return message;
    }
    if let Some(suggestion) = most_similar(given, &known) {
        return format!("{message}; did you mean `{suggestion}`?");
    }

    let quoted = known.iter().map(|name| format!("`{name}`")).collect_vec();
    let list = text::list_at_most(&quoted, MAX_NAMES_LISTED);
    format!("{message}; the known ones are {list}")
}

/// Of equally similar names, the first in the alphabet wins.
fn most_similar<'a>(given: &str, known: &[&'a str]) -> Option<&'a str> {
    let similar = known.iter().filter_map(|name| {
        let distance = distance_if_similar(given, name)?;
        Some((distance, *name))
    });
    similar.min().map(|(_distance, name)| name)
}

/// Returns the edit distance of two names, if one is likely to have been meant by the other.
fn distance_if_similar(given: &str, known: &str) -> Option<usize> {
    let given = limits::excerpt(given).to_lowercase();
    let known = known.to_lowercase();
    let distance = strsim::osa_distance(&given, &known);
    let shorter_length = given.len().min(known.len());

    let allowed_typos = (shorter_length / CHARACTERS_PER_TYPO).clamp(1, MAX_TYPOS);
    let is_typo = distance <= allowed_typos;
    let is_prefix = shorter_length >= MIN_PREFIX_LENGTH
        && (known.starts_with(&given) || given.starts_with(&known));
    let lacks_first_words = known.ends_with(&format!("_{given}"));

    if is_typo || is_prefix || lacks_first_words {
        Some(distance)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::unknown_name_message;

    #[test]
    fn only_a_near_name_is_suggested() {
        let message = |given| unknown_name_message("key", given, ["requires", "timeout", "len"]);
        assert_eq!(
            message("Timeuot"),
            "unknown key `Timeuot`; did you mean `timeout`?"
        );
        assert_eq!(
            message("length"),
            "unknown key `length`; did you mean `len`?"
        );
        assert_eq!(
            message("queue"),
            "unknown key `queue`; the known ones are `requires`, `timeout`, `len`"
        );
    }
}
