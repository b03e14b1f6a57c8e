#!/bin/bash
# Runs the MQTT binding's tests, and the host's behaviour suite over it, against Debian's Mosquitto.
# Each test starts brokers of its own on loopback. `npm test` skips them, since it needs only Node.
set -euo pipefail

PATH="$PATH:/usr/sbin"
if ! command -v mosquitto >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends mosquitto openssl >/dev/null
fi

npm run build
CITEWIRE_TEST_MOSQUITTO="$(command -v mosquitto)" npx vitest run test/{host,auth,push,bindings} -t MQTT
