#!/usr/bin/env bash
# Runs configs as a Slurm job array, one shard per task, and merges the shards when all have ended.
# Submitting again with the same OUT runs only what is missing.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    cat >&2 <<'TEXT'
Usage: submit.sh SHARDS OUT CONFIG... [RUNNER_OPTION...]
  RUNNER        the program (default: runner on the PATH)
  SHARD_SBATCH  more sbatch options for the array, such as "--gpus=h100:1 --time=8:00:00"
  MERGE_SBATCH  more sbatch options for the merge, such as "--wait"
TEXT
    exit 2
fi
shards=$1
out=$(realpath -m "$2")
shift 2
here=$(dirname "$(realpath "$0")")
runner=$(command -v "${RUNNER:-runner}") || {
    echo "submit.sh: there is no ${RUNNER:-runner}; set RUNNER to its path" >&2
    exit 2
}
runner=$(realpath "$runner")
read -ra shard_options <<<"${SHARD_SBATCH:-}"
read -ra merge_options <<<"${MERGE_SBATCH:-}"

mkdir -p "$out"
array=$(sbatch --parsable --array="1-$shards" --output="$out/shard-%a.log" "${shard_options[@]}" \
    "$here/shard.sbatch" "$runner" "$shards" "$out" "$@")
# With -M, sbatch answers "ID;CLUSTER", and only that cluster knows the id.
[[ $array != *\;* ]] || merge_options+=("--clusters=${array#*;}")
array=${array%%;*}
echo "shards: job $array; results will be in $out/merged"
sbatch --dependency="afterany:$array" --output="$out/merge.log" "${merge_options[@]}" \
    "$here/merge.sbatch" "$runner" "$out"
