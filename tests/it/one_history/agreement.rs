//! Builds random histories, and holds that every way to read them gives the same answer.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{sample_runs::*, server::Server, support::*};

const SEEDS: std::ops::Range<u64> = 0..4;
/// Each device has a history of its own, so one database tries several.
const DEVICES: [&str; 3] = ["Card A", "Card B", "Card C"];
const DRIVERS: [&str; 4] = ["550.1", "560.1", "570.1", "580.1"];
const CASES: [&str; 8] = ["k/a", "k/b", "k/c", "k/d", "k/e", "k/f", "k/g", "k/h"];
const RUNS_PER_DEVICE: u32 = 12;

struct RandomHistory {
    runs: Vec<Value>,
    excluded_ids: Vec<String>,
}

impl RandomHistory {
    /// The runs come in no order of versions, and their cases are edited back and forth.
    fn new(random: &mut Rng) -> Self {
        let mut runs = Vec::new();
        let mut excluded_ids = Vec::new();
        for (device, number) in DEVICES.into_iter().cartesian_product(1..=RUNS_PER_DEVICE) {
            let id = format!("{device}-{number}").replace(' ', "-");
            let driver = random.choice(DRIVERS).unwrap();
            let mut run = sample_run(&id, number, driver, "");
            run["results"] = CASES
                .iter()
                .filter_map(|case| random_result(random, case))
                .collect();
            if random.u8(..12) == 0 {
                run["started"] = format!("2036-01-{number:02}T10:00:00Z").into();
            }
            if random.u8(..12) == 0 {
                excluded_ids.push(id);
            }
            runs.push(with_stack_field(run, "device_name", device));
        }
        Self { runs, excluded_ids }
    }

    /// Imports the runs in a random order, of which the second half arrives late.
    fn store(&mut self, random: &mut Rng) -> (Sandbox, Server) {
        random.shuffle(&mut self.runs);
        let (early, late) = self.runs.split_at(self.runs.len() / 2);
        let (sandbox, server) = Server::with_runs(early);
        assert_eq!(server.get("/").status, 200);
        sandbox.import(late);
        for id in &self.excluded_ids {
            sandbox.stdout(&["runs", "exclude", id]);
        }
        (sandbox, server)
    }
}

fn random_result(random: &mut Rng, case: &str) -> Option<Value> {
    let status = match random.u8(..20) {
        0..11 => "pass",
        11..16 => "fail",
        16 => "hang",
        17 => "skip",
        _ => return None,
    };
    let is_edited = case < "k/d" && random.u8(..3) == 0;
    let revision = if is_edited { "2" } else { "1" };
    Some(json!({ "case": case, "revision": revision, "status": status }))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn word_of(cell: &Value) -> &str {
    let field = if cell["standing"] == "flaky" {
        "standing"
    } else {
        "status"
    };
    cell[field].as_str().unwrap()
}

fn check_the_cells_and_their_counts(sandbox: &Sandbox, server: &Server) {
    let matrix = server.get("/api/v1/matrix").json();
    let rows = list(&matrix["rows"]);
    let cells = rows.iter().flat_map(|row| list(&row["cells"]));
    let words = cells
        .filter(|cell| !cell.is_null())
        .map(word_of)
        .collect_vec();
    let on_the_page = server
        .get("/matrix")
        .find_all(r#"<a class="(\w+)[^"]*" href="/runs/"#);
    assert_eq!(on_the_page, words);
    assert_eq!(sandbox.json(&["stacks", "--json"]), list(&matrix["stacks"]));

    let markdown = server.get("/export/markdown").body;
    let junit = server.get("/export/junit");
    let junit_problems = junit.find_all(r#"<testsuite .* errors="(\d+" failures="\d+)""#);
    for (index, stack) in list(&matrix["stacks"]).iter().enumerate() {
        let cells = rows.iter().map(|row| &row["cells"][index]);
        let counts = cells.filter(|cell| !cell.is_null()).map(word_of).counts();
        let count_of = |word: &str| counts.get(word).copied().unwrap_or(0);
        let words = ["pass", "fail", "hang", "crash", "flaky", "skip"];
        for word in words {
            assert_eq!(stack["tally"][word], count_of(word), "{word} in {stack}");
        }

        let counted = words.iter().filter(|word| count_of(word) > 0);
        let tally = counted
            .map(|word| format!("{} {word}", count_of(word)))
            .join(", ");
        let label = stack["label"].as_str().unwrap();
        let device_page = server.get(&format!("/devices/{}", stack["number"]));
        assert_has(device_page.body, &format!("{label}: {tally}\""));
        assert_has(&markdown, &format!("| {tally} |"));

        let problems = junit_problems[index].split("\" failures=\"");
        let problem_count: usize = problems.map(|count| count.parse::<usize>().unwrap()).sum();
        assert_eq!(
            problem_count,
            count_of("fail") + count_of("hang") + count_of("flaky")
        );
    }
}

fn check_the_regressions(sandbox: &Sandbox, server: &Server) {
    let regressions = sandbox.json(&["regressions", "--json"]);
    assert_eq!(regressions, list(&server.get("/api/v1/regressions").json()));

    let current = regressions
        .iter()
        .filter(|fault| fault["outdated"] == false);
    let open = current
        .filter(|fault| fault["fixed_in"].is_null())
        .collect_vec();
    let figures = server.get("/").find_all(r"<b>(\d+)</b> open regression");
    assert_eq!(figures, [open.len().to_string()]);

    let feed = server.get("/feed.atom");
    let summaries = feed.find_all(r"(?s)<title>(Regression.*?)</entry>");
    let blocklist = server.get("/export/blocklist").json();
    for fault in open {
        let case = fault["case"].as_str().unwrap();
        let device = fault["device"].as_str().unwrap();
        let announces = |entry: &String| {
            entry.contains(case) && entry.contains(device) && !entry.contains("no longer")
        };
        assert!(summaries.iter().any(announces), "{fault} in {summaries:#?}");
        let blocks = |entry: &Value| entry["case"] == case && entry["devices"][0] == device;
        assert!(list(&blocklist).iter().any(blocks), "{fault}");
    }
}

fn check_that_comparisons_mirror_and_match_the_advice(server: &Server) {
    let changed = |from: &Value, to: &Value, change: &str| {
        let changes = server
            .get(&format!("/api/v1/compare?from={from}&to={to}"))
            .json();
        let of_kind = list(&changes)
            .iter()
            .filter(|entry| entry["change"] == change);
        Value::from_iter(of_kind.map(|entry| entry["case"].clone()))
    };
    for stack in list(&server.get("/api/v1/stacks").json()) {
        let from = &stack["number"];
        let advice = server
            .get(&format!("/api/v1/advice?device={from}&from={from}"))
            .json();
        for version in list(&advice) {
            let to = &version["stack"];
            assert_eq!(changed(from, to, "broke"), version["breaks"]);
            assert_eq!(changed(to, from, "fixed"), version["breaks"]);
        }
    }
}

/// Returns what the history says, without the numbers and dates that follow the order of import.
fn story(server: &Server) -> BTreeMap<&'static str, Vec<String>> {
    let faults = server.get("/api/v1/regressions?all=true").json();
    let fault_fields = [
        "/device",
        "/case",
        "/revision",
        "/last_good",
        "/first_bad",
        "/fixed_in",
        "/outdated",
    ];
    let matrix = server.get("/export/matrix-csv").body;
    BTreeMap::from([
        ("faults", sorted_fields(list(&faults), &fault_fields)),
        ("matrix", matrix.lines().map(String::from).collect()),
    ])
}

#[test]
fn all_views_of_a_random_history_agree_whatever_the_order_of_import() {
    for seed in SEEDS {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let mut history = RandomHistory::new(&mut random);
        let (sandbox, server) = history.store(&mut random);
        check_the_cells_and_their_counts(&sandbox, &server);
        check_the_regressions(&sandbox, &server);
        check_that_comparisons_mirror_and_match_the_advice(&server);

        let (_other_sandbox, other_server) = history.store(&mut random);
        assert_eq!(story(&server), story(&other_server));
    }
}
