#!/usr/bin/env bash
# Installs what a task lacks, then runs `cargo make TASK`. `./x` alone lists the tasks.
# All that this script says goes to standard error, so that `--json` output stays clean.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
cache=${FERRIC_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ferric}

say() { printf 'x: %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v -- "$1" >/dev/null; }

# pin TOOL [KEY]: a value from pins.toml.
pin() {
  awk -v heading="[$1]" -v key="${2:-version}" '
    /^\[/ { inside = ($0 == heading) }
    inside && $1 == key { gsub(/"/, "", $3); print $3; found = 1 }
    END { exit !found }' "$root/pins.toml" || die "pins.toml has no ${2:-version} under [$1]"
}

list_tasks() {
  printf 'Usage: ./x TASK [ARGUMENTS]    Paths are relative to the root of the checkout.\n'
  awk -F '"' '
    sub(/^## /, "") { printf "\n%s\n", $0 }
    /^\[tasks\./ { task = substr($0, 8, length($0) - 8) }
    /^description/ { printf "  %-14s %s\n", task, $2 }' "$root/Makefile.toml"
}

# needs_of TASK ARGUMENTS: the words after "# needs:" in a task of Makefile.toml, and those after
# "# needs with FLAG:" if that flag is given.
needs_of() {
  FERRIC_WORDS=" ${*:2} " awk -v heading="[tasks.$1]" '
    /^\[/ { inside = ($0 == heading) }
    inside { found = 1 }
    inside && sub(/^# needs:/, "") { print }
    inside && sub(/^# needs with /, "") && sub(/:/, "") &&
      index(ENVIRON["FERRIC_WORDS"], " " $1 " ") { $1 = ""; print }
    END { exit !found }' "$root/Makefile.toml"
}

# System packages

packages=()
want() { [[ " ${packages[*]-} " == *" $1 "* ]] || packages+=("$1"); }
# program NAME PACKAGE: wants the package unless the program is there.
program() { has "$1" || want "$2"; }

os_field() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'; }
uses_apt() { has apt-get && [[ "$(os_field ID) $(os_field ID_LIKE)" =~ debian|ubuntu ]]; }
apt_offers() { LC_ALL=C apt-cache policy "$1" | grep 'Candidate: [^(]' >/dev/null; }
apt_offers_all() { for package; do apt_offers "$package" || return 1; done; }

as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    die "this needs root, and there is no sudo. As root, run: $*"
  fi
}

# Copies the machine's own entry for its main archive, with the components that hold the
# emulators in place of `main`. A copy keeps the mirror and the signing key.
add_apt_components() {
  local codename components=contrib component missing='' indexes entry file parts copy
  codename=$(os_field UBUNTU_CODENAME)
  [[ -z $codename ]] || components='universe multiverse'
  codename=${codename:-$(os_field VERSION_CODENAME)}
  # shellcheck disable=SC2016 # These are apt's variables.
  indexes=$(apt-get indextargets --format '$(COMPONENT) $(RELEASE) $(SOURCESENTRY)' \
    'Created-By: Packages' | awk -v suite="$codename" '$2 == suite || $2 == "stable"')
  for component in $components; do
    grep -q "^$component " <<<"$indexes" || missing+=" $component"
  done
  [[ -n $missing ]] || return 0
  read -r _ suite entry < <(grep '^main ' <<<"$indexes") ||
    die "apt has no source for $codename; enable$missing by hand and run this again"

  file=${entry%:*}
  if [[ $file == *.sources ]]; then
    copy=$(grep -v '^#' "$file" | awk -v RS= -v suite="$suite" '
      $0 ~ "Suites:([^\n]* )?" suite "( |\n|$)" && /Components:[^\n]*main/ { print; exit }' |
      sed "s/^Types:.*/Types: deb/; s/^Suites:.*/Suites: $suite/; s/^Components:.*/Components:$missing/")
  else
    copy=$(sed -n "${entry##*:}s/\([[:space:]]${suite}\)[[:space:]].*/\1$missing/p" "$file")
  fi
  parts=$(apt-config shell parts Dir::Etc::sourceparts/d | cut -d "'" -f 2)
  say "enabling$missing from this machine's mirror, in ${parts}ferric.${file##*.}"
  as_root tee -a "${parts}ferric.${file##*.}" >/dev/null <<<$'\n'"$copy"
  as_root apt-get update -qq
}

install_packages() {
  ((${#packages[@]})) || return 0
  uses_apt || die "install these (Debian's names), or use \`nix develop\`: ${packages[*]}"
  say "updating apt's package lists"
  as_root apt-get update -qq || say "some of apt's lists could not be updated"
  apt_offers_all "${packages[@]}" || add_apt_components
  say "installing with apt: ${packages[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "${packages[@]}"
  packages=()
}

# Tools under the user's home

download() {
  program curl curl
  install_packages
  say "downloading $1"
  curl --proto '=https' -fsSL --retry 3 --connect-timeout 30 -o "$2" "$1"
}

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# from_conda FOLDER SPEC...
from_conda() {
  say "installing ${*: -1} from conda-forge in $1"
  rm -rf "$1"
  # With -q, micromamba hides its errors too.
  "$(conda_client)" create -y -q -p "$1" -c conda-forge "${@:2}" ||
    die "that failed. To see why, run: $(conda_client) create -p $1 -c conda-forge ${*:2}"
}

# The maker's own build for Linux, checked against the sum that is published beside it.
# from_maker FOLDER NAME VERSION
from_maker() {
  local arch base file sums
  uses_apt || die "install $2 $3, or micromamba, which can fetch it"
  arch=$(dpkg --print-architecture)
  case $2 in
    gitea)
      base=https://dl.gitea.com/gitea/$3 file=gitea-$3-linux-$arch
      sums=$file.sha256
      ;;
    actionlint)
      base=https://github.com/rhysd/actionlint/releases/download/v$3
      file=actionlint_$3_linux_$arch.tar.gz sums=actionlint_$3_checksums.txt
      ;;
  esac
  mkdir -p "$1/bin"
  download "$base/$file" "$1/$file"
  download "$base/$sums" "$1/$sums"
  (cd "$1" && sha256sum -c --ignore-missing "$sums")
  case $file in
    *.tar.gz) tar -xzf "$1/$file" -C "$1/bin" "$2" ;;
    *) install "$1/$file" "$1/bin/$2" ;;
  esac
  rm "$1/$file"
}

need_cached_program() {
  local version folder
  version=$(pin "$1")
  folder=$cache/$1-$version
  if [[ ! -x $folder/bin/$1 ]]; then
    ! has "$1" || return 0
    if conda_client >/dev/null; then
      from_conda "$folder" "$1=$version"
    else
      from_maker "$folder" "$1" "$version"
    fi
  fi
  # Only the one program is put on PATH: a conda folder also holds a git and more of its own.
  mkdir -p "$cache/bin"
  ln -sf "$folder/bin/$1" "$cache/bin/$1"
}

need_rust() {
  local version
  version=$(pin rust)
  PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  [[ $(RUSTUP_AUTO_INSTALL=0 rustc -V 2>/dev/null) != "rustc $version "* ]] || return 0
  if ! has rustup; then
    if ! uses_apt; then
      has cargo || die "install rustup, or Rust $version with clippy, rustfmt and rust-src"
      say "$(rustc -V) differs from its pin, $version: the images may not be the published ones"
      return 0
    fi
    mkdir -p "$cache"
    download https://sh.rustup.rs "$cache/rustup-init.sh"
    say "installing rustup in ${CARGO_HOME:-$HOME/.cargo}; your shell's PATH is left alone"
    sh "$cache/rustup-init.sh" -y -q --no-modify-path --default-toolchain none
  fi
  PATH=$(dirname "$(command -v rustup)"):$PATH
  if ! rustup run "$version" rustc -V >/dev/null 2>&1; then
    say "installing Rust $version with rustup"
    rustup toolchain install "$version" --profile minimal -c clippy -c rustfmt --no-self-update
  fi
}

need_rust_linters() {
  if ! cargo clippy -V >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    say "installing clippy and rustfmt with rustup"
    rustup component add clippy rustfmt
  fi
}

# Sets FERRIC_RUST_SRC to the first of the folders that holds `core`.
find_rust_src() {
  for folder; do
    if [[ -f $folder/core/src/lib.rs ]]; then
      export FERRIC_RUST_SRC=$folder
      return 0
    fi
  done
  return 1
}

need_rust_src() {
  local version own cached inside=lib/rustlib/src/rust/library limit=()
  version=$(pin rust)
  own=$(rustc --print sysroot)/$inside cached=$cache/rust-src-$version
  ! find_rust_src "${FERRIC_RUST_SRC:-$own}" "$own" "$cached/$inside" || return 0
  if has rustup; then
    say "installing rust-src with rustup"
    # Behind some proxies rustup never answers.
    ! has timeout || limit=(timeout -k 5 60)
    ${limit[@]+"${limit[@]}"} rustup component add rust-src || say "rustup could not add rust-src"
    ! find_rust_src "$own" || return 0
  fi
  conda_client >/dev/null || die "install rust-src $version, and name its library folder in FERRIC_RUST_SRC"
  from_conda "$cached" --no-deps "rust-src=$version"
  find_rust_src "$cached/$inside" || die "$cached has no $inside"
}

need_cargo_make() {
  local version folder
  version=$(pin cargo-make)
  folder=$cache/cargo-make-$version
  [[ $(cargo-make make --version 2>/dev/null) != "cargo-make $version" ]] || return 0
  if [[ ! -x $folder/bin/cargo-make ]]; then
    say "building cargo-make $version in $folder, once; this takes a few minutes"
    # It only starts other programs, and optimising it would triple the wait.
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=256 \
      cargo install cargo-make --version "$version" --locked --no-default-features \
      --bin cargo-make --root "$folder"
  fi
  PATH=$folder/bin:$PATH
}

# Debian 12 has this LLVM and older Ubuntus do not. The check that uses it says when it is skipped.
need_llvm() {
  local version
  version=$(pin llvm)
  ! has "opt-$version" || return 0
  if uses_apt && { apt_offers "llvm-$version" || { as_root apt-get update -qq; apt_offers "llvm-$version"; }; }; then
    want "llvm-$version"
    install_packages
  else
    say "this system offers no llvm-$version"
    export FERRIC_NO_LLVM=1
  fi
}

want_packages_for() {
  case $1 in
    images) program ca65 cc65 ;;
    stockfish) [[ -n ${FERRIC_STOCKFISH-} ]] || program stockfish stockfish ;;
    opponents)
      program ethereal-chess ethereal-chess
      program glaurung glaurung
      program toga2 toga2
      ;;
    cross)
      program x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
      has aarch64-linux-gnu-gcc || { want gcc-aarch64-linux-gnu && want libc6-dev-arm64-cross; }
      ;;
    cross-runners)
      has wine || { want wine && want wine64; }
      program qemu-aarch64 qemu-user
      ;;
    git) program git git ;;
    faketime) program faketime faketime ;;
    llvm) ;; # Below, since not every system has it.
    rust-src) ;;
    emulators)
      has x64 || program x64sc vice
      [[ -d ${FERRIC_OPEN_ROMS:-/usr/share/open-roms/C64} ]] || want open-roms
      program atari800 atari800
      # atari800 takes a screenshot only in a window.
      program Xvfb xvfb
      program xdotool xdotool
      program mame mame
      ;;
    browser)
      [[ -n ${FERRIC_CHROMIUM-} ]] || program chromium chromium
      has firefox || program firefox-esr firefox-esr
      program WebKitWebDriver webkit2gtk-driver
      program Xvfb xvfb
      ;;
    linters)
      program shellcheck shellcheck
      program node nodejs
      program npm npm
      ;;
    test-tools)
      program minisign minisign
      program nix nix-bin
      program unzip unzip
      ;;
    *) die "Makefile.toml needs \`$1\`, which this script does not know" ;;
  esac
}

install_tools_for() {
  case $1 in
    images | rust-src | cross) need_rust_src ;;
    linters)
      need_rust_linters
      need_cached_program actionlint
      ;;
    test-tools) need_cached_program gitea ;;
    llvm) need_llvm ;;
  esac
}

set_up() {
  local need
  PATH=$PATH:/usr/games:$cache/bin
  program cc gcc
  if uses_apt; then
    [[ -f /usr/include/stdio.h ]] || want libc6-dev
    [[ -f /etc/ssl/certs/ca-certificates.crt ]] || want ca-certificates
  fi
  for need; do want_packages_for "$need"; done
  install_packages
  need_rust
  need_cargo_make
  for need; do install_tools_for "$need"; done
}

main() {
  local needs status=0
  case ${1:-help} in
    help | -h | --help) list_tasks && exit ;;
  esac
  needs=$(needs_of "$@") || die "there is no task \`$1\`; ./x alone lists them"
  cd "$root"
  # The flake's shell and packages bring every tool, and set FERRIC_NIX.
  if [[ -z ${FERRIC_NIX-} ]]; then
    # shellcheck disable=SC2086 # One word a need.
    set_up $needs >&2
  fi
  # cargo-make logs to standard output, and `--quiet` would silence the tasks as well. So the
  # tasks get the real output as descriptor 3, and of the log only complaints are kept.
  status_file=$(mktemp)
  trap 'rm -f "$status_file"' EXIT
  FERRIC_STDOUT=3 FERRIC_STATUS=$status_file cargo-make make --no-color --disable-check-for-updates "$@" \
    3>&1 > >(grep -v '^\[cargo-make\] INFO' >&2) || status=$?
  # The step that failed has left its own exit code.
  if ((status != 0)) && [[ $(<"$status_file") == [1-9]* ]]; then
    status=$(<"$status_file")
  fi
  exit "$status"
}

# Tests source this file to call single functions.
if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  main "$@"
fi
