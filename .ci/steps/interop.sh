#!/bin/bash
# Cited hand-offs between our host and client and the official JavaScript, Python and Go SDKs. Needs python3 and go.
set -euo pipefail

tools="$(mktemp -d)"
trap 'rm -rf "$tools"' EXIT

export PYTHON="$tools/python/bin/python" GO_CLIENT="$tools/go-client"
go build -C interop/sdks/go -o "$GO_CLIENT" . &
building=$!
python3 -m venv "$tools/python"
"$PYTHON" -m pip install --quiet --disable-pip-version-check --no-compile -r interop/sdks/requirements.txt
npm run build
wait "$building"

node --test-reporter=spec interop/sdks/hand-offs.mjs
