#!/bin/sh
# Starts a private desktop and offers it as worker:NAME. Arguments go to "reprise worker".
set -eu
reprise=$(dirname "$0")/../bin/reprise

for name in TEMPORAL_ADDRESS REPRISE_STORE; do
  printenv "$name" >/dev/null && continue
  echo "$name is not set, so no other machine could reach this worker. See docs/docker.md." >&2
  exit 2
done

"$reprise" sandbox start --size "${REPRISE_SCREEN:-1280x800}" >/dev/null
exec "$reprise" worker --target sandbox "$@"
