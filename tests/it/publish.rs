//! Tests `clmatrix publish`. `tests/browser` opens a site in Chromium.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::json;

use crate::{sample_runs::*, support::*};

const ODD_CASE: &str = "../Odd <i>:?#";

fn sandbox_with_secrets() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut runs = three_versions();
    runs[1]["results"][0]["message"] = "no secret_name".into();
    runs[1]["results"][0]["log"] =
        "secret_log in /home/tester/k.cl on bench-1 and on render-77".into();
    runs[1]["results"][2]["case"] = ODD_CASE.into();
    runs[1]["results"][2]["status"] = "fail".into();
    runs[1]["cases"] = json!([
        {"case": "link/a", "revision": "1", "title": "secret_title", "file": "a.cl", "text": "int secret_source;"}
    ]);
    runs[2]["machine"] = "render-77".into();
    sandbox.import(&runs);
    sandbox.stdout(&[
        "ticket",
        "printf/b",
        "--ticket",
        "secret_ticket",
        "--note",
        "seen on bench-1",
    ]);
    sandbox
}

fn publish(sandbox: &Sandbox, flags: &[&str]) -> BTreeMap<PathBuf, String> {
    sandbox.stdout(&[&["publish", "--out", "site"], flags].concat());
    let entries = walkdir::WalkDir::new(sandbox.path("site"))
        .into_iter()
        .flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().to_owned(),
                fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn each_secret_is_published_only_when_asked_for_and_no_name_ever_is() {
    let sandbox = sandbox_with_secrets();
    let secret = regex::Regex::new(r"secret_[a-z]+|bench-1|render-77|tester").unwrap();
    for (flags, expected) in [
        (&["--with-sources"][..], "secret_source secret_title"),
        (&["--with-logs"], "secret_log secret_name"),
        (&["--with-tickets"], "secret_ticket"),
        (&[], ""),
    ] {
        let site = publish(&sandbox, flags);
        let mut found = Vec::from_iter(
            site.values()
                .flat_map(|text| secret.find_iter(text))
                .map(|found| found.as_str()),
        );
        found.sort();
        found.dedup();
        assert_eq!(found.join(" "), expected);
    }
}

#[test]
fn every_link_is_relative_and_leads_to_a_file_of_the_site() {
    let sandbox = sandbox_with_secrets();
    let site = publish(&sandbox, &[]);
    let link = regex::Regex::new(r#" (?:href|src|action)="([^"?#]+)"#).unwrap();
    for (path, text) in &site {
        let is_page = path
            .extension()
            .is_some_and(|extension| extension == "html");
        assert!(!is_page || !text.contains("<i>:"), "{path:?}");
        for found in link.captures_iter(text) {
            let target = path.with_file_name(&found[1]).canonicalize();
            assert!(
                target.is_ok_and(|target| site.contains_key(&target)),
                "{path:?} links to {}",
                &found[1]
            );
        }
    }

    assert_has(sandbox.read("site/feed.atom"), "printf/b");
    assert_has(
        sandbox.read("site/cases/link/a.html"),
        "fixed by driver 580.1",
    );
    let blocklist = sandbox.stdout(&["export", "--format", "blocklist"]);
    assert_eq!(
        sandbox.read("site/clmatrix-blocklist.json"),
        blocklist.replace("secret_title", "")
    );
    assert!(
        publish(&sandbox, &[]) == site,
        "the same history gives the same site"
    );
}

#[test]
fn only_files_of_an_earlier_site_are_replaced_or_removed() {
    let sandbox = sandbox_with_secrets();
    sandbox.write("docs/index.html", "mine");
    assert_has(
        sandbox.error_message(&["publish", "--out", "docs"]),
        "has not written it",
    );
    assert_eq!(sandbox.read("docs/index.html"), "mine");

    sandbox.write("site/.git/HEAD", "mine");
    publish(&sandbox, &["--as-of", "2026-03-01"]);
    sandbox.write("site/CNAME", "mine");
    let later_files = publish(&sandbox, &[]);

    let list = sandbox.read("site/.clmatrix-site");
    sandbox.write("site/.clmatrix-site", format!("{list}../docs/index.html\n"));
    assert!(publish(&sandbox, &["--as-of", "2026-03-01"]).len() < later_files.len());
    assert!(!sandbox.path("site/failures").exists());
    for file in ["site/.git/HEAD", "site/CNAME", "docs/index.html"] {
        assert_eq!(sandbox.read(file), "mine");
    }

    sandbox.write("site/failures/2/link/a.html", "mine");
    assert_has(
        sandbox.error_message(&["publish", "--out", "site"]),
        "is in the way",
    );
}
