#!/usr/bin/env bash
# Puts the gateway in front of a Python agent. Its true sentence gets an envelope, and its false one a mark.
# Needs: npm run build; pip install 'a2a-sdk[http-server]' uvicorn
set -euo pipefail
cd "$(dirname "$0")/.."

CITEWIRE_HOME="$(mktemp -d)"
export CITEWIRE_HOME
started=()
trap 'kill "${started[@]}"; wait; rm -rf "$CITEWIRE_HOME"' EXIT
mkfifo "$CITEWIRE_HOME/agent" "$CITEWIRE_HOME/gateway"

"${PYTHON:-python3}" examples/markdown_agent.py >"$CITEWIRE_HOME/agent" &
started+=($!)
read -r agent <"$CITEWIRE_HOME/agent"

node dist/cli/main.js gateway "$agent" --sources examples/docs --port 0 --json >"$CITEWIRE_HOME/gateway" &
started+=($!)
read -r listening <"$CITEWIRE_HOME/gateway"
gateway="$(node -p 'JSON.parse(process.argv[1]).url' "$listening")"

node dist/cli/main.js agent send "$gateway" "Tell me about the cooperative."
