#!/bin/bash
# Runs the store's and the host's suites on a real PostgreSQL, and the tests of replicas, which start their own servers.
set -euo pipefail

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql >/dev/null
fi
CITEWIRE_TEST_POSTGRES_BIN="$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)"
export CITEWIRE_TEST_POSTGRES_BIN

npx vitest run test/postgres test/store test/host test/push test/records test/registry --testNamePattern PostgreSQL
