#!/usr/bin/env bash
# Leaves what a release offers in target/packages/. The workflow runs it for a tag.
#
#   package.sh npm                    packs the site that is in dist/
#   package.sh command-line TARGET    builds the command line for a target that this machine can run
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

packages=$PWD/target/packages
mkdir -p "$packages"

fail() {
  printf 'package.sh: %s\n' "$*" >&2
  exit 1
}

# check_tag FILE VERSION
check_tag() {
  [[ ${GITHUB_REF_TYPE:-} != tag || $GITHUB_REF_NAME == "v$2" ]] ||
    fail "The tag is $GITHUB_REF_NAME, but $1 has the version $2."
}

package_npm() {
  check_tag www/package/package.json "$(node --print 'require("./dist/package.json").version')"
  npm pack ./dist --pack-destination "$packages"
}

package_command_line() {
  local target=$1 program=hoplab
  if [[ $target == *windows* ]]; then
    program=hoplab.exe
    # Otherwise it needs Visual C++'s runtime, which Windows does not come with.
    export RUSTFLAGS=-Ctarget-feature=+crt-static
  fi
  cargo build --release --locked --target "$target" --bin hoplab

  local folder=target/$target/package version
  mkdir -p "$folder"
  cp "target/$target/release/$program" LICENSE-* "$folder"
  version=$("$folder/$program" --version)
  check_tag Cargo.toml "${version#hoplab }"
  # No other test runs on macOS or Windows.
  "$folder/$program" route www/examples/orders.hoplab --exchange orders --key order.pay.failed | grep audit

  cd "$folder"
  if [[ $target == *windows* ]]; then
    7z a "$packages/hoplab-$target.zip" ./*
  else
    tar -czf "$packages/hoplab-$target.tar.gz" -- *
  fi
}

case "${1:-} $#" in
  "npm 1") package_npm ;;
  "command-line 2") package_command_line "$2" ;;
  *) fail "Give it npm, or command-line and a target." ;;
esac
