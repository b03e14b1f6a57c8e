#!/bin/bash
# Installs the package as a user would, outside the checkout and with no flags, and asks it a question.
set -euo pipefail

checkout="$PWD"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

# With `git`, from the checkout's git URL. That installs the development tools and builds the package too.
if [ "${1:-}" = git ]; then
  package="git+file://$checkout"
else
  package="$work/$(npm pack --silent --pack-destination "$work" | tail -1)"
fi

cd "$work"
npm init --yes >/dev/null
npm install "$package"
npx citewire ask "How long does Kittiwake take to recharge?" --docs "$checkout/examples/docs" | tee answer.txt
grep -q '18 minutes' answer.txt
