//! The settings that the parsers' property tests share.

use proptest::test_runner::{Config, RngSeed};

/// Seeded and quick, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` ask for more.
pub fn config() -> Config {
    let given = Config::default();
    let rng_seed = match given.rng_seed {
        RngSeed::Random => RngSeed::Fixed(1),
        fixed => fixed,
    };
    Config { rng_seed, failure_persistence: None, ..given }
}
