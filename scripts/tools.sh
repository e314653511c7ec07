# shellcheck shell=bash
# Finds the tools that ./dev runs. Each `need_*` does nothing if its tool is there, and otherwise
# installs it or stops with what to do. Written for bash 3.2, which is what macOS has.

CACHE=${HOPLAB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hoplab}
WASM_TARGET=wasm32-unknown-unknown
TRUNK_VERSION=0.21.14
ESBUILD_VERSION=0.28.0
RABBITMQ_VERSION=4.2.5
RABBITMQ_FOLDER=rabbitmq/env
# shellcheck disable=SC2034 # ./dev tries `hoplab pull` on this one too.
OLD_RABBITMQ_VERSION=3.13.7
PIKA_VERSION=1.5.2
MDBOOK_VERSION=0.5.2
MKDOCS_MATERIAL_VERSION=9.8.3
SPHINX_VERSION=9.0.4
MYST_VERSION=5.2.1
SHELLCHECK_VERSION=0.11.0
RUFF_VERSION=0.16.9
ACTIONLINT_VERSION=1.7.12
# conda-forge has the wasm target for only some releases of Rust.
CONDA_RUST_VERSION=1.96.0
RUSTUP_SECONDS=${HOPLAB_RUSTUP_SECONDS:-300}

# Trunk reads NO_COLOR as a boolean option, and refuses the usual `1`.
if [[ -n ${NO_COLOR:-} ]]; then export NO_COLOR=true; fi

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

run() {
  say "$*"
  "$@"
}

has() { command -v "$1" >/dev/null; }

is_root() { ((EUID == 0)); }

# has_version PROGRAM VERSION, for a program that prints its name and then its version.
has_version() { [[ "$("$1" --version 2>/dev/null) " == *" $2 "* ]]; }

# Puts the programs of one installation in the cache ahead of all others.
use_cached() {
  [[ -d $CACHE/$1/bin ]] || return 0
  export PATH="$CACHE/$1/bin:$PATH"
}

# within SECONDS COMMAND... macOS has no `timeout`.
within() {
  local deadline=$((SECONDS + $1))
  shift
  "$@" &
  local job=$!
  while kill -0 "$job" 2>/dev/null; do
    if ((SECONDS >= deadline)); then
      say "Giving up on $1, which is taking too long"
      kill "$job" 2>/dev/null
      break
    fi
    sleep 1
  done
  wait "$job"
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 verb=create
  shift
  has micromamba || return 1
  if [[ -d $CACHE/$folder/conda-meta ]]; then verb=install; fi
  say "Installing $* from conda-forge into $CACHE/$folder"
  micromamba "$verb" --yes --quiet --prefix "$CACHE/$folder" \
    --override-channels --channel conda-forge "$@" && use_cached "$folder"
}

# cargo_install CRATE VERSION [OPTION]... Little optimisation, since compiling is the long part.
cargo_install() {
  local crate=$1 version=$2
  shift 2
  say "Compiling $crate $version into $CACHE/cargo. This takes a few minutes, once."
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off \
    cargo install "$crate" --version "$version" --root "$CACHE/cargo" "$@"
  use_cached cargo
}

apt_install() {
  local sudo=(env)
  has apt-get || return 1
  if ! is_root; then
    has sudo || return 1
    sudo=(sudo env)
  fi
  say "Installing $* with apt"
  "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

has_wasm_target() {
  local folder
  folder=$(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null) &&
    compgen -G "$folder/libstd-*" >/dev/null
}

install_conda_rust() {
  conda_install rust "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION"
}

# Every stage takes the same toolchain, or each would rebuild what the last one built.
need_rust() {
  has_wasm_target || use_cached rust
  has cargo || install_conda_rust || fail "Rust is missing. Install it with rustup, then try again."
}

need_wasm_target() {
  need_rust
  has_wasm_target && return
  if has rustup; then
    say "Adding the $WASM_TARGET target with rustup (for up to $RUSTUP_SECONDS s)"
    within "$RUSTUP_SECONDS" rustup target add "$WASM_TARGET" && has_wasm_target && return
  fi
  install_conda_rust && has_wasm_target && return
  fail "Rust has no $WASM_TARGET target. Run \`rustup target add $WASM_TARGET\`," \
    "or install micromamba so that a toolchain can come from conda-forge."
}

need_lint_components() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  has rustup && run within "$RUSTUP_SECONDS" rustup component add rustfmt clippy && return
  fail "rustfmt or clippy is missing. Run \`rustup component add rustfmt clippy\`."
}

# Releases differ in what they find, so the pinned one comes first. Failing that, any will do.
need_shellcheck() {
  has_shellcheck || use_cached shellcheck
  has_shellcheck || conda_install shellcheck "shellcheck=$SHELLCHECK_VERSION" ||
    has shellcheck || apt_install shellcheck ||
    fail "Put shellcheck on PATH, or install micromamba to get it from conda-forge."
}

has_shellcheck() { [[ $(shellcheck --version 2>/dev/null) == *"version: $SHELLCHECK_VERSION"* ]]; }

need_actionlint() {
  has actionlint || use_cached actionlint
  has actionlint || conda_install actionlint "actionlint=$ACTIONLINT_VERSION" ||
    fail "Put actionlint on PATH, or install micromamba to get it from conda-forge."
}

# Other releases format differently, so only this one counts.
need_ruff() {
  has_version ruff "$RUFF_VERSION" || use_cached ruff
  has_version ruff "$RUFF_VERSION" && return
  conda_install ruff "ruff=$RUFF_VERSION" && return
  need_python
  run python3 -m pip install --quiet --upgrade --target "$CACHE/ruff" "ruff==$RUFF_VERSION"
  use_cached ruff
}

need_trunk() {
  has_version trunk "$TRUNK_VERSION" && has wasm-opt && return
  use_cached cargo
  use_cached conda
  # Without a wasm-opt on PATH, Trunk downloads one.
  if has_version trunk "$TRUNK_VERSION"; then
    has wasm-opt || conda_install conda binaryen || true
  else
    conda_install conda "trunk=$TRUNK_VERSION" binaryen ||
      cargo_install trunk "$TRUNK_VERSION" --locked
  fi
}

# The tool and the crate must be of exactly the same version.
need_wasm_bindgen() {
  local version
  version=$(sed -n 's/^wasm-bindgen = .*"=\([0-9.]*\)".*/\1/p' Cargo.toml)
  [[ -n $version ]] || fail "Cargo.toml must pin wasm-bindgen, as in version = \"=0.2.130\"."
  has_wasm_bindgen "$version" || use_cached cargo
  # This release does not install with --locked.
  has_wasm_bindgen "$version" || cargo_install wasm-bindgen-cli "$version"
}

has_wasm_bindgen() { has_version wasm-bindgen "$1" && has wasm-bindgen-test-runner; }

# Other releases minify differently, so only this one counts.
need_esbuild() {
  has_esbuild || use_cached conda
  has_esbuild || use_cached esbuild
  has_esbuild && return
  conda_install conda "esbuild=$ESBUILD_VERSION" && return
  has npm || fail "Put esbuild $ESBUILD_VERSION on PATH, or install micromamba or Node.js to get it."
  run npm install --global --prefix "$CACHE/esbuild" "esbuild@$ESBUILD_VERSION"
  use_cached esbuild
}

has_esbuild() { [[ $(esbuild --version 2>/dev/null) == "$ESBUILD_VERSION" ]]; }

need_site_tools() {
  need_wasm_target
  need_trunk
  need_wasm_bindgen
  need_esbuild
}

find_chromium() {
  local name
  for name in ${CHROMIUM:+"$CHROMIUM"} chromium chromium-browser google-chrome \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    command -v "$name" && return
  done
}

# Exports CHROMIUM, which Playwright's configuration reads.
need_chromium() {
  find_chromium >/dev/null || apt_install chromium || true
  CHROMIUM=$(find_chromium) ||
    fail "The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path."
  export CHROMIUM
  need_fonts
}

has_fonts() {
  local family
  for family in "DejaVu Sans" "DejaVu Sans Mono" "Liberation Sans" "Liberation Mono"; do
    [[ -n $(fc-list "$family" 2>/dev/null) ]] || return 1
  done
}

# The browser tests see these fonts and no others: see tests/browser/fonts. On a Mac, Chromium
# takes the system's font whatever it is told.
need_fonts() {
  [[ $(uname) == Linux ]] || return 0
  has_fonts || apt_install fontconfig fonts-dejavu-core fonts-liberation || true
  has_fonts || fail "The tests need fontconfig, and the DejaVu and Liberation fonts. Install them."
}

need_firefox() {
  [[ -n ${FIREFOX:-} ]] || has firefox || has firefox-esr || apt_install firefox-esr ||
    fail "Install Firefox, or set FIREFOX to its path."
  has geckodriver || use_cached geckodriver
  has geckodriver || conda_install geckodriver geckodriver ||
    fail "Put geckodriver on PATH, or install micromamba to get it from conda-forge."
  need_fonts
}

need_webkit() {
  { has WebKitWebDriver && has Xvfb; } || apt_install webkit2gtk-driver xvfb ||
    fail "This needs Linux, with WebKitGTK's WebKitWebDriver and Xvfb on PATH."
  need_fonts
}

# Exports what wasm-bindgen-test-runner needs to drive Chromium.
need_webdriver() {
  need_chromium
  has "${CHROMEDRIVER:-chromedriver}" || apt_install chromium-driver || true
  CHROMEDRIVER=$(command -v "${CHROMEDRIVER:-chromedriver}") ||
    fail "The wasm tests need the chromedriver that matches $CHROMIUM." \
      "Install it, or set CHROMEDRIVER to its path."

  local flags='"--headless=new", "--disable-background-networking", "--disable-component-update"'
  flags+=', "--disable-sync", "--no-first-run", "--disable-dev-shm-usage"'
  # Chromium does not start its sandbox for root.
  if is_root; then flags+=', "--no-sandbox"'; fi
  mkdir -p target
  printf '{"goog:chromeOptions": {"binary": "%s", "args": [%s]}}\n' "$CHROMIUM" "$flags" \
    >target/webdriver.json
  export CHROMEDRIVER WASM_BINDGEN_TEST_WEBDRIVER_JSON=$PWD/target/webdriver.json
}

need_node_modules() {
  has npm || use_cached node
  has npm || conda_install node nodejs || fail "The tests need Node.js 20 or later, with npm."
  # npm writes this file last. `-nt` also holds when it is missing.
  local stamp=node_modules/.package-lock.json
  if [[ package.json -nt $stamp || package-lock.json -nt $stamp ]]; then
    run npm ci --no-audit --no-fund
  fi
}

need_mdbook() {
  has mdbook || use_cached mdbook
  has mdbook || use_cached cargo
  has mdbook || conda_install mdbook "mdbook=$MDBOOK_VERSION" ||
    cargo_install mdbook "$MDBOOK_VERSION" --locked
}

# Exports MKDOCS. Its folder stays off PATH, where it would hide the user's Python.
need_mkdocs() {
  local venv=$CACHE/mkdocs
  export MKDOCS=$venv/bin/mkdocs
  "$venv/bin/python" -c "import material; assert material.__version__ == '$MKDOCS_MATERIAL_VERSION'" \
    2>/dev/null && return
  need_python
  run python3 -m venv "$venv"
  run "$venv/bin/python" -m pip install --quiet "mkdocs-material==$MKDOCS_MATERIAL_VERSION"
}

# Exports GENERATORS, a folder with Docusaurus, VitePress, Astro and Sphinx in a folder each.
need_generators() {
  export GENERATORS=$CACHE/generators
  has_node_for_astro || use_cached node
  has_node_for_astro || conda_install node "nodejs>=24" || fail "Building with Astro needs Node.js 24 or later."
  local name
  for name in docusaurus vitepress astro; do
    local folder=$GENERATORS/$name lock=tests/generators/$name/package-lock.json
    cmp -s "$lock" "$folder/installed.json" && continue
    mkdir -p "$folder"
    cp "tests/generators/$name/package.json" "$lock" "$folder"
    run npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund --no-update-notifier
    cp "$lock" "$folder/installed.json"
  done
  local python=$GENERATORS/sphinx/bin/python
  "$python" -c "import sphinx, myst_parser
assert (sphinx.__version__, myst_parser.__version__) == ('$SPHINX_VERSION', '$MYST_VERSION')" 2>/dev/null && return
  need_python
  run python3 -m venv "$GENERATORS/sphinx"
  run "$python" -m pip install --quiet --disable-pip-version-check \
    "sphinx==$SPHINX_VERSION" "myst-parser==$MYST_VERSION"
}

has_node_for_astro() { node --eval 'process.exit(Number(parseInt(process.versions.node) < 24))'; }

# Sets PYTHON to an interpreter that has pika.
need_pika() {
  PYTHON=$CACHE/oracle-venv/bin/python
  "$PYTHON" -c "import pika; assert pika.__version__ == '$PIKA_VERSION'" 2>/dev/null && return
  need_python
  run python3 -m venv "$CACHE/oracle-venv"
  run "$PYTHON" -m pip install --quiet "pika==$PIKA_VERSION"
}

need_python() {
  has_python || use_cached python
  has_python || conda_install python "python>=3.11" || fail "This needs Python 3.11 or later."
}

has_python() { python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

# Exports HOPLAB_JAVA_CLASSPATH, which holds amqp-client and what that needs.
need_java() {
  local jars=/usr/share/java
  javac -version >/dev/null 2>&1 || apt_install default-jdk-headless ||
    fail "Trying the Java export needs a JDK, 11 or later. Install one, or pass --only scripts."
  [[ -n ${HOPLAB_JAVA_CLASSPATH:-} || -f $jars/amqp-client.jar ]] ||
    apt_install librabbitmq-client-java ||
    fail "Set HOPLAB_JAVA_CLASSPATH to the jars of amqp-client and slf4j-api, or pass --only scripts."
  export HOPLAB_JAVA_CLASSPATH=${HOPLAB_JAVA_CLASSPATH:-$jars/amqp-client.jar:$jars/slf4j-api.jar}
}

# Other releases behave differently, so only this one counts.
need_rabbitmq() {
  has_rabbitmq || use_cached "$RABBITMQ_FOLDER"
  has_rabbitmq || conda_install "$RABBITMQ_FOLDER" "rabbitmq-server=$RABBITMQ_VERSION" ||
    fail "Put RabbitMQ $RABBITMQ_VERSION on PATH, or install micromamba to get it from conda-forge."
}

# Without these flags, rabbitmqctl leaves an epmd running that listens on every interface.
has_rabbitmq() {
  local flags='-start_epmd false -dist_listen false'
  has rabbitmq-server &&
    [[ $(RABBITMQ_CTL_ERL_ARGS=$flags rabbitmqctl version 2>/dev/null) == "$RABBITMQ_VERSION" ]]
}
