#!/bin/bash
# Installs the Python helper, checks it against the vectors, and runs the chain that has a Python agent in it.
set -euo pipefail

venv="$(mktemp -d)"
trap 'rm -rf "$venv"' EXIT
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet './interop/citewire-py[a2a,test]'
"$venv/bin/pytest" -q -p no:cacheprovider interop/citewire-py

npm run build
CITEWIRE_PYTHON="$venv/bin/python" npx vitest run test/chain/four-hops

answer="$(PYTHON="$venv/bin/python" bash examples/gateway-before-python.sh)"
grep -qF '[envelope: Islanders founded the cooperative in 1974' <<<"$answer"
grep -qE '4,120 members.*\[(rejected|unverified)' <<<"$answer"
