//! Tests how the invented verdicts of one stack are read, on both sides of each threshold.

use super::*;

/// Makes a cell from letters with counts: `3P 2F` stands for `PPPFF`.
fn cell_of(runs: &str) -> Cell {
    let mut all_letters = String::new();
    for word in runs.split(' ') {
        let letters = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = word.strip_suffix(letters).unwrap().parse().unwrap_or(1);
        all_letters += &letters.repeat(count);
    }
    cell("a", "1", &results(&all_letters, 0))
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
        assert_eq!(cell_of(runs).standing(), expected, "{runs}");
    }
}

#[test]
fn a_flake_is_rare_up_to_a_third_of_the_verdicts() {
    for (runs, expected) in [("PFP", true), ("Pf", true), ("PFPFP", false), ("PP", false)] {
        assert_eq!(cell_of(runs).is_rare_flake(), expected, "{runs}");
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
            cell_of(later).fails_too_often_for_flake(&cell_of(flake)),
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
        assert_eq!(cell_of(runs).status_word(), expected, "{runs}");
    }
}

#[test]
fn a_late_result_asks_for_a_new_sum_only_where_order_matters() {
    for (late_letter, is_still_right) in [('P', true), ('F', false)] {
        let mut cell = cell("a", "1", &results("PP", 1));
        let latest = cell.latest;

        assert_eq!(cell.add(result(late_letter, 0)), is_still_right);
        assert_eq!(cell.latest, latest);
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
        let standing = cell_of(runs).standing();
        assert_eq!(standing.is_good(), is_good, "{runs}");
        assert_eq!(standing.is_bad(), is_bad, "{runs}");
    }
}
