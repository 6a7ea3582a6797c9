//! Which of a suite's arguments make its tests other tests.
//!
//! The CTS writes the options that it has consumed, sorted and joined with spaces. An option that
//! is not known here counts, since a comparison of different tests would blame the driver.

use itertools::Itertools;
use uuid::Uuid;

use super::file_name;
use crate::text::pattern;

/// A longer list of arguments is replaced by its hash, to keep the id within its limit.
const LONGEST: usize = 200;

/// Options whose value only says where files are, or how many threads share the work.
const NEUTRAL_WITH_VALUE: [&str; 8] = [
    "--compilation-cache-path",
    "--num-threadpool-threads",
    "--num-worker-threads",
    "--spirv-binaries-path",
    "--include-test-directory",
    "--second-include-test-directory",
    "--spirv-validator",
    "-t",
];
/// Options whose value says what is tested.
const COUNTING_WITH_VALUE: [&str; 3] = [
    "--compilation-cache-mode",
    "--compilation-mode",
    "--compilation-program",
];
/// Defaults that are spelled out, and what changes only the log, the threads or a cache.
const NEUTRAL: [&str; 9] = [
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

/// The ending of the tests' ids: `@compilation-mode=spir-v,wimpy`, or nothing.
pub fn variant(args: &str, is_test: impl Fn(&str) -> bool) -> String {
    let mut counting = Vec::new();
    let words = args.split_whitespace().collect_vec();
    let mut rest = &words[..];
    while let Some(&word) = rest.split_off_first() {
        if NEUTRAL_WITH_VALUE.contains(&word) {
            take_value(&mut rest);
        } else if COUNTING_WITH_VALUE.contains(&word) {
            counting.push(format!("{word}={}", file_name(&take_value(&mut rest))));
        } else if !is_test(word) && !picks_tests_or_device(word) {
            counting.push(word.to_owned());
        }
    }
    counting.retain(|option| !NEUTRAL.contains(&option.as_str()));
    let list = counting
        .iter()
        .map(|option| option.trim_start_matches("--"))
        .sorted()
        .join(",");
    match list.len() {
        0 => list,
        1..=LONGEST => format!("@{list}"),
        _ => format!(
            "@{}",
            Uuid::new_v5(&Uuid::NAMESPACE_OID, list.as_bytes()).simple()
        ),
    }
}

/// One word, or all words of a path with spaces in it.
fn take_value(rest: &mut &[&str]) -> String {
    let before_next_option = rest
        .iter()
        .take_while(|word| !word.starts_with('-'))
        .count();
    let candidates = &rest[..before_next_option];
    let end_of_path = candidates
        .iter()
        .rposition(|word| word.contains(['/', '\\']));
    let length = end_of_path.map_or(1, |last| last + 1).min(candidates.len());
    rest.split_off(..length).unwrap_or_default().join(" ")
}

fn picks_tests_or_device(word: &str) -> bool {
    pattern!(r"^(?:\w*\*|all|cpu|gpu|accelerator|custom|CL_DEVICE_TYPE_\w+|p?id\d+)$")
        .is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_arguments_that_change_a_test_are_in_its_id() {
        for (args, ending) in [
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
            assert_eq!(variant(args, |word| word == "sin"), ending, "{args}");
        }
    }

    #[test]
    fn long_lists_of_arguments_get_short_endings_that_differ() {
        let [first, second] = ["a ", "b "].map(|word| variant(&word.repeat(900), |_| false));
        assert_ne!(first, second);
        assert_eq!(first.len(), 33);
    }
}
