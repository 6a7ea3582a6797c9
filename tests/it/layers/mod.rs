//! Imports point the way that `ARCHITECTURE.md` says.

mod circles;
mod imports;

use circles::circles;
use imports::Modules;

use crate::support::project_file;

/// A module may use those of later rows, and no other of its own.
const LAYERS: [&[&str]; 7] = [
    &["cli"],
    &["agent", "server"],
    &["report", "import"],
    &["store", "corpus"],
    &["analysis", "opencl_c"],
    &["model"],
    &["text", "http", "fuzz"],
];

fn layer_of(module: &str) -> usize {
    let layer = LAYERS.iter().position(|row| row.contains(&module));
    layer.unwrap_or_else(|| panic!("`{module}` needs a place in LAYERS"))
}

#[test]
fn no_module_uses_one_above_or_beside_it() {
    let imports = Modules::read(&project_file("")).imports();
    assert!(imports.len() > 1000, "the sources were not found");
    for import in imports {
        let (Some(user), Some(used)) = (import.user.first(), import.used.first()) else {
            continue;
        };
        assert!(
            user == used || layer_of(user) < layer_of(used),
            "{import:?}"
        );
    }
}

#[test]
fn no_files_or_folders_need_each_other() {
    let circles = circles(&Modules::read(&project_file("")).imports());
    assert!(
        circles.is_empty(),
        "move what both sides need into a file of its own: {circles:#?}"
    );
}

#[test]
fn a_circle_is_found_through_re_exports_folders_and_paths_in_code() {
    let modules = Modules::from_sources(&[
        ("src/lib.rs", ""),
        ("src/shop/mod.rs", "pub use till::Till;"),
        (
            "src/shop/till.rs",
            "fn f() { super::stock::shelf::count() }",
        ),
        ("src/shop/stock/mod.rs", ""),
        (
            "src/shop/stock/shelf.rs",
            "use crate::{shop::{self, Till}};",
        ),
        ("src/shop/door.rs", "use super::Till;"),
    ]);
    let found = circles(&modules.imports());
    let expected = [
        "shop/stock → shop/till (Till)".to_owned(),
        "shop/till → shop/stock (count)".to_owned(),
    ];
    assert_eq!(found, [expected.into()]);
}

#[test]
fn re_exports_and_unit_tests_make_no_circle() {
    let modules = Modules::from_sources(&[
        ("src/lib.rs", ""),
        ("src/shop/mod.rs", "pub use till::Till; struct Coin;"),
        (
            "src/shop/till.rs",
            "use super::Coin; mod tests { use super::super::door::Door; }",
        ),
        ("src/shop/door.rs", "use super::Till;"),
    ]);
    assert_eq!(modules.imports().len(), 2);
    assert!(circles(&modules.imports()).is_empty());
}
