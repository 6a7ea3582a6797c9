//! Compiles the interposer, and tells Cargo which folders `include_dir!` embeds.

use std::{env, fs, path::Path, process::Command};

fn main() {
    for folder in ["cases", "migrations", "static", "interposer"] {
        println!("cargo::rerun-if-changed={folder}");
    }

    let library = Path::new(&variable("OUT_DIR")).join("interposer.so");
    if needs_interposer() {
        compile_interposer(&library);
    } else {
        fs::write(library, "").expect("the build folder is writable");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn needs_interposer() -> bool {
    variable("CARGO_FEATURE_AGENT") == "1"
        && variable("CARGO_CFG_TARGET_OS") == "linux"
        && variable("CARGO_CFG_TARGET_ENV") == "gnu"
        && variable("CARGO_CFG_TARGET_POINTER_WIDTH") == "64"
}

/// `cargo install` installs no library, and a package cannot depend on its own. So the library is
/// compiled here, and the program carries its bytes.
fn compile_interposer(library: &Path) {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc
        .args(["interposer/lib.rs", "--crate-name=clmatrix_interposer"])
        .args(["--edition=2024", "--crate-type=cdylib"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Cstrip=symbols"])
        .args(["--target", &variable("TARGET")])
        .arg("-o")
        .arg(library);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let status = rustc.status().expect("Cargo names a compiler that runs");
    assert!(status.success(), "the interposer does not compile");
}
