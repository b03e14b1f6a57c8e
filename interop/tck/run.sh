#!/bin/bash
# Usage: interop/tck/run.sh KIT, where KIT is a checkout of branch 1.0-dev of a2aproject/a2a-tck. Build the project first.
# Runs a copy of the kit on all three bindings, and fails unless its failures are exactly those in known-failures.txt.
set -euo pipefail

here="$(cd "$(dirname "$0")" && pwd)"
work="$(mktemp -d)"
trap 'kill "${host:-}" 2>/dev/null || true; rm -rf "$work"' EXIT
cp -R "${1:?Give the folder of the kit.}" "$work/kit"
cd "$work/kit"

# The kit's webhook receiver would listen on every address.
sed -i.orig 's/host: str = "0.0.0.0"/host: str = "127.0.0.1"/' tck/webhook/server.py
# The kit sets up each test with the very same message, and cannot go on when a host takes that for a retry.
sed -i.orig -E 's/"messageId": (tck_id\([^)]*\))/"messageId": \1 + __import__("uuid").uuid4().hex/' \
  tests/compatibility/_task_helpers.py tests/compatibility/core_operations/test_push_notifications.py

if [ -z "${PYTHON:-}" ]; then
  python3 -m venv "$work/python"
  PYTHON="$work/python/bin/python"
  "$PYTHON" -m pip install --quiet --disable-pip-version-check --editable .
fi

mkfifo "$work/listening"
node "$here/host.mjs" "$work/tasks.db" >"$work/listening" &
host=$!
read -r url <"$work/listening"

"$PYTHON" run_tck.py --sut-host "$url" -- --webhook-host=127.0.0.1 -rfEs --tb=line | tee "$work/log" || true
diff <(grep -v '^#' "$here/known-failures.txt" | sort) <(sed -nE 's/^(FAILED|ERROR) [^ ]*::([^ ]*).*/\2/p' "$work/log" | sort)
echo 'The kit failed only where it is known to contradict A2A 1.0.1.'
