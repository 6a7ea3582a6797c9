//! Finds the arguments of a suite that change what its tests do. They become part of the cases' ids.
//!
//! The CTS writes the options that it has consumed, sorted and joined with spaces. An option that
//! is not known here is significant, since a comparison of different tests would blame the driver.

use itertools::Itertools;
use uuid::Uuid;

use super::program::file_name;
use crate::text::pattern;

/// A longer list of arguments is replaced by its hash, to keep the id within its limit.
const MAX_LIST_LEN: usize = 200;

/// The value of these options only says where files are, or how many threads share the work.
const IGNORED_OPTIONS_WITH_VALUE: [&str; 8] = [
    "--compilation-cache-path",
    "--num-threadpool-threads",
    "--num-worker-threads",
    "--spirv-binaries-path",
    "--include-test-directory",
    "--second-include-test-directory",
    "--spirv-validator",
    "-t",
];

/// The value of these options says what is tested.
const SIGNIFICANT_OPTIONS_WITH_VALUE: [&str; 3] = [
    "--compilation-cache-mode",
    "--compilation-mode",
    "--compilation-program",
];

/// These arguments spell out a default, or change only the log, the threads or a cache.
const IGNORED_ARGUMENTS: [&str; 9] = [
    "--compilation-cache-mode=compile-if-absent",
    "--compilation-cache-mode=force-read",
    "--compilation-cache-mode=overwrite",
    "--compilation-mode=online",
    "--compilation-program=cl_offline_compiler",
    "--disable-threadpool",
    "--invalid-object-scenarios=nullptr",
    "-v",
    "debug_trace",
];

/// Returns the end of the cases' ids, such as `@compilation-mode=spir-v,wimpy`. It may be empty.
pub fn id_suffix(args: &str, is_test_name: impl Fn(&str) -> bool) -> String {
    let list = significant_arguments(args, is_test_name)
        .iter()
        .map(|argument| argument.trim_start_matches("--"))
        .sorted()
        .join(",");

    if list.is_empty() {
        String::new()
    } else if list.len() <= MAX_LIST_LEN {
        format!("@{list}")
    } else {
        let hash = Uuid::new_v5(&Uuid::NAMESPACE_OID, list.as_bytes());
        format!("@{}", hash.simple())
    }
}

/// An option and its value are returned as one argument, `--option=value`.
fn significant_arguments(args: &str, is_test_name: impl Fn(&str) -> bool) -> Vec<String> {
    let words = args.split_whitespace().collect_vec();
    let mut rest = &words[..];

    let mut significant = Vec::new();
    while let Some(&word) = rest.split_off_first() {
        if IGNORED_OPTIONS_WITH_VALUE.contains(&word) {
            take_value(&mut rest);
        } else if SIGNIFICANT_OPTIONS_WITH_VALUE.contains(&word) {
            let value = take_value(&mut rest);
            significant.push(format!("{word}={}", file_name(&value)));
        } else if !is_test_name(word) && !selects_tests_or_device(word) {
            significant.push(word.to_owned());
        }
    }

    significant.retain(|argument| !IGNORED_ARGUMENTS.contains(&argument.as_str()));
    significant
}

/// Takes an option's value off the front of `rest`: one word, or all words of a path with spaces.
fn take_value(rest: &mut &[&str]) -> String {
    let next_option = rest.iter().position(|word| word.starts_with('-'));
    let candidates = &rest[..next_option.unwrap_or(rest.len())];

    let last_word_of_path = candidates
        .iter()
        .rposition(|word| word.contains(['/', '\\']));
    let word_count = match last_word_of_path {
        Some(index) => index + 1,
        None if candidates.is_empty() => 0,
        None => 1,
    };

    rest.split_off(..word_count).unwrap_or_default().join(" ")
}

fn selects_tests_or_device(word: &str) -> bool {
    pattern!(r"^(?:\w*\*|all|cpu|gpu|accelerator|custom|CL_DEVICE_TYPE_\w+|p?id\d+)$")
        .is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arguments_that_change_a_test_are_in_its_id() {
        for (args, suffix) in [
            ("", ""),
            ("--compilation-mode spir-v", "@compilation-mode=spir-v"),
            (
                "--wimpy --compilation-mode binary",
                "@compilation-mode=binary,wimpy",
            ),
            ("--compilation-mode online --num-worker-threads 8 -t 4", ""),
            (
                r"--compilation-cache-path C:\My CTS\cache small_images",
                "@small_images",
            ),
            (
                "--compilation-program /opt/a/ocloc.py -d",
                "@-d,compilation-program=ocloc.py",
            ),
            (
                "--compilation-cache-mode dump-cl-files",
                "@compilation-cache-mode=dump-cl-files",
            ),
            ("sin cos* gpu id1 -v", ""),
            ("char_sat_float", "@char_sat_float"),
            ("--of-a-later-release", "@of-a-later-release"),
        ] {
            assert_eq!(id_suffix(args, |word| word == "sin"), suffix, "{args}");
        }
    }

    #[test]
    fn long_lists_of_arguments_get_short_suffixes_that_differ() {
        let [first, second] = ["a ", "b "].map(|word| id_suffix(&word.repeat(900), |_| false));
        assert_ne!(first, second);
        assert_eq!(first.len(), 33);
    }
}
