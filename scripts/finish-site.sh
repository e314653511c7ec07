#!/bin/sh
# Trunk runs this after each build.
set -eu
site=$TRUNK_STAGING_DIR

# wasm-bindgen's glue holds one instance in its variables, so this makes it a function that gives a
# new one each time.
for wasm in "$site"/*_bg.wasm; do
  glue=${wasm%_bg.wasm}.js
  {
    echo 'export default function createGlue() {'
    cat "$glue"
    printf '\nreturn wasm_bindgen;\n}\n'
  } >"$glue.wrapped"
  mv "$glue.wrapped" "$glue"
done

[ "$TRUNK_PROFILE" = release ] || exit 0

# Only the tool's own code is optimised, so that it both compiles and runs in seconds.
for wasm in "$site"/*_bg.wasm; do
  cargo run --quiet --package shrink --config profile.dev.package.shrink.opt-level=2 -- \
    "$wasm" "${wasm%_bg.wasm}.js"
done

# Trunk's own minifier cannot parse `export async function`.
if command -v esbuild >/dev/null; then
  # Every diagram needs all that running.js imports, and one file takes fewer bytes and round trips.
  # hoplab.js imports these two by itself.
  esbuild "$site"/running.js --outdir="$site" --allow-overwrite --bundle --format=esm \
    --external:./wasm.js --external:./large.js --log-level=warning
  rm "$site"/appearance.js "$site"/calls.js "$site"/files.js "$site"/opening.js "$site"/services.js
  esbuild "$site"/*.js --outdir="$site" --allow-overwrite --minify --format=esm --target=es2023 \
    --log-level=warning
else
  echo "warning: esbuild is not on PATH, so a visit fetches about 10 kB more. ./dev build installs it." >&2
fi
