#!/bin/sh
# Creates Temporal's two databases, or brings their schemas up to date.
set -eu
for pair in temporal:temporal temporal_visibility:visibility; do
  sql="temporal-sql-tool --plugin postgres12 --ep postgres --port 5432 --user temporal --db ${pair%:*}"
  upgrade="$sql update-schema --schema-dir /etc/temporal/schema/postgresql/v12/${pair#*:}/versioned"
  $upgrade || { $sql create && $sql setup-schema --version 0.0 && $upgrade; }
done
