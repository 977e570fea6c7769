#!/bin/sh
# Teaches the packs that study.yaml needs. Each family's script does the demonstrating, in a sandbox.
set -e
cd "$(dirname "$0")/../.."
for family in save-note replace-text create-folder rename-file; do
  bin/reprise record "$family" --task "studies/families/$family/$family-D0.json" --scripted --target sandbox:teaching
  bin/reprise compile "$family"
  bin/reprise confirm "$family"
done
bin/reprise sandbox stop --name teaching
