//! Decides which of the dashboard's addresses a static site has, and names their files.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};

use crate::{
    analysis::{Cell, Column, History},
    model::CaseId,
    report::export::Format,
    server::links,
    text::pattern,
};

pub const SEARCH: &str = "/search";
pub const SEARCH_INDEX: &str = "/search-index";

const EXPORTS: [Format; 3] = [Format::Blocklist, Format::BlocklistC, Format::MatrixCsv];
/// These filters and pagers have few values, so the site has a file for each that a link uses.
const PUBLISHED_PARAMETERS: [&str; 13] = [
    "all", "changes", "columns", "device", "differ", "from", "kind", "page", "slower", "state",
    "status", "to", "versions",
];
const MAX_PLAIN_NAME_BYTES: usize = 100;
const HASH_BYTES: usize = 6;

#[derive(Clone)]
pub struct SiteFile {
    /// The server answers with the file's contents at this address.
    pub address: String,
    /// This has only characters that need no escape in a link or on any file system.
    pub path: String,
}

pub struct Target {
    pub file: SiteFile,
    /// This is a query or a fragment for the browser, or empty.
    pub suffix: String,
    /// The site lacks the page that was linked to, and this file is the nearest.
    pub is_stand_in: bool,
}

pub struct SiteMap {
    /// This has the file for the address of each cell's last failure. A pass has nothing to show.
    failures: HashMap<String, String>,
}

impl SiteMap {
    pub fn new(history: &History) -> Self {
        let mut failures = HashMap::new();
        for column in history.columns() {
            for cell in column.cells() {
                if let Some(failure) = cell.last_failure {
                    failures.insert(
                        links::result(&failure.run, &cell.case),
                        failure_path(column, cell),
                    );
                }
            }
        }
        Self { failures }
    }

    /// The search leads to every case, also to one that no page links to.
    pub fn starting_files(&self, history: &History) -> Vec<SiteFile> {
        let cases = history.cases().into_iter().map(case_file);
        let home = self.target("/").map(|target| target.file);
        home.into_iter().chain(cases).collect()
    }

    /// Returns `None` for an address that needs a server.
    pub fn target(&self, link: &str) -> Option<Target> {
        let (address, fragment) = link.split_at(link.find('#').unwrap_or(link.len()));
        let (route, query) = address.split_once('?').unwrap_or((address, ""));
        let parameters: BTreeMap<String, String> = serde_html_form::from_str(query).ok()?;
        let target = |file, suffix: &str| Target {
            file,
            suffix: suffix.to_owned(),
            is_stand_in: false,
        };

        if let Some(words) = parameters.get("q").or(parameters.get("tag")) {
            let query = format!("?q={}", links::escape_for_query(words));
            return Some(target(self.target(SEARCH)?.file, &query));
        }
        if let Some(path) = self.failures.get(route) {
            let file = SiteFile {
                address: route.to_owned(),
                path: path.clone(),
            };
            return Some(target(file, fragment));
        }
        if let Some(case) = case_of_result(route) {
            return Some(Target {
                is_stand_in: true,
                ..target(case_file(&case), "")
            });
        }

        let file = SiteFile {
            address: address.to_owned(),
            path: path_of(route, &parameters)?,
        };
        Some(target(file, fragment))
    }
}

pub fn case_file(case: &CaseId) -> SiteFile {
    SiteFile {
        address: links::case(case),
        path: format!("cases/{}.html", file_name(case.as_str())),
    }
}

/// The path does not name the run, so a link to it outlasts the next night's.
fn failure_path(column: &Column, cell: &Cell) -> String {
    let is_latest = column
        .latest_cell(&cell.case)
        .is_some_and(|latest| latest.revision == cell.revision);
    let name = if is_latest {
        cell.case.to_string()
    } else {
        format!("{}@{}", cell.case, cell.revision)
    };
    format!("failures/{}/{}.html", column.no, file_name(&name))
}

fn case_of_result(route: &str) -> Option<CaseId> {
    let (_run, case) = route.strip_prefix("/runs/")?.split_once('/')?;
    Some(decode(case).into())
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn path_of(route: &str, parameters: &BTreeMap<String, String>) -> Option<String> {
    let (section, rest) = route[1..].split_once('/').unwrap_or((&route[1..], ""));
    let page = match (section, rest) {
        ("", "") => "index".to_owned(),
        ("matrix" | "regressions" | "devices" | "advice" | "compare" | "search", "") => {
            section.to_owned()
        }
        ("devices" | "cases", _) => format!("{section}/{}", file_name(&decode(rest))),
        ("static", _) => return Some(route[1..].to_owned()),
        ("feed.atom", "") => return Some(section.to_owned()),
        ("search-index", "") => return Some("search-index.js".to_owned()),
        ("export", _) => {
            let format = EXPORTS.iter().find(|format| format.to_string() == rest)?;
            return Some(format.file_name().to_owned());
        }
        _ => return None,
    };

    if parameters.is_empty() {
        return Some(format!("{page}.html"));
    }
    if !parameters
        .keys()
        .all(|name| PUBLISHED_PARAMETERS.contains(&name.as_str()))
    {
        return None;
    }
    let variant = parameters
        .iter()
        .map(|(name, value)| format!("{name}-{value}"))
        .join("-");
    Some(format!(
        "{page}.{}.html",
        file_name(&variant).replace('/', ".")
    ))
}

/// Keeps a name that every file system and web server takes as it is. Any other is made so, and gets
/// a hash, which tells it from names that differ only in case or in what was replaced.
fn file_name(name: &str) -> String {
    let is_plain = pattern!(r"^[a-z0-9][a-z0-9_-]*(?:/[a-z0-9][a-z0-9_-]*)*$").is_match(name);
    let is_reserved_on_windows =
        pattern!(r"(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d)(?:/|$)").is_match(name);
    if is_plain && !is_reserved_on_windows && name.len() <= MAX_PLAIN_NAME_BYTES {
        return name.to_owned();
    }

    let lower_case = name.to_lowercase();
    let mut readable = pattern!("[^a-z0-9]+")
        .replace_all(&lower_case, "-")
        .into_owned();
    readable.truncate(MAX_PLAIN_NAME_BYTES);
    let hash = hex::encode(&Sha256::digest(name)[..HASH_BYTES]);
    format!("{hash}-{}", readable.trim_matches('-'))
}

#[test]
fn no_name_leaves_its_folder_or_is_that_of_another() {
    let names = [
        "a/b", "A/b", "a/../b", "/a/b", "a\\b", "a/b.html", "a/b?", "a/nul", "é", "..",
    ];
    let files = names.map(file_name);
    assert!(files.iter().all_unique());
    assert_eq!(files[0], "a/b");
    for file in &files[1..] {
        assert!(pattern!("^[a-z0-9-]+$").is_match(file), "{file}");
    }
}
