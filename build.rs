//! `include_dir!` does not tell Cargo which folders it embeds, so a new file would not be noticed.

fn main() {
    for folder in ["cases", "migrations", "static"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
