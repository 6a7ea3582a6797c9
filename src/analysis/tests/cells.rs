//! How the invented verdicts of one stack are read, on both sides of each threshold.

use super::*;

/// `3P 2F` is `PPPFF`.
fn spelled(runs: &str) -> Cell {
    let verdicts = runs.split(' ').map(|part| {
        let letters = part.trim_start_matches(|c: char| c.is_ascii_digit());
        letters.repeat(part.strip_suffix(letters).unwrap().parse().unwrap_or(1))
    });
    cell("a", "1", &verdicts.collect::<String>(), 0, &[]).unwrap()
}

#[test]
fn a_lasting_change_is_a_turn_and_any_other_mix_is_flaky() {
    use Standing::*;
    for (runs, expected) in [
        ("SB", Unknown),
        ("PSB", Good),
        ("FHCB", Bad),
        ("f", Flaky),
        // After steady verdicts, three of the other kind are a turn.
        ("2P 2F", Flaky),
        ("2P 3F", TurnedBad),
        ("2F 2P", Flaky),
        ("2F 3P", TurnedGood),
        ("2P F S B 2F", TurnedBad),
        // After a single verdict it takes five.
        ("P 4F", Flaky),
        ("P 5F", TurnedBad),
        ("P 200F", TurnedBad),
        ("F 4P", Flaky),
        ("F 5P", TurnedGood),
        ("F 61P", TurnedGood),
        // These are true flakes.
        ("f 9P", Flaky),
        ("f 9F", Flaky),
        ("P F 9P", Flaky),
        ("F P 9F", Flaky),
        ("P 5F P", Flaky),
        ("9P F 9P", Flaky),
        ("2f 9P", Flaky),
        // Earlier flakes call for a row that chance gives at most once in a hundred.
        ("3P F P 3F", TurnedBad),
        ("2P F P 3F", Flaky),
        ("2P F P 4F", TurnedBad),
        ("P F P 4F", Flaky),
        ("P F P 5F", TurnedBad),
        // More than a third of failures was never steady.
        ("P F P F P 20F", Flaky),
        // A flake is forgotten once 62 verdicts have followed it.
        ("P F 61P", Flaky),
        ("P F 62P", Good),
        ("2F 62P", TurnedGood),
        ("P F P F P 62F", TurnedBad),
    ] {
        assert_eq!(spelled(runs).standing(), expected, "{runs}");
    }
}

#[test]
fn a_flake_is_rare_up_to_a_third_of_the_verdicts() {
    for (runs, expected) in [("PFP", true), ("Pf", true), ("PFPFP", false), ("PP", false)] {
        assert_eq!(spelled(runs).is_rare_flake(), expected, "{runs}");
    }
}

#[test]
fn failures_outweigh_a_flake_that_gives_so_many_at_most_once_in_twenty() {
    for (flake, later, expected) in [
        ("30P F P", "F", false),
        ("30P F P", "2F", true),
        ("3P F P", "2F", true),
        ("2P F P", "2F", false),
        ("PF", "4F", false),
        ("PF", "5F", true),
    ] {
        assert_eq!(
            spelled(later).outweighs(&spelled(flake)),
            expected,
            "{flake}, then {later}"
        );
    }
}

#[test]
fn a_cell_shows_its_latest_verdict_unless_it_is_flaky() {
    for (runs, expected) in [
        ("PB", "pass"),
        ("FHS", "hang"),
        ("SB", "blocked"),
        ("PF", "flaky"),
        ("2P 3C", "crash"),
    ] {
        assert_eq!(spelled(runs).look(), expected, "{runs}");
    }
}

#[test]
fn a_late_result_asks_for_a_new_sum_only_where_order_matters() {
    for (runs, late, is_done) in [("PP", Status::Pass, true), ("PP", Status::Fail, false)] {
        let mut cell = cell("a", "1", runs, 1, &[]).unwrap();
        let latest = cell.latest;
        let seen = ResultRef {
            at: DateTime::UNIX_EPOCH,
            run: RunNo(0),
            status: late,
        };
        let late = ResultSummary {
            result: seen,
            flake: false,
            lockup: None,
            build_ns: None,
            kernel_ns: None,
        };
        assert_eq!((cell.add(late), cell.latest), (is_done, latest));
    }
}

#[test]
fn a_flaky_cell_is_neither_good_nor_bad() {
    for (runs, is_good, is_bad) in [
        ("P", true, false),
        ("2F 3P", true, false),
        ("F", false, true),
        ("2P 3F", false, true),
        ("PF", false, false),
        ("S", false, false),
    ] {
        let standing = spelled(runs).standing();
        assert_eq!(
            (standing.is_good(), standing.is_bad()),
            (is_good, is_bad),
            "{runs}"
        );
    }
}
