//! Finds the files and folders that stand side by side and need each other.

use std::collections::BTreeSet;

use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};

use super::imports::Import;

/// Each circle is a list of the imports that form it, as `store/mod → store/history (Loaded)`.
pub fn circles(imports: &BTreeSet<Import>) -> Vec<BTreeSet<String>> {
    let edges: Vec<Edge> = imports.iter().map(Edge::between_siblings).collect();
    let graph: DiGraphMap<&str, ()> = edges
        .iter()
        .map(|edge| (edge.user.as_str(), edge.used.as_str()))
        .collect();
    let mut circles = Vec::new();
    for members in tarjan_scc(&graph) {
        let is_inside = |edge: &&Edge| {
            members.contains(&edge.user.as_str()) && members.contains(&edge.used.as_str())
        };
        if members.len() > 1 {
            circles.push(edges.iter().filter(is_inside).map(Edge::describe).collect());
        }
    }
    circles
}

/// An import as it looks in the deepest folder that holds both of its ends.
struct Edge {
    user: String,
    used: String,
    name: String,
}

impl Edge {
    fn between_siblings(import: &Import) -> Self {
        let shared_depth = std::iter::zip(&import.user, &import.used)
            .take_while(|(user, used)| user == used)
            .count();
        let entry_of_folder = |module: &[String]| {
            let entry = module.get(shared_depth).map_or("mod", String::as_str);
            format!("{}/{entry}", module[..shared_depth].join("/"))
        };
        Self {
            user: entry_of_folder(&import.user),
            used: entry_of_folder(&import.used),
            name: import.name.rsplit("::").next().unwrap().to_owned(),
        }
    }

    fn describe(&self) -> String {
        format!("{} → {} ({})", self.user, self.used, self.name)
    }
}
