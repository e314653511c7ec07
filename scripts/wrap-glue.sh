#!/bin/sh
# Trunk runs this after each build. wasm-bindgen's glue holds one instance in its variables, so
# this makes it a function that gives a new one each time.
set -eu
glue=$TRUNK_STAGING_DIR/hoplab-web.js
{
  echo 'export default function createGlue() {'
  cat "$glue"
  printf '\nreturn wasm_bindgen;\n}\n'
} >"$glue.wrapped"
mv "$glue.wrapped" "$glue"
