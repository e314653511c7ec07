#!/bin/sh
# Trunk runs this after each build. wasm-bindgen's glue holds one instance in its variables, so
# this makes it a function that gives a new one each time.
set -eu
for name in hoplab-web hoplab-player; do
  glue=$TRUNK_STAGING_DIR/$name.js
  {
    echo 'export default function createGlue() {'
    cat "$glue"
    printf '\nreturn wasm_bindgen;\n}\n'
  } >"$glue.wrapped"
  mv "$glue.wrapped" "$glue"
done
