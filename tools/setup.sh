#!/usr/bin/env bash
# Installs what a task of the Makefile lacks: from Debian's packages where apt exists, and
# otherwise R packages from CRAN. For anything else it says what to install.
# Usage: tools/setup.sh demo|test|lint|check|site|coverage|engines
set -euo pipefail
task=$1

have() { command -v "$1" >/dev/null; }
fail() { echo "$*" >&2; exit 1; }

apt_get() {
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# Installs those of the named packages that Debian has. The callers check the outcome.
debian_install() {
  have apt-get || return 0
  # One broken source must not stop the others from being used.
  [ -n "${updated:-}" ] || apt_get update || true
  updated=yes
  local name known=
  for name in "$@"; do
    if apt-cache show "$name" 2>/dev/null | grep '^Filename:' >/dev/null; then known+=" $name"; fi
  done
  [ -z "$known" ] || { echo "Installing$known"; apt_get install -y --no-install-recommends $known; }
}

# need_program PROGRAM DEBIAN_PACKAGE
need_program() {
  have "$1" || debian_install "$2"
  have "$1" || fail "Please install $1 (Debian's package is $2), then try again."
}

# Debian 12 keeps a recent Rust under the names *-web. configure says what to do if it is too old.
need_rust() {
  have cargo || debian_install cargo-web rustc-web
  have cargo || debian_install cargo rustc
  ./configure >/dev/null
}

# need_rust_component SUBCOMMAND RUSTUP_COMPONENT DEBIAN_12_PACKAGE DEBIAN_PACKAGE
need_rust_component() {
  local works="cargo $1 --version"
  $works &>/dev/null || ! have rustup || rustup component add "$2"
  $works &>/dev/null || debian_install "$3"
  $works &>/dev/null || debian_install "$4"
  $works &>/dev/null || fail "Please install Rust's $2, then try again."
}

missing_packages() { Rscript tools/needs.R --missing "$@" | xargs; }

# Tries to install the R packages in the given fields of DESCRIPTION, and sets $missing to the rest.
install_packages() {
  missing=$(missing_packages "$@")
  [ -n "$missing" ] || return 0
  if have apt-get; then
    debian_install $(printf 'r-cran-%s\n' $missing | tr '[:upper:]' '[:lower:]')
  else
    Rscript -e 'repos <- sub("@CRAN@", "https://cloud.r-project.org", getOption("repos"))' \
            -e 'install.packages(commandArgs(TRUE), repos = repos)' $missing
  fi
  missing=$(missing_packages "$@")
}

need_packages() {
  install_packages "$@"
  [ -z "$missing" ] || fail "Please install these R packages with install.packages(): $missing"
}

want_suggested() {
  install_packages Suggests
  [ -z "$missing" ] || echo "Going on without these optional R packages, which CRAN has: $missing"
}

want_browser() {
  have chromium || debian_install chromium
  have chromium || echo "Going on without chromium, so the report is not tested in a browser."
}

need_program Rscript r-base-core
need_program cc r-base-dev
need_program xz xz-utils
# A compiler alone does not bring the libraries that R links packages with.
if have apt-get && [ "$(command -v Rscript)" = /usr/bin/Rscript ]; then
  dpkg -s r-base-dev &>/dev/null || debian_install r-base-dev
fi
need_rust
need_packages Imports "Config/Needs/$task"

case $task in
  test | coverage)
    want_suggested
    want_browser
    ;;
  lint)
    need_rust_component fmt rustfmt rustfmt-web rustfmt
    need_rust_component clippy clippy rust-web-clippy rust-clippy
    ;;
  check)
    want_suggested
    need_program pandoc pandoc
    need_program qpdf qpdf
    need_program checkbashisms devscripts
    ;;
  engines)
    need_program pg_config postgresql
    [ -x "$(pg_config --bindir)/initdb" ] || debian_install postgresql
    need_program java default-jre-headless
    need_program pip3 python3-pip
    have micromamba || fail "Please install micromamba, then try again."
    ;;
  site)
    want_suggested
    need_program pandoc pandoc
    ;;
esac
