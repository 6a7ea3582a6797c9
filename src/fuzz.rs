//! The settings that the parsers' property tests share.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

/// Seeded and quick, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` ask for more.
pub fn config() -> Config {
    let given = Config::default();
    let rng_seed = match given.rng_seed {
        RngSeed::Random => RngSeed::Fixed(1),
        fixed => fixed,
    };
    Config {
        rng_seed,
        failure_persistence: None,
        ..given
    }
}

/// The sample with a few stretches cut out, doubled or replaced.
pub fn damaged(sample: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let words = [
        "",
        "0",
        "-1",
        "1e999",
        "18446744073709551616",
        "4294967296",
        "nan",
        "\n",
        "\\",
        "\"",
        "[",
        "]",
        "{",
        "}",
        "é",
    ];
    let filler = prop_oneof![
        select(words.to_vec()).prop_map(Vec::from),
        vec(any::<u8>(), 0..4)
    ];
    vec((any::<Index>(), 0..12_usize, filler, any::<bool>()), 1..4).prop_map(move |edits| {
        let mut text = sample.as_bytes().to_vec();
        for (place, length, filler, double) in edits {
            let start = place.index(text.len() + 1);
            let stretch = start..(start + length).min(text.len());
            let filler = if double {
                text[stretch.clone()].repeat(2)
            } else {
                filler
            };
            text.splice(stretch, filler);
        }
        text
    })
}
