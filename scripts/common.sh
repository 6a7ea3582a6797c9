# shellcheck shell=bash
# What the other scripts share. They source it, and are then in the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

say() { echo "==> $*" >&2; }

die() {
  echo "error: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# announce INSTALLER PACKAGE...
announce() {
  ((EUID == 0)) || has sudo || die "there is no sudo, so have root run this first: $*"
  say "Installing ${*:2}"
}

# Installs those of these Debian packages that are missing, and says so first.
apt_install() {
  local package missing=()
  has apt-get || die "this needs Debian's packages $*; install their like, and run cargo yourself"
  for package; do
    dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  announce "apt-get install" "${missing[@]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_native DEBIAN FEDORA ARCH: each a list of packages.
# shellcheck disable=SC2086
install_native() {
  if has apt-get; then
    apt_install $1
  elif has dnf; then
    announce "dnf install" $2 && as_root dnf install -y $2
  elif has pacman; then
    announce "pacman -S" $3 && as_root pacman -S --needed --noconfirm $3
  else
    die "install what Debian calls $1, and run this again"
  fi
}

least_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

rust_is_recent() {
  has cargo && printf '%s\n' "$least_rust" "$(cargo --version 2>/dev/null | cut -d' ' -f2)" | sort -CV
}

# Distributions' own Rust is often too old, so a missing one comes from rustup, in the user's home.
need_rust() {
  has cc || install_native "gcc libc6-dev" gcc gcc
  rust_is_recent && return
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  rust_is_recent && return
  say "Installing Rust $least_rust with rustup, for this user"
  local parts=(--profile minimal --component "clippy,rustfmt")
  if has rustup; then
    # The user's own default toolchain stays as it is.
    rustup toolchain install "$least_rust" "${parts[@]}"
    export RUSTUP_TOOLCHAIN=$least_rust
  else
    has curl || install_native "curl ca-certificates" curl curl
    curl --proto '=https' -sSf https://sh.rustup.rs |
      sh -s -- -y --no-modify-path --default-toolchain "$least_rust" "${parts[@]}" ||
      die "cannot get rustup; install Rust $least_rust or later, and run this again"
  fi
}

lab=${CLMATRIX_LAB:-${TMPDIR:-/tmp}/clmatrix-lab}
target=${CARGO_TARGET_DIR:-$PWD/target}
export CLMATRIX_LAB=$lab

# conda_install FOLDER PACKAGE...: an environment from conda-forge, unless it is there and whole.
conda_install() {
  [[ -e $1/.complete ]] && return
  has micromamba || die "this needs micromamba: https://mamba.readthedocs.io"
  say "Installing ${*:2} in $1"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >/dev/null
  touch "$1/.complete"
}

# cross COMMAND TARGET [ARGUMENT...]: cargo for another system, with its standard library built from
# source, since neither distributions nor conda-forge have it compiled for all of them.
cross() {
  local rust=$lab/rust-$least_rust.0
  conda_install "$rust" --no-deps {rust,rust-src,"rust-std-$(uname -m)-unknown-linux-gnu"}="$least_rust.0"
  PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$target/cross \
    "$rust/bin/cargo" "$1" --locked -Zbuild-std --target "${@:2}"
}

# Sets $clmatrix to a release build, unless the caller's $CLMATRIX names a program.
need_clmatrix() {
  clmatrix=${CLMATRIX:-$target/release/clmatrix}
  [[ -n ${CLMATRIX:-} ]] && return
  need_rust
  say "Building $clmatrix"
  cargo build --release --locked
}
