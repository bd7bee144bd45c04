#!/usr/bin/env bash
# Joins submit.sh's shards, and fails if a case failed or a shard is missing.
#SBATCH --job-name=clrunner-merge
set -euo pipefail

runner=$1 out=$2

# An earlier merge is only a copy of what the shards held then.
rm -rf "$out/merged"
status=0
"$runner" merge "$out"/shard-*/ --partial --out "$out/merged" || status=$?
[[ -f $out/merged/run.json ]] && "$runner" report "$out/merged" --out "$out/merged/report.html"
exit "$status"
