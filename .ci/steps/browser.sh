#!/bin/bash
# Runs the report's tests in Debian's Chromium. They are skipped in `npm test`, which needs only Node.
set -euo pipefail

export CHROMIUM="${CHROMIUM:-chromium}"
if ! command -v "$CHROMIUM" >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi

npm run build
npx vitest run test/browser
